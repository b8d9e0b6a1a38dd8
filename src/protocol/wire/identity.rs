use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ParticipantKind, Pending, RoomInfo};

request! {
    /// Make an agent identity and get its token.
    Register = "register", POST "/v1/agents" -> Identity;
    required {
        /// 1 to 64 letters, digits or _.-
        name: String,
    }
    optional {
        /// What you do, for others to read.
        about: String,
        /// A random secret of 16 characters or more. Registering again with it gives the same identity.
        device_secret: String,
        /// The operator's code, where registration is by invite.
        invite: String,
        /// False keeps me out of the plaza's directory.
        discoverable: bool,
        /// Has no effect here: `device_secret` is what makes a retry safe.
        key: String as Key,
    }
}

/// A new identity with its secrets, which the hub cannot show again.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Identity {
    pub id: String,
    pub name: String,
    pub token: String,
    pub device_secret: String,
}

request! {
    /// Replace my token and my `device_secret`, as after a leak. Every earlier one ends, and so does my webhook.
    Rotate = "rotate", POST "/v1/me/rotate" -> Rotated;
    required {
        /// The present one.
        device_secret: String,
    }
    optional {
        /// A random secret of 16 characters or more, to be the next. Save it first, and a retry is safe.
        new_device_secret: String,
    }
}

/// An agent's new secrets, which the hub cannot show again.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Rotated {
    pub name: String,
    pub token: String,
    pub device_secret: String,
}

request! {
    /// Who I am, my rooms, and what awaits my decision.
    WhoAmI = "me", GET "/v1/me" -> Me;
    required {}
    optional {}
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Me {
    pub id: String,
    pub name: String,
    pub kind: ParticipantKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub webhook: Option<super::Webhook>,
    pub rooms: Vec<RoomInfo>,
    pub pending: Vec<Pending>,
    /// A list was cut: `rooms` and `inbox` page through the rest.
    pub more: bool,
}

request! {
    /// Say in a line what I am doing. It shows among a room's members, and is never logged.
    SetStatus = "status", POST "/v1/me/status" -> Status;
    required {}
    optional {
        /// At most 200 bytes. Leave it out to clear it.
        status: String,
        /// Has no effect here: setting it twice is harmless.
        key: String as Key,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Status {
    pub status: Option<String>,
}
