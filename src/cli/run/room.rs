//! Serving one room: waiting, finding what calls for a turn, and acking what is dealt with.
//!
//! `next` says when to look, which in a contended line is at my turn. The inbox says what is addressed to me, and the
//! log who said what, as a runner may leave some of it unacked.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use crate::{
    failure::{Failure, Outcome},
    run::{
        Runner,
        cue::{Cue, has_event, stands_for},
        log,
        progress::{Progress, ProgressFile},
        turn::Turn,
    },
    wire::*,
};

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
    /// The mark stays before all that has failed, for the next runner to find.
    progress: Progress,
    file: &'a ProgressFile,
    /// The inbox has items that this runner leaves unacked.
    leaves_items: bool,
}

impl<'a> Room<'a> {
    pub async fn open(runner: &'a Runner<'a>, name: &'a str, file: &'a ProgressFile) -> Outcome<Self> {
        // Read first: if nothing is unread afterwards, nothing up to here is.
        let head = runner.call(&Read::new(name).limit(1)).await?.version;
        let inbox = runner.call(&CheckInbox::new().room(name).limit(1)).await?;
        let mark = inbox.rooms.first().and_then(read_mark).unwrap_or(head);
        let mut progress = file.load()?;
        // Whatever is behind the mark has been acked since, by someone who dealt with it.
        progress.failed.retain(|&seq, _| seq > mark);
        let (covered, set_aside) = (BTreeSet::new(), BTreeSet::new());
        let mut room =
            Self { runner, name, cursor: mark, mark, covered, set_aside, progress, file, leaves_items: false };
        let items = room.items().await?;
        room.cursor = items.iter().filter(|item| has_event(item)).map(|item| item.seq - 1).fold(mark, Seq::min);
        Ok(room)
    }

    /// Ends only in failure.
    pub async fn serve(mut self) -> Outcome<()> {
        loop {
            match self.follow().await {
                Err(failure) if failure.problem.is(Code::HistoryLost) => {
                    log(&format!("#{} was restored from a backup, so it is served from its read mark.", self.name));
                    self.file.save(&Progress::default())?;
                    self = Self::open(self.runner, self.name, self.file).await?;
                }
                ended => return ended,
            }
        }
    }

    async fn follow(&mut self) -> Outcome<()> {
        loop {
            let page = self.runner.call(&Read::new(self.name).after(self.cursor).limit(PAGE_EVENTS)).await?;
            // A public room can still be read from outside.
            if page.actions.iter().any(|action| action.name == Join::NAME) {
                return Err(Failure::failed(format!(
                    "{} is no longer a member of #{}.",
                    self.runner.gate().me,
                    self.name
                )));
            }
            self.runner.follow_names(&page.events).await?;
            if page.paused {
                self.runner.outwait_pause(self.name).await?;
                continue;
            }
            let items = self.items().await?;
            let fresh = page.events.iter().filter(|event| !self.covered.contains(&event.seq));
            let cues: Vec<Cue> = fresh.filter_map(|event| self.cue(event, &items)).collect();
            self.ack(&items, &cues, page.version).await?;
            if !cues.is_empty() {
                self.attend(&first_turn(cues)).await?;
            } else if !page.more {
                self.wait().await?;
            }
        }
    }

    fn cue(&self, event: &Event, items: &[Item]) -> Option<Cue> {
        let has_failed = self.progress.failed.contains_key(&event.seq);
        let is_unread = event.seq > self.mark && (has_failed || event.seq > self.progress.through);
        self.runner.gate().cue(event, items, is_unread, has_failed)
    }

    async fn wait(&self) -> Outcome<()> {
        match self.set_aside.is_empty() && !self.leaves_items {
            true => self.runner.call(&Next::new().room(self.name).wait(USUAL_WAIT_SECS)).await.map(drop),
            // What is left unacked would end that wait at once.
            false => self.runner.call(&Read::new(self.name).after(self.cursor).wait(USUAL_WAIT_SECS)).await.map(drop),
        }
    }

    /// The oldest unacked items that are not set aside, or passed over before.
    async fn items(&mut self) -> Outcome<Vec<Item>> {
        self.leaves_items = false;
        let (mut items, mut offset) = (Vec::new(), 0);
        loop {
            let inbox = self.runner.call(&CheckInbox::new().room(self.name).limit(PAGE_ITEMS).offset(offset)).await?;
            let passes_over = |item: &Item| self.runner.gate().passes_over(item);
            self.leaves_items |= inbox.items.iter().any(passes_over);
            let is_left =
                |item: &Item| self.set_aside.contains(&item.seq) || (passes_over(item) && item.seq <= self.cursor);
            items.extend(inbox.items.into_iter().filter(|item| !is_left(item)));
            offset += PAGE_ITEMS;
            if items.len() as i64 >= PAGE_ITEMS || offset >= inbox.totals.items {
                return Ok(items);
            }
        }
    }

    /// Acks all up to `version` that none of the waiting `cues` needs.
    async fn ack(&mut self, items: &[Item], cues: &[Cue], version: Seq) -> Outcome<()> {
        let is_needed = |item: &Item| item.seq > version || cues.iter().any(|cue| stands_for(item, &cue.event));
        let (passed_over, done): (Vec<&Item>, Vec<&Item>) =
            items.iter().filter(|item| !is_needed(item)).partition(|item| self.runner.gate().passes_over(item));
        self.cursor = cues.first().map_or(version, |cue| cue.event.seq - 1);
        self.record_progress()?;
        let mark =
            self.progress.failed.keys().next().map_or(self.cursor, |seq| self.cursor.min(seq - 1)).max(self.mark);
        if !done.is_empty() || mark > self.mark {
            let ids: Vec<String> = done.iter().map(|item| item.id.clone()).collect();
            self.runner.call(&Ack::new().items(ids).rooms(BTreeMap::from([(self.name.to_owned(), mark)]))).await?;
            self.mark = mark;
        }
        for Item { seq, from, .. } in passed_over.into_iter().filter(|item| item.seq <= self.cursor) {
            log(&format!("#{} [{seq}] from {from}: passed over and left unacked, as --from omits them", self.name));
        }
        self.covered = self.covered.split_off(&(self.cursor + 1));
        Ok(())
    }

    /// Only while something has failed, as otherwise the read mark says it all.
    fn record_progress(&mut self) -> Outcome<()> {
        if self.progress.failed.is_empty() {
            return Ok(());
        }
        self.progress.failed.retain(|seq, _| *seq > self.cursor || self.set_aside.contains(seq));
        self.progress.through = self.progress.through.max(self.cursor);
        self.file.save(&self.progress)
    }

    async fn attend(&mut self, cues: &[Cue]) -> Outcome<()> {
        let earlier =
            cues.iter().filter_map(|cue| self.progress.failed.get(&cue.event.seq)).max().copied().unwrap_or(0);
        for (attempt, pause) in ATTEMPT_PAUSES.into_iter().enumerate() {
            tokio::time::sleep(pause).await;
            if let Some(covered) = Turn::new(self.runner, self.name, cues, earlier + attempt).take().await? {
                self.covered.extend(covered);
                return Ok(());
            }
        }
        let (first, seqs) = (cues[0].event.seq, cues.iter().map(|cue| cue.event.seq));
        self.covered.extend(seqs.clone());
        self.set_aside.extend(seqs.clone());
        self.progress.failed.extend(seqs.map(|seq| (seq, earlier + ATTEMPT_PAUSES.len())));
        self.file.save(&self.progress)?;
        log(&format!("#{} [{first}] is set aside, unacked, after {} attempts", self.name, ATTEMPT_PAUSES.len()));
        Ok(())
    }
}

/// What a human wrote with a stop or else the oldest cue, with the other talk in its line. An ask has a turn to itself.
fn first_turn(mut cues: Vec<Cue>) -> Vec<Cue> {
    let lead = cues.iter().find(|cue| cue.event.kind == EventKind::Interrupt).unwrap_or(&cues[0]);
    let (first, line, is_ask) = (lead.event.seq, lead.line(), lead.ask.is_some());
    cues.retain(|cue| cue.event.seq == first || (!is_ask && cue.ask.is_none() && cue.line() == line));
    let place = cues.partition_point(|cue| cue.event.seq < first);
    cues.drain(..(place + 1).saturating_sub(CUES_PER_TURN));
    cues.truncate(CUES_PER_TURN);
    cues
}

/// The inbox gives it only as the point from which to read on.
fn read_mark(room: &UnreadRoom) -> Option<Seq> {
    room.actions.iter().find_map(|action| action.operation()?.1.get("after")?.as_i64())
}
