//! Coming and going.

use std::sync::Arc;

use crate::{
    Effect, Entry, Halt, Intent, Member, Person, PersonId, Unsettled,
    decide::Step,
    limits::MEMBERS_PER_ROOM,
    wire::{Code, Event, EventKind, ItemKind, Refusal, RoomKind, Standing, Wake},
};

impl Step<'_> {
    pub fn create(&mut self, topic: Option<String>, partner: Option<&Person>) -> Effect {
        if self.room.tally.head == 0 {
            // A friend is not a member until it has accepted.
            let partner = partner.filter(|_| self.room.settings.kind != RoomKind::Chat);
            let member = partner.map(|partner| partner.name.clone());
            self.append(Event { topic, member, ..self.event(EventKind::Create) }, false);
            [self.who].into_iter().chain(partner).for_each(|person| self.set_standing(person, Standing::Member));
        }
        Effect::Done
    }

    pub fn join(&mut self) -> Result<Effect, Halt> {
        match self.room.standing(self.who.id) {
            Some(Standing::Member) => return Ok(Effect::Done),
            Some(_) if self.room.settings.kind == RoomKind::Chat => {
                self.accept(None)?;
                return Ok(Effect::Done);
            }
            Some(_) => {}
            None => self.check_space()?,
        }
        self.append(self.event(EventKind::Join), false);
        self.set_standing(self.who, Standing::Member);
        Ok(Effect::Done)
    }

    pub fn leave(&mut self) -> Result<Effect, Halt> {
        let event = match self.room.standing(self.who.id) {
            Some(Standing::Member) => self.event(EventKind::Leave),
            Some(_) => self.event(EventKind::DeclineInvitation),
            None => return Ok(Effect::Done),
        };
        if self.room.settings.kind.is_contact() {
            self.close_contact(event)?;
        } else {
            self.depart(self.who, event)?;
        }
        Ok(Effect::Done)
    }

    /// Nobody is left waiting on someone who has gone.
    pub fn depart(&mut self, person: &Person, event: Event) -> Result<Arc<Entry>, Halt> {
        // To decline an invitation is to decline the ask that came with it.
        let ending = if event.kind == EventKind::DeclineInvitation { EventKind::Decline } else { EventKind::Fail };
        let debts = self.room.last_unsettled(Unsettled::OwedBy(person.id), ending)?;
        let departure = self.append(event, false);
        self.set_standing(person, Standing::Left);
        self.end_asks(debts, ending);
        self.free_all_of(person.id);
        Ok(departure)
    }

    fn free_all_of(&mut self, holder: PersonId) {
        self.end_leases(|lease| lease.holder == holder);
        self.leave_all_floors(|who| who == holder);
        Vec::from_iter(self.room.typing.keys().copied()).into_iter().for_each(|line| self.stop_typing(line, holder));
    }

    /// The caller was suspended or, `for_good`, retired.
    pub fn stand_down(&mut self, for_good: bool) -> Result<Effect, Halt> {
        let debts = self.room.last_unsettled(Unsettled::OwedBy(self.who.id), EventKind::Fail)?;
        if for_good {
            let own = self.room.last_unsettled(Unsettled::AskedBy(self.who.id), EventKind::Close)?;
            self.end_asks(own, EventKind::Close);
        }
        self.end_asks(debts, EventKind::Fail);
        self.free_all_of(self.who.id);
        Ok(Effect::Done)
    }

    /// The hub makes the caller a member, as someone who may decide that has arranged.
    pub fn seat(&mut self, as_admin: bool) -> Result<Effect, Halt> {
        if self.room.member(self.who.id).is_none() {
            self.check_space()?;
            self.append(Event { member: Some(self.who.name.clone()), ..self.hub_event(EventKind::Add) }, false);
            self.set_standing(self.who, Standing::Member);
        }
        if as_admin {
            self.make_admin(self.who.id, self.hub_event(EventKind::Promote));
        }
        Ok(Effect::Done)
    }

    pub fn invite(&mut self, invitee: &Person) -> Result<Effect, Halt> {
        if self.room.settings.partner.is_some() {
            return Err(Code::DirectRoom
                .because("This room is for two. Make a private room or a group for more.")
                .into());
        }
        if let Some(standing) = self.room.standing(invitee.id) {
            return Ok(Effect::Invited(standing));
        }
        self.check_space()?;
        let entry = self.append(Event { member: Some(invitee.name.clone()), ..self.event(EventKind::Invite) }, false);
        self.set_standing(invitee, Standing::Invited);
        self.notify(invitee.id, ItemKind::Invitation, &entry);
        Ok(Effect::Invited(Standing::Invited))
    }

    /// In a direct room, nothing new can be said to one who has left. What was said can still be amended or settled.
    pub(crate) fn check_someone_listens(&self, intent: &Intent) -> Result<(), Refusal> {
        let is_new = matches!(intent, Intent::Message | Intent::Sealed | Intent::Ask(_));
        if is_new && self.absent_partner().is_some() {
            return Err(Code::ContactClosed.because(
                "They have left this direct room, and only they can come back. Nothing was sent. \
                 Mention them in a room that you share.",
            ));
        }
        Ok(())
    }

    /// The other of a direct room, while they have left it.
    pub(crate) fn absent_partner(&self) -> Option<PersonId> {
        let other = self.room.other(self.who.id).filter(|_| self.room.settings.kind == RoomKind::Direct);
        other.filter(|&other| self.room.member(other).is_none())
    }

    pub fn set_wake(&mut self, wake: Wake) -> Effect {
        if let Some(member) = self.room.member(self.who.id).filter(|member| member.wake != wake) {
            self.save_member(Member { wake, ..member.clone() });
        }
        Effect::Done
    }

    fn check_space(&self) -> Result<(), Refusal> {
        if self.room.members.len() < MEMBERS_PER_ROOM {
            return Ok(());
        }
        Err(Code::LimitReached.because(format!("A room has at most {MEMBERS_PER_ROOM} members and invitations.")))
    }

    pub fn set_standing(&mut self, person: &Person, standing: Standing) {
        self.save_member(Member {
            who: person.id,
            name: person.name.clone(),
            kind: person.kind,
            formerly: person.formerly.clone(),
            is_absent: person.is_absent,
            standing,
            since: self.room.tally.head,
            admin: person.id == self.room.settings.creator && self.room.settings.partner.is_none(),
            wake: Wake::default(),
        });
    }

    pub fn save_member(&mut self, member: Member) {
        self.room.put_member(member.clone());
        self.changes.members.push(member);
    }
}
