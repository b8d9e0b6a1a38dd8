//! What a room's admin may do.

use crate::{
    pipeline::{Call, call::Target},
    rules::Act,
    wire::{Archive, Invitation, Refusal, Remove, RoomState, SetTopic, Standing},
};

pub async fn set_topic(call: Call, request: SetTopic) -> Result<RoomState, Refusal> {
    let room = call.room(&request.room).await?;
    change(call, &room, request.key, Act::Topic(request.topic)).await
}

pub async fn archive(call: Call, request: Archive) -> Result<RoomState, Refusal> {
    let room = call.room(&request.room).await?;
    change(call, &room, request.key, Act::Archive).await
}

async fn change(mut call: Call, room: &Target, key: Option<String>, act: Act) -> Result<RoomState, Refusal> {
    let archived = call.command(room, key, act).await?.archived;
    Ok(RoomState { room: room.name.name.clone(), topic: call.hub.ledger.topic(room.name.id).await?, archived })
}

pub async fn remove(mut call: Call, request: Remove) -> Result<Invitation, Refusal> {
    let person = call.person(&request.name).await?;
    let room = call.room(&request.room).await?;
    let name = person.name.clone();
    call.command(&room, request.key, Act::Remove(person)).await?;
    Ok(Invitation { room: room.name.name.clone(), name, standing: Standing::Left })
}
