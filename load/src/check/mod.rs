//! The history checker: a room's log against what its clients sent and were told. It does no I/O.

#[cfg(test)]
mod tests;
mod verdict;

use std::collections::HashMap;

use plenum::wire::{Event, EventKind, Seq};

pub use verdict::Verdict;
use verdict::Violation;

/// One attempt to append to a room. No two in a room may share their kind, author and content.
#[derive(Clone, Default)]
pub struct Write {
    pub kind: EventKind,
    pub author: String,
    pub content: Option<String>,
    pub thread: Option<Seq>,
    pub seen: Seq,
    pub forced: bool,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Default)]
pub enum Outcome {
    /// Acknowledged, at this `seq` if the reply gave one.
    Committed(Option<Seq>),
    /// Held or refused.
    NotPosted,
    /// No reply, or a 5xx: it may be in the log once, or not at all.
    #[default]
    Unknown,
}

/// Takes a log page by page, so that it need never be in memory whole.
pub struct Checker<'a> {
    room: &'a str,
    writes: &'a [Write],
    places: HashMap<(u8, &'a str, Option<&'a str>), usize>,
    found_at: Vec<Option<Seq>>,
    lines: HashMap<Option<Seq>, Line>,
    previous: Seq,
    verdict: Verdict,
}

impl<'a> Checker<'a> {
    pub fn new(room: &'a str, writes: &'a [Write]) -> Self {
        let keys = writes.iter().map(|write| (write.kind as u8, write.author.as_str(), write.content.as_deref()));
        let places: HashMap<_, _> = keys.zip(0..).collect();
        assert_eq!(places.len(), writes.len(), "the scenario made writes that cannot be told apart");
        let found_at = vec![None; writes.len()];
        Self { room, writes, places, found_at, lines: HashMap::new(), previous: 0, verdict: Verdict::default() }
    }

    pub fn read(&mut self, page: &[Event]) {
        self.verdict.events += page.len() as u64;
        for event in page {
            let (previous, seq) = (self.previous, event.seq);
            if seq != previous + 1 {
                self.verdict.report(self.room, Violation::OutOfSequence { previous, seq });
            }
            self.previous = seq;
            let line = self.lines.entry(event.thread).or_default();
            let place = self.places.get(&(event.kind as u8, event.from.as_str(), event.content.as_deref())).copied();
            let violation = match place {
                None => Some(Violation::NeverSent { seq }),
                Some(place) => match self.found_at[place].replace(seq) {
                    Some(earlier) => Some(Violation::Repeated { earlier, seq }),
                    None => compare(&self.writes[place], event, line),
                },
            };
            if let Some(violation) = violation {
                self.verdict.report(self.room, violation);
            }
            line.note(event);
        }
    }

    pub fn finish(self) -> Verdict {
        let mut verdict = self.verdict;
        for (write, found_at) in self.writes.iter().zip(self.found_at) {
            match write.outcome {
                Outcome::Committed(seq) => {
                    verdict.acknowledged += 1;
                    if found_at.is_none() {
                        verdict.report(self.room, Violation::Lost { author: write.author.clone(), seq });
                    }
                }
                Outcome::NotPosted => verdict.not_posted += 1,
                Outcome::Unknown => verdict.unknown += 1,
            }
        }
        verdict
    }
}

/// What is wrong with `event` as the result of `write`, given what was said before it in its `line`.
fn compare(write: &Write, event: &Event, line: &Line) -> Option<Violation> {
    let (seq, unseen) = (event.seq, line.latest_not_by(&event.from));
    match write.outcome {
        Outcome::NotPosted => Some(Violation::PostedThoughDenied { seq }),
        Outcome::Committed(Some(acknowledged)) if acknowledged != seq => Some(Violation::Moved { acknowledged, seq }),
        _ if (event.thread, event.forced) != (write.thread, write.forced) => Some(Violation::Altered { seq }),
        _ if write.content.is_some() && !write.forced && unseen > write.seen => {
            Some(Violation::Stale { seq, seen: write.seen, unseen })
        }
        _ => None,
    }
}

/// The speech so far in the main line or a thread.
#[derive(Default)]
struct Line {
    last_speaker: String,
    latest: Seq,
    latest_by_another: Seq,
}

impl Line {
    fn note(&mut self, event: &Event) {
        if event.content.is_some() {
            self.latest_by_another = self.latest_not_by(&event.from);
            self.latest = event.seq;
            self.last_speaker.clone_from(&event.from);
        }
    }

    fn latest_not_by(&self, author: &str) -> Seq {
        if author == self.last_speaker { self.latest_by_another } else { self.latest }
    }
}
