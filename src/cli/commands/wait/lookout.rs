//! Watching the inbox for mail that has not been announced, without acking any.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use crate::{
    client::{Error, Pushes, Socket},
    failure::Outcome,
    retry::Pauses,
    session::Session,
    wire::{CheckInbox, Event, Inbox, ParticipantKind, Read, Seq, Totals, UnreadRoom},
};

/// Below the idle timeout of common proxies.
const LONGEST_WAIT: Duration = Duration::from_secs(50);
/// Long enough to tell a wait that ended at once from one that ran out.
const SHORTEST_WAIT: Duration = Duration::from_secs(1);
/// Between looks, where no socket can be had.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
/// Lets a burst of hints cost one look.
const HINT_PAUSE: Duration = Duration::from_millis(200);
const MAX_LISTED: i64 = 200;
const MAX_READ: i64 = 500;

/// What was in the inbox at the last wake.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Announced {
    /// The ids of the newest items.
    items: BTreeSet<String>,
    /// The head of each unread room.
    rooms: BTreeMap<String, Seq>,
}

pub struct Mail {
    pub totals: Totals,
    pub announced: Announced,
}

pub struct Lookout<'a> {
    session: &'a Session<'a>,
    started: Instant,
    timeout: Duration,
    patience: Duration,
    /// When the present outage began.
    down_since: Option<Instant>,
    hints: Option<(Socket, Pushes)>,
}

impl<'a> Lookout<'a> {
    pub fn new(session: &'a Session<'a>, timeout: Duration, patience: Duration) -> Self {
        Self { session, started: Instant::now(), timeout, patience, down_since: None, hints: None }
    }

    /// None if the time ran out.
    pub async fn watch(mut self, mut announced: Announced) -> Outcome<Option<Mail>> {
        let mut pauses = Pauses::default();
        loop {
            match self.look(&mut announced).await {
                Ok(Some(mail)) => return Ok(Some(mail)),
                Ok(None) if self.time_left().is_zero() => return Ok(None),
                Ok(None) => (self.down_since, pauses) = (None, Pauses::default()),
                Err(error) => {
                    let outage = self.down_since.get_or_insert_with(Instant::now).elapsed();
                    if !error.is_transient() || outage >= self.patience || self.time_left().is_zero() {
                        return Err(self.session.explain(error));
                    }
                    tokio::time::sleep(pauses.after(&error).min(self.time_left())).await;
                }
            }
        }
    }

    fn time_left(&self) -> Duration {
        self.timeout.saturating_sub(self.started.elapsed())
    }

    async fn look(&mut self, announced: &mut Announced) -> Result<Option<Mail>, Error> {
        // A short look first after an outage, so that its end is noticed before the next begins.
        let longest = if self.down_since.is_some() { SHORTEST_WAIT } else { LONGEST_WAIT };
        let Some(inbox) = self.waking(CheckInbox::new(), self.time_left().clamp(SHORTEST_WAIT, longest)).await? else {
            return Ok(None);
        };
        // Items come oldest first, and news is at the end.
        let newest = match inbox.totals.items - MAX_LISTED {
            ..=0 => inbox.items,
            older => self.session.client.call(&CheckInbox::new().limit(MAX_LISTED).offset(older)).await?.items,
        };
        let mut has_news = newest.iter().any(|item| !announced.items.contains(&item.id));
        for room in &inbox.rooms {
            has_news = has_news || self.has_news(room, announced.rooms.get(&room.room).copied()).await?;
        }
        announced.rooms = inbox.rooms.into_iter().map(|room| (room.room, room.head)).collect();
        if has_news {
            announced.items = newest.into_iter().map(|item| item.id).collect();
            return Ok(Some(Mail { totals: inbox.totals, announced: announced.clone() }));
        }
        // Old mail ends every wait at once, so only the socket can say when to look again.
        let _ = tokio::time::timeout(self.time_left().min(LONGEST_WAIT), self.next_hint()).await;
        Ok(None)
    }

    /// The inbox, if it ended the wait. One that ran out may still list rooms whose speech wakes nobody.
    async fn waking(&self, request: CheckInbox, wait: Duration) -> Result<Option<Inbox>, Error> {
        let asked = Instant::now();
        let inbox = self.session.client.call(&request.limit(MAX_LISTED).wait(wait.as_secs_f64())).await?;
        let ended_early = asked.elapsed() < wait.mul_f64(0.95);
        Ok((inbox.totals.items > 0 || (ended_early && inbox.totals.rooms > 0)).then_some(inbox))
    }

    async fn has_news(&self, room: &UnreadRoom, announced_head: Option<Seq>) -> Result<bool, Error> {
        if let Some(head) = announced_head {
            if room.head <= head {
                return Ok(false);
            }
            // The agent's own reply moves the head too, and must not wake it.
            let page =
                self.session.client.call(&Read::new(&room.room).after(head).limit(MAX_READ).history(true)).await?;
            if !page.more && !page.events.iter().any(|event| self.is_others_speech(event)) {
                return Ok(false);
            }
        }
        Ok(self.waking(CheckInbox::new().room(&room.room), SHORTEST_WAIT * 2).await?.is_some())
    }

    fn is_others_speech(&self, event: &Event) -> bool {
        let is_mine = self.session.profile().is_some_and(|profile| profile.name == event.from);
        (event.content.is_some() || event.kind.is_amendment()) && event.from_kind != ParticipantKind::Hub && !is_mine
    }

    /// A new socket counts as a hint, as mail may have come before it opened.
    async fn next_hint(&mut self) {
        let pause = match &mut self.hints {
            Some((_, pushes)) => {
                if pushes.next().await.is_err() {
                    self.hints = None;
                }
                HINT_PAUSE
            }
            None => {
                self.hints = self.session.client.socket().await.ok();
                if self.hints.is_some() { HINT_PAUSE } else { POLL_INTERVAL }
            }
        };
        tokio::time::sleep(pause).await;
    }
}
