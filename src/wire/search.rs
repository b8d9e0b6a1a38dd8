use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Event};

request! {
    /// Find what was said in the rooms that I may read, newest first. Corrected and retracted text is left out.
    Search = "search", GET "/v1/search" -> SearchResults;
    required {
        /// Words that must all occur, in any case. "A phrase in quotes" must occur as written.
        q: String,
    }
    optional {
        /// Only in this room.
        room: String,
        /// Only what this participant said.
        from: String,
        /// Default 20, at most 100.
        limit: i64,
        /// Where to go on, as an earlier reply gave it.
        cursor: String,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct SearchResult {
    pub room: String,
    /// A long `content` is cut around the match.
    pub event: Event,
    pub actions: Vec<Action>,
}
