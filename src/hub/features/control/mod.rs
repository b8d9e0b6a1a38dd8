//! A human's pause and stop. The hub only records them and tells the agents: it is their owners' tools that obey.

mod sql;
pub mod work;

use crate::{
    features::{messages::send::entry_at, rooms::admin::change},
    pipeline::{Call, call::Target},
    rules::{Act, Effect, MAIN_LINE},
    wire::{Interrupt, Pause, Recorded, Refusal, ReportStop, Resume, RoomState},
};

pub async fn pause(call: Call, request: Pause) -> Result<RoomState, Refusal> {
    let room = call.room(&request.room).await?;
    change(call, &room, request.key, Act::Pause(true)).await
}

pub async fn resume(call: Call, request: Resume) -> Result<RoomState, Refusal> {
    let room = call.room(&request.room).await?;
    change(call, &room, request.key, Act::Pause(false)).await
}

pub async fn interrupt(call: Call, request: Interrupt) -> Result<Recorded, Refusal> {
    let (agent, room) = (call.person(&request.name).await?, call.room(&request.room).await?);
    let work = match request.seq {
        None => call.hub.ledger.work_seq(agent.id, room.name.id).await?,
        given => given,
    };
    record(call, &room, request.key, Act::Interrupt { agent, content: request.content, work }).await
}

pub async fn report_stop(call: Call, request: ReportStop) -> Result<Recorded, Refusal> {
    let room = call.room(&request.room).await?;
    let act = Act::ReportStop { cause: request.seq, thread: request.thread.unwrap_or(MAIN_LINE) };
    record(call, &room, request.key, act).await
}

async fn record(mut call: Call, room: &Target, key: Option<String>, act: Act) -> Result<Recorded, Refusal> {
    let Effect::Posted { seq, .. } = call.command(room, key, act).await?.effect else {
        unreachable!("it appends an event");
    };
    Ok(Recorded { room: room.name.name.clone(), event: entry_at(room, seq).await?.event.clone() })
}
