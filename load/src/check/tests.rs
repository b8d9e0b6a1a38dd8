use super::{Violation::*, *};

/// Each test takes a good history and breaks one thing. The write at index `i` made the event with `seq` `i + 1`.
#[derive(Default)]
struct History {
    writes: Vec<Write>,
    log: Vec<Event>,
}

impl History {
    /// 1 alice creates, 2 alice speaks, 3 bob joins, 4 bob speaks.
    fn good() -> Self {
        let mut history = Self::default();
        history.commit(Write { kind: EventKind::Create, author: "alice".into(), ..Write::default() });
        history.commit(message("alice", "one", 0));
        history.commit(Write { kind: EventKind::Join, author: "bob".into(), ..Write::default() });
        history.commit(message("bob", "two", 2));
        history
    }

    fn commit(&mut self, write: Write) {
        let seq = self.append(&write);
        self.writes.push(Write { outcome: Outcome::Committed(write.content.as_ref().map(|_| seq)), ..write });
    }

    fn append(&mut self, write: &Write) -> Seq {
        self.log.push(Event {
            seq: self.log.len() as Seq + 1,
            kind: write.kind,
            from: write.author.clone(),
            content: write.content.clone(),
            thread: write.thread,
            forced: write.forced,
            ..Event::default()
        });
        self.log.len() as Seq
    }

    fn verdict(&self) -> Verdict {
        let mut checker = Checker::new("room", &self.writes);
        self.log.chunks(3).for_each(|page| checker.read(page));
        checker.finish()
    }
}

fn message(author: &str, content: &str, seen: Seq) -> Write {
    Write { author: author.into(), content: Some(content.into()), seen, ..Write::default() }
}

fn violations_after(change: impl FnOnce(&mut History)) -> Vec<Violation> {
    let mut history = History::good();
    change(&mut history);
    history.verdict().examples.into_iter().map(|example| example.violation).collect()
}

fn lost(author: &str, seq: Seq) -> Violation {
    Lost { author: author.into(), seq: Some(seq) }
}

#[test]
fn a_good_history_passes_and_is_counted() {
    let mut history = History::good();
    history.writes.push(Write { outcome: Outcome::NotPosted, ..message("alice", "held", 2) });
    history.writes.extend([message("bob", "unanswered and absent", 4), message("bob", "unanswered but there", 4)]);
    history.append(&message("bob", "unanswered but there", 4));
    assert_eq!(history.verdict().to_string(), "passed: 5 events; writes 4 acknowledged, 1 not posted, 2 unknown");
}

#[test]
fn an_acknowledged_write_must_be_there() {
    assert_eq!(violations_after(|history| history.log.truncate(3)), [lost("bob", 4)]);
    let join = Lost { author: "bob".into(), seq: None };
    assert_eq!(violations_after(|history| history.log.truncate(2)), [join, lost("bob", 4)]);
}

#[test]
fn a_write_is_there_once_even_if_it_was_never_answered() {
    for outcome in [Outcome::Committed(Some(4)), Outcome::Unknown] {
        let found = violations_after(|history| {
            history.writes[3].outcome = outcome;
            history.append(&message("bob", "two", 2));
        });
        assert_eq!(found, [Repeated { earlier: 4, seq: 5 }]);
    }
}

#[test]
fn a_write_is_at_the_seq_it_was_given() {
    let found = violations_after(|history| history.writes[3].outcome = Outcome::Committed(Some(2)));
    assert_eq!(found, [Moved { acknowledged: 2, seq: 4 }]);
}

#[test]
fn a_write_keeps_its_author_content_and_kind() {
    let expected = [NeverSent { seq: 4 }, lost("bob", 4)];
    assert_eq!(violations_after(|history| history.log[3].from = "alice".into()), expected);
    assert_eq!(violations_after(|history| history.log[3].content = Some("two ".into())), expected);
    assert_eq!(violations_after(|history| history.log[3].kind = EventKind::Leave), expected);
}

#[test]
fn the_hub_cannot_excuse_a_write_by_moving_or_forcing_it() {
    assert_eq!(violations_after(|history| history.log[3].thread = Some(2)), [Altered { seq: 4 }]);
    assert_eq!(violations_after(|history| history.log[3].forced = true), [Altered { seq: 4 }]);
}

#[test]
fn seq_starts_at_one_with_no_gap_or_repeat() {
    for seq in [3, 5] {
        let found = violations_after(|history| {
            history.log[3].seq = seq;
            history.writes[3].outcome = Outcome::Committed(Some(seq));
        });
        assert_eq!(found, [OutOfSequence { previous: 3, seq }]);
    }
    let found = violations_after(|history| drop((history.log.remove(0), history.writes.remove(0))));
    assert_eq!(found, [OutOfSequence { previous: 0, seq: 2 }]);
}

#[test]
fn nothing_is_there_that_nobody_sent() {
    assert_eq!(violations_after(|history| drop(history.writes.remove(3))), [NeverSent { seq: 4 }]);
    assert_eq!(violations_after(|history| drop(history.writes.remove(2))), [NeverSent { seq: 3 }]);
}

#[test]
fn what_was_held_or_refused_is_not_there() {
    let found = violations_after(|history| history.writes[3].outcome = Outcome::NotPosted);
    assert_eq!(found, [PostedThoughDenied { seq: 4 }]);
}

#[test]
fn no_message_passes_unseen_speech_even_behind_its_authors_own() {
    let found = violations_after(|history| {
        history.commit(message("alice", "three", 3));
        history.commit(message("alice", "four", 3));
        history.writes[5].outcome = Outcome::Unknown;
    });
    assert_eq!(found, [Stale { seq: 5, seen: 3, unseen: 4 }, Stale { seq: 6, seen: 3, unseen: 4 }]);
}

#[test]
fn own_speech_other_lines_and_forcing_are_not_stale() {
    let found = violations_after(|history| {
        history.commit(message("bob", "after my own", 2));
        history.commit(Write { thread: Some(2), ..message("alice", "in a thread", 2) });
        history.commit(message("bob", "past the thread", 2));
        history.commit(Write { forced: true, ..message("alice", "anyway", 2) });
    });
    assert_eq!(found, []);
}

#[test]
fn a_thread_is_checked_too() {
    let found = violations_after(|history| {
        history.commit(Write { thread: Some(2), ..message("alice", "first", 4) });
        history.commit(Write { thread: Some(2), ..message("bob", "second", 4) });
    });
    assert_eq!(found, [Stale { seq: 6, seen: 4, unseen: 5 }]);
}

#[test]
fn every_violation_is_counted_and_a_few_are_kept() {
    let mut history = History::good();
    (0..30).for_each(|number| history.commit(message("alice", &number.to_string(), 0)));
    let mut verdict = History::good().verdict();
    verdict.absorb(history.verdict());
    verdict.absorb(history.verdict());
    assert_eq!((verdict.violations, verdict.examples.len()), (60, 10));
}
