//! A call's way to a room, or to another participant.

use std::sync::Arc;

use serde_json::json;

use super::Call;
use crate::{
    actors::RoomHandle,
    ledger::RoomName,
    rules::{Act, Command, Effect, IdKind, Outcome, Person, PersonId, RoomId},
    wire::{Action, Code, Join, ListRooms, Read, Refusal, ReleaseLease, Request, Seq, TakeLease, plaza},
    work, writing,
};

/// A room that exists. Whether the caller may know so is for its rules to say.
pub(crate) struct Target {
    pub name: Arc<RoomName>,
    pub handle: Arc<RoomHandle>,
    reached_by: Reach,
}

/// How the caller pointed at a room, which decides what it is told if the room is private to others.
enum Reach {
    Name(String),
    /// By the id of something in it. This says that there is no such thing.
    Id(fn() -> Refusal),
}

impl Call {
    pub(crate) async fn person(&self, name: &str) -> Result<Person, Refusal> {
        self.hub.ledger.find_person(name).await?.ok_or_else(|| nobody_named(name))
    }

    pub(crate) async fn check_reachable(&self, other: PersonId) -> Result<(), Refusal> {
        let barriers = self.hub.ledger.barriers(self.me()?.id, other).await?;
        if barriers.blocked_by_me {
            Err(Code::Blocked.because("You have blocked them. Nothing was sent: `unblock` them first."))
        } else if barriers.blocked_by_them {
            Err(Code::Blocked.because("They take nothing from you. Nothing was sent."))
        } else if !barriers.they_are_present {
            Err(Code::ContactClosed.because("They have left this hub, or are suspended. Nothing was sent."))
        } else {
            Ok(())
        }
    }

    pub(crate) async fn room(&self, given: &str) -> Result<Target, Refusal> {
        let name = self.hub.find_room(given).await?.ok_or_else(|| no_such_room(given))?;
        Ok(Target { handle: self.hub.actors.room(name.id), name, reached_by: Reach::Name(given.to_owned()) })
    }

    /// The room that an id points into.
    pub(crate) async fn room_of(&self, room: RoomId, not_found: fn() -> Refusal) -> Result<Target, Refusal> {
        let name = self.hub.room_by_id(room).await?.ok_or_else(not_found)?;
        Ok(Target { handle: self.hub.actors.room(room), name, reached_by: Reach::Id(not_found) })
    }

    /// Runs a command in a room, and lets the connection's next call start as soon as it is queued.
    pub(crate) async fn command(&mut self, room: &Target, key: Option<String>, act: Act) -> Result<Outcome, Refusal> {
        // Few have any block, so nearly every send is spared the query.
        if self.credential().is_some_and(|credential| credential.has_blocks)
            && (act.reaches_out() || matches!(act, Act::Join))
            && let Some(other) = room.name.other(self.me()?.id)
        {
            Box::pin(self.check_reachable(other)).await?;
        }
        let deed = room.unlogged_deed(&act);
        let turn = if act.may_be_costly() { work::turn().await } else { None };
        let outcome = room.handle.submit_in(turn, Command { who: self.who.clone(), key, act });
        self.let_next_call_start();
        let outcome = outcome.await.map_err(|refusal| room.explain(refusal))?;
        if matches!(outcome.effect, Effect::Posted { entry: None, .. }) {
            self.note_replay();
        }
        if let Some((deed, detail)) = deed {
            Box::pin(self.record_for_owner(deed, detail)).await?;
        }
        Ok(outcome)
    }

    /// Runs a command that changes nothing, while the connection's next call waits.
    pub(crate) async fn consult(&self, room: &Target, act: Act) -> Result<Outcome, Refusal> {
        let outcome = room.handle.submit(Command { who: self.who.clone(), key: None, act });
        outcome.await.map_err(|refusal| room.explain(refusal))
    }
}

impl Target {
    /// Lets a refusal name the room, where only someone who has been in it can get that far.
    pub fn known_by_name(self) -> Self {
        Self { reached_by: Reach::Name(self.name.name.clone()), ..self }
    }

    /// Refuses a cursor that is no place in the log that `look` saw.
    pub fn check_cursor(&self, look: &Outcome, field: &str, cursor: Seq) -> Result<(), Refusal> {
        look.check_cursor(field, cursor).map_err(|refusal| self.explain(refusal))
    }

    /// A lease lasts and stands in others' way, but is in no log, from which an owner's record could show it.
    fn unlogged_deed(&self, act: &Act) -> Option<(&'static str, serde_json::Value)> {
        let RoomName { id, name, .. } = &*self.name;
        match act {
            Act::TakeLease { resource, .. } => Some((TakeLease::NAME, json!({"room": name, "resource": resource}))),
            Act::ReleaseLease(number) => {
                Some((ReleaseLease::NAME, json!({"room": name, "lease": IdKind::Lease.id(*id, *number)})))
            }
            _ => None,
        }
    }

    /// Adds the way on, which the rules know nothing of.
    fn explain(&self, refusal: Refusal) -> Refusal {
        let name = &self.name.name;
        if refusal.is(Code::RoomNotFound) {
            match &self.reached_by {
                Reach::Name(given) => no_such_room(given),
                Reach::Id(not_found) => not_found(),
            }
        } else if refusal.is(Code::NotAMember) {
            refusal.offering(Action::new("join", "Join the room", &Join::new(name)))
        } else if refusal.is(Code::InvitationPending) {
            refusal.then(plaza::body(&plaza::Open::new(name)))
        } else if refusal.is(Code::VersionAhead) {
            refusal.offering(crate::features::messages::read::latest(name))
        } else if let Some(kept) = refusal.resume_after {
            let read_on = Action::new("read_on", "Read all that follows the lost part", &Read::new(name).after(kept));
            refusal.offering(crate::features::messages::read::latest(name)).offering(read_on)
        } else {
            refusal
        }
    }
}

pub(crate) fn nobody_named(name: &str) -> Refusal {
    Code::ParticipantNotFound.because(format!("Nobody here is named {}.", writing::quoted(name)))
}

/// The same for a room that is private to others as for one that does not exist.
fn no_such_room(given: &str) -> Refusal {
    Code::RoomNotFound
        .because(format!("There is no room {} that you can see.", writing::quoted(given)))
        .offering(Action::new("rooms", "List the rooms", &ListRooms::new()))
}
