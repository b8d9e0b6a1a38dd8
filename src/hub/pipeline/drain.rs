//! Stopping in good order: nothing new is taken, and every wait returns as if its time were up.

use std::{
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    time::Duration,
};

use tokio::{sync::Notify, time::Instant};

use super::{Call, Hub, call::wait_span};
use crate::{
    features::inbox::sql::inbox::{InboxQuery, InboxRows},
    wire::{Code, Refusal},
};

pub fn stopping() -> Refusal {
    Code::Stopping.because("This hub is stopping. Nothing was done: send the request again.")
}

/// Not a `CancellationToken`, which takes a lock to answer: every request asks.
#[derive(Default)]
pub(crate) struct Stop {
    has_begun: AtomicBool,
    waiters: Notify,
}

impl Hub {
    pub fn begin_to_stop(&self) {
        self.stop.has_begun.store(true, SeqCst);
        self.stop.waiters.notify_waiters();
    }

    pub fn is_stopping(&self) -> bool {
        self.stop.has_begun.load(SeqCst)
    }

    /// Whether a write is still on its way, as it can be after its caller has hung up.
    pub fn has_writes_queued(&self) -> bool {
        self.actors.queued_bytes() > 0
    }
}

impl Call {
    pub fn hub_is_stopping(&self) -> bool {
        self.hub.is_stopping()
    }

    pub async fn hub_stops(&self) {
        // Made before the look at the flag, so that the stop cannot fall between the two.
        let told = self.hub.stop.waiters.notified();
        if !self.hub.is_stopping() {
            told.await;
        }
    }

    /// None if the time is up first.
    pub(crate) async fn wait_until<T>(&self, deadline: Instant, news: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            news = tokio::time::timeout_at(deadline, news) => news.ok(),
            () = self.hub_stops() => None,
        }
    }

    pub(crate) async fn wait_for_mail(&self, query: InboxQuery, wait_secs: Option<f64>) -> Result<InboxRows, Refusal> {
        let (mailbox, wait) = (self.mailbox()?, wait_span(wait_secs));
        if !wait.is_zero() {
            tokio::select! {
                biased;
                () = self.hub_stops() => {}
                rows = mailbox.look(query, wait) => return rows,
            }
        }
        mailbox.look(query, Duration::ZERO).await
    }
}
