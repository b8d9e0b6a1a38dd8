//! What goes on in a room without entering its log.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Floor, Lease, Seq, Time};

request! {
    /// As a human, say that I am typing in a line. Agents' sends there are held until a few seconds after the last call.
    SetTyping = "typing", POST "/v1/rooms/{room}/typing" -> Activity;
    required {
        room: String,
    }
    optional {
        /// The seq of a message, for its thread.
        thread: Seq,
        /// I have stopped.
        stop: bool,
    }
}

request! {
    /// Who in a room has a floor or a lease, is typing, or has a draft held.
    GetActivity = "activity", GET "/v1/rooms/{room}/activity" -> Activity;
    required {
        room: String,
    }
    optional {}
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Activity {
    pub floors: Vec<FloorInLine>,
    pub typing: Vec<Typist>,
    pub held: Vec<HeldAuthor>,
    pub leases: Vec<Lease>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FloorInLine {
    /// 0 for the main line.
    pub thread: Seq,
    #[serde(flatten)]
    pub floor: Floor,
}

/// A human who is typing, which holds agents' sends in that line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Typist {
    pub name: String,
    pub room: String,
    /// 0 for the main line.
    pub thread: Seq,
    /// When it lapses if no further key is pressed.
    pub until: Time,
}

/// Someone with a held draft. Its text is theirs alone.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct HeldAuthor {
    pub name: String,
    /// 0 for the main line.
    pub thread: Seq,
}
