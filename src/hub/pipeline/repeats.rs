//! Telling a retry from a deliberate repeat, for a caller that gives no retry key.
//!
//! A call is a retry only if it repeats the caller's last write, and soon. It then gets that write's key.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::Call;
use crate::{
    catalogue::{Input, Writes},
    features::accounts::identity::new_secret,
    rules::DERIVED_KEY_PREFIX,
    wire::{Arguments, Refusal},
};

const REPLAY_NOTE: &str = "This repeats your last write, so it was taken for a retry and nothing new was written. \
    To do it again on purpose, add a `key` that you have not used.";

/// A call that may be sent again without its author knowing.
#[derive(Default)]
pub(crate) struct Repeatable {
    /// The same in each attempt, from a client that can tell its own retries.
    call_id: Option<String>,
    was_replayed: AtomicBool,
}

impl Call {
    /// For a door whose clients send a broken call again by themselves.
    pub fn repeatable(mut self, call_id: Option<&str>) -> Self {
        self.repeatable = Some(Arc::new(Repeatable { call_id: call_id.map(Into::into), ..Repeatable::default() }));
        self
    }

    /// Whether [`Call::before_write`] has work to do. What goes through a room's commit is noted by that commit.
    pub(crate) fn tracks(&self, writes: Writes) -> bool {
        match writes {
            Writes::Nothing | Writes::Draft => false,
            Writes::Speech => self.repeatable.is_some(),
            Writes::PlazaSpeech | Writes::NewThing | Writes::Other => self.who.is_some(),
        }
    }

    /// An earlier request under the same key has done the work.
    pub(crate) fn note_replay(&self) {
        self.repeatable.iter().for_each(|repeatable| repeatable.was_replayed.store(true, Relaxed));
    }

    /// Adds a derived key to `input`, and gives what marks the reply. Or notes that the caller has moved on.
    pub(crate) async fn before_write(
        &mut self,
        operation: &str,
        writes: Writes,
        input: &mut Input,
    ) -> Result<Option<Arc<Repeatable>>, Refusal> {
        let (me, mut arguments) = (self.me()?.id, input.to_arguments());
        let is_blank = |key: &Value| key.is_null() || key.as_str().is_some_and(|key| key.trim().is_empty());
        let has_key = arguments.get("key").is_some_and(|key| !is_blank(key));
        let repeatable = match writes {
            Writes::PlazaSpeech if !has_key => Some(self.repeatable.get_or_insert_default().clone()),
            Writes::Speech | Writes::NewThing if !has_key => self.repeatable.clone(),
            _ => None,
        };
        let Some(repeatable) = repeatable else { return self.hub.ledger.forget_last_call(me).await.map(|()| None) };

        arguments.retain(|field, value| !(matches!(field.as_str(), "key" | "ack" | "wait") || value.is_null()));
        arguments.sort_keys();
        let digest = Sha256::digest(json!([operation, arguments]).to_string());
        let seed = repeatable.call_id.clone().unwrap_or_else(|| new_secret(""));
        let hash = Sha256::new().chain_update(digest).chain_update(seed).finalize();
        let new_key = [DERIVED_KEY_PREFIX, &BASE64_URL_SAFE_NO_PAD.encode(&hash[..18])].concat();
        input.add_text("key", self.hub.ledger.key_for_call(me, &digest, &new_key).await?);
        Ok(Some(repeatable))
    }
}

impl Repeatable {
    /// A caller that did not choose the key must be told that it took effect.
    pub fn mark(&self, reply: String) -> String {
        if !self.was_replayed.load(Relaxed) {
            return reply;
        }
        let mut fields: Arguments = serde_json::from_str(&reply).expect("a write's reply is an object");
        fields.extend([("replayed".into(), true.into()), ("note".into(), REPLAY_NOTE.into())]);
        Value::Object(fields).to_string()
    }
}
