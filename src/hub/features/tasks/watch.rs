//! Waiting on a task. A watch is a cursor into the durable log, so it cannot skip a turn or repeat one.

use std::{sync::Arc, time::Duration};

use dashmap::DashMap;
use tokio::time::Instant;

use super::{Endpoint, Task, TaskState, with_history};
use crate::{
    catalogue::Access,
    pipeline::{Call, Hub, call::Target},
    rules::{Act, PersonId},
    wire::{Code, Refusal, Seq},
};

const MAX_FOR_CALLER: usize = 128;

/// How many watches each caller has.
#[derive(Default)]
pub struct Watchers(DashMap<PersonId, usize>);

pub(super) struct WatchPermit(Arc<Hub>, PersonId);

impl WatchPermit {
    pub fn take(call: &Call) -> Result<Self, Refusal> {
        let me = call.me()?.id;
        let mut count = call.hub.task_watchers.0.entry(me).or_default();
        if *count == MAX_FOR_CALLER {
            let detail = format!("You have {MAX_FOR_CALLER} blocking calls and streams open. Nothing was done.");
            return Err(Code::Busy.because(detail));
        }
        *count += 1;
        Ok(Self(call.hub.clone(), me))
    }
}

impl Drop for WatchPermit {
    fn drop(&mut self) {
        self.0.task_watchers.0.remove_if_mut(&self.1, |_, count| {
            *count -= 1;
            *count == 0
        });
    }
}

pub struct Watch {
    call: Call,
    chat: Target,
    number: i64,
    /// The last turn that was given, and the state that it left.
    turn: Seq,
    state: TaskState,
    ends_in: fn(TaskState) -> bool,
    ends_at: Instant,
    _place: WatchPermit,
}

impl Watch {
    pub(super) fn new(
        call: Call,
        place: WatchPermit,
        chat: Target,
        task: &Task,
        ends_in: fn(TaskState) -> bool,
    ) -> Self {
        let ends_at = Instant::now() + Duration::from_millis(call.hub.policy.task_wait_millis as u64);
        let (number, turn, state) = (task.ask.number, task.turn.seq, task.state);
        Self { call, chat, number, turn, state, ends_in, ends_at, _place: place }
    }

    /// The task at its next turn. None once the watch has ended, or has lasted as long as the operator allows.
    pub async fn next(&mut self) -> Result<Option<Task>, Refusal> {
        if (self.ends_in)(self.state) {
            return Ok(None);
        }
        let task = tokio::select! {
            biased;
            refusal = self.call.lapse() => return Err(refusal),
            () = tokio::time::sleep_until(self.ends_at) => return Ok(None),
            () = self.call.hub_stops() => return Ok(None),
            task = self.next_change() => task?,
        };
        (self.turn, self.state) = (task.turn.seq, task.state);
        Ok(Some(task))
    }

    /// Waits the watch out, and gives the task as it was then.
    pub async fn finish(mut self, mut task: Task, history: Option<usize>) -> Result<Task, Refusal> {
        while let Some(later) = self.next().await? {
            task = later;
        }
        with_history(&self.call, &self.chat, task, history).await
    }

    async fn next_change(&self) -> Result<Task, Refusal> {
        // Taken before the look, so that nothing falls between the two.
        let mut head = self.call.consult(&self.chat, Act::Peek).await?.head;
        loop {
            if let Some(task) = self.call.hub.ledger.task(self.chat.name.id, self.number, Some(self.turn)).await? {
                return Ok(task);
            }
            head = self.chat.handle.feed.grown_past(head).await;
        }
    }
}

/// The watch lasts until the task ends, through any questions back.
pub async fn subscribe(call: Call, agent: &str, id: &str) -> Result<(Task, Watch), Refusal> {
    let endpoint = Endpoint::open(call, Access::Participant, agent).await?;
    let (chat, task) = endpoint.task(id).await?;
    if task.state.is_final() {
        return Err(Code::AskState.because("This task has ended, so nothing more will happen. `GetTask` shows it."));
    }
    let (place, task) = (WatchPermit::take(&endpoint.call)?, with_history(&endpoint.call, &chat, task, None).await?);
    let watch = Watch::new(endpoint.call, place, chat, &task, TaskState::is_final);
    Ok((task, watch))
}
