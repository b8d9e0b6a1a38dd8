//! Fetching a friend's messages, and saving their text in the same step as the ratchet that opened them.

use serde::Deserialize;

use crate::{
    failure::{Exit, Outcome},
    names,
    private::{
        keys::{badly_signed, key_changed},
        ratchet::{Address, Fault},
        relay::Relay,
        vault::Received,
    },
    sealed::{Envelope, PublicKeys},
    wire::{
        Event, Seq,
        plaza::{PrivateChats, PrivateRead},
    },
};

/// No message is added to a report, or to a friend's unshown ones, once this is reached.
pub const SHOWN_BYTES: usize = 12 * 1024;
/// A page may have nothing to show, so bytes alone are no bound.
const MAX_PAGES: usize = 200;

#[derive(Deserialize)]
struct Page {
    connection_id: String,
    keys: Option<PublicKeys>,
    messages: Vec<Message>,
    version: Seq,
    acked_through: Seq,
    more: bool,
}

#[derive(Deserialize)]
struct Message {
    #[serde(flatten)]
    event: Event,
    envelope: Option<String>,
}

/// How a chat stands, once what is new in it is saved.
#[derive(Default)]
pub struct Collected {
    pub chat: String,
    pub key_has_changed: bool,
    pub more: bool,
    acked_through: Seq,
}

impl Relay<'_> {
    pub async fn read(&mut self, name: &str) -> Outcome<()> {
        self.report.is_reading = true;
        let collected = self.collect(name).await?;
        self.show(name, &collected);
        if !collected.key_has_changed && self.friend(name).outbox.is_some() {
            match self.post(name, true).await {
                Err(failure) => self.report.problems.push(*failure.problem),
                Ok(delivery) => self.report.sent.push(delivery),
            }
        }
        Ok(())
    }

    pub async fn read_all(&mut self) -> Outcome<()> {
        #[derive(Deserialize)]
        struct Chats {
            chats: Vec<Chat>,
        }
        #[derive(Deserialize)]
        struct Chat {
            name: String,
            latest: Seq,
            acked_through: Seq,
        }
        self.report.is_reading = true;
        let Chats { chats } = self.call(&PrivateChats::new()).await?;
        let friends = &self.vault.friends;
        let unfinished = friends.iter().filter(|(_, friend)| friend.outbox.is_some() || !friend.unshown.is_empty());
        let mut due = Vec::from_iter(unfinished.map(|(name, _)| name.clone()));
        for Chat { name, latest, acked_through } in chats {
            let name = names::key(&name);
            let seen = friends.get(&name).map_or(0, |friend| friend.seen);
            if latest > seen.min(acked_through) && !due.contains(&name) {
                due.push(name);
            }
        }
        for name in due {
            if size_bytes(&self.report.messages) >= SHOWN_BYTES {
                self.report.more = true;
                break;
            }
            match self.read(&name).await {
                // Trouble with one friend hides nothing from the others.
                Err(failure) if failure.exit == Exit::Failed => self.report.problems.push(*failure.problem),
                other => other?,
            }
        }
        Ok(())
    }

    pub fn show(&mut self, name: &str, collected: &Collected) {
        let unshown = self.friend(name).unshown.clone();
        self.report.messages.extend(unshown);
        self.report.more |= collected.more;
        self.report.problems.extend(collected.key_has_changed.then(|| *key_changed(name).problem));
        self.shown.push((name.to_owned(), collected.acked_through));
    }

    pub async fn collect(&mut self, name: &str) -> Outcome<Collected> {
        let mut collected = Collected::default();
        for _ in 0..MAX_PAGES {
            let after = self.vault.friends.get(name).map_or(0, |friend| friend.cursor);
            let page = self.call(&PrivateRead::new(name).after(after)).await;
            if let Some(kept) = page.as_ref().err().and_then(|failure| failure.problem.resume_after) {
                self.rewind(name, kept);
                continue;
            }
            collected = self.take_in(name, page?)?;
            let friend = self.friend(name);
            if friend.unshown.is_empty() {
                friend.seen = friend.cursor;
            }
            if !collected.more || size_bytes(&friend.unshown) >= SHOWN_BYTES {
                break;
            }
        }
        self.save()?;
        Ok(collected)
    }

    /// The hub has lost all of the chat after `kept`.
    fn rewind(&mut self, name: &str, kept: Seq) {
        let friend = self.friend(name);
        (friend.cursor, friend.seen) = (kept, friend.seen.min(kept));
        friend.outbox.iter_mut().for_each(|outgoing| outgoing.seen = outgoing.seen.min(kept));
        self.report
            .notes
            .push(format!("The hub was restored from a backup, and lost the end of your chat with {name}."));
    }

    fn take_in(&mut self, name: &str, page: Page) -> Outcome<Collected> {
        let Page { connection_id: chat, keys, messages, version, acked_through, more } = page;
        let key_has_changed = keys.as_ref().map(|keys| self.trusts(name, keys)).transpose()? == Some(false);
        let new_key = keys.filter(|_| key_has_changed).and_then(|keys| keys.identity());
        let address = Address { from: name.to_owned(), to: self.me.clone(), chat: chat.clone() };
        let collected = |more| Ok(Collected { chat: chat.clone(), key_has_changed, more, acked_through });
        let friend = self.vault.friends.entry(name.to_owned()).or_default();
        let pinned = friend.pin.as_ref().and_then(PublicKeys::identity);

        for Message { event, envelope } in messages {
            let seq = event.seq;
            if size_bytes(&friend.unshown) >= SHOWN_BYTES {
                return collected(true);
            }
            let Some(envelope) = envelope.as_deref().map(Envelope::parse) else {
                friend.unshown.push(Received { event, encrypted: false, refused: None });
                friend.cursor = seq;
                continue;
            };
            let pinned = pinned.ok_or_else(|| badly_signed(name))?;
            let opened = match envelope {
                // It waits for `verify`.
                Some(envelope) if envelope.sender != pinned && Some(envelope.sender) == new_key => {
                    return collected(false);
                }
                Some(envelope) => friend.open(&mut self.vault.account.0, pinned, &envelope, &address),
                None => Err(Fault::Undecryptable),
            };
            friend.cursor = seq;
            // An earlier device has dealt with it.
            if seq <= acked_through && opened == Err(Fault::WrongRecipient) {
                continue;
            }
            // Only the hub vouches for an event's other fields, so they do not appear under the friend's seal.
            let (from, refused) = (name.to_owned(), opened.as_ref().err().map(Fault::to_string));
            let event =
                Event { seq, at: event.at, from, content: opened.ok(), forced: event.forced, ..Event::default() };
            friend.unshown.push(Received { event, encrypted: true, refused });
        }
        friend.cursor = version;
        collected(more)
    }
}

fn size_bytes(messages: &[Received]) -> usize {
    messages.iter().map(Received::size_bytes).sum()
}
