//! Asking for the turn to speak.

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;

use crate::{
    actors::RoomHandle,
    features::messages::missed::Missed,
    pipeline::{
        Call,
        call::{Target, wait_span},
    },
    rules::{Act, Command, Deadline, Effect, MAIN_LINE, Turn},
    wire::*,
};

/// Gives up a place in the queue, or a floor that was granted too late, when its caller hangs up.
pub(crate) struct Hangup(Option<(Arc<RoomHandle>, Command)>);

impl Hangup {
    pub(crate) fn new(call: &Call, room: &Target, give_up: Act) -> Self {
        Self(Some((room.handle.clone(), Command { who: call.who.clone(), key: None, act: give_up })))
    }

    pub(crate) fn disarm(mut self) {
        self.0 = None;
    }
}

impl Drop for Hangup {
    fn drop(&mut self) {
        if let Some((room, command)) = self.0.take() {
            drop(room.submit(command));
        }
    }
}

pub async fn take_floor(mut call: Call, request: TakeFloor) -> Result<FloorReply, Refusal> {
    let ttl = Deadline::parse("ttl", &request.ttl)?;
    let (thread, seen) = (request.thread.unwrap_or(MAIN_LINE), request.seen.unwrap_or(0));
    let room = call.room(&request.room).await?;
    let deadline = Instant::now() + wait_span(request.wait);
    let hangup = Hangup::new(&call, &room, Act::YieldFloor { thread });
    let mut moves = room.handle.feed.floor_moves();
    let turn = loop {
        let turn = match call
            .command(&room, None, Act::TakeFloor { thread, ttl, seen })
            .await
            .map(|it| (it.effect, it.reader))
        {
            Ok((Effect::Floor(turn), _))
                if turn.place.is_some() && Instant::now() < deadline && !call.hub_is_stopping() =>
            {
                turn
            }
            Ok((Effect::Floor(turn), reader)) => break Ok((turn, reader)),
            Ok(_) => unreachable!("asking for the floor gives a turn"),
            Err(refusal) => break Err(refusal),
        };
        call.wait_until(deadline.min(when_to_ask_again(&turn)), moves.changed()).await;
    };
    hangup.disarm();
    let (turn, reader) = turn?;
    let missed = Missed::read(&call, &room, reader.as_ref(), turn.line, turn.lag).await?;
    Ok(floor_reply(&room.name.name, request, turn, missed))
}

pub(crate) fn when_to_ask_again(turn: &Turn) -> Instant {
    let pause_millis = (turn.ask_again_at.unix_millis() - Time::now().unix_millis()).max(1);
    Instant::now() + Duration::from_millis(pause_millis as u64)
}

fn floor_reply(name: &str, request: TakeFloor, turn: Turn, missed: Missed) -> FloorReply {
    let (version, thread) = (missed.version, (turn.line != MAIN_LINE).then_some(turn.line));
    let go_on = match turn.place {
        None => {
            let send = SendMessage { thread, ..SendMessage::new(name, "").seen(version) };
            Action::new("send", "Speak, which passes the floor on: add `content`", &send)
        }
        Some(_) => {
            let again = TakeFloor { thread, ..TakeFloor::new(name, request.ttl).seen(version).wait(USUAL_WAIT_SECS) };
            Action::new("floor", "Wait on; your place is kept for 4 seconds", &again)
        }
    };
    let give_up = Action::new("floor_yield", "Give up your turn", &YieldFloor { thread, ..YieldFloor::new(name) });
    FloorReply {
        status: if turn.place.is_none() { FloorStatus::Granted } else { FloorStatus::Queued },
        room: name.to_owned(),
        floor: turn.floor,
        place: turn.place,
        missed: missed.events,
        missed_count: missed.count,
        version,
        version_thread: turn.line,
        actions: [go_on, give_up].into_iter().chain(missed.read_rest).collect(),
    }
}

pub async fn yield_floor(mut call: Call, request: YieldFloor) -> Result<Yielded, Refusal> {
    let room = call.room(&request.room).await?;
    call.command(&room, request.key, Act::YieldFloor { thread: request.thread.unwrap_or(MAIN_LINE) }).await?;
    Ok(Yielded { room: room.name.name.clone() })
}
