//! The parts of a room that are too many to keep loaded. A rule that lacks one says so, and is run again with it.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Deserialize;

use crate::{
    Act, Ask, Command, Draft, Halt, Intent, KeyUse, Line, MAIN_LINE, PersonId, Room, Thread, Unsettled,
    limits::ASKS_PER_COMMIT,
    wire::{Code, EventKind, Seq},
};

/// Past this, a room forgets its facts and loads again those still in use.
const MAX_CACHED_BYTES: usize = 2 << 20;
pub(crate) const ROW_BYTES: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Need {
    /// An event, and the thread that it is in or would start.
    Event(Seq),
    Draft(i64),
    Key(PersonId, String),
    /// An ask, and its thread.
    Ask(i64),
    /// All of them, or one more than a commit ends.
    Unsettled(Unsettled),
}

/// An event without its text.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Gist {
    pub seq: Seq,
    pub line: Line,
    pub author: Option<PersonId>,
    pub speech: bool,
    pub kind: EventKind,
    pub sealed: bool,
    pub mentions: Vec<String>,
    /// For a correction or a retraction, the event that was first said.
    pub original: Option<Seq>,
}

impl Gist {
    pub(crate) fn root(&self) -> Seq {
        if self.line == MAIN_LINE { self.seq } else { self.line }
    }
}

/// What the ledger had for some needs.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Found {
    pub events: Vec<Gist>,
    pub threads: Vec<Thread>,
    pub drafts: Vec<Draft>,
    pub keys: Vec<KeyUse>,
    pub asks: Vec<Ask>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Facts {
    pub events: HashMap<Seq, Gist>,
    pub threads: HashMap<Seq, Thread>,
    pub drafts: HashMap<i64, Option<Draft>>,
    pub keys: HashMap<(PersonId, String), Vec<KeyUse>>,
    pub asks: BTreeMap<i64, Ask>,
    /// Numbers that were looked up. One that is not in `asks` was skipped by a restore.
    pub sought_asks: HashSet<i64>,
    /// Those of which `asks` has every one.
    pub all_unsettled: HashSet<Unsettled>,
    /// Only grows, so it overstates what is held.
    pub bytes: usize,
}

impl Room {
    /// `found` must be as new as the room: nothing that it decided may still be on its way to the ledger.
    pub fn learn(&mut self, needs: Vec<Need>, found: Found) {
        self.facts.bytes += ROW_BYTES * (needs.len() + found.keys.len() + found.asks.len());
        self.facts.asks.extend(found.asks.into_iter().map(|ask| (ask.number, ask)));
        for need in needs {
            match need {
                Need::Event(_) => {}
                Need::Ask(number) => drop(self.facts.sought_asks.insert(number)),
                Need::Unsettled(which) if self.loaded_of(which).len() > ASKS_PER_COMMIT => {}
                Need::Unsettled(which) => drop(self.facts.all_unsettled.insert(which)),
                Need::Draft(number) => drop(self.facts.drafts.insert(number, None)),
                Need::Key(who, key) => drop(self.facts.keys.insert((who, key), Vec::new())),
            }
        }
        let facts = &mut self.facts;
        facts.threads.extend(found.threads.into_iter().map(|thread| (thread.root, thread)));
        for gist in found.events {
            if gist.speech && gist.line == MAIN_LINE && gist.original.is_none() {
                facts.threads.entry(gist.seq).or_insert_with(|| Thread::new(gist.seq, gist.author));
            }
            facts.bytes += gist.mentions.iter().map(String::len).sum::<usize>();
            facts.events.insert(gist.seq, gist);
        }
        for draft in found.drafts {
            facts.bytes += draft.said.content.as_ref().map_or(0, String::len);
            facts.drafts.insert(draft.number, Some(draft));
        }
        for used in found.keys {
            facts.keys.entry((used.author, used.key.clone())).or_default().push(used);
        }
    }

    pub fn is_overfull(&self) -> bool {
        self.facts.bytes > MAX_CACHED_BYTES
    }

    /// Safe only while everything decided is durable.
    pub fn forget(&mut self) {
        self.facts = Facts::default();
    }

    /// What `command` will probably lack, so that one query can serve a whole queue.
    pub fn likely_needs(&self, command: &Command) -> Vec<Need> {
        let halts = match &command.act {
            Act::Say { said, thread, .. } => {
                let subject = match said.intent {
                    Intent::Step(_, number) => self.ask(number).err(),
                    _ => self.line_of(*thread).err(),
                };
                let replaced = command.who.as_ref().and_then(|who| self.open_drafts.get(&(who.id, *thread)));
                vec![subject, replaced.and_then(|&number| self.draft(number).err())]
            }
            Act::Look { thread } => vec![self.line_of(*thread).err()],
            Act::Resolve { draft, .. } => vec![self.draft(*draft).err()],
            Act::Expire(numbers) => numbers.iter().map(|&number| self.ask(number).err()).collect(),
            _ => Vec::new(),
        };
        let needs =
            halts.into_iter().filter_map(|halt| if let Some(Halt::Needs(need)) = halt { Some(need) } else { None });
        needs.chain(self.unchecked_key(command)).collect()
    }

    pub(crate) fn gist(&self, seq: Seq) -> Result<&Gist, Halt> {
        if !(1..=self.tally.head).contains(&seq) || self.gaps.iter().any(|gap| gap.skips(seq)) {
            let detail = format!("#{} has no event {seq}.", self.settings.name);
            return Err(Code::MessageNotFound.because(detail).into());
        }
        self.facts.events.get(&seq).ok_or(Halt::Needs(Need::Event(seq)))
    }

    /// The line that a reply to `thread` goes in, which is then loaded.
    pub(crate) fn line_of(&self, thread: Seq) -> Result<Line, Halt> {
        if thread == MAIN_LINE || self.facts.threads.contains_key(&thread) {
            return Ok(thread);
        }
        let gist = self.gist(thread)?;
        if let Some(original) = gist.original.filter(|_| gist.line == MAIN_LINE) {
            return self.line_of(original);
        }
        if !gist.speech && gist.line == MAIN_LINE {
            let detail = format!("Event {thread} is not a message, so it cannot start a thread.");
            return Err(Code::BadInput.because(detail).into());
        }
        Ok(gist.root())
    }

    pub(crate) fn draft(&self, number: i64) -> Result<Option<&Draft>, Halt> {
        self.facts.drafts.get(&number).map(Option::as_ref).ok_or(Halt::Needs(Need::Draft(number)))
    }
}
