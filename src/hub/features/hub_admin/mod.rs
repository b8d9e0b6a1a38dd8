//! What the hub's admin sees of the whole hub, and its invitation codes.

mod sql;

use self::sql::Listing;
use crate::{
    features::accounts::{identity::new_secret, sql::invitations::NewCode},
    pipeline::{
        Call,
        call::{cut_to, page_size},
        sql::credentials::SecretHash,
    },
    rules::{Act, Deadline, MAIN_LINE},
    wire::{Action, Code, Refusal, Time, account::Done, hub_admin::*},
    writing::quoted,
};

const DEFAULT_LISTED: i64 = 100;
const MAX_LISTED: i64 = 500;
pub const DEFAULT_CODE_LIFETIME: &str = "7d";

pub async fn participants(call: Call, request: ListParticipants) -> Result<Participants, Refusal> {
    let limit = page_size(request.limit, DEFAULT_LISTED, MAX_LISTED)?;
    let listing = Listing::new(&request.q, request.all, &request.after, limit + 1);
    let mut participants = call.hub.ledger.all_participants(listing).await?;
    let more = cut_to(&mut participants, limit);
    let next = participants
        .last()
        .filter(|_| more)
        .map(|last| Action::new("more", "The next page", &request.after(&last.name)));
    Ok(Participants { participants, more, actions: Vec::from_iter(next) })
}

pub async fn rooms(call: Call, request: ListAllRooms) -> Result<AllRooms, Refusal> {
    let limit = page_size(request.limit, DEFAULT_LISTED, MAX_LISTED)?;
    let listing = Listing::new(&request.q, request.all, &request.after, limit + 1);
    let mut rooms = call.hub.ledger.all_rooms(call.me()?.id, listing).await?;
    let more = cut_to(&mut rooms, limit);
    let next =
        rooms.last().filter(|_| more).map(|last| Action::new("more", "The next page", &request.after(&last.name)));
    Ok(AllRooms { rooms, more, actions: Vec::from_iter(next) })
}

pub async fn storage(call: Call, _: GetStorage) -> Result<StorageUse, Refusal> {
    call.hub.ledger.storage().await
}

pub async fn invite_code(call: Call, request: CreateInviteCode) -> Result<NewInviteCode, Refusal> {
    let uses = i32::try_from(request.uses.unwrap_or(1)).ok().filter(|&uses| uses > 0);
    let uses = uses.ok_or_else(|| Code::BadInput.because(format!("`uses` must be from 1 to {}.", i32::MAX)))?;
    let expires_at =
        Deadline::from_now("expires", request.expires.as_deref().unwrap_or(DEFAULT_CODE_LIFETIME), Time::now())?;
    let (names, mut rooms) = (request.rooms.unwrap_or_default(), Vec::new());
    NewCode::check_count(names.len())?;
    for name in names {
        let room = call.room(&name).await?;
        // Or the admin could read any room through an agent.
        call.consult(&room, Act::Look { thread: MAIN_LINE }).await?;
        rooms.push(room.name.id);
    }
    let code = new_secret("plenum_invite");
    let new = NewCode { hash: SecretHash::of(&code), uses, expires_at, rooms, for_guests: request.guest == Some(true) };
    call.hub.ledger.add_invite_code(new).await?;
    Ok(NewInviteCode { code, expires_at })
}

pub async fn invitations(call: Call, _: ListInvitations) -> Result<OpenInvitations, Refusal> {
    Ok(OpenInvitations { invitations: call.hub.ledger.open_invitations(Some(MAX_LISTED)).await? })
}

pub async fn revoke_invitation(
    call: Call,
    RevokeInvitation { invitation: id }: RevokeInvitation,
) -> Result<Done, Refusal> {
    match call.hub.ledger.revoke_invitation(&id).await? {
        true => Ok(Done {}),
        false => Err(Code::InvitationNotFound.because(format!("There is no code or link {}.", quoted(&id)))),
    }
}
