//! `next`: ack the last turn, wait, and show what is new.

pub mod backlog;
mod budget;
mod reply;
mod sql;

use std::{cmp::Reverse, collections::BTreeMap};

use futures_util::future::select_all;
use tokio::time::Instant;

use self::backlog::{Backlog, Weight};
use crate::{
    actors::Waiter,
    features::{
        inbox::sql::inbox::{InboxQuery, InboxRows, ItemRow},
        rooms::floor::{Hangup, when_to_ask_again},
    },
    pipeline::{Call, call::wait_span},
    rules::{Act, Effect, RoomId, receipt},
    wire::*,
};

const MAX_SIZE: i64 = 200_000;
/// Of rooms, and of items, that one look at the inbox lists.
const LISTED: i64 = 20;

/// All that there is at one moment.
pub(crate) struct Found {
    pub inbox: InboxRows,
    /// Those with a human's words first.
    pub backlogs: Vec<Backlog>,
    /// Some room was not looked at to its end.
    is_partial: bool,
}

/// A place in a line's queue, which is given up unless it turns into a turn that is handed out.
struct Queued {
    hangup: Hangup,
    /// None once the turn has come.
    behind: Option<Floor>,
}

pub async fn next(mut call: Call, request: Next) -> Result<News, Refusal> {
    let size = request.size.unwrap_or(Next::DEFAULT_SIZE).min(MAX_SIZE);
    if size == 0 {
        return Err(Code::BadInput.because("`size` counts bytes, and must be at least 1."));
    }
    let (me, deadline) = (call.me()?, Instant::now() + wait_span(request.wait));
    let mut only = None;
    if let Some(room) = &request.room {
        let room = call.room(room).await?;
        call.consult(&room, Act::Peek).await?;
        only = Some(room.name.id);
    }
    if let Some(receipt) = &request.ack {
        call.mailbox()?.ack(receipt::read(me.id, receipt)?).await?;
    }
    let mailbox = call.mailbox()?;
    let mut waiter = mailbox.waiter(Found::query(only));
    let inbox = waiter.look().await?;
    for &room in &inbox.turns {
        // If the room refuses, the turn passes on when its time is up.
        let _ = call.consult(&call.room_of(room, no_such_room).await?, Act::StepAside(None)).await;
    }
    call.note_return().await?;
    call.let_next_call_start();

    let mut queued = BTreeMap::new();
    let found = wait(&call, waiter, inbox, deadline, &mut queued).await?;
    let behind = queued.iter().filter_map(|(&room, place)| Some((room, place.behind.clone()?))).collect();
    let news = reply::write(&call, found, behind, size as usize, request).await?;
    queued.into_values().filter(|place| place.behind.is_none()).for_each(|turn| turn.hangup.disarm());
    Ok(news)
}

async fn wait(
    call: &Call,
    mut waiter: Waiter<'_>,
    mut inbox: InboxRows,
    deadline: Instant,
    queued: &mut BTreeMap<RoomId, Queued>,
) -> Result<Found, Refusal> {
    let mut has_turn = false;
    loop {
        let is_last = has_turn || Instant::now() >= deadline || call.hub_is_stopping();
        let found = match is_last || inbox.wakes() {
            true => Found::gather(call, inbox).await?,
            false => Found { inbox, backlogs: Vec::new(), is_partial: false },
        };
        if is_last || found.cannot_wait() {
            return Ok(found);
        }
        let woken = Vec::from_iter(found.backlogs.iter().filter(|backlog| backlog.news.iter().any(|it| it.wakes)));
        queued.retain(|room, _| woken.iter().any(|backlog| backlog.id() == *room));
        has_turn = tokio::select! {
            biased;
            () = take_turn(call, &woken, queued) => true,
            _ = call.wait_until(deadline, waiter.news()) => false,
        };
        inbox = waiter.look().await?;
    }
}

/// Queues in each of these rooms, for the line of its oldest news, until it is the caller's turn in one.
async fn take_turn(call: &Call, rooms: &[&Backlog], queued: &mut BTreeMap<RoomId, Queued>) {
    if rooms.is_empty() {
        return std::future::pending().await;
    }
    let mut moves = Vec::from_iter(rooms.iter().map(|backlog| backlog.room.handle.feed.floor_moves()));
    loop {
        let mut ask_again_at = Vec::new();
        for backlog in rooms {
            let line = backlog.news.iter().find(|event| event.wakes).map(|event| event.line).unwrap_or_default();
            let hangup = || Hangup::new(call, &backlog.room, Act::StepAside(None));
            let place = queued.entry(backlog.id()).or_insert_with(|| Queued { hangup: hangup(), behind: None });
            let asked = call.consult(&backlog.room, Act::AwaitTurn { line, draft: None }).await;
            match asked.map(|outcome| outcome.effect) {
                Ok(Effect::Floor(turn)) if turn.place.is_some() => {
                    ask_again_at.push(when_to_ask_again(&turn));
                    place.behind = Some(turn.floor);
                }
                // News is not kept from one who cannot queue.
                _ => return place.behind = None,
            }
        }
        let moved = select_all(moves.iter_mut().map(|moves| Box::pin(moves.changed())));
        let _ = tokio::time::timeout_at(ask_again_at.into_iter().min().unwrap_or_else(Instant::now), moved).await;
    }
}

impl Found {
    pub(crate) fn query(room: Option<RoomId>) -> InboxQuery {
        InboxQuery { room, limit: LISTED, ..InboxQuery::default() }
    }

    pub(crate) async fn gather(call: &Call, inbox: InboxRows) -> Result<Self, Refusal> {
        let with_humans = inbox.rooms.iter().filter(|row| row.from_humans.is_some()).map(|row| row.room);
        let with_items = inbox.items.iter().filter(|row| is_in_backlog(row)).map(|row| row.room);
        let rooms = Vec::from_iter(with_humans.chain(with_items).chain(inbox.rooms.iter().map(|row| row.room)));
        let (mut backlogs, mut is_partial) = (Vec::<Backlog>::new(), inbox.totals.rooms > LISTED);
        for (place, &room) in rooms.iter().enumerate() {
            if backlogs.iter().map(Backlog::item_count).sum::<usize>() >= sql::MAX_ITEMS {
                is_partial = true;
            } else if !rooms[..place].contains(&room) {
                backlogs.extend(Backlog::read(call, call.room_of(room, no_such_room).await?).await?);
            }
        }
        backlogs.sort_by_key(|backlog| Reverse(backlog.news.iter().any(|event| event.is_human)));
        let listed_items = inbox.items.iter().filter(|row| !is_in_backlog(row)).count();
        let items = listed_items + backlogs.iter().map(Backlog::item_count).sum::<usize>();
        is_partial |= inbox.totals.items > items as i64 || backlogs.iter().any(|backlog| backlog.is_cut);
        Ok(Self { inbox, backlogs, is_partial })
    }

    /// Only speech in a contended line waits for a turn.
    fn cannot_wait(&self) -> bool {
        let is_due = |backlog: &Backlog| {
            let may_wait = |line| backlog.reader.is_some() && backlog.contended.contains(&line);
            backlog.news.iter().any(|event| event.wakes && (event.weight == Weight::Urgent || !may_wait(event.line)))
        };
        self.is_partial || self.backlogs.iter().any(is_due) || !self.inbox.items.iter().all(is_in_backlog)
    }
}

/// An invitation is from a room that I cannot read yet, and word of a draft has no event.
fn is_in_backlog(item: &ItemRow) -> bool {
    item.standing == Standing::Member && item.draft.is_none()
}

fn no_such_room() -> Refusal {
    Code::RoomNotFound.because("There is no such room.")
}
