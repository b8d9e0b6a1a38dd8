//! What the hub's admin can do about spam. Nothing is deleted, so all of it can be undone.

use crate::{
    features::plaza,
    pipeline::Call,
    rules::{Act, directory::Section},
    wire::{Code, ParticipantKind, Refusal, RoomKind, account::Done, oversight::*},
    writing::quoted,
};

pub async fn suspend(call: Call, request: Suspend) -> Result<Done, Refusal> {
    let person = call.person(&request.name).await?;
    if person.id == call.me()?.id {
        return Err(Code::BadInput.because("You cannot deactivate yourself: nobody could undo it."));
    }
    if request.suspended && person.kind == ParticipantKind::Human {
        // Or their agents would go on acting in their name.
        call.hub.ledger.set_master_stop(person.id, true).await?;
    }
    call.hub.ledger.suspend_by_admin(person.id, request.suspended).await?;
    call.hub.stand_down(request.suspended.then_some(person.id).as_slice()).await.map(|()| Done {})
}

pub async fn hide(mut call: Call, Hide { target: id, hidden }: Hide) -> Result<Done, Refusal> {
    let (section, number) = if RoomKind::of(id.trim()) == RoomKind::Post {
        let room = call.room(&id).await?;
        call.command(&room, None, Act::Hide(hidden)).await?;
        (Section::Posts, room.name.id)
    } else {
        (Section::Listings, plaza::listing_number(&id).unwrap_or_default())
    };
    match call.hub.ledger.hide_in_directory(section, number, hidden).await? {
        true => Ok(Done {}),
        false => Err(Code::ListingNotFound.because(format!("There is no post or listing {}.", quoted(&id)))),
    }
}

pub async fn list(call: Call, _: Moderation) -> Result<Moderated, Refusal> {
    call.hub.ledger.moderation().await
}
