//! A participant's mailbox: acks and looks take turns, and waits end when a room says that there is news.
//!
//! While nothing has changed for its owner, it answers a look with the last one.

mod changes;
mod looks;

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use actix::prelude::*;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, watch},
    time::{Instant, timeout_at},
};

pub use self::looks::Looks;
use self::{changes::Moment, looks::Kept};
use super::Actors;
use crate::{
    features::inbox::sql::inbox::{InboxQuery, InboxRows},
    ledger::{self, Ledger, Revision, pool::HUB_PATIENCE},
    rules::{PersonId, receipt::Marks},
    wire::{Acked, Code, Refusal},
    work::{self, Turn},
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
            let actor = MailboxActor {
                who: self.who,
                ledger: self.actors.ledger.clone(),
                looks: self.actors.looks.clone(),
                keeps_from: Instant::now(),
            };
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
        let (deadline, mut waiter) = (Instant::now() + wait, self.waiter(query));
        let _waiting = if wait.is_zero() { None } else { Some(self.take_permit()?) };
        loop {
            let rows = waiter.look().await?;
            if rows.wakes() || Instant::now() >= deadline {
                return Ok(rows);
            }
            // When the time is up it looks once more, as the lists that wake nobody may have changed.
            let _ = timeout_at(deadline, waiter.news()).await;
        }
    }

    /// Listening starts before looking, so that nothing can arrive in between.
    pub fn waiter(&self, query: InboxQuery) -> Waiter<'_> {
        Waiter { mailbox: self, query, news: self.news(), looked_at: 0 }
    }

    async fn rows(&self, query: InboxQuery) -> Result<InboxRows, Refusal> {
        let revision = match &self.actors.peers {
            Some(peers) => peers.inbox_revisions.read(self.who).await,
            None => Some(0),
        };
        if let Some(rows) = revision.and_then(|revision| self.actors.looks.find(self.who, query, revision)) {
            return Ok(rows);
        }
        let look = Look { query, revision, permit: self.take_permit()?, turn: work::turn().await };
        self.actor().send(look).await.map_err(|_| ledger::unavailable())?
    }

    /// The mailbox's version check: only what `marks` names is acked, and whatever came later stays new.
    pub async fn ack(&self, marks: Marks) -> Result<Acked, Refusal> {
        if marks == Marks::default() {
            return Ok(Acked::default());
        }
        let ack = Acknowledge { marks, permit: self.take_permit()?, turn: work::turn().await };
        self.actor().send(ack).await.map_err(|_| ledger::unavailable())?
    }

    /// For a statement that acks items by itself. It is noted even if it fails or its caller hangs up.
    pub async fn acked_by<T: Send + 'static>(
        &self,
        statement: impl Future<Output = Result<T, Refusal>> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (looks, who, held) = (self.actors.looks.clone(), self.who, (self.take_permit()?, work::turn().await));
        let noted = tokio::spawn(async move {
            let result = statement.await;
            looks.changes.note_person(who);
            drop(held);
            result
        });
        noted.await.map_err(|_| ledger::unavailable())?
    }

    fn take_permit(&self) -> Result<Permit, Refusal> {
        let full = |_| Code::Busy.because(format!("You have {MAX_CALLS} inbox calls under way. Let some end first."));
        self.permits.clone().try_acquire_owned().map_err(full)
    }
}

/// One call's looks and waits.
pub struct Waiter<'a> {
    mailbox: &'a Mailbox,
    query: InboxQuery,
    news: watch::Receiver<()>,
    looked_at: Moment,
}

impl Waiter<'_> {
    pub async fn look(&mut self) -> Result<InboxRows, Refusal> {
        self.looked_at = self.mailbox.actors.looks.changes.now();
        self.mailbox.rows(self.query).await
    }

    /// Waits for news since the last look that its query could show. With a `kind` it shows no room's speech.
    pub async fn news(&mut self) {
        let (changes, InboxQuery { room, kind, .. }) = (&self.mailbox.actors.looks.changes, self.query);
        while self.news.changed().await.is_ok() {
            let shows_speech = kind.is_none() && room.is_none_or(|room| changes.touch_room(room, self.looked_at));
            if shows_speech || changes.touch_person(self.mailbox.who, self.looked_at) {
                return;
            }
        }
    }
}

/// Travels with a message, so that a caller who hangs up cannot leave more behind than the bound.
type Permit = OwnedSemaphorePermit;

struct MailboxActor {
    who: PersonId,
    ledger: Ledger,
    looks: Arc<Looks>,
    /// An ack that failed may still commit until then.
    keeps_from: Instant,
}

impl Actor for MailboxActor {
    type Context = Context<Self>;
}

struct Look {
    query: InboxQuery,
    /// None if it could not be read. What is found is then not kept.
    revision: Option<Revision>,
    permit: Permit,
    turn: Option<Arc<Turn>>,
}

impl Message for Look {
    type Result = Result<InboxRows, Refusal>;
}

impl Handler<Look> for MailboxActor {
    type Result = AtomicResponse<Self, Result<InboxRows, Refusal>>;

    fn handle(&mut self, Look { query, revision, permit, turn }: Look, _: &mut Context<Self>) -> Self::Result {
        let (ledger, looks, who) = (self.ledger.clone(), self.looks.clone(), self.who);
        let revision = revision.filter(|_| Instant::now() >= self.keeps_from);
        let look = async move {
            let _held = (permit, turn);
            // The look before it in the queue may have been the same.
            if let Some(rows) = revision.and_then(|revision| looks.find(who, query, revision)) {
                return Ok(rows);
            }
            let asked_at = looks.changes.now();
            let (rows, rooms) = ledger.inbox_and_rooms(who, query).await?;
            if let Some(revision) = revision {
                looks.keep(who, query, Kept { rows: rows.clone(), rooms, asked_at, revision });
            }
            Ok(rows)
        };
        AtomicResponse::new(Box::pin(look.into_actor(self)))
    }
}

struct Acknowledge {
    marks: Marks,
    permit: Permit,
    turn: Option<Arc<Turn>>,
}

impl Message for Acknowledge {
    type Result = Result<Acked, Refusal>;
}

impl Handler<Acknowledge> for MailboxActor {
    type Result = AtomicResponse<Self, Result<Acked, Refusal>>;

    fn handle(&mut self, Acknowledge { marks, permit, turn }: Acknowledge, _: &mut Context<Self>) -> Self::Result {
        let (ledger, who) = (self.ledger.clone(), self.who);
        let ack = async move { ledger.ack(who, &marks).await }.into_actor(self).map(move |acked, actor, _| {
            drop((permit, turn));
            if acked.is_err() {
                actor.keeps_from = Instant::now() + HUB_PATIENCE;
            }
            if !matches!(acked, Ok(Acked { items: 0, rooms: 0 })) {
                actor.looks.changes.note_person(who);
            }
            acked
        });
        AtomicResponse::new(Box::pin(ack))
    }
}
