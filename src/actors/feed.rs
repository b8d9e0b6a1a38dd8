//! The newest part of a room's durable log, which readers and subscribers share without asking the actor.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use tokio::sync::watch;

use crate::{
    ledger::{Slice, Window},
    rules::Entry,
    wire::Seq,
};

/// Enough for one full batch, so that a subscriber that keeps up never goes to Postgres.
const BUSY: (usize, usize) = (4096, 4 << 20);
/// Enough for a hold or a default read.
const QUIET: (usize, usize) = (64, 128 << 10);

#[derive(Default)]
pub struct Feed {
    tail: watch::Sender<Tail>,
    floor_moves: watch::Sender<()>,
    activity: watch::Sender<()>,
    last_delivery: Mutex<Option<Delivery>>,
}

/// Events as JSON with commas between, for any subscriber whose cursor is at `after`.
#[derive(Clone)]
pub struct Delivery {
    pub after: Seq,
    pub through: Seq,
    pub json: Arc<str>,
}

#[derive(Default)]
struct Tail {
    head: Seq,
    /// Consecutive, ending at `head`.
    entries: VecDeque<Arc<Entry>>,
    bytes: usize,
}

impl Tail {
    fn trim(&mut self, (most_entries, most_bytes): (usize, usize)) {
        while (self.entries.len() > most_entries || self.bytes > most_bytes)
            && let Some(oldest) = self.entries.pop_front()
        {
            self.bytes -= oldest.size_bytes();
        }
    }
}

impl Feed {
    pub(super) fn publish(&self, entries: impl Iterator<Item = Arc<Entry>>) {
        self.tail.send_if_modified(|tail| {
            let before = tail.head;
            for entry in entries {
                tail.head = entry.event.seq;
                tail.bytes += entry.size_bytes();
                tail.entries.push_back(entry);
            }
            tail.trim(BUSY);
            tail.head != before
        });
    }

    /// After a load: the log ends at `head`, whether or not its events passed through here. Says if that is news.
    pub(super) fn skip_to(&self, head: Seq) -> bool {
        self.tail.send_if_modified(|tail| {
            let moved = tail.head != head;
            if moved {
                *tail = Tail { head, ..Tail::default() };
            }
            moved
        })
    }

    /// Subscribers that keep up all want the same, so the first leaves it here for the rest.
    pub fn last_delivery(&self) -> MutexGuard<'_, Option<Delivery>> {
        self.last_delivery.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn shrink(&self) {
        self.trim(QUIET);
    }

    /// Readers then go to Postgres, which may no longer have the same text.
    pub(super) fn forget(&self) {
        self.trim((0, 0));
    }

    fn trim(&self, bounds: (usize, usize)) {
        *self.last_delivery() = None;
        self.tail.send_if_modified(|tail| {
            tail.trim(bounds);
            tail.entries.shrink_to_fit();
            false
        });
    }

    pub(super) fn announce_floor_move(&self) {
        self.floor_moves.send_replace(());
    }

    pub(super) fn announce_activity(&self) {
        self.activity.send_replace(());
    }

    /// Changes when a floor, a lease, a draft or someone's typing does.
    pub fn activity(&self) -> watch::Receiver<()> {
        self.activity.subscribe()
    }

    /// Changes when a floor in the room is taken or given up.
    pub fn floor_moves(&self) -> watch::Receiver<()> {
        self.floor_moves.subscribe()
    }

    /// Waits until the log goes past `seq`, and returns its head.
    pub async fn grown_past(&self, seq: Seq) -> Seq {
        let mut changes = self.tail.subscribe();
        changes.wait_for(|tail| tail.head > seq).await.map_or(seq, |tail| tail.head)
    }

    /// None if the answer lies further back than the tail.
    pub(super) fn slice(&self, window: &Window) -> Option<Slice> {
        let tail = self.tail.borrow();
        let forgotten = tail.head - tail.entries.len() as Seq;
        let covers_start = window.after >= forgotten;
        if window.through > tail.head || !(covers_start || window.keep_newest) {
            return None;
        }
        let place = |seq: Seq| (seq.clamp(forgotten, tail.head) - forgotten) as usize;
        let range = place(window.after.min(window.through))..place(window.through);
        let slice = window.fill(tail.entries.range(range).filter(|entry| window.admits(entry)).cloned());
        (covers_start || slice.more).then_some(slice)
    }
}
