//! A human typing in a line holds agents' sends there. None of it enters the log.

use serde::{Deserialize, Serialize};

use crate::{
    Draft, Effect, Halt, Item, Line, MAIN_LINE, PersonId, Room,
    decide::Step,
    limits::TYPISTS_PER_LINE,
    wire::{self, ItemKind, Seq, Time},
};

/// How long after the last key typing lapses.
const LAPSE_MILLIS: i64 = 5000;
/// A key that comes sooner than this after the last one writes nothing.
const RENEW_MILLIS: i64 = 1000;
/// Unbroken typing holds nobody for longer, so that a stuck key or a forgotten tab blocks no room.
const MAX_MILLIS: i64 = 60_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Typing {
    pub line: Line,
    /// When it holds nobody any more.
    pub until: Time,
    typists: Vec<Typist>,
    held: Vec<Sleeper>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Typist {
    who: PersonId,
    name: String,
    lapses_at: Time,
    /// The lapse, or the cap if that is sooner.
    until: Time,
    capped_at: Time,
}

/// A draft whose author is woken when the typing ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Sleeper {
    author: PersonId,
    line: Line,
    draft: i64,
    holds: i32,
}

impl Room {
    /// In one line, or in all.
    pub(crate) fn typists(&self, line: Option<Line>, now: Time) -> impl Iterator<Item = wire::Typist> {
        let lines = self.typing.range(line.unwrap_or(Line::MIN)..=line.unwrap_or(Line::MAX));
        lines.flat_map(move |(&thread, typing)| {
            typing.typists.iter().filter(move |typist| typist.until > now).map(move |typist| wire::Typist {
                name: typist.name.clone(),
                room: self.settings.name.clone(),
                thread,
                until: typist.until,
            })
        })
    }

    /// The names of those for whom a draft waits, so that nobody is promised a wake that will not come.
    pub(crate) fn typists_holding(&self, draft: &Draft, now: Time) -> Vec<String> {
        let is_this_hold = |sleeper: &Sleeper| (sleeper.draft, sleeper.holds) == (draft.number, draft.holds);
        // A claim may wait for the main line.
        let mut lines = [draft.line, MAIN_LINE].into_iter().filter_map(|line| self.typing.get(&line));
        let Some(typing) = lines.find(|typing| typing.held.iter().any(is_this_hold)) else { return Vec::new() };
        self.typists(Some(typing.line), now).map(|typist| typist.name).collect()
    }

    pub(crate) fn is_typed_in(&self, line: Line, now: Time) -> bool {
        self.typing.get(&line).is_some_and(|typing| typing.until > now)
    }
}

impl Step<'_> {
    pub fn set_typing(&mut self, thread: Seq, stop: bool) -> Result<Effect, Halt> {
        let (line, me, now) = (self.room.line_of(thread)?, self.who.id, self.now);
        if stop {
            self.stop_typing(line, me);
            return Ok(Effect::Done);
        }
        let mut typing = self.room.typing.get(&line).cloned().unwrap_or(Typing { line, ..Typing::default() });
        typing.typists.retain(|typist| typist.lapses_at > now);
        let earlier = typing.typists.extract_if(.., |typist| typist.who == me).next();
        let lapses_at = now.plus_millis(LAPSE_MILLIS);
        let is_recent = earlier.as_ref().is_some_and(|me| me.lapses_at > lapses_at.plus_millis(-RENEW_MILLIS));
        if !is_recent && typing.typists.len() < TYPISTS_PER_LINE {
            let capped_at = earlier.map_or(now.plus_millis(MAX_MILLIS), |earlier| earlier.capped_at);
            let name = self.who.name.clone();
            typing.typists.push(Typist { who: me, name, lapses_at, until: lapses_at.min(capped_at), capped_at });
            self.save_typing(typing);
        }
        Ok(Effect::Done)
    }

    pub fn stop_typing(&mut self, line: Line, who: PersonId) {
        let is_typist = |typing: &&Typing| typing.typists.iter().any(|typist| typist.who == who);
        if let Some(mut typing) = self.room.typing.get(&line).filter(is_typist).cloned() {
            typing.typists.retain(|typist| typist.who != who);
            self.save_typing(typing);
        }
    }

    /// `line` is where the typing is, which for a claim may not be the draft's own.
    pub fn wake_after_typing(&mut self, line: Line, draft: &Draft) {
        let mut typing = self.room.typing[&line].clone();
        typing.held.retain(|other| (other.author, other.line) != (draft.author, draft.line));
        typing.held.push(Sleeper { author: draft.author, line: draft.line, draft: draft.number, holds: draft.holds });
        self.save_typing(typing);
    }

    pub fn end_lapsed_typing(&mut self) {
        let lapsed = self.room.typing.values().filter(|typing| typing.until <= self.now && !typing.held.is_empty());
        Vec::from_iter(lapsed.cloned()).into_iter().for_each(|typing| self.save_typing(typing));
    }

    fn save_typing(&mut self, mut typing: Typing) {
        let now = self.now;
        typing.until = typing.typists.iter().map(|typist| typist.until).max().unwrap_or(now);
        if typing.until <= now {
            typing.held.drain(..).for_each(|sleeper| self.wake(&sleeper));
        }
        self.room.typing.insert(typing.line, typing.clone());
        let is_live = |typing: &Typing| typing.typists.iter().any(|typist| typist.lapses_at > now);
        self.room.typing.retain(|_, typing| is_live(typing) || !typing.held.is_empty());
        self.changes.typing.push(typing);
    }

    fn wake(&mut self, &Sleeper { author, line, draft, holds }: &Sleeper) {
        if self.room.open_drafts.get(&(author, line)) == Some(&draft) {
            // With no event to be named after, the item takes a number that no draft will have.
            self.room.tally.drafts_made += 1;
            let (seq, kind) = (-self.room.tally.drafts_made, ItemKind::Draft);
            let (draft, holds) = (Some(draft), Some(holds));
            self.changes.items.push(Item { who: author, seq, kind, line, ask: None, draft, holds });
        }
    }
}
