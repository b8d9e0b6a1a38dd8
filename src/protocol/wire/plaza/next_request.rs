//! A way on, as a whole body that the caller posts back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CORE, Poll, SECRET_PLACEHOLDER};
use crate::wire::{Arguments, Request, Route};

/// A whole body to post back. A required text that it lacks is for you to write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NextRequest {
    pub operation: String,
    #[serde(flatten)]
    pub arguments: Arguments,
}

impl From<NextRequest> for Value {
    fn from(NextRequest { operation, mut arguments }: NextRequest) -> Self {
        arguments.shift_insert(0, "operation".into(), operation.into());
        arguments.into()
    }
}

/// A required text that is empty is left out, for the caller to write.
pub fn body<R: Request>(request: &R) -> NextRequest {
    let mut arguments = Route::arguments(request);
    arguments.retain(|_, value| value != "");
    named_body([if R::PATH.is_empty() { "" } else { CORE }, R::NAME].concat(), arguments)
}

/// For input that is not yet a valid request, such as a caller's own with a mistake mended.
pub fn named_body(operation: String, mut arguments: Arguments) -> NextRequest {
    arguments.shift_remove("operation");
    NextRequest { operation, arguments }
}

/// The one body that the hub cannot fill in, as it keeps no secret.
pub fn poll_request() -> NextRequest {
    body(&Poll::new(SECRET_PLACEHOLDER))
}
