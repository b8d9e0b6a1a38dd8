//! Keeping up with the other hubs on the database: their commits, who listens on them, and the common clock.

use std::{
    sync::{
        Arc, PoisonError, RwLock,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};

use super::{Actors, Mailbox, revisions::Revisions};
use crate::{
    ledger::{Bookmark, Hints, Node, SILENCE},
    rules::PersonId,
};

/// What a lost ring costs.
const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// Commits within this span of a ring share the next.
const RING_SPACING: Duration = Duration::from_millis(5);
const RECONNECT_PAUSE: Duration = Duration::from_millis(500);
const BEAT_INTERVAL: Duration = Duration::from_secs(1);
const BEATS_PER_TIDY: usize = 5;

pub struct Peers {
    pub revisions: Revisions,
    pub inbox_revisions: Revisions,
    node: Node,
    committed: Notify,
    rung: Notify,
    /// A crash of Postgres also erases the trace of a node that died meanwhile.
    had_gap: AtomicBool,
    /// Sorted.
    listening: RwLock<Vec<PersonId>>,
}

impl Peers {
    pub fn new(node: Node) -> Self {
        let (committed, rung) = (Notify::new(), Notify::new());
        Self {
            revisions: Revisions::default(),
            inbox_revisions: Revisions::default(),
            node,
            committed,
            rung,
            had_gap: AtomicBool::new(false),
            listening: RwLock::default(),
        }
    }

    /// On the calling thread.
    pub fn start(self: &Arc<Self>, actors: &Arc<Actors>) {
        let (peers, actors) = (self.clone(), actors.clone());
        tokio::spawn(async move {
            let node = &peers.node;
            tokio::join!(
                peers.revisions.answer_forever(|rooms| async move { node.revisions(&rooms).await }),
                peers.inbox_revisions.answer_forever(|owners| async move { node.inbox_revisions(&owners).await }),
                peers.ring_forever(),
                peers.listen_forever(),
                peers.follow_forever(&actors),
                peers.beat_forever(&actors),
            )
        });
    }

    /// This node has committed something.
    pub fn ring(&self) {
        self.committed.notify_one();
    }

    pub fn have_listener(&self, who: PersonId) -> bool {
        self.listening.read().unwrap_or_else(PoisonError::into_inner).binary_search(&who).is_ok()
    }

    async fn ring_forever(&self) {
        loop {
            self.committed.notified().await;
            let _ = self.node.ring().await;
            sleep(RING_SPACING).await;
        }
    }

    async fn listen_forever(&self) {
        loop {
            self.node.listen(&self.rung).await;
            sleep(RECONNECT_PAUSE).await;
        }
    }

    async fn follow_forever(&self, actors: &Actors) {
        let mut bookmark = self.node.joined_at.clone();
        loop {
            self.follow_until_gap(actors, bookmark).await;
            bookmark = loop {
                match self.node.enlist().await {
                    Ok(bookmark) => break bookmark,
                    Err(_) => sleep(POLL_INTERVAL).await,
                }
            };
            tracing::info!("hints from other nodes may have been missed, so every room and mailbox is looked at");
            self.had_gap.store(true, Ordering::Relaxed);
            actors.rooms.drop_unheld().into_iter().for_each(|room| actors.outdate(room));
            actors.looks.changes.note_everything();
            actors.mailboxes.each(|_, mailbox| mailbox.wake());
        }
    }

    async fn follow_until_gap(&self, actors: &Actors, mut bookmark: Bookmark) {
        let mut read_at = Instant::now();
        while read_at.elapsed() < SILENCE {
            let _ = timeout(POLL_INTERVAL, self.rung.notified()).await;
            // What a failed read missed, the next one finds.
            let Ok(hints) = self.node.hints(&bookmark).await else { continue };
            if !hints.is_whole || read_at.elapsed() >= SILENCE {
                return;
            }
            pass_on(actors, &hints);
            (bookmark, read_at) = (hints.bookmark, Instant::now());
        }
    }

    async fn beat_forever(&self, actors: &Actors) {
        let mut may_owe_webhooks = false;
        loop {
            for _ in 0..BEATS_PER_TIDY {
                let here = actors.listeners();
                if let Ok(mut elsewhere) = self.node.beat(&here).await {
                    elsewhere.sort_unstable();
                    *self.listening.write().unwrap_or_else(PoisonError::into_inner) = elsewhere;
                }
                let _ = self.node.set_clock().await;
                sleep(BEAT_INTERVAL).await;
            }
            // A node may have died between a commit and queueing that commit's webhooks.
            may_owe_webhooks |= self.node.tidy().await.unwrap_or(true) | self.had_gap.swap(false, Ordering::Relaxed);
            may_owe_webhooks = may_owe_webhooks && actors.outbox.mark_all_changed().await.is_err();
        }
    }
}

/// Nothing is loaded: whoever is woken asks for what it needs. Webhooks are for the node that committed.
fn pass_on(actors: &Actors, hints: &Hints) {
    for (&id, &head) in hints.rooms.iter().zip(&hints.heads) {
        actors.looks.changes.note_room(id);
        actors.rooms.if_running(id, |room| room.feed.moved_elsewhere(head));
    }
    hints.activity.iter().for_each(|&id| actors.rooms.if_running(id, |room| room.feed.announce_activity()));
    hints.floor_moves.iter().for_each(|&id| actors.rooms.if_running(id, |room| room.feed.announce_floor_move()));
    hints.addressed.iter().for_each(|&who| actors.looks.changes.note_person(who));
    hints.addressed.iter().chain(&hints.woken).for_each(|&who| actors.mailboxes.if_running(who, Mailbox::wake));
}
