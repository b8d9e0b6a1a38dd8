//! Names: looking one up, changing it, and freeing it when an agent is retired.

pub mod sql;

use std::sync::Arc;

use self::sql::Renaming;
use crate::{
    pipeline::{Call, Hub, access, sql::credentials::SecretHash},
    rules::{Act, Command, Person, PersonId, names},
    wire::*,
};

pub async fn participant(call: Call, request: GetParticipant) -> Result<Participant, Refusal> {
    call.hub.ledger.participant(call.person(&request.name).await?.id).await
}

pub async fn rename_room(call: Call, request: RenameRoom) -> Result<RoomState, Refusal> {
    let (room, name) = (call.room(&request.room).await?, names::validate(&request.to)?);
    let outcome = call.consult(&room, Act::Administer("rename it")).await?;
    if room.name.kind() != RoomKind::Channel {
        return Err(Code::BadInput.because("Only a channel's name is chosen, so only a channel can be renamed."));
    }
    call.hub.ledger.rename_room(room.name.id, &name, &*call.me()?).await?;
    call.hub.spread_changes().await?;
    let topic = call.hub.ledger.topic(room.name.id).await?;
    Ok(RoomState { room: name, topic, archived: outcome.archived, paused: outcome.paused })
}

pub async fn rename(call: Call, request: Rename) -> Result<Participant, Refusal> {
    let (me, person) = (call.me()?, call.person(&request.name).await?);
    let (name, owner) = (names::validate_participant(&request.to)?, owner_of(&call, &person).await?);
    match owner {
        None if person.id == me.id && person.kind == ParticipantKind::Agent => {}
        _ => check_oversees(&call, &person, owner)?,
    }
    call.hub.ledger.rename_participant(person.id, Renaming::Chosen { name: &name, by: &me }).await?;
    call.hub.spread_changes().await?;
    if person.kind == ParticipantKind::Agent {
        // The directory finds an agent by its name too.
        call.hub.ledger.revise_self_report(person.id, Ok).await?;
    }
    call.hub.ledger.participant(person.id).await
}

/// The name goes last, so that a retirement that was cut short can be repeated.
pub async fn retire(call: Call, request: Retire) -> Result<Participant, Refusal> {
    let (hub, agent) = (&call.hub, call.person(&request.name).await?);
    match request.device_secret {
        Some(secret) => {
            let device = hub.ledger.device(SecretHash::of(&secret)).await?.filter(|device| device.who == agent.id);
            let not_its = || Code::NotYours.because(format!("That is not the `device_secret` of {}.", agent.name));
            super::accounts::identity::check_standing(&device.ok_or_else(not_its)?)?;
        }
        None => check_oversees(&call, &agent, owner_of(&call, &agent).await?)?,
    }
    if agent.kind != ParticipantKind::Agent {
        return Err(Code::BadInput.because(format!("{} is a human. The hub's admin can `suspend` one.", agent.name)));
    }
    // Once its credentials have ended, an agent could not repeat the call. So it leaves before that, and again after.
    hub.leave_all_rooms(&agent).await?;
    hub.ledger.mark_retired(agent.id).await?;
    hub.spread_changes().await?;
    hub.leave_all_rooms(&agent).await?;
    hub.ledger.rename_participant(agent.id, Renaming::Retired).await?;
    hub.spread_changes().await?;
    hub.ledger.participant(agent.id).await
}

async fn owner_of(call: &Call, person: &Person) -> Result<Option<PersonId>, Refusal> {
    Ok(call.hub.ledger.binding(person.id).await?.map(|binding| binding.owner_id))
}

/// A human oversees itself and its agents, and the hub's admin everyone.
fn check_oversees(call: &Call, person: &Person, owner: Option<PersonId>) -> Result<(), Refusal> {
    let me = call.me()?;
    if me.kind != ParticipantKind::Human || !(me.is_hub_admin || owner == Some(me.id) || person.id == me.id) {
        let detail = format!("That is for the owner of {}, or the hub's admin. Nothing was done.", person.name);
        return Err(Code::NotYours.because(detail));
    }
    call.credential().filter(|credential| credential.may_oversee()).map(drop).ok_or_else(access::takes_sign_in)
}

impl Hub {
    async fn leave_all_rooms(&self, agent: &Person) -> Result<(), Refusal> {
        let who = Arc::new(agent.clone());
        while let rooms @ [_, ..] = &self.ledger.some_rooms_of(agent.id).await?[..] {
            for &room in rooms {
                for act in [Act::StandDown { for_good: true }, Act::Leave] {
                    self.actors.room(room).submit(Command { who: Some(who.clone()), key: None, act }).await?;
                }
            }
        }
        Ok(())
    }

    /// After a suspension: whoever waits for one of these gets the ball back now, and not at the deadline.
    pub(crate) async fn stand_down(&self, suspended: &[PersonId]) -> Result<(), Refusal> {
        self.spread_changes().await?;
        for &id in suspended {
            let who = Arc::new(self.ledger.person(id).await?);
            for room in self.ledger.rooms_that_wait_for(id).await? {
                let act = Act::StandDown { for_good: false };
                self.actors.room(room).submit(Command { who: Some(who.clone()), key: None, act }).await?;
            }
            self.ledger.end_work(id).await?;
        }
        Ok(())
    }
}
