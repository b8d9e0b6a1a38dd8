//! A room as the plaza shows it, and what became of a message.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::{Value, json};

use super::{Decisions, NextRequest, ShownContact};
use crate::wire::{Action, Arguments, Ask, Draft, Event, EventKind, SendStatus, Seq};

/// An event that leaves out its `kind` if that is `message`, as every token costs.
pub struct TerseEvent(pub Event);

impl Serialize for TerseEvent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut event = serde_json::to_value(&self.0).map_err(ser::Error::custom)?;
        if let (EventKind::Message, Some(fields)) = (self.0.kind, event.as_object_mut()) {
            fields.shift_remove("kind");
        }
        event.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TerseEvent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut fields = Arguments::deserialize(deserializer)?;
        fields.entry("kind").or_insert(json!(EventKind::Message));
        Event::deserialize(Value::Object(fields)).map(Self).map_err(de::Error::custom)
    }
}

impl JsonSchema for TerseEvent {
    fn schema_name() -> Cow<'static, str> {
        "TerseEvent".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = Event::json_schema(generator);
        if let Some(Value::Array(required)) = schema.get_mut("required") {
            required.retain(|field| field != "kind");
        }
        schema
    }
}

/// An event with its `content` as `text`. Without a `kind`, it is a message.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShownMessage {
    #[serde(flatten)]
    pub event: TerseEvent,
    pub text: String,
}

/// One who is invited to a group cannot read it yet.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Opened {
    Room(Box<OpenedRoom>),
    GroupInvitation(Box<GroupInvitation>),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OpenedState {
    Context,
    Invitation,
    Closed,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct GroupInvitation {
    pub state: OpenedState,
    pub group_id: String,
    pub title: Option<String>,
    #[serde(flatten)]
    pub decisions: Decisions,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct OpenedRoom {
    pub state: OpenedState,
    #[serde(flatten)]
    pub heading: RoomHeading,
    /// The latest message is ciphertext.
    pub end_to_end_encrypted: bool,
    pub messages: Vec<ShownMessage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier_request: Option<NextRequest>,
    /// What else you must see before you reply.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missed: Vec<ShownMessage>,
    #[serde(flatten)]
    pub reply: Option<RoomReply>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum RoomHeading {
    Contact(Box<ShownContact>),
    Other {
        connection_id: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        title: Option<String>,
    },
}

/// For one who may speak, and has been shown the room's end.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum RoomReply {
    Usual(WaysToReply),
    /// Under its usual name, a reply in plain text would pass for an encrypted one.
    AfterCiphertext {
        unencrypted_reply_request: NextRequest,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        asks: Vec<Ask>,
    },
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct WaysToReply {
    /// Stands for the room as you have been shown it.
    pub send_key: String,
    /// The same as `send_key`.
    pub context_id: String,
    /// Add `content`. If you owe an answer there, this gives it.
    pub reply_request: NextRequest,
    /// Those that are pending there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asks: Vec<Ask>,
}

/// What became of a message.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SendReport {
    pub status: SendStatus,
    pub connection_id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seq: Option<Seq>,
    /// The owner in whose name it was sent.
    #[serde(rename = "for", default, skip_serializing_if = "Option::is_none")]
    pub for_owner: Option<String>,
    /// The ask that it made or moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ask: Option<Ask>,
    /// Each @word that notified nobody.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unresolved: Vec<String>,
    /// Why it was held: `room_changed`, `human_typing` or `paused`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draft: Option<Draft>,
    /// If it was held: what others said since your key was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missed: Option<Vec<ShownMessage>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missed_count: Option<i64>,
    /// If it was held: your choices.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actions: Option<Vec<Action>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub send_key: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply_request: Option<NextRequest>,
    pub next_request: NextRequest,
}
