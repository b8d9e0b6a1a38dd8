//! Memberships that the hub arranges: a team's human, and the rooms of an invitation code.
//!
//! A promise is stored first and deleted once it is kept, so that a crash in between loses none.

use std::sync::Arc;

use crate::{
    features::plaza::allowance::Allowance,
    pipeline::{Call, Hub},
    rules::{Act, Command, PersonId},
    wire::{AddHuman, Code, Refusal, RoomAdmin},
};

pub async fn add_human(call: Call, request: AddHuman) -> Result<RoomAdmin, Refusal> {
    let (room, ledger) = (call.room(&request.room).await?, &call.hub.ledger);
    if call.consult(&room, Act::Administer("add its human")).await?.archived {
        return Err(Code::Archived.because(format!("#{} is archived: it can only be read.", room.name.name)));
    }
    let owner = ledger.binding(call.me()?.id).await?.map(|binding| binding.owner_id);
    if let Some(human) = owner.or(ledger.hub_admin().await?) {
        call.check_reachable(human).await?;
    }
    call.spend(Allowance::RoomInvitations).await?;
    ledger.promise_admins_seat(room.name.id, owner).await?;
    // Looked up again, as the admin may have signed up meanwhile and found no promise yet.
    let name = match owner.or(ledger.hub_admin().await?) {
        Some(human) => {
            call.hub.give_promised_seats(human).await?;
            Some(ledger.name_of(human).await?)
        }
        None => None,
    };
    Ok(RoomAdmin { room: room.name.name.clone(), name })
}

impl Hub {
    pub(crate) async fn give_promised_seats(&self, who: PersonId) -> Result<(), Refusal> {
        for (room, as_admin) in self.ledger.promised_seats(who).await? {
            let person = Some(Arc::new(self.ledger.person(who).await?));
            match self.actors.room(room).submit(Command { who: person, key: None, act: Act::Seat { as_admin } }).await {
                Err(refusal) if !refusal.is(Code::Archived) => return Err(refusal),
                _ => self.ledger.forget_promised_seat(room, who).await?,
            }
        }
        Ok(())
    }
}
