//! A reply that gives a version shows what that version steps over, and the room records how far it went.
//!
//! It vouches for a line if it shows the line's newest speech, and all since the reader's mark that is a human's or
//! addressed to the reader. Humans' words in the main line also bear on the threads that began before them, and so
//! does an amendment of a thread's first message.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, PoisonError},
};

use super::{
    missed::excerpts,
    sql::unread::{UnreadLine, UnreadQuery},
};
use crate::{
    actors::RoomHandle,
    pipeline::{Call, call::Target},
    rules::{Act, Command, Coverage, Line, MAIN_LINE, MAX_SHOWN_LINES, Reader},
    wire::{Action, Event, Read, Refusal, Seq},
};

pub(crate) const NEWEST_EVENTS: usize = 20;
pub(crate) const MAX_IMPORTANT: usize = 40;
pub(crate) const TEXT_BYTES: usize = 8 * 1024;
pub(crate) const IMPORTANT_BYTES: usize = 16 * 1024;
/// A thread comes with this many of humans' latest words, even if they were shown before.
const RECENT_HUMAN_WORDS: usize = 5;
/// A page looks no further back. What lies before is left to a hold, which looks in one line only.
const MAX_SCANNED_EVENTS: Seq = 20_000;

/// A reply's own events: all of `line`, or of every line, in `(start, version]`.
pub(crate) struct Shows<'a> {
    pub events: &'a [Event],
    pub line: Option<Line>,
    pub start: Seq,
    pub version: Seq,
    /// The reader's cursor, or 0.
    pub after: Seq,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// It reaches the end of its line.
    Latest,
    ReadingOn,
    /// Nothing is added to a look into the past.
    LookingBack,
}

pub(crate) struct Vouched {
    pub missed: Vec<Event>,
    pub version: Seq,
    /// Present if what was missed is not all shown whole.
    pub read_missed: Option<Action>,
}

pub(crate) async fn vouch(
    call: &Call,
    room: &Target,
    reader: Option<&Reader>,
    shows: Shows<'_>,
) -> Result<Vouched, Refusal> {
    let mut version = shows.version;
    // An owner who looks at its agent's chat has no credential of the agent's.
    let Some(reader) = reader.filter(|_| call.credential().is_some()) else {
        return Ok(Vouched { missed: Vec::new(), version, read_missed: None });
    };
    let line = shows.line.unwrap_or(MAIN_LINE);
    let mut plan = plan(call, room, reader, &shows, shows.after).await?;
    if !plan.is_complete() {
        // What was shown once can do without being shown again.
        plan = self::plan(call, room, reader, &shows, Seq::MAX).await?;
    }
    if let Some(last) = reader.main_line_words().filter(|_| plan.coverage != Coverage::Nothing) {
        let through = if shows.purpose == Purpose::Latest { last } else { last.min(version) };
        let unshown = reader.shown.of(line).max(reader.shown.of(MAIN_LINE));
        let after = if shows.purpose == Purpose::LookingBack { unshown } else { shows.after.min(unshown) };
        let words = main_line_words(call, room, reader, line, (after, through)).await?;
        version = version.max(through);
        plan.important.extend(&words);
        if plan.important.len() > MAX_IMPORTANT || (shows.purpose == Purpose::LookingBack && !words.is_empty()) {
            (plan, version) = (Plan::nothing(), shows.version);
        }
    }
    call.record(room, reader, version, plan.coverage.clone()).await?;
    let mut missed = fetch(room, plan.important.iter().copied(), IMPORTANT_BYTES).await?;
    missed.extend(fetch(room, plan.newest.difference(&plan.important).copied(), TEXT_BYTES).await?);
    missed.sort_by_key(|event| event.seq);
    let read_from = |about, after| Action::new("read_missed", about, &Read::new(&room.name.name).after(after));
    let read_missed = if plan.coverage == Coverage::Nothing && shows.purpose != Purpose::LookingBack {
        let shown = reader.shown.of(line).min(reader.shown.of(MAIN_LINE));
        Some(read_from("Read what came before; a send is held until you have", shown))
    } else {
        missed.iter().find(|event| event.cut).map(|cut| read_from("Read on from what was cut short", cut.seq - 1))
    };
    Ok(Vouched { missed, version, read_missed })
}

/// What to add to a reply, and what it then vouches for.
struct Plan {
    important: BTreeSet<Seq>,
    newest: BTreeSet<Seq>,
    coverage: Coverage,
}

impl Plan {
    fn nothing() -> Self {
        Self { important: BTreeSet::new(), newest: BTreeSet::new(), coverage: Coverage::Nothing }
    }

    fn is_complete(&self) -> bool {
        match &self.coverage {
            Coverage::Nothing => false,
            Coverage::Line(_) => true,
            Coverage::Room { skipped, .. } => skipped.is_empty(),
        }
    }

    /// False if it does not fit.
    fn add(&mut self, unread: &UnreadLine, shows: &Shows<'_>, me: &str) -> bool {
        let is_in_line = |event: &&Event| event.thread.unwrap_or(MAIN_LINE) == unread.line && event.from != me;
        let on_page = shows.events.iter().filter(is_in_line).filter(|event| event.content.is_some()).count();
        let newest = &unread.newest[..unread.newest.len().min(NEWEST_EVENTS.saturating_sub(on_page))];
        let fits = match shows.purpose {
            Purpose::LookingBack => newest.is_empty() && unread.important.is_empty(),
            _ => {
                self.important.len() + unread.important.len() <= MAX_IMPORTANT
                    && self.newest.len() + newest.len() <= NEWEST_EVENTS
            }
        };
        if fits {
            self.important.extend(&unread.important);
            self.newest.extend(newest);
        }
        fits
    }
}

async fn plan(call: &Call, room: &Target, reader: &Reader, shows: &Shows<'_>, confirmed: Seq) -> Result<Plan, Refusal> {
    let (me, shown, line) = (call.me()?, &reader.shown, shows.line.unwrap_or(MAIN_LINE));
    let known = shows.line.map_or(shown.all_lines, |line| shown.of(line));
    let horizon = shows.start - MAX_SCANNED_EVENTS;
    if shown.of(line).max(line).max(reader.joined) < horizon {
        return Ok(Plan::nothing());
    }
    let mut earliest = reader.joined.max(horizon).max(line);
    // Or a member who speaks and never acks would have the whole log judged at each read.
    if shows.line.map_or(reader.thread_speech <= earliest, |line| line == MAIN_LINE) {
        earliest = earliest.max(reader.passed);
    }
    let query = UnreadQuery {
        room: room.name.id,
        reader: me.id,
        name: &me.name,
        line: shows.line,
        earliest,
        latest: known,
        main_line_start: reader.passed,
        through: shows.start,
        confirmed,
        shown_lines: &shown.lines,
        shown: known,
        max_newest: NEWEST_EVENTS,
        max_important: MAX_IMPORTANT + 1,
        max_lines: MAX_SHOWN_LINES + 1,
    };
    let has_gap = shows.start > earliest.max(known.min(confirmed));
    let lines = if has_gap { call.hub.ledger.unread(&query).await? } else { Vec::new() };
    let (mut plan, mut skipped) = (Plan::nothing(), Vec::new());
    for unread in &lines {
        if !plan.add(unread, shows, &me.name) {
            skipped.push(unread.line);
        }
    }
    if skipped.contains(&line) {
        return Ok(Plan::nothing());
    }
    let forgotten = match lines.len() > MAX_SHOWN_LINES {
        true => shows.start,
        false if known < horizon => horizon,
        false => 0,
    };
    let everywhere = Coverage::Room { from: known.min(shows.start), skipped, forgotten };
    Ok(Plan { coverage: shows.line.map_or(everywhere, Coverage::Line), ..plan })
}

/// Those that bear on a thread within `(after, through]`, oldest first. More than [`MAX_IMPORTANT`] are not all.
pub(crate) async fn main_line_words(
    call: &Call,
    room: &Target,
    reader: &Reader,
    thread: Line,
    (after, through): (Seq, Seq),
) -> Result<Vec<Seq>, Refusal> {
    let (after, shown) = (after.max(thread), reader.shown.of(thread).max(reader.shown.of(MAIN_LINE)));
    if after >= through {
        return Ok(Vec::new());
    }
    let limits = (MAX_IMPORTANT + 1, RECENT_HUMAN_WORDS);
    call.hub.ledger.main_line_words((room.name.id, thread, &*call.me()?), (after, shown, through), limits).await
}

/// As excerpts that share one budget. `seqs` must ascend.
pub(crate) async fn fetch(
    room: &Target,
    seqs: impl Iterator<Item = Seq>,
    budget_bytes: usize,
) -> Result<Vec<Event>, Refusal> {
    Ok(excerpts(room.handle.events_at(&Vec::from_iter(seqs), budget_bytes).await?, budget_bytes))
}

/// What replies have shown, for a door that may yet drop or shorten them.
#[derive(Clone, Default)]
pub struct Provisional(Arc<Mutex<Vec<Record>>>);

struct Record {
    room: Arc<RoomHandle>,
    reader: Reader,
    version: Seq,
    coverage: Coverage,
    hold_in: Option<Line>,
}

impl Provisional {
    /// The reply is given out. Unless it `is_whole`, its versions vouch for nothing.
    pub async fn confirm(self, call: &Call, is_whole: bool) -> Result<(), Refusal> {
        let records = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        for record in records {
            let record =
                if is_whole { record } else { Record { coverage: Coverage::Nothing, hold_in: None, ..record } };
            record.save(call).await?;
        }
        Ok(())
    }
}

impl Call {
    /// Another call by the same caller, which records nothing as shown until that is confirmed.
    pub fn provisionally(&self) -> (Self, Provisional) {
        let (mut call, provisional) = (self.again(), Provisional::default());
        call.provisional = Some(provisional.clone());
        (call, provisional)
    }

    pub(crate) async fn record(
        &self,
        room: &Target,
        reader: &Reader,
        version: Seq,
        coverage: Coverage,
    ) -> Result<(), Refusal> {
        self.keep(Record { room: room.handle.clone(), reader: reader.clone(), version, coverage, hold_in: None }).await
    }

    /// For a reply that shows what was missed in one line.
    pub(crate) async fn record_hold(
        &self,
        room: &Target,
        reader: &Reader,
        version: Seq,
        line: Line,
    ) -> Result<(), Refusal> {
        let (room, coverage) = (room.handle.clone(), Coverage::Line(line));
        self.keep(Record { room, reader: reader.clone(), version, coverage, hold_in: Some(line) }).await
    }

    async fn keep(&self, mut record: Record) -> Result<(), Refusal> {
        let all_lines = record.reader.shown.all_lines;
        let is_all_there_is =
            record.reader.thread_speech <= all_lines && record.reader.shown.of(MAIN_LINE) >= all_lines;
        if record.coverage == Coverage::Line(MAIN_LINE) && is_all_there_is {
            record.coverage = Coverage::Room { from: all_lines, skipped: Vec::new(), forgotten: 0 };
        }
        match &self.provisional {
            Some(Provisional(records)) => records.lock().unwrap_or_else(PoisonError::into_inner).push(record),
            None => record.save(self).await?,
        }
        Ok(())
    }
}

impl Record {
    async fn save(self, call: &Call) -> Result<(), Refusal> {
        let (before, mut after) = (&self.reader.shown, self.reader.shown.clone());
        after.note(self.version, &self.coverage);
        after.dealt.last_hold = self.hold_in.map(|line| (line, self.version)).or(before.dealt.last_hold);
        // Reading goes on while nothing can be written.
        if after == *before || call.hub.ledger.trouble().is_some() {
            return Ok(());
        }
        let act = Act::Show { version: self.version, coverage: self.coverage, hold_in: self.hold_in };
        let saved = self.room.submit(Command { who: call.who.clone(), key: None, act });
        // A version that is good for every line does no harm if its record is lost.
        if before.is_whole() && after.is_whole() {
            return Ok(());
        }
        match saved.await {
            Err(refusal) if refusal.retry_after_secs.is_some() => Err(refusal),
            // One who has just left can send nothing.
            _ => Ok(()),
        }
    }
}
