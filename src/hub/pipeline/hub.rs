//! What all calls share.

use std::sync::Arc;

use quick_cache::sync::Cache;

use super::{credentials::Credentials, rate::Rates};
use crate::{
    actors::Actors,
    features::{attachments::Transfers, plaza::Receptionist, rooms::presence::Activity},
    ledger::{Ledger, RoomName},
    rules::{RoomId, names},
    wire::Refusal,
};

const CACHED_ROOM_NAMES: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Registration {
    /// Anyone who can reach the hub may register, and read its public rooms.
    Open,
    /// Registering takes a code from `plenum admin invite`.
    Invite,
    /// Open to programs of the hub's own system user that call it directly, and by invitation to everyone else.
    #[value(skip)]
    OwnUser,
}

/// The operator's choices.
#[derive(Clone, Copy)]
pub struct Policy {
    pub registration: Registration,
    /// A human can make an account without an invitation.
    pub sign_up: bool,
    /// For each caller; 0 turns all rate limits off.
    pub requests_per_sec: u32,
    /// How long these last: a token from `start` or `poll`, a send key, and a confirm link.
    pub token_millis: i64,
    pub send_key_millis: i64,
    pub confirm_millis: i64,
    /// For A2A: a task's deadline where nobody else sets one, and how long a blocking call or a stream lasts.
    pub task_deadline_millis: i64,
    pub task_wait_millis: i64,
}

pub struct Hub {
    pub(crate) ledger: Ledger,
    pub(crate) actors: Arc<Actors>,
    pub(crate) policy: Policy,
    pub(crate) rates: Rates,
    pub(crate) receptionist: Option<Receptionist>,
    pub(crate) activity: Activity,
    pub(crate) transfers: Transfers,
    pub(crate) task_watchers: crate::features::tasks::Watchers,
    pub(crate) credentials: Arc<Credentials>,
    pub(crate) restored_bases: Vec<crate::wire::Seq>,
    pub(crate) stop: super::drain::Stop,
    rooms_by_key: Cache<String, Arc<RoomName>>,
    rooms_by_id: Cache<RoomId, Arc<RoomName>>,
}

impl Hub {
    pub async fn start(
        ledger: Ledger,
        actors: Arc<Actors>,
        policy: Policy,
        receptionist: Option<Receptionist>,
    ) -> Result<Arc<Self>, Refusal> {
        let hub = Arc::new(Self {
            activity: Activity::default(),
            transfers: Transfers::default(),
            task_watchers: Default::default(),
            stop: Default::default(),
            credentials: Credentials::start(ledger.clone(), actors.clone()).await?,
            restored_bases: ledger.restored_bases().await?,
            ledger,
            actors,
            policy,
            rates: Rates::new(policy.requests_per_sec),
            receptionist,
            rooms_by_key: Cache::new(CACHED_ROOM_NAMES),
            rooms_by_id: Cache::new(CACHED_ROOM_NAMES),
        });
        tokio::spawn(hub.clone().save_activity_forever());
        Ok(hub)
    }

    pub fn run_on_this_thread(&self) {
        self.actors.run_on_this_thread();
    }

    pub(crate) async fn find_room(&self, name_or_id: &str) -> Result<Option<Arc<RoomName>>, Refusal> {
        let key = names::key(name_or_id);
        if let Some(room) = self.rooms_by_key.get(&key) {
            return Ok(Some(room));
        }
        let room = Box::pin(self.ledger.find_room(&key)).await?.map(Arc::new);
        Ok(room.inspect(|room| self.rooms_by_key.insert(key, room.clone())))
    }

    pub(crate) async fn room_by_id(&self, id: RoomId) -> Result<Option<Arc<RoomName>>, Refusal> {
        if let Some(room) = self.rooms_by_id.get(&id) {
            return Ok(Some(room));
        }
        let room = Box::pin(self.ledger.room_by_id(id)).await?.map(Arc::new);
        Ok(room.inspect(|room| self.rooms_by_id.insert(id, room.clone())))
    }
}
