//! What only a room's admin may do.

use crate::{
    Effect, Halt, Person, Unsettled,
    decide::Step,
    wire::{Code, Event, EventKind, Refusal, Visibility},
};

impl Step<'_> {
    pub fn set_topic(&mut self, topic: Option<String>) -> Result<Effect, Halt> {
        self.check_admin("change its topic")?;
        self.append(Event { topic, ..self.event(EventKind::Topic) }, false);
        Ok(Effect::Done)
    }

    pub fn remove(&mut self, person: &Person) -> Result<Effect, Halt> {
        self.check_admin("remove a member")?;
        if self.room.standing(person.id).is_some() {
            self.depart(person, Event { member: Some(person.name.clone()), ..self.event(EventKind::Remove) })?;
        }
        Ok(Effect::Done)
    }

    pub fn archive(&mut self) -> Result<Effect, Halt> {
        self.check_admin("archive it")?;
        if !self.room.tally.archived {
            let asks = self.room.last_unsettled(Unsettled::All, EventKind::Close)?;
            self.end_asks(asks, EventKind::Close);
            self.end_leases(|_| true);
            self.leave_all_floors(|_| true);
            self.append(self.event(EventKind::Archive), false);
            self.room.tally.archived = true;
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

    fn check_admin(&self, wish: &str) -> Result<(), Refusal> {
        if self.is_admin() {
            return Ok(());
        }
        Err(Code::NotAdmin.because(format!("Only the admin of #{} may {wish}.", self.room.settings.name)))
    }
}
