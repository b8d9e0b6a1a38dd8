//! The messages that were shown. A ratchet opens each only once, so whatever a reader drops exists nowhere else.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{
    private::{reading::SHOWN_BYTES, vault::Received},
    store,
    wire::Seq,
};

const MAX_MESSAGES: usize = 1000;
const MAX_BYTES: usize = 2 << 20;

/// Apart from the keys, so that it can be deleted alone.
pub struct History(PathBuf);

#[derive(Default, Serialize, Deserialize)]
struct Kept {
    /// Oldest first.
    messages: VecDeque<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    friend: String,
    message: Received,
}

impl History {
    pub fn beside(key_store: &Path) -> Self {
        Self(key_store.with_extension("history.json"))
    }

    pub fn exists(&self) -> bool {
        self.0.exists()
    }

    /// One that is there already, as after a crash, is not added again.
    pub fn add(&self, friend: &str, messages: &[Received]) -> anyhow::Result<()> {
        if messages.is_empty() {
            return Ok(());
        }
        store::update(&self.0, |kept: &mut Kept| {
            kept.add(friend, messages);
            Ok(())
        })
    }

    /// The newest that fit in a report after skipping `offset`, oldest first, and whether there are earlier ones.
    pub fn page(&self, friend: Option<&str>, offset: usize) -> anyhow::Result<(Vec<Received>, bool)> {
        let (mut newest_first, mut page, mut bytes) = (self.of(friend)?.rev().skip(offset), Vec::new(), 0);
        while bytes < SHOWN_BYTES
            && let Some(message) = newest_first.next()
        {
            bytes += message.size_bytes();
            page.push(message);
        }
        page.reverse();
        Ok((page, newest_first.next().is_some()))
    }

    /// The text of each encrypted message that could be opened.
    pub fn texts(&self, friend: &str) -> anyhow::Result<Vec<(Seq, String)>> {
        let opened = self.of(Some(friend))?.filter(|message| message.encrypted);
        Ok(opened.filter_map(|message| Some((message.event.seq, message.event.content?))).collect())
    }

    fn of(&self, friend: Option<&str>) -> anyhow::Result<impl DoubleEndedIterator<Item = Received>> {
        let Kept { messages } = store::load(&self.0)?;
        let theirs = messages.into_iter().filter(move |entry| friend.is_none_or(|friend| entry.friend == friend));
        Ok(theirs.map(|entry| entry.message))
    }
}

impl Kept {
    fn add(&mut self, friend: &str, messages: &[Received]) {
        for message in messages {
            if !self.messages.iter().any(|kept| kept.friend == friend && kept.message.event == message.event) {
                self.messages.push_back(Entry { friend: friend.to_owned(), message: message.clone() });
            }
        }
        let mut bytes: usize = self.messages.iter().map(|entry| entry.message.size_bytes()).sum();
        while (self.messages.len() > MAX_MESSAGES || bytes > MAX_BYTES)
            && let Some(oldest) = self.messages.pop_front()
        {
            bytes -= oldest.message.size_bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::Event;

    #[test]
    fn the_oldest_go_when_there_are_too_many_or_they_are_too_long() {
        for (text_bytes, count, left) in [(1, 1100, 1000), (16_256, 200, 128)] {
            let event = |seq| Event { seq, content: Some("x".repeat(text_bytes)), ..Event::default() };
            let messages =
                Vec::from_iter((1..=count).map(|seq| Received { event: event(seq), encrypted: true, refused: None }));
            let mut kept = Kept::default();
            kept.add("bob", &messages);
            kept.add("bob", &messages[messages.len() - 5..]);
            assert!(kept.messages.iter().map(|entry| entry.message.event.seq).eq(count - left + 1..=count));
        }
    }
}
