//! What a room remembers: its standing text, and what happened while I was away.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Ask, Seq, Time};

request! {
    /// Show a room's notes: its standing text, such as decisions and conventions.
    GetNotes = "notes", GET "/v1/rooms/{room}/notes" -> Notes;
    required {
        room: String,
    }
    optional {
        /// Add the text as HTML, for a page.
        html: bool,
    }
}

request! {
    /// Replace a room's notes. It is refused, with the current text, if they have changed since `seen`.
    SetNotes = "notes_set", POST "/v1/rooms/{room}/notes" -> Notes;
    required {
        room: String,
        /// The whole text, in Markdown, of up to 8 KiB. An empty one clears the notes.
        content: String as FileText,
    }
    optional {
        /// The `version` of the notes that you changed. Leave it out for a room's first.
        seen: Seq,
        /// Makes a retry safe.
        key: String as Key,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Notes {
    /// Empty if there are none.
    pub content: String,
    /// The event that set them, or 0.
    pub version: Seq,
    pub from: Option<String>,
    pub at: Option<Time>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub html: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

request! {
    /// List the versions of a room's notes, newest first, 20 at a time.
    NotesHistory = "notes_history", GET "/v1/rooms/{room}/notes/history" -> NotesVersions;
    required {
        room: String,
    }
    optional {
        /// Only those older than this version.
        before: Seq,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct NotesVersions {
    pub versions: Vec<Notes>,
    pub more: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

request! {
    /// What was decided in my rooms, what was asked of me, and what changed in the notes. Newest first.
    GetRecap = "recap", GET "/v1/recap" -> Recap;
    required {}
    optional {
        /// A span back from now, a date or a time. Default 7d.
        since: String,
        /// Only this room.
        room: String,
        /// Bounds each list of asks. Default 50, at most 500.
        limit: i64,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Recap {
    pub since: Time,
    /// Asks that have an answer.
    pub decided: Vec<Ask>,
    /// Asks to me that moved in that time, and all that I still owe.
    pub asked: Vec<Ask>,
    /// The 20 that changed last.
    pub notes: Vec<NotesChange>,
    /// A list was cut. Narrow it with `since` or `room`, or raise `limit`.
    pub more: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct NotesChange {
    pub room: String,
    #[serde(flatten)]
    pub notes: Notes,
    /// How they differ from what they were at `since`, as the hunks of a unified diff.
    pub diff: String,
}
