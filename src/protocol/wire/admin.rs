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

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RoomState {
    pub room: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub archived: bool,
}
