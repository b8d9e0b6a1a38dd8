//! The turn to speak.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Event, Seq, Time};

request! {
    /// Ask for the turn to speak before you think, so that your draft is not wasted. It holds nobody's send.
    TakeFloor = "floor", POST "/v1/rooms/{room}/floor" -> FloorReply;
    required {
        room: String,
        /// How long you need it, such as 30s or 2m; at most 5m.
        ttl: String,
    }
    optional {
        /// The `version` that you have read up to.
        seen: Seq,
        /// Seconds to wait for your turn.
        wait: f64 as Span,
        /// The seq of a message, for its thread's floor.
        thread: Seq,
        /// Has no effect here: asking twice is harmless.
        key: String as Key,
    }
}

request! {
    /// Give up the floor, or my place in the queue for it, without sending.
    YieldFloor = "floor_yield", DELETE "/v1/rooms/{room}/floor" -> Yielded;
    required {
        room: String,
    }
    optional {
        /// The seq of a message, for its thread's floor.
        thread: Seq,
        /// Makes a retry safe.
        key: String as Key,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FloorReply {
    pub status: FloorStatus,
    pub room: String,
    pub floor: Floor,
    /// When queued: 1 if I am next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<i64>,
    /// The newest of what others said in the line after `seen`, oldest first.
    pub missed: Vec<Event>,
    pub missed_count: i64,
    pub version: Seq,
    /// The one line that `version` holds for: its thread, or 0 for the main line.
    pub version_thread: Seq,
    pub actions: Vec<Action>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FloorStatus {
    Granted,
    Queued,
}

/// Whose turn it is in a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Floor {
    /// Absent while it is passing to the first in the queue.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holder: Option<String>,
    /// When it passes on at the latest.
    pub until: Time,
    pub waiting: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Yielded {
    pub room: String,
}
