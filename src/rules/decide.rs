//! The way through the rules: permission, then the retry key, then the act itself.

use std::sync::Arc;

use super::{Act, Changes, Choice, Command, Decision, Effect, Entry, Halt, Item, Outcome, Person, PersonId, Room};
use crate::wire::{Code, Event, EventKind, ItemKind, Standing, Time, Visibility};

/// One participant's command while it changes a room.
pub(super) struct Step<'a> {
    pub room: &'a mut Room,
    pub who: &'a Person,
    pub now: Time,
    pub changes: Changes,
    pub replaced: Option<i64>,
}

impl Room {
    pub fn decide(&mut self, command: &Command, now: Time) -> Result<Decision, Halt> {
        let caller = command.who.as_ref().map(|who| who.id);
        self.admit(caller, &command.act)?;
        let (mut changes, mut replaced) = Default::default();
        let effect = match (&command.act, &command.who) {
            (Act::Peek, _) => Effect::Done,
            (Act::Look { thread }, _) => Effect::Looked(self.line_of(*thread)?),
            (_, None) => return Err(Code::Unauthenticated.because("Changing a room takes a token.").into()),
            (_, Some(who)) => {
                let mut step = Step { room: self, who, now, changes: Changes::default(), replaced: None };
                let effect = step.run_once_per_key(command)?;
                (changes, replaced) = (step.changes, step.replaced);
                effect
            }
        };
        let standing = caller.and_then(|who| self.standing(who));
        let outcome =
            Outcome { effect, replaced, standing, head: self.tally.head, agent_streak: self.tally.agent_streak };
        Ok(Decision { changes, outcome })
    }

    fn admit(&self, caller: Option<PersonId>, act: &Act) -> Result<(), Halt> {
        if let Act::Resolve { draft, choice, .. } = act {
            // First, so that a guessed id says nothing about the room.
            if self.draft(*draft)?.is_none_or(|draft| Some(draft.author) != caller) {
                return Err(super::drafts::not_found().into());
            }
            if matches!(choice, Choice::StaySilent) {
                return Ok(());
            }
        }
        let public = self.settings.visibility == Visibility::Public;
        let standing = caller.and_then(|who| self.standing(who));
        let name = &self.settings.name;
        match act {
            _ if standing == Some(Standing::Member) => Ok(()),
            Act::Create { .. } if self.tally.head == 0 => Ok(()),
            _ if !public && standing.is_none() => Err(Code::RoomNotFound.because("There is no such room.").into()),
            Act::Peek | Act::Join | Act::Leave => Ok(()),
            Act::Look { .. } if public => Ok(()),
            _ => Err(Code::NotAMember.because(format!("You are not a member of #{name}. Join it first.")).into()),
        }
    }
}

impl Step<'_> {
    pub fn run(&mut self, act: &Act) -> Result<Effect, Halt> {
        super::check_version("seen", act.seen(), self.room.tally.head)?;
        match act {
            Act::Peek | Act::Look { .. } => Ok(Effect::Done),
            Act::Create { topic, .. } => Ok(self.create(topic.clone())),
            Act::Join => self.join(),
            Act::Leave => Ok(self.leave()),
            Act::Invite(invitee) => self.invite(invitee),
            Act::Wake(wake) => Ok(self.set_wake(*wake)),
            Act::Say { content, thread, seen } => self.say(content, *thread, *seen),
            Act::Resolve { draft, choice, seen } => self.resolve(*draft, choice, *seen, act.fingerprint()),
        }
    }

    /// The next event in the log, by the caller.
    pub fn event(&self, kind: EventKind) -> Event {
        let (from, from_kind) = (self.who.name.clone(), self.who.kind);
        Event { seq: self.room.tally.head + 1, at: self.now, kind, from, from_kind, ..Event::default() }
    }

    pub fn append(&mut self, event: Event, speech: bool) -> Arc<Entry> {
        self.room.tally.head = event.seq;
        let entry = Arc::new(Entry::new(event, Some(self.who.id), speech));
        self.changes.entries.push(entry.clone());
        entry
    }

    /// An event makes at most one item for anyone, so the kinds that matter most must be offered first.
    pub fn notify(&mut self, who: PersonId, kind: ItemKind, entry: &Entry) {
        let seq = entry.event.seq;
        let mut for_this_event = self.changes.items.iter().rev().take_while(|item| item.seq == seq);
        let present = kind == ItemKind::Invitation || self.room.member(who).is_some();
        if present && Some(who) != entry.author && !for_this_event.any(|item| item.who == who) {
            self.changes.items.push(Item { who, seq, kind, line: entry.line() });
        }
    }
}
