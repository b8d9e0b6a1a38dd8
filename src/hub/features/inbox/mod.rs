//! The pull inbox: looking, and acking what was shown.

pub mod brief;
pub mod sql;

use super::asks;
use crate::{
    features::{
        inbox::sql::inbox::{InboxQuery, ItemRow, PendingRow},
        messages::{drafts, read::DEFAULT_EVENTS},
        next::backlog::Backlog,
    },
    pipeline::{Call, call::page_size},
    rules::{
        Act, IdKind, MAIN_LINE, RoomId,
        receipt::{self, Marks},
        sealed,
    },
    wire::*,
    writing::quoted,
};

const DEFAULT_LISTED: i64 = 20;
const MAX_LISTED: i64 = 200;
const PREVIEW_CHARS: usize = 160;
const SNAPSHOT_QUESTION_BYTES: usize = 8 * 1024;

pub async fn check(mut call: Call, request: CheckInbox) -> Result<Inbox, Refusal> {
    let (me, mailbox) = (call.me()?, call.mailbox()?);
    let mut query = InboxQuery {
        room: None,
        kind: request.kind,
        with_acked: request.all.unwrap_or(false),
        offset: request.offset.unwrap_or(0),
        limit: page_size(request.limit, DEFAULT_LISTED, MAX_LISTED)?,
    };
    if let Some(room) = &request.room {
        let room = call.room(room).await?;
        call.consult(&room, Act::Peek).await?;
        query.room = Some(room.name.id);
    }
    if let Some(receipt) = &request.ack {
        mailbox.ack(receipt::read(me.id, receipt)?).await?;
    }
    call.note_return().await?;
    call.let_next_call_start();
    let rows = call.wait_for_mail(query, request.wait).await?;

    let shown = Marks {
        items: rows.items.iter().filter(|row| !row.acked).map(|row| (row.room, row.seq)).collect(),
        rooms: rows.rooms.iter().map(|row| (row.room, row.head)).collect(),
    };
    let totals = rows.totals;
    let rooms = rows.rooms.into_iter().map(|row| UnreadRoom {
        actions: vec![Action::new("read", "Read what is new", &Read::new(&row.room_name).after(row.read_mark))],
        room: row.room_name,
        unread: row.unread,
        amended: row.amended,
        head: row.head,
        open_asks: row.open_asks,
        from_humans: row.from_humans,
        quiet: !row.wakes,
    });
    Ok(Inbox {
        items: items(&call, rows.items).await?,
        rooms: rooms.collect(),
        pending: rows.pending.into_iter().map(|row| pending(row, &me.name)).collect(),
        typing: rows.typing,
        paused: rows.paused,
        receipt: receipt::write(me.id, &shown),
        more: totals.items.max(totals.rooms).max(totals.pending) > query.offset + query.limit,
        totals,
    })
}

async fn items(call: &Call, rows: Vec<ItemRow>) -> Result<Vec<Item>, Refusal> {
    let me = call.me()?;
    let ball = |row: &ItemRow| Some((row.room, row.ask.as_ref()?.number)).filter(|_| row.kind == ItemKind::Ball);
    let balls = asks::by_ids(call, rows.iter().filter_map(ball).collect(), SNAPSHOT_QUESTION_BYTES).await?;
    let mut items = Vec::new();
    for row in rows {
        let returned = balls.iter().find(|stored| ball(&row) == Some((stored.room, stored.ask.number)));
        let mut item = item(row, &me.name);
        if let Some(stored) = returned {
            let snapshot = asks::snapshot(call, stored, SNAPSHOT_QUESTION_BYTES).await?;
            item.actions.clone_from(&snapshot.actions);
            item.snapshot = Some(snapshot);
        }
        items.push(item);
    }
    Ok(items)
}

pub(crate) fn item(row: ItemRow, me: &str) -> Item {
    let ask = row.ask.as_ref().map(|ask| Ask { choices: row.choices.clone(), ..ask.show(row.room, &row.room_name) });
    let draft = row.draft.map(|number| IdKind::Draft.id(row.room, number));
    let actions = match (&ask, draft.as_ref().zip(row.draft_seen)) {
        (Some(ask), _) => asks::choices(ask, me, None),
        (_, Some((id, seen))) => drafts::choices(id, seen, row.sealed, None),
        _ if row.standing == Standing::Invited => invitation_choices(&row.room_name),
        _ => vec![Action::new("read", "Read it with what led up to it", &context_of(&row))],
    };
    let preview = preview(text_of(&row), row.sealed && !row.retracted);
    Item {
        id: IdKind::Item.id(row.room, row.seq),
        kind: row.kind,
        room: row.room_name,
        seq: row.draft_seen.unwrap_or(row.seq),
        thread: (row.line != MAIN_LINE).then_some(row.line),
        from: row.sender,
        preview,
        corrected: row.corrected,
        retracted: row.retracted,
        acked: row.acked,
        state: ask.as_ref().map(|ask| ask.state),
        deadline: ask.as_ref().map(|ask| ask.deadline),
        ask: ask.map(|ask| ask.id),
        draft,
        snapshot: None,
        actions,
    }
}

/// A step in a contact may have no text of its own, so the hub says what happened.
pub(crate) fn text_of(row: &ItemRow) -> &str {
    if row.kind != ItemKind::Contact || row.speech || !row.text.is_empty() {
        return &row.text;
    }
    match row.event_kind {
        Some(EventKind::Join) => "Accepted your invitation.",
        Some(EventKind::Leave) => "Closed this contact.",
        Some(EventKind::Complete) => "Completed this round.",
        _ => "Declined your invitation.",
    }
}

/// A page that has the item in it, and what led up to it.
fn context_of(row: &ItemRow) -> Read {
    let read = Read { thread: (row.line != MAIN_LINE).then_some(row.line), ..Read::new(&row.room_name) };
    let unread_from = row.read_mark.min(row.first_seq - 1);
    if row.line == MAIN_LINE && row.seq - unread_from <= DEFAULT_EVENTS {
        read.after(unread_from)
    } else if row.head - row.seq < DEFAULT_EVENTS {
        read
    } else {
        read.before(row.seq + 1)
    }
}

pub(crate) fn pending(row: PendingRow, me: &str) -> Pending {
    let ask = row.ask.map(|ask| Ask { choices: row.choices, ..ask.show(row.room, &row.room_name) });
    let (id, actions) = match (&ask, row.kind) {
        (Some(ask), _) => (Some(ask.id.clone()), asks::choices(ask, me, None)),
        (None, ItemKind::Draft) => {
            let id = IdKind::Draft.id(row.room, row.number);
            let actions = drafts::choices(&id, row.seen, row.sealed, None);
            (Some(id), actions)
        }
        _ => (None, invitation_choices(&row.room_name)),
    };
    let (state, deadline) = ask.map(|ask| (ask.state, ask.deadline)).unzip();
    Pending {
        kind: row.kind,
        id,
        state,
        deadline,
        room: row.room_name,
        from: row.sender,
        preview: preview(&row.text, row.sealed),
        corrected: row.corrected,
        new: false,
        actions,
    }
}

pub(crate) fn invitation_choices(room: &str) -> Vec<Action> {
    vec![Action::new("join", "Accept", &Join::new(room)), Action::new("leave", "Decline", &Leave::new(room))]
}

fn preview(text: &str, is_sealed: bool) -> String {
    if is_sealed {
        return sealed::NOTICE.to_owned();
    }
    match text.char_indices().nth(PREVIEW_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub async fn ack(call: Call, request: Ack) -> Result<Acked, Refusal> {
    if request.receipt.is_none() && request.items.is_none() && request.rooms.is_none() && request.events.is_none() {
        return Err(Code::MissingField.because("`ack` needs a `receipt`, or `items`, `rooms` or `events`."));
    }
    let me = call.me()?;
    let mut marks = request.receipt.map(|receipt| receipt::read(me.id, &receipt)).transpose()?.unwrap_or_default();
    for id in request.items.unwrap_or_default() {
        let not_an_id = || Code::BadInput.because(format!("`items` has {}, which is not an item's id.", quoted(&id)));
        marks.items.push(IdKind::Item.parse(&id).ok_or_else(not_an_id)?);
    }
    for (name, seq) in request.rooms.unwrap_or_default() {
        let room = call.room(&name).await?;
        room.check_cursor(&call.consult(&room, Act::Look { thread: MAIN_LINE }).await?, "rooms", seq)?;
        marks.rooms.push((room.name.id, seq));
    }
    match (request.room, request.events) {
        (Some(room), Some(events)) => mark_events(&call, &room, &events, &mut marks).await?,
        (None, None) => {}
        _ => return Err(Code::MissingField.because("`room` and `events` go together.")),
    }
    call.mailbox()?.ack(marks).await
}

async fn mark_events(call: &Call, room: &str, events: &[String], marks: &mut Marks) -> Result<(), Refusal> {
    let not_a_seq = |given| Code::BadInput.because(format!("`events` has {}, which is not a seq.", quoted(given)));
    let seqs = events.iter().map(|seq| seq.trim().parse().map_err(|_| not_a_seq(seq))).collect::<Result<_, _>>()?;
    let room = call.room(room).await?;
    call.consult(&room, Act::Peek).await?;
    let Some(backlog) = Backlog::read(call, room).await? else { return Ok(()) };
    let lines = backlog.mark_events(&seqs, marks);
    if !lines.is_empty() {
        call.consult(&backlog.room, Act::Deal(lines)).await?;
    }
    Ok(())
}

impl Call {
    /// For one who has decided on it.
    pub(crate) async fn ack_invitation(&self, room: RoomId) -> Result<(), Refusal> {
        let (ledger, me) = (self.hub.ledger.clone(), self.me()?.id);
        self.mailbox()?.acked_by(async move { ledger.ack_invitation(room, me).await }).await
    }
}
