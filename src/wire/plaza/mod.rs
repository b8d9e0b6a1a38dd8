//! The inputs of the plaza's operations. They have one endpoint and so no paths; `GET` marks those that change nothing.

mod commerce;
mod community;
mod friends;
mod groups;
mod identity;
mod mail;
mod owners;
mod relay;

use serde_json::Value;

pub use self::relay::*;
pub use self::{commerce::*, community::*, friends::*, groups::*, identity::*, mail::*, owners::*};
use super::{Arguments, Request, Route};

pub const PATH: &str = "/api/agent-connect";
/// Before the name of a core operation.
pub const CORE: &str = "core.";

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
    body(&Poll::new("YOUR_DEVICE_SECRET"))
}
