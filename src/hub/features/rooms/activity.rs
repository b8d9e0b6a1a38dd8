//! What goes on in a room beside its log.

use crate::{
    pipeline::{Call, call::Target},
    rules::{Act, Effect, MAIN_LINE},
    wire::{Activity, GetActivity, Refusal, SetTyping},
};

pub async fn typing(mut call: Call, request: SetTyping) -> Result<Activity, Refusal> {
    let room = call.room(&request.room).await?;
    let act = Act::Typing { thread: request.thread.unwrap_or(MAIN_LINE), stop: request.stop.unwrap_or(false) };
    call.command(&room, None, act).await?;
    activity_in(&call, &room).await
}

pub async fn activity(call: Call, request: GetActivity) -> Result<Activity, Refusal> {
    activity_in(&call, &call.room(&request.room).await?).await
}

pub(crate) async fn activity_in(call: &Call, room: &Target) -> Result<Activity, Refusal> {
    let Effect::Activity(activity) = call.consult(room, Act::Activity).await?.effect else {
        unreachable!("asking for a room's activity gives it");
    };
    Ok(activity)
}
