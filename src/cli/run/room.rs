//! Serving one room: waiting, finding what calls for a turn, and acking what is dealt with.
//!
//! The inbox says when to look and what is addressed to me. Who said what comes from the log.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use super::{
    Runner,
    cue::{Cue, has_event, stands_for},
    log,
    turn::Turn,
};
use crate::{cli::failure::Outcome, wire::*};

pub const WAIT_SECS: f64 = 25.0;
/// Fewer than a page of items, so that every event is judged with its item at hand.
const PAGE_EVENTS: i64 = 100;
const PAGE_ITEMS: i64 = 200;
const CUES_PER_TURN: usize = 20;
/// The pause before each attempt at a turn.
const ATTEMPT_PAUSES: [Duration; 3] = [Duration::ZERO, Duration::from_secs(1), Duration::from_secs(4)];

pub struct Room<'a> {
    runner: &'a Runner<'a>,
    name: &'a str,
    /// No event up to here calls for a turn any more.
    cursor: Seq,
    /// My read mark, as the hub has it.
    mark: Seq,
    /// Events past the cursor that a turn has dealt with.
    covered: BTreeSet<Seq>,
    /// Cues on which the command kept failing. Their items stay unacked.
    set_aside: BTreeSet<Seq>,
    /// The first of those since a turn last succeeded. The mark stays before it, for the next runner to find.
    failing_since: Option<Seq>,
}

impl<'a> Room<'a> {
    pub async fn open(runner: &'a Runner<'a>, name: &'a str) -> Outcome<Self> {
        // Read first: if nothing is unread afterwards, nothing up to here is.
        let head = runner.call(&Read::new(name).limit(1)).await?.version;
        let inbox = runner.call(&CheckInbox::new().room(name).limit(PAGE_ITEMS)).await?;
        let mark = inbox.rooms.first().and_then(read_mark).unwrap_or(head);
        let cursor = inbox.items.iter().filter(|item| has_event(item)).map(|item| item.seq - 1).fold(mark, Seq::min);
        let (covered, set_aside) = (BTreeSet::new(), BTreeSet::new());
        Ok(Self { runner, name, cursor, mark, covered, set_aside, failing_since: None })
    }

    /// Ends only in failure.
    pub async fn serve(mut self) -> Outcome<()> {
        loop {
            match self.follow().await {
                Err(failure) if failure.problem.is(Code::HistoryLost) => {
                    log(&format!("#{} was restored from a backup, so it is served from its read mark.", self.name));
                    self = Self::open(self.runner, self.name).await?;
                }
                ended => return ended,
            }
        }
    }

    async fn follow(&mut self) -> Outcome<()> {
        loop {
            let page = self.runner.call(&Read::new(self.name).after(self.cursor).limit(PAGE_EVENTS)).await?;
            let items = self.items().await?;
            let fresh = page.events.iter().filter(|event| !self.covered.contains(&event.seq));
            let cues: Vec<Cue> =
                fresh.filter_map(|event| self.runner.gate.cue(event, &items, event.seq > self.mark)).collect();
            self.ack(&items, &cues, page.version).await?;
            if !cues.is_empty() {
                self.attend(&first_turn(cues)).await?;
            } else if !page.more {
                self.wait().await?;
            }
        }
    }

    async fn wait(&self) -> Outcome<()> {
        match self.set_aside.is_empty() {
            true => self.runner.call(&CheckInbox::new().room(self.name).limit(1).wait(WAIT_SECS)).await.map(drop),
            // What is left unacked would end a wait on the inbox at once.
            false => self.runner.call(&Read::new(self.name).after(self.cursor).wait(WAIT_SECS)).await.map(drop),
        }
    }

    /// The oldest unacked items that are not set aside.
    async fn items(&self) -> Outcome<Vec<Item>> {
        let (mut items, mut offset) = (Vec::new(), 0);
        loop {
            let inbox = self.runner.call(&CheckInbox::new().room(self.name).limit(PAGE_ITEMS).offset(offset)).await?;
            items.extend(inbox.items.into_iter().filter(|item| !self.set_aside.contains(&item.seq)));
            offset += PAGE_ITEMS;
            if items.len() as i64 >= PAGE_ITEMS || offset >= inbox.totals.items {
                return Ok(items);
            }
        }
    }

    /// Acks all up to `version` that none of the waiting `cues` needs.
    async fn ack(&mut self, items: &[Item], cues: &[Cue], version: Seq) -> Outcome<()> {
        let is_needed = |item: &Item| item.seq > version || cues.iter().any(|cue| stands_for(item, &cue.event));
        let done: Vec<&Item> = items.iter().filter(|item| !is_needed(item)).collect();
        self.cursor = cues.first().map_or(version, |cue| cue.event.seq - 1);
        let mark = self.failing_since.map_or(self.cursor, |seq| self.cursor.min(seq - 1)).max(self.mark);
        if !done.is_empty() || mark > self.mark {
            let ids: Vec<String> = done.iter().map(|item| item.id.clone()).collect();
            self.runner.call(&Ack::new().items(ids).rooms(BTreeMap::from([(self.name.to_owned(), mark)]))).await?;
            self.mark = mark;
        }
        for item in done.iter().filter(|item| has_event(item) && !self.covered.contains(&item.seq)) {
            if !self.runner.gate.admits(&item.from) {
                log(&format!("#{} [{}] from {}: passed over, as --from omits them", self.name, item.seq, item.from));
            }
        }
        self.covered = self.covered.split_off(&(self.cursor + 1));
        Ok(())
    }

    async fn attend(&mut self, cues: &[Cue]) -> Outcome<()> {
        for (attempt, pause) in ATTEMPT_PAUSES.into_iter().enumerate() {
            tokio::time::sleep(pause).await;
            if let Some(covered) = Turn::new(self.runner, self.name, cues, attempt).take().await? {
                self.covered.extend(covered);
                self.failing_since = None;
                return Ok(());
            }
        }
        let (first, seqs) = (cues[0].event.seq, cues.iter().map(|cue| cue.event.seq));
        self.covered.extend(seqs.clone());
        self.set_aside.extend(seqs);
        self.failing_since.get_or_insert(first);
        log(&format!("#{} [{first}] is set aside, unacked, after {} attempts", self.name, ATTEMPT_PAUSES.len()));
        Ok(())
    }
}

/// The oldest cue, with the other talk in its line. An ask has a turn to itself.
fn first_turn(mut cues: Vec<Cue>) -> Vec<Cue> {
    let (line, most) = (cues[0].line(), if cues[0].ask.is_some() { 1 } else { CUES_PER_TURN });
    let first = cues[0].event.seq;
    cues.retain(|cue| cue.event.seq == first || (cue.ask.is_none() && cue.line() == line));
    cues.truncate(most);
    cues
}

/// The inbox gives it only as the point from which to read on.
fn read_mark(room: &UnreadRoom) -> Option<Seq> {
    room.actions.iter().find_map(|action| action.operation()?.1.get("after")?.as_i64())
}
