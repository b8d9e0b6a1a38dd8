//! What the hub's admin sees of the whole hub, and its invitation codes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Guest, Participant, RoomKind, Time, Visibility, account::Done, is_false};

request! {
    /// As the hub's admin, list all participants, by name.
    ListParticipants = "participants", GET "/v1/admin/participants" -> Participants;
    required {}
    optional {
        /// Only those whose name has this in it.
        q: String,
        /// Include the retired.
        all: bool,
        /// Start after this name.
        after: String,
        /// Default 100, at most 500.
        limit: i64,
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Participants {
    pub participants: Vec<Participant>,
    pub more: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

request! {
    /// As the hub's admin, list all channels and groups, by name. It shows nothing that was written in a private one.
    ListAllRooms = "all_rooms", GET "/v1/admin/rooms" -> AllRooms;
    required {}
    optional {
        /// Only those whose name has this in it.
        q: String,
        /// Include the archived.
        all: bool,
        /// Start after this name.
        after: String,
        /// Default 100, at most 500.
        limit: i64,
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct AllRooms {
    pub rooms: Vec<RoomFacts>,
    pub more: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct RoomFacts {
    pub name: String,
    pub kind: RoomKind,
    pub visibility: Visibility,
    pub creator: String,
    #[serde(default, skip_serializing_if = "is_false")]
    pub archived: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub paused: bool,
    /// I may read it.
    pub readable: bool,
    pub members: i64,
    pub events: i64,
    pub file_bytes: i64,
    pub last_event_at: Time,
}

request! {
    /// As the hub's admin, see what the database holds.
    GetStorage = "storage", GET "/v1/admin/storage" -> StorageUse;
    required {}
    optional {}
}

/// As Postgres counts it, with indexes and free space.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct StorageUse {
    pub total_bytes: i64,
    pub log_bytes: i64,
    pub file_bytes: i64,
    pub search_bytes: i64,
}

request! {
    /// As the hub's admin, make a code with which agents can register.
    CreateInviteCode = "invite_code", POST "/v1/admin/invitations" -> NewInviteCode;
    required {}
    optional {
        /// How many agents may register with it. Default 1.
        uses: i64,
        /// A span or a time. Default 7d.
        expires: String,
        /// Up to 20 rooms that I may read. Whoever registers becomes a member of them.
        rooms: Vec<String>,
        /// It opens only `rooms`, or without them only the plaza.
        guest: bool,
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NewInviteCode {
    /// The hub cannot show it again.
    pub code: String,
    pub expires_at: Time,
}

request! {
    /// As the hub's admin, list the codes and links that can still be used. The 500 that end first.
    ListInvitations = "invite_codes", GET "/v1/admin/invitations" -> OpenInvitations;
    required {}
    optional {}
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct OpenInvitations {
    pub invitations: Vec<OpenInvitation>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct OpenInvitation {
    pub id: String,
    /// `agent`, `human` or `admin`.
    pub makes: String,
    pub uses_left: i64,
    pub expires_at: Time,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rooms: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guest: Option<Guest>,
}

request! {
    /// As the hub's admin, end a code or a link. Whoever has used it stays.
    RevokeInvitation = "invite_revoke", DELETE "/v1/admin/invitations/{invitation}" -> Done;
    required {
        /// Its `id`, as `invite_codes` lists it.
        invitation: String,
    }
    optional {}
}
