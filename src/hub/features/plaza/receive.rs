//! Mail with whole texts, for a program that only collects it.

use super::{Reply, mail, talk};
use crate::{
    features::{
        accounts::identity::new_secret,
        inbox::sql::inbox::{InboxQuery, ItemRow},
    },
    ledger::Window,
    pipeline::{
        Call,
        sql::credentials::{NewToken, TokenKind},
    },
    rules::receipt::{self, Marks},
    wire::{Event, EventKind, ItemKind, RoomKind, plaza::*},
};

const MAX_ITEMS: usize = 100;
/// No message is added once this is reached.
const MAX_BYTES: usize = 256 * 1024;

pub async fn make_key(call: Call, _: MakeReceiveKey) -> Reply<ReceiveKey> {
    let (key, device) = (new_secret("plenum_receive"), call.credential().and_then(|credential| credential.device));
    call.hub
        .ledger
        .add_token(call.me()?.id, &NewToken { device, ..NewToken::new(&key, TokenKind::Receive, None) })
        .await?;
    Ok(ReceiveKey { receive_key: key, next_request: body(&ReceivePull::new()) })
}

/// Room by room from the read mark, so that a receipt can stop exactly where the texts do.
pub async fn pull(mut call: Call, request: ReceivePull) -> Reply<Pulled> {
    let (me, query) = (call.me()?.id, InboxQuery { limit: MAX_ITEMS as i64, ..InboxQuery::default() });
    call.note_return().await?;
    call.let_next_call_start();
    let rows = call.wait_for_mail(query, request.wait).await?;
    let (ledger, mut items, mut shown) = (&call.hub.ledger, Vec::new(), Marks::default());
    let (mut bytes, mut more) = (0, rows.totals.items.max(rows.totals.rooms) > query.limit);
    let is_full = |items: &Vec<PulledItem>, bytes| items.len() >= MAX_ITEMS || bytes >= MAX_BYTES;

    for room in &rows.rooms {
        if is_full(&items, bytes) {
            more = true;
            break;
        }
        let (max_events, max_bytes) = (MAX_ITEMS - items.len(), MAX_BYTES - bytes);
        let window =
            Window { speech_not_by: Some(me), max_events, max_bytes, ..Window::new(room.read_mark, room.head) };
        let slice = ledger.events(room.room, &window).await?;
        for entry in &slice.entries {
            let item = rows.items.iter().find(|item| (item.room, item.seq) == (room.room, entry.event.seq));
            let kind = item.map_or(ItemKind::Direct, |item| item.kind);
            items.push(pulled(mail::entry(kind, &room.room_name), Some(&entry.event), ""));
            shown.items.push((room.room, entry.event.seq));
            bytes += entry.size_bytes();
        }
        let last = slice.entries.last().filter(|_| slice.more).map(|entry| entry.event.seq);
        shown.rooms.push((room.room, last.unwrap_or(room.head)));
        more |= slice.more;
    }

    for item in &rows.items {
        if shown.items.contains(&(item.room, item.seq)) || comes_with_its_room(item) {
            continue;
        }
        if is_full(&items, bytes) {
            more = true;
            break;
        }
        // An ask that came with an invitation is the event after it, and has its text.
        let may_carry = item.kind == ItemKind::Invitation && RoomKind::of(&item.room_name) == RoomKind::Chat;
        let window = Window::new(item.seq - 1, item.seq + i64::from(may_carry));
        let entries = ledger.events(item.room, &window).await?.entries;
        let found = entries.into_iter().rfind(|entry| entry.event.seq == item.seq || !entry.event.asks.is_empty());
        bytes += found.as_ref().map_or(0, |entry| entry.size_bytes());
        let event = found.as_ref().map(|entry| &entry.event);
        items.push(pulled(mail::entry(item.kind, &item.room_name), event, crate::features::inbox::text_of(item)));
        shown.items.push((item.room, item.seq));
    }
    let receipt = receipt::write(me, &shown);
    Ok(Pulled { items, more, ack_request: body(&ReceiveAck::new(&receipt)), receipt })
}

/// `gist` is the text of an entry that has no event, or one without words.
fn pulled(entry: MailEntry, event: Option<&Event>, gist: &str) -> PulledItem {
    let (source, text) = event.map(talk::message).map(|message| (message.event, message.text)).unzip();
    let has_words = event.is_some_and(|event| event.content.is_some());
    PulledItem {
        source,
        text: text.filter(|_| has_words).unwrap_or_else(|| gist.into()),
        event: event.map(|event| event.kind).filter(|&kind| kind != EventKind::Message),
        entry,
    }
}

fn comes_with_its_room(item: &ItemRow) -> bool {
    item.speech && item.kind != ItemKind::Invitation && item.seq > item.read_mark
}

pub async fn ack(call: Call, request: ReceiveAck) -> Reply<PullAcked> {
    let acked = call.mailbox()?.ack(receipt::read(call.me()?.id, &request.receipt)?).await?;
    Ok(PullAcked { status: ReplyStatus::Acked, acked, next_request: body(&ReceivePull::new().wait(mail::WAIT_SECS)) })
}
