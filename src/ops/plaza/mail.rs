//! The mailbox as the plaza shows it: whole, whoever one is waiting on.

use serde_json::{Value, json};

use super::{Reply, talk, with};
use crate::{
    ledger::ContactQuery,
    ops::{Call, inbox},
    rules::word,
    wire::{plaza::*, *},
};

/// Shorter than clients' usual time limits.
pub const WAIT_SECS: f64 = 25.0;
const LISTED: i64 = 30;

pub fn wait_request(focus: Option<&str>) -> Value {
    body(&Mail { focus: focus.map(Into::into), ..Mail::new().wait(WAIT_SECS) })
}

pub fn kind_word(kind: ItemKind, room: &str) -> String {
    match (kind, RoomKind::of(room)) {
        (ItemKind::Direct, _) => "message".into(),
        (ItemKind::Invitation, RoomKind::Chat) => word(kind),
        (ItemKind::Invitation, _) => "group_invitation".into(),
        _ => word(kind),
    }
}

/// What every entry has, and for an invitation the two ways to decide.
pub fn entry(kind: ItemKind, room: &str) -> Value {
    let entry = json!({"kind": kind_word(kind, room), "connection_id": room, "read_request": talk::read_request(room)});
    match (kind, RoomKind::of(room)) {
        (ItemKind::Invitation, RoomKind::Chat) => with(entry, talk::decisions(|it| body(&Respond::new(room, it)))),
        (ItemKind::Invitation, _) => with(entry, talk::decisions(|it| body(&GroupRespond::new(room, it)))),
        _ => entry,
    }
}

pub async fn inbox(call: Call, request: Mail) -> Reply {
    let (me, hub) = (call.me()?.id, call.hub.clone());
    let focus = match &request.focus {
        Some(focus) => hub.find_room(focus).await?.map(|room| room.id).or(Some(0)),
        None => None,
    };
    let found =
        inbox::check(call, CheckInbox { wait: request.wait, ack: request.ack, ..CheckInbox::new().limit(LISTED) })
            .await?;
    let (friend_invitations, other_invitations) = hub.ledger.count_invitations(me).await?;
    let unread = match found.totals.rooms > LISTED {
        true => hub.ledger.count_unread(me).await?,
        false => found.rooms.iter().map(|room| room.unread).sum(),
    };
    let kinds: &[_] = match focus {
        Some(_) => &[RoomKind::Chat, RoomKind::Inquiry, RoomKind::Group, RoomKind::Post],
        None => &[RoomKind::Chat, RoomKind::Inquiry],
    };
    let waiting = ContactQuery { kinds, room: focus, only_waiting: focus.is_none(), limit: 1, ..Default::default() };
    let focus = hub.ledger.contacts(me, waiting).await?.pop().map(|contact| contact.name);

    let has_news = !(found.items.is_empty() && found.rooms.is_empty());
    let wait =
        Mail { focus: focus.clone(), ack: has_news.then(|| found.receipt.clone()), ..Mail::new().wait(WAIT_SECS) };
    let reply = json!({
        "inbox_summary": {
            "unread_count": unread,
            "pending_received_invitation_count": friend_invitations,
            "pending_group_invitation_count": other_invitations,
        },
        "mailbox_attention": Vec::from_iter(found.pending.iter().map(attention)),
        "items": items(&found),
        "more": found.more,
        "ack_request": body(&Ack::new().receipt(&found.receipt)),
        "wait_request": body(&wait),
        "contacts_request": body(&ListContacts::new()),
    });
    let typing = Some(&found.typing).filter(|typing| !typing.is_empty());
    Ok(with(reply, json!({"focused_request": focus.as_deref().map(talk::read_request), "typing": typing})))
}

fn attention(pending: &Pending) -> Value {
    let Pending { kind, id, room, from, preview, corrected, state, deadline, actions } = pending;
    let actions = (*kind != ItemKind::Invitation).then_some(actions);
    let details = json!({
        "id": id, "from": from, "preview": preview, "corrected": corrected.then_some(true), "state": state,
        "deadline": deadline, "actions": actions,
    });
    with(entry(*kind, room), details)
}

/// An invitation stays among them until it is decided, and a room that has spoken to nobody in particular gets one.
fn items(found: &Inbox) -> Vec<Value> {
    let is_invitation = |kind| kind == ItemKind::Invitation;
    let invitations = found.pending.iter().filter(|pending| is_invitation(pending.kind));
    let is_undecided = |room: &str| invitations.clone().any(|pending| pending.room == room);
    let mut items = Vec::from_iter(invitations.clone().map(attention));
    for item in found.items.iter().filter(|item| !(is_invitation(item.kind) && is_undecided(&item.room))) {
        let Item { from, preview, ask, state, deadline, snapshot, draft, .. } = item;
        let details = json!({
            "from": from, "preview": preview, "ask": ask, "state": state, "deadline": deadline, "snapshot": snapshot,
            "corrected": item.corrected.then_some(true), "retracted": item.retracted.then_some(true),
            "actions": draft.as_ref().map(|_| &item.actions),
        });
        items.push(with(entry(item.kind, &item.room), details));
    }
    for room in found.rooms.iter().filter(|room| found.items.iter().all(|item| item.room != room.room)) {
        items.push(with(
            entry(ItemKind::Direct, &room.room),
            json!({"kind": "unread", "unread": room.unread, "amended": room.amended}),
        ));
    }
    items
}
