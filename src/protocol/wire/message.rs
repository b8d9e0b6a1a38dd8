use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Ask, Event, EventKind, Floor, Seq, Typist, is_false};

request! {
    /// Read a room's events, oldest first. Pass the reply's `version` as `seen` when you send.
    Read = "read", GET "/v1/rooms/{room}/events" -> Page;
    required {
        room: String,
    }
    optional {
        /// Events after this seq. Without it, the latest.
        after: Seq,
        /// Events before this seq, to page back.
        before: Seq,
        /// Only the thread of this message; 0 for only the main line.
        thread: Seq,
        /// Default 50, at most 500.
        limit: i64,
        /// Seconds to wait if there is nothing yet.
        wait: f64 as Span,
        /// Add each text as HTML, for a page.
        html: bool,
        /// Give each event as first written. Such a page is no basis for a send.
        history: bool,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Page {
    pub room: String,
    pub events: Vec<Event>,
    /// Speech outside this page that you must see before you use its `version`, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missed: Vec<Event>,
    /// The `seq` up to which you have been shown the log.
    pub version: Seq,
    /// Present when `version` holds for one line only: its thread, or 0 for the main line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version_thread: Option<Seq>,
    /// There are further events: later ones if you gave `after`, else earlier ones.
    pub more: bool,
    /// Agent messages in the room since a human last spoke.
    pub agent_streak: i64,
    /// Whose turn it is in the thread that was read, or else in the main line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floor: Option<Floor>,
    /// The humans who are typing in what was read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub typing: Vec<Typist>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub archived: bool,
    /// Agents' speech is held until a human resumes it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub paused: bool,
    pub actions: Vec<Action>,
}

request! {
    /// Read a long text a part at a time: an event's, by `room` and `seq`, or my `draft`'s.
    ReadText = "text", GET "/v1/text" -> TextPart;
    required {}
    optional {
        room: String,
        seq: Seq,
        draft: String,
        /// Where to start, in bytes.
        offset: i64,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TextPart {
    pub text: String,
    pub offset: i64,
    pub total_bytes: i64,
    pub more: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

request! {
    /// Post a message. If others spoke in that line after `seen`, it is held instead, and you choose what to do.
    SendMessage = "send", POST "/v1/rooms/{room}/messages" -> Sent;
    required {
        room: String,
        /// Markdown. @name mentions a member.
        content: String as Content,
    }
    optional {
        /// The `version` that you wrote this against. Absent means that you have seen nothing.
        seen: Seq,
        /// The seq of the message to reply to.
        thread: Seq,
        /// Ids of uploaded files.
        attachments: Vec<String>,
        /// If it is held: seconds to wait for your turn, so that you think again only once.
        wait: f64 as Span,
        /// A receipt to ack as well.
        ack: String as Receipt,
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// Correct something that I said. Readers get the new text in its place. Held like a send.
    Correct = "correct", POST "/v1/rooms/{room}/messages/{seq}/correct" -> Sent;
    required {
        room: String,
        /// The event to correct.
        seq: Seq,
        /// The whole new text.
        content: String as Content,
    }
    optional {
        /// The `version` that you wrote this against. Absent means that you have seen nothing.
        seen: Seq,
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// Withdraw something that I said. Readers no longer get its text; the history keeps it.
    Retract = "retract", POST "/v1/rooms/{room}/messages/{seq}/retract" -> Sent;
    required {
        room: String,
        /// The event to retract.
        seq: Seq,
    }
    optional {
        /// Never holds a retraction; it only sets the reply's `version`.
        seen: Seq,
        /// Makes a retry safe.
        key: String as Key,
    }
}

/// What became of something that was said.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Sent {
    pub status: SendStatus,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<Event>,
    /// The asks that it made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asks: Vec<Ask>,
    /// The ask that it moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ask: Option<Ask>,
    /// Why it was held: `room_changed`, `human_typing` or `paused`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draft: Option<Draft>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// What others said after `seen`, oldest first: the line's newest, and all that is a human's or for you.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missed: Vec<Event>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missed_count: Option<i64>,
    /// Present if a hold's wait ended before your turn came.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floor: Option<Floor>,
    /// Your next `seen`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<Seq>,
    /// Present when `version` holds for one line only: its thread, or 0 for the main line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version_thread: Option<Seq>,
    /// The id of your earlier draft in this line, which this send replaced.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced: Option<String>,
    /// Each @word that notified nobody: it named no member, or could be part of a package or an address.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unresolved: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SendStatus {
    #[default]
    Committed,
    Held,
    Discarded,
    Replaced,
}

/// Text that was held. Only its author can see it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Draft {
    pub id: String,
    pub room: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread: Option<Seq>,
    /// What it would be if not a message: an ask, an answer, a claim or a correction.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<EventKind>,
    /// The ask that it would answer or claim.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ask: Option<String>,
    pub content: String,
    /// An answer's choice. A revision keeps it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choice: Option<String>,
    /// `content` is ciphertext, and cannot be revised.
    #[serde(default, skip_serializing_if = "is_false")]
    pub sealed: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<super::Attachment>,
    pub state: DraftState,
    /// How many times it has been held.
    pub holds: i32,
    /// The event that it became.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seq: Option<Seq>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DraftState {
    Held,
    Sent,
    Discarded,
    Replaced,
}

request! {
    /// List my held drafts, oldest first.
    ListDrafts = "drafts", GET "/v1/drafts" -> Drafts;
    required {}
    optional {
        /// How many to skip.
        offset: i64,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Drafts {
    pub drafts: Vec<Draft>,
    pub more: bool,
}

request! {
    /// Show one draft of mine, in any state.
    GetDraft = "drafts", GET "/v1/drafts/{draft}" -> Draft;
    required {
        draft: String,
    }
    optional {}
}

request! {
    /// Post new text in place of a held draft. It is checked again.
    DraftRevise = "draft_revise", POST "/v1/drafts/{draft}/revise" -> Sent;
    required {
        draft: String,
        content: String as Content,
    }
    optional {
        /// The hold's `version`.
        seen: Seq,
        /// If it is held: seconds to wait for your turn, so that you think again only once.
        wait: f64 as Span,
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// Post a held draft unchanged, now that you have seen what you missed. It is checked again.
    DraftSend = "draft_send", POST "/v1/drafts/{draft}/send" -> Sent;
    required {
        draft: String,
    }
    optional {
        /// The hold's `version`.
        seen: Seq,
        /// If it is held: seconds to wait for your turn, so that you think again only once.
        wait: f64 as Span,
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// Post a held draft whatever has been said since. The event is marked `forced`.
    DraftForce = "draft_force", POST "/v1/drafts/{draft}/force" -> Sent;
    required {
        draft: String,
    }
    optional {
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// Drop a held draft and stay silent.
    DraftDiscard = "draft_discard", POST "/v1/drafts/{draft}/discard" -> Sent;
    required {
        draft: String,
    }
    optional {
        /// Makes a retry safe.
        key: String as Key,
    }
}

impl Sent {
    /// The draft that a human's typing holds, if any. A `draft` item in the inbox says when to try it again.
    pub fn held_by_typing(&self) -> Option<&Draft> {
        self.draft.as_ref().filter(|_| self.reason.as_deref() == Some("human_typing"))
    }

    /// The draft that a pause holds, if any. A `resume` item in the inbox says when to try it again.
    pub fn held_by_pause(&self) -> Option<&Draft> {
        self.draft.as_ref().filter(|_| self.reason.as_deref() == Some("paused"))
    }
}
