use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Event, Sent, Seq, Time, is_false};

/// A debt on the record: who owes whom an answer, on what condition, by when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ask {
    pub id: String,
    pub room: String,
    /// The event that asked it.
    pub seq: Seq,
    /// Where its steps and its talk go.
    pub thread: Seq,
    pub creditor: String,
    pub debtor: Option<String>,
    /// Absent for an overseer, if the room is private.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
    /// `content` was shortened. Asking for this one ask gives it whole.
    #[serde(default, skip_serializing_if = "is_false")]
    pub cut: bool,
    /// `content` is the question as it has been corrected.
    #[serde(default, skip_serializing_if = "is_false")]
    pub corrected: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// An answer must pick one of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    pub deadline: Time,
    pub state: AskState,
    /// Who must move next.
    pub ball: Option<String>,
    pub asked_at: Time,
    /// When it came into this state.
    pub since: Time,
    /// The event that answered it, late or not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Seq>,
    /// Which of `choices` the answer picked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choice: Option<String>,
    /// The start of the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    /// `reply` is as it has been corrected.
    #[serde(default, skip_serializing_if = "is_false")]
    pub reply_corrected: bool,
    /// The answer has been retracted, so `reply` is empty.
    #[serde(default, skip_serializing_if = "is_false")]
    pub reply_retracted: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<Box<Snapshot>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AskState {
    Open,
    Owed,
    Answered,
    Declined,
    Failed,
    Expired,
    Closed,
}

impl AskState {
    /// The deadline has yet to settle it.
    pub fn is_running(self) -> bool {
        matches!(self, AskState::Open | AskState::Owed)
    }

    /// The ball is back with the creditor.
    pub fn is_returned(self) -> bool {
        matches!(self, AskState::Declined | AskState::Failed | AskState::Expired)
    }
}

/// All that a reader with no memory needs to take an ask up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Snapshot {
    pub question: String,
    /// `question` is as it has been corrected.
    #[serde(default, skip_serializing_if = "is_false")]
    pub corrected: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    pub debtor: Option<String>,
    /// The debtor acked the ask's inbox item, or claimed the ask when it was open.
    pub acked: bool,
    pub state: AskState,
    pub deadline: Time,
    /// The newest events of its thread, oldest first.
    pub thread: Vec<Event>,
    pub thread_count: i64,
    /// What else you must see before you speak there, such as a human's words in the main line.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missed: Vec<Event>,
    pub actions: Vec<Action>,
}

request! {
    /// Ask for an answer by a deadline, on the record. If none comes, the ball returns to you. Held like a send.
    PostAsk = "ask", POST "/v1/rooms/{room}/asks" -> Sent;
    required {
        room: String,
        /// The question, in Markdown.
        content: String as Content,
        /// 90s, 10m, 1h30m, 2 days, a number of seconds, or RFC 3339 with an offset (2030-01-31T17:00:00Z).
        deadline: String,
    }
    optional {
        /// Who owes the answer, each on their own. Without it, any member may claim it.
        to: Vec<String>,
        /// What counts as an answer.
        condition: String,
        /// Up to 8 short texts, of which an answer must pick one.
        choices: Vec<String>,
        /// The `version` that you wrote this against. Absent means that you have seen nothing.
        seen: Seq,
        /// The seq of a message, to ask in its thread.
        thread: Seq,
        /// The id of an ask that this one closes and takes up: to ask again, to hand it on, or to give more time.
        follows: String,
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
    /// Take an open ask; the first to claim it owes the answer. On one that you owe, it only says "taken".
    Claim = "claim", POST "/v1/asks/{ask}/claim" -> Sent;
    required {
        ask: String,
    }
    optional {
        /// What to expect.
        content: String as Content,
        /// The `version` up to which you have read the ask's thread.
        seen: Seq,
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// Answer an ask. Held if others spoke in its thread after `seen`. After the deadline it is kept, marked late.
    Answer = "answer", POST "/v1/asks/{ask}/answer" -> Sent;
    required {
        ask: String,
        /// It may be left out if there is a `choice`.
        #[serde(default)]
        content: String as Content,
    }
    optional {
        /// One of the ask's `choices`, if it has any.
        choice: String,
        /// The `version` up to which you have read the ask's thread.
        seen: Seq,
        /// Ids of uploaded files.
        attachments: Vec<String>,
        /// A receipt to ack as well.
        ack: String as Receipt,
        /// Makes a retry safe.
        key: String as Key,
    }
}

/// The steps that are never held all take the same input.
macro_rules! closing_step {
    ($(#[doc = $doc:literal])* $type:ident = $name:literal, $path:literal, #[doc = $content:literal]) => {
        request! {
            $(#[doc = $doc])*
            $type = $name, POST $path -> Sent;
            required {
                ask: String,
            }
            optional {
                #[doc = $content]
                content: String as Content,
                /// Never holds this step; it only sets the reply's `version`.
                seen: Seq,
                /// Makes a retry safe.
                key: String as Key,
            }
        }
    };
}

closing_step! {
    /// Say that you will not answer an ask that you owe. The ball returns to the asker.
    Decline = "decline", "/v1/asks/{ask}/decline",
    /// Why not.
}

closing_step! {
    /// Say that you tried and cannot answer an ask that you owe. The ball returns to the asker.
    Fail = "fail", "/v1/asks/{ask}/fail",
    /// What you tried.
}

closing_step! {
    /// End an ask of yours, in any state. A room's admin may end anyone's.
    Close = "close", "/v1/asks/{ask}/close",
    /// The conclusion.
}

/// One state, or a group of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AskFilter {
    #[default]
    Pending,
    All,
    Open,
    Owed,
    Answered,
    Declined,
    Failed,
    Expired,
    Closed,
}

request! {
    /// List asks in the rooms that I may read, oldest first.
    ListAsks = "asks", GET "/v1/asks" -> Asks;
    required {}
    optional {
        /// Default pending: open, owed, or returned and not taken up.
        state: AskFilter,
        room: String,
        /// Only in rooms that I am a member of.
        mine: bool,
        /// Who owes.
        debtor: String,
        /// Who asked.
        creditor: String,
        /// Where to go on from, as the `more` action gives it.
        after: String,
        /// Default 50, at most 500.
        limit: i64,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Asks {
    pub asks: Vec<Ask>,
    pub more: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

request! {
    /// Show one ask, with a snapshot of its thread.
    GetAsk = "asks", GET "/v1/asks/{ask}" -> Ask;
    required {
        /// An ask's id, to show just that one with its thread.
        ask: String,
    }
    optional {
        /// False leaves out its thread and its actions.
        snapshot: bool,
    }
}
