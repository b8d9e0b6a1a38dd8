//! Agents ask, claim, answer, die and return at random, while the hub restarts and its clock runs.

use std::collections::HashSet;

use proptest::prelude::*;

use super::world::{HUMAN, World, question, say};
use crate::{
    wire::{AskState, EventKind, ItemKind, Seq},
    *,
};

#[derive(Clone, Debug)]
enum Play {
    /// `follows` and `ask` count back from the newest ask.
    Ask {
        to: Vec<PersonId>,
        secs: i64,
        follows: Option<i64>,
    },
    Step {
        step: Move,
        ask: i64,
        speaks: bool,
    },
    ForceDraft,
    Die,
    Return,
    Leave,
    Pass(i64),
    Tick,
    Restart,
}

fn plays() -> impl Strategy<Value = Vec<(PersonId, Seq, Play)>> {
    let steps = prop::sample::select(
        &[Move::Claim, Move::Claim, Move::Answer, Move::Answer, Move::Decline, Move::Fail, Move::Close][..],
    );
    let ask = (prop::collection::vec(1..=HUMAN, 0..3), 1..60i64, prop::option::weighted(0.3, 0..5i64));
    let one = prop_oneof![
        6 => ask.prop_map(|(to, secs, follows)| Play::Ask { to, secs, follows }),
        14 => (steps, 0..4i64, any::<bool>()).prop_map(|(step, ask, speaks)| Play::Step { step, ask, speaks }),
        2 => Just(Play::ForceDraft),
        1 => Just(Play::Die),
        3 => Just(Play::Return),
        1 => Just(Play::Leave),
        3 => (1..20i64).prop_map(Play::Pass),
        2 => Just(Play::Tick),
        1 => Just(Play::Restart),
    ];
    prop::collection::vec((1..=HUMAN, 0..2i64, one), 1..120)
}

/// Judged from the events alone, not by the fold that the rules use.
fn check_history(world: &World, ask: &Ask) {
    let id = IdKind::Ask.id(1, ask.number);
    let steps: Vec<_> =
        world.log.iter().map(|entry| &entry.event).filter(|event| event.ask.as_ref() == Some(&id)).collect();
    let by_debtor = |kind| matches!(kind, EventKind::Claim | EventKind::Answer | EventKind::Decline | EventKind::Fail);
    let in_time = steps.iter().filter(|step| by_debtor(step.kind) && !step.late && step.from != "hub");
    let debtors: HashSet<_> = in_time.clone().map(|step| &step.from).chain(&ask.debtor_name).collect();
    assert!(debtors.len() <= 1 && !debtors.contains(&ask.creditor_name), "two debtors: {steps:?}");
    assert!(in_time.into_iter().all(|step| step.at < ask.deadline));

    let outcomes: Vec<_> = steps.iter().filter(|step| step.kind != EventKind::Claim && !step.late).collect();
    match outcomes.as_slice() {
        [] => assert!(ask.state.is_running()),
        [_] => assert!(!ask.state.is_running()),
        [first, last] => {
            assert!(first.kind != EventKind::Close && last.kind == EventKind::Close, "ended twice: {steps:?}")
        }
        _ => panic!("ended twice: {steps:?}"),
    }
    assert!(steps.iter().all(|step| step.kind != EventKind::Expire || step.at >= ask.deadline));
    assert!(steps.iter().all(|step| step.thread == Some(ask.thread)));

    let balls = world.items.iter().filter(|item| item.ask == Some(ask.number) && item.kind == ItemKind::Ball).count();
    let creditor_ever_left =
        world.log.iter().any(|entry| entry.event.kind == EventKind::Leave && entry.author == Some(ask.creditor));
    assert!(balls <= 1 && (balls == 1 || !ask.state.is_returned() || creditor_ever_left), "{balls} balls: {steps:?}");
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn no_ask_hangs_unlisted_has_two_debtors_or_ends_twice(plays in plays()) {
        let mut world = World::new();
        let mut dead = HashSet::new();
        for (who, behind, play) in plays {
            let (newest, seen) = (world.asks.len() as i64, world.head() - behind);
            let act = match play {
                Play::Pass(secs) => { world.pass_secs(secs); continue }
                Play::Tick => { world.tick(); continue }
                Play::Restart => { world.reload(); continue }
                Play::Die => { dead.insert(who); continue }
                Play::Return => { dead.remove(&who); Act::Join }
                _ if dead.contains(&who) => continue,
                Play::Leave => Act::Leave,
                Play::Ask { to, secs, follows } => say(question(&to, secs, follows.map(|back| newest - back)), Some("?"), 0, seen),
                Play::Step { step, ask, speaks } => {
                    say(Intent::Step(step, newest - ask), (speaks || step == Move::Answer).then_some("!"), 0, seen)
                }
                Play::ForceDraft => match world.drafts.values().rfind(|draft| draft.author == who) {
                    Some(draft) => Act::Resolve { draft: draft.number, choice: Choice::SendAnyway, seen: 0 },
                    None => continue,
                },
            };
            let _ = world.run(who, None, act);
            for ask in world.asks.values().filter(|ask| ask.state == AskState::Owed) {
                assert!(world.room.member(ask.debtor.unwrap()).is_some(), "owed by someone who has left");
            }
        }
        world.asks.values().for_each(|ask| check_history(&world, ask));

        // Everyone dies, and time alone must settle all that is left.
        world.pass_secs(60);
        world.tick();
        let asked: usize = world.log.iter().map(|entry| entry.event.asks.len()).sum();
        assert_eq!(world.asks.len(), asked, "an ask is not listed");
        assert!(world.asks.values().all(|ask| !ask.state.is_running()));
        world.asks.values().for_each(|ask| check_history(&world, ask));
        assert_eq!(world.differences_from_log(), [""; 0]);
    }
}
