//! Making, finding, entering and leaving rooms.

pub mod activity;
pub mod admin;
pub mod floor;
pub mod leases;
pub mod presence;
pub mod seats;
pub mod sql;

use sha2::{Digest, Sha256};

use crate::{
    features::{messages::read, plaza::allowance::Allowance},
    ledger::{NewRoom, RoomName},
    pipeline::{
        Call,
        call::{Target, cut_to, page_size},
    },
    rules::{self, Act, Command, Effect, Found, Halt, Person, Room, direct_name, names},
    wire::*,
};

/// 70 bits, which nobody can make collide.
const NEW_NAME_LETTERS: usize = 14;
const DEFAULT_LISTED: i64 = 100;
const MAX_LISTED: i64 = 500;

pub async fn create(call: Call, request: CreateRoom) -> Result<CreatedRoom, Refusal> {
    let (me, ledger) = (call.me()?, &call.hub.ledger);
    let name = names::validate(&request.name)?;
    let act = Act::Create { topic: request.topic, visibility: request.visibility.unwrap_or_default(), partner: None };
    let command = Command { who: Some(me.clone()), key: request.key, act };
    if let Some(room) = found(&call, &name, &command).await? {
        return Ok(created(&room));
    }
    if let (Some(key), Some(room)) = (&command.key, call.hub.find_room(&name).await?) {
        match ledger.key_uses(room.id, me.id, key).await?.first() {
            Some(used) if used.fingerprint == command.act.fingerprint() => {
                call.note_replay();
                return Ok(created(&room));
            }
            Some(_) => return Err(rules::key_reused()),
            None => {}
        }
    }
    Err(Code::NameTaken
        .because(format!("There already is a room named {name:?}. Join it, or pick another name."))
        .offering(Action::new("join", "Join it, if it is open to you", &Join::new(name))))
}

/// Makes a room by a command that creates it. None if the name is taken.
async fn found(call: &Call, name: &str, command: &Command) -> Result<Option<RoomName>, Refusal> {
    let Act::Create { topic, visibility, partner } = &command.act else { unreachable!("only one act makes a room") };
    match (call.guest(), RoomKind::of(name)) {
        (Some(_), RoomKind::Channel) => return Err(Code::GuestOnly.because("A guest cannot make a room.")),
        (_, RoomKind::Direct) => {}
        _ => call.check_plaza_is_open()?,
    }
    let partner = partner.as_ref().map(|partner| partner.id);
    let new = NewRoom { name, creator: call.me()?.id, partner, visibility: *visibility, topic: topic.as_deref() };
    let open = |room: &mut Room| {
        // A new room has met no key, so there is nothing to look up.
        room.learn(Vec::from_iter(room.unchecked_key(command)), Found::default());
        match room.decide(command, Time::now()) {
            Ok(decision) => Ok(decision.changes),
            Err(Halt::Refused(refusal)) => Err(refusal),
            Err(_) => unreachable!("a new room has nothing to load"),
        }
    };
    call.hub.ledger.create_room(new, open).await
}

pub async fn open_direct(call: Call, request: OpenDirect) -> Result<Membership, Refusal> {
    let (me, other) = (call.me()?, call.person(&request.name).await?);
    if other.id == me.id {
        return Err(Code::BadInput.because("`name` is your own. A direct room is for two."));
    }
    let name = direct_name(&me, &other);
    if call.hub.find_room(&name).await?.is_none() {
        if !call.hub.ledger.share_a_room(me.id, other.id).await? {
            return Err(
                Code::NoSharedRoom.because(format!("You and {} share no room. Invite them to one.", other.name))
            );
        }
        call.check_reachable(other.id).await?;
        ensure(&call, &name, None, Some(other)).await?;
    }
    join(call, Join::new(name)).await
}

/// A room whose name is the hub's choice, made unless it exists.
pub(crate) async fn ensure(
    call: &Call,
    name: &str,
    topic: Option<String>,
    partner: Option<Person>,
) -> Result<Target, Refusal> {
    if call.hub.find_room(name).await?.is_none() {
        let visibility = if RoomKind::of(name) == RoomKind::Post { Visibility::Public } else { Visibility::Private };
        let act = Act::Create { topic, visibility, partner };
        found(call, name, &Command { who: Some(call.me()?), key: None, act }).await?;
    }
    call.room(name).await
}

/// With a retry key, the same name each time.
pub(crate) async fn new_name(call: &Call, kind: RoomKind, key: Option<&str>) -> Result<String, Refusal> {
    let seed = key.map_or_else(|| crate::features::accounts::identity::new_secret(""), str::to_owned);
    let hash = Sha256::new().chain_update(call.me()?.id.to_be_bytes()).chain_update(seed);
    let named = |hash: Sha256| kind.name(&names::word_from(&hash.finalize()[..NEW_NAME_LETTERS]));
    let mut name = named(hash.clone());
    // A post's text is always event 2, so its numbers cannot skip lost history. Its name does, unless the post survived.
    for base in call.hub.restored_bases.iter().filter(|_| kind == RoomKind::Post) {
        if call.hub.find_room(&name).await?.is_some() {
            break;
        }
        name = named(hash.clone().chain_update(base.to_be_bytes()));
    }
    Ok(name)
}

fn created(room: &RoomName) -> CreatedRoom {
    let send = Action::new("send", "Post the first message: add `content`", &SendMessage::new(&room.name, "").seen(1));
    CreatedRoom { id: room.public_id.to_string(), name: room.name.clone(), version: 1, actions: vec![send] }
}

pub async fn list(call: Call, request: ListRooms) -> Result<Rooms, Refusal> {
    let limit = page_size(request.limit, DEFAULT_LISTED, MAX_LISTED)?;
    let (who, after) = (call.who.as_deref(), request.after.as_deref().unwrap_or_default());
    let mut rooms = call.hub.ledger.list_rooms(who, request.mine.unwrap_or(false), after, limit + 1).await?;
    let more = cut_to(&mut rooms, limit);
    let next =
        rooms.last().filter(|_| more).map(|last| Action::new("more", "The next page", &request.after(&last.name)));
    Ok(Rooms { rooms, more, actions: Vec::from_iter(next) })
}

pub async fn join(mut call: Call, request: Join) -> Result<Membership, Refusal> {
    let room = call.room(&request.room).await?;
    let outcome = call.command(&room, request.key, Act::Join).await?;
    call.ack_invitation(room.name.id).await?;
    let reply = membership(&call, &room, outcome.standing.unwrap_or(Standing::Left)).await?;
    let notes = Some(call.hub.ledger.notes_at(room.name.id, outcome.notes_seq).await?);
    Ok(Membership { notes: notes.filter(|notes| !notes.content.is_empty()), paused: outcome.paused, ..reply })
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
    let mut reply = Membership {
        room: name.clone(),
        standing,
        topic: None,
        notes: None,
        paused: false,
        members: Vec::new(),
        actions: Vec::new(),
    };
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
    page_size(request.limit, DEFAULT_LISTED, MAX_LISTED)?;
    member_page(&call, &call.room(&request.room).await?, request).await
}

async fn member_page(call: &Call, room: &Target, request: ListMembers) -> Result<Members, Refusal> {
    let is_member = call.consult(room, Act::Look { thread: 0 }).await?.standing == Some(Standing::Member);
    let limit = page_size(request.limit, DEFAULT_LISTED, MAX_LISTED)?;
    let after = request.after.as_deref().unwrap_or_default();
    let standing = if request.invited == Some(true) { Standing::Invited } else { Standing::Member };
    let rows = call.hub.ledger.list_members(room.name.id, standing, after, limit + 1).await?;
    let mut members = Vec::from_iter(rows.into_iter().map(|row| match standing {
        // Anyone can invite anyone, so an invitation shows nothing of the one invited.
        Standing::Invited => Member { name: row.member.name, kind: row.member.kind, ..Member::default() },
        _ => Member {
            connected: call.hub.actors.is_listening(row.who),
            last_active: call.hub.activity.latest(row.who).max(row.member.last_active),
            acked: row.member.acked.filter(|_| is_member),
            ..row.member
        },
    }));
    let more = cut_to(&mut members, limit);
    let next = members.last().filter(|_| more).map(|last| request.after(&last.name));
    Ok(Members {
        members,
        more,
        actions: Vec::from_iter(next.map(|next| Action::new("members", "More members", &next))),
    })
}

pub async fn invite(mut call: Call, request: Invite) -> Result<Invitation, Refusal> {
    let invitee = call.person(&request.name).await?;
    call.check_reachable(invitee.id).await?;
    call.spend(Allowance::RoomInvitations).await?;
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
