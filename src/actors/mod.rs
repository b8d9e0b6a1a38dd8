//! One actor for each room and each mailbox in use. They are caches: any can be dropped and built again.

mod clock;
mod courier;
mod feed;
mod mailbox;
mod pushes;
mod registry;
mod room;
mod room_handle;

use std::{
    sync::{Arc, atomic::AtomicUsize, atomic::Ordering},
    time::Duration,
};

use actix::{Arbiter, ArbiterHandle};
use tokio::sync::Semaphore;

pub use courier::Courier;
pub use mailbox::Mailbox;
pub use room_handle::RoomHandle;

use self::registry::Registry;
use crate::{
    ledger::{Ledger, Writer},
    rules::{PersonId, RoomId},
};

/// What all undecided and uncommitted commands together may take up.
const BUDGET_KIB: usize = 128 * 1024;

pub struct Actors {
    pub courier: Arc<Courier>,
    ledger: Ledger,
    writer: Writer,
    rooms: Registry<RoomHandle>,
    mailboxes: Registry<Mailbox>,
    budget_kib: Arc<Semaphore>,
    threads: Vec<ArbiterHandle>,
    started: AtomicUsize,
}

impl Actors {
    /// An actor that nobody has used for `idle`, or at most twice that, is dropped.
    pub fn start(ledger: Ledger, courier: Arc<Courier>, idle: Duration) -> Arc<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let actors = Arc::new(Self {
            writer: Writer::start(ledger.clone()),
            ledger,
            courier,
            rooms: Registry::default(),
            mailboxes: Registry::default(),
            budget_kib: Arc::new(Semaphore::new(BUDGET_KIB)),
            threads: (0..cores).map(|_| Arbiter::new().handle()).collect(),
            started: AtomicUsize::new(0),
        });
        tokio::spawn(actors.clone().drop_idle_forever(idle));
        tokio::spawn(clock::expire_forever(actors.clone()));
        actors
    }

    /// The room must exist.
    pub fn room(self: &Arc<Self>, id: RoomId) -> Arc<RoomHandle> {
        self.rooms.get_or_start(id, || RoomHandle::start(id, self))
    }

    pub fn mailbox(&self, who: PersonId) -> Arc<Mailbox> {
        self.mailboxes.get_or_start(who, || Mailbox::start(who, self))
    }

    /// Whether `who` has a socket open or is waiting on its inbox.
    pub fn is_listening(&self, who: PersonId) -> bool {
        let mut listening = false;
        self.mailboxes.if_running(who, |mailbox| listening = mailbox.has_listener());
        listening
    }

    /// Nobody waits on a mailbox that is not running, so there is then nothing to do.
    fn wake(&self, who: PersonId) {
        self.mailboxes.if_running(who, Mailbox::wake);
        self.courier.stir(who);
    }

    fn next_thread(&self) -> &ArbiterHandle {
        &self.threads[self.started.fetch_add(1, Ordering::Relaxed) % self.threads.len()]
    }

    async fn drop_idle_forever(self: Arc<Self>, idle: Duration) {
        loop {
            tokio::time::sleep(idle).await;
            let rooms = self.rooms.drop_idle(|room| room.feed.shrink());
            let mailboxes = self.mailboxes.drop_idle(|_| ());
            tracing::debug!(rooms, mailboxes, "actors running");
        }
    }
}
