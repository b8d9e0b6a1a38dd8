use std::sync::OnceLock;

use crate::{
    Line, MAIN_LINE, PersonId,
    wire::{Event, ParticipantKind},
};

/// An event with what the hub needs beside its wire form.
#[derive(Debug)]
pub struct Entry {
    pub event: Event,
    /// None for the hub's own events.
    pub author: Option<PersonId>,
    /// A participant said something.
    pub speech: bool,
    json: OnceLock<String>,
    html: OnceLock<Box<str>>,
}

impl Entry {
    pub fn new(event: Event, author: Option<PersonId>, speech: bool) -> Self {
        Self { event, author, speech, json: OnceLock::new(), html: OnceLock::new() }
    }

    pub fn line(&self) -> Line {
        self.event.thread.unwrap_or(MAIN_LINE)
    }

    pub fn is_human_in_main_line(&self) -> bool {
        self.speech && self.event.from_kind == ParticipantKind::Human && self.line() == MAIN_LINE
    }

    /// A human's words or an open ask, which wake a member whose level is `important`.
    pub fn is_important(&self) -> bool {
        let event = &self.event;
        self.speech && (event.from_kind == ParticipantKind::Human || (!event.asks.is_empty() && event.to.is_empty()))
    }

    /// Roughly what it adds to a reply.
    pub fn size_bytes(&self) -> usize {
        let event = &self.event;
        let texts = event.content.iter().chain(&event.topic).chain(&event.condition);
        let names = event.mentions.iter().chain(&event.to).chain(&event.asks).chain(&event.choices);
        128 + texts.chain(names).map(String::len).sum::<usize>() + 256 * event.attachments.len()
    }

    /// The size of its text, if it has one that a search can find.
    pub fn searched_bytes(&self) -> Option<usize> {
        self.event.content.as_ref().filter(|_| !self.event.sealed).map(String::len)
    }

    /// Rendered once, however many pages show it.
    pub fn with_html(&self) -> Event {
        let render = |content: &String| self.html.get_or_init(|| crate::markdown::to_html(content).into()).to_string();
        Event { html: self.event.content.as_ref().filter(|_| !self.event.sealed).map(render), ..self.event.clone() }
    }

    /// Encoded once, however many sockets it goes to.
    pub fn json(&self) -> &str {
        self.json.get_or_init(|| serde_json::to_string(&self.event).expect("an event is plain data"))
    }
}
