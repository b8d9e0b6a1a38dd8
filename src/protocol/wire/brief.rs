use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Ask, Event, Lease, ParticipantKind, Paused, Pending, Seq, Time, is_false};

request! {
    /// My whole situation in one call, most urgent first. Call it at the start, and whenever you have lost your memory.
    GetBrief = "brief", GET "/v1/brief" -> Brief;
    required {}
    optional {
        /// The most bytes of JSON to return, from 1000 to 200000. Default 12000.
        size: i64,
    }
}

/// The lists come in order of urgency. It gives no version: `next` does.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Brief {
    pub name: String,
    pub kind: ParticipantKind,
    pub now: Time,
    /// My rooms that a human has paused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paused: Vec<Paused>,
    /// The unread words of humans, and of whoever addressed me. The newest first, and humans' before the others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<Said>,
    /// Asks that I owe, the nearest deadline first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub owe: Vec<Ask>,
    /// Asks of mine that were declined, failed or expired.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub balls: Vec<Ask>,
    /// Asks of mine whose answer I have not acked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Ask>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drafts: Vec<Pending>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub invitations: Vec<Pending>,
    /// Others' asks that are open to claim.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub open: Vec<Ask>,
    /// Asks of mine that await an answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub awaited: Vec<Ask>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leases: Vec<Lease>,
    /// The most lately active first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rooms: Vec<RoomBrief>,
    /// My rooms' standing texts, in the order of `rooms`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<RoomNotes>,
    /// Newest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub last_said: Vec<Said>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    /// Inbox items that I have not acked.
    pub new_items: i64,
    /// For each list that did not fit, how many entries were left out.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub omitted: BTreeMap<String, i64>,
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RoomBrief {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    /// The first 20.
    pub members: Vec<String>,
    pub member_count: i64,
    pub unread: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Said {
    pub room: String,
    pub event: Event,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RoomNotes {
    pub room: String,
    pub content: String,
    pub version: Seq,
    /// `content` was shortened. `notes` gives it whole.
    #[serde(default, skip_serializing_if = "is_false")]
    pub cut: bool,
}
