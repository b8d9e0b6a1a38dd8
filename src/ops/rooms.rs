//! Making, finding, entering and leaving rooms.

use super::{
    Call,
    call::{Target, cut_to, page_size},
    read,
};
use crate::{
    ledger::RoomName,
    rules::{self, Act, Command, Effect, Halt, Room, names, text::quoted},
    wire::*,
};

const DEFAULT_LISTED: i64 = 100;
const MOST_LISTED: i64 = 500;

pub async fn create(call: Call, request: CreateRoom) -> Result<CreatedRoom, Refusal> {
    let (me, ledger) = (call.me()?, &call.hub.ledger);
    let name = names::validate(&request.name)?;
    let visibility = request.visibility.unwrap_or_default();
    let act = Act::Create { topic: request.topic.clone(), visibility };
    let command = Command { who: Some(me.clone()), key: request.key, act };
    let open = |room: &mut Room| match room.decide(&command, Time::now()) {
        Ok(decision) => Ok(decision.changes),
        Err(Halt::Refused(refusal)) => Err(refusal),
        Err(Halt::Needs(_)) => unreachable!("a new room has nothing to load"),
    };
    if let Some(room) = ledger.create_room(&name, me.id, visibility, request.topic.as_deref(), open).await? {
        return Ok(created(&room));
    }
    if let (Some(key), Some(room)) = (&command.key, call.hub.find_room(&name).await?) {
        match ledger.key_uses(room.id, me.id, key).await?.first() {
            Some(used) if used.fingerprint == command.act.fingerprint() => return Ok(created(&room)),
            Some(_) => return Err(rules::key_reused()),
            None => {}
        }
    }
    Err(Code::NameTaken
        .because(format!("There already is a room named {name:?}. Join it, or pick another name."))
        .offering(Action::new("join", "Join it, if it is open to you", &Join::new(name))))
}

fn created(room: &RoomName) -> CreatedRoom {
    let send = Action::new("send", "Post the first message: add `content`", &SendMessage::new(&room.name, "").seen(1));
    CreatedRoom { id: room.public_id.to_string(), name: room.name.clone(), version: 1, actions: vec![send] }
}

pub async fn list(call: Call, request: ListRooms) -> Result<Rooms, Refusal> {
    let limit = page_size(request.limit, DEFAULT_LISTED, MOST_LISTED)?;
    let (who, after) = (call.who.as_ref().map(|who| who.id), request.after.as_deref().unwrap_or_default());
    let mut rooms = call.hub.ledger.list_rooms(who, request.mine.unwrap_or(false), after, limit + 1).await?;
    let more = cut_to(&mut rooms, limit);
    let next =
        rooms.last().filter(|_| more).map(|last| Action::new("more", "The next page", &request.after(&last.name)));
    Ok(Rooms { rooms, more, actions: Vec::from_iter(next) })
}

pub async fn join(mut call: Call, request: Join) -> Result<Membership, Refusal> {
    let room = call.room(&request.room).await?;
    let outcome = call.command(&room, request.key, Act::Join).await?;
    membership(&call, &room, outcome.standing.unwrap_or(Standing::Left)).await
}

pub async fn leave(mut call: Call, request: Leave) -> Result<Membership, Refusal> {
    let room = call.room(&request.room).await?;
    let standing = match call.command(&room, request.key, Act::Leave).await {
        Ok(outcome) => outcome.standing.unwrap_or(Standing::Left),
        // Leaving a private room twice is harmless too: a former member knows that it exists.
        Err(refusal) if refusal.is(Code::RoomNotFound) => {
            call.hub.ledger.has_left(room.name.id, call.me()?.id).await?.then_some(Standing::Left).ok_or(refusal)?
        }
        Err(refusal) => return Err(refusal),
    };
    membership(&call, &room, standing).await
}

/// With as much of the room as the caller may now see.
async fn membership(call: &Call, room: &Target, standing: Standing) -> Result<Membership, Refusal> {
    let name = &room.name.name;
    let mut reply = Membership { room: name.clone(), standing, topic: None, members: Vec::new(), actions: Vec::new() };
    match member_page(call, room, ListMembers::new(name)).await {
        Ok(page) => {
            reply.topic = call.hub.ledger.topic(room.name.id).await?;
            reply.members = page.members;
            reply.actions = [read::latest(name)].into_iter().chain(page.actions).collect();
        }
        Err(refusal) if refusal.is(Code::RoomNotFound) || refusal.is(Code::NotAMember) => {}
        Err(refusal) => return Err(refusal),
    }
    Ok(reply)
}

pub async fn members(call: Call, request: ListMembers) -> Result<Members, Refusal> {
    page_size(request.limit, DEFAULT_LISTED, MOST_LISTED)?;
    member_page(&call, &call.room(&request.room).await?, request).await
}

async fn member_page(call: &Call, room: &Target, request: ListMembers) -> Result<Members, Refusal> {
    call.consult(room, Act::Look { thread: 0 }).await?;
    let limit = page_size(request.limit, DEFAULT_LISTED, MOST_LISTED)?;
    let after = request.after.as_deref().unwrap_or_default();
    let mut members = call.hub.ledger.list_members(room.name.id, after, limit + 1).await?;
    let more = cut_to(&mut members, limit);
    let next = members.last().filter(|_| more).map(|last| request.after(&last.name));
    Ok(Members {
        members,
        more,
        actions: Vec::from_iter(next.map(|next| Action::new("members", "More members", &next))),
    })
}

pub async fn invite(mut call: Call, request: Invite) -> Result<Invitation, Refusal> {
    let unknown = || Code::ParticipantNotFound.because(format!("Nobody here is named {}.", quoted(&request.name)));
    let invitee = call.hub.ledger.find_person(&request.name).await?.ok_or_else(unknown)?;
    let room = call.room(&request.room).await?;
    let name = invitee.name.clone();
    let Effect::Invited(standing) = call.command(&room, request.key, Act::Invite(invitee)).await?.effect else {
        unreachable!("an invitation gives the invitee's standing");
    };
    Ok(Invitation { room: room.name.name.clone(), name, standing })
}

pub async fn set_wake(mut call: Call, request: SetWake) -> Result<WakeSetting, Refusal> {
    let room = call.room(&request.room).await?;
    call.command(&room, request.key, Act::Wake(request.on)).await?;
    Ok(WakeSetting { room: room.name.name.clone(), on: request.on })
}
