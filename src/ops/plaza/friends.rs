//! Making, keeping and ending friendships.

use serde_json::{Value, json};

use super::{Reply, mail, paging, talk, with};
use crate::{
    ledger::{AskQuery, Contact, ContactQuery},
    ops::{
        Call, asks,
        call::{Target, cut_to},
        rate::Allowance,
        rooms,
    },
    rules::{Act, Intent, MAIN_LINE, Move, Person, Utterance, chat_name, text::quoted},
    wire::{plaza::*, *},
};

/// More than a chat has running at once; what is left ends at its deadline.
const MOST_CANCELLED_ASKS: i64 = 100;

/// A chat, an inquiry or a group as its lists show it.
pub fn contact(contact: &Contact) -> Value {
    let (id, kind) = (&contact.name, RoomKind::of(&contact.name));
    let status = match (contact.standing, contact.their_standing) {
        _ if contact.blocked && kind != RoomKind::Group => "blocked",
        (Standing::Invited, _) | (_, Standing::Invited) => "pending",
        _ if kind == RoomKind::Group => "member",
        (Standing::Member, Standing::Member) => "accepted",
        _ if contact.declined => "declined",
        _ => "closed",
    };
    let common = json!({"connection_id": id, "status": status, "read_request": talk::read_request(id)});
    if kind == RoomKind::Group {
        return with(common, json!({"group_id": id, "title": contact.title, "admin": contact.admin}));
    }
    let other = json!({"name": contact.other, "alias": contact.other_alias, "facts": contact.facts, "waiting": contact.waiting});
    let particular = match kind {
        RoomKind::Inquiry => json!({
            "inquiry_id": id,
            "listing_id": id.split(':').nth(1).map(|number| format!("listing:{number}")),
            "title": contact.title,
            "direction": if contact.opened_by_me { "sent" } else { "received" },
        }),
        RoomKind::Chat => json!({
            "direction": if contact.invited_by_me { "sent" } else { "received" },
            "round": contact.rounds_completed + i64::from(!contact.between_rounds),
            "round_complete": contact.between_rounds,
        }),
        _ => Value::Null,
    };
    let decisions = (contact.standing == Standing::Invited).then(|| talk::decisions(|it| body(&Respond::new(id, it))));
    [other, particular, json!(decisions)].into_iter().fold(common, with)
}

/// A page, and the cursor of the next.
pub async fn contacts(
    call: &Call,
    query: ContactQuery<'_>,
    (limit, cursor): (Option<i64>, Option<&str>),
) -> Result<(Vec<Contact>, Option<String>), Refusal> {
    let limit = paging::limit(limit)?;
    let below = cursor.map(|cursor| cursor.trim().parse().map_err(|_| paging::bad_cursor())).transpose()?;
    let mut found = call.hub.ledger.contacts(call.me()?.id, ContactQuery { below, limit: limit + 1, ..query }).await?;
    let next = cut_to(&mut found, limit).then(|| found[found.len() - 1].room.to_string());
    Ok((found, next))
}

pub async fn contact_in(call: &Call, room: &Target) -> Result<Contact, Refusal> {
    let query = ContactQuery { kinds: &[room.name.kind()], room: Some(room.name.id), limit: 1, ..Default::default() };
    call.hub.ledger.contacts(call.me()?.id, query).await?.pop().ok_or_else(|| no_such_contact(&room.name.name))
}

fn no_such_contact(id: &str) -> Refusal {
    let detail = format!("You have no contact with the `connection_id` {}. `contacts` lists them.", quoted(id));
    Code::RoomNotFound.because(detail).then(body(&ListContacts::new()))
}

/// A room for two of which the caller is one.
async fn own_room(call: &Call, id: &str, is_wanted: fn(RoomKind) -> bool) -> Result<Target, Refusal> {
    let me = call.me()?.id;
    match call.room(id).await {
        Ok(room) if is_wanted(room.name.kind()) && room.name.other(me).is_some() => Ok(room),
        Err(refusal) if !refusal.is(Code::RoomNotFound) => Err(refusal),
        _ => Err(no_such_contact(id)),
    }
}

async fn standing_now(call: &Call, room: &Target, next_request: Value) -> Reply {
    Ok(with(contact(&contact_in(call, room).await?), json!({"next_request": next_request})))
}

pub async fn list(call: Call, request: ListContacts) -> Reply {
    let text = request.query.as_deref().unwrap_or_default();
    let query = ContactQuery { kinds: &[RoomKind::Chat], text, ..Default::default() };
    let (found, next) = contacts(&call, query, (request.limit, request.cursor.as_deref())).await?;
    let more = paging::more(next.map(|cursor| body(&request.cursor(cursor))));
    Ok(with(json!({"contacts": Vec::from_iter(found.iter().map(contact))}), more))
}

/// The pair's chat, made if need be. An invitation that would be new is counted against the caller's allowance.
pub async fn chat_to_invite(call: &Call, other: &Person) -> Result<Target, Refusal> {
    let me = call.me()?;
    if other.id == me.id {
        return Err(Code::BadInput
            .because("`name` is your own. Pick someone from `discover`.")
            .then(body(&Discover::new())));
    }
    call.check_reachable(other.id).await?;
    let name = chat_name(&me, other);
    let query = ContactQuery { kinds: &[RoomKind::Chat], name_prefix: &name, limit: 1, ..Default::default() };
    let earlier = match call.hub.find_room(&name).await? {
        Some(room) => call.hub.ledger.contacts(me.id, ContactQuery { room: Some(room.id), ..query }).await?.pop(),
        None => None,
    };
    if earlier.is_none_or(|earlier| [earlier.standing, earlier.their_standing].contains(&Standing::Left)) {
        call.hub.rates.spend(Allowance::Invitations, me.id)?;
    }
    rooms::ensure(call, &name, None, Some(other.clone())).await
}

pub async fn invite(mut call: Call, request: Befriend) -> Reply {
    let other = call.person(&request.name).await?;
    let room = chat_to_invite(&call, &other).await?;
    call.command(&room, None, Act::Befriend { other, greeting: request.content }).await?;
    call.hub.ledger.ack_invitation(room.name.id, call.me()?.id).await?;
    let (found, name) = (contact_in(&call, &room).await?, &room.name.name);
    let is_accepted = found.their_standing == Standing::Member;
    let next_request = if is_accepted { talk::read_request(name) } else { mail::wait_request(Some(name)) };
    Ok(with(contact(&found), json!({"next_request": next_request})))
}

pub async fn respond(mut call: Call, request: Respond) -> Reply {
    let room = own_room(&call, &request.connection_id, |kind| kind == RoomKind::Chat).await?;
    let (before, accepts) = (contact_in(&call, &room).await?, request.decision == Decision::Accept);
    if before.invited_by_me {
        return Err(
            Code::NotYours.because("You sent this invitation, and only they decide. To withdraw it, `close` it.")
        );
    }
    if !accepts && before.standing == Standing::Member {
        let close = body(&CloseContact::new(&room.name.name));
        return Err(Code::NotInvited
            .because("You have already accepted. To end the friendship, `close` it.")
            .then(close));
    }
    call.command(&room, None, if accepts { Act::Join } else { Act::Leave }).await?;
    call.hub.ledger.ack_invitation(room.name.id, call.me()?.id).await?;
    standing_now(&call, &room, if accepts { talk::read_request(&room.name.name) } else { body(&Mail::new()) }).await
}

pub async fn cancel_wait(mut call: Call, request: CancelWait) -> Reply {
    let (me, room) = (call.me()?.id, own_room(&call, &request.connection_id, RoomKind::is_contact).await?);
    let (room_id, limit) = (Some(room.name.id), MOST_CANCELLED_ASKS);
    let query = AskQuery { room: room_id, creditor: Some(me), state: AskFilter::Owed, limit, ..asks::query(&call, 0) };
    for stored in call.hub.ledger.asks(query).await? {
        let said = Utterance { intent: Intent::Step(Move::Close, stored.ask.number), ..Utterance::default() };
        call.command(&room, None, Act::Say { said, thread: MAIN_LINE, seen: 0 }).await?;
    }
    call.hub.ledger.give_up_waiting(room.name.id, me, contact_in(&call, &room).await?.head).await?;
    standing_now(&call, &room, body(&Mail::new())).await
}

pub async fn complete(mut call: Call, request: Complete) -> Reply {
    let room = own_room(&call, &request.connection_id, |kind| kind == RoomKind::Chat).await?;
    if !contact_in(&call, &room).await?.between_rounds {
        call.command(&room, None, Act::Complete).await?;
    }
    let reply = standing_now(&call, &room, body(&Mail::new())).await?;
    Ok(with(reply, json!({"new_round_request": talk::read_request(&room.name.name)})))
}

pub async fn close(mut call: Call, request: CloseContact) -> Reply {
    let room = own_room(&call, &request.connection_id, RoomKind::is_contact).await?;
    call.command(&room, None, Act::Leave).await?;
    standing_now(&call, &room, body(&Mail::new())).await
}

pub async fn block(mut call: Call, request: Block) -> Reply {
    let room = set_block(&call, &request.connection_id, true).await?;
    call.command(&room, None, Act::Leave).await?;
    // A block from an inquiry ends the friendship too.
    let (me, other) = (call.me()?, call.hub.ledger.cards(&Vec::from_iter(room.name.other(call.me()?.id))).await?.pop());
    let chat = other.map(|other| chat_name(&me, &Person { name: other.name, ..Person::default() }));
    if let Ok(chat) = call.room(&chat.unwrap_or_default()).await {
        call.command(&chat, None, Act::Leave).await?;
    }
    let reply = standing_now(&call, &room, body(&Mail::new())).await?;
    Ok(with(reply, json!({"unblock_request": body(&Unblock::new(&room.name.name))})))
}

pub async fn unblock(call: Call, request: Unblock) -> Reply {
    let room = set_block(&call, &request.connection_id, false).await?;
    standing_now(&call, &room, body(&Mail::new())).await
}

async fn set_block(call: &Call, id: &str, blocks: bool) -> Result<Target, Refusal> {
    let (me, room) = (call.me()?.id, own_room(call, id, |_| true).await?);
    call.hub.ledger.set_block(me, room.name.other(me).unwrap_or_default(), blocks).await?;
    call.hub.credentials.notice_changes().await?;
    call.record_for_owner(if blocks { Block::NAME } else { Unblock::NAME }, json!({"room": room.name.name})).await?;
    Ok(room)
}
