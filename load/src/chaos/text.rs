//! The run's texts, and events reduced to what the checker needs.

use std::hash::{DefaultHasher, Hash, Hasher};

use plenum::wire::Event;

use super::history::{Entry, Member, Seq, Text};
use crate::agents::Room;

/// In every text and, having no word, in nothing that the search index writes.
pub const MARK: &str = "~=~=~=~=";

pub fn content(text: Text, mentioned: Option<&String>) -> String {
    let mention = mentioned.map_or(String::new(), |name| format!(" @{name}"));
    format!("{text} {MARK} The release branch is green again.{mention}")
}

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub fn digest_of(event: &Event) -> u64 {
    let Event { seq, at, kind, from, content, thread, mentions, forced, asks, to, deadline, ask, late, .. } = event;
    digest(((seq, at, *kind as u8, from, content, thread), (mentions, forced, asks, to, deadline, ask, late)))
}

pub fn entry(room: &Room, event: &Event) -> Entry {
    let member = |name: &String| room.members.iter().position(|agent| agent.name == *name).map(|at| at as Member);
    let text = event.content.as_deref().and_then(|given| {
        let text = given.split_once(' ')?.0.parse().ok()?;
        (given == content(text, event.mentions.first())).then_some(text)
    });
    Entry {
        seq: event.seq as Seq,
        kind: event.kind,
        author: member(&event.from),
        text,
        thread: event.thread.unwrap_or(0) as Seq,
        to: event.to.first().or(event.mentions.first()).and_then(member),
        forced: event.forced,
        late: event.late,
        digest: digest_of(event),
    }
}
