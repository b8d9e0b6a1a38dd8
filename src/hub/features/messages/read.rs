//! Reading a room, and the version that a page vouches for.

use std::sync::Arc;

use tokio::time::Instant;

use super::vouch::{Purpose, Shows, Vouched, vouch};
use crate::{
    features::asks::{self, sql::AskQuery},
    ledger::Window,
    pipeline::{
        Call,
        call::{page_size, wait_span},
    },
    rules::{Act, Coverage, Effect, Entry, IdKind, Line, MAIN_LINE, Outcome},
    wire::{Action, AskFilter, Code, Event, Join, Page, Read, Refusal, SendMessage, Standing},
    work,
};

pub const DEFAULT_EVENTS: i64 = 50;
const MAX_EVENTS: i64 = 500;
const MAX_CLAIMS: i64 = 10;

pub fn latest(room: &str) -> Action {
    Action::new("read", "Read the latest messages", &Read::new(room))
}

pub async fn read(mut call: Call, request: Read) -> Result<Page, Refusal> {
    let limit = page_size(request.limit, DEFAULT_EVENTS, MAX_EVENTS)?;
    if request.before == Some(0) {
        return Err(Code::BadInput.because("`before` must be 1 or more. Leave it out to read the latest."));
    }
    let room = call.room(&request.room).await?;
    let deadline = Instant::now() + wait_span(request.wait);
    let is_history = request.history == Some(true);
    let mut searched = request.after.unwrap_or(0);
    loop {
        // Asked again after every wait, as the caller may have left meanwhile.
        let outcome = call.command(&room, None, Act::Look { thread: request.thread.unwrap_or(MAIN_LINE) }).await?;
        room.check_cursor(&outcome, "after", searched)?;
        let line = match outcome.effect {
            Effect::Looked { line, .. } => request.thread.and(Some(line)),
            _ => None,
        };
        let through = request.before.map_or(outcome.head, |before| outcome.head.min(before - 1));
        let keep_newest = request.after.is_none();
        let whole = if is_history { Window::history(searched, through) } else { Window::new(searched, through) };
        let window = Window { line, keep_newest, max_events: limit as usize, ..whole };
        let slice = room.handle.events(&window).await?;

        let may_grow = request.before.is_none_or(|before| before - 1 > outcome.head);
        let waits = slice.entries.is_empty() && may_grow && Instant::now() < deadline;
        if !waits || call.wait_until(deadline, room.handle.feed.grown_past(outcome.head)).await.is_none() {
            let events = match request.html {
                Some(true) => with_html(slice.entries).await?,
                _ => slice.entries.iter().map(|entry| entry.event.clone()).collect(),
            };
            let after = request.after.unwrap_or(0);
            let version = events.last().map_or(after, |event| event.seq);
            let start = events.first().filter(|_| keep_newest && slice.more).map_or(after, |first| first.seq - 1);
            let purpose = match through < outcome.head {
                true => Purpose::LookingBack,
                false if slice.more && !keep_newest => Purpose::ReadingOn,
                false => Purpose::Latest,
            };
            let reader = outcome.reader.as_ref();
            let vouched = if let Some(reader) = reader.filter(|_| is_history) {
                call.record(&room, reader, version, Coverage::Nothing).await?;
                Vouched { missed: Vec::new(), version, read_missed: None }
            } else {
                vouch(&call, &room, reader, Shows { events: &events, line, start, version, after, purpose }).await?
            };
            let may_claim = outcome.standing == Some(Standing::Member) && !is_history;
            let mut page = page(&room.name.name, request, (line, events, slice.more), vouched, outcome);
            if may_claim {
                page.actions.extend(claims(&call, &page).await?);
            }
            return Ok(page);
        }
        searched = outcome.head;
    }
}

/// For others' asks on the page that are still open.
async fn claims(call: &Call, page: &Page) -> Result<Vec<Action>, Refusal> {
    let me = call.me()?;
    let asked_of_room = page.missed.iter().chain(&page.events).filter(|it| it.to.is_empty() && it.from != me.name);
    let ids = Vec::from_iter(asked_of_room.filter_map(|event| IdKind::Ask.parse(event.asks.first()?)));
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let query = AskQuery { state: AskFilter::Open, ids: Some(ids), limit: MAX_CLAIMS, ..asks::query(call, 0) };
    let open = call.hub.ledger.asks(query).await?;
    Ok(open
        .iter()
        .map(|stored| asks::claim(&IdKind::Ask.id(stored.room, stored.ask.number), Some(page.version)))
        .collect())
}

/// Rendering a page of long texts takes too long for a thread that serves requests.
pub(crate) async fn with_html(entries: Vec<Arc<Entry>>) -> Result<Vec<Event>, Refusal> {
    let turn = work::turn().await;
    let rendered = work::aside(move || (entries.iter().map(|entry| entry.with_html()).collect(), turn).0).await;
    rendered.map_err(|_| Code::Internal.because("The hub could not render a message. Read it without `html`."))
}

fn page(
    room: &str,
    request: Read,
    (line, events, more): (Option<Line>, Vec<Event>, bool),
    Vouched { missed, version, read_missed }: Vouched,
    outcome: Outcome,
) -> Page {
    let (first, is_history) = (events.first().map(|event| event.seq), request.history == Some(true));
    let mut actions = Vec::from_iter(read_missed);
    if more {
        let further = Read { room: room.to_owned(), wait: None, ..request };
        actions.push(match further.after {
            Some(_) => Action::new("more", "Read on; a send is held until you have", &further.after(version)),
            None => Action::new("earlier", "Read earlier events", &Read { before: first, ..further }),
        });
    }
    let speak = match outcome.standing {
        Some(Standing::Member) => {
            let thread = line.filter(|&line| line != MAIN_LINE);
            let send = SendMessage { thread, ..SendMessage::new(room, "").seen(version) };
            Action::new("send", "Post here: add `content`", &send)
        }
        _ => Action::new("join", "Join, to be able to post", &Join::new(room)),
    };
    actions.extend((!outcome.archived && !is_history).then_some(speak));
    let Effect::Looked { floor, mut typing, .. } = outcome.effect else { unreachable!("a look says what it saw") };
    typing.retain(|typist| line.is_none_or(|line| line == typist.thread));
    Page {
        room: room.to_owned(),
        events,
        missed,
        version,
        version_thread: line,
        more,
        agent_streak: outcome.agent_streak,
        floor,
        typing,
        archived: outcome.archived,
        paused: outcome.paused,
        actions,
    }
}
