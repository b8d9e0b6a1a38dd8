//! Who is around. Nothing is ever delivered or withheld because of it.

use std::{sync::Arc, time::Duration};

use dashmap::DashMap;

use crate::{
    pipeline::{Call, Hub},
    rules::{PersonId, limits::STATUS_BYTES},
    wire::{Refusal, SetStatus, Status, Time},
    writing,
};

/// A crash forgets this much of who was last active, which spares every call a write.
const SAVE_INTERVAL: Duration = Duration::from_secs(15);
/// An open socket keeps a status from lapsing, though it makes no calls.
const ROUNDS_PER_STATUS_RENEWAL: u64 = 16;

/// The times of calls that are not yet in the ledger.
#[derive(Default)]
pub struct Activity(DashMap<PersonId, Time>);

impl Activity {
    pub fn note(&self, who: PersonId) {
        self.0.insert(who, Time::now());
    }

    pub fn latest(&self, who: PersonId) -> Option<Time> {
        self.0.get(&who).map(|at| *at)
    }
}

impl Hub {
    pub(crate) async fn save_activity_forever(self: Arc<Self>) {
        for round in 1.. {
            tokio::time::sleep(SAVE_INTERVAL).await;
            self.save_activity().await;
            if round % ROUNDS_PER_STATUS_RENEWAL == 0 {
                // A later round comes before any status lapses.
                let _ = self.ledger.keep_statuses(&self.actors.listeners()).await;
            }
        }
    }

    pub async fn save_activity(&self) {
        let unsaved: Vec<_> = self.activity.0.iter().map(|entry| (*entry.key(), *entry.value())).collect();
        if !unsaved.is_empty() && self.ledger.record_activity(&unsaved).await.is_ok() {
            for (who, saved) in unsaved {
                self.activity.0.remove_if(&who, |_, at| *at == saved);
            }
        }
    }
}

pub async fn set_status(call: Call, request: SetStatus) -> Result<Status, Refusal> {
    writing::check_size("status", request.status.as_deref().unwrap_or_default(), STATUS_BYTES)?;
    call.hub.ledger.set_status(call.me()?.id, request.status.as_deref()).await?;
    Ok(Status { status: request.status })
}
