//! The looks that mailboxes keep. They outlive their actors, as an agent may poll only once an hour.

use std::sync::Arc;

use quick_cache::{Weighter, sync::Cache};

use super::changes::{Changes, Moment};
use crate::{
    features::inbox::sql::inbox::{InboxQuery, InboxRows},
    ledger::Revision,
    rules::{PersonId, RoomId},
};

const MAX_BYTES: u64 = 64 << 20;
const LOOK_BYTES: usize = 512;
/// At its largest, with a preview and choices.
const ENTRY_BYTES: usize = 3072;
const ROOM_BYTES: usize = 256;

pub struct Looks {
    pub changes: Changes,
    kept: Cache<(PersonId, InboxQuery), Arc<Kept>, BySize>,
}

pub struct Kept {
    pub rows: InboxRows,
    pub rooms: Vec<RoomId>,
    pub asked_at: Moment,
    /// The inbox's, from before the look.
    pub revision: Revision,
}

#[derive(Clone)]
struct BySize;

impl Weighter<(PersonId, InboxQuery), Arc<Kept>> for BySize {
    fn weight(&self, _: &(PersonId, InboxQuery), kept: &Arc<Kept>) -> u64 {
        let InboxRows { items, pending, rooms, paused, .. } = &kept.rows;
        let lists = ENTRY_BYTES * (items.len() + pending.len()) + ROOM_BYTES * (rooms.len() + paused.len());
        (LOOK_BYTES + lists + size_of_val(kept.rooms.as_slice())) as u64
    }
}

impl Default for Looks {
    fn default() -> Self {
        let kept = Cache::with_weighter(MAX_BYTES as usize / LOOK_BYTES, MAX_BYTES, BySize);
        Self { changes: Changes::default(), kept }
    }
}

impl Looks {
    /// None unless a query would give the same.
    pub(super) fn find(&self, who: PersonId, query: InboxQuery, revision: Revision) -> Option<InboxRows> {
        let kept = self.kept.get(&(who, query))?;
        let has_changed = kept.revision != revision
            || self.changes.touch_person(who, kept.asked_at)
            || kept.rooms.iter().any(|&room| self.changes.touch_room(room, kept.asked_at));
        (!has_changed).then(|| kept.rows.clone())
    }

    pub(super) fn keep(&self, who: PersonId, query: InboxQuery, kept: Kept) {
        // Typing and turns lapse, and acked items are swept, with no change that is noted.
        if kept.rows.typing.is_empty() && kept.rows.turns.is_empty() && !query.with_acked {
            self.kept.insert((who, query), Arc::new(kept));
        }
    }
}
