//! Groups: private rooms that one enters by consent.

use super::{Reply, friends, sql::contacts::ContactQuery, talk};
use crate::{
    features::rooms::{self, admin},
    pipeline::{Call, call::Target},
    rules::{Act, key_reused},
    wire::{plaza::*, *},
    writing::check_size,
};

pub async fn create(call: Call, request: GroupCreate) -> Reply<CreatedGroup> {
    let name = rooms::new_name(&call, RoomKind::Group, request.key.as_deref()).await?;
    let title = title(&request.title)?;
    if call.hub.find_room(&name).await?.is_some() {
        call.note_replay();
    }
    let room = titled_room(&call, &name, &title).await?;
    let ways_to_reply = talk::ways_to_reply(&call, &room, 1).await?;
    Ok(CreatedGroup { read_request: talk::read_request(&name), group_id: name, title, ways_to_reply })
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

pub async fn invite(call: Call, request: GroupInvite) -> Reply<GroupChanged> {
    let Invitation { room, name, standing } = rooms::invite(call, Invite::new(request.group_id, request.name)).await?;
    let status = if standing == Standing::Member { GroupStatus::Member } else { GroupStatus::Pending };
    Ok(GroupChanged { next_request: Some(talk::read_request(&room)), group_id: room, name: Some(name), status })
}

pub async fn respond(mut call: Call, request: GroupRespond) -> Reply<GroupChanged> {
    let room = call.room(&request.group_id).await?;
    let (name, accepts) = (&room.name.name, request.decision == Decision::Accept);
    match call.consult(&room, Act::Peek).await?.standing {
        Some(Standing::Invited) => drop(call.command(&room, None, if accepts { Act::Join } else { Act::Leave }).await?),
        Some(Standing::Member) if accepts => {}
        _ => return Err(Code::NotInvited.because("You have no invitation there to decide on.")),
    }
    call.ack_invitation(room.name.id).await?;
    let (status, next) = match accepts {
        true => (GroupStatus::Member, talk::read_request(name)),
        false => (GroupStatus::Declined, body(&Mail::new())),
    };
    Ok(GroupChanged { group_id: name.clone(), name: None, status, next_request: Some(next) })
}

pub async fn leave(call: Call, request: GroupLeave) -> Reply<GroupChanged> {
    if RoomKind::of(request.group_id.trim()).is_contact() {
        return Err(Code::BadInput.because("That is a contact, not a group. To end it, `close` it."));
    }
    let left = rooms::leave(call, Leave::new(request.group_id)).await?;
    Ok(GroupChanged {
        group_id: left.room,
        name: None,
        status: GroupStatus::Left,
        next_request: Some(body(&Mail::new())),
    })
}

pub async fn remove(call: Call, request: GroupRemove) -> Reply<GroupChanged> {
    let Invitation { room, name, .. } = admin::remove(call, Remove::new(request.group_id, request.name)).await?;
    Ok(GroupChanged { group_id: room, name: Some(name), status: GroupStatus::Removed, next_request: None })
}

pub async fn list(call: Call, request: ListGroups) -> Reply<Groups> {
    let text = request.query.as_deref().unwrap_or_default();
    let query = ContactQuery { kinds: &[RoomKind::Group], text, ..Default::default() };
    let page = (request.limit, request.cursor.as_deref());
    let (groups, paging) = friends::listed(&call, query, page, |cursor| body(&request.clone().cursor(cursor))).await?;
    Ok(Groups { groups, paging })
}
