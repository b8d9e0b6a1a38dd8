//! Friendship. Its whole state is the two standings in the pair's chat: both members, one invited, or one gone.

use crate::{
    Act, Effect, Halt, Intent, Person, PersonId, Room, Unsettled,
    decide::Step,
    other_of,
    wire::{Code, Event, EventKind, ItemKind, Refusal, RoomKind, Standing},
};

impl Room {
    pub(crate) fn other(&self, who: PersonId) -> Option<PersonId> {
        other_of(self.settings.creator, self.settings.partner, who)
    }

    /// Why `who`, one of the two in a chat or an inquiry, may not do this now.
    pub(crate) fn check_contact(&self, who: PersonId, act: &Act) -> Result<(), Refusal> {
        let standings = (self.standing(who), self.other(who).and_then(|other| self.standing(other)));
        match (act, standings) {
            (_, (Some(Standing::Member), Some(Standing::Member))) => Ok(()),
            (Act::Peek | Act::Look { .. } | Act::Activity | Act::Leave | Act::Befriend { .. }, _) => Ok(()),
            (Act::Create { .. } | Act::Show { .. } | Act::Deal(_), _) | (Act::Join, (Some(Standing::Invited), _)) => {
                Ok(())
            }
            // It looks at the standings itself.
            (Act::TaskMessage(_), _) => Ok(()),
            (Act::Join, _) if self.settings.kind == RoomKind::Inquiry => Ok(()),
            // A creditor can always take up a ball that came back.
            (Act::Say { said, .. }, (Some(Standing::Member), _)) if said.only_closes() => Ok(()),
            (Act::Say { said, .. }, (Some(Standing::Member), _)) if matches!(said.intent, Intent::Retraction(_)) => {
                Ok(())
            }
            (Act::Join, (_, Some(Standing::Invited))) => {
                Err(Code::NotYours.because("You sent this invitation. Only the one invited can accept it."))
            }
            (_, (Some(Standing::Invited), _)) => Err(Code::InvitationPending.because("Accept the invitation first.")),
            (_, (_, Some(Standing::Invited))) => {
                Err(Code::InvitationPending.because("They have not decided on your invitation yet. Nothing was sent."))
            }
            _ => Err(Code::ContactClosed.because("This contact is closed. Nothing was sent.")),
        }
    }
}

impl Step<'_> {
    pub fn befriend(&mut self, other: &Person, greeting: Option<String>) -> Result<Effect, Halt> {
        match (self.room.standing(self.who.id), self.room.standing(other.id)) {
            (Some(Standing::Member), Some(_)) => {}
            // Each has invited the other, so both have agreed.
            (Some(Standing::Invited), _) => self.accept(greeting)?,
            (mine, _) => {
                if mine.is_none() {
                    self.append(self.event(EventKind::Join), false);
                    self.set_standing(self.who, Standing::Member);
                }
                let invitation = Event { member: Some(other.name.clone()), ..self.event(EventKind::Invite) };
                self.greet(invitation, greeting, ItemKind::Invitation);
                self.set_standing(other, Standing::Invited);
            }
        }
        Ok(Effect::Invited(self.room.standing(other.id).unwrap_or(Standing::Left)))
    }

    pub fn accept(&mut self, greeting: Option<String>) -> Result<(), Halt> {
        self.hand_over_debts()?;
        self.greet(self.event(EventKind::Join), greeting, ItemKind::Contact);
        self.set_standing(self.who, Standing::Member);
        Ok(())
    }

    /// Appends an event that the other should hear of.
    fn greet(&mut self, event: Event, content: Option<String>, item: ItemKind) {
        let speech = content.is_some();
        let entry = self.append(Event { content, ..event }, speech);
        if speech {
            self.room.tally.note_speech(&entry);
        }
        if let Some(other) = self.room.other(self.who.id) {
            self.notify(other, item, &entry);
        }
    }

    /// Leaves nothing owed either way, and no invitation standing.
    pub fn close_contact(&mut self, event: Event) -> Result<(), Halt> {
        let mine = self.room.last_unsettled(Unsettled::AskedBy(self.who.id), EventKind::Close)?;
        let departure = self.depart(self.who, event)?;
        self.end_asks(mine, EventKind::Close);
        let Some(other) = self.room.other(self.who.id).and_then(|other| self.room.members.get(&other)) else {
            return Ok(());
        };
        let other = Person { id: other.who, name: other.name.clone(), ..Person::default() };
        if self.room.standing(other.id) == Some(Standing::Invited) {
            self.append(Event { member: Some(other.name.clone()), ..self.event(EventKind::Remove) }, false);
            self.set_standing(&other, Standing::Left);
        }
        self.notify(other.id, ItemKind::Contact, &departure);
        Ok(())
    }

    pub fn complete(&mut self) -> Effect {
        self.greet(self.event(EventKind::Complete), None, ItemKind::Contact);
        Effect::Done
    }
}
