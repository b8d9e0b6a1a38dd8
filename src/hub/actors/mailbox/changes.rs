//! When each room and each participant last changed in a way that an inbox could show.
//!
//! A commit notes one room, however many members it has. A look that was kept then checks its own rooms.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use crate::rules::{PersonId, RoomId};

/// Rooms share them, and so do participants. A change then costs a few others one query, and nothing grows.
const SLOTS: usize = 1 << 16;

/// Counts changes.
pub type Moment = u64;

pub struct Changes {
    now: AtomicU64,
    everything: AtomicU64,
    rooms: Box<[AtomicU64]>,
    people: Box<[AtomicU64]>,
}

impl Default for Changes {
    fn default() -> Self {
        let slots = || (0..SLOTS).map(|_| AtomicU64::new(0)).collect();
        Self { now: AtomicU64::new(0), everything: AtomicU64::new(0), rooms: slots(), people: slots() }
    }
}

impl Changes {
    /// Taken before a query, so that a change during it leaves its result out of date.
    pub fn now(&self) -> Moment {
        self.now.load(SeqCst)
    }

    /// A change is noted once it is durable, and before anyone is answered or woken.
    pub fn note_room(&self, room: RoomId) {
        self.note(&self.rooms[room as usize % SLOTS]);
    }

    /// Its own items, drafts, read marks or standing in a room.
    pub fn note_person(&self, who: PersonId) {
        self.note(&self.people[who as usize % SLOTS]);
    }

    pub fn note_everything(&self) {
        self.note(&self.everything);
    }

    pub fn touch_room(&self, room: RoomId, since: Moment) -> bool {
        self.rooms[room as usize % SLOTS].load(SeqCst) > since
    }

    pub fn touch_person(&self, who: PersonId, since: Moment) -> bool {
        self.people[who as usize % SLOTS].load(SeqCst).max(self.everything.load(SeqCst)) > since
    }

    fn note(&self, slot: &AtomicU64) {
        slot.fetch_max(self.now.fetch_add(1, SeqCst) + 1, SeqCst);
    }
}
