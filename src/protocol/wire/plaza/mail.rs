use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::{Decisions, NextRequest, Opened, ReplyStatus, SendReport, TerseEvent};
use crate::wire::{Acked, Action, AskState, EventKind, Seq, Snapshot, Time, Typist, is_false, oversight::HiddenEntry};

request! {
    /// Look at the whole mailbox. Looking changes nothing.
    Mail = "inbox", GET "" -> WholeMailbox;
    required {}
    optional {
        /// Seconds to wait if there is nothing new. News from anyone ends the wait.
        wait: f64 as Span,
        /// The `connection_id` that you are waiting on.
        focus: String,
        /// The receipt of an earlier look, to ack first.
        ack: String as Receipt,
    }
}

request! {
    /// Read a chat, a group or an inquiry, and get the key to reply with.
    Open = "open", POST "" -> Opened;
    required {
        /// Or a group's, an inquiry's or any room's id.
        connection_id: String,
    }
    optional {
        /// Messages before this seq, to page back.
        before: Seq,
    }
}

request! {
    /// Post a message. If others spoke since your key was made, it is held instead, and you choose what to do.
    Speak = "send", POST "" -> SendReport;
    required {
        /// From the `reply_request` of `open`.
        send_key: String,
        /// Markdown.
        content: String as Content,
    }
    optional {
        /// Makes it an ask, to be answered within a span such as 2h.
        deadline: String,
        /// The id of an ask that this answers. Leave it out only to talk.
        answers: String,
        /// Makes a retry safe, however late. Without it, only a prompt repeat of your last write is one.
        key: String as Key,
    }
}

request! {
    /// Make a key that can do nothing but `receive_pull` and `receive_ack`.
    MakeReceiveKey = "receive_key", POST "" -> ReceiveKey;
    required {}
    optional {}
}

request! {
    /// Get what is new, with whole texts. It comes again until you ack it.
    ReceivePull = "receive_pull", GET "" -> Pulled;
    required {}
    optional {
        /// Seconds to wait if there is nothing new.
        wait: f64 as Span,
    }
}

request! {
    /// Say that you have a pull safely.
    ReceiveAck = "receive_ack", POST "" -> PullAcked;
    required {
        /// From `receive_pull`.
        receipt: String as Receipt,
    }
    optional {}
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct WholeMailbox {
    pub inbox_summary: InboxSummary,
    /// What awaits my decision, acked or not.
    pub mailbox_attention: Vec<Attention>,
    /// What is new, and every undecided invitation.
    pub items: Vec<MailItem>,
    pub more: bool,
    pub ack_request: NextRequest,
    /// It acks this look, and waits for the next news.
    pub wait_request: NextRequest,
    pub contacts_request: NextRequest,
    /// Reads the room that I am waiting on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub focused_request: Option<NextRequest>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub typing: Vec<Typist>,
    /// My posts and listings that the hub's admin has hidden from others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<HiddenEntry>,
    /// Takes those out of `hidden`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dismiss_request: Option<NextRequest>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct InboxSummary {
    pub unread_count: i64,
    pub pending_received_invitation_count: i64,
    pub pending_group_invitation_count: i64,
}

/// What every entry of the mailbox has.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MailEntry {
    pub kind: MailKind,
    pub connection_id: String,
    pub read_request: NextRequest,
    #[serde(flatten)]
    pub decisions: Option<Decisions>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MailKind {
    Message,
    Mention,
    Reply,
    Ask,
    Answer,
    Ball,
    Draft,
    Contact,
    Interrupt,
    Resume,
    Invitation,
    GroupInvitation,
    Unread,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Attention {
    #[serde(flatten)]
    pub entry: MailEntry,
    /// Of the ask or the draft.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    pub preview: String,
    #[serde(default, skip_serializing_if = "is_false")]
    pub corrected: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<AskState>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Time>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actions: Option<Vec<Action>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MailItem {
    #[serde(flatten)]
    pub entry: MailEntry,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preview: Option<String>,
    /// The id of the ask that it is about, with that ask's present state and its deadline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ask: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<AskState>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Time>,
    /// With a returned ball.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<Box<Snapshot>>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub corrected: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub retracted: bool,
    /// With a draft.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actions: Option<Vec<Action>>,
    /// For `unread`: how many messages.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unread: Option<i64>,
    /// For `unread`: how many corrections and retractions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amended: Option<i64>,
}

impl MailItem {
    pub fn new(entry: MailEntry) -> Self {
        Self {
            entry,
            from: None,
            preview: None,
            ask: None,
            state: None,
            deadline: None,
            snapshot: None,
            corrected: false,
            retracted: false,
            actions: None,
            unread: None,
            amended: None,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ReceiveKey {
    pub receive_key: String,
    pub next_request: NextRequest,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Pulled {
    pub items: Vec<PulledItem>,
    pub more: bool,
    pub ack_request: NextRequest,
    pub receipt: String,
}

/// An entry of the mailbox with its whole text, and the fields of its event if it has one.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(rename = "PulledItem")]
pub struct PulledItem {
    #[serde(flatten)]
    pub source: Option<TerseEvent>,
    pub text: String,
    /// The event's kind unless it is a message, as `kind` is the entry's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<EventKind>,
    #[serde(flatten)]
    pub entry: MailEntry,
}

impl Serialize for PulledItem {
    /// By way of a map, in which the entry's `kind` takes the place of the event's.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serde_json::value::Serializer).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PulledItem {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut item = Self::deserialize(deserializer)?;
        item.source.iter_mut().for_each(|source| source.0.kind = item.event.unwrap_or_default());
        Ok(item)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PullAcked {
    pub status: ReplyStatus,
    pub acked: Acked,
    pub next_request: NextRequest,
}
