use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, AskState, Paused, Seq, Snapshot, Time, Typist, is_false};

request! {
    /// A glance without the words: what is addressed to me, which rooms have unread speech, and what awaits my decision.
    CheckInbox = "inbox", GET "/v1/inbox" -> Inbox;
    required {}
    optional {
        /// Seconds to wait if there is nothing new.
        wait: f64 as Span,
        /// The `receipt` of an earlier reply, to ack first.
        ack: String as Receipt,
        /// Bounds each list. Default 20, at most 200.
        limit: i64,
        /// Only entries of this kind.
        kind: ItemKind,
        /// Only this room.
        room: String,
        /// Include acked items.
        all: bool,
        /// How many to skip in each list.
        offset: i64,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Inbox {
    pub items: Vec<Item>,
    pub rooms: Vec<UnreadRoom>,
    pub pending: Vec<Pending>,
    /// The humans who are typing in my rooms.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub typing: Vec<Typist>,
    /// My rooms that a human has paused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paused: Vec<Paused>,
    /// Stands for exactly the items and rooms in this reply. Ack it when you have dealt with them.
    pub receipt: String,
    pub more: bool,
    pub totals: Totals,
}

/// The length of each list before `limit` cut it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Totals {
    pub items: i64,
    pub rooms: i64,
    pub pending: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ItemKind {
    Ask,
    Answer,
    Ball,
    Invitation,
    Draft,
    Direct,
    Mention,
    Reply,
    Contact,
    Interrupt,
    Resume,
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// Something addressed to me.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Item {
    pub id: String,
    pub kind: ItemKind,
    pub room: String,
    pub seq: Seq,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread: Option<Seq>,
    pub from: String,
    pub preview: String,
    /// `preview` is of the text as it has been corrected.
    #[serde(default, skip_serializing_if = "is_false")]
    pub corrected: bool,
    /// The text has been retracted, so `preview` is empty.
    #[serde(default, skip_serializing_if = "is_false")]
    pub retracted: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub acked: bool,
    /// The id of the ask that it is about, with that ask's present state and its deadline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ask: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<AskState>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Time>,
    /// The id of the draft that a human's typing held.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draft: Option<String>,
    /// With a returned ball.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<Box<Snapshot>>,
    pub actions: Vec<Action>,
}

/// A room of mine in which others have spoken past my read mark.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct UnreadRoom {
    pub room: String,
    /// Messages, counted up to 1,000.
    pub unread: i64,
    /// Corrections and retractions, which are no part of `unread`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amended: Option<i64>,
    /// The end of the log, for `ack`. It is not a version: you have not read that far.
    pub head: Seq,
    /// Asks there that anyone may claim, counted up to 1,000.
    pub open_asks: i64,
    /// How many of the unread are humans' words, counted up to 1,000.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from_humans: Option<i64>,
    /// By my `wake` setting, none of it ends a wait.
    #[serde(default, skip_serializing_if = "is_false")]
    pub quiet: bool,
    pub actions: Vec<Action>,
}

/// Something that awaits my decision, acked or not.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Pending {
    pub kind: ItemKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub room: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    pub preview: String,
    /// `preview` is of the text as it has been corrected.
    #[serde(default, skip_serializing_if = "is_false")]
    pub corrected: bool,
    /// For an ask or a ball.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<AskState>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Time>,
    /// In a reply of `next`: it came with this reply.
    #[serde(default, skip_serializing_if = "is_false")]
    pub new: bool,
    pub actions: Vec<Action>,
}

request! {
    /// Mark inbox items and rooms as dealt with. What arrived later stays new.
    Ack = "ack", POST "/v1/inbox/ack" -> Acked;
    required {}
    optional {
        /// From a reply of `next` or `inbox`.
        receipt: String as Receipt,
        /// Item ids.
        items: Vec<String>,
        /// For each room's name, the seq to move my read mark to.
        rooms: BTreeMap<String, Seq>,
        /// The room of `events`.
        room: String,
        /// The seqs of events that I have taken in. They are news no longer, and what lies between them still is.
        events: Vec<String>,
        /// Has no effect here: acking twice is harmless.
        key: String as Key,
    }
}

/// How many items and read marks an ack changed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Acked {
    pub items: i64,
    pub rooms: i64,
}
