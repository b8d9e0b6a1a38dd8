use std::sync::OnceLock;

use super::{Line, MAIN_LINE, PersonId};
use crate::wire::Event;

/// An event with what the hub needs beside its wire form.
#[derive(Debug)]
pub struct Entry {
    pub event: Event,
    /// None for the hub's own events.
    pub author: Option<PersonId>,
    /// A participant said something.
    pub speech: bool,
    json: OnceLock<String>,
}

impl Entry {
    pub fn new(event: Event, author: Option<PersonId>, speech: bool) -> Self {
        Self { event, author, speech, json: OnceLock::new() }
    }

    pub fn line(&self) -> Line {
        self.event.thread.unwrap_or(MAIN_LINE)
    }

    /// Roughly what it adds to a reply.
    pub fn size_bytes(&self) -> usize {
        let names: usize = self.event.mentions.iter().map(String::len).sum();
        128 + names + self.event.content.as_ref().or(self.event.topic.as_ref()).map_or(0, String::len)
    }

    /// Encoded once, however many sockets it goes to.
    pub fn json(&self) -> &str {
        self.json.get_or_init(|| serde_json::to_string(&self.event).expect("an event is plain data"))
    }
}
