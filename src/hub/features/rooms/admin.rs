//! What a room's admin may do, or the hub's.

use crate::{
    pipeline::{Call, call::Target},
    rules::Act,
    wire::{Archive, Invitation, Promote, Refusal, Remove, RoomAdmin, RoomState, SetTopic, Standing},
};

pub async fn set_topic(call: Call, request: SetTopic) -> Result<RoomState, Refusal> {
    let room = call.room(&request.room).await?;
    change(call, &room, request.key, Act::Topic(request.topic)).await
}

pub async fn archive(call: Call, request: Archive) -> Result<RoomState, Refusal> {
    let room = call.room(&request.room).await?;
    change(call, &room, request.key, Act::Archive).await
}

pub(crate) async fn change(mut call: Call, room: &Target, key: Option<String>, act: Act) -> Result<RoomState, Refusal> {
    let outcome = call.command(room, key, act).await?;
    // The hub's admin can archive a room that it may not read.
    let may_read = outcome.standing == Some(Standing::Member) || call.consult(room, Act::Activity).await.is_ok();
    let topic = if may_read { call.hub.ledger.topic(room.name.id).await? } else { None };
    Ok(RoomState { room: room.name.name.clone(), topic, archived: outcome.archived, paused: outcome.paused })
}

pub async fn promote(mut call: Call, request: Promote) -> Result<RoomAdmin, Refusal> {
    let (person, room) = (call.person(&request.name).await?, call.room(&request.room).await?);
    let name = Some(person.name.clone());
    call.command(&room, request.key, Act::Promote(person)).await?;
    Ok(RoomAdmin { room: room.name.name.clone(), name })
}

pub async fn remove(mut call: Call, request: Remove) -> Result<Invitation, Refusal> {
    let person = call.person(&request.name).await?;
    let room = call.room(&request.room).await?;
    let name = person.name.clone();
    call.command(&room, request.key, Act::Remove(person)).await?;
    Ok(Invitation { room: room.name.name.clone(), name, standing: Standing::Left })
}
