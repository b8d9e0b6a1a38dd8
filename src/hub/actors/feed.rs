//! The newest part of a room's durable log, which readers and subscribers share without asking the actor.

use std::{
    collections::{HashMap, VecDeque},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use bytestring::ByteString;
use tokio::sync::watch;

use crate::{
    ledger::{Ledger, Slice, Window},
    rules::{Entry, RoomId},
    wire::{Event, EventKind, Refusal, Seq},
    work,
};

/// Enough for one full batch, so that a subscriber that keeps up never goes to Postgres.
const BUSY: (usize, usize) = (4096, 4 << 20);
/// Enough for a hold or a default read. Keeping more for nobody would make every new event land in cold memory.
const QUIET: (usize, usize) = (64, 128 << 10);
/// A reader this far past the tail's end starts it afresh.
const WIDEST_GAP: Seq = 500;
/// How long a reader waits for those before it to fill the tail. It then reads for itself.
const FILL_PATIENCE: Duration = Duration::from_secs(5);

/// As `current_events` counts.
const MAX_COUNTED_REPLIES: i64 = 1000;

#[derive(Default)]
pub struct Feed {
    tail: watch::Sender<Tail>,
    floor_moves: watch::Sender<()>,
    activity: watch::Sender<()>,
    last_delivery: Mutex<Option<Delivery>>,
    /// Someone has waited for new events since the last [`Feed::shrink`].
    followed: AtomicBool,
    hinted: AtomicBool,
    filling: tokio::sync::Mutex<()>,
}

/// A push of events as JSON, for any subscriber whose cursor is at `after`.
#[derive(Clone)]
pub struct Delivery {
    pub after: Seq,
    pub through: Seq,
    /// The log's head when it was made. It ends before that only if it is full.
    pub head: Seq,
    pub json: ByteString,
}

#[derive(Default)]
struct Tail {
    head: Seq,
    /// Less than `head` while events from another node have not been read.
    through: Seq,
    /// Consecutive, ending at `through`.
    entries: VecDeque<Arc<Entry>>,
    bytes: usize,
    /// Counts the times it was forgotten, so that a query from before cannot bring old text back.
    era: u64,
}

impl Tail {
    fn push(&mut self, entry: Arc<Entry>) {
        // Whoever hears of a redaction reads again at once, perhaps before the room has been outdated.
        if entry.event.seq > self.through + 1
            || (entry.event.kind == EventKind::Redaction && entry.event.seq > self.through)
        {
            self.entries.clear();
            self.bytes = 0;
        }
        if entry.event.seq > self.through {
            self.through = entry.event.seq;
            self.bytes += entry.size_bytes();
            self.entries.push_back(entry);
        }
    }

    /// The last event before `entries`.
    fn forgotten(&self) -> Seq {
        self.through - self.entries.len() as Seq
    }

    /// What to read so that the tail serves one who is reading on through its end.
    fn gap_for(&self, window: &Window) -> Option<Window> {
        let reads_on = !window.keep_newest && (self.forgotten()..window.through).contains(&window.after);
        let after = if window.after - self.through > WIDEST_GAP { window.after } else { self.through };
        (reads_on && self.through < window.through && window.through <= self.head).then(|| Window {
            max_events: BUSY.0 / 2,
            max_bytes: BUSY.1 / 2,
            ..Window::history(after, self.head)
        })
    }

    /// None if its texts may have been amended, which only the ledger can settle.
    fn as_it_stands(&self, mut slice: Slice, window: &Window) -> Option<Slice> {
        let Some(first) = slice.entries.first().filter(|_| !window.history) else { return Some(slice) };
        let later = self.entries.range((first.event.seq - self.forgotten()) as usize..);
        if self.through < self.head || later.clone().any(|entry| entry.event.kind.is_amendment()) {
            return None;
        }
        let mut replies = HashMap::<Seq, i64>::new();
        for root in later.filter(|entry| entry.speech && window.counts_replies).filter_map(|entry| entry.event.thread) {
            *replies.entry(root).or_default() += 1;
        }
        for entry in &mut slice.entries {
            if let Some(&count) = replies.get(&entry.event.seq) {
                let event = Event { replies: Some(count.min(MAX_COUNTED_REPLIES)), ..entry.event.clone() };
                *entry = Arc::new(Entry::new(event, entry.author, entry.speech));
            }
        }
        Some(slice)
    }

    fn trim(&mut self, (max_entries, max_bytes): (usize, usize)) {
        while (self.entries.len() > max_entries || self.bytes > max_bytes)
            && let Some(oldest) = self.entries.pop_front()
        {
            self.bytes -= oldest.size_bytes();
        }
    }
}

impl Feed {
    /// This node's own events, which are consecutive.
    pub(super) fn publish(&self, entries: impl Iterator<Item = Arc<Entry>>) {
        self.tail.send_if_modified(|tail| {
            let before = tail.head;
            for entry in entries {
                tail.head = tail.head.max(entry.event.seq);
                // Readers that are filling a gap before it would lose their place.
                if entry.event.seq == tail.through + 1 || self.filling.try_lock().is_ok() {
                    tail.push(entry);
                }
            }
            tail.trim(if self.followed.load(Ordering::Relaxed) { BUSY } else { QUIET });
            tail.head != before && self.tail.receiver_count() > 0
        });
    }

    /// The log has reached `head`, whether or not its events passed through here. Says if that is news.
    pub(super) fn grow_to(&self, head: Seq) -> bool {
        self.tail.send_if_modified(|tail| {
            if tail.head == 0 {
                tail.through = head;
            }
            let is_news = head > tail.head;
            tail.head = tail.head.max(head);
            is_news
        })
    }

    /// Another node has changed the room.
    pub(super) fn moved_elsewhere(&self, head: Seq) {
        self.hinted.store(true, Ordering::Relaxed);
        self.grow_to(head);
    }

    /// Whether another node has changed the room since the last call, as far as is known.
    pub(super) fn take_hint(&self) -> bool {
        self.hinted.swap(false, Ordering::Relaxed)
    }

    /// Reads what other nodes have added, once for all who want it. None if `window` is not about that.
    pub(super) async fn catch_up(
        &self,
        ledger: &Ledger,
        room: RoomId,
        window: &Window,
    ) -> Result<Option<Slice>, Refusal> {
        if self.tail.borrow().gap_for(window).is_none() {
            return Ok(None);
        }
        let _turn = work::turn().await;
        let Ok(_filling) = tokio::time::timeout(FILL_PATIENCE, self.filling.lock()).await else { return Ok(None) };
        let (gap, era) = {
            let tail = self.tail.borrow();
            (tail.gap_for(window), tail.era)
        };
        if let Some(gap) = gap {
            let entries = ledger.events(room, &gap).await?.entries;
            self.tail.send_if_modified(|tail| {
                if tail.era == era {
                    entries.into_iter().for_each(|entry| tail.push(entry));
                    tail.trim(BUSY);
                }
                false
            });
        }
        Ok(self.slice(window))
    }

    /// Subscribers that keep up all want the same, so the first leaves it here for the rest.
    pub fn last_delivery(&self) -> MutexGuard<'_, Option<Delivery>> {
        self.last_delivery.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn shrink(&self) {
        self.followed.store(self.tail.receiver_count() > 0, Ordering::Relaxed);
        self.cut_back(|tail| tail.trim(QUIET));
    }

    /// Readers then go to Postgres, which may no longer have the same text. A load must follow.
    pub(super) fn forget(&self) {
        self.cut_back(|tail| *tail = Tail { era: tail.era + 1, ..Tail::default() });
    }

    fn cut_back(&self, cut: impl FnOnce(&mut Tail)) {
        *self.last_delivery() = None;
        self.tail.send_if_modified(|tail| {
            cut(tail);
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

    pub fn head(&self) -> Seq {
        self.tail.borrow().head
    }

    /// Waits until the log goes past `seq`, and returns its head.
    pub async fn grown_past(&self, seq: Seq) -> Seq {
        self.followed.store(true, Ordering::Relaxed);
        let mut changes = self.tail.subscribe();
        changes.wait_for(|tail| tail.head > seq).await.map_or(seq, |tail| tail.head)
    }

    /// These events, which ascend, as they now stand. None unless all are in the tail.
    pub(super) fn pick(&self, seqs: &[Seq]) -> Option<Slice> {
        let tail = self.tail.borrow();
        let find = |seq: &Seq| tail.entries.get(usize::try_from(seq - tail.forgotten() - 1).ok()?).cloned();
        let entries = seqs.iter().map(find).collect::<Option<_>>()?;
        tail.as_it_stands(Slice { entries, more: false }, &Window::new(tail.forgotten(), tail.through))
    }

    /// None if the answer is not all in the tail.
    pub(super) fn slice(&self, window: &Window) -> Option<Slice> {
        if window.after >= window.through {
            return Some(Slice::default());
        }
        let tail = self.tail.borrow();
        let forgotten = tail.forgotten();
        let covers_start = window.after >= forgotten;
        if window.through > tail.through || !(covers_start || window.keep_newest) {
            return None;
        }
        let place = |seq: Seq| (seq.clamp(forgotten, tail.through) - forgotten) as usize;
        let range = place(window.after)..place(window.through);
        let slice = window.fill(tail.entries.range(range).filter(|entry| window.admits(entry)).cloned());
        if covers_start || slice.more { tail.as_it_stands(slice, window) } else { None }
    }
}
