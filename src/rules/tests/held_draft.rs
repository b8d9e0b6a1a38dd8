//! Random conversations, checked against the whole log.

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;

use super::world::{HUMAN, NAMES, World, say};
use crate::{
    wire::{DraftState, ItemKind, Seq},
    *,
};

#[derive(Clone, Debug)]
enum Play {
    /// `behind` and `thread` count back from the head.
    Say {
        behind: Seq,
        thread: Option<Seq>,
        mention: Option<usize>,
    },
    Resolve {
        draft: usize,
        choice: u8,
        behind: Seq,
    },
    /// Sends an earlier request again, with its key.
    Repeat(usize),
    Join,
    Leave,
    Reload,
}

fn plays() -> impl Strategy<Value = Vec<(PersonId, bool, Play)>> {
    let say = (0..4i64, prop::option::of(0..8i64), prop::option::of(0..NAMES.len()));
    let one = prop_oneof![
        8 => say.prop_map(|(behind, thread, mention)| Play::Say { behind, thread, mention }),
        5 => (0..3usize, 0..4u8, 0..3i64).prop_map(|(draft, choice, behind)| Play::Resolve { draft, choice, behind }),
        3 => (0..50usize).prop_map(Play::Repeat),
        2 => Just(Play::Join),
        1 => Just(Play::Leave),
        2 => Just(Play::Reload),
    ];
    prop::collection::vec((1..=HUMAN, any::<bool>(), one), 1..80)
}

fn act_for(world: &World, who: PersonId, turn: usize, chosen: &Play) -> Option<Act> {
    let back = |steps: Seq| (world.head() - steps).max(0);
    Some(match *chosen {
        Play::Say { behind, thread, mention } => {
            let content = format!("text {turn} @{}", mention.map_or("nobody", |whom| NAMES[whom]));
            say(Intent::Message, Some(&content), thread.map_or(MAIN_LINE, back), back(behind))
        }
        Play::Resolve { draft, choice, behind } => {
            let draft = world.drafts.values().rev().filter(|draft| draft.author == who).nth(draft)?.number;
            let choices =
                [Choice::Revise(format!("revised {turn}")), Choice::SendAsIs, Choice::StaySilent, Choice::SendAnyway];
            let seen = if choice < 2 { back(behind) } else { 0 };
            Act::Resolve { draft, choice: choices[choice as usize].clone(), seen }
        }
        Play::Join => Act::Join,
        Play::Leave => Act::Leave,
        Play::Repeat(_) | Play::Reload => return None,
    })
}

/// What a new request did must be what the log says it should have done.
fn check_effect(world: &World, who: PersonId, act: &Act, effect: &Effect) {
    let seen = match act {
        Act::Resolve { draft, choice: Choice::SendAnyway, .. } => world.drafts[draft].seen,
        other => other.seen(),
    };
    match effect {
        Effect::Posted { seq, version, entry: Some(entry), .. } => {
            let missed = world.unseen(who, Some(entry.line()), seen, *seq);
            assert!(missed.is_empty() || entry.event.forced || who == HUMAN, "a stale send went through");
            assert_eq!(entry.event.forced, matches!(act, Act::Resolve { choice: Choice::SendAnyway, .. }));
            assert_eq!(world.unseen(who, None, seen, *version), [0; 0], "a version covers unread speech");
            assert!(*version == *seq || !world.unseen(who, None, seen, *seq).is_empty());
        }
        Effect::Held { draft, lag: Lag { latest, .. }, .. } => {
            assert_ne!(who, HUMAN);
            assert_eq!(world.unseen(who, Some(draft.line), seen, world.head()).last(), Some(latest));
        }
        _ => {}
    }
}

fn check_record(world: &World) {
    assert!(world.log.iter().map(|entry| entry.event.seq).eq(1..=world.head()));
    let texts: Vec<_> = world.log.iter().filter_map(|entry| entry.event.content.as_ref()).collect();
    assert_eq!(texts.iter().collect::<HashSet<_>>().len(), texts.len(), "something was posted twice");

    let mut open = HashSet::new();
    for draft in world.drafts.values() {
        assert!(draft.state != DraftState::Held || open.insert((draft.author, draft.line)), "two drafts in a line");
        assert_eq!(draft.state == DraftState::Sent, draft.seq.is_some());
        assert!(draft.said.content.as_ref().is_none_or(|text| !texts.contains(&text)), "an unsent draft is in the log");
    }

    let items: HashMap<_, _> = world.items.iter().map(|item| ((item.who, item.seq), item.kind)).collect();
    assert_eq!(items.len(), world.items.len(), "two items for one event");
    for entry in &world.log {
        for (id, name) in (1..).zip(NAMES) {
            let mentioned = entry.event.mentions.iter().any(|whom| whom == name) && entry.author != Some(id);
            assert_eq!(items.get(&(id, entry.event.seq)) == Some(&ItemKind::Mention), mentioned);
        }
        let root = entry.event.thread.map(|root| &world.log[root as usize - 1]);
        assert!(root.is_none_or(|root| root.speech && root.line() == MAIN_LINE), "a thread hangs off a reply");
    }
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn nothing_stale_commits_and_nothing_commits_twice(plays in plays()) {
        let mut world = World::new();
        let mut sent: Vec<(PersonId, String, Act, Option<Seq>)> = Vec::new();
        for (turn, (who, keyed, chosen)) in plays.iter().enumerate() {
            if let Some(act) = act_for(&world, *who, turn, chosen) {
                let key = keyed.then(|| format!("key {turn}"));
                let Ok(outcome) = world.run(*who, key.clone(), act.clone()) else { continue };
                check_effect(&world, *who, &act, &outcome.effect);
                let posted = if let Effect::Posted { seq, .. } = outcome.effect { Some(seq) } else { None };
                sent.extend(key.map(|key| (*who, key, act, posted)));
            } else if let (Play::Repeat(which), false) = (chosen, sent.is_empty()) {
                let (who, key, act, posted) = sent[which % sent.len()].clone();
                let before = (world.head(), world.drafts.clone());
                match world.run(who, Some(key), act) {
                    Ok(Outcome { effect: Effect::Posted { seq, .. }, .. }) => assert!(posted.is_none_or(|was| was == seq)),
                    Ok(_) => assert_eq!(posted, None),
                    Err(refusal) => assert_eq!((refusal.code.as_str(), posted), ("not_a_member", None)),
                }
                assert_eq!((world.head(), world.drafts.clone()), before, "a retry changed something");
            } else {
                let mut running = world.room.clone();
                running.forget();
                // Like the facts, it only spares a query, and is not stored.
                running.passed.clear();
                world.reload();
                assert_eq!(world.room, running, "the stored room differs from the running one");
            }
        }
        check_record(&world);
    }

    #[test]
    fn any_text_can_be_searched_for_mentions(content in r"(@|＠|bob|张|`|\n|\.|-| |，|/|:|[\PC]){0,40}") {
        let found = mentions::find(&content, |key| (key == "bob").then_some(()));
        let content = mentions::as_meant(&content);
        prop_assert!(found.members.is_empty() || names::key(&content).contains("bob"));
        prop_assert!(found.unresolved.iter().all(|word| content.contains(word.as_str())));
    }

    #[test]
    fn a_valid_name_finds_itself(given in r"[\PC]{1,6}") {
        if let Ok(name) = names::validate(&given) {
            prop_assert_eq!(names::key(&name), names::key(&given));
            prop_assert_eq!(names::validate(&name).unwrap(), name);
        }
    }
}
