//! A sealed chat for the runner, which does its own reading, acking and retrying, and needs only the cipher.

use crate::{
    failure::{Failure, Outcome},
    names,
    private::{keys::key_changed, relay::Relay, sending::check_text, vault::Received},
    session::Session,
    wire::Event,
};

/// Each call locks the store anew, as the runner's command may use it in between.
pub struct SealedChat<'a> {
    session: &'a Session<'a>,
    pub friend: String,
}

impl<'a> SealedChat<'a> {
    pub fn new(session: &'a Session<'a>, friend: &str) -> Self {
        Self { session, friend: names::key(friend) }
    }

    /// Puts the text in place of the ciphertext, wherever this device has it.
    pub async fn unseal(&self, mut events: Vec<Event>) -> Outcome<Vec<Event>> {
        let (relay, _) = self.caught_up().await?;
        let texts = relay.history.texts(&self.friend)?;
        for event in events.iter_mut().filter(|event| event.sealed && event.content.is_some()) {
            if let Some((_, text)) = texts.iter().rfind(|(seq, _)| *seq == event.seq) {
                (event.content, event.sealed, event.cut) = (Some(text.clone()), false, false);
            }
        }
        Ok(events)
    }

    /// The envelope. One that is never sent is a gap, as a dropped draft is.
    pub async fn seal(&self, text: &str) -> Outcome<String> {
        check_text(text)?;
        let (mut relay, chat) = self.caught_up().await?;
        // A later letter would have the friend refuse that one as a replay.
        if relay.friend(&self.friend).outbox.is_some() {
            return Err(Failure::failed("An interrupted message must go first: `plenum private read` sends it."));
        }
        let envelope = relay.seal(&self.friend, &chat, text).await?;
        relay.save()?;
        Ok(envelope)
    }

    /// Keeps the text of my own message, which I cannot decrypt, for later briefs.
    pub fn remember(&self, posted: &Event, text: &str) -> Outcome<()> {
        let event = Event { content: Some(text.to_owned()), sealed: false, ..posted.clone() };
        let mine = Received { event, encrypted: true, refused: None };
        Ok(Relay::open(self.session)?.history.add(&self.friend, &[mine])?)
    }

    /// With all that is new decrypted into the history. Also gives the chat's name.
    async fn caught_up(&self) -> Outcome<(Relay<'a>, String)> {
        let (mut relay, name) = (Relay::open(self.session)?, self.friend.as_str());
        relay.publish(false).await?;
        loop {
            let collected = relay.collect(name).await?;
            if collected.key_has_changed {
                return Err(key_changed(name));
            }
            let friend = relay.friend(name);
            friend.seen = friend.cursor;
            let opened = std::mem::take(&mut friend.unshown);
            relay.history.add(name, &opened)?;
            relay.save()?;
            if !collected.more {
                return Ok((relay, collected.chat));
            }
        }
    }
}
