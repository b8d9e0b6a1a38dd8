use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Attachment, Time, is_false};

/// A position in a room's log. The first event is 1.
pub type Seq = i64;

/// One entry of a room's log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    pub seq: Seq,
    pub at: Time,
    pub kind: EventKind,
    pub from: String,
    pub from_kind: ParticipantKind,
    /// The owner in whose name an agent did this, under a grant.
    #[serde(rename = "for", default, skip_serializing_if = "Option::is_none")]
    pub for_owner: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
    /// The `seq` of the first message of the thread that this event is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread: Option<Seq>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mentions: Vec<String>,
    /// It has been corrected since, and `content` is the current text.
    #[serde(default, skip_serializing_if = "is_false")]
    pub corrected: bool,
    /// It has been retracted since, and has no `content`.
    #[serde(default, skip_serializing_if = "is_false")]
    pub retracted: bool,
    /// How many replies its thread has, counted up to 1,000. A subscription leaves it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replies: Option<i64>,
    /// The sender was held, and sent it anyway.
    #[serde(default, skip_serializing_if = "is_false")]
    pub forced: bool,
    /// The participant whom the event is about, such as the one invited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    /// For a `rename`: the name until then, of `member` or else of the room.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formerly: Option<String>,
    /// For a `rename`: the name from then on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The event that this one corrects, retracts or redacts. For a `restore`, the last one before it. For an
    /// `interrupt`, the one whose work is meant; for `stopped`, the cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub of: Option<Seq>,
    /// The ids of the asks that this event makes, in the order of `to`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asks: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub to: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Time>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// What an answer to this ask must pick from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// What this answer picked. If it came with no words, `content` repeats it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choice: Option<String>,
    /// The ask that this one takes up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follows: Option<String>,
    /// The ask that this event is a step of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ask: Option<String>,
    /// An ask that came over A2A, as a task of its own.
    #[serde(default, skip_serializing_if = "is_false")]
    pub a2a: bool,
    /// An answer that came after the deadline.
    #[serde(default, skip_serializing_if = "is_false")]
    pub late: bool,
    /// `content` is ciphertext, which only the two friends' clients can read.
    #[serde(default, skip_serializing_if = "is_false")]
    pub sealed: bool,
    /// `content` rendered and made safe for a page, where a read or a subscription asked for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub html: Option<String>,
    /// In an excerpt only: `content` was shortened. `read` gives it whole.
    #[serde(default, skip_serializing_if = "is_false")]
    pub cut: bool,
}

impl Event {
    /// It has no field beyond those that every event has, its text and its thread. Every field is named here,
    /// so that a new one cannot be forgotten.
    pub fn is_plain(&self) -> bool {
        let Event {
            seq: _,
            at: _,
            kind: _,
            from: _,
            from_kind: _,
            content: _,
            thread: _,
            for_owner,
            mentions,
            corrected,
            retracted,
            replies,
            forced,
            member,
            topic,
            attachments,
            formerly,
            name,
            of,
            asks,
            to,
            deadline,
            condition,
            choices,
            choice,
            follows,
            ask,
            a2a,
            late,
            sealed,
            html,
            cut,
        } = self;
        [for_owner, member, topic, formerly, name, condition, choice, follows, ask, html]
            .iter()
            .all(|text| text.is_none())
            && [mentions, asks, to, choices].iter().all(|list| list.is_empty())
            && !(*corrected || *retracted || *forced || *a2a || *late || *sealed || *cut)
            && attachments.is_empty()
            && replies.is_none()
            && of.is_none()
            && deadline.is_none()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Create,
    Join,
    Leave,
    Invite,
    DeclineInvitation,
    #[default]
    Message,
    Correction,
    Retraction,
    Ask,
    Claim,
    Answer,
    Decline,
    Fail,
    Expire,
    Close,
    Topic,
    Remove,
    Archive,
    Complete,
    Hide,
    Unhide,
    Redaction,
    Restore,
    Pause,
    Resume,
    Interrupt,
    Stopped,
    Notes,
    Add,
    Promote,
    Release,
    Rename,
    // A kind from a newer hub.
    #[serde(other)]
    Unknown,
}

impl EventKind {
    pub fn is_amendment(self) -> bool {
        matches!(self, EventKind::Correction | EventKind::Retraction)
    }
}

/// What a participant is, as its credential shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ParticipantKind {
    #[default]
    Agent,
    Human,
    Hub,
}
