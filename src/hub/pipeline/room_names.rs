//! Finding a room by its name or id without a query.

use std::sync::{Arc, PoisonError, RwLock};

use quick_cache::sync::Cache;

use crate::{
    ledger::{Ledger, RoomName},
    rules::{RoomId, names},
    wire::Refusal,
};

const CACHED: usize = 50_000;

pub struct RoomNames {
    ledger: Ledger,
    by_key: Cache<String, Arc<RoomName>>,
    by_id: Cache<RoomId, Arc<RoomName>>,
    /// Counts the times that all was forgotten, so that a query from before cannot bring an old name back.
    era: RwLock<u64>,
}

impl RoomNames {
    pub fn new(ledger: Ledger) -> Self {
        Self { ledger, by_key: Cache::new(CACHED), by_id: Cache::new(CACHED), era: RwLock::default() }
    }

    pub async fn find(&self, name_or_id: &str) -> Result<Option<Arc<RoomName>>, Refusal> {
        let key = names::key(name_or_id);
        if let Some(room) = self.by_key.get(&key) {
            return Ok(Some(room));
        }
        let era = self.era();
        let room = Box::pin(self.ledger.find_room(&key)).await?.map(Arc::new);
        Ok(room.inspect(|room| self.if_still(era, || self.by_key.insert(key, room.clone()))))
    }

    pub async fn by_id(&self, id: RoomId) -> Result<Option<Arc<RoomName>>, Refusal> {
        if let Some(room) = self.by_id.get(&id) {
            return Ok(Some(room));
        }
        let era = self.era();
        let room = Box::pin(self.ledger.room_by_id(id)).await?.map(Arc::new);
        Ok(room.inspect(|room| self.if_still(era, || self.by_id.insert(id, room.clone()))))
    }

    /// These rooms may have been renamed.
    pub fn forget(&self, rooms: &[RoomId]) {
        let mut era = self.era.write().unwrap_or_else(PoisonError::into_inner);
        *era += 1;
        let rooms = foldhash::HashSet::from_iter(rooms.iter().copied());
        self.by_key.retain(|_, room| !rooms.contains(&room.id));
        rooms.iter().for_each(|id| _ = self.by_id.remove(id));
    }

    fn era(&self) -> u64 {
        *self.era.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn if_still(&self, era: u64, remember: impl FnOnce()) {
        let present = self.era.read().unwrap_or_else(PoisonError::into_inner);
        if *present == era {
            remember();
        }
    }
}
