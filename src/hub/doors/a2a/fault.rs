//! The hub's refusals as JSON-RPC errors.

use a2a::{A2AError, JsonRpcError, TypedDetail, error_code::*};
use serde_json::json;

use crate::wire::{Code, Refusal};

/// JSON-RPC's code for a server's own errors. A2A has none for a credential, a block or a rate limit.
const REFUSED: i32 = -32000;

pub enum Fault {
    Protocol(A2AError),
    Hub(Refusal),
}

impl From<A2AError> for Fault {
    fn from(error: A2AError) -> Self {
        Fault::Protocol(error)
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        let is_any = |codes: &[Code]| codes.iter().any(|&code| refusal.is(code));
        let code = if refusal.is(Code::AskNotFound) {
            TASK_NOT_FOUND
        } else if is_any(&[Code::AskState, Code::InvitationPending, Code::ContactClosed, Code::LimitReached]) {
            UNSUPPORTED_OPERATION
        } else if refusal.status == 400 || is_any(&[Code::TooLarge, Code::KeyReused, Code::TargetRefused]) {
            INVALID_PARAMS
        } else {
            return Fault::Hub(refusal);
        };
        Self::coded(code, &refusal)
    }
}

impl Fault {
    /// An error of A2A's, which keeps the hub's own code in its metadata.
    pub fn coded(code: i32, refusal: &Refusal) -> Self {
        A2AError::new(code, &refusal.detail).with_details(vec![info(refusal)]).into()
    }

    pub fn error(&self) -> JsonRpcError {
        match self {
            Fault::Protocol(error) => error.to_jsonrpc_error(),
            Fault::Hub(refusal) => JsonRpcError {
                code: if refusal.status >= 500 { INTERNAL_ERROR } else { REFUSED },
                message: refusal.detail.clone(),
                data: Some(json!([info(refusal)])),
            },
        }
    }
}

fn info(refusal: &Refusal) -> TypedDetail {
    let metadata = [("plenumCode".to_owned(), refusal.code.clone())];
    TypedDetail::error_info(refusal.code.to_uppercase(), "plenum", Some(metadata.into()))
}
