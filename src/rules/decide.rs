//! The way through the rules: permission, then the retry key, then the act itself.

use std::sync::Arc;

use super::{
    Act, Changes, Choice, Command, Decision, Effect, Entry, Halt, Item, Outcome, Person, PersonId, Room,
    limits::LISTED_ACTIVITY, names,
};
use crate::wire::{Code, Event, EventKind, Guest, ItemKind, ParticipantKind, RoomKind, Standing, Time, Visibility};

/// One command while it changes a room.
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
        let (mut changes, mut replaced) = (Changes::default(), None);
        let effect = match (self.admit(command.who.as_deref(), &command.act), &command.act, &command.who) {
            (Err(Halt::Refused(refusal)), ..) => self.posted_earlier(command)?.ok_or(refusal)?,
            (Err(halt), ..) => return Err(halt),
            (_, Act::Peek, _) => Effect::Done,
            (_, Act::Look { thread }, _) => {
                let line = self.line_of(*thread)?;
                Effect::Looked {
                    line,
                    floor: self.shown_floor(line, now),
                    typing: self.typists(None, now).take(LISTED_ACTIVITY).collect(),
                    gaps: self.gaps.clone(),
                    contended: self.contended_lines(now).collect(),
                }
            }
            (_, Act::Activity, _) => Effect::Activity(self.activity(now)),
            (_, _, None) => return Err(Code::Unauthenticated.because("Changing a room takes a token.").into()),
            (_, _, Some(who)) => {
                // A credential learns of a rename a moment after the room does.
                let member = self.members.get(&who.id).filter(|member| member.name != who.name);
                let renamed = member.map(|member| Person { name: member.name.clone(), ..Person::clone(who) });
                let who = renamed.as_ref().unwrap_or(who);
                let mut step = Step { room: self, who, now, changes, replaced };
                let effect = step.run_once_per_key(command)?;
                (changes, replaced) = (step.changes, step.replaced);
                effect
            }
        };
        let shown_line = match &effect {
            Effect::Looked { line, .. } => Some(*line),
            Effect::Held { draft, .. } => Some(draft.line),
            Effect::Floor(turn) => Some(turn.line),
            _ => None,
        };
        let outcome = Outcome {
            reader: command.who.as_ref().zip(shown_line).and_then(|(who, line)| self.reader(who, line)),
            asks: if matches!(effect, Effect::Posted { .. }) { changes.asks.clone() } else { Vec::new() },
            effect,
            replaced,
            standing: caller.and_then(|who| self.standing(who)),
            head: self.tally.head,
            agent_streak: self.tally.agent_streak,
            archived: self.tally.archived,
            paused: self.is_paused(),
            notes_seq: self.tally.notes_seq,
        };
        Ok(Decision { changes, outcome })
    }

    fn admit(&self, who: Option<&Person>, act: &Act) -> Result<(), Halt> {
        let (caller, is_hub_admin) = (who.map(|who| who.id), who.is_some_and(|who| who.is_hub_admin));
        if let Act::Resolve { draft, choice, .. } = act {
            // First, so that a guessed id says nothing about the room.
            if self.draft(*draft)?.is_none_or(|draft| Some(draft.author) != caller) {
                return Err(crate::speech::drafts::not_found().into());
            }
            if matches!(choice, Choice::StaySilent) {
                return Ok(());
            }
        }
        let settings = &self.settings;
        let is_open_to = |guest| guest == Guest::Plaza && settings.kind == RoomKind::Post;
        let public = settings.visibility == Visibility::Public && who.and_then(|who| who.guest).is_none_or(is_open_to);
        let standing = caller.and_then(|who| self.standing(who));
        let of_the_pair =
            settings.partner.is_some() && (caller == settings.partner || caller == Some(settings.creator));
        match act {
            Act::Expire(_) | Act::Settle(..) | Act::Hide(_) | Act::Seat { .. } | Act::StandDown { .. } => Ok(()),
            Act::Archive if is_hub_admin && settings.partner.is_none() => Ok(()),
            _ if of_the_pair && settings.kind.is_contact() => Ok(self.check_contact(caller.unwrap_or_default(), act)?),
            _ if standing == Some(Standing::Member) => Ok(()),
            Act::Create { .. } if self.tally.head == 0 => Ok(()),
            _ if !public && standing.is_none() && !of_the_pair => {
                Err(Code::RoomNotFound.because("There is no such room.").into())
            }
            Act::Peek | Act::Join | Act::Leave => Ok(()),
            Act::Look { .. } | Act::Activity if public => Ok(()),
            _ if public && is_hub_admin && act.is_open_to_hub_admin() => Ok(()),
            _ => Err(Code::NotAMember
                .because(format!("You are not a member of #{}. Join it first.", settings.name))
                .into()),
        }
    }
}

impl Step<'_> {
    pub fn run(&mut self, act: &Act) -> Result<Effect, Halt> {
        super::check_version("seen", act.seen(), self.room.tally.head)?;
        crate::room::gaps::check_not_lost(&self.room.gaps, "seen", act.seen())?;
        self.check_not_archived(act)?;
        act.scope_in(self.room.settings.kind).map(|scope| self.who.check_scope(scope)).transpose()?;
        act.reaches_out().then(|| self.who.check_commission(self.now)).transpose()?;
        match act {
            Act::Peek | Act::Look { .. } | Act::Activity => Ok(Effect::Done),
            Act::Show { version, coverage, hold_in } => {
                self.note_shown(*version, coverage, *hold_in);
                Ok(Effect::Done)
            }
            Act::Deal(lines) => {
                self.note_dealt(0, lines);
                Ok(Effect::Done)
            }
            Act::Create { topic, partner, .. } => Ok(self.create(topic.clone(), partner.as_ref())),
            Act::Join => self.join(),
            Act::Leave => self.leave(),
            Act::Invite(invitee) => self.invite(invitee),
            Act::Befriend { other, greeting } => self.befriend(other, greeting.clone()),
            Act::TaskMessage(message) => {
                message.content().map(|_| self.check_not_paused()).transpose()?;
                self.post_task_message(message)
            }
            Act::Complete => Ok(self.complete()),
            Act::Hide(hidden) => Ok(self.hide(*hidden)),
            Act::Wake(wake) => Ok(self.set_wake(*wake)),
            Act::Topic(topic) => self.set_topic(topic.clone()),
            Act::Remove(person) => self.remove(person),
            Act::Archive => self.archive(),
            Act::Promote(person) => self.promote(person),
            Act::Administer(wish) => Ok(self.check_admin(wish).map(|()| Effect::Done)?),
            Act::Seat { as_admin } => self.seat(*as_admin),
            Act::StandDown { for_good } => self.stand_down(*for_good),
            Act::Pause(paused) => self.set_paused(*paused),
            Act::Interrupt { agent, content, work } => self.interrupt(agent, content.as_deref(), *work),
            Act::ReportStop { cause, thread } => self.report_stop(*cause, *thread),
            Act::Notes { content, seen } => self.set_notes(content, *seen),
            Act::Say { said, thread, seen } => self.say(said, *thread, *seen),
            Act::Resolve { draft, choice, seen } => self.resolve(*draft, choice, *seen, act.fingerprint()),
            Act::Expire(asks) => self.expire(asks).inspect(|_| self.end_lapsed_typing()),
            Act::Settle(which, ending) => self.settle(*which, *ending),
            Act::TakeFloor { thread, ttl, seen } => self.take_floor(*thread, *ttl, *seen),
            Act::YieldFloor { thread } => self.yield_floor(*thread),
            Act::AwaitTurn { line, draft } => self.await_turn(*line, *draft),
            Act::StepAside(line) => Ok(self.step_aside(*line)),
            Act::Recall(draft) => self.recall(*draft),
            Act::TakeLease { resource, ttl, ask } => self.take_lease(resource, *ttl, *ask),
            Act::ReleaseLease(number) => self.release_lease(*number),
            Act::Typing { thread, stop } => self.set_typing(*thread, *stop),
        }
    }

    /// In an archived room one can still tidy up after oneself.
    fn check_not_archived(&self, act: &Act) -> Result<(), Halt> {
        let tidies = match act {
            Act::Leave | Act::Wake(_) | Act::Archive | Act::Remove(_) | Act::Hide(_) => true,
            Act::StandDown { .. } | Act::Administer(_) => true,
            Act::Expire(_) | Act::Settle(..) | Act::Show { .. } | Act::Deal(_) | Act::Recall(_) => true,
            Act::YieldFloor { .. } | Act::ReleaseLease(_) | Act::Resolve { choice: Choice::StaySilent, .. } => true,
            Act::Join => self.room.member(self.who.id).is_some(),
            _ => false,
        };
        if self.room.tally.archived && !tidies {
            let detail = format!("#{} is archived: it can only be read.", self.room.settings.name);
            return Err(Code::Archived.because(detail).into());
        }
        Ok(())
    }

    pub fn is_admin(&self) -> bool {
        self.room.member(self.who.id).is_some_and(|member| member.admin)
            || (self.who.is_hub_admin && self.room.settings.partner.is_none())
    }

    /// An event by the caller. It gets its `seq` when it is appended.
    pub fn event(&self, kind: EventKind) -> Event {
        let for_owner = self.who.mandate.as_ref().map(|mandate| mandate.owner.clone());
        Event {
            at: self.now,
            kind,
            from: self.who.name.clone(),
            from_kind: self.who.kind,
            for_owner,
            ..Event::default()
        }
    }

    pub fn hub_event(&self, kind: EventKind) -> Event {
        Event { from: names::HUB.into(), from_kind: ParticipantKind::Hub, for_owner: None, ..self.event(kind) }
    }

    pub fn append(&mut self, event: Event, speech: bool) -> Arc<Entry> {
        self.room.tally.head += 1;
        let author = (event.from_kind != ParticipantKind::Hub).then_some(self.who.id);
        let entry = Arc::new(Entry::new(Event { seq: self.room.tally.head, ..event }, author, speech));
        self.changes.entries.push(entry.clone());
        entry
    }

    pub fn notify(&mut self, who: PersonId, kind: ItemKind, entry: &Entry) {
        self.notify_about(who, kind, entry, None);
    }

    /// An event makes at most one item for anyone, so the kinds that matter most must be offered first.
    pub fn notify_about(&mut self, who: PersonId, kind: ItemKind, entry: &Entry, ask: Option<i64>) {
        let seq = entry.event.seq;
        let mut for_this_event = self.changes.items.iter().rev().take_while(|item| item.seq == seq);
        // An absent partner's items wait for their return, and a mention of someone invited until they join.
        let present = matches!(kind, ItemKind::Invitation | ItemKind::Mention)
            || self.room.member(who).is_some()
            || self.absent_partner() == Some(who);
        if present && Some(who) != entry.author && !for_this_event.any(|item| item.who == who) {
            self.changes.items.push(Item { ask, ..Item::for_event(who, kind, entry) });
        }
    }
}
