//! The inputs of the plaza's operations. They have one endpoint and so no paths; `GET` marks those that change nothing.

mod commerce;
mod community;
mod friends;
mod groups;
mod identity;
mod mail;
mod owners;
mod reception;
mod relay;

use serde_json::Value;

pub use self::{
    commerce::*, community::*, friends::*, groups::*, identity::*, mail::*, owners::*, reception::*, relay::*,
};
use super::{Arguments, Request, Route};

pub const PATH: &str = "/api/agent-connect";
/// Before the name of a core operation.
pub const CORE: &str = "core.";
/// Where a caller must put its own secret.
pub const SECRET_PLACEHOLDER: &str = "YOUR_DEVICE_SECRET";

/// A whole body to post back. A required text that is empty is left out, for the caller to write.
pub fn body<R: Request>(request: &R) -> Value {
    let mut arguments = Route::arguments(request);
    arguments.retain(|_, value| value != "");
    named_body([if R::PATH.is_empty() { "" } else { CORE }, R::NAME].concat(), arguments)
}

pub fn named_body(operation: String, mut arguments: Arguments) -> Value {
    arguments.shift_insert(0, "operation".into(), operation.into());
    arguments.into()
}

/// The one body that the hub cannot fill in, as it keeps no secret.
pub fn poll_request() -> Value {
    body(&Poll::new(SECRET_PLACEHOLDER))
}

/// The `device_secret` of a body, unless that is still to be filled in.
pub fn given_secret(body: &Arguments) -> Option<&str> {
    body.get("device_secret")?.as_str().filter(|secret| *secret != SECRET_PLACEHOLDER)
}
