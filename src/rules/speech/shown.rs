//! How far an agent has been shown each line of a room.
//!
//! A version is one number, but a reply may show one line and step over speech in another. So a `seen` counts in a
//! line only as far as the hub has shown that line.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    Dealt, Entry, Line, MAIN_LINE, Person, PersonId, Room,
    decide::Step,
    names,
    wire::{ParticipantKind, Seq},
};

/// How many lines are remembered one by one.
pub const MAX_SHOWN_LINES: usize = 128;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub who: PersonId,
    /// The highest version given to it. A higher `seen` came from elsewhere, such as a socket, and is taken on trust.
    given: Seq,
    /// For every line that is not in `lines`.
    pub all_lines: Seq,
    pub lines: BTreeMap<Line, Seq>,
    /// A thread that began by here, and is not in `lines`, counts as not shown at all.
    forgotten: Line,
    /// The last words of a human in the main line that name it.
    called: Seq,
    pub dealt: Dealt,
}

/// What a reply that gives a version has shown.
#[derive(Clone, Debug, PartialEq)]
pub enum Coverage {
    Nothing,
    Line(Line),
    /// Every line that had been shown up to `from`, but those in `skipped` and the threads begun by `forgotten`.
    Room {
        from: Seq,
        skipped: Vec<Line>,
        forgotten: Line,
    },
}

impl Shown {
    pub fn of(&self, line: Line) -> Seq {
        let unlisted = if line != MAIN_LINE && line <= self.forgotten { 0 } else { self.all_lines };
        self.lines.get(&line).copied().unwrap_or(unlisted)
    }

    /// How far the line that is furthest behind has been shown.
    pub(crate) fn everywhere(&self) -> Seq {
        self.lines.values().copied().fold(if self.forgotten == 0 { self.all_lines } else { 0 }, Seq::min)
    }

    /// Whether every version given so far is good for every line.
    pub fn is_whole(&self) -> bool {
        self.given <= self.all_lines && self.lines.is_empty() && self.forgotten == 0
    }

    /// How far `seen` counts in a line.
    pub(crate) fn credit(&self, line: Line, seen: Seq) -> Seq {
        if seen > self.given { seen } else { seen.min(self.of(line)) }
    }

    pub fn note(&mut self, version: Seq, coverage: &Coverage) {
        self.given = self.given.max(version);
        match coverage {
            Coverage::Nothing => {}
            Coverage::Line(line) if self.of(*line) >= version => {}
            Coverage::Line(line) => drop(self.lines.insert(*line, version)),
            Coverage::Room { from, skipped, forgotten } => {
                let kept = Vec::from_iter(skipped.iter().map(|&line| (line, self.of(line))));
                let is_unknown = |line: Line| line != MAIN_LINE && line <= *forgotten;
                self.all_lines = self.all_lines.max(version);
                for (_, shown) in self.lines.iter_mut().filter(|(line, shown)| **shown >= *from && !is_unknown(**line))
                {
                    *shown = version.max(*shown);
                }
                self.lines.extend(kept);
                self.forgotten = self.forgotten.max(*forgotten);
            }
        }
        let (all_lines, forgotten) = (self.all_lines, self.forgotten);
        self.lines.retain(|&line, &mut shown| shown != all_lines || (line != MAIN_LINE && line <= forgotten));
        while self.lines.len() > MAX_SHOWN_LINES
            && let Some((&oldest, _)) = self.lines.range(MAIN_LINE + 1..).next()
        {
            self.lines.remove(&oldest);
            self.forgotten = self.forgotten.max(oldest);
        }
    }
}

/// What it takes to work out what a reply vouches for. Only a member that can be held has one.
#[derive(Clone, Debug)]
pub struct Reader {
    pub shown: Shown,
    pub joined: Seq,
    /// The last speech in any thread.
    pub thread_speech: Seq,
    /// It has seen the main line at least this far, as its own words there passed the check.
    pub passed: Seq,
    main_line_words: Seq,
}

impl Reader {
    /// The last speech in the main line that bears on the thread that was looked at.
    pub fn main_line_words(&self) -> Option<Seq> {
        (self.main_line_words > 0).then_some(self.main_line_words)
    }
}

impl Room {
    pub(crate) fn reader(&self, who: &Person, line: Line) -> Option<Reader> {
        let member = self.member(who.id).filter(|_| who.kind == ParticipantKind::Agent && !self.tally.archived)?;
        let (shown, main_line_words) = (self.shown_to(who.id), self.main_line_words_over(line, who.id));
        let passed = self.passed.get(&who.id).copied().unwrap_or(0);
        Some(Reader { shown, joined: member.since, thread_speech: self.tally.thread_seq, passed, main_line_words })
    }

    /// What was said before someone joined is not theirs to read.
    pub(crate) fn shown_to(&self, who: PersonId) -> Shown {
        let mut shown = self.shown.get(&who).cloned().unwrap_or(Shown { who, ..Shown::default() });
        shown.all_lines = shown.all_lines.max(self.member(who).map_or(0, |member| member.since));
        shown
    }

    /// The last speech in the main line that bears on a loaded thread, or 0: an amendment of its first message, or
    /// a human's words since then that are not addressed to others alone.
    pub(crate) fn main_line_words_over(&self, line: Line, who: PersonId) -> Seq {
        let Some(thread) = self.facts.threads.get(&line) else { return 0 };
        let humans = self.shown.get(&who).map_or(0, |shown| shown.called).max(self.tally.human_seq);
        let amendments = thread.voices.iter().filter(|voice| voice.who != who).map(|voice| voice.amended_root);
        amendments.chain([humans]).filter(|&seq| seq > line).max().unwrap_or(0)
    }
}

impl Step<'_> {
    pub fn note_shown(&mut self, version: Seq, coverage: &Coverage, hold_in: Option<Line>) {
        self.change_shown(self.who.id, |shown| {
            shown.note(version, coverage);
            shown.dealt.last_hold = hold_in.map(|line| (line, version)).or(shown.dealt.last_hold);
        });
    }

    /// A commit's numbers are good for no more lines than the `seen` that it follows from. Models copy its `seq` too.
    pub fn pass_version_on(&mut self, seen: Seq, version: Seq, seq: Seq) {
        let shown = self.room.shown.get(&self.who.id).filter(|shown| shown.given > 0 && seen <= shown.given);
        if shown.is_some_and(|shown| version < seq || !shown.is_whole()) {
            self.note_shown(seq, &Coverage::Nothing, None);
        }
    }

    pub fn note_who_is_called(&mut self, entry: &Entry) {
        if !entry.is_human_in_main_line() {
            return;
        }
        for name in entry.event.mentions.iter().chain(&entry.event.to) {
            if let Some(&who) = self.room.by_name.get(&names::key(name)) {
                self.change_shown(who, |shown| shown.called = entry.event.seq);
            }
        }
    }

    pub fn change_shown(&mut self, who: PersonId, change: impl FnOnce(&mut Shown)) {
        let before = self.room.shown_to(who);
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            self.room.shown.insert(who, after.clone());
            self.changes.shown.push(after);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room(from: Seq, skipped: &[Line]) -> Coverage {
        Coverage::Room { from, skipped: skipped.to_vec(), forgotten: 0 }
    }

    #[test]
    fn a_version_counts_only_in_the_lines_that_were_shown() {
        let mut shown = Shown::default();
        shown.note(10, &room(0, &[]));
        assert!(shown.is_whole());
        shown.note(20, &Coverage::Line(3));
        assert_eq!([MAIN_LINE, 3, 4].map(|line| shown.credit(line, 20)), [10, 20, 10]);
        assert_eq!(shown.credit(MAIN_LINE, 21), 21);

        shown.note(30, &room(10, &[4]));
        shown.note(40, &room(30, &[]));
        assert_eq!([MAIN_LINE, 3, 4].map(|line| shown.credit(line, 40)), [40, 40, 10]);
        shown.note(40, &Coverage::Line(4));
        assert!(shown.is_whole());
    }

    #[test]
    fn a_line_that_is_forgotten_counts_as_unseen() {
        let mut shown = Shown::default();
        shown.note(10, &room(0, &[]));
        shown.note(900, &room(10, &Vec::from_iter(1..=500)));
        assert_eq!(shown.lines.len(), MAX_SHOWN_LINES);
        assert_eq!([MAIN_LINE, 1, 500, 501].map(|line| shown.credit(line, 900)), [900, 0, 10, 900]);
    }
}
