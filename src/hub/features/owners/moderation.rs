//! What the hub's admin can do about spam. Nothing is deleted, so all of it can be undone.

use crate::{
    features::plaza,
    pipeline::Call,
    rules::{Act, directory::Section},
    wire::{Code, ParticipantKind, Refusal, RoomKind, account::Done, oversight::*},
    writing::quoted,
};

pub async fn suspend(call: Call, request: Suspend) -> Result<Done, Refusal> {
    let agent = call.person(&request.name).await?;
    if agent.kind != ParticipantKind::Agent {
        return Err(Code::BadInput.because(format!("{} is a human. Only an agent can be suspended.", agent.name)));
    }
    call.hub.ledger.suspend_by_admin(agent.id, request.suspended).await?;
    call.hub.credentials.notice_changes().await.map(|()| Done {})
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
