//! Leases: exclusive among themselves, and binding on nothing else.

use serde::{Deserialize, Serialize};

use crate::{
    Deadline, Effect, Halt, IdKind, PersonId, Room, RoomId,
    decide::Step,
    glob::{Paths, is_absolute},
    limits::LEASES_PER_ROOM,
    resource::entries,
    wire::{self, Code, EventKind, ItemKind, Time, plaza::Scope},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lease {
    pub number: i64,
    pub holder: PersonId,
    pub holder_name: String,
    /// A list is one lease, so that it is taken, renewed and released as a whole.
    pub resource: String,
    pub until: Time,
    /// The ask with which it ends.
    pub ask: Option<i64>,
}

impl Lease {
    pub fn show(&self, room: RoomId, room_name: &str) -> wire::Lease {
        wire::Lease {
            id: IdKind::Lease.id(room, self.number),
            room: room_name.to_owned(),
            resource: self.resource.clone(),
            holder: self.holder_name.clone(),
            until: self.until,
            ask: self.ask.map(|number| IdKind::Ask.id(room, number)),
            actions: Vec::new(),
        }
    }
}

pub fn not_found() -> wire::Refusal {
    Code::LeaseNotFound.because("This room has no lease with that id.")
}

impl Room {
    pub(crate) fn leases_at(&self, now: Time) -> impl Iterator<Item = &Lease> {
        self.leases.values().filter(move |lease| lease.until > now)
    }

    pub(crate) fn own_lease(&self, who: PersonId, resource: &str, now: Time) -> Option<&Lease> {
        self.leases_at(now).find(|lease| lease.holder == who && lease.resource == resource)
    }
}

impl Step<'_> {
    pub fn take_lease(&mut self, resource: &str, ttl: Deadline, ask: Option<i64>) -> Result<Effect, Halt> {
        if let Some(ended) = ask.map(|ask| self.current_ask(ask)).transpose()?.filter(|ask| !ask.state.is_running()) {
            let detail = format!("The ask is {}, so a lease for it would end at once.", crate::word(ended.state));
            return Err(self.refuse_about(ended, (Code::AskState, detail)).into());
        }
        let (room, me) = (&*self.room, self.who.id);
        let until = ttl.resolve("ttl", self.now)?;
        let renewed = room.own_lease(me, resource, self.now);
        let wanted = Paths::new(entries(resource));
        let is_in_the_way =
            |other: &&Lease| other.holder != me && wanted.overlap(&Paths::new(entries(&other.resource)));
        // Nothing in the way of a lease can have been taken while it was held.
        if let Some(other) = room.leases_at(self.now).filter(|_| renewed.is_none()).find(is_in_the_way) {
            let Lease { holder_name, resource: held, until, .. } = other;
            let advice = match entries(resource).chain(entries(held)).any(is_absolute) {
                true => " An absolute path may be in any copy of the project. One from its root takes less.",
                false => "",
            };
            let mut refusal = Code::Leased.because(format!("{holder_name} holds {held:?} until {until}.{advice}"));
            refusal.lease = Some(other.show(room.settings.id, &room.settings.name));
            return Err(refusal.into());
        }
        let held = room.leases_at(self.now).flat_map(|lease| entries(&lease.resource));
        let is_too_many = held.chain(entries(resource)).count() > LEASES_PER_ROOM;
        let ask = ask.or(renewed.and_then(|renewed| renewed.ask));
        let number = match renewed {
            Some(renewed) => renewed.number,
            None if is_too_many => {
                let detail = format!("The leases in a room have at most {LEASES_PER_ROOM} names and paths in all.");
                return Err(Code::LimitReached.because(detail).into());
            }
            None => room.tally.leases_made + 1,
        };
        self.room.tally.leases_made = self.room.tally.leases_made.max(number);
        let lease =
            Lease { number, holder: me, holder_name: self.who.name.clone(), resource: resource.to_owned(), until, ask };
        self.save_lease(lease.clone());
        Ok(Effect::Leased(lease))
    }

    /// Releasing one that has already ended is harmless.
    pub fn release_lease(&mut self, number: i64) -> Result<Effect, Halt> {
        if !(1..=self.room.tally.leases_made).contains(&number) {
            return Err(not_found().into());
        }
        let held_by_other = |lease: &&Lease| lease.number == number && lease.holder != self.who.id;
        let others = self.room.leases_at(self.now).find(held_by_other).cloned();
        match others {
            Some(lease) if self.is_admin() => {
                self.who.check_scope(Scope::GroupAdmin)?;
                let (member, content) = (Some(lease.holder_name), Some(lease.resource));
                let entry = self.append(wire::Event { member, content, ..self.event(EventKind::Release) }, false);
                self.notify(lease.holder, ItemKind::Mention, &entry);
            }
            Some(lease) => {
                return Err(Code::NotYours.because(format!("That lease is {}'s.", lease.holder_name)).into());
            }
            None => {}
        }
        self.end_leases(|lease| lease.number == number);
        Ok(Effect::Done)
    }

    /// A debtor who is only given more time keeps its leases. `asking` is the event that follows the earlier ask.
    pub fn carry_leases_over(&mut self, earlier: i64, asking: &wire::Event) {
        for lease in Vec::from_iter(self.room.leases_at(self.now).filter(|lease| lease.ask == Some(earlier)).cloned()) {
            if let Some(place) = asking.to.iter().position(|debtor| *debtor == lease.holder_name) {
                self.save_lease(Lease { ask: Some(self.room.tally.asks_made + 1 + place as i64), ..lease });
            }
        }
    }

    pub fn end_leases(&mut self, ends: impl Fn(&Lease) -> bool) {
        for lease in Vec::from_iter(self.room.leases_at(self.now).filter(|lease| ends(lease)).cloned()) {
            // Long ago rather than now, so that a clock which steps back cannot revive it.
            self.save_lease(Lease { until: Time::default(), ..lease });
        }
    }

    fn save_lease(&mut self, lease: Lease) {
        self.room.leases.insert(lease.number, lease.clone());
        self.room.leases.retain(|_, lease| lease.until > self.now);
        self.changes.leases.push(lease);
    }
}
