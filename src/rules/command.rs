//! What goes into the rules, and what comes out.

use std::sync::Arc;

use serde::Serialize;

use super::{Draft, Entry, KeyUse, Line, Member, Need, Person, PersonId, Thread};
use crate::wire::{ItemKind, Refusal, Seq, Standing, Visibility, Wake};

#[derive(Clone, Debug)]
pub struct Command {
    /// None for someone with no token, who can only look.
    pub who: Option<Arc<Person>>,
    pub key: Option<String>,
    pub act: Act,
}

#[derive(Clone, Debug)]
pub enum Act {
    /// Only confirms that the caller may know of the room.
    Peek,
    /// Confirms that the caller may read the room, and finds `thread`'s line.
    Look {
        thread: Seq,
    },
    Create {
        topic: Option<String>,
        visibility: Visibility,
    },
    Join,
    Leave,
    Invite(Person),
    Wake(Wake),
    Say {
        content: String,
        thread: Seq,
        seen: Seq,
    },
    Resolve {
        draft: i64,
        choice: Choice,
        seen: Seq,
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
            Act::Say { content, .. } | Act::Resolve { choice: Choice::Revise(content), .. } => Some(content),
            _ => None,
        }
    }

    pub(super) fn seen(&self) -> Seq {
        match *self {
            Act::Say { seen, .. } | Act::Resolve { seen, .. } => seen,
            _ => 0,
        }
    }
}

/// Why a command was not decided.
#[derive(Debug)]
pub enum Halt {
    Refused(Refusal),
    Needs(Need),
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
    pub head: Seq,
    pub agent_streak: i64,
    pub standing: Option<Standing>,
}

#[derive(Debug)]
pub enum Effect {
    Done,
    Looked(Line),
    /// The invitee's standing.
    Invited(Standing),
    Posted {
        seq: Seq,
        version: Seq,
        /// Absent when an earlier request posted it.
        entry: Option<Arc<Entry>>,
        unresolved: Vec<String>,
    },
    /// Others spoke in the draft's line after `seen`, last at `latest`.
    Held {
        draft: Draft,
        seen: Seq,
        latest: Seq,
    },
    /// The draft was discarded or replaced.
    Dropped(Draft),
}

/// The rows to write, all or none.
#[derive(Debug, Default)]
pub struct Changes {
    pub entries: Vec<Arc<Entry>>,
    pub members: Vec<Member>,
    pub threads: Vec<Thread>,
    pub drafts: Vec<Draft>,
    pub items: Vec<Item>,
    pub key: Option<KeyUse>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.members.is_empty() && self.drafts.is_empty() && self.key.is_none()
    }

    /// Those with a new item, or who have just changed what wakes them.
    pub fn addressed(&self) -> impl Iterator<Item = PersonId> {
        let retuned = self.members.iter().filter(|_| self.entries.is_empty()).map(|member| member.who);
        self.items.iter().map(|item| item.who).chain(retuned)
    }

    pub fn size_bytes(&self) -> usize {
        let drafts = self.drafts.iter().filter_map(|draft| draft.content.as_ref()).map(String::len);
        self.entries.iter().map(|entry| entry.size_bytes()).chain(drafts).sum::<usize>() + 64 * self.items.len()
    }
}

/// An event addressed to someone.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Item {
    pub who: PersonId,
    pub seq: Seq,
    pub kind: ItemKind,
    pub line: Line,
}
