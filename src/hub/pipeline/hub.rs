//! What all calls share.

use std::sync::Arc;

use super::{credentials::Credentials, rate::Rates, room_names::RoomNames};
use crate::{
    actors::Actors,
    features::{attachments::Transfers, plaza::Receptionist, rooms::presence::Activity},
    ledger::{Ledger, RoomName},
    rules::RoomId,
    wire::Refusal,
};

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
    room_names: Arc<RoomNames>,
}

impl Hub {
    pub async fn start(
        ledger: Ledger,
        actors: Arc<Actors>,
        policy: Policy,
        receptionist: Option<Receptionist>,
        transfers: Transfers,
    ) -> Result<Arc<Self>, Refusal> {
        let room_names = Arc::new(RoomNames::new(ledger.clone()));
        let hub = Arc::new(Self {
            activity: Activity::default(),
            transfers,
            task_watchers: Default::default(),
            stop: Default::default(),
            credentials: Credentials::start(ledger.clone(), actors.clone(), room_names.clone()).await?,
            restored_bases: ledger.restored_bases().await?,
            ledger,
            actors,
            policy,
            rates: Rates::new(policy.requests_per_sec),
            receptionist,
            room_names,
        });
        tokio::spawn(hub.clone().save_activity_forever());
        Ok(hub)
    }

    pub fn run_on_this_thread(&self) {
        self.actors.run_on_this_thread();
    }

    pub(crate) async fn find_room(&self, name_or_id: &str) -> Result<Option<Arc<RoomName>>, Refusal> {
        self.room_names.find(name_or_id).await
    }

    pub(crate) async fn room_by_id(&self, id: RoomId) -> Result<Option<Arc<RoomName>>, Refusal> {
        self.room_names.by_id(id).await
    }

    /// Returns once every node knows what has just changed about participants and names.
    pub(crate) async fn spread_changes(&self) -> Result<(), Refusal> {
        self.credentials.notice_changes().await?;
        if self.actors.has_peers() {
            super::credentials::let_hubs_notice().await;
        }
        Ok(())
    }
}
