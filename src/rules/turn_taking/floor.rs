//! The floor: a queue for the turn to speak. It holds nobody's send.
//!
//! No timer runs here. A turn or a place is over when its time has passed, and the next in line takes
//! the floor by asking again, so that it is never given to someone who has gone.

use serde::{Deserialize, Serialize};

use crate::{
    Deadline, Effect, Halt, Lag, Line, PersonId, Room,
    decide::Step,
    limits::FLOOR_QUEUE,
    wire::{self, Code, Seq, Time},
};

const MAX_TTL_MILLIS: i64 = 5 * 60_000;
/// How long a place in the queue is kept after it was last confirmed.
const PLACE_MILLIS: i64 = 6000;
/// A waiter confirms its place this often. Asking sooner writes nothing.
const CONFIRM_MILLIS: i64 = 2000;
/// How long a line stays contended after a hold, or after someone had to wait.
const CONTENDED_MILLIS: i64 = 30_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Floor {
    pub line: Line,
    /// When nothing is left of it.
    pub until: Time,
    pub holder: Option<Seat>,
    pub queue: Vec<Seat>,
    /// Until then the line's news is handed out in turns.
    pub contended_until: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub who: PersonId,
    pub name: String,
    pub until: Time,
    /// The hub gave it, after a hold or with news, and nobody asked for it.
    #[serde(default)]
    pub is_given: bool,
    /// Its owner is between two waits. It keeps its place, and those behind it go first.
    #[serde(default)]
    pub is_away: bool,
}

/// The terms on which someone wants the floor.
pub(super) struct Claim {
    /// If its turn began now.
    pub ends: Time,
    pub is_given: bool,
    /// It shows that the line is contended, even if nobody else waits.
    pub contends: bool,
}

/// Where someone stands after asking.
#[derive(Debug)]
pub struct Turn {
    pub line: Line,
    /// None for the holder.
    pub place: Option<i64>,
    pub floor: wire::Floor,
    /// When to ask again if the floor has not moved by then.
    pub ask_again_at: Time,
    pub lag: Lag,
}

impl Floor {
    fn waiters(&self) -> impl Iterator<Item = &Seat> {
        self.queue.iter().filter(|seat| !seat.is_away)
    }

    fn show(&self) -> Option<wire::Floor> {
        let until = self.holder.as_ref().or(self.waiters().next())?.until;
        Some(wire::Floor {
            holder: self.holder.as_ref().map(|seat| seat.name.clone()),
            until,
            waiting: self.waiters().count() as i64,
        })
    }
}

impl Room {
    pub(super) fn floor_at(&self, line: Line, now: Time) -> Floor {
        let mut floor = self.floors.get(&line).cloned().unwrap_or(Floor { line, ..Floor::default() });
        floor.holder.take_if(|seat| seat.until <= now);
        floor.queue.retain(|seat| seat.until > now);
        floor
    }

    pub(crate) fn shown_floor(&self, line: Line, now: Time) -> Option<wire::Floor> {
        self.floor_at(line, now).show()
    }
}

impl Step<'_> {
    pub fn take_floor(&mut self, thread: Seq, ttl: Deadline, seen: Seq) -> Result<Effect, Halt> {
        let ends = ttl.resolve("ttl", self.now)?.min(self.now.plus_millis(MAX_TTL_MILLIS));
        let floor = self.room.floor_at(self.room.line_of(thread)?, self.now);
        self.take_seat(floor, Claim { ends, is_given: false, contends: false }, seen)
    }

    /// The floor if it is the caller's turn, or else a place in its queue.
    pub(super) fn take_seat(&mut self, mut floor: Floor, claim: Claim, seen: Seq) -> Result<Effect, Halt> {
        let (me, now, line) = (self.who.id, self.now, floor.line);
        let seat =
            |until| Seat { who: me, name: self.who.name.clone(), until, is_given: claim.is_given, is_away: false };
        let is_ahead = |seat: &&Seat| seat.who != me;
        let ahead = floor.queue.iter().take_while(is_ahead).filter(|seat| !seat.is_away).count();
        let place = floor.queue.iter().position(|seat| seat.who == me);
        let is_fresh = |seat: &Seat| !seat.is_away && seat.until > now.plus_millis(PLACE_MILLIS - CONFIRM_MILLIS);
        let before = floor.clone();
        match (&floor.holder, place) {
            // Asking again never lengthens a turn, though one that was given may become one that was asked for.
            (Some(holder), _) if holder.who == me && (claim.is_given || !holder.is_given) => {}
            (Some(holder), _) if holder.who == me => floor.holder = Some(seat(claim.ends)),
            (None, _) if ahead == 0 => {
                floor.queue.retain(|seat| seat.who != me);
                floor.holder = Some(seat(claim.ends));
                self.changes.floor_moved = true;
            }
            (_, Some(place)) if is_fresh(&floor.queue[place]) => {}
            (_, Some(place)) => floor.queue[place] = seat(now.plus_millis(PLACE_MILLIS)),
            (_, None) if floor.queue.len() == FLOOR_QUEUE => {
                return Err(Code::LimitReached.because(format!("{FLOOR_QUEUE} already wait for this floor.")).into());
            }
            (_, None) => floor.queue.push(seat(now.plus_millis(PLACE_MILLIS))),
        }
        let is_holder = floor.holder.as_ref().is_some_and(|holder| holder.who == me);
        if floor != before {
            if claim.contends || (claim.is_given && !is_holder) {
                floor.contended_until = Some(now.plus_millis(CONTENDED_MILLIS));
            }
            self.save_floor(floor.clone());
        }
        let shown = floor.show().expect("the caller has the floor or a place");
        Ok(Effect::Floor(Turn {
            line,
            place: (!is_holder).then_some(ahead as i64 + 1),
            ask_again_at: shown.until.min(now.plus_millis(CONFIRM_MILLIS)),
            floor: shown,
            lag: self.room.lag(line, me, seen, None),
        }))
    }

    pub fn yield_floor(&mut self, thread: Seq) -> Result<Effect, Halt> {
        let me = self.who.id;
        self.leave_floor(self.room.line_of(thread)?, |who| who == me);
        Ok(Effect::Done)
    }

    /// After the caller has spoken. A place that it asked for is its own to give up.
    pub fn pass_floor_on(&mut self, line: Line) {
        let Some(floor) = self.room.floors.get(&line) else { return };
        let me = self.who.id;
        let given_places = floor.queue.iter().filter(|seat| seat.is_given);
        if floor.holder.iter().chain(given_places).any(|seat| seat.who == me) {
            self.leave_floor(line, |who| who == me);
        }
    }

    pub fn leave_all_floors(&mut self, leaves: impl Fn(PersonId) -> bool) {
        for line in Vec::from_iter(self.room.floors.keys().copied()) {
            self.leave_floor(line, &leaves);
        }
    }

    pub(super) fn leave_floor(&mut self, line: Line, leaves: impl Fn(PersonId) -> bool) {
        let mut floor = self.room.floor_at(line, self.now);
        if floor.holder.iter().chain(&floor.queue).any(|seat| leaves(seat.who)) {
            floor.holder.take_if(|seat| leaves(seat.who));
            floor.queue.retain(|seat| !leaves(seat.who));
            self.changes.floor_moved = true;
            self.save_floor(floor);
        }
    }

    pub(super) fn save_floor(&mut self, mut floor: Floor) {
        let seats = floor.holder.iter().chain(&floor.queue).map(|seat| seat.until);
        floor.until = seats.chain(floor.contended_until).max().unwrap_or_default();
        self.room.floors.insert(floor.line, floor.clone());
        self.room.floors.retain(|_, floor| floor.until > self.now);
        self.changes.floors.push(floor);
    }
}
