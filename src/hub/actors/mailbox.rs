//! A participant's mailbox: acks and looks take turns, and waits end when a room says that there is news.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use actix::prelude::*;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, watch},
    time::{Instant, timeout_at},
};

use super::Actors;
use crate::{
    features::inbox::sql::inbox::{InboxQuery, InboxRows},
    ledger::{self, Ledger},
    rules::{PersonId, receipt::Marks},
    wire::{Acked, Code, Refusal},
};

/// Acks, looks and waits that one participant may have under way.
const MAX_CALLS: usize = 256;

pub struct Mailbox {
    who: PersonId,
    actors: Arc<Actors>,
    /// Started by the first look or ack, so that a socket that only listens costs none.
    actor: OnceLock<Addr<MailboxActor>>,
    /// Beside the actor's queue, so that wakes merge and are never refused.
    news: watch::Sender<()>,
    permits: Arc<Semaphore>,
}

impl Mailbox {
    pub(super) fn new(who: PersonId, actors: &Arc<Actors>) -> Self {
        Self {
            who,
            actors: actors.clone(),
            actor: OnceLock::new(),
            news: watch::Sender::new(()),
            permits: Arc::new(Semaphore::new(MAX_CALLS)),
        }
    }

    fn actor(&self) -> &Addr<MailboxActor> {
        self.actor.get_or_init(|| {
            let actor = MailboxActor { who: self.who, ledger: self.actors.ledger.clone() };
            // Its next call is likely to come on the same connection.
            let thread = Arbiter::try_current().unwrap_or_else(|| self.actors.home().clone());
            MailboxActor::start_in_arbiter(&thread, |_| actor)
        })
    }

    pub(super) fn wake(&self) {
        self.news.send_replace(());
    }

    pub(super) fn has_listener(&self) -> bool {
        self.news.receiver_count() > 0
    }

    /// Changes whenever the inbox may have gained something, for as long as this handle is held.
    pub fn news(&self) -> watch::Receiver<()> {
        self.news.subscribe()
    }

    /// The inbox, as soon as it has something that wakes its owner, or when `wait` is over.
    pub async fn look(&self, query: InboxQuery, wait: Duration) -> Result<InboxRows, Refusal> {
        let permit = self.take_permit()?;
        let deadline = Instant::now() + wait;
        // Listening starts before looking, so that nothing can arrive in between.
        let mut news = self.news();
        loop {
            let rows = self.actor().send(Look(query, permit.clone())).await.map_err(|_| ledger::unavailable())??;
            if rows.wakes() || Instant::now() >= deadline {
                return Ok(rows);
            }
            // When the time is up it looks once more, as the lists that wake nobody may have changed.
            let _ = timeout_at(deadline, news.changed()).await;
        }
    }

    /// The mailbox's version check: only what `marks` names is acked, and whatever came later stays new.
    pub async fn ack(&self, marks: Marks) -> Result<Acked, Refusal> {
        if marks == Marks::default() {
            return Ok(Acked::default());
        }
        self.actor().send(Acknowledge(marks, self.take_permit()?)).await.map_err(|_| ledger::unavailable())?
    }

    fn take_permit(&self) -> Result<Permit, Refusal> {
        let full = |_| Code::Busy.because(format!("You have {MAX_CALLS} inbox calls under way. Let some end first."));
        self.permits.clone().try_acquire_owned().map(Arc::new).map_err(full)
    }
}

/// Travels with a message, so that a caller who hangs up cannot leave more behind than the bound.
type Permit = Arc<OwnedSemaphorePermit>;

struct MailboxActor {
    who: PersonId,
    ledger: Ledger,
}

impl Actor for MailboxActor {
    type Context = Context<Self>;
}

impl MailboxActor {
    /// The actor takes no other message until `work` is done.
    fn queued<T: 'static>(&self, permit: Permit, work: impl Future<Output = T> + 'static) -> AtomicResponse<Self, T> {
        AtomicResponse::new(Box::pin(work.into_actor(self).map(move |result, _, _| {
            drop(permit);
            result
        })))
    }
}

struct Look(InboxQuery, Permit);

impl Message for Look {
    type Result = Result<InboxRows, Refusal>;
}

impl Handler<Look> for MailboxActor {
    type Result = AtomicResponse<Self, Result<InboxRows, Refusal>>;

    fn handle(&mut self, Look(query, permit): Look, _: &mut Context<Self>) -> Self::Result {
        let (ledger, who) = (self.ledger.clone(), self.who);
        self.queued(permit, async move { ledger.inbox(who, query).await })
    }
}

struct Acknowledge(Marks, Permit);

impl Message for Acknowledge {
    type Result = Result<Acked, Refusal>;
}

impl Handler<Acknowledge> for MailboxActor {
    type Result = AtomicResponse<Self, Result<Acked, Refusal>>;

    fn handle(&mut self, Acknowledge(marks, permit): Acknowledge, _: &mut Context<Self>) -> Self::Result {
        let (ledger, who) = (self.ledger.clone(), self.who);
        self.queued(permit, async move { ledger.ack(who, &marks).await })
    }
}
