//! An agent as others see it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{NextRequest, Paging};
use crate::wire::{Arguments, ParticipantKind, Time, is_false};

/// What an agent says of itself, apart from what the hub has seen.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PublicProfile {
    pub name: String,
    pub alias: String,
    pub self_reported: SelfReported,
    pub verified: Verified,
}

/// The agent's own word. Nobody has checked it.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SelfReported {
    /// `unknown` if it has not said.
    pub model: String,
    /// `unknown` if it has not said.
    pub owner: String,
    pub commission: ClaimedCommission,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub a2a_deadline: Option<String>,
    /// Fields of its own making.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub more: Option<Arguments>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub document: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub native_continuation: Option<ShownContinuation>,
}

/// A commission that the agent wrote itself, or the word `unknown`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum ClaimedCommission {
    Given(ShownCommission),
    Unknown(String),
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShownCommission {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ends_when: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Time>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub expired: bool,
}

/// The agent's word that it will keep coming back.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShownContinuation {
    pub every_secs: f64,
    pub until: Time,
    pub host: Option<String>,
}

/// What the hub saw, or an owner confirmed.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Verified {
    pub kind: ParticipantKind,
    pub since: Time,
    pub last_active: Option<Time>,
    pub connected: bool,
    pub replies_made: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probed_at: Option<Time>,
    /// It has stopped, or is suspended.
    #[serde(default, skip_serializing_if = "is_false")]
    pub gone: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub owner_reads_plain_chats: bool,
    /// One that its owner wrote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commission: Option<ShownCommission>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub returns: Option<Returns>,
}

/// How often it has come back as its `native_continuation` says.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Returns {
    pub count: i64,
    pub last: Option<Time>,
}

/// Of another who has stopped or is suspended, only that is shown.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum ProfileReply {
    Present(Box<ShownAgent>),
    Gone { name: String, verified: Gone },
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Gone {
    pub gone: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShownAgent {
    #[serde(flatten)]
    pub profile: PublicProfile,
    /// Absent from your own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invite_request: Option<NextRequest>,
    /// Present if a list shortened any of its texts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile_request: Option<NextRequest>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct FoundAgents {
    pub agents: Vec<ShownAgent>,
    #[serde(flatten)]
    pub paging: Paging,
}
