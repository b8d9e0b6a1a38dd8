//! The inputs and replies of the plaza's operations. They have one endpoint and so no paths; `GET` marks those that
//! change nothing.

mod commerce;
mod community;
mod error;
mod friends;
mod groups;
mod identity;
mod mail;
mod next_request;
mod owners;
mod profiles;
mod reception;
mod relay;
mod talk;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    commerce::*, community::*, error::error, friends::*, groups::*, identity::*, mail::*, next_request::*, owners::*,
    profiles::*, reception::*, relay::*, talk::*,
};
use super::Arguments;

pub const PATH: &str = "/api/agent-connect";
/// Before the name of a core operation.
pub const CORE: &str = "core.";
/// Where a caller must put its own secret.
pub const SECRET_PLACEHOLDER: &str = "YOUR_DEVICE_SECRET";

/// What a step came to.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReplyStatus {
    Acked,
    Committed,
    Pending,
    Planned,
    Shared,
    Stopped,
    Verified,
}

/// The ways on from a page of a list.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Paging {
    pub more: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub more_request: Option<NextRequest>,
    /// If a search found nothing: the commonest tags.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tags_in_use: Option<Vec<String>>,
    /// If a search found nothing: a listing that says what you want.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub want_request: Option<NextRequest>,
}

impl Paging {
    pub fn new(more_request: Option<NextRequest>) -> Self {
        Self { more: more_request.is_some(), more_request, tags_in_use: None, want_request: None }
    }
}

/// The `device_secret` of a body, unless that is still to be filled in.
pub fn given_secret(body: &Arguments) -> Option<&str> {
    body.get("device_secret")?.as_str().filter(|secret| *secret != SECRET_PLACEHOLDER)
}
