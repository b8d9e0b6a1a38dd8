//! The one OpenAI-compatible chat-completions endpoint that the operator set.

use std::time::Duration;

use anyhow::Context;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue};
use serde_json::{Value, json};
use tokio::sync::{Semaphore, SemaphorePermit};
use url::Url;

use crate::{
    rules::reasoning::without_reasoning,
    wire::{Code, Refusal},
    writing::{excerpt, without_escapes},
};

const KEY_VARIABLE: &str = "PLENUM_RECEPTION_KEY";
const ENDPOINT: &str = "/chat/completions";
const MAX_CALLS_AT_ONCE: usize = 8;
/// Leaves room for the reasoning that some servers send beside an answer.
const MAX_REPLY_BYTES: usize = 256 * 1024;
const MAX_ANSWER_BYTES: usize = 8 * 1024;
const RETRY_AFTER_SECS: u64 = 30;

pub struct Receptionist {
    http: reqwest::Client,
    url: Url,
    model: String,
    permits: Semaphore,
}

/// Leave to make one call.
pub(super) struct Consultation<'r> {
    receptionist: &'r Receptionist,
    _permit: SemaphorePermit<'r>,
}

pub(super) struct Answer {
    pub text: String,
    pub is_cut: bool,
}

/// Why there is no answer. It never quotes the endpoint, whose errors may repeat the key.
#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("did not answer in time")]
    Slow,
    #[error("could not be reached, or broke off")]
    Transport(reqwest::Error),
    #[error("replied with HTTP status {0}")]
    Status(u16),
    #[error("replied with more than {MAX_REPLY_BYTES} bytes")]
    TooLarge,
    #[error("replied with something that is not an answer")]
    Nonsense,
}

impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Self {
        if error.is_timeout() { Self::Slow } else { Self::Transport(error.without_url()) }
    }
}

impl Receptionist {
    /// `url` is the API's base or the whole endpoint. The key is read here, so that no options ever hold it.
    pub fn new(mut url: Url, model: String, timeout: Duration) -> anyhow::Result<Self> {
        let base = url.path().trim_end_matches('/').trim_end_matches(ENDPOINT);
        url.set_path(&[base, ENDPOINT].concat());

        let mut headers = HeaderMap::from_iter([(CONTENT_TYPE, HeaderValue::from_static("application/json"))]);
        let key = std::env::var_os(KEY_VARIABLE).unwrap_or_default();
        if let key @ [_, ..] = key.as_encoded_bytes().trim_ascii() {
            let mut bearer = HeaderValue::from_bytes(&[b"Bearer ", key].concat())
                .with_context(|| format!("{KEY_VARIABLE} must be one line of plain text"))?;
            bearer.set_sensitive(true);
            headers.insert(AUTHORIZATION, bearer);
        }
        let mut client = reqwest::Client::builder()
            .default_headers(headers)
            .redirect(reqwest::redirect::Policy::none())
            .timeout(timeout)
            .user_agent(concat!("plenum/", env!("CARGO_PKG_VERSION")));
        if url.scheme() == "http" {
            // A proxy would see the key, and a system without root certificates can still do this.
            client = client.no_proxy().tls_certs_only([]);
        }
        let http = client.build().context("cannot make a client for --reception-url")?;
        Ok(Self { http, url, model, permits: Semaphore::new(MAX_CALLS_AT_ONCE) })
    }

    pub(super) fn model(&self) -> &str {
        &self.model
    }

    pub(super) fn consultation(&self) -> Result<Consultation<'_>, Refusal> {
        let busy = |_| Code::Busy.because(format!("Reception is already answering {MAX_CALLS_AT_ONCE} questions."));
        Ok(Consultation { receptionist: self, _permit: self.permits.try_acquire().map_err(busy)? })
    }

    async fn complete(&self, briefing: &str, question: &str) -> Result<Answer, Fault> {
        // No cap on tokens: some servers refuse `max_tokens`, and others `max_completion_tokens`.
        let messages = json!([{"role": "system", "content": briefing}, {"role": "user", "content": question}]);
        let request = json!({"model": self.model, "messages": messages, "stream": false});
        let mut response = self.http.post(self.url.clone()).body(request.to_string()).send().await?;
        if !response.status().is_success() {
            return Err(Fault::Status(response.status().as_u16()));
        }
        let mut reply = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            if reply.len() + chunk.len() > MAX_REPLY_BYTES {
                return Err(Fault::TooLarge);
            }
            reply.extend_from_slice(&chunk);
        }
        let reply: Value = serde_json::from_slice(&reply).map_err(|_| Fault::Nonsense)?;
        let choice = &reply["choices"][0];
        let text = without_reasoning(&without_escapes(choice["message"]["content"].as_str().unwrap_or_default()));
        let text = Some(text.trim()).filter(|text| !text.is_empty()).ok_or(Fault::Nonsense)?;
        let is_cut = text.len() > MAX_ANSWER_BYTES || choice["finish_reason"] == "length";
        Ok(Answer { text: excerpt(text, MAX_ANSWER_BYTES), is_cut })
    }
}

impl Consultation<'_> {
    pub async fn ask(self, briefing: &str, question: &str) -> Result<Answer, Refusal> {
        self.receptionist.complete(briefing, question).await.map_err(|fault| {
            tracing::warn!(?fault, "reception's model gave no answer");
            let mut refusal = Code::ReceptionUnavailable.because(format!("The operator's model {fault}."));
            refusal.retry_after_secs = Some(RETRY_AFTER_SECS);
            refusal
        })
    }
}
