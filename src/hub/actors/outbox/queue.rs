//! The delivery loop: queue what has changed, take what is due, and attempt it.

use std::{
    hash::Hash,
    sync::Arc,
    time::{Duration, Instant},
};

use dashmap::DashSet;
use tokio::sync::{Notify, Semaphore};

use super::client::TIMEOUT_SECS;
use crate::wire::Refusal;

/// The pauses between attempts, about 19 hours in all.
const BACK_OFF_SECS: [i32; 10] = [1, 5, 30, 120, 600, 1800, 3600, 7200, 18_000, 36_000];
/// What was taken falls due again after this, in case the hub dies before it records the attempt.
const LEASE_SECS: i32 = TIMEOUT_SECS * 2;
/// For each kind, so that slow receivers of one do not hold up the other.
const MAX_ATTEMPTS_AT_ONCE: usize = 64;
const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// On a hub that is alone, only a retry can fall due unannounced. It may be late by an eighth of its pause, up to this.
const IDLE_POLL_INTERVAL: Duration = Duration::from_secs(10);
/// Gathers the changes of a busy room into one write.
const PAUSE: Duration = Duration::from_millis(20);

/// None when it is time to give up.
pub fn back_off_secs(failures: i32) -> Option<i32> {
    BACK_OFF_SECS.get(failures as usize).copied()
}

/// A kind of delivery: where it is stored, and what it sends.
pub trait Kind: Send + Sync + 'static {
    /// What a receiver wants to hear of.
    type Subject: Copy + Eq + Hash + Send + Sync;
    /// A delivery that has been taken for one attempt.
    type Due: Send;

    /// All that have a receiver.
    fn subjects(&self) -> impl Future<Output = Result<Vec<Self::Subject>, Refusal>> + Send;
    fn enqueue(&self, changed: &[Self::Subject]) -> impl Future<Output = Result<(), Refusal>> + Send;
    fn take_due(&self, limit: usize, lease_secs: i32) -> impl Future<Output = Result<Vec<Self::Due>, Refusal>> + Send;
    /// Sends it, and records how that went.
    fn attempt(&self, due: Self::Due) -> impl Future<Output = Result<(), Refusal>> + Send;
}

pub struct Queue<K: Kind> {
    kind: K,
    /// A receiver may then have been set on another node, so `watched` rules nothing out.
    has_peers: bool,
    watched: DashSet<K::Subject>,
    /// Not yet queued in the ledger.
    changed: DashSet<K::Subject>,
    work: Notify,
}

impl<K: Kind> Queue<K> {
    pub(super) async fn start(kind: K, has_peers: bool) -> Result<Arc<Self>, Refusal> {
        let watched = DashSet::from_iter(kind.subjects().await?);
        let queue = Arc::new(Self { kind, has_peers, changed: watched.clone(), watched, work: Notify::new() });
        tokio::spawn(queue.clone().deliver_forever());
        Ok(queue)
    }

    /// `subject` is being given a receiver.
    pub fn watch(&self, subject: K::Subject) {
        self.watched.insert(subject);
        self.work.notify_one();
    }

    pub fn mark_changed(&self, subject: K::Subject) {
        if (self.has_peers || self.watched.contains(&subject)) && self.changed.insert(subject) {
            self.work.notify_one();
        }
    }

    pub(super) async fn mark_all_changed(&self) -> Result<(), Refusal> {
        self.kind.subjects().await?.into_iter().for_each(|subject| self.mark_changed(subject));
        Ok(())
    }

    async fn deliver_forever(self: Arc<Self>) {
        let permits = Arc::new(Semaphore::new(MAX_ATTEMPTS_AT_ONCE));
        let mut busy_at = Instant::now();
        loop {
            if self.watched.is_empty() && !self.has_peers {
                self.work.notified().await;
            }
            self.enqueue_changed().await;
            for due in self.kind.take_due(permits.available_permits(), LEASE_SECS).await.unwrap_or_default() {
                let (queue, permit) = (self.clone(), permits.clone().try_acquire_owned());
                tokio::spawn(async move {
                    // If the ledger is away, it falls due again by itself.
                    let _ = queue.kind.attempt(due).await;
                    drop(permit);
                    // More may be due behind it.
                    queue.work.notify_one();
                });
            }
            tokio::time::sleep(PAUSE).await;
            let longest = if self.has_peers { POLL_INTERVAL } else { IDLE_POLL_INTERVAL };
            let interval = (busy_at.elapsed() / 8).clamp(POLL_INTERVAL, longest);
            if tokio::time::timeout(interval, self.work.notified()).await.is_ok() {
                busy_at = Instant::now();
            }
        }
    }

    async fn enqueue_changed(&self) {
        let mut changed = Vec::new();
        self.changed.retain(|&subject| {
            changed.push(subject);
            false
        });
        if !changed.is_empty() && self.kind.enqueue(&changed).await.is_err() {
            changed.into_iter().for_each(|subject| self.mark_changed(subject));
        }
    }
}
