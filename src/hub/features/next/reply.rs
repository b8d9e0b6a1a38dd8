//! The reply of `next`: the words, and what can be done about them.

use std::collections::BTreeMap;

use super::{
    Found,
    backlog::Backlog,
    budget::{self, Portion},
    is_in_backlog,
};
use crate::{
    features::{
        asks,
        inbox::{self, sql::inbox::ItemRow},
    },
    pipeline::Call,
    rules::{
        IdKind, MAIN_LINE, RoomId,
        receipt::{self, Marks},
    },
    wire::*,
    writing::shorten,
};

const MAX_PENDING: usize = 10;
/// A room offers a `send` for this many of the lines that it shows, the last spoken in first.
const MAX_LINES_OFFERED: usize = 5;
const GREETING_BYTES: usize = 1000;

/// `behind` has the floor of each room in which the caller's turn has not come.
pub async fn write(
    call: &Call,
    Found { inbox, backlogs, is_partial }: Found,
    mut behind: BTreeMap<RoomId, Floor>,
    size_bytes: usize,
    request: Next,
) -> Result<News, Refusal> {
    let (me, wait_secs) = (call.me()?, request.wait.unwrap_or(0.0).max(USUAL_WAIT_SECS));
    let (mut rooms, mut marks, mut more) = (Vec::new(), Marks::default(), is_partial);
    for (backlog, portion) in backlogs.iter().zip(budget::share(&backlogs, size_bytes)) {
        let is_postponed = portion.shown.is_empty() && !backlog.news.is_empty();
        more |= is_postponed || portion.through < backlog.through;
        if !is_postponed {
            backlog.mark_through(portion.through, &mut marks);
        }
        if !portion.shown.is_empty() {
            let news = room_news(call, backlog, &portion, size_bytes, wait_secs).await?;
            rooms.push(RoomNews { floor: behind.remove(&backlog.id()), ..news });
        }
    }
    let mut pending = Vec::new();
    for row in inbox.items.into_iter().filter(|row| !is_in_backlog(row)) {
        marks.items.push((row.room, row.seq));
        match row.draft {
            Some(_) => pending.push(freed_draft(inbox::item(row, &me.name))),
            None => rooms.push(invitation(call, &row).await?),
        }
    }
    for mut entry in inbox.pending.into_iter().map(|row| inbox::pending(row, &me.name)) {
        if pending.len() < MAX_PENDING && (entry.id.is_none() || pending.iter().all(|it: &Pending| it.id != entry.id)) {
            share_actions(&mut entry, &rooms);
            pending.push(entry);
        }
    }
    let receipt = receipt::write(me.id, &marks);
    let ack = (marks != Marks::default()).then(|| receipt.clone());
    let actions = vec![Action::new("next", if more { "There is more" } else { "Then" }, &Next { ack, ..request })];
    Ok(News { rooms, pending, paused: inbox.paused, receipt, more, actions })
}

async fn room_news(
    call: &Call,
    backlog: &Backlog,
    Portion { shown, through }: &Portion,
    size_bytes: usize,
    wait_secs: f64,
) -> Result<RoomNews, Refusal> {
    let (room, version) = (&backlog.room.name.name, *through);
    let seqs = Vec::from_iter(shown.iter().copied());
    let mut events = backlog.room.handle.events_at(&seqs, size_bytes).await?;
    for event in events.iter_mut().filter(|event| event.content.as_ref().is_some_and(|it| it.len() > size_bytes)) {
        shorten(event, size_bytes.saturating_sub('…'.len_utf8()));
    }
    if let Some(reader) = &backlog.reader {
        call.record(&backlog.room, reader, version, backlog.coverage(reader, version, shown)).await?;
    }
    let (asks, steps) = asks_in(call, &events, version).await?;
    let mut actions = sends(room, &events, version, wait_secs);
    actions.retain(|_| !backlog.is_archived);
    actions.extend(steps);
    for cut in events.iter().filter(|event| event.cut) {
        let whole = Read::new(room).after(cut.seq - 1).limit(1);
        actions.push(Action::new("read_rest", format!("Read [{}] whole", cut.seq), &whole));
    }
    let left_out = Vec::from_iter(backlog.news.iter().filter(|it| it.seq <= version && !shown.contains(&it.seq)));
    if let Some((first, last)) = left_out.first().zip(left_out.last()) {
        let rest = Read::new(room).after(first.seq - 1).before(last.seq + 1);
        actions.push(Action::new("read", "Read what was left out", &rest));
    }
    if let Some(notes) = backlog.new_notes(version) {
        let about = format!("The notes are now version {notes}. If you have not seen that");
        actions.push(Action::new("notes", about, &GetNotes::new(room)));
    }
    let me = call.me()?;
    let typing = backlog.typing.iter().filter(|typist| typist.name != me.name).cloned().collect();
    Ok(RoomNews {
        room: room.clone(),
        events,
        version,
        left_out: left_out.len() as i64,
        asks,
        floor: None,
        typing,
        actions,
    })
}

fn sends(room: &str, events: &[Event], version: Seq, wait_secs: f64) -> Vec<Action> {
    let mut lines = Vec::new();
    for line in events.iter().rev().map(|event| event.thread.unwrap_or(MAIN_LINE)) {
        if lines.len() < MAX_LINES_OFFERED && !lines.contains(&line) {
            lines.push(line);
        }
    }
    let send = SendMessage::new(room, "").seen(version).wait(wait_secs);
    let in_line = |line| match line {
        MAIN_LINE => Action::new("send", "Speak: add `content`", &send),
        thread => Action::new("send", "Speak in that thread: add `content`", &send.clone().thread(thread)),
    };
    lines.into_iter().map(in_line).collect()
}

/// Of the asks that these events make or move: those that have moved on unseen, and the steps that are open to me.
async fn asks_in(call: &Call, events: &[Event], version: Seq) -> Result<(Vec<Ask>, Vec<Action>), Refusal> {
    let me = call.me()?;
    let concerns_me = |event: &Event| {
        let place = if event.to.is_empty() { Some(0) } else { event.to.iter().position(|name| *name == me.name) };
        IdKind::Ask.parse(event.ask.as_ref().or(place.and_then(|place| event.asks.get(place)))?)
    };
    let (mut moved_on, mut actions) = (Vec::new(), Vec::new());
    for stored in asks::by_ids(call, events.iter().filter_map(concerns_me).collect(), 0).await? {
        let ask = asks::show(&stored, 0);
        let is_asked_here = events.iter().any(|event| event.seq == ask.seq);
        let is_moved_here = events.iter().any(|event| event.ask.as_ref() == Some(&ask.id));
        let has_ended_for_me = ask.creditor == me.name && !ask.state.is_running();
        if is_asked_here || has_ended_for_me {
            actions.extend(asks::steps(&stored, &ask, &me.name, version).filter(|it| it.name != SendMessage::NAME));
        }
        let first_state = if stored.ask.was_open { AskState::Open } else { AskState::Owed };
        if is_asked_here && !is_moved_here && ask.state != first_state {
            moved_on.push(stored.ask.show(stored.room, &stored.room_name));
        }
    }
    Ok((moved_on, actions))
}

async fn invitation(call: &Call, row: &ItemRow) -> Result<RoomNews, Refusal> {
    let mut events = call.hub.ledger.events_at(row.room, &[row.seq], GREETING_BYTES as i32 + 1).await?;
    events.iter_mut().for_each(|event| shorten(event, GREETING_BYTES));
    let actions = inbox::invitation_choices(&row.room_name);
    Ok(RoomNews { room: row.room_name.clone(), events, actions, ..RoomNews::default() })
}

/// The typing that held it has ended.
fn freed_draft(Item { kind, draft, room, preview, actions, .. }: Item) -> Pending {
    let (from, state, deadline) = Default::default();
    Pending { kind, id: draft, room, from, preview, corrected: false, state, deadline, new: true, actions }
}

/// A debt or a ball that this reply brings has the room's actions for it, which carry the version.
fn share_actions(entry: &mut Pending, rooms: &[RoomNews]) {
    let Some(id) = entry.id.as_deref().filter(|_| entry.state.is_some()) else { return };
    let names_it = |action: &&Action| {
        let arguments = action.operation().map(|(_, arguments)| arguments).unwrap_or_default();
        ["ask", "follows"].iter().any(|field| arguments.get(*field).is_some_and(|named| named == id))
    };
    let offered = Vec::from_iter(rooms.iter().flat_map(|room| &room.actions).filter(names_it).cloned());
    entry.new = !offered.is_empty();
    if entry.new {
        entry.actions = offered;
    }
}
