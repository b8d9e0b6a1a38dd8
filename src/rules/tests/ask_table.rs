//! The state table of asks, row by row. bob asks, cat owes, dan looks on, and ann is the admin.

use super::world::{World, question, say};
use crate::{
    wire::{EventKind, ItemKind},
    *,
};

const ANN: PersonId = 1;
const BOB: PersonId = 2;
const CAT: PersonId = 3;
const DAN: PersonId = 4;

/// Plays a script such as "open, cat claim, tick" on ask 1. Gives the last refusal's code, or its state and ball.
fn play(script: &str) -> (World, String) {
    let mut world = World::new();
    let mut refused = None;
    for line in script.split(", ") {
        assert_eq!(refused, None, "only the last step of {script:?} may be refused");
        let (who, verb) = line.split_once(' ').unwrap_or(("bob", line));
        let who = super::world::NAMES.iter().position(|name| *name == who).unwrap() as PersonId + 1;
        let outcome = match verb {
            "owed" => world.speak(who, question(&[CAT], 60, None), Some("?")),
            "open" => world.speak(who, question(&[], 60, None), Some("?")),
            "follows" => world.speak(who, question(&[ANN], 60, Some(1)), Some("?")),
            "leave" => world.run(who, None, Act::Leave),
            "removes-cat" => world.run(who, None, Act::Remove(super::world::person(CAT))),
            "archive" => world.run(who, None, Act::Archive),
            "59s" | "60s" | "tick" => {
                verb.strip_suffix('s')
                    .map(|secs| world.pass_secs(secs.parse().unwrap()))
                    .unwrap_or_else(|| world.tick());
                continue;
            }
            step => world.speak(who, Intent::Step(serde_json::from_value(step.into()).unwrap(), 1), Some("!")),
        };
        refused = outcome.err().map(|refusal| {
            assert!(refusal.code == "archived" || refusal.ask.as_ref().unwrap().state == world.asks[&1].state);
            refusal.code
        });
        world.reload();
    }
    assert_eq!(world.differences_from_log(), [""; 0], "{script}");
    let ask = world.asks[&1].show(1, "general");
    (world, refused.unwrap_or_else(|| format!("{} {}", word(ask.state), ask.ball.as_deref().unwrap_or("-"))))
}

#[test]
fn every_row() {
    for (script, expected) in [
        ("owed", "owed cat"),
        ("open", "open -"),
        ("open, cat claim", "owed cat"),
        ("open, bob claim", "not_yours"),
        ("open, cat claim, dan claim", "already_claimed"),
        ("open, cat answer, dan claim", "already_claimed"),
        ("open, cat claim, dan answer", "not_yours"),
        ("open, dan answer", "answered -"),
        ("open, dan answer, cat answer", "ask_state"),
        ("open, bob answer", "not_yours"),
        ("open, cat decline", "ask_state"),
        ("open, cat fail", "ask_state"),
        ("open, bob close", "closed -"),
        ("open, 60s, tick", "expired bob"),
        ("open, 60s, cat claim", "ask_state"),
        ("open, 60s, dan answer", "answered -"),
        ("open, bob follows", "closed -"),
        ("owed, cat claim, cat claim", "owed cat"),
        ("owed, dan claim", "not_yours"),
        ("owed, cat answer", "answered -"),
        ("owed, dan answer", "not_yours"),
        ("owed, cat decline", "declined bob"),
        ("owed, cat fail", "failed bob"),
        ("owed, bob decline", "not_yours"),
        ("owed, dan fail", "not_yours"),
        ("owed, cat leave", "failed bob"),
        ("owed, ann removes-cat", "failed bob"),
        ("owed, bob leave", "owed cat"),
        ("owed, 59s, tick", "owed cat"),
        ("owed, 59s, cat claim, 59s, tick", "expired bob"),
        ("owed, 59s, cat answer, 60s, tick", "answered -"),
        ("owed, 60s, tick, tick", "expired bob"),
        ("owed, 60s, cat answer", "answered -"),
        ("owed, 60s, cat answer, cat answer", "ask_state"),
        ("owed, 60s, dan answer", "not_yours"),
        ("owed, 60s, cat decline", "ask_state"),
        ("owed, 60s, cat leave", "expired bob"),
        ("owed, bob close", "closed -"),
        ("owed, ann close", "closed -"),
        ("owed, cat close", "not_yours"),
        ("owed, bob follows", "closed -"),
        ("owed, dan follows", "not_yours"),
        ("owed, ann archive", "closed -"),
        ("owed, ann archive, cat answer", "archived"),
        ("owed, cat answer, cat answer", "ask_state"),
        ("owed, cat answer, bob close", "closed -"),
        ("owed, cat answer, bob follows", "closed -"),
        ("owed, cat answer, dan follows", "not_yours"),
        ("owed, cat answer, ann archive", "closed -"),
        ("owed, cat decline, cat answer", "ask_state"),
        ("owed, cat decline, dan follows", "closed -"),
        ("owed, cat fail, bob follows", "closed -"),
        ("owed, cat fail, bob close", "closed -"),
        ("owed, 60s, dan follows", "closed -"),
        ("owed, 60s, dan follows, bob follows", "ask_state"),
        ("owed, bob close, bob close", "ask_state"),
        ("owed, bob close, cat answer", "ask_state"),
        ("owed, bob close, 60s, tick", "closed -"),
    ] {
        assert_eq!(play(script).1, expected, "{script}");
    }
}

#[test]
fn only_the_two_parties_get_items() {
    use ItemKind::*;
    for (script, expected) in [
        ("open", &[][..]),
        ("owed, cat answer, bob leave", &[(CAT, Ask), (BOB, Answer)]),
        ("open, cat claim, cat fail", &[(BOB, Reply), (BOB, Ball)]),
        ("owed, 60s, tick, tick, cat answer", &[(CAT, Ask), (BOB, Ball), (BOB, Answer)]),
        ("owed, bob leave, 60s, tick", &[(CAT, Ask)]),
        ("owed, ann archive", &[(CAT, Ask), (CAT, Reply)]),
    ] {
        let items: Vec<_> = play(script).0.items.iter().map(|item| (item.who, item.kind)).collect();
        assert_eq!(items, expected, "{script}");
    }
}

#[test]
fn an_answer_at_the_deadline_comes_after_the_expiry() {
    let (world, _) = play("owed, 60s, cat answer, tick");
    let steps: Vec<_> = world.log[6..].iter().map(|entry| (entry.event.kind, entry.event.late)).collect();
    assert_eq!(steps, [(EventKind::Expire, false), (EventKind::Answer, true)]);
}

#[test]
fn co_debtors_answers_hold_nobody_but_their_other_speech_does() {
    let mut world = World::new();
    let asked = world.speak(BOB, question(&[ANN, CAT, DAN, CAT], 60, None), Some("?")).unwrap();
    assert_eq!(asked.asks.iter().map(|ask| ask.debtor.unwrap()).collect::<Vec<_>>(), [ANN, CAT, DAN]);
    let answer = |world: &mut World, who, ask| {
        let effect = world.run(who, None, say(Intent::Step(Move::Answer, ask), Some("!"), 0, 0)).unwrap().effect;
        matches!(effect, Effect::Posted { .. })
    };
    assert!(answer(&mut world, ANN, 1));
    world.run(CAT, None, say(Intent::Message, Some("wait"), asked.head, world.head())).unwrap();
    assert!(answer(&mut world, CAT, 2));
    assert!(!answer(&mut world, DAN, 3));
}

#[test]
fn a_held_ask_owes_nothing_and_its_span_counts_from_the_commit() {
    let mut world = World::new();
    world.speak(DAN, Intent::Message, Some("news")).unwrap();
    world.run(BOB, None, say(question(&[CAT], 60, None), Some("?"), MAIN_LINE, 0)).unwrap();
    assert_eq!((world.asks.len(), world.items.len()), (0, 0));
    world.pass_secs(100);
    world.reload();
    world.run(BOB, None, Act::Resolve { draft: 1, choice: Choice::SendAnyway, seen: 0 }).unwrap();
    assert_eq!(world.asks[&1].deadline.unix_millis(), 160_000);
}

#[test]
fn the_refold_notices_a_stored_state_that_the_log_does_not_give() {
    let (mut world, _) = play("owed");
    world.asks.get_mut(&1).unwrap().debtor = Some(DAN);
    assert_eq!(world.differences_from_log().len(), 1);
    world.asks.clear();
    assert!(world.differences_from_log()[0].starts_with("ask a1-1"));
}
