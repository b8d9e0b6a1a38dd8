//! Retry keys: a request that is repeated happens once.
//!
//! A key that the room has not met is taken to be new, which saves a query on nearly every write.
//! The ledger checks that guess as it commits, and a wrong one makes the room decide again.

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::{
    Act, Choice, Command, Deadline, Effect, Halt, Intent, Need, PersonId, Room, Utterance, decide::Step,
    limits::REQUESTS_PER_KEY, room::facts::ROW_BYTES,
};
use crate::wire::{Code, DraftState, Seq, Standing, Time, Visibility, Wake};

/// Starts a key that the hub gave to a call that had none.
pub const DERIVED_KEY_PREFIX: &str = "plenum-derived-";

pub fn is_derived_key(key: &str) -> bool {
    key.starts_with(DERIVED_KEY_PREFIX)
}

/// One request made under a key. A key has several only while they are held.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct KeyUse {
    pub author: PersonId,
    pub key: String,
    pub fingerprint: i64,
    /// The event posted, if any.
    pub seq: Option<Seq>,
    /// The version that the reply gave; for a held request, its `seen`.
    pub version: Seq,
    /// The draft that stands for the request, if it did not post.
    pub draft: Option<i64>,
    /// The room guessed that the key had no earlier use.
    #[serde(skip)]
    pub guessed_new: bool,
}

impl Act {
    /// Tells requests apart, `seen` aside. It is stored, so the words below must never change.
    pub fn fingerprint(&self) -> i64 {
        let (verb, subject, text) = match self {
            Act::Peek
            | Act::Look { .. }
            | Act::Show { .. }
            | Act::Deal(_)
            | Act::AwaitTurn { .. }
            | Act::StepAside(_)
            | Act::Recall(_)
            | Act::Activity
            | Act::Typing { .. }
            | Act::Expire(_)
            | Act::Settle(..)
            | Act::Administer(_)
            | Act::Seat { .. }
            | Act::StandDown { .. }
            | Act::TakeFloor { .. } => ("unkeyed", 0, ""),
            Act::Create { topic, visibility, .. } => {
                ("create", i64::from(*visibility == Visibility::Private), topic.as_deref().unwrap_or_default())
            }
            Act::Join => ("join", 0, ""),
            Act::Befriend { other, greeting } => ("befriend", other.id, greeting.as_deref().unwrap_or_default()),
            Act::TaskMessage(message) => message.identity(),
            Act::Complete => ("complete", 0, ""),
            Act::Hide(hidden) => ("hide", i64::from(*hidden), ""),
            Act::Leave => ("leave", 0, ""),
            Act::Invite(invitee) => ("invite", invitee.id, ""),
            Act::Wake(Wake::Everything) => ("wake", 0, ""),
            Act::Wake(Wake::Items) => ("wake", 1, ""),
            Act::Wake(Wake::Important) => ("wake", 2, ""),
            Act::Topic(topic) => ("topic", 0, topic.as_deref().unwrap_or_default()),
            Act::Remove(person) => ("remove", person.id, ""),
            Act::Archive => ("archive", 0, ""),
            Act::Promote(person) => ("promote", person.id, ""),
            Act::Pause(paused) => ("pause", i64::from(*paused), ""),
            Act::Interrupt { agent, content, .. } => ("interrupt", agent.id, content.as_deref().unwrap_or_default()),
            Act::ReportStop { cause, .. } => ("stopped", cause.unwrap_or(0), ""),
            Act::Notes { content, .. } => ("notes", 0, content.as_str()),
            Act::YieldFloor { thread } => ("yield", *thread, ""),
            Act::TakeLease { resource, ttl, .. } => match *ttl {
                Deadline::InMillis(millis) => ("lease for", millis, resource.as_str()),
                Deadline::At(time) => ("lease until", time.unix_millis(), resource.as_str()),
            },
            Act::ReleaseLease(number) => ("release", *number, ""),
            Act::Say { said, thread, .. } => ("say", *thread, said.content.as_deref().unwrap_or_default()),
            Act::Resolve { draft, choice, .. } => match choice {
                Choice::Revise(content) => ("revise", *draft, content.as_str()),
                Choice::SendAsIs => ("send", *draft, ""),
                Choice::StaySilent => ("discard", *draft, ""),
                Choice::SendAnyway => ("force", *draft, ""),
            },
        };
        let mut hash = Sha256::new().chain_update(verb).chain_update(subject.to_be_bytes()).chain_update(text);
        if let Act::Say { said, .. } = self
            && (said.intent != Intent::Message || !said.attachments.is_empty())
        {
            // Text has no NUL, so it cannot pass for what follows.
            let files: Vec<&str> = said.attachments.iter().map(|file| file.id.as_str()).collect();
            hash.update(format!("\0{}", serde_json::json!([said.intent, files])));
        }
        match self {
            Act::Say { said: Utterance { choice: Some(choice), .. }, .. } => hash.update(format!("\0{choice}")),
            Act::TakeLease { ask: Some(ask), .. } => hash.update(format!("\0{ask}")),
            _ => {}
        }
        i64::from_be_bytes(*hash.finalize().first_chunk().expect("a hash is 32 bytes"))
    }
}

impl Room {
    /// The command's key, if the room would have to guess that it is new.
    pub fn unchecked_key(&self, command: &Command) -> Option<Need> {
        let id = (command.who.as_ref()?.id, command.key.clone()?);
        (!self.facts.keys.contains_key(&id)).then_some(Need::Key(id.0, id.1))
    }

    /// Someone who has left since may still learn that its request went through. That shows it only its own event.
    pub(super) fn posted_earlier(&self, command: &Command) -> Result<Option<Effect>, Halt> {
        let (Some(who), Some(key)) = (&command.who, &command.key) else { return Ok(None) };
        let unchecked = || Halt::Needs(Need::Key(who.id, key.clone()));
        let (uses, fingerprint) =
            (self.facts.keys.get(&(who.id, key.clone())).ok_or_else(unchecked)?, command.act.fingerprint());
        let same = uses.iter().find(|used| used.fingerprint == fingerprint);
        Ok(same.and_then(|used| {
            Some(Effect::Posted { seq: used.seq?, version: used.version, entry: None, unresolved: Vec::new() })
        }))
    }

    /// The earlier answer to this request, or None if it should go ahead.
    fn replay(&self, uses: &[KeyUse], act: &Act, fingerprint: i64, now: Time) -> Result<Option<Effect>, Halt> {
        if let Some(same) = uses.iter().find(|used| used.fingerprint == fingerprint) {
            let Some(number) = same.draft else {
                return Ok(Some(match (same.seq, act) {
                    (Some(seq), _) => {
                        Effect::Posted { seq, version: same.version, entry: None, unresolved: Vec::new() }
                    }
                    (None, Act::Invite(invitee)) => {
                        Effect::Invited(self.standing(invitee.id).unwrap_or(Standing::Left))
                    }
                    (None, Act::TakeLease { resource, .. }) => {
                        let ended =
                            || Code::LeaseEnded.because("The lease that this key took has ended. Use a new key.");
                        Effect::Leased(self.own_lease(same.author, resource, now).ok_or_else(ended)?.clone())
                    }
                    (None, _) => Effect::Done,
                }));
            };
            let draft = self.draft(number)?.ok_or_else(crate::speech::drafts::not_found)?;
            let credited = same.version.min(draft.seen);
            // Someone who has since read further is trying again, not repeating. Else they could never get through.
            if draft.state != DraftState::Held || act.seen() == same.version || act.seen() <= credited {
                let fate = self.fate(draft, act.seen().min(credited), now)?;
                // So is a choice that only typing or a pause held, once that has ended: there is no higher `seen` to give.
                let is_free =
                    matches!(&fate, Effect::Held { lag, typing, .. } if lag.latest <= lag.seen && typing.is_empty());
                let may_go_again = match act {
                    // A copy that was delayed must not bring back words that its author has since changed.
                    Act::Resolve { choice: Choice::Revise(words), .. } => draft.said.content.as_ref() == Some(words),
                    _ => matches!(act, Act::Resolve { .. }),
                };
                if !(is_free && !self.is_paused() && may_go_again) {
                    return Ok(Some(fate));
                }
            }
        }
        for used in uses {
            let committed = match used.draft {
                Some(number) => self.draft(number)?.is_some_and(|draft| draft.state == DraftState::Sent),
                None => true,
            };
            if committed || uses.len() >= REQUESTS_PER_KEY {
                return Err(reused().into());
            }
        }
        Ok(None)
    }
}

pub fn reused() -> crate::wire::Refusal {
    Code::KeyReused.because("You already used this `key` in this room for a different request. Use a new key.")
}

impl Step<'_> {
    pub fn run_once_per_key(&mut self, command: &Command) -> Result<Effect, Halt> {
        let Some(key) = &command.key else { return self.run(&command.act) };
        let id = (self.who.id, key.clone());
        let fingerprint = command.act.fingerprint();
        let uses = self.room.facts.keys.get(&id);
        let guessed_new = uses.is_none();
        if let Some(effect) = self.room.replay(uses.map_or(&[], Vec::as_slice), &command.act, fingerprint, self.now)? {
            return Ok(effect);
        }
        let effect = match self.run(&command.act) {
            // A refusal writes nothing, so the ledger would never check the guess.
            Err(Halt::Refused(_)) if guessed_new => return Err(Halt::Needs(Need::Key(id.0, id.1))),
            other => other?,
        };
        let (seq, version, draft) = match &effect {
            Effect::Posted { seq, version, .. } => (Some(*seq), *version, None),
            Effect::Held { draft, .. } => (None, command.act.seen(), Some(draft.number)),
            Effect::Dropped(draft) => (None, 0, Some(draft.number)),
            _ => (None, 0, None),
        };
        let used = KeyUse { author: id.0, key: key.clone(), fingerprint, seq, version, draft, guessed_new };
        self.room.facts.bytes += ROW_BYTES;
        let uses = self.room.facts.keys.entry(id).or_default();
        uses.retain(|earlier| earlier.fingerprint != fingerprint);
        uses.push(used.clone());
        self.changes.key = Some(used);
        Ok(effect)
    }
}
