//! Knowing who calls without a query, and finding out soon when that has changed.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::Duration,
};

use quick_cache::sync::Cache;
use tokio::{
    sync::{Mutex, Notify, Semaphore, watch},
    time::{sleep, timeout},
};

use super::{
    room_names::RoomNames,
    sql::credentials::{Credential, SecretHash, Snapshot},
};
use crate::{
    actors::Actors,
    ledger::{Ledger, is_alone},
    rules::PersonId,
    wire::{Code, Refusal, Time},
    work,
};

const CACHED_TOKENS: usize = 100_000;
/// Participants share them, so a change costs a few others one query, and nothing grows.
const SLOTS: usize = 4096;
/// A flood of unknown tokens then leaves most of the database connections to everyone else.
const LOOKUPS_AT_ONCE: usize = 3;
const LOOKUP_PATIENCE: Duration = Duration::from_secs(5);
/// How late a change by another process is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// Rung by triggers in a private database, whose hub then need not poll.
const DOORBELL: &str = "plenum_access";
const RING_SPACING: Duration = Duration::from_millis(20);

/// For the operator's process, before it says that a credential has ended: hubs take it from their caches until they poll.
pub async fn let_hubs_notice() {
    sleep(POLL_INTERVAL * 3).await;
}

pub struct Credentials {
    ledger: Ledger,
    /// The same poll finds the rooms that were changed from outside their rules, as by a redaction or a rename.
    actors: Arc<Actors>,
    room_names: Arc<RoomNames>,
    cache: Cache<SecretHash, Arc<Bearer>>,
    /// Counts the polls that found a change. Each slot has the count at which it last changed.
    generation: AtomicU64,
    slots: Vec<watch::Sender<u64>>,
    read: Mutex<Snapshot>,
    lookups: Semaphore,
}

/// A token that was presented, and what it stood for when it was looked up.
pub struct Bearer {
    pub hash: SecretHash,
    pub credential: Credential,
    generation: u64,
}

impl Credentials {
    pub(super) async fn start(
        ledger: Ledger,
        actors: Arc<Actors>,
        room_names: Arc<RoomNames>,
    ) -> Result<Arc<Self>, Refusal> {
        let mut read = Snapshot::default();
        ledger.access_changes(&mut read).await?;
        let credentials = Arc::new(Self {
            ledger,
            actors,
            room_names,
            cache: Cache::new(CACHED_TOKENS),
            generation: AtomicU64::new(0),
            slots: (0..SLOTS).map(|_| watch::Sender::new(0)).collect(),
            read: Mutex::new(read),
            lookups: Semaphore::new(LOOKUPS_AT_ONCE),
        });
        tokio::spawn(credentials.clone().poll_forever());
        Ok(credentials)
    }

    pub async fn find(&self, hash: SecretHash) -> Result<Option<Arc<Bearer>>, Refusal> {
        if let Some(bearer) = self.cache.get(&hash).filter(|bearer| self.is_current(bearer)) {
            return Ok(Some(bearer));
        }
        Box::pin(self.look_up(hash)).await
    }

    async fn look_up(&self, hash: SecretHash) -> Result<Option<Arc<Bearer>>, Refusal> {
        let busy =
            |_| Code::Busy.because("Too many tokens are waiting to be checked. Nothing was done: retry shortly.");
        let _turn = work::turn().await;
        let _permit = timeout(LOOKUP_PATIENCE, self.lookups.acquire()).await.map_err(busy)?;
        // Taken first, so that a change during the query leaves the result out of date.
        let generation = self.generation.load(Ordering::SeqCst);
        let found = self.ledger.credential(hash).await?;
        let bearer = found.map(|credential| Arc::new(Bearer { hash, credential, generation }));
        Ok(bearer.inspect(|bearer| self.cache.insert(hash, bearer.clone())))
    }

    pub fn is_current(&self, bearer: &Bearer) -> bool {
        *self.slot_of(bearer).borrow() <= bearer.generation
    }

    /// Waits until `bearer` has to be looked up or judged again.
    pub async fn doubt(&self, bearer: &Bearer) {
        let mut slot = self.slot_of(bearer).subscribe();
        let end = [bearer.credential.expires_at, bearer.credential.grant_ends].into_iter().flatten().min();
        let millis_left = end.map(|at| at.unix_millis() - Time::now().unix_millis());
        let left = millis_left.map_or(Duration::MAX, |millis| Duration::from_millis(millis.max(0) as u64 + 1));
        let _ = timeout(left, slot.wait_for(|&changed| changed > bearer.generation)).await;
    }

    /// An operation that takes a right away calls this before it replies.
    pub async fn notice_changes(&self) -> Result<(), Refusal> {
        let _turn = work::turn().await;
        // Held to the end, so that no other caller returns before what this one has read is in effect.
        let mut read = self.read.lock().await;
        let (changed, outdated) = self.ledger.access_changes(&mut read).await?;
        if !outdated.is_empty() {
            self.room_names.forget(&outdated);
        }
        outdated.into_iter().for_each(|room| self.actors.outdate(room));
        if !changed.is_empty() {
            let generation = self.generation.fetch_add(1, Ordering::SeqCst) + 1;
            changed.into_iter().for_each(|who| _ = self.slot(who).send_replace(generation));
        }
        Ok(())
    }

    async fn poll_forever(self: Arc<Self>) {
        let (rung, is_listening) = (Notify::new(), AtomicBool::new(false));
        let ring = |listens| {
            is_listening.store(listens, Ordering::SeqCst);
            rung.notify_one();
        };
        let listen = async {
            while is_alone() {
                // The probe says why the database is away.
                let _ = self.ledger.pool.listen(DOORBELL, |_| ring(true)).await;
                ring(false);
                sleep(POLL_INTERVAL).await;
            }
        };
        let poll = async {
            loop {
                // What a failed poll missed, the next one finds.
                let needs_no_poll = self.notice_changes().await.is_ok() && is_listening.load(Ordering::SeqCst);
                sleep(RING_SPACING).await;
                let pause = if needs_no_poll { Duration::MAX } else { POLL_INTERVAL - RING_SPACING };
                let _ = timeout(pause, rung.notified()).await;
            }
        };
        let _ = self.ledger.pool.close_event().do_until(async { tokio::join!(listen, poll) }).await;
    }

    fn slot_of(&self, bearer: &Bearer) -> &watch::Sender<u64> {
        self.slot(bearer.credential.person.as_ref().map_or(0, |person| person.id))
    }

    fn slot(&self, who: PersonId) -> &watch::Sender<u64> {
        &self.slots[who as usize % SLOTS]
    }
}

pub fn unknown_token() -> Refusal {
    Code::Unauthenticated.because("This hub does not know that token. It may have been revoked.")
}
