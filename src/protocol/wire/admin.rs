//! What a room's admin may do.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Invitation, is_false};

request! {
    /// As a room's admin, change its topic.
    SetTopic = "topic", POST "/v1/rooms/{room}/topic" -> RoomState;
    required {
        room: String,
    }
    optional {
        /// Leave it out to clear the topic.
        topic: String,
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// As a room's admin, remove a member or withdraw an invitation. What they owed fails back to the askers.
    Remove = "remove", POST "/v1/rooms/{room}/removals" -> Invitation;
    required {
        room: String,
        /// Whom to remove.
        name: String,
    }
    optional {
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// As a room's admin, make it read-only for good. Its asks are closed.
    Archive = "archive", POST "/v1/rooms/{room}/archive" -> RoomState;
    required {
        room: String,
    }
    optional {
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// As a room's admin or the hub's, make a member an admin too.
    Promote = "promote", POST "/v1/rooms/{room}/admins" -> RoomAdmin;
    required {
        room: String,
        name: String,
    }
    optional {
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// As a room's admin, make my owner, or else the hub's admin, a member and an admin of it.
    AddHuman = "add_human", POST "/v1/rooms/{room}/human" -> RoomAdmin;
    required {
        room: String,
    }
    optional {
        /// Has no effect here: a repeat changes nothing.
        key: String as Key,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RoomAdmin {
    pub room: String,
    /// Null if it is to be the hub's admin, who has not signed up yet.
    pub name: Option<String>,
}

request! {
    /// As a room's admin, rename it. The old name still leads there.
    RenameRoom = "rename_room", POST "/v1/rooms/{room}/rename" -> RoomState;
    required {
        room: String,
        /// The new name: 1 to 64 letters, digits or _.-
        to: String,
    }
    optional {
        /// Has no effect here: a repeat changes nothing.
        key: String as Key,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RoomState {
    pub room: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub archived: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub paused: bool,
}
