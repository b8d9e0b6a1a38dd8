//! Telling mail that is new from mail that has been announced, without acking any.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    client::Error,
    session::Session,
    wire::{CheckInbox, Event, EventKind, Inbox, ParticipantKind, Read, Seq, Totals, UnreadRoom},
};

pub const MAX_LISTED: i64 = 200;
const MAX_READ: i64 = 500;

/// What was in the inbox at a notice.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Announced {
    /// The ids of the newest items.
    items: BTreeSet<String>,
    /// The head of each room whose speech wakes.
    rooms: BTreeMap<String, Seq>,
}

pub struct Mail {
    pub totals: Totals,
    pub is_from_human: bool,
    pub announced: Announced,
}

/// Which speech counts, beside items.
#[derive(Clone, Copy, PartialEq)]
pub enum Concern {
    /// As the room's `wake` level says.
    Waking,
    /// Of that, only humans' words.
    Urgent,
}

pub async fn glance(session: &Session<'_>, known: &Announced, concern: Concern) -> Result<Option<Mail>, Error> {
    let inbox = session.client.call(&CheckInbox::new().limit(MAX_LISTED)).await?;
    new_in(session, inbox, known, concern).await
}

pub async fn new_in(
    session: &Session<'_>,
    mut inbox: Inbox,
    known: &Announced,
    concern: Concern,
) -> Result<Option<Mail>, Error> {
    // Items come oldest first, and news is at the end.
    let newest = match inbox.totals.items - MAX_LISTED {
        ..=0 => inbox.items,
        older => session.client.call(&CheckInbox::new().limit(MAX_LISTED).offset(older)).await?.items,
    };
    inbox.rooms.retain(|room| !room.quiet);
    let mut has_news = newest.iter().any(|item| !known.items.contains(&item.id));
    for room in inbox.rooms.iter().filter(|room| concern == Concern::Waking || room.from_humans.is_some()) {
        has_news = has_news || has_new_speech(session, room, known, concern).await?;
    }
    Ok(has_news.then(|| Mail {
        totals: inbox.totals,
        is_from_human: inbox.rooms.iter().any(|room| room.from_humans.is_some()),
        announced: Announced {
            items: newest.into_iter().map(|item| item.id).collect(),
            rooms: inbox.rooms.into_iter().map(|room| (room.room, room.head)).collect(),
        },
    }))
}

async fn has_new_speech(
    session: &Session<'_>,
    room: &UnreadRoom,
    known: &Announced,
    concern: Concern,
) -> Result<bool, Error> {
    let Some(&head) = known.rooms.get(&room.room) else { return Ok(true) };
    if room.head <= head {
        return Ok(false);
    }
    // The agent's own reply moves the head too, and must not wake it.
    let page = session.client.call(&Read::new(&room.room).after(head).limit(MAX_READ).history(true)).await?;
    let counts = |event: &Event| {
        let is_speech = (event.content.is_some() && event.kind != EventKind::Notes) || event.kind.is_amendment();
        let is_mine = session.profile().is_some_and(|profile| profile.name == event.from);
        let is_of_concern = match concern {
            Concern::Waking => event.from_kind != ParticipantKind::Hub,
            Concern::Urgent => event.from_kind == ParticipantKind::Human,
        };
        is_speech && is_of_concern && !is_mine
    };
    Ok(page.more || page.events.iter().any(counts))
}
