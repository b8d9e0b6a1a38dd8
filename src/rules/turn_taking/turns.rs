//! Turns that nobody asks for. An agent that is held, or that waits for a contended line's news, queues for the floor.

use super::floor::{Claim, Seat};
use crate::{
    Effect, Halt, Line, Room,
    decide::Step,
    wire::{DraftState, Time},
};

/// Enough for a model's call, and what a dead agent costs the others.
const TURN_MILLIS: i64 = 15_000;
/// Each further hold of a draft doubles its author's turn, so that a slow thinker gets a word in too.
const MAX_DOUBLINGS: i32 = 3;
/// How long a place is kept between two waits.
const AWAY_MILLIS: i64 = 120_000;

impl Room {
    pub(crate) fn contended_lines(&self, now: Time) -> impl Iterator<Item = Line> {
        self.floors.values().filter(move |floor| floor.contended_until > Some(now)).map(|floor| floor.line)
    }
}

impl Step<'_> {
    /// [`Effect::Done`] if the draft is held no longer.
    pub fn await_turn(&mut self, line: Line, draft: Option<i64>) -> Result<Effect, Halt> {
        let (doublings, seen) = match draft.map(|number| self.room.draft(number)).transpose()? {
            None => (0, 0),
            Some(Some(draft)) if draft.state == DraftState::Held => ((draft.holds - 1).min(MAX_DOUBLINGS), draft.seen),
            Some(_) => return Ok(Effect::Done),
        };
        let floor = self.room.floor_at(self.room.line_of(line)?, self.now);
        let ends = self.now.plus_millis(TURN_MILLIS << doublings);
        self.take_seat(floor, Claim { ends, is_given: true, contends: draft.is_some() }, seen)
    }

    pub fn step_aside(&mut self, line: Option<Line>) -> Effect {
        let me = self.who.id;
        let is_mine = |seat: &Seat| seat.who == me && seat.is_given && !seat.is_away;
        for line in Vec::from_iter(self.room.floors.keys().copied().filter(|&each| line.is_none_or(|it| it == each))) {
            let mut floor = self.room.floor_at(line, self.now);
            let had_turn = floor.holder.take_if(|seat| is_mine(seat)).is_some();
            match floor.queue.iter_mut().find(|seat| is_mine(seat)) {
                Some(place) => (place.is_away, place.until) = (true, self.now.plus_millis(AWAY_MILLIS)),
                None if had_turn => {}
                None => continue,
            }
            self.changes.floor_moved = true;
            self.save_floor(floor);
        }
        Effect::Done
    }

    /// The caller has chosen silence.
    pub fn end_turn_in(&mut self, line: Line) {
        let (me, floor) = (self.who.id, self.room.floor_at(line, self.now));
        if floor.holder.iter().chain(&floor.queue).any(|seat| seat.who == me && seat.is_given) {
            self.leave_floor(line, |who| who == me);
        }
    }
}
