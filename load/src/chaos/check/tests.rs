//! One good history, and each way of spoiling it.

use plenum::wire::EventKind::{self, *};

use super::{Findings, Violation, Violation::*, check};
use crate::chaos::history::*;

const ASKER: Member = 0;
const ANN: Member = 1;
const BEN: Member = 2;

/// Makes a history in which one thing happens after another.
#[derive(Default)]
struct Story {
    operations: Vec<Operation>,
    log: Vec<Entry>,
    shown: Vec<Entry>,
    texts: Text,
}

impl Story {
    /// A room in which two have spoken.
    fn new() -> Self {
        let mut story = Self::default();
        story.append(Entry { kind: Create, author: Some(ASKER), ..Entry::default() });
        story.say(ANN, Message, 0);
        story.say(BEN, Message, 0);
        story
    }

    fn note(&mut self, member: Member, request: Request, outcome: Outcome) {
        let start_micros = 10 * self.operations.len() as Micros;
        self.operations.push(Operation {
            member,
            node: 0,
            by_socket: false,
            start_micros,
            end_micros: start_micros + 5,
            request,
            outcome,
        });
    }

    fn append(&mut self, entry: Entry) -> Seq {
        self.log.push(Entry { seq: self.head() + 1, ..entry });
        self.head()
    }

    fn head(&self) -> Seq {
        self.log.len() as Seq
    }

    fn last(&mut self) -> &mut Entry {
        self.log.last_mut().unwrap()
    }

    /// By one who has seen everything.
    fn write(&mut self, kind: EventKind, thread: Seq) -> Write {
        self.texts += 1;
        Write { key: self.texts, kind, text: self.texts, thread, seen: self.head(), ..Write::default() }
    }

    fn attempt(&mut self, member: Member, write: Write, outcome: Outcome) {
        self.note(member, Request::Write(write), outcome);
    }

    /// Without a word to its author.
    fn store(&mut self, member: Member, Write { kind, text, thread, forced, .. }: Write) -> Seq {
        self.append(Entry { kind, author: Some(member), text: Some(text), thread, forced, ..Entry::default() })
    }

    fn commit(&mut self, member: Member, write: Write) -> Seq {
        let seq = self.store(member, write);
        self.attempt(member, write, Outcome::Ok(Reply::Committed(seq)));
        seq
    }

    fn say(&mut self, member: Member, kind: EventKind, thread: Seq) -> Seq {
        let write = self.write(kind, thread);
        self.commit(member, write)
    }

    fn mention(&mut self) -> Seq {
        self.say(ANN, Message, 0);
        self.last().to = Some(ASKER);
        self.head()
    }

    fn expire(&mut self, ask: Seq) -> Seq {
        self.append(Entry { kind: Expire, thread: ask, ..Entry::default() })
    }

    fn events(&mut self, request: Request, seqs: &[Seq]) {
        self.note(ANN, request, Outcome::Ok(Reply::Events { seqs: seqs.into(), is_to_the_end: true }));
    }

    fn poll(&mut self, seqs: &[Seq]) {
        self.note(ASKER, Request::Poll, Outcome::Ok(Reply::Items { seqs: seqs.into(), is_whole: true }));
    }

    fn ack(&mut self, seqs: &[Seq], outcome: Outcome) {
        self.note(ASKER, Request::Ack(seqs.into()), outcome);
    }

    fn lease(&mut self, member: Member, lease: u64, until_micros: Micros) {
        self.note(member, Request::Lease, Outcome::Ok(Reply::Leased { lease, until_micros }));
    }

    fn history(self) -> History {
        History { operations: self.operations, shown: self.shown, logs: vec![self.log; 3], ..History::default() }
    }
}

const HELD: Outcome = Outcome::Ok(Reply::NotPosted);

fn refused(code: &str) -> Outcome {
    Outcome::Failed(Cause::Refused(code.into()))
}

#[track_caller]
fn assert_history(history: &History, expected: &[Violation]) {
    let mut findings = Findings::default();
    check(history, &mut findings);
    assert_eq!(Vec::from_iter(findings.0.keys().copied()), expected, "{findings}");
}

#[track_caller]
fn assert_finds<T>(expected: &[Violation], tell: impl FnOnce(&mut Story) -> T) {
    let mut story = Story::new();
    tell(&mut story);
    assert_history(&story.history(), expected);
}

#[test]
fn a_good_history_passes_whatever_became_of_its_unknown_writes() {
    assert_finds(&[], |story| {
        let (vanished, unanswered, retried) =
            (story.write(Message, 0), story.write(Message, 0), story.write(Message, 0));
        [vanished, unanswered, retried].into_iter().for_each(|write| story.attempt(ANN, write, Outcome::Unknown));
        story.store(ANN, unanswered);
        story.events(Request::Read { after: None }, &[2, 3]);
        story.commit(ANN, retried);

        let stale = Write { seen: 1, ..story.write(Message, 0) };
        story.attempt(BEN, stale, HELD);
        story.commit(BEN, Write { key: 100, seen: 0, forced: true, ..stale });
        let stale = Write { seen: 1, ..story.write(Message, 0) };
        story.attempt(ANN, stale, HELD);
        story.commit(ANN, Write { key: 101, seen: story.head(), ..stale });

        let (answered, expired) = (story.say(ASKER, Ask, 0), story.say(ASKER, Ask, 0));
        story.say(ANN, Claim, answered);
        let too_late = story.write(Claim, answered);
        story.attempt(BEN, too_late, refused("already_claimed"));
        let items = [story.say(ANN, Answer, answered), story.expire(expired), story.say(BEN, Answer, expired)];
        story.last().late = true;
        story.say(ASKER, Close, expired);
        story.poll(&items);
        story.ack(&items, Outcome::Unknown);
        story.poll(&items);
        story.ack(&items, Outcome::Ok(Reply::Done));
        story.poll(&[]);

        story.lease(ANN, 1, Micros::MAX);
        story.note(ANN, Request::Release { lease: 1 }, Outcome::Unknown);
        let soon = 10 * story.operations.len() as Micros + 8;
        story.lease(BEN, 2, soon);
        story.lease(ANN, 3, Micros::MAX);
        story.lease(ANN, 3, Micros::MAX);

        story.events(Request::Subscribe { after: 0 }, &[1, 2]);
        story.events(Request::Subscribe { after: 2 }, &Vec::from_iter(3..=story.head()));
        story.events(Request::Read { after: Some(story.head()) }, &[]);
        story.shown = story.log.clone();
    });
}

#[test]
fn a_lost_write() {
    assert_finds(&[LostWrite], |story| story.shown = vec![story.log.pop().unwrap()]);
    assert_finds(&[LostWrite, BrokenLog], |story| story.log.remove(1));
    assert_finds(&[LostWrite], |story| {
        story.log.pop();
        story.say(ANN, Message, 0)
    });
    assert_finds(&[LostWrite], |story| {
        let item = [story.mention()];
        story.poll(&item);
        story.ack(&item, Outcome::Ok(Reply::Done));
        story.poll(&item);
    });
}

#[test]
fn a_duplicate() {
    assert_finds(&[Duplicate], |story| {
        let write = story.write(Message, 0);
        story.attempt(ANN, write, Outcome::Unknown);
        story.store(ANN, write);
        story.commit(ANN, write)
    });
    assert_finds(&[Duplicate], |story| {
        let item = story.mention();
        story.poll(&[item, item]);
    });
}

#[test]
fn a_refused_write_in_the_log() {
    let unsent = Outcome::Failed(Cause::NoService);
    for outcomes in [vec![HELD], vec![refused("busy"), unsent], vec![Outcome::Unknown, HELD]] {
        assert_finds(&[RefusedWriteInLog], |story| {
            let write = story.write(Message, 0);
            outcomes.into_iter().for_each(|outcome| story.attempt(ANN, write, outcome));
            story.store(ANN, write)
        });
    }
}

#[test]
fn an_event_that_nobody_sent() {
    assert_finds(&[BrokenLog], |story| story.store(ANN, Write { text: 99, ..Write::default() }));
    assert_finds(&[BrokenLog], |story| story.last().author = Some(ANN));
}

#[test]
fn a_stale_send_that_committed_unforced() {
    let stale = |story: &mut Story| Write { seen: 2, ..story.write(Message, 0) };
    assert_finds(&[StaleSend], |story| {
        let write = stale(story);
        story.commit(ANN, write)
    });
    assert_finds(&[StaleSend], |story| {
        story.say(ANN, Message, 0);
        let write = stale(story);
        story.attempt(ANN, write, Outcome::Unknown);
        story.store(ANN, write)
    });
    assert_finds(&[StaleSend], |story| story.last().forced = true);
    // One's own speech holds nothing.
    assert_finds(&[], |story| {
        let write = stale(story);
        story.commit(BEN, write)
    });
}

#[test]
fn two_readers_disagreeing() {
    assert_finds(&[ReadersDisagree, ReadOfUncommitted], |story| {
        story.shown = vec![story.log[1], Entry { digest: 7, ..story.log[1] }];
    });
    let mut history = Story::new().history();
    history.logs[1].pop();
    assert_history(&history, &[ReadersDisagree]);
}

#[test]
fn a_read_of_something_never_committed() {
    assert_finds(&[ReadOfUncommitted], |story| story.shown.push(Entry { seq: 4, text: Some(9), ..story.log[1] }));
    assert_finds(&[ReadOfUncommitted], |story| story.poll(&[4]));
}

#[test]
fn a_stale_read() {
    assert_finds(&[StaleRead], |story| story.events(Request::Read { after: None }, &[1, 2]));
    assert_finds(&[StaleRead], |story| story.events(Request::Read { after: Some(2) }, &[]));
    assert_finds(&[StaleRead], |story| {
        let item = story.mention();
        story.poll(&[]);
        story.poll(&[item]);
    });
    // It began before the acknowledgement came.
    assert_finds(&[], |story| {
        story.operations[1].end_micros += 10;
        story.events(Request::Read { after: None }, &[1, 2]);
    });
}

#[test]
fn a_skip_or_step_back() {
    for seqs in [&[1, 3][..], &[2, 3], &[1, 2, 2, 3], &[1, 2, 1, 2, 3], &[1, 2]] {
        assert_finds(&[SkipOrStepBack], |story| story.events(Request::Subscribe { after: 0 }, seqs));
    }
    assert_finds(&[SkipOrStepBack], |story| story.events(Request::Read { after: None }, &[1, 3]));
}

#[test]
fn a_lost_inbox_item() {
    assert_finds(&[LostInboxItem], |story| {
        let (_, second) = (story.mention(), story.mention());
        story.poll(&[second]);
    });
    assert_finds(&[LostInboxItem], |story| {
        let ask = story.say(ASKER, Ask, 0);
        story.expire(ask);
        story.poll(&[]);
    });
}

#[test]
fn two_winners_of_a_claim() {
    let race = |story: &mut Story| {
        let ask = story.say(ASKER, Ask, 0);
        story.say(ANN, Claim, ask);
        story.say(ASKER, Close, ask);
        story.say(BEN, Claim, ask)
    };
    assert_finds(&[TwoWinners], race);
    assert_finds(&[LostWrite, TwoWinners], |story| (race(story), story.log.pop()));
}

#[test]
fn two_winners_of_a_lease() {
    assert_finds(&[TwoWinners], |story| {
        story.lease(ANN, 1, Micros::MAX);
        story.lease(BEN, 2, Micros::MAX);
        story.note(ANN, Request::Release { lease: 1 }, Outcome::Ok(Reply::Done));
    });
}

#[test]
fn an_ask_that_ended_twice() {
    for kinds in [[Answer, Expire], [Expire, Expire], [Expire, Answer], [Close, Expire], [Answer, Decline], [Close; 2]]
    {
        assert_finds(&[AskEndedTwiceOrNever], |story| {
            let (ask, mut items) = (story.say(ASKER, Ask, 0), Vec::new());
            for kind in kinds {
                match kind {
                    Close => _ = story.say(ASKER, kind, ask),
                    Expire => items.push(story.expire(ask)),
                    _ => items.push(story.say(ANN, kind, ask)),
                }
            }
            story.poll(&items);
        });
    }
}

#[test]
fn an_ask_that_never_ended() {
    assert_finds(&[AskEndedTwiceOrNever], |story| story.say(ASKER, Ask, 0));
    let mut story = Story::new();
    let ask = story.say(ASKER, Ask, 0);
    story.say(ASKER, Close, ask);
    assert_history(&History { running_asks: vec![ask], ..story.history() }, &[AskEndedTwiceOrNever]);
}

#[test]
fn a_wrong_refusal() {
    assert_finds(&[WrongRefusal], |story| story.note(ANN, Request::Discard, refused("draft_not_found")));
}

#[test]
fn speech_in_a_pause_or_from_outside_is_found() {
    for (bar, lift) in [(Pause, Resume), (Leave, Join)] {
        let step = |story: &mut Story, kind| story.append(Entry { kind, author: Some(ANN), ..Entry::default() });
        assert_finds(&[BarredSpeech], |story| (step(story, bar), story.say(ANN, Message, 0)));
        assert_finds(&[], |story| (step(story, bar), step(story, lift), story.say(ANN, Message, 0)));
    }
    assert_finds(&[WrongRefusal], |story| story.note(ANN, Request::Poll, refused("not_a_member")));
}

#[test]
fn an_old_text_after_its_amendment_is_a_stale_read() {
    let reread = Request::Reread { seq: 2, amended_to: None };
    assert_finds(&[StaleRead], |story| story.note(ANN, reread, Outcome::Ok(Reply::Text(Some(1)))));
}

#[test]
fn only_a_send_whose_key_is_unspent_may_replace_a_later_draft() {
    for (retried, expected) in [(refused("not_a_member"), &[][..]), (HELD, &[WrongRefusal])] {
        assert_finds(expected, |story| {
            for kind in [Leave, Join] {
                story.append(Entry { kind, author: Some(ANN), ..Entry::default() });
            }
            let (late, next) = (story.write(Message, 0), story.write(Message, 0));
            story.attempt(ANN, late, Outcome::Unknown);
            story.attempt(ANN, late, retried.clone());
            story.attempt(ANN, next, HELD);
            story.note(ANN, Request::Discard, refused("draft_resolved"));
        });
    }
}

#[test]
fn only_a_choice_that_a_pause_held_may_post_after_its_key_was_held() {
    let both = [RefusedWriteInLog, WrongRefusal];
    for (is_choice, is_paused, expected) in [(true, true, &[][..]), (false, true, &both), (true, false, &both)] {
        assert_finds(expected, |story| {
            let write = Write { is_choice, ..story.write(Message, 0) };
            story.attempt(ANN, write, Outcome::Unknown);
            story.attempt(ANN, write, HELD);
            for kind in [Pause, Resume].into_iter().filter(|_| is_paused) {
                story.append(Entry { kind, author: Some(ASKER), ..Entry::default() });
            }
            story.store(ANN, write);
            story.note(ANN, Request::Discard, refused("draft_resolved"));
        });
    }
}
