//! Serving one room: waiting, finding what calls for a turn, and acking what is dealt with.
//!
//! `next` says when to look, which in a contended line is at my turn. The inbox says what is addressed to me, and the
//! log who said what, as a runner may leave some of it unacked.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use tokio::time::Instant;

use crate::{
    approval,
    failure::{Failure, Outcome},
    output::log,
    run::{
        Runner,
        budget::Urgency,
        cue::{Cue, has_event, stands_for},
        place::Place,
        progress::{Progress, ProgressFile},
        turn::Turn,
    },
    sight::read_mark,
    wire::*,
};

/// Fewer than a page of items, so that every event is judged with its item at hand.
const PAGE_EVENTS: i64 = 100;
const PAGE_ITEMS: i64 = 200;
const CUES_PER_TURN: usize = 20;
/// The pause before each attempt at a turn.
const ATTEMPT_PAUSES: [Duration; 3] = [Duration::ZERO, Duration::from_secs(1), Duration::from_secs(4)];

#[derive(Clone, Copy, PartialEq)]
pub enum Parting {
    Never,
    /// As soon as there is nothing to do but wait.
    WhenIdle,
}

pub struct Room<'a> {
    runner: &'a Runner<'a>,
    place: Place,
    /// How far the log has been looked at.
    pub head: Seq,
    /// When the budget allows a turn for what waits.
    pub put_off_until: Option<Instant>,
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
    file: ProgressFile,
    /// The inbox has items that this runner leaves unacked.
    leaves_items: bool,
}

impl<'a> Room<'a> {
    /// None if another runner has it.
    pub async fn open(runner: &'a Runner<'a>, place: Place) -> Outcome<Option<Self>> {
        let Some(file) = ProgressFile::lock(&place.key)? else { return Ok(None) };
        if !RoomKind::of(&place.name).is_contact() {
            runner.call(&SetWake::new(&place.name, runner.gate().wake)).await?;
        }
        Self::from_read_mark(runner, place, file).await.map(Some)
    }

    async fn from_read_mark(runner: &'a Runner<'a>, place: Place, file: ProgressFile) -> Outcome<Self> {
        // Read first: if nothing is unread afterwards, nothing up to here is.
        let head = runner.call(&Read::new(&place.name).limit(1)).await?.version;
        let inbox = runner.call(&CheckInbox::new().room(&place.name).limit(1)).await?;
        let mark = inbox.rooms.first().and_then(read_mark).unwrap_or(head);
        let mut progress = file.load()?;
        // Whatever is behind the mark has been acked since, by someone who dealt with it.
        progress.failed.retain(|&seq, _| seq > mark);
        let mut room = Self {
            runner,
            place,
            head,
            put_off_until: None,
            cursor: mark,
            mark,
            covered: BTreeSet::new(),
            set_aside: BTreeSet::new(),
            progress,
            file,
            leaves_items: false,
        };
        let items = room.items().await?;
        room.cursor = items.iter().filter(|item| has_event(item)).map(|item| item.seq - 1).fold(mark, Seq::min);
        Ok(room)
    }

    pub async fn serve(mut self, parting: Parting) -> Outcome<Self> {
        loop {
            match self.follow(parting).await {
                Err(failure) if failure.problem.is(Code::HistoryLost) => {
                    log(&format!(
                        "#{} was restored from a backup, so it is served from its read mark.",
                        self.place.name
                    ));
                    self.file.save(&Progress::default())?;
                    self = Self::from_read_mark(self.runner, self.place, self.file).await?;
                }
                ended => return ended.map(|()| self),
            }
        }
    }

    async fn follow(&mut self, parting: Parting) -> Outcome<()> {
        let runner = self.runner;
        loop {
            let page = runner.call(&Read::new(&self.place.name).after(self.cursor).limit(PAGE_EVENTS)).await?;
            self.head = page.events.last().map_or(self.cursor, |event| event.seq);
            // A public room can still be read from outside.
            if page.actions.iter().any(|action| action.name == Join::NAME) {
                return Err(Failure::not_a_member(format!(
                    "{} is no longer a member of #{}.",
                    runner.gate().me,
                    self.place.name
                )));
            }
            runner.follow_names(&page.events).await?;
            match (page.paused, parting) {
                (true, Parting::WhenIdle) => return Ok(()),
                (true, Parting::Never) => {
                    runner.outwait_pause(&self.place.name).await?;
                    continue;
                }
                (false, _) => {}
            }
            let items = self.items().await?;
            let cues = self.cues(&page.events, &items).await?;
            self.ack(&items, &cues, page.version).await?;
            let pause = |cue: &Cue| runner.budget.borrow().pause(cue.urgency, Instant::now());
            match cues.iter().map(pause).min() {
                Some(Duration::ZERO) => {
                    self.put_off_until = None;
                    self.attend(&first_turn(cues, |cue| pause(cue).is_zero())).await?;
                    continue;
                }
                // An ask or a human may be waiting behind it.
                Some(_) if page.more && cues.iter().all(|cue| cue.urgency == Urgency::Talk) => {
                    self.set_aside(&cues, 0, "as more talk has come than the budget allows")?;
                    continue;
                }
                Some(pause) => self.put_off(&cues[0], pause),
                None if page.more => continue,
                None => self.put_off_until = None,
            }
            match parting {
                Parting::WhenIdle => return Ok(()),
                Parting::Never => self.wait().await?,
            }
        }
    }

    async fn cues(&mut self, events: &[Event], items: &[Item]) -> Outcome<Vec<Cue>> {
        let fresh = events.iter().filter(|event| !self.covered.contains(&event.seq));
        let mut cues: Vec<Cue> = fresh.filter_map(|event| self.cue(event, items)).collect();
        if RoomKind::of(&self.place.name) == RoomKind::Direct {
            // The turn that asked for a permission is the one that hears of it.
            for (seq, ask) in cues.iter().filter_map(|cue| Some((cue.event.seq, cue.event.ask.as_ref()?))) {
                let ask = self.runner.call(&GetAsk::new(ask).snapshot(false)).await?;
                self.covered.extend(approval::is_request(&ask).then_some(seq));
            }
            cues.retain(|cue| !self.covered.contains(&cue.event.seq));
        }
        Ok(cues)
    }

    fn put_off(&mut self, cue: &Cue, pause: Duration) {
        if self.put_off_until.replace(Instant::now() + pause).is_none() {
            let cause = self.runner.budget.borrow().explain(cue.urgency, pause);
            log(&format!("#{} [{}] from {}: {cause}", self.place.name, cue.event.seq, cue.event.from));
        }
    }

    fn cue(&self, event: &Event, items: &[Item]) -> Option<Cue> {
        let has_failed = self.progress.failed.contains_key(&event.seq);
        let is_unread = event.seq > self.mark && (has_failed || event.seq > self.progress.through);
        self.runner.gate().cue(event, items, is_unread, has_failed)
    }

    async fn wait(&self) -> Outcome<()> {
        let left = self.put_off_until.map(|due| due.saturating_duration_since(Instant::now()).as_secs_f64());
        let secs = left.map_or(USUAL_WAIT_SECS, |left| left.min(USUAL_WAIT_SECS));
        match self.set_aside.is_empty() && !self.leaves_items && left.is_none() {
            true => self.runner.call(&Next::new().room(&self.place.name).wait(secs)).await.map(drop),
            // What is left unacked would end that wait at once.
            false => self.runner.call(&Read::new(&self.place.name).after(self.head).wait(secs)).await.map(drop),
        }
    }

    /// The oldest unacked items that are not set aside, or passed over before.
    async fn items(&mut self) -> Outcome<Vec<Item>> {
        self.leaves_items = false;
        let (mut items, mut offset) = (Vec::new(), 0);
        loop {
            let inbox =
                self.runner.call(&CheckInbox::new().room(&self.place.name).limit(PAGE_ITEMS).offset(offset)).await?;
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
            self.runner.call(&Ack::new().items(ids).rooms(BTreeMap::from([(self.place.name.clone(), mark)]))).await?;
            self.mark = mark;
        }
        for Item { seq, from, .. } in passed_over.into_iter().filter(|item| item.seq <= self.cursor) {
            log(&format!(
                "#{} [{seq}] from {from}: passed over and left unacked, as --from omits them",
                self.place.name
            ));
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
            if let Some(covered) = Turn::new(self.runner, &self.place, cues, earlier + attempt).take().await? {
                self.covered.extend(covered);
                return Ok(());
            }
        }
        self.set_aside(cues, earlier + ATTEMPT_PAUSES.len(), &format!("after {} attempts", ATTEMPT_PAUSES.len()))
    }

    fn set_aside(&mut self, cues: &[Cue], attempts: usize, why: &str) -> Outcome<()> {
        for seq in cues.iter().map(|cue| cue.event.seq) {
            self.covered.insert(seq);
            self.set_aside.insert(seq);
            let made = self.progress.failed.entry(seq).or_default();
            *made = attempts.max(*made);
        }
        self.file.save(&self.progress)?;
        log(&format!("#{} [{}] is set aside, unacked, {why}", self.place.name, cues[0].event.seq));
        Ok(())
    }
}

/// What a human wrote with a stop or else the oldest cue that may start a turn, with the other talk in its line. An ask
/// has a turn to itself.
fn first_turn(mut cues: Vec<Cue>, may_start: impl Fn(&Cue) -> bool) -> Vec<Cue> {
    let stop = cues.iter().find(|cue| cue.event.kind == EventKind::Interrupt);
    let lead = stop.or_else(|| cues.iter().find(|cue| may_start(cue))).unwrap_or(&cues[0]);
    let (first, line, is_ask) = (lead.event.seq, lead.line(), lead.ask.is_some());
    cues.retain(|cue| cue.event.seq == first || (!is_ask && cue.ask.is_none() && cue.line() == line));
    let place = cues.partition_point(|cue| cue.event.seq < first);
    cues.drain(..(place + 1).saturating_sub(CUES_PER_TURN));
    cues.truncate(CUES_PER_TURN);
    cues
}
