//! Groups: private rooms that one enters by consent.

use serde_json::json;

use super::{Reply, friends, talk, with};
use crate::{
    ledger::ContactQuery,
    ops::{Call, admin, call::Target, rooms},
    rules::{Act, key_reused, text::check_size},
    wire::{plaza::*, *},
};

pub async fn create(call: Call, request: GroupCreate) -> Reply {
    let name = rooms::new_name(&call, RoomKind::Group, request.key.as_deref()).await?;
    let title = title(&request.title)?;
    if call.hub.find_room(&name).await?.is_some() {
        call.note_replay();
    }
    let room = titled_room(&call, &name, &title).await?;
    let details = json!({
        "group_id": name,
        "title": title,
        "read_request": talk::read_request(&name),
    });
    Ok(with(details, talk::ways_to_reply(&call, &room, 1).await?))
}

/// A group or a post, made unless a retry key has made it before.
pub async fn titled_room(call: &Call, name: &str, title: &str) -> Result<Target, Refusal> {
    let room = rooms::ensure(call, name, Some(title.to_owned()), None).await?;
    if call.hub.ledger.topic(room.name.id).await?.as_deref() == Some(title) { Ok(room) } else { Err(key_reused()) }
}

pub fn title(given: &str) -> Result<String, Refusal> {
    check_size("title", given, super::commerce::TITLE_BYTES)?;
    match given.trim() {
        "" => Err(Code::BadInput.because("`title` is blank.")),
        title => Ok(title.to_owned()),
    }
}

pub async fn invite(call: Call, request: GroupInvite) -> Reply {
    let Invitation { room, name, standing } = rooms::invite(call, Invite::new(request.group_id, request.name)).await?;
    let status = if standing == Standing::Member { "member" } else { "pending" };
    Ok(json!({"group_id": room, "name": name, "status": status, "next_request": talk::read_request(&room)}))
}

pub async fn respond(mut call: Call, request: GroupRespond) -> Reply {
    let room = call.room(&request.group_id).await?;
    let (name, accepts) = (&room.name.name, request.decision == Decision::Accept);
    match call.consult(&room, Act::Peek).await?.standing {
        Some(Standing::Invited) => drop(call.command(&room, None, if accepts { Act::Join } else { Act::Leave }).await?),
        Some(Standing::Member) if accepts => {}
        _ => return Err(Code::NotInvited.because("You have no invitation there to decide on.")),
    }
    call.hub.ledger.ack_invitation(room.name.id, call.me()?.id).await?;
    let (status, next) = if accepts { ("member", talk::read_request(name)) } else { ("declined", body(&Mail::new())) };
    Ok(json!({"group_id": name, "status": status, "next_request": next}))
}

pub async fn leave(call: Call, request: GroupLeave) -> Reply {
    if RoomKind::of(request.group_id.trim()).is_contact() {
        return Err(Code::BadInput.because("That is a contact, not a group. To end it, `close` it."));
    }
    let left = rooms::leave(call, Leave::new(request.group_id)).await?;
    Ok(json!({"group_id": left.room, "status": "left", "next_request": body(&Mail::new())}))
}

pub async fn remove(call: Call, request: GroupRemove) -> Reply {
    let Invitation { room, name, .. } = admin::remove(call, Remove::new(request.group_id, request.name)).await?;
    Ok(json!({"group_id": room, "name": name, "status": "removed"}))
}

pub async fn list(call: Call, request: ListGroups) -> Reply {
    let text = request.query.as_deref().unwrap_or_default();
    let query = ContactQuery { kinds: &[RoomKind::Group], text, ..Default::default() };
    let page = (request.limit, request.cursor.as_deref());
    friends::listed(&call, "groups", query, page, |cursor| body(&request.clone().cursor(cursor))).await
}
