//! The one waiting hook of an identity. A client starts another with every turn, and the newest takes over.

use std::{
    os::unix::process::parent_id,
    time::{Duration, SystemTime},
};

use uuid::Uuid;

use crate::{
    commands::wait::{
        mail::Announced,
        record::{Record, Wakes},
    },
    failure::Outcome,
};

const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// After as many failed turns in a row, only new mail wakes.
const MAX_RETRIES: u32 = 8;

/// The state of the client's turn when it started the hook.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Turn {
    Ended,
    Running,
    Failed,
}

pub struct Post {
    wakes: Wakes,
    waiter: Uuid,
    parent: u32,
    turn: Turn,
    is_backup: bool,
}

impl Post {
    /// Only another backup takes over from a backup.
    pub fn take(wakes: Wakes, turn: Turn, is_backup: bool) -> Outcome<Self> {
        let (waiter, parent) = (Uuid::new_v4(), parent_id());
        wakes.update(|record| {
            if record.client != parent {
                record.unheeded_wakes = 0;
            }
            record.client = parent;
            *(if is_backup { &mut record.backup } else { &mut record.waiter }) = waiter;
            // The model may never have got the last notice.
            if turn == Turn::Failed && record.unheeded_wakes < MAX_RETRIES {
                record.announced = Announced::default();
            }
        })?;
        Ok(Self { wakes, waiter, parent, turn, is_backup })
    }

    /// The mail that is no reason for this hook to wake.
    pub fn known(&self) -> Outcome<Announced> {
        let record = self.wakes.load()?;
        Ok(if self.turn == Turn::Running { record.told } else { record.announced })
    }

    pub fn may_wake_again(&self) -> Outcome<bool> {
        Ok(self.wakes.load()?.may_wake_again())
    }

    pub async fn until_it_may_wake(&self) -> Outcome<()> {
        while !self.may_wake_again()? {
            tokio::time::sleep(CHECK_INTERVAL).await;
        }
        Ok(())
    }

    /// Ends when a newer hook has taken over, or the client has gone.
    pub async fn relieved(&self) {
        while self.wakes.load().is_ok_and(|record| self.is_held(&record)) {
            tokio::time::sleep(CHECK_INTERVAL).await;
        }
    }

    /// False if the wake is no longer this hook's to make.
    pub fn announce(&self, announced: Announced) -> Outcome<bool> {
        self.wakes.update(|record| {
            let is_held = self.is_held(record);
            if is_held {
                if self.turn != Turn::Running {
                    record.announced = announced.clone();
                }
                record.told = announced;
                record.unheeded_wakes = record.unheeded_wakes.saturating_add(1);
                record.woken_at = Some(SystemTime::now());
            }
            is_held
        })
    }

    fn is_held(&self, record: &Record) -> bool {
        let holder = if self.is_backup { record.backup } else { record.waiter };
        holder == self.waiter && parent_id() == self.parent
    }
}
