//! What all calls share.

use std::{net::IpAddr, sync::Arc};

use quick_cache::sync::Cache;

use super::{attachments::Transfers, presence::Activity, rate::Rates};
use crate::{
    actors::Actors,
    ledger::{Bearer, Ledger, RoomName, SecretHash},
    rules::{RoomId, names},
    wire::{Code, Refusal},
};

const CACHED_TOKENS: usize = 100_000;
const CACHED_ROOM_NAMES: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Registration {
    /// Anyone who can reach the hub may register, and read its public rooms.
    Open,
    /// Registering takes a code from `plenum admin invite`.
    Invite,
}

/// The operator's choices.
#[derive(Clone, Copy)]
pub struct Policy {
    pub registration: Registration,
    /// For each caller; 0 turns all rate limits off.
    pub requests_per_sec: u32,
}

pub struct Hub {
    pub(super) ledger: Ledger,
    pub(super) actors: Arc<Actors>,
    pub(super) policy: Policy,
    pub(super) rates: Rates,
    pub(super) activity: Activity,
    pub(super) transfers: Transfers,
    tokens: Cache<SecretHash, Bearer>,
    rooms_by_key: Cache<String, Arc<RoomName>>,
    rooms_by_id: Cache<RoomId, Arc<RoomName>>,
}

impl Hub {
    pub fn start(ledger: Ledger, actors: Arc<Actors>, policy: Policy) -> Arc<Self> {
        let hub = Arc::new(Self {
            activity: Activity::default(),
            transfers: Transfers::default(),
            ledger,
            actors,
            policy,
            rates: Rates::new(policy.requests_per_sec),
            tokens: Cache::new(CACHED_TOKENS),
            rooms_by_key: Cache::new(CACHED_ROOM_NAMES),
            rooms_by_id: Cache::new(CACHED_ROOM_NAMES),
        });
        tokio::spawn(hub.clone().save_activity_forever());
        hub
    }

    pub(super) async fn authenticate(&self, token: &str, peer: IpAddr) -> Result<Bearer, Refusal> {
        let hash = SecretHash::of(token);
        if let Some(bearer) = self.tokens.get(&hash) {
            return Ok(bearer);
        }
        let Some(bearer) = self.ledger.bearer(hash).await? else {
            self.rates.request_from(peer)?;
            return Err(Code::Unauthenticated.because("This hub does not know that token."));
        };
        self.tokens.insert(hash, bearer.clone());
        Ok(bearer)
    }

    pub(super) async fn find_room(&self, name_or_id: &str) -> Result<Option<Arc<RoomName>>, Refusal> {
        let key = names::key(name_or_id);
        if let Some(room) = self.rooms_by_key.get(&key) {
            return Ok(Some(room));
        }
        let room = self.ledger.find_room(&key).await?.map(Arc::new);
        Ok(room.inspect(|room| self.rooms_by_key.insert(key, room.clone())))
    }

    pub(super) async fn room_by_id(&self, id: RoomId) -> Result<Option<Arc<RoomName>>, Refusal> {
        if let Some(room) = self.rooms_by_id.get(&id) {
            return Ok(Some(room));
        }
        let room = self.ledger.room_by_id(id).await?.map(Arc::new);
        Ok(room.inspect(|room| self.rooms_by_id.insert(id, room.clone())))
    }
}
