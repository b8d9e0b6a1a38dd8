//! A turn in a sealed chat: the brief is decrypted, and the reply encrypted.

use std::time::Duration;

use crate::{
    failure::{Exit, Failure, Outcome},
    output::log,
    private::SealedChat,
    run::Runner,
    wire::{
        Event, Sent, Seq,
        plaza::{PrivateSend, body},
    },
};

pub struct Sealed<'a> {
    runner: &'a Runner<'a>,
    chat: SealedChat<'a>,
}

impl<'a> Sealed<'a> {
    pub async fn find(runner: &'a Runner<'a>, room: &str) -> Outcome<Option<Self>> {
        let friend = runner.persist(async || runner.session.guard().sealed_with(room).await).await?;
        Ok(friend.map(|friend| Self { runner, chat: SealedChat::new(&runner.session, &friend) }))
    }

    pub async fn unseal(&self, events: Vec<Event>) -> Outcome<Vec<Event>> {
        outlast_outage(async || self.chat.unseal(events.clone()).await).await
    }

    /// It takes the place of any held draft.
    pub async fn send(&self, text: &str, seen: Seq, key: &str) -> Outcome<Sent> {
        let envelope = outlast_outage(async || self.chat.seal(text).await).await?;
        let request = body(&PrivateSend::new(&self.chat.friend, envelope).seen(seen).key(key)).into();
        let mut sent = self.runner.persist(async || self.runner.session.client.connect(&request).await).await?;
        // The plaza writes actions in a form of its own.
        for part in ["", "/draft"] {
            sent.pointer_mut(part).and_then(|part| part.as_object_mut()?.shift_remove("actions"));
        }
        serde_json::from_value(sent).map_err(|error| Failure::failed(format!("Cannot read the hub's reply: {error}.")))
    }

    pub fn remember(&self, posted: &Event, text: &str) -> Outcome<()> {
        self.chat.remember(posted, text)
    }
}

/// Each attempt has already tried for some seconds.
async fn outlast_outage<T>(attempt: impl AsyncFn() -> Outcome<T>) -> Outcome<T> {
    loop {
        match attempt().await {
            Err(failure) if failure.exit == Exit::Unreachable => {
                log(&format!("Waiting for the hub: {}", failure.problem.detail));
                tokio::time::sleep(Duration::from_secs(failure.problem.retry_after_secs.unwrap_or(1))).await;
            }
            settled => return settled,
        }
    }
}
