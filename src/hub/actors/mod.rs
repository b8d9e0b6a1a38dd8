//! One actor for each room and each mailbox in use. They are caches: any can be dropped and built again.

mod clock;
mod feed;
mod mailbox;
mod outbox;
mod peers;
mod registry;
mod revisions;
mod room;
mod room_handle;

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use actix::{Arbiter, ArbiterHandle};
use tokio::sync::{Notify, Semaphore};

pub use feed::Delivery;
pub use mailbox::{Mailbox, Waiter};
pub use outbox::Outbox;
pub use room_handle::RoomHandle;

use self::{mailbox::Looks, peers::Peers, registry::Registry};
use crate::{
    ledger::{Ledger, Node, Writer},
    rules::{PersonId, RoomId},
};

/// What all undecided and uncommitted commands together may take up.
const BUDGET_KIB: usize = 128 * 1024;

pub struct Actors {
    pub outbox: Outbox,
    ledger: Ledger,
    writer: Writer,
    /// For costly commands, so that no usual one waits for their rows to be written.
    slow_writer: Writer,
    looks: Arc<Looks>,
    /// A room may have set a deadline.
    deadlines: Notify,
    /// None for a hub that knows that it is alone.
    peers: Option<Arc<Peers>>,
    rooms: Registry<RoomHandle>,
    mailboxes: Registry<Mailbox>,
    budget_kib: Arc<Semaphore>,
    /// Where the rooms and the writer run, as a hop between threads costs more than deciding a send.
    home: OnceLock<ArbiterHandle>,
}

impl Actors {
    /// An actor that nobody has used for `idle`, or at most twice that, is dropped.
    pub fn start(ledger: Ledger, node: Option<Node>, outbox: Outbox, idle: Duration) -> Arc<Self> {
        let actors = Arc::new(Self {
            writer: Writer::new(),
            slow_writer: Writer::new(),
            looks: Arc::default(),
            deadlines: Notify::new(),
            peers: node.map(|node| Arc::new(Peers::new(node))),
            ledger,
            outbox,
            rooms: Registry::default(),
            mailboxes: Registry::default(),
            budget_kib: Arc::new(Semaphore::new(BUDGET_KIB)),
            home: OnceLock::new(),
        });
        tokio::spawn(actors.clone().drop_idle_forever(idle));
        actors
    }

    /// Each thread that serves requests calls this before it does. The first also runs the rooms and their commits.
    pub fn run_on_this_thread(self: &Arc<Self>) {
        if self.home.set(Arbiter::current()).is_ok() {
            self.writer.start(self.ledger.clone());
            self.slow_writer.start(self.ledger.clone());
            tokio::spawn(clock::expire_forever(self.clone()));
            self.peers.iter().for_each(|peers| peers.start(self));
        }
    }

    fn home(&self) -> &ArbiterHandle {
        self.home.get().expect("actors start on demand, and nothing asks before a thread serves")
    }

    /// The room must exist.
    pub fn room(self: &Arc<Self>, id: RoomId) -> Arc<RoomHandle> {
        self.rooms.get_or_start(id, || RoomHandle::start(id, self))
    }

    /// Another process has changed the room, perhaps its old events too, so all that is cached of it goes.
    pub fn outdate(&self, id: RoomId) {
        // One who has left the room may still have a draft there.
        self.looks.changes.note_everything();
        self.rooms.if_running(id, RoomHandle::outdate);
    }

    pub fn mailbox(self: &Arc<Self>, who: PersonId) -> Arc<Mailbox> {
        self.mailboxes.get_or_start(who, || Mailbox::new(who, self))
    }

    /// Whether `who` has a socket open or is waiting on its inbox, on any node.
    pub fn is_listening(&self, who: PersonId) -> bool {
        let mut listening = false;
        self.mailboxes.if_running(who, |mailbox| listening = mailbox.has_listener());
        listening || self.peers.as_ref().is_some_and(|peers| peers.have_listener(who))
    }

    /// Those who have a socket open or are waiting, on this node.
    pub fn listeners(&self) -> Vec<PersonId> {
        let mut here = Vec::new();
        self.mailboxes.each(|who, mailbox| here.extend(mailbox.has_listener().then_some(who)));
        here
    }

    pub fn has_peers(&self) -> bool {
        self.peers.is_some()
    }

    /// How much of the hub's budget is taken.
    pub fn queued_bytes(&self) -> usize {
        (BUDGET_KIB - self.budget_kib.available_permits()) * 1024
    }

    /// Nobody waits on a mailbox that is not running, so there is then nothing to do.
    fn wake(&self, who: PersonId) {
        self.mailboxes.if_running(who, Mailbox::wake);
        self.outbox.webhooks.mark_changed(who);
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
