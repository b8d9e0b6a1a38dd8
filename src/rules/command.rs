//! What goes into the rules, and what comes out.

use std::sync::Arc;

use serde::Serialize;

use super::{
    Ask, Coverage, Deadline, Draft, Entry, Floor, KeyUse, Lag, Lease, Line, Member, Need, Person, PersonId, Reader,
    Shown, Turn, Typing, Utterance, VoiceChange,
};
use crate::wire::{self, ItemKind, Refusal, Seq, Standing, Visibility, Wake};

#[derive(Clone, Debug)]
pub struct Command {
    /// None for someone with no token, who can only look.
    pub who: Option<Arc<Person>>,
    pub key: Option<String>,
    pub act: Act,
}

impl Command {
    pub fn expire(asks: Vec<i64>) -> Self {
        Self { who: Some(Arc::new(Person::hub())), key: None, act: Act::Expire(asks) }
    }
}

#[derive(Clone, Debug)]
pub enum Act {
    /// Only confirms that the caller may know of the room.
    Peek,
    /// Confirms that the caller may read the room, and finds `thread`'s line.
    Look {
        thread: Seq,
    },
    /// Records that a reply gives this version, and what it shows.
    Show {
        version: Seq,
        coverage: Coverage,
        /// The line of the hold that the reply is.
        hold_in: Option<Line>,
    },
    /// Records how far the caller has taken in each of these lines.
    Deal(Vec<(Line, Seq)>),
    Activity,
    Create {
        topic: Option<String>,
        visibility: Visibility,
        partner: Option<Person>,
    },
    Join,
    Leave,
    Invite(Person),
    /// In a pair's chat: invites the other, or accepts if the other has invited already.
    Befriend {
        other: Person,
        greeting: Option<String>,
    },
    /// In a pair's chat, by one who cannot resolve a draft.
    TaskMessage(super::TaskMessage),
    /// Ends a round of a chat.
    Complete,
    /// The hub's admin makes a post private to those who took part, or public again.
    Hide(bool),
    Wake(Wake),
    Topic(Option<String>),
    Remove(Person),
    Archive,
    Promote(Person),
    /// Only confirms that the caller is an admin here, for something that is done outside the rules.
    Administer(&'static str),
    /// The hub's own, in the caller's name: makes it a member.
    Seat {
        as_admin: bool,
    },
    /// The hub's own, in the name of one who was suspended or retired: ends all that others may wait for.
    StandDown {
        for_good: bool,
    },
    Pause(bool),
    Interrupt {
        agent: Person,
        content: Option<String>,
        work: Option<Seq>,
    },
    ReportStop {
        cause: Option<Seq>,
        thread: Seq,
    },
    Notes {
        content: String,
        seen: Seq,
    },
    Say {
        said: Utterance,
        thread: Seq,
        seen: Seq,
    },
    Resolve {
        draft: i64,
        choice: Choice,
        seen: Seq,
    },
    /// The hub's own: expires those of these asks that are overdue, and ends typing that has lapsed.
    Expire(Vec<i64>),
    /// The hub's own: ends as many of these asks as fit in a commit, each with an event of this kind.
    Settle(super::Unsettled, wire::EventKind),
    TakeFloor {
        thread: Seq,
        ttl: Deadline,
        seen: Seq,
    },
    YieldFloor {
        thread: Seq,
    },
    /// Takes the caller's turn in a line, or a place in its queue: for a held `draft`, or else to hear the line's news.
    AwaitTurn {
        line: Line,
        draft: Option<i64>,
    },
    /// The caller has stopped waiting, or is done with its turn, in a line or in all. It keeps its place in a queue.
    StepAside(Option<Line>),
    /// What has become of one of the caller's drafts.
    Recall(i64),
    /// `resource` is normalized.
    TakeLease {
        resource: String,
        ttl: Deadline,
        ask: Option<i64>,
    },
    ReleaseLease(i64),
    Typing {
        thread: Seq,
        stop: bool,
    },
}

/// The four ways on from a hold.
#[derive(Clone, Debug)]
pub enum Choice {
    Revise(String),
    SendAsIs,
    StaySilent,
    SendAnyway,
}

impl Act {
    pub fn content(&self) -> Option<&str> {
        match self {
            Act::Say { said, .. } => said.content.as_deref(),
            Act::Resolve { choice: Choice::Revise(content), .. } => Some(content),
            Act::Befriend { greeting, .. } => greeting.as_deref(),
            Act::Interrupt { content, .. } => content.as_deref(),
            Act::Notes { content, .. } => Some(content),
            Act::TaskMessage(message) => message.content(),
            _ => None,
        }
    }

    pub(super) fn seen(&self) -> Seq {
        match *self {
            Act::Say { seen, .. } | Act::Resolve { seen, .. } | Act::TakeFloor { seen, .. } => seen,
            _ => 0,
        }
    }
}

/// Why a command was not decided.
#[derive(Debug)]
pub enum Halt {
    Refused(Refusal),
    Needs(Need),
    /// This command of the hub's own must go first, such as one that expires an ask.
    After(Box<Command>),
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        Halt::Refused(refusal)
    }
}

#[derive(Debug)]
pub struct Decision {
    pub changes: Changes,
    pub outcome: Outcome,
}

/// What the caller may be told, once the changes are durable.
#[derive(Debug)]
pub struct Outcome {
    pub effect: Effect,
    /// The draft that gave way to this command.
    pub replaced: Option<i64>,
    /// The asks that a post made or moved.
    pub asks: Vec<Ask>,
    pub head: Seq,
    pub archived: bool,
    pub paused: bool,
    pub notes_seq: Seq,
    pub agent_streak: i64,
    pub standing: Option<Standing>,
    /// For a look, a hold or a floor, if the caller can be held here.
    pub reader: Option<Reader>,
}

#[derive(Debug)]
pub enum Effect {
    Done,
    Looked {
        line: Line,
        floor: Option<wire::Floor>,
        /// In every line.
        typing: Vec<wire::Typist>,
        gaps: Vec<super::Gap>,
        /// The lines whose news is handed out in turns.
        contended: Vec<Line>,
    },
    Floor(Turn),
    Leased(Lease),
    Activity(wire::Activity),
    /// The invitee's standing.
    Invited(Standing),
    Posted {
        seq: Seq,
        version: Seq,
        /// Absent when an earlier request posted it.
        entry: Option<Arc<Entry>>,
        unresolved: Vec<String>,
    },
    /// Others spoke in the draft's line, or the humans in `typing` are typing.
    Held {
        draft: Draft,
        lag: Lag,
        typing: Vec<String>,
    },
    /// The draft was discarded or replaced.
    Dropped(Draft),
}

/// The rows to write, all or none.
#[derive(Debug, Default)]
pub struct Changes {
    pub entries: Vec<Arc<Entry>>,
    pub members: Vec<Member>,
    pub voices: Vec<VoiceChange>,
    pub drafts: Vec<Draft>,
    pub items: Vec<Item>,
    pub asks: Vec<Ask>,
    pub floors: Vec<Floor>,
    pub leases: Vec<Lease>,
    pub typing: Vec<Typing>,
    pub shown: Vec<Shown>,
    pub key: Option<KeyUse>,
    /// Who spoke after the other, in a chat or an inquiry.
    pub replier: Option<PersonId>,
    /// Those who wait for a floor should ask again.
    pub floor_moved: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        // Voices, items and asks change only along with something else.
        self.entries.is_empty()
            && self.members.is_empty()
            && self.shown.is_empty()
            && !self.has_activity()
            && self.key.is_none()
    }

    /// It appends agents' messages to the main line, and makes no draft, ask or lease.
    pub fn is_only_messages(&self) -> bool {
        let is_message = |entry: &Arc<Entry>| {
            entry.event.kind == wire::EventKind::Message
                && entry.event.thread.is_none()
                && !entry.is_human_in_main_line()
        };
        !self.has_activity() && self.asks.is_empty() && !self.entries.is_empty() && self.entries.iter().all(is_message)
    }

    pub fn has_activity(&self) -> bool {
        self.drafts.len() + self.floors.len() + self.leases.len() + self.typing.len() > 0
    }

    /// Those with a new item, or who have just changed what wakes them.
    pub fn addressed(&self) -> impl Iterator<Item = PersonId> {
        let retuned = self.members.iter().filter(|_| self.entries.is_empty()).map(|member| member.who);
        self.items.iter().map(|item| item.who).chain(retuned)
    }

    /// Roughly what it takes to write. A row with indexes of its own counts as much as a long text.
    pub fn size_bytes(&self) -> usize {
        const ROW_BYTES: usize = 512;
        let rows = self.items.len() + self.asks.len();
        let drafts = self.drafts.iter().filter_map(|draft| draft.said.content.as_ref()).map(String::len);
        self.entries.iter().map(|entry| entry.size_bytes()).chain(drafts).sum::<usize>() + ROW_BYTES * rows
    }
}

/// An event addressed to someone, or word that their draft may go on.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Item {
    pub who: PersonId,
    pub seq: Seq,
    pub kind: ItemKind,
    pub line: Line,
    pub ask: Option<i64>,
    pub draft: Option<i64>,
    pub holds: Option<i32>,
}

impl Item {
    pub(crate) fn for_event(who: PersonId, kind: ItemKind, entry: &Entry) -> Self {
        Self { who, seq: entry.event.seq, kind, line: entry.line(), ask: None, draft: None, holds: None }
    }
}
