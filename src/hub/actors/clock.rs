//! Deadlines. One loop asks the ledger what is due, so an ask costs no memory and no timer while it waits,
//! and one that fell due while the hub was down is found like any other.

use std::{collections::HashMap, sync::Arc, time::Duration};

use tokio::task::{Id, JoinSet};

use super::Actors;
use crate::{
    rules::{Command, RoomId},
    wire::Time,
};

const TICK: Duration = Duration::from_millis(100);
/// The clock may be set meanwhile, or the machine may sleep.
const LONGEST_REST: Duration = Duration::from_secs(10);
const ASKS_PER_QUERY: i64 = 10_000;
const ASKS_PER_COMMAND: usize = 1000;
/// Enough to fill the writer's batches, and few enough to leave database connections for everyone else.
const ROOMS_AT_ONCE: usize = 64;

pub async fn expire_forever(actors: Arc<Actors>) {
    let mut expiring = JoinSet::new();
    // A room that is stuck is left out of the next query, so that it holds up no other.
    let mut busy: HashMap<Id, RoomId> = HashMap::new();
    let ended =
        |joined: Result<(Id, ()), tokio::task::JoinError>| joined.map_or_else(|error| error.id(), |(id, ())| id);
    loop {
        while let Some(joined) = expiring.try_join_next_with_id() {
            busy.remove(&ended(joined));
        }
        let skip: Vec<RoomId> = busy.values().copied().collect();
        let Ok(due) = actors.ledger.due_asks(Time::now(), &skip, ASKS_PER_QUERY).await else {
            tokio::time::sleep(TICK * 5).await;
            continue;
        };
        let next_tick = tokio::time::sleep(TICK);
        if due.is_empty() && busy.is_empty() && !actors.has_peers() {
            rest(&actors).await;
        }
        for (room, asks) in due {
            if expiring.len() == ROOMS_AT_ONCE
                && let Some(joined) = expiring.join_next_with_id().await
            {
                busy.remove(&ended(joined));
            }
            busy.insert(expiring.spawn(expire(actors.clone(), room, asks)).id(), room);
        }
        next_tick.await;
    }
}

/// Until the next deadline, or until a room may have set an earlier one.
async fn rest(actors: &Actors) {
    let Ok(next) = actors.ledger.next_deadline().await else { return };
    let left = |next: Time| Duration::from_millis((next.unix_millis() - Time::now().unix_millis()).max(0) as u64);
    let _ = tokio::time::timeout(next.map_or(LONGEST_REST, left).min(LONGEST_REST), actors.deadlines.notified()).await;
}

/// What fails stays due, and is found again.
async fn expire(actors: Arc<Actors>, room: RoomId, asks: Vec<i64>) {
    let room = actors.room(room);
    // A room that is due with no ask has typing that has lapsed.
    for some in asks.chunks(ASKS_PER_COMMAND).chain(asks.is_empty().then_some(&[][..])) {
        if room.submit(Command::expire(some.to_vec())).await.is_err() {
            return;
        }
    }
}
