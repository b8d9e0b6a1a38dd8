//! How the rest of the hub reaches a room's actor.

use std::{sync::Arc, time::Instant};

use actix::{Actor, Addr};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use super::{
    Actors,
    feed::Feed,
    room::{Outdated, RoomActor},
};
use crate::{
    ledger::{self, Ledger, Slice, Window},
    rules::{Command, Outcome, RoomId},
    wire::{Code, Event, Refusal, Seq},
    work::Turn,
};

/// One room's share of the hub's budget, so that a flooded room leaves space for the others.
const ROOM_BUDGET_KIB: usize = 32 * 1024;
/// What a command costs beside its text. With the budget, it allows 8,192 short ones in a room.
const COMMAND_KIB: usize = 4;

pub struct RoomHandle {
    pub id: RoomId,
    pub feed: Arc<Feed>,
    actor: Addr<RoomActor>,
    ledger: Ledger,
    room_budget_kib: Arc<Semaphore>,
    hub_budget_kib: Arc<Semaphore>,
}

/// A command on its way. It holds its part of the budgets, and keeps the room from being dropped.
pub(super) struct Job {
    pub command: Command,
    pub arrived: Instant,
    pub room: Arc<RoomHandle>,
    reply: oneshot::Sender<Result<Outcome, Refusal>>,
    budget: Option<[OwnedSemaphorePermit; 2]>,
    pub turn: Option<Arc<Turn>>,
}

impl actix::Message for Job {
    type Result = ();
}

impl Job {
    /// A command of the hub's own that must go before this one, on this one's budget.
    pub fn prelude(&self, command: Command) -> Self {
        let (room, reply) = (self.room.clone(), oneshot::channel().0);
        Self { command, arrived: self.arrived, room, reply, budget: None, turn: None }
    }

    pub fn is_prelude(&self) -> bool {
        self.budget.is_none()
    }

    pub fn answer(self, answer: Result<Outcome, Refusal>) {
        // A caller that has hung up changes nothing about what was decided.
        let _ = self.reply.send(answer);
    }
}

impl RoomHandle {
    pub(super) fn start(id: RoomId, actors: &Arc<Actors>) -> Self {
        let feed = Arc::new(Feed::default());
        let (for_actor, shared) = (feed.clone(), actors.clone());
        Self {
            id,
            feed,
            actor: RoomActor::start_in_arbiter(actors.home(), move |context| {
                RoomActor::new(id, shared, for_actor, context)
            }),
            ledger: actors.ledger.clone(),
            room_budget_kib: Arc::new(Semaphore::new(ROOM_BUDGET_KIB)),
            hub_budget_kib: actors.budget_kib.clone(),
        }
    }

    /// Queues the command at once. The future gives its outcome when that is durable.
    pub fn submit(self: &Arc<Self>, command: Command) -> impl Future<Output = Result<Outcome, Refusal>> + use<> {
        self.submit_in(None, command)
    }

    /// The same, for a command that its caller is charged for until it is answered.
    pub fn submit_in(
        self: &Arc<Self>,
        turn: Option<Arc<Turn>>,
        command: Command,
    ) -> impl Future<Output = Result<Outcome, Refusal>> + use<> {
        let cost_kib = (COMMAND_KIB + command.act.content().map_or(0, str::len) / 1024) as u32;
        let take = |budget: &Arc<Semaphore>| budget.clone().try_acquire_many_owned(cost_kib).ok();
        let answer = take(&self.room_budget_kib).zip(take(&self.hub_budget_kib)).map(|budget| {
            let (reply, answer) = oneshot::channel();
            let budget = Some(budget.into());
            let job = Job { command, arrived: Instant::now(), room: self.clone(), reply, budget, turn };
            // `do_send` ignores the mailbox's capacity; the budgets are the bound.
            self.actor.do_send(job);
            answer
        });
        async move {
            let full = || Code::Busy.because("Too much is queued for this room. Nothing was done: retry shortly.");
            answer.ok_or_else(full)?.await.unwrap_or_else(|_| Err(ledger::unavailable()))
        }
    }

    pub(super) fn outdate(&self) {
        self.actor.do_send(Outdated);
    }

    /// Durable events. The caller must have checked that its own caller may read them.
    pub async fn events(&self, window: &Window) -> Result<Slice, Refusal> {
        if let Some(slice) = self.feed.slice(window) {
            return Ok(slice);
        }
        // Boxed, or every send's future would have space for it.
        match Box::pin(self.feed.catch_up(&self.ledger, self.id, window)).await? {
            Some(slice) => Ok(slice),
            None => self.ledger.events(self.id, window).await,
        }
    }

    /// These durable events as they now stand. `seqs` must ascend. A text may be cut anywhere past `text_bytes`.
    pub async fn events_at(&self, seqs: &[Seq], text_bytes: usize) -> Result<Vec<Event>, Refusal> {
        match self.feed.pick(seqs) {
            Some(slice) => Ok(slice.entries.iter().map(|entry| entry.event.clone()).collect()),
            None => self.ledger.events_at(self.id, seqs, text_bytes as i32 + 1).await,
        }
    }

    /// How many events `window` has in all, given the `slice` that was read from it.
    pub async fn count(&self, window: &Window, slice: &Slice) -> Result<i64, Refusal> {
        if slice.more { self.ledger.count_events(self.id, window).await } else { Ok(slice.entries.len() as i64) }
    }
}
