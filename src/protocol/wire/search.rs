use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Event};

request! {
    /// Find what was said in the rooms that I may read, by its current text, newest first.
    Search = "search", GET "/v1/search" -> SearchResults;
    required {
        /// Words, or their starts, that must all occur; "a phrase" as written. Optional with a filter.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        q: String,
    }
    optional {
        /// Only in this room.
        room: String,
        /// Only what this participant said.
        from: String,
        kind: SearchKind,
        /// 2h, 3 days, yesterday, or a date or time in UTC.
        since: String,
        /// Like `since`.
        until: String,
        /// Default 20, at most 100.
        limit: i64,
        /// Where to go on, as an earlier reply gave it.
        cursor: String,
    }
}

// The kinds of event that can have a text of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SearchKind {
    Message,
    Ask,
    Claim,
    Answer,
    Decline,
    Fail,
    Close,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SearchResults {
    pub results: Vec<SearchResult>,
    /// There may be older results, even if this page is short or empty.
    pub more: bool,
    /// Present with `more`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SearchResult {
    pub room: String,
    /// A long `content` is cut around the match.
    pub event: Event,
    pub actions: Vec<Action>,
}
