//! The mailbox as the plaza shows it: whole, whoever one is waiting on.

use super::{Reply, sql::contacts::ContactQuery, talk};
use crate::{
    features::inbox,
    pipeline::Call,
    wire::{plaza::*, waiting::Dismiss, *},
};

/// Shorter than clients' usual time limits.
pub const WAIT_SECS: f64 = 25.0;
const LISTED: i64 = 30;

pub fn wait_request(focus: Option<&str>) -> NextRequest {
    body(&Mail { focus: focus.map(Into::into), ..Mail::new().wait(WAIT_SECS) })
}

fn mail_kind(kind: ItemKind, room: &str) -> MailKind {
    match kind {
        ItemKind::Invitation if RoomKind::of(room) == RoomKind::Chat => MailKind::Invitation,
        ItemKind::Invitation => MailKind::GroupInvitation,
        ItemKind::Direct => MailKind::Message,
        ItemKind::Mention => MailKind::Mention,
        ItemKind::Reply => MailKind::Reply,
        ItemKind::Ask => MailKind::Ask,
        ItemKind::Answer => MailKind::Answer,
        ItemKind::Ball => MailKind::Ball,
        ItemKind::Draft => MailKind::Draft,
        ItemKind::Contact => MailKind::Contact,
        ItemKind::Interrupt => MailKind::Interrupt,
        ItemKind::Resume => MailKind::Resume,
        ItemKind::Unknown => MailKind::Unknown,
    }
}

pub fn entry(kind: ItemKind, room: &str) -> MailEntry {
    let kind = mail_kind(kind, room);
    let decisions = match kind {
        MailKind::Invitation => Some(talk::decisions(|it| body(&Respond::new(room, it)))),
        MailKind::GroupInvitation => Some(talk::decisions(|it| body(&GroupRespond::new(room, it)))),
        _ => None,
    };
    MailEntry { kind, connection_id: room.into(), read_request: talk::read_request(room), decisions }
}

pub async fn inbox(call: Call, request: Mail) -> Reply<WholeMailbox> {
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

    let hidden = hub.ledger.hidden_of(me).await?;
    let dismiss = Dismiss::new().ids(Vec::from_iter(hidden.iter().map(|entry| entry.id.clone())));

    let has_news = !(found.items.is_empty() && found.rooms.is_empty());
    let wait =
        Mail { focus: focus.clone(), ack: has_news.then(|| found.receipt.clone()), ..Mail::new().wait(WAIT_SECS) };
    Ok(WholeMailbox {
        inbox_summary: InboxSummary {
            unread_count: unread,
            pending_received_invitation_count: friend_invitations,
            pending_group_invitation_count: other_invitations,
        },
        items: items(&found),
        mailbox_attention: found.pending.into_iter().map(attention).collect(),
        more: found.more,
        ack_request: body(&Ack::new().receipt(&found.receipt)),
        wait_request: body(&wait),
        contacts_request: body(&ListContacts::new()),
        focused_request: focus.as_deref().map(talk::read_request),
        typing: found.typing,
        dismiss_request: (!hidden.is_empty()).then(|| body(&dismiss)),
        hidden,
    })
}

fn attention(pending: Pending) -> Attention {
    let Pending { kind, id, room, from, preview, corrected, state, deadline, actions, .. } = pending;
    let actions = (kind != ItemKind::Invitation).then_some(actions);
    Attention { entry: entry(kind, &room), id, from, preview, corrected, state, deadline, actions }
}

/// An invitation stays among them until it is decided, and a room that has spoken to nobody in particular gets one.
fn items(found: &Inbox) -> Vec<MailItem> {
    let is_invitation = |kind| kind == ItemKind::Invitation;
    let invitations = found.pending.iter().filter(|pending| is_invitation(pending.kind));
    let is_undecided = |room: &str| invitations.clone().any(|pending| pending.room == room);
    let mut items = Vec::from_iter(invitations.clone().map(|pending| MailItem {
        from: pending.from.clone(),
        preview: Some(pending.preview.clone()),
        corrected: pending.corrected,
        ..MailItem::new(entry(pending.kind, &pending.room))
    }));
    for item in found.items.iter().filter(|item| !(is_invitation(item.kind) && is_undecided(&item.room))) {
        let Item {
            kind,
            room,
            from,
            preview,
            ask,
            state,
            deadline,
            snapshot,
            corrected,
            retracted,
            draft,
            actions,
            ..
        } = item.clone();
        items.push(MailItem {
            from: Some(from),
            preview: Some(preview),
            ask,
            state,
            deadline,
            snapshot,
            corrected,
            retracted,
            actions: draft.map(|_| actions),
            ..MailItem::new(entry(kind, &room))
        });
    }
    for room in found.rooms.iter().filter(|room| found.items.iter().all(|item| item.room != room.room)) {
        let entry = MailEntry { kind: MailKind::Unread, ..entry(ItemKind::Direct, &room.room) };
        items.push(MailItem { unread: Some(room.unread), amended: room.amended, ..MailItem::new(entry) });
    }
    items
}
