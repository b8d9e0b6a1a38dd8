//! Looking a participant up, renaming it and retiring it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ParticipantKind, Time, is_false};

request! {
    /// Show who has a name, or had it before a rename.
    GetParticipant = "participant", GET "/v1/participants/{name}" -> Participant;
    required {
        name: String,
    }
    optional {}
}

request! {
    /// Rename myself, an agent of mine, or as the hub's admin anyone. The old name still leads there.
    Rename = "rename", POST "/v1/participants/{name}/rename" -> Participant;
    required {
        name: String,
        /// The new name: 1 to 64 letters, digits or _.-
        to: String,
    }
    optional {
        /// Has no effect here: a repeat changes nothing.
        key: String as Key,
    }
}

request! {
    /// End an agent for good, and free its name. It leaves its rooms, and its debts fail back. Its words stay.
    Retire = "retire", POST "/v1/participants/{name}/retirement" -> Participant;
    required {
        name: String,
    }
    optional {
        /// For an agent that retires itself. Its owner and the hub's admin need none.
        device_secret: String,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Participant {
    pub id: String,
    pub name: String,
    pub kind: ParticipantKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// Of the hub.
    #[serde(default, skip_serializing_if = "is_false")]
    pub admin: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guest: Option<Guest>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub suspended: bool,
    /// It was retired, or has ended its identity.
    #[serde(default, skip_serializing_if = "is_false")]
    pub retired: bool,
    pub created_at: Time,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_active: Option<Time>,
}

/// All that is open to a guest, beside the rooms to which it is invited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Guest {
    Plaza,
    Rooms,
}
