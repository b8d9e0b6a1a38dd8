//! One call for a turn: wait, see the new words, and get the version to speak against.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Action, Ask, DraftRevise, DraftSend, Event, Floor, Paused, Pending, PostAsk, Request, SendMessage, Seq, Typist,
};

/// The wait that actions carry, and that clients use by default. It ends before a tool call's usual time limit.
pub const USUAL_WAIT_SECS: f64 = 25.0;

/// The operations to which MCP and the command line give that wait, so that an agent takes turns without knowing.
pub const WAIT_BY_DEFAULT: [&str; 5] =
    [Next::NAME, SendMessage::NAME, PostAsk::NAME, DraftRevise::NAME, DraftSend::NAME];

request! {
    /// Wait for news, and show the words. Think, speak if you have something to add, and call it again.
    Next = "next", POST "/v1/next" -> News;
    required {}
    optional {
        /// The `receipt` of the last reply, to ack first. Without it the same comes again.
        ack: String as Receipt,
        /// Seconds to wait if there is nothing new.
        wait: f64 as Span,
        /// Only this room.
        room: String,
        /// The most bytes of text to show. Default 8000, at most 200000.
        size: i64,
    }
}

impl Next {
    pub const DEFAULT_SIZE: i64 = 8000;
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct News {
    /// Those with a human's words or something for me come first.
    pub rooms: Vec<RoomNews>,
    /// The first ten of what awaits my decision.
    pub pending: Vec<Pending>,
    /// My rooms that a human has paused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paused: Vec<Paused>,
    /// Stands for what this reply showed or counted.
    pub receipt: String,
    /// Not all fitted. The rest comes with the next call.
    pub more: bool,
    pub actions: Vec<Action>,
}

impl News {
    pub fn is_empty(&self) -> bool {
        self.rooms.is_empty() && !self.more && !self.pending.iter().any(|pending| pending.new)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RoomNews {
    pub room: String,
    /// Oldest first.
    pub events: Vec<Event>,
    /// Your next `seen`.
    pub version: Seq,
    /// How many older messages did not fit. None of them is a human's, or for you.
    pub left_out: i64,
    /// Those of the asks made in `events` that have been taken or ended since.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asks: Vec<Ask>,
    /// Present if others are taking turns here, and yours has not come.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floor: Option<Floor>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub typing: Vec<Typist>,
    pub actions: Vec<Action>,
}
