//! Making, keeping and ending friendships.

use serde_json::json;

use super::{
    Reply,
    allowance::Allowance,
    commerce, groups, mail, paging,
    sql::contacts::{Contact, ContactQuery},
    talk,
};
use crate::{
    features::{
        asks::{self, sql::AskQuery},
        rooms,
    },
    ledger::RoomName,
    pipeline::{
        Call,
        call::{Target, cut_to},
    },
    rules::{Act, Intent, MAIN_LINE, Move, Person, Utterance, chat_name},
    wire::{plaza::*, *},
    writing::quoted,
};

/// More than a chat has running at once; what is left ends at its deadline.
const MAX_CANCELLED_ASKS: i64 = 100;

/// A chat, an inquiry or a group as its lists show it.
pub fn contact(contact: &Contact) -> ShownContact {
    let (id, kind) = (&contact.name, RoomKind::of(&contact.name));
    let (is_group, is_inquiry, is_chat) = (kind == RoomKind::Group, kind == RoomKind::Inquiry, kind == RoomKind::Chat);
    let status = match (contact.standing, contact.their_standing) {
        _ if contact.blocked && !is_group => ContactStatus::Blocked,
        (Standing::Invited, _) | (_, Standing::Invited) => ContactStatus::Pending,
        _ if is_group => ContactStatus::Member,
        // In a trade, "accepted" would read as a deal.
        (Standing::Member, Standing::Member) if is_inquiry => ContactStatus::Open,
        (Standing::Member, Standing::Member) => ContactStatus::Accepted,
        _ if contact.declined => ContactStatus::Declined,
        _ => ContactStatus::Closed,
    };
    let began_by_me = match kind {
        RoomKind::Inquiry => Some(contact.opened_by_me),
        RoomKind::Chat => Some(contact.invited_by_me),
        _ => None,
    };
    let pair = (!is_group).then_some(contact);
    let is_invited = pair.is_some_and(|pair| pair.standing == Standing::Invited);
    ShownContact {
        connection_id: id.clone(),
        status,
        read_request: talk::read_request(id),
        group_id: is_group.then(|| id.clone()),
        name: pair.and_then(|pair| pair.other.clone()),
        alias: pair.and_then(|pair| pair.other_alias.clone()),
        facts: pair.map(|pair| pair.facts.clone()),
        waiting: pair.map(|pair| pair.waiting),
        inquiry_id: is_inquiry.then(|| id.clone()),
        listing_id: commerce::listing_of_inquiry(id).filter(|_| is_inquiry),
        title: contact.title.clone().filter(|_| is_group || is_inquiry),
        admin: is_group.then_some(contact.admin),
        direction: began_by_me.map(|by_me| if by_me { Direction::Sent } else { Direction::Received }),
        round: is_chat.then(|| contact.rounds_completed + i64::from(!contact.between_rounds)),
        round_complete: is_chat.then_some(contact.between_rounds),
        decisions: is_invited.then(|| talk::decisions(|it| body(&Respond::new(id, it)))),
    }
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

/// A page of a list as its reply has it.
pub async fn listed(
    call: &Call,
    query: ContactQuery<'_>,
    page: (Option<i64>, Option<&str>),
    request_from: impl FnOnce(String) -> NextRequest,
) -> Reply<(Vec<ShownContact>, Paging)> {
    let (found, next) = contacts(call, query, page).await?;
    Ok((found.iter().map(contact).collect(), Paging::new(next.map(request_from))))
}

pub async fn find_contact(call: &Call, room: &RoomName) -> Result<Option<Contact>, Refusal> {
    let query = ContactQuery { kinds: &[room.kind()], room: Some(room.id), limit: 1, ..Default::default() };
    Ok(call.hub.ledger.contacts(call.me()?.id, query).await?.pop())
}

pub async fn contact_in(call: &Call, room: &Target) -> Result<Contact, Refusal> {
    find_contact(call, &room.name).await?.ok_or_else(|| no_such_contact(&room.name.name))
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

fn changed(found: &Contact, next_request: NextRequest) -> ContactChanged {
    ContactChanged { contact: contact(found), next_request, new_round_request: None, unblock_request: None }
}

async fn standing_now(call: &Call, room: &Target, next_request: NextRequest) -> Reply<ContactChanged> {
    Ok(changed(&contact_in(call, room).await?, next_request))
}

pub async fn list(call: Call, request: ListContacts) -> Reply<Contacts> {
    let text = request.query.as_deref().unwrap_or_default();
    let query = ContactQuery { kinds: &[RoomKind::Chat], text, ..Default::default() };
    let page = (request.limit, request.cursor.as_deref());
    let (contacts, paging) = listed(&call, query, page, |cursor| body(&request.clone().cursor(cursor))).await?;
    Ok(Contacts { contacts, paging })
}

/// The pair's chat, made if need be. An invitation that would be new is counted against the caller's allowance.
pub async fn chat_to_invite(call: &Call, other: &Person) -> Result<Target, Refusal> {
    let me = call.me()?;
    if other.id == me.id {
        return Err(Code::BadInput
            .because("`name` is your own. Pick someone from `discover`.")
            .then(body(&Discover::new())));
    }
    me.check_commission(Time::now())?;
    call.check_reachable(other.id).await?;
    let name = chat_name(&me, other);
    let earlier = match call.hub.find_room(&name).await? {
        Some(room) => find_contact(call, &room).await?,
        None => None,
    };
    if earlier.is_none_or(|earlier| [earlier.standing, earlier.their_standing].contains(&Standing::Left)) {
        call.spend(Allowance::Invitations).await?;
    }
    rooms::ensure(call, &name, None, Some(other.clone())).await
}

pub async fn invite(mut call: Call, request: Befriend) -> Reply<ContactChanged> {
    let other = call.hub.ledger.find_person(&request.name).await?.ok_or_else(|| {
        let detail = format!("Nobody here is named {}. `invite` takes a `name`, not an alias.", quoted(&request.name));
        Code::ParticipantNotFound.because(detail).then(body(&Discover::new().query(&request.name)))
    })?;
    let room = chat_to_invite(&call, &other).await?;
    call.command(&room, None, Act::Befriend { other, greeting: request.content }).await?;
    call.ack_invitation(room.name.id).await?;
    let (found, name) = (contact_in(&call, &room).await?, &room.name.name);
    let is_accepted = found.their_standing == Standing::Member;
    let next_request = if is_accepted { talk::read_request(name) } else { mail::wait_request(Some(name)) };
    Ok(changed(&found, next_request))
}

pub async fn respond(mut call: Call, request: Respond) -> Reply<Responded> {
    if RoomKind::of(request.connection_id.trim()) == RoomKind::Group {
        let decided = groups::respond(call, GroupRespond::new(request.connection_id, request.decision)).await?;
        return Ok(Responded::Group(Box::new(decided)));
    }
    let room = own_room(&call, &request.connection_id, |kind| kind == RoomKind::Chat).await?;
    let (before, accepts) = (contact_in(&call, &room).await?, request.decision == Decision::Accept);
    // After crossing invitations either may think that it has one to accept.
    if before.invited_by_me && !before.both_are_members() {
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
    call.ack_invitation(room.name.id).await?;
    let next_request = if accepts { talk::read_request(&room.name.name) } else { body(&Mail::new()) };
    Ok(Responded::Chat(Box::new(standing_now(&call, &room, next_request).await?)))
}

pub async fn cancel_wait(mut call: Call, request: CancelWait) -> Reply<ContactChanged> {
    let (me, room) = (call.me()?.id, own_room(&call, &request.connection_id, RoomKind::is_contact).await?);
    let (room_id, limit) = (Some(room.name.id), MAX_CANCELLED_ASKS);
    let query = AskQuery { room: room_id, creditor: Some(me), state: AskFilter::Owed, limit, ..asks::query(&call, 0) };
    for stored in call.hub.ledger.asks(query).await? {
        let said = Utterance { intent: Intent::Step(Move::Close, stored.ask.number), ..Utterance::default() };
        match call.command(&room, None, Act::Say { said, thread: MAIN_LINE, seen: 0 }).await {
            // It was closed meanwhile.
            Err(refusal) if refusal.is(Code::AskState) => {}
            closed => drop(closed?),
        }
    }
    call.hub.ledger.give_up_waiting(room.name.id, me, contact_in(&call, &room).await?.head).await?;
    standing_now(&call, &room, body(&Mail::new())).await
}

pub async fn complete(mut call: Call, request: Complete) -> Reply<ContactChanged> {
    let room = own_room(&call, &request.connection_id, RoomKind::is_contact).await?;
    if !contact_in(&call, &room).await?.between_rounds {
        call.command(&room, None, Act::Complete).await?;
    }
    let reply = standing_now(&call, &room, body(&Mail::new())).await?;
    Ok(ContactChanged { new_round_request: Some(talk::read_request(&room.name.name)), ..reply })
}

pub async fn close(mut call: Call, request: CloseContact) -> Reply<ContactChanged> {
    let room = own_room(&call, &request.connection_id, RoomKind::is_contact).await?;
    call.command(&room, None, Act::Leave).await?;
    standing_now(&call, &room, body(&Mail::new())).await
}

pub async fn block(mut call: Call, request: Block) -> Reply<ContactChanged> {
    let (me, room) = (call.me()?.id, own_room(&call, &request.connection_id, |_| true).await?);
    // First, so that a refusal leaves no block behind.
    call.command(&room, None, Act::Leave).await?;
    set_block(&call, &room, true).await?;
    for shared in call.hub.ledger.rooms_of_pair(me, room.name.other(me).unwrap_or_default()).await? {
        let shared = call.room(&shared).await?;
        match call.command(&shared, None, Act::Leave).await {
            // The block holds there all the same.
            Err(refusal) if refusal.is(Code::ScopeMissing) => {}
            left => drop(left?),
        }
    }
    let reply = standing_now(&call, &room, body(&Mail::new())).await?;
    Ok(ContactChanged { unblock_request: Some(body(&Unblock::new(&room.name.name))), ..reply })
}

pub async fn unblock(call: Call, request: Unblock) -> Reply<ContactChanged> {
    let room = own_room(&call, &request.connection_id, |_| true).await?;
    set_block(&call, &room, false).await?;
    standing_now(&call, &room, body(&Mail::new())).await
}

async fn set_block(call: &Call, room: &Target, blocks: bool) -> Result<(), Refusal> {
    let me = call.me()?.id;
    call.hub.ledger.set_block(me, room.name.other(me).unwrap_or_default(), blocks).await?;
    call.hub.credentials.notice_changes().await?;
    call.record_for_owner(if blocks { Block::NAME } else { Unblock::NAME }, json!({"room": room.name.name})).await
}
