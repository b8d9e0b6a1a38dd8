//! An owner's record of grants, and of what was done under them.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::{EventKind, Seq, Time, plaza::Scope};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct RecordPage {
    pub entries: Vec<RecordEntry>,
    /// Null on the last page.
    pub cursor: Option<String>,
}

/// One deed. Which fields it has beside `at`, `deed` and `agent` depends on the deed.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct RecordEntry {
    pub at: Time,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seq: Option<Seq>,
    /// `event` for an entry of a room's log. Else an operation's name, or a step such as `granted`.
    pub deed: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<EventKind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
    /// For an event: the operation by which I can now read its room, `read` or `agent_chat`, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_by: Option<String>,
    /// Null for what concerns all of my agents.
    pub agent: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lease: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub device: Option<Option<i64>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scopes: Option<Vec<Scope>>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub sealed: Option<Option<bool>>,
    /// The start of an event's present text, unless that is encrypted.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub preview: Option<Option<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub corrected: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retracted: Option<bool>,
    /// Null if it was removed.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub commission: Option<Option<RecordedCommission>>,
    /// Null for a grant that lasts until it is revoked.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Option<Time>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listing_id: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct RecordedCommission {
    pub goal: Option<String>,
    pub scope: Option<String>,
    pub by_owner: bool,
    pub ends_when: Option<String>,
    pub expires_at: Option<Time>,
    pub span_millis: Option<i64>,
}

/// Tells a field that is null from one that is absent.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}
