//! The plaza's one endpoint.

use reqwest::{Method, StatusCode, header};
use serde::Deserialize;
use serde_json::Value;

use super::{Client, Error, succeed, time_allowed};
use crate::wire::{
    Ask, Lease, Notes, Problem, Seq,
    plaza::{NextRequest, PATH},
};

impl Client {
    /// Posts a body that names its `operation`, such as any `…_request` of an earlier reply, and returns `data`.
    /// A refusal's code is in lower case, as at the other doors.
    pub async fn connect(&self, body: &Value) -> Result<Value, Error> {
        let fields = body.as_object().ok_or_else(|| Error::Invalid("a body must be a JSON object".into()))?;
        self.renewing_with(fields.clone(), |fields| self.post_body(fields.into())).await
    }

    async fn post_body(&self, body: Value) -> Result<Value, Error> {
        #[derive(Deserialize)]
        struct Reply {
            data: Value,
        }
        let request = self.request(Method::POST, PATH).timeout(time_allowed(body.get("wait")));
        let request = request.header(header::CONTENT_TYPE, "application/json").body(body.to_string());
        let reply = succeed(request).await?.bytes().await.map_err(Error::unreachable)?;
        serde_json::from_slice(&reply).map(|reply: Reply| reply.data).map_err(Error::unreadable)
    }
}

/// Reads a refusal in the plaza's form.
pub(super) fn problem(status: StatusCode, body: &[u8]) -> serde_json::Result<Box<Problem>> {
    #[derive(Deserialize)]
    struct Reply {
        error: Refused,
    }
    #[derive(Deserialize)]
    struct Refused {
        code: String,
        message: String,
        retry_after_secs: Option<u64>,
        ask: Option<Ask>,
        lease: Option<Lease>,
        notes: Option<Notes>,
        resume_after: Option<Seq>,
        next_request: Option<NextRequest>,
    }
    let Reply { error } = serde_json::from_slice(body)?;
    let code = error.code.to_lowercase();
    Ok(Box::new(Problem {
        type_uri: format!("urn:plenum:problem:{code}"),
        title: status.canonical_reason().unwrap_or_default().into(),
        status: status.as_u16(),
        code,
        detail: error.message,
        retry_after_secs: error.retry_after_secs,
        ask: error.ask,
        lease: error.lease,
        notes: error.notes,
        resume_after: error.resume_after,
        actions: Vec::new(),
        next_request: error.next_request,
        scopes_needed: Vec::new(),
    }))
}
