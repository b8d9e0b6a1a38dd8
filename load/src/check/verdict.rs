//! What the checker looked at, and what it found.

use std::fmt;

use plenum::wire::Seq;
use serde::Serialize;

const MAX_EXAMPLES: usize = 10;

#[derive(Default, Serialize)]
pub struct Verdict {
    pub events: u64,
    pub acknowledged: u64,
    pub not_posted: u64,
    pub unknown: u64,
    pub violations: u64,
    /// The first few violations.
    pub(super) examples: Vec<Example>,
}

#[derive(Serialize)]
pub(super) struct Example {
    room: String,
    #[serde(flatten)]
    pub violation: Violation,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Violation {
    OutOfSequence { previous: Seq, seq: Seq },
    NeverSent { seq: Seq },
    Repeated { earlier: Seq, seq: Seq },
    Moved { acknowledged: Seq, seq: Seq },
    Altered { seq: Seq },
    PostedThoughDenied { seq: Seq },
    Stale { seq: Seq, seen: Seq, unseen: Seq },
    Lost { author: String, seq: Option<Seq> },
}

impl Verdict {
    pub(super) fn report(&mut self, room: &str, violation: Violation) {
        self.violations += 1;
        if self.examples.len() < MAX_EXAMPLES {
            self.examples.push(Example { room: room.to_owned(), violation });
        }
    }

    pub fn absorb(&mut self, other: Verdict) {
        self.events += other.events;
        self.acknowledged += other.acknowledged;
        self.not_posted += other.not_posted;
        self.unknown += other.unknown;
        self.violations += other.violations;
        self.examples.extend(other.examples);
        self.examples.truncate(MAX_EXAMPLES);
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { events, acknowledged, not_posted, unknown, violations, examples } = self;
        match violations {
            0 => write!(f, "passed")?,
            _ => write!(f, "FAILED with {violations} violations")?,
        }
        write!(f, ": {events} events; writes {acknowledged} acknowledged, {not_posted} not posted, {unknown} unknown")?;
        examples.iter().try_for_each(|Example { room, violation }| write!(f, "\n  {room}: {violation}"))
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OutOfSequence { previous, seq } => write!(f, "event {seq} comes after {previous}"),
            Self::NeverSent { seq } => write!(f, "event {seq} is nothing that its author sent"),
            Self::Repeated { earlier, seq } => write!(f, "event {seq} repeats {earlier}"),
            Self::Moved { acknowledged, seq } => write!(f, "event {seq} was acknowledged as {acknowledged}"),
            Self::Altered { seq } => write!(f, "event {seq} has another `thread` or `forced` than was sent"),
            Self::PostedThoughDenied { seq } => write!(f, "event {seq} was held or refused"),
            Self::Stale { seq, seen, unseen } => {
                write!(f, "event {seq}, sent at seen {seen}, passed speech at {unseen}")
            }
            Self::Lost { author, seq: Some(seq) } => write!(f, "{author:?}'s write, acknowledged as {seq}, is missing"),
            Self::Lost { author, seq: None } => write!(f, "{author:?}'s acknowledged write is missing"),
        }
    }
}
