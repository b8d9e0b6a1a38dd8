//! The floor and leases, on a clock that only moves when told.

use super::world::World;
use crate::*;

fn secs(secs: i64) -> Deadline {
    Deadline::InMillis(secs * 1000)
}

/// The caller's place in the queue; 0 for the holder.
fn ask_floor(world: &mut World, who: PersonId, ttl_secs: i64) -> i64 {
    world.reload();
    match world.run(who, None, Act::TakeFloor { thread: MAIN_LINE, ttl: secs(ttl_secs), seen: 0 }).unwrap().effect {
        Effect::Floor(turn) => turn.place.unwrap_or(0),
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_floor_passes_in_order_of_asking_and_gags_nobody() {
    let world = &mut World::new();
    assert_eq!([1, 2, 3, 1, 3].map(|who| ask_floor(world, who, 30)), [0, 1, 2, 0, 2]);
    assert!(matches!(world.speak(4, Intent::Message, Some("aside")).unwrap().effect, Effect::Posted { .. }));
    assert_eq!(ask_floor(world, 2, 30), 1);

    world.speak(1, Intent::Message, Some("my turn")).unwrap();
    assert_eq!([3, 1, 2].map(|who| ask_floor(world, who, 30)), [2, 3, 0]);
    world.run(2, None, Act::YieldFloor { thread: MAIN_LINE }).unwrap();
    world.run(3, None, Act::Leave).unwrap();
    assert_eq!(ask_floor(world, 1, 30), 0);
}

#[test]
fn a_dead_holder_costs_one_ttl_which_asking_again_does_not_lengthen() {
    for (ttl_secs, lasts_secs) in [(30, 30), (3600, 300)] {
        let world = &mut World::new();
        for _ in 0..lasts_secs {
            assert_eq!([1, 2].map(|who| ask_floor(world, who, ttl_secs)), [0, 1]);
            world.pass_secs(1);
        }
        assert_eq!(ask_floor(world, 2, 30), 0);
    }
}

#[test]
fn a_waiter_that_never_returns_keeps_its_place_for_a_few_seconds() {
    let world = &mut World::new();
    assert_eq!([1, 2, 3].map(|who| ask_floor(world, who, 1)), [0, 1, 2]);
    world.pass_secs(4);
    assert_eq!(ask_floor(world, 3, 1), 2);
    world.pass_secs(2);
    assert_eq!(ask_floor(world, 3, 1), 0);
}

fn lease(world: &mut World, who: PersonId, key: Option<&str>, resource: &str) -> Result<i64, String> {
    world.reload();
    match world.run(who, key.map(Into::into), Act::TakeLease { resource: resource.into(), ttl: secs(60), ask: None }) {
        Ok(Outcome { effect: Effect::Leased(lease), .. }) => Ok(lease.number),
        Ok(other) => panic!("{other:?}"),
        Err(refusal) => Err(refusal.lease.map_or(refusal.code, |lease| lease.holder)),
    }
}

#[test]
fn a_lease_is_exclusive_until_it_ends() {
    let world = &mut World::new();
    assert_eq!(lease(world, 2, None, "src/**"), Ok(1));
    assert_eq!(lease(world, 3, None, "src/a.rs"), Err("bob".into()));
    world.pass_secs(59);
    assert_eq!(lease(world, 2, None, "src/**"), Ok(1));
    world.pass_secs(59);
    assert_eq!(lease(world, 3, None, "src/a.rs"), Err("bob".into()));
    world.pass_secs(1);
    assert_eq!(lease(world, 3, Some("k"), "src/a.rs"), Ok(2));
    assert_eq!(lease(world, 3, Some("k"), "src/a.rs"), Ok(2));

    assert_eq!(world.run(2, None, Act::ReleaseLease(2)).unwrap_err().code, "not_yours");
    world.run(1, None, Act::ReleaseLease(2)).unwrap();
    assert_eq!(lease(world, 3, Some("k"), "src/a.rs"), Err("lease_ended".into()));
    assert_eq!(lease(world, 4, None, "src"), Ok(3));
    world.run(4, None, Act::Leave).unwrap();
    assert_eq!(lease(world, 2, None, "**"), Ok(4));
}
