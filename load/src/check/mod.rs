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

pub fn check(room: &str, writes: &[Write], log: &[Event]) -> Verdict {
    let mut verdict = Verdict { events: log.len() as u64, ..Verdict::default() };
    let index: HashMap<_, _> = writes
        .iter()
        .enumerate()
        .map(|(place, write)| ((write.kind as u8, write.author.as_str(), write.content.as_deref()), place))
        .collect();
    assert_eq!(index.len(), writes.len(), "the scenario made writes that cannot be told apart");
    let mut found_at = vec![None; writes.len()];
    let mut lines = HashMap::<Option<Seq>, Line>::new();
    let mut previous = 0;

    for event in log {
        let seq = event.seq;
        if seq != previous + 1 {
            verdict.report(room, Violation::OutOfSequence { previous, seq });
        }
        previous = seq;
        let line = lines.entry(event.thread).or_default();
        let place = index.get(&(event.kind as u8, event.from.as_str(), event.content.as_deref())).copied();
        let violation = match place {
            None => Some(Violation::NeverSent { seq }),
            Some(place) => match found_at[place].replace(seq) {
                Some(earlier) => Some(Violation::Repeated { earlier, seq }),
                None => compare(&writes[place], event, line),
            },
        };
        if let Some(violation) = violation {
            verdict.report(room, violation);
        }
        line.note(event);
    }

    for (write, found_at) in writes.iter().zip(found_at) {
        match write.outcome {
            Outcome::Committed(seq) => {
                verdict.acknowledged += 1;
                if found_at.is_none() {
                    verdict.report(room, Violation::Lost { author: write.author.clone(), seq });
                }
            }
            Outcome::NotPosted => verdict.not_posted += 1,
            Outcome::Unknown => verdict.unknown += 1,
        }
    }
    verdict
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
struct Line<'log>(Vec<&'log Event>);

impl<'log> Line<'log> {
    /// Keeps only the last of a run by one speaker, so that a search ends within two steps.
    fn note(&mut self, event: &'log Event) {
        if event.content.is_some() {
            self.0.pop_if(|last| last.from == event.from);
            self.0.push(event);
        }
    }

    fn latest_not_by(&self, author: &str) -> Seq {
        self.0.iter().rfind(|event| event.from != author).map_or(0, |event| event.seq)
    }
}
