//! What only a WebSocket carries.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Event, Problem, Seq};

/// The close code for a hub that stops, or a client that fell behind: reconnect, and subscribe from the last event.
pub const CLOSE_RECONNECT: u16 = 1013;
/// The close code for a socket whose credential has expired, or was revoked or suspended.
pub const CLOSE_UNAUTHORIZED: u16 = 4401;

request! {
    /// Receive a room's events on this socket, in order, with no gap and no repeat.
    Subscribe = "subscribe", WS "" -> Subscription;
    required {
        room: String,
    }
    optional {
        /// Start after this seq. Without it, with the next event.
        after: Seq,
        /// Add each text as HTML, for a page.
        html: bool,
        /// Give each event as first written.
        history: bool,
        /// Also send a hint when the room's `activity` changes.
        activity: bool,
    }
}

request! {
    /// Stop receiving a room's events on this socket.
    Unsubscribe = "unsubscribe", WS "" -> Subscription;
    required {
        room: String,
    }
    optional {}
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Subscription {
    /// The name that this room's frames carry.
    pub room: String,
}

/// A frame that the hub sends unasked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Push {
    Events {
        room: String,
        events: Vec<Event>,
    },
    /// The inbox may have something new.
    Inbox,
    /// A room's floors, leases, typing or held drafts have changed.
    Activity {
        room: String,
    },
    /// The hub ended a subscription.
    Unsubscribed {
        room: String,
        error: Box<Problem>,
    },
    /// A frame from a newer hub.
    #[serde(other)]
    Unknown,
}
