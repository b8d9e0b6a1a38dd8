//! What clients asked and were told, and what the nodes held at the end. A record takes a few dozen bytes.

use plenum::wire::EventKind;
use serde::Serialize;

pub type Seq = u32;
/// Since the run began, by the harness's one clock.
pub type Micros = u64;
/// A place among a room's members.
pub type Member = u8;
/// The number of a text that no other write has. A draft keeps its text, and a revision has a new one.
pub type Text = u32;

/// Every client keeps to one room, so rooms are checked apart.
#[derive(Clone, Default)]
pub struct History {
    pub room: String,
    /// In the order in which they began.
    pub operations: Vec<Operation>,
    /// Each distinct event that any reply or frame showed.
    pub shown: Vec<Entry>,
    /// The final log as each node gave it, and last as a node gave it after a restart.
    pub logs: Vec<Vec<Entry>>,
    /// The asks that a node still listed as open or owed, well after their deadlines.
    pub running_asks: Vec<Seq>,
    /// The holds that waited while another had the turn.
    pub queued_for_turn: usize,
}

/// An event of the log. An ask is known by its `seq`, which is the `thread` of its steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Entry {
    pub seq: Seq,
    pub kind: EventKind,
    /// None for the hub.
    pub author: Option<Member>,
    /// None unless its content is exactly one of the run's texts.
    pub text: Option<Text>,
    /// 0 for the main line.
    pub thread: Seq,
    /// Whom it mentions, or who owes the ask.
    pub to: Option<Member>,
    pub forced: bool,
    pub late: bool,
    /// Of all the above, its time and its other fields.
    pub digest: u64,
}

/// One attempt. A retry is another.
#[derive(Clone, Debug, Serialize)]
pub struct Operation {
    pub member: Member,
    pub node: u8,
    pub by_socket: bool,
    pub start_micros: Micros,
    pub end_micros: Micros,
    pub request: Request,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Write(Write),
    Discard,
    /// Without `after`, the latest events.
    Read {
        after: Option<Seq>,
    },
    /// Lasts as long as its socket.
    Subscribe {
        after: Seq,
    },
    Poll,
    /// As a poll, with the events that mention the caller for its items.
    Next,
    /// One that appends an event with no text, unless it would change nothing.
    Step(EventKind),
    /// A read of one event, after its last amendment was acknowledged.
    Reread {
        seq: Seq,
        amended_to: Option<Text>,
    },
    /// Of these items, by a receipt.
    Ack(Box<[Seq]>),
    /// Of the room's one resource.
    Lease,
    Release {
        lease: u64,
    },
}

/// A request that may append an event.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Write {
    /// Retries share it.
    pub key: u32,
    pub kind: EventKind,
    pub text: Text,
    pub thread: Seq,
    pub seen: Seq,
    pub forced: bool,
    /// A way on from a hold.
    pub is_choice: bool,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Ok(Reply),
    /// It changed nothing, and never will.
    Failed(Cause),
    /// It may have taken effect, or may yet.
    Unknown,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Committed(Seq),
    /// Held, or dropped as a draft. Every attempt with its key has this same fate, but for a choice that a pause held.
    NotPosted,
    /// `is_to_the_end`: the hub said that nothing follows.
    Events {
        seqs: Vec<Seq>,
        is_to_the_end: bool,
    },
    /// Without `reply` items, which stand for several events. `is_whole`: none was left for another page.
    Items {
        seqs: Box<[Seq]>,
        is_whole: bool,
    },
    /// `until_micros` is the earliest time at which it may run out.
    Leased {
        lease: u64,
        until_micros: Micros,
    },
    Text(Option<Text>),
    Done,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The node could not be reached, or a request that changes nothing got no reply.
    NoService,
    /// An error's `code`.
    Refused(Box<str>),
}

impl Request {
    pub fn name(&self) -> &'static str {
        match self {
            Request::Write(write) => match write.kind {
                EventKind::Ask => "ask",
                EventKind::Claim => "claim",
                EventKind::Answer => "answer",
                EventKind::Decline => "decline",
                EventKind::Close => "close",
                EventKind::Correction => "correct",
                _ => "send",
            },
            Request::Discard => "discard",
            Request::Read { .. } | Request::Reread { .. } => "read",
            Request::Next => "next",
            Request::Step(EventKind::Retraction) => "retract",
            Request::Step(EventKind::Join | EventKind::Leave) => "join, leave",
            Request::Step(_) => "pause, resume",
            Request::Subscribe { .. } => "subscribe",
            Request::Poll => "inbox",
            Request::Ack(_) => "ack",
            Request::Lease => "lease",
            Request::Release { .. } => "release",
        }
    }

    /// What is known of it while there is no reply.
    pub fn unanswered(&self) -> Outcome {
        match self {
            Request::Read { .. }
            | Request::Reread { .. }
            | Request::Subscribe { .. }
            | Request::Poll
            | Request::Next => Outcome::Failed(Cause::NoService),
            _ => Outcome::Unknown,
        }
    }
}

impl Operation {
    /// The write and its `seq`, if the hub said that it had committed.
    pub fn acknowledged(&self) -> Option<(&Write, Seq)> {
        match (&self.request, &self.outcome) {
            (Request::Write(write), Outcome::Ok(Reply::Committed(seq))) => Some((write, *seq)),
            _ => None,
        }
    }

    pub fn refusal(&self) -> Option<&str> {
        match &self.outcome {
            Outcome::Failed(Cause::Refused(code)) => Some(code),
            _ => None,
        }
    }
}

impl History {
    /// The log as Postgres has it.
    pub fn log(&self) -> &[Entry] {
        self.logs.last().map_or(&[], Vec::as_slice)
    }

    pub fn entry(&self, seq: Seq) -> Option<&Entry> {
        let log = self.log();
        log.binary_search_by_key(&seq, |entry| entry.seq).ok().map(|place| &log[place])
    }
}
