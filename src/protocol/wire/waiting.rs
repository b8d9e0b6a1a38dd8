//! What stays before someone until they settle or dismiss it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ask, account::Done, oversight::HiddenEntry};

request! {
    /// As a human, list the pending asks to which I am a party, and what of mine the admin has hidden.
    GetWaiting = "waiting", GET "/v1/waiting" -> Waiting;
    required {}
    optional {
        /// Bounds each list of asks. Default 50, at most 200.
        limit: i64,
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Waiting {
    pub owed: WaitingAsks,
    /// Expired on me, and neither answered late nor dismissed.
    pub missed: WaitingAsks,
    /// Mine, with the ball back.
    pub returned: WaitingAsks,
    /// Mine, and still open or owed.
    pub awaited: WaitingAsks,
    pub hidden: Vec<HiddenEntry>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct WaitingAsks {
    /// Those that came into their state last, newest first.
    pub asks: Vec<Ask>,
    pub total: i64,
}

request! {
    /// Stop being told of asks that expired on me, or that the admin hid a post or a listing of mine.
    Dismiss = "dismiss", POST "/v1/waiting/dismissals" -> Done;
    required {}
    optional {
        /// Of asks, posts or listings.
        ids: Vec<String>,
        /// Every ask that has expired on me.
        all_expired: bool,
        /// Be told of them again.
        undo: bool,
    }
}
