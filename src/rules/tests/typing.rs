//! Typing, on a clock that only moves when told. The room is reloaded before each step, so none may rest on memory.

use std::sync::Arc;

use super::world::{HUMAN, World, person, question, say};
use crate::{
    wire::{ItemKind, ParticipantKind, Seq},
    *,
};

const ANN: PersonId = 1;
const BOB: PersonId = 2;
/// Plays a second human where a test needs one.
const DAN: PersonId = 4;

fn typing(world: &mut World, who: PersonId, thread: Seq, stop: bool) {
    world.reload();
    let human = Arc::new(Person { kind: ParticipantKind::Human, ..person(who) });
    world.decide(&Command { who: Some(human), key: None, act: Act::Typing { thread, stop } }).unwrap();
}

fn press_key(world: &mut World, thread: Seq) {
    typing(world, HUMAN, thread, false);
}

/// Who holds it by typing, or None if it was posted.
fn holders(world: &mut World, who: PersonId, key: Option<&str>, act: Act) -> Option<String> {
    world.reload();
    match world.run(who, key.map(Into::into), act).unwrap().effect {
        Effect::Held { typing, .. } => Some(typing.join(" ")),
        Effect::Posted { .. } => None,
        other => panic!("{other:?}"),
    }
}

fn send(world: &mut World, who: PersonId, thread: Seq) -> Option<String> {
    holders(world, who, None, say(Intent::Message, Some("hello"), thread, world.head()))
}

fn resolve(world: &World, choice: Choice) -> Act {
    Act::Resolve { draft: 1, choice, seen: world.head() }
}

/// Each wake so far as its author and the hold that it ends, once the hub has looked at the clock.
fn wakes_after_secs(world: &mut World, secs: i64) -> Vec<(PersonId, i32)> {
    world.pass_secs(secs);
    world.reload();
    world.tick();
    let wakes = world.items.iter().filter(|item| item.kind == ItemKind::Draft);
    wakes.map(|item| (item.who, item.holds.unwrap())).collect()
}

#[test]
fn typing_lapses_five_seconds_after_the_last_key_and_leaves_no_event() {
    let world = &mut World::new();
    let head = world.head();
    press_key(world, MAIN_LINE);
    assert_eq!([ANN, BOB].map(|who| send(world, who, MAIN_LINE).unwrap()), ["eve"; 2]);
    assert_eq!(wakes_after_secs(world, 4), []);
    press_key(world, MAIN_LINE);
    assert_eq!(wakes_after_secs(world, 4), []);
    assert_eq!(wakes_after_secs(world, 1), [(ANN, 1), (BOB, 1)]);
    assert_eq!(wakes_after_secs(world, 9).len(), 2);
    assert_eq!(world.head(), head);
    assert_eq!(send(world, ANN, MAIN_LINE), None);
}

#[test]
fn a_stuck_key_holds_for_a_minute_and_then_not_until_it_has_paused() {
    let world = &mut World::new();
    for second in 0..200 {
        press_key(world, MAIN_LINE);
        assert_eq!(send(world, ANN, MAIN_LINE).is_some(), second < 60, "at {second} s");
        assert_eq!(wakes_after_secs(world, 1).len(), usize::from(second >= 59), "at {second} s");
    }
    world.pass_secs(5);
    press_key(world, MAIN_LINE);
    assert!(send(world, ANN, MAIN_LINE).is_some());
}

#[test]
fn agents_wait_for_the_last_of_two_typists_and_humans_for_nobody() {
    let world = &mut World::new();
    press_key(world, MAIN_LINE);
    typing(world, DAN, MAIN_LINE, false);
    assert_eq!(send(world, ANN, MAIN_LINE).unwrap(), "eve dan");
    assert_eq!(holders(world, HUMAN, None, say(Intent::Message, Some("mine"), MAIN_LINE, 0)), None);
    assert_eq!(send(world, BOB, MAIN_LINE).unwrap(), "dan");
    assert_eq!(wakes_after_secs(world, 0), []);
    typing(world, DAN, MAIN_LINE, true);
    assert_eq!(wakes_after_secs(world, 0), [(ANN, 1), (BOB, 1)]);
}

#[test]
fn typing_holds_its_own_line_alone() {
    let world = &mut World::new();
    send(world, ANN, MAIN_LINE);
    let root = world.head();
    send(world, BOB, root);
    press_key(world, root + 1);
    assert_eq!([root, MAIN_LINE].map(|line| send(world, ANN, line).is_some()), [true, false]);
    typing(world, HUMAN, root, true);
    press_key(world, MAIN_LINE);
    assert_eq!([root, MAIN_LINE].map(|line| send(world, BOB, line).is_some()), [false, true]);
}

#[test]
fn typing_where_an_ask_was_made_holds_its_claim_but_no_answer() {
    let world = &mut World::new();
    world.speak(HUMAN, question(&[], 600, None), Some("who?")).unwrap();
    press_key(world, MAIN_LINE);
    let claim = say(Intent::Step(Move::Claim, 1), None, MAIN_LINE, world.head());
    for _ in 0..2 {
        assert_eq!(holders(world, ANN, Some("k"), claim.clone()).unwrap(), "eve");
    }
    assert_eq!(wakes_after_secs(world, 5), [(ANN, 1)]);
    assert_eq!(holders(world, ANN, None, resolve(world, Choice::SendAsIs)), None);
    press_key(world, MAIN_LINE);
    assert_eq!(
        holders(world, ANN, None, say(Intent::Step(Move::Answer, 1), Some("me"), MAIN_LINE, world.head())),
        None
    );
}

#[test]
fn a_draft_that_is_held_again_is_woken_once_for_its_latest_hold() {
    let world = &mut World::new();
    press_key(world, MAIN_LINE);
    send(world, ANN, MAIN_LINE);
    let send_as_is = resolve(world, Choice::SendAsIs);
    for _ in 0..2 {
        assert_eq!(holders(world, ANN, Some("k"), send_as_is.clone()).unwrap(), "eve");
    }
    assert_eq!(wakes_after_secs(world, 5), [(ANN, 2)]);
    assert_eq!(holders(world, ANN, Some("k"), send_as_is), None);
}

#[test]
fn a_repeated_hold_names_no_typist_who_came_later() {
    let world = &mut World::new();
    send(world, BOB, MAIN_LINE);
    let stale = say(Intent::Message, Some("stale"), MAIN_LINE, 0);
    assert_eq!(holders(world, ANN, Some("k"), stale.clone()).unwrap(), "");
    press_key(world, MAIN_LINE);
    assert_eq!(holders(world, ANN, Some("k"), stale).unwrap(), "");
}

#[test]
fn a_late_copy_of_a_revision_does_not_undo_a_newer_one() {
    let world = &mut World::new();
    press_key(world, MAIN_LINE);
    send(world, ANN, MAIN_LINE);
    let [older, newer] = ["ship it", "do not ship"].map(|words| resolve(world, Choice::Revise(words.into())));
    assert!(holders(world, ANN, Some("older"), older.clone()).is_some());
    assert!(holders(world, ANN, Some("newer"), newer.clone()).is_some());
    typing(world, HUMAN, MAIN_LINE, true);
    assert!(holders(world, ANN, Some("older"), older).is_some());
    let Effect::Posted { entry, .. } = world.run(ANN, Some("newer".into()), newer).unwrap().effect else { panic!() };
    assert_eq!(entry.unwrap().event.content.as_deref(), Some("do not ship"));
}

#[test]
fn a_draft_that_is_forced_or_dropped_meanwhile_wakes_nobody() {
    for choice in [Choice::SendAnyway, Choice::StaySilent] {
        let world = &mut World::new();
        press_key(world, MAIN_LINE);
        send(world, ANN, MAIN_LINE);
        let outcome = world.run(ANN, None, resolve(world, choice)).unwrap();
        assert!(!matches!(outcome.effect, Effect::Held { .. }));
        assert_eq!(wakes_after_secs(world, 5), []);
    }
}

#[test]
fn a_typist_who_leaves_or_is_removed_holds_nobody() {
    for (who, departure) in [(HUMAN, Act::Leave), (ANN, Act::Remove(person(HUMAN)))] {
        let world = &mut World::new();
        press_key(world, MAIN_LINE);
        send(world, BOB, MAIN_LINE);
        world.run(who, None, departure).unwrap();
        assert_eq!(wakes_after_secs(world, 0), [(BOB, 1)]);
        let refusal = world.run(HUMAN, None, Act::Typing { thread: MAIN_LINE, stop: false }).unwrap_err();
        assert_eq!(refusal.code, "not_a_member");
    }
}
