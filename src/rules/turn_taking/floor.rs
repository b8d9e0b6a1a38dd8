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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Floor {
    pub line: Line,
    /// When nothing is left of it.
    pub until: Time,
    pub holder: Option<Seat>,
    pub queue: Vec<Seat>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub who: PersonId,
    pub name: String,
    pub until: Time,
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
    fn show(&self) -> Option<wire::Floor> {
        let until = self.holder.as_ref().or(self.queue.first())?.until;
        Some(wire::Floor {
            holder: self.holder.as_ref().map(|seat| seat.name.clone()),
            until,
            waiting: self.queue.len() as i64,
        })
    }
}

impl Room {
    fn floor_at(&self, line: Line, now: Time) -> Floor {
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
        let (me, now) = (self.who.id, self.now);
        let turn_ends = ttl.resolve("ttl", now)?.min(now.plus_millis(MAX_TTL_MILLIS));
        let line = self.room.line_of(thread)?;
        let mut floor = self.room.floor_at(line, now);
        let seat = |until| Seat { who: me, name: self.who.name.clone(), until };
        let place = floor.queue.iter().position(|seat| seat.who == me);
        match (&floor.holder, place) {
            // Asking again never lengthens a turn.
            (Some(holder), _) if holder.who == me => {}
            (None, _) if floor.queue.first().is_none_or(|first| first.who == me) => {
                floor.queue.retain(|seat| seat.who != me);
                floor.holder = Some(seat(turn_ends));
                self.changes.floor_moved = true;
                self.save_floor(floor.clone());
            }
            (_, Some(place)) if floor.queue[place].until > now.plus_millis(PLACE_MILLIS - CONFIRM_MILLIS) => {}
            (_, None) if floor.queue.len() == FLOOR_QUEUE => {
                return Err(Code::LimitReached.because(format!("{FLOOR_QUEUE} already wait for this floor.")).into());
            }
            (_, place) => {
                let seat = seat(now.plus_millis(PLACE_MILLIS));
                match place {
                    Some(place) => floor.queue[place] = seat,
                    None => floor.queue.push(seat),
                }
                self.save_floor(floor.clone());
            }
        }
        let shown = floor.show().expect("the caller has the floor or a place");
        Ok(Effect::Floor(Turn {
            line,
            place: floor.queue.iter().position(|seat| seat.who == me).map(|place| place as i64 + 1),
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

    pub fn pass_floor_on(&mut self, line: Line) {
        let holder = self.room.floors.get(&line).and_then(|floor| floor.holder.as_ref());
        if let Some(me) = holder.map(|holder| holder.who).filter(|&who| who == self.who.id) {
            self.leave_floor(line, |who| who == me);
        }
    }

    pub fn leave_all_floors(&mut self, leaves: impl Fn(PersonId) -> bool) {
        for line in Vec::from_iter(self.room.floors.keys().copied()) {
            self.leave_floor(line, &leaves);
        }
    }

    fn leave_floor(&mut self, line: Line, leaves: impl Fn(PersonId) -> bool) {
        let mut floor = self.room.floor_at(line, self.now);
        if floor.holder.iter().chain(&floor.queue).any(|seat| leaves(seat.who)) {
            floor.holder.take_if(|seat| leaves(seat.who));
            floor.queue.retain(|seat| !leaves(seat.who));
            self.changes.floor_moved = true;
            self.save_floor(floor);
        }
    }

    fn save_floor(&mut self, mut floor: Floor) {
        floor.until = floor.holder.iter().chain(&floor.queue).map(|seat| seat.until).max().unwrap_or_default();
        self.room.floors.insert(floor.line, floor.clone());
        self.room.floors.retain(|_, floor| floor.until > self.now);
        self.changes.floors.push(floor);
    }
}
