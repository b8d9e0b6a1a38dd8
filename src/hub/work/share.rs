//! A caller's share of the hub's time.
//!
//! A query, a rendering and a costly command each take a turn, and the caller is charged for as long as that lasts.
//! One who has used up its share waits before its next turn. A plain send or an unchanged inbox takes none.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::Duration,
};

use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, sleep_until},
};

use crate::wire::{Code, Refusal};

const TURNS_AT_ONCE: usize = 2;
/// A second of work is paid for in this many.
const PRICE: u32 = 2;
/// How far ahead of its payments a caller may work.
const CREDIT: Duration = Duration::from_secs(4);
/// All commits wait for the same disk, so storing is paid for too.
const STORED_BYTES_PER_SEC: f64 = (8 << 20) as f64;
/// With this many calls waiting for a turn, further ones are refused.
const MAX_WAITING: usize = 256;

pub struct Share {
    turns: Arc<Semaphore>,
    paid_at: Mutex<Instant>,
    /// Each call that waits for a turn holds a clone.
    waiting: Arc<()>,
}

impl Default for Share {
    fn default() -> Self {
        Self { turns: Arc::new(Semaphore::new(TURNS_AT_ONCE)), paid_at: Instant::now().into(), waiting: Arc::new(()) }
    }
}

impl Share {
    fn paid_at(&self) -> MutexGuard<'_, Instant> {
        self.paid_at.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn owed_for(&self) -> Duration {
        self.paid_at().saturating_duration_since(Instant::now() + CREDIT)
    }

    async fn next_turn(self: &Arc<Self>) -> Turn {
        let _waiting = self.waiting.clone();
        let permit = self.turns.clone().acquire_owned().await.expect("it is never closed");
        let owed_for = self.owed_for();
        if !owed_for.is_zero() {
            sleep_until(Instant::now() + owed_for).await;
        }
        Turn { share: self.clone(), began: Instant::now(), _permit: permit }
    }
}

/// It goes wherever the work does, so that hanging up ends no charge.
pub struct Turn {
    share: Arc<Share>,
    began: Instant,
    _permit: OwnedSemaphorePermit,
}

impl Turn {
    pub fn charge_for_storing(&self, bytes: usize) {
        self.charge(Duration::from_secs_f64(bytes as f64 / STORED_BYTES_PER_SEC));
    }

    fn charge(&self, payment: Duration) {
        let mut paid_at = self.share.paid_at();
        *paid_at = self.began.max(*paid_at) + payment;
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.charge(self.began.elapsed() * PRICE);
    }
}

/// One call's use of its caller's share.
struct Tab {
    share: Arc<Share>,
    /// Work within a turn needs no other, or two calls could each wait for the other's.
    turn: tokio::sync::Mutex<Weak<Turn>>,
}

tokio::task_local! {
    static TAB: Option<Arc<Tab>>;
}

/// Without a share, as when rate limits are off, `work` is free.
pub fn charged_to<F: Future>(share: Option<Arc<Share>>, work: F) -> impl Future<Output = F::Output> {
    TAB.scope(share.map(|share| Arc::new(Tab { share, turn: Default::default() })), work)
}

/// None for the hub's own work. Take it before any lock that other callers wait for.
pub async fn turn() -> Option<Arc<Turn>> {
    let tab = TAB.try_with(Clone::clone).ok().flatten()?;
    // Boxed, as nearly every future in the hub has this one inside.
    Box::pin(async move {
        let mut current = tab.turn.lock().await;
        let turn = match current.upgrade() {
            Some(turn) => turn,
            None => Arc::new(tab.share.next_turn().await),
        };
        *current = Arc::downgrade(&turn);
        Some(turn)
    })
    .await
}

pub fn check_backlog() -> Result<(), Refusal> {
    let overfull = |tab: &Option<Arc<Tab>>| {
        let share = &tab.as_ref()?.share;
        (Arc::strong_count(&share.waiting) > MAX_WAITING).then(|| share.owed_for())
    };
    let Ok(Some(owed_for)) = TAB.try_with(overfull) else { return Ok(()) };
    let detail = format!("{MAX_WAITING} of your calls are waiting for your share of the hub's time. Nothing was done.");
    let mut refusal = Code::RateLimited.because(detail);
    refusal.retry_after_secs = Some(owed_for.as_secs() + 1);
    Err(refusal)
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    fn turn_of(share: &Arc<Share>) -> impl Future<Output = Option<Arc<Turn>>> + use<> {
        charged_to(Some(share.clone()), turn())
    }

    #[tokio::test]
    async fn a_caller_has_two_turns_at_once_and_a_call_needs_only_one() {
        let (share, other) = (Arc::<Share>::default(), Arc::default());
        let nested = charged_to(Some(share.clone()), async { [turn().await, turn().await, turn().await] }).await;
        let _second = turn_of(&share).await;
        assert!(turn_of(&share).now_or_never().is_none());
        assert!(turn_of(&other).now_or_never().is_some());
        drop(nested);
        assert!(turn_of(&share).now_or_never().is_some());
    }

    #[tokio::test]
    async fn a_whole_file_is_stored_on_credit_and_many_are_waited_off() {
        let share = Arc::<Share>::default();
        let turn = share.next_turn().await;
        turn.charge_for_storing(crate::wire::Attachment::MAX_BYTES);
        assert!(share.owed_for().is_zero());
        turn.charge_for_storing(512 << 20);
        assert!(share.owed_for() > Duration::from_secs(30));
    }

    #[tokio::test]
    async fn work_beyond_the_credit_is_waited_off_and_a_long_queue_is_refused() {
        let share = Arc::<Share>::default();
        let mut long = share.next_turn().await;
        long.began -= Duration::from_secs(60);
        drop(long);
        let admit = || charged_to(Some(share.clone()), async { check_backlog() });
        let mut waiting = Vec::new();
        for _ in 0..MAX_WAITING {
            assert!(admit().await.is_ok());
            let mut call = Box::pin(tokio::task::unconstrained(turn_of(&share)));
            assert!((&mut call).now_or_never().is_none());
            waiting.push(call);
        }
        assert!(admit().await.unwrap_err().retry_after_secs > Some(30));
        drop(waiting);
        assert!(admit().await.is_ok());
    }
}
