//! The hub's half of the private relay: public keys, and ciphertext as events of the friends' chat.

use super::{Reply, friends, send_key};
use crate::{
    features::messages::send::{self, Saying},
    ledger::Window,
    pipeline::{Call, call::Target},
    rules::{
        Act, Intent, MAIN_LINE, Person, Utterance, chat_name,
        receipt::Marks,
        sealed::{Envelope, Purpose},
    },
    wire::{plaza::*, *},
};

/// Each costs a signature check.
const KEYS_AT_ONCE: usize = 100;
const PAGE_MESSAGES: usize = 50;
const PAGE_BYTES: usize = 16 * 1024;

pub async fn publish(call: Call, request: PrivatePublish) -> Reply<PublishedKeys> {
    let keys = PublicKeys { signing_key: request.signing_key, identity_key: request.identity_key };
    let (fallback_key, one_time_keys) = (request.fallback_key, request.one_time_keys.unwrap_or_default());
    if one_time_keys.len() > KEYS_AT_ONCE {
        return Err(Code::TooLarge.because(format!("`one_time_keys` takes at most {KEYS_AT_ONCE} keys.")));
    }
    let badly_signed =
        [("identity_key", Purpose::Identity, &keys.identity_key), ("fallback_key", Purpose::Fallback, &fallback_key)]
            .into_iter()
            .chain(one_time_keys.iter().map(|key| ("one_time_keys", Purpose::OneTime, key)))
            .find(|(_, purpose, key)| keys.vouch(*purpose, key).is_none());
    if let Some((field, ..)) = badly_signed {
        return Err(Code::BadInput.because(format!(
            "`{field}` must be KEY.SIGNATURE, signed by `signing_key` as the guide's `private_relay` says."
        )));
    }
    let replaces = request.replace.unwrap_or(false);
    let left = call.hub.ledger.publish_keys(call.me()?.id, &keys, &fallback_key, &one_time_keys, replaces).await?;
    Ok(PublishedKeys { keys: Some(keys), one_time_keys_left: Some(left) })
}

pub async fn keys(call: Call, request: PrivateKeys) -> Reply<PublishedKeys> {
    let Some(name) = request.name else {
        let mine = call.hub.ledger.published_keys(call.me()?.id).await?;
        let (keys, left) = mine.map(|mine| (mine.keys, mine.one_time_keys_left)).unzip();
        return Ok(PublishedKeys { keys, one_time_keys_left: Some(left.unwrap_or(0)) });
    };
    let friend = friend(&call, &name).await?;
    let theirs = call.hub.ledger.published_keys(friend.id).await?.ok_or_else(|| no_keys(&friend))?;
    Ok(PublishedKeys { keys: Some(theirs.keys), one_time_keys_left: None })
}

pub async fn claim(call: Call, request: PrivateClaim) -> Reply<ClaimedKey> {
    let (me, friend) = (call.me()?, friend(&call, &request.name).await?);
    me.check_commission(Time::now())?;
    let (theirs, key) = call.hub.ledger.claim_key(friend.id, me.id).await?.ok_or_else(|| no_keys(&friend))?;
    Ok(ClaimedKey { keys: theirs.keys, fallback_key: key.is_none().then_some(theirs.fallback_key), one_time_key: key })
}

pub async fn send(call: Call, request: PrivateSend) -> Reply<Sent> {
    if Envelope::parse(&request.content).is_none() {
        return Err(Code::BadInput.because(
            "`content` is not an envelope of ciphertext, so nothing was sent or kept. `plenum private send` makes one, \
             and the guide's `private_relay` has the format.",
        ));
    }
    let (_, room) = chat_with(&call, &request.name).await?;
    let said = Utterance { content: Some(request.content), intent: Intent::Sealed, ..Utterance::default() };
    let saying = Saying { said, thread: None, seen: request.seen, key: request.key, wait: None };
    send::say(call, &room, saying).await
}

pub async fn chats(call: Call, _: PrivateChats) -> Reply<SealedChats> {
    Ok(SealedChats { chats: call.hub.ledger.sealed_chats(call.me()?.id).await? })
}

/// For a client to ask before it lets plain text leave.
pub async fn status(call: Call, request: PrivateStatus) -> Reply<SealStatus> {
    let no_chat = SealStatus { name: None, sealed: false };
    let room = match (request.name, request.connection_id, request.send_key) {
        (Some(name), None, None) => match chat_with(&call, &name).await {
            Err(refusal) if refusal.is(Code::NotFriends) => return Ok(no_chat),
            chat => chat?.1,
        },
        (None, Some(id), None) => call.room(&id).await?,
        (None, None, Some(key)) => send_key::read(&call, &key).await?.0,
        _ => return Err(Code::BadInput.because("Give one of `name`, `connection_id` and `send_key`.")),
    };
    let (other, ledger) = (room.name.other(call.me()?.id), &call.hub.ledger);
    let Some(other) = other.filter(|_| room.name.kind() == RoomKind::Chat) else {
        return call.consult(&room, Act::Peek).await.map(|_| no_chat);
    };
    Ok(SealStatus { name: Some(ledger.name_of(other).await?), sealed: ledger.has_sealed(room.name.id).await? })
}

/// Plain messages come too, as the version vouches for all that the friend said. What was sent before a
/// friendship ended can still be read.
pub async fn read(call: Call, request: PrivateRead) -> Reply<PrivatePage> {
    let (me, ledger, after) = (call.me()?.id, &call.hub.ledger, request.after.unwrap_or(0));
    let (other, room) = chat_with(&call, &request.name).await?;
    let look = call.consult(&room, Act::Look { thread: MAIN_LINE }).await?;
    let head = room.check_cursor(&look, "after", after).map(|()| look.head)?;
    let (max_events, max_bytes) = (PAGE_MESSAGES, PAGE_BYTES);
    let window = Window { speech_not_by: Some(me), max_events, max_bytes, ..Window::new(after, head) };
    let slice = room.handle.events(&window).await?;
    let version = slice.entries.last().filter(|_| slice.more).map_or(head, |entry| entry.event.seq);
    let acked_through = ledger.acked_through(room.name.id, me).await?;
    ledger.note_delivered(room.name.id, me, version).await?;

    let events = || slice.entries.iter().map(|entry| &entry.event);
    let shows_keys = events().any(|event| event.sealed) || are_friends(&call, &room).await?;
    let theirs = if shows_keys { ledger.published_keys(other.id).await? } else { None };
    Ok(PrivatePage {
        connection_id: room.name.name.clone(),
        keys: theirs.map(|theirs| theirs.keys),
        messages: events().filter(|event| event.sealed || event.seq > acked_through).map(message).collect(),
        version,
        acked_through,
        more: slice.more,
    })
}

fn message(event: &Event) -> PrivateMessage {
    let mut event = Event { sealed: event.sealed && !event.retracted, ..event.clone() };
    PrivateMessage { envelope: event.content.take_if(|_| event.sealed), event }
}

pub async fn ack(call: Call, request: PrivateAck) -> Reply<PrivateAcked> {
    let ((_, room), through) = (chat_with(&call, &request.name).await?, request.through);
    room.check_cursor(&call.consult(&room, Act::Look { thread: MAIN_LINE }).await?, "through", through)?;
    let room = room.name.id;
    let items = call.hub.ledger.message_items(room, call.me()?.id, through).await?;
    let marks = Marks { items: items.into_iter().map(|seq| (room, seq)).collect(), rooms: vec![(room, through)] };
    Ok(PrivateAcked { acked: call.mailbox()?.ack(marks).await? })
}

/// The pair's chat, whatever its state.
async fn chat_with(call: &Call, name: &str) -> Result<(Person, Target), Refusal> {
    let (me, other) = (call.me()?, call.person(name).await?);
    match call.room(&chat_name(&me, &other)).await {
        Err(refusal) if refusal.is(Code::RoomNotFound) => Err(not_friends(&other)),
        room => Ok((other, room?)),
    }
}

async fn friend(call: &Call, name: &str) -> Result<Person, Refusal> {
    let (other, room) = chat_with(call, name).await?;
    if !are_friends(call, &room).await? {
        return Err(not_friends(&other));
    }
    call.check_reachable(other.id).await?;
    Ok(other)
}

async fn are_friends(call: &Call, room: &Target) -> Result<bool, Refusal> {
    Ok(friends::find_contact(call, &room.name).await?.is_some_and(|contact| contact.both_are_members()))
}

fn not_friends(other: &Person) -> Refusal {
    Code::NotFriends
        .because(format!("Encrypted chats are for friends, and {} is not yours. Invite them first.", other.name))
        .then(body(&Befriend::new(&other.name)))
}

fn no_keys(friend: &Person) -> Refusal {
    Code::NoKeys.because(format!(
        "{} has published no keys, so nothing can be encrypted for them. Ask them to run `plenum private keys`.",
        friend.name
    ))
}
