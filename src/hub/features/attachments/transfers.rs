//! Keeping files from crowding out the rest of the hub's work.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::{sync::Semaphore, time::Instant};

use crate::{
    pipeline::{Call, Hub, rate::Caller},
    wire::{Code, Refusal},
    work,
};

/// Each holds about a chunk in memory.
const MAX_IN_HUB: usize = 256;
const MAX_FOR_ONE_CALLER: usize = 16;
/// Fewer than half of the pool's connections.
const CHUNKS_AT_ONCE: usize = 3;
/// A client that trickles must not keep its place for ever. The largest file then needs 29 KiB a second.
const MAX_MINUTES: u64 = 15;
const SPARE_DISK_BYTES: u64 = 256 << 20;

pub struct Transfers {
    callers: Mutex<Vec<Caller>>,
    /// Its queue is bounded by the transfers.
    chunks: Semaphore,
    /// None for a Postgres that is not the hub's own.
    data_directory: Option<PathBuf>,
}

impl Transfers {
    pub fn new(data_directory: Option<PathBuf>) -> Self {
        Self { callers: Mutex::default(), chunks: Semaphore::new(CHUNKS_AT_ONCE), data_directory }
    }

    /// Files must not be what fills the disk: nothing could be written then, not even their deletion.
    pub(super) fn check_disk(&self, further_bytes: u64) -> Result<(), Refusal> {
        let disk = self.data_directory.as_ref().and_then(|directory| rustix::fs::statvfs(directory).ok());
        if disk.is_some_and(|disk| disk.f_bavail * disk.f_frsize < SPARE_DISK_BYTES + further_bytes) {
            return Err(
                Code::LimitReached.because("The hub's disk is nearly full, so it takes no files. Tell its admin.")
            );
        }
        Ok(())
    }

    fn callers(&self) -> MutexGuard<'_, Vec<Caller>> {
        self.callers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A place among the transfers, given up on drop.
pub(super) struct Transfer {
    pub hub: Arc<Hub>,
    call: Call,
    caller: Caller,
    deadline: Instant,
}

impl Transfer {
    pub fn start(call: &Call) -> Result<Self, Refusal> {
        let caller = call.caller();
        let mut callers = call.hub.transfers.callers();
        let busy =
            |who, most| Code::Busy.because(format!("{who} {most} uploads and downloads under way. Retry shortly."));
        if callers.iter().filter(|&&other| other == caller).count() >= MAX_FOR_ONE_CALLER {
            return Err(busy("You have", MAX_FOR_ONE_CALLER));
        }
        if callers.len() >= MAX_IN_HUB {
            return Err(busy("The hub has", MAX_IN_HUB));
        }
        callers.push(caller);
        Ok(Self {
            hub: call.hub.clone(),
            call: call.again(),
            caller,
            deadline: Instant::now() + Duration::from_mins(MAX_MINUTES),
        })
    }

    /// Whether it is still in time, and its credential still in force.
    pub async fn check(&self) -> Result<(), Refusal> {
        if Instant::now() > self.deadline {
            return Err(Code::SlowRequest.because(format!("A transfer may take at most {MAX_MINUTES} minutes.")));
        }
        self.call.again().recheck().await
    }

    /// Runs a query when it is this transfer's turn at the database.
    pub async fn queued<T>(&self, query: impl Future<Output = T>) -> T {
        self.storing(0, query).await
    }

    /// The same for one that stores `bytes`.
    pub async fn storing<T>(&self, bytes: usize, query: impl Future<Output = T>) -> T {
        let in_turn = async {
            let turn = work::turn().await;
            turn.iter().for_each(|turn| turn.charge_for_storing(bytes));
            let _permit = self.hub.transfers.chunks.acquire().await;
            query.await
        };
        work::charged_to(self.call.share(), in_turn).await
    }
}

impl Drop for Transfer {
    fn drop(&mut self) {
        let mut callers = self.hub.transfers.callers();
        if let Some(place) = callers.iter().position(|&caller| caller == self.caller) {
            callers.swap_remove(place);
        }
    }
}
