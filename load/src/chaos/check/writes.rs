//! The final log against every attempt to write to it.

use std::collections::{HashMap, HashSet};

use plenum::wire::EventKind;

use super::{Report, Violation::*};
use crate::chaos::history::{Entry, History, Member, Operation, Outcome, Reply, Request, Seq, Text};

/// All attempts to post one text in one place.
#[derive(Default)]
struct Attempts {
    /// Of the unforced ones that may have committed.
    most_seen: Option<Seq>,
    may_be_forced: bool,
}

pub fn check(history: &History, report: Report) {
    for operation in &history.operations {
        if let Some((write, seq)) = operation.acknowledged()
            && history.entry(seq).is_none_or(|entry| entry.text != Some(write.text))
        {
            report(LostWrite, format_args!("{operation} was acknowledged as {seq}, and is not there"));
        }
    }
    let attempts = attempts(history);
    let (mut places, mut lines, mut previous) = (HashMap::new(), HashMap::<Seq, Line>::new(), 0);
    for entry @ &Entry { seq, kind, author, text, thread, forced, .. } in history.log() {
        if seq != previous + 1 {
            report(BrokenLog, format_args!("event {seq} comes after {previous}"));
        }
        previous = seq;
        use EventKind::{Create, Expire, Join, Leave, Pause, Promote, Resume, Retraction};
        if matches!(kind, Create | Join | Leave | Promote | Pause | Resume | Retraction | Expire) {
            continue;
        }
        if let Some(earlier) = text.and_then(|text| places.insert(text, seq)) {
            report(Duplicate, format_args!("event {seq} repeats {earlier}"));
        }
        let line = lines.entry(thread).or_default();
        let unseen = line.latest_not_by(author);
        let is_held_if_stale = !matches!(kind, EventKind::Decline | EventKind::Close);
        match text.zip(author).and_then(|(text, author)| attempts.get(&(text, author, kind as u8, thread))) {
            None => report(BrokenLog, format_args!("event {seq} is nothing that its author sent")),
            Some(Attempts { most_seen: None, may_be_forced: false }) => {
                report(RefusedWriteInLog, format_args!("event {seq} was only ever held or refused"));
            }
            Some(Attempts { may_be_forced, .. }) if forced => {
                if !may_be_forced {
                    report(StaleSend, format_args!("event {seq} says `forced`, and nobody forced it"));
                }
            }
            Some(Attempts { most_seen, .. }) => {
                let seen = most_seen.unwrap_or(0);
                if is_held_if_stale && unseen > seen {
                    report(StaleSend, format_args!("event {seq}, sent at seen {seen}, passed speech at {unseen}"));
                }
            }
        }
        line.note(entry);
    }
}

fn attempts(history: &History) -> HashMap<(Text, Member, u8, Seq), Attempts> {
    let writes = history.operations.iter().filter_map(|operation| match &operation.request {
        Request::Write(write) => Some((write, operation)),
        _ => None,
    });
    let held = writes.clone().filter(|(_, operation)| matches!(operation.outcome, Outcome::Ok(Reply::NotPosted)));
    let held_keys: HashSet<_> = held.map(|(write, _)| write.key).collect();
    let mut all = HashMap::<_, Attempts>::new();
    for (write, operation) in writes {
        let attempts = all.entry((write.text, operation.member, write.kind as u8, write.thread)).or_default();
        let may_have_committed = match operation.outcome {
            Outcome::Ok(Reply::Committed(_)) => true,
            Outcome::Unknown => !held_keys.contains(&write.key) || came_after_a_pause(history, operation),
            _ => false,
        };
        match (may_have_committed, write.forced) {
            (true, true) => attempts.may_be_forced = true,
            (true, false) => attempts.most_seen = attempts.most_seen.max(Some(write.seen)),
            (false, _) => {}
        }
    }
    all
}

/// A choice that a pause held is a new attempt once that has ended. So a copy that a node was sitting on may still post.
pub fn came_after_a_pause(history: &History, operation: &Operation) -> bool {
    let (Request::Write(write), Outcome::Unknown) = (&operation.request, &operation.outcome) else { return false };
    let mut later = history.log().iter().skip(write.seen as usize);
    write.is_choice
        && later.any(|entry| entry.kind == EventKind::Resume)
        && later.any(|entry| entry.text == Some(write.text))
}

/// The speech so far in the main line or a thread.
#[derive(Default)]
struct Line {
    last_speaker: Option<Member>,
    latest: Seq,
    latest_by_another: Seq,
}

impl Line {
    fn note(&mut self, entry: &Entry) {
        let latest_by_another = self.latest_not_by(entry.author);
        *self = Line { last_speaker: entry.author, latest: entry.seq, latest_by_another };
    }

    fn latest_not_by(&self, author: Option<Member>) -> Seq {
        if author == self.last_speaker { self.latest_by_another } else { self.latest }
    }
}
