//! What only a room's admin may do, or the hub's.

use crate::{
    Act, Effect, Halt, Intent, Member, Move, Person, PersonId, Unsettled,
    decide::Step,
    wire::{Code, Event, EventKind, ParticipantKind, Refusal, Visibility},
};

impl Act {
    /// In a public room, without joining it.
    pub(crate) fn is_open_to_hub_admin(&self) -> bool {
        match self {
            Act::Topic(_) | Act::Remove(_) | Act::Promote(_) | Act::Administer(_) => true,
            Act::ReleaseLease(_) | Act::Pause(_) => true,
            Act::Say { said, .. } => matches!(said.intent, Intent::Step(Move::Close, _)),
            _ => false,
        }
    }
}

impl Step<'_> {
    pub fn set_topic(&mut self, topic: Option<String>) -> Result<Effect, Halt> {
        self.check_admin("change its topic")?;
        self.append(Event { topic, ..self.event(EventKind::Topic) }, false);
        Ok(Effect::Done)
    }

    pub fn remove(&mut self, person: &Person) -> Result<Effect, Halt> {
        self.check_admin("remove a member")?;
        let is_human_admin = |member: &Member| member.admin && member.kind == ParticipantKind::Human;
        if self.who.kind == ParticipantKind::Agent && self.room.member(person.id).is_some_and(is_human_admin) {
            return Err(Code::HumansOnly.because("Only a human may remove a human who is an admin.").into());
        }
        if self.room.standing(person.id).is_some() {
            self.depart(person, Event { member: Some(person.name.clone()), ..self.event(EventKind::Remove) })?;
        }
        Ok(Effect::Done)
    }

    pub fn promote(&mut self, person: &Person) -> Result<Effect, Halt> {
        self.check_admin("make another admin")?;
        if self.room.member(person.id).is_none() {
            let detail = format!("{} is not a member of #{}. Invite them first.", person.name, self.room.settings.name);
            return Err(Code::BadInput.because(detail).into());
        }
        self.make_admin(person.id, self.event(EventKind::Promote));
        Ok(Effect::Done)
    }

    pub fn make_admin(&mut self, who: PersonId, event: Event) {
        if let Some(member) = self.room.member(who).filter(|member| !member.admin).cloned() {
            self.append(Event { member: Some(member.name.clone()), ..event }, false);
            self.save_member(Member { admin: true, ..member });
        }
    }

    pub fn archive(&mut self) -> Result<Effect, Halt> {
        self.check_admin("archive it")?;
        if !self.room.tally.archived {
            let asks = self.room.last_unsettled(Unsettled::All, EventKind::Close)?;
            self.end_asks(asks, EventKind::Close);
            self.end_leases(|_| true);
            self.leave_all_floors(|_| true);
            self.append(self.event(EventKind::Archive), false);
            (self.room.tally.archived, self.room.tally.pause_seq) = (true, 0);
        }
        Ok(Effect::Done)
    }

    /// The caller is known to be the hub's admin.
    pub fn hide(&mut self, hidden: bool) -> Effect {
        let (visibility, kind) =
            if hidden { (Visibility::Private, EventKind::Hide) } else { (Visibility::Public, EventKind::Unhide) };
        if self.room.settings.visibility != visibility {
            self.room.settings.visibility = visibility;
            self.append(self.event(kind), false);
        }
        Effect::Done
    }

    pub fn check_admin(&self, wish: &str) -> Result<(), Refusal> {
        if self.is_admin() {
            return Ok(());
        }
        Err(Code::NotAdmin.because(format!("Only an admin of #{} may {wish}.", self.room.settings.name)))
    }
}
