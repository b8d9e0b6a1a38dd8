//! What was sent and what came of it, in a few bytes for each write. The texts are made again for the check.

use std::{
    io::Write as _,
    sync::atomic::{AtomicUsize, Ordering},
};

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};
use plenum::wire::{EventKind, Seq};

use crate::{
    agents::Room,
    check::{Outcome, Verdict, Write},
    door::scan,
    drive::{Op, Reply},
};

pub const MESSAGE_BYTES: usize = 200;
/// Enough that the hub reads one page while the harness checks another.
const ROOMS_CHECKED_AT_ONCE: usize = 4;
/// ASCII that needs no escape in JSON or SQL.
const PROSE: &str = "The build on the release branch is green again after the flaky migration test was fixed. \
    I reviewed the retry logic and left two comments about timeouts, neither of which blocks the merge. Next I will \
    compare the query plans before and after the new index, write up what changed for the operators, and hand the \
    remaining checklist to whoever picks up the deployment tomorrow morning. Tell me if the order should differ.";

/// Appends a message that no other source or number gives.
pub fn push_message(out: &mut Vec<u8>, source: usize, number: usize) {
    let end = out.len() + MESSAGE_BYTES;
    let _ = write!(out, "{source}.{number} ");
    let prose = &PROSE.as_bytes()[number % (PROSE.len() - MESSAGE_BYTES)..];
    out.extend_from_slice(&prose[..end - out.len()]);
}

pub fn message(source: usize, number: usize) -> String {
    let mut bytes = Vec::with_capacity(MESSAGE_BYTES);
    push_message(&mut bytes, source, number);
    String::from_utf8(bytes).expect("a message is ASCII")
}

/// Random, as real keys are: keys in order would flatter the index.
pub fn push_key(out: &mut Vec<u8>) {
    let _ = write!(out, r#""key":"{:032x}","#, rand::random::<u128>());
}

/// Members are given by their place in the room.
#[derive(Clone, Copy)]
pub enum Speech {
    Message,
    Mention { member: u32 },
    Ask,
    Answer { thread: u32 },
}

#[derive(Clone, Copy)]
enum Fate {
    Committed(u32),
    NotPosted,
    Unknown,
}

struct Entry {
    author: u32,
    seen: u32,
    speech: Speech,
    fate: Fate,
}

/// One client's writes to one room, by number.
pub struct Journal {
    source: usize,
    entries: Vec<Entry>,
    /// The highest version that a reply gave.
    pub version: Seq,
}

impl Journal {
    pub fn new() -> Self {
        static SOURCES: AtomicUsize = AtomicUsize::new(0);
        Self { source: SOURCES.fetch_add(1, Ordering::Relaxed), entries: Vec::new(), version: 0 }
    }

    pub fn next_number(&self) -> usize {
        self.entries.len()
    }

    /// Notes a write, and appends its `seen` and `content` fields.
    pub fn push_write(&mut self, out: &mut Vec<u8>, room: &Room, author: usize, seen: Seq, speech: Speech) {
        let _ = write!(out, r#""seen":{seen},"content":""#);
        self.push_content(out, room, self.entries.len(), speech);
        out.push(b'"');
        self.entries.push(Entry { author: author as u32, seen: seen as u32, speech, fate: Fate::Unknown });
    }

    fn push_content(&self, out: &mut Vec<u8>, room: &Room, number: usize, speech: Speech) {
        if let Speech::Mention { member } = speech {
            let _ = write!(out, "@{} ", room.members[member as usize].name);
        }
        push_message(out, self.source, number);
    }

    /// Notes the hub's reply to a write.
    pub fn settle(&mut self, number: usize, is_ok: bool, body: &[u8]) -> Result<Reply> {
        let entry = self.entries.get_mut(number).ok_or_else(|| anyhow::anyhow!("a reply came to no request"))?;
        if !is_ok {
            let status = scan::first_number(body, r#""status":"#)?;
            entry.fate = if status < 500 { Fate::NotPosted } else { Fate::Unknown };
            return Ok(Reply::refused(status, body));
        }
        self.version = self.version.max(scan::last_number(body, r#""version":"#)?);
        if scan::after(body, r#""status":"#).is_some_and(|status| status.starts_with(br#""held""#)) {
            entry.fate = Fate::NotPosted;
            return Ok(Reply::Done(Op::Hold));
        }
        entry.fate = Fate::Committed(scan::first_number(body, r#""seq":"#)?.try_into()?);
        Ok(Reply::Done(Op::Send))
    }

    fn writes(&self, room: &Room) -> impl Iterator<Item = Write> {
        self.entries.iter().enumerate().map(move |(number, entry)| {
            let mut content = Vec::with_capacity(MESSAGE_BYTES);
            self.push_content(&mut content, room, number, entry.speech);
            let (kind, thread) = match entry.speech {
                Speech::Message | Speech::Mention { .. } => (EventKind::Message, None),
                Speech::Ask => (EventKind::Ask, None),
                Speech::Answer { thread } => (EventKind::Answer, Some(thread.into())),
            };
            let outcome = match entry.fate {
                Fate::Committed(seq) => Outcome::Committed(Some(seq.into())),
                Fate::NotPosted => Outcome::NotPosted,
                Fate::Unknown => Outcome::Unknown,
            };
            let (author, content) = (room.members[entry.author as usize].name.clone(), String::from_utf8(content).ok());
            Write { kind, author, content, thread, seen: entry.seen.into(), forced: false, outcome }
        })
    }
}

/// Checks each room's log against all the journals that are listed with it.
pub async fn check<'a>(journals: impl IntoIterator<Item = (&'a Room, &'a Journal)>) -> Result<Verdict> {
    let mut journals: Vec<_> = journals.into_iter().collect();
    journals.sort_by_key(|(room, _)| &room.name);
    let by_room = journals.chunk_by(|(one, _), (other, _)| one.name == other.name);
    let checks = by_room.map(|same| same[0].0.check(same.iter().flat_map(|(room, journal)| journal.writes(room))));
    let verdicts: Vec<_> = stream::iter(checks).buffer_unordered(ROOMS_CHECKED_AT_ONCE).try_collect().await?;
    let mut total = Verdict::default();
    verdicts.into_iter().for_each(|verdict| total.absorb(verdict));
    Ok(total)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn messages_are_distinct_and_of_the_stated_size() {
        let all: HashSet<_> = (0..20).flat_map(|source| (0..500).map(move |number| message(source, number))).collect();
        assert_eq!(all.len(), 20 * 500);
        assert!(all.iter().all(|message| message.len() == MESSAGE_BYTES));
    }
}
