//! Changing one's words, leaving and coming back, and a human's pauses.

use plenum::wire::{EventKind, Page};
use rand::RngExt;
use serde::de::IgnoredAny;
use serde_json::json;

use super::speech::{Speech, speak};
use crate::chaos::{
    client::{Call, Client},
    history::{Request, Seq, Text},
    text,
};

/// False if it was refused.
async fn step(client: &mut Client, kind: EventKind, verb: &str) -> bool {
    let route = format!("rooms/{}/{verb}", client.place().room.name);
    let body = Some(json!({"key": client.world.fresh_number().to_string()}));
    client.call::<IgnoredAny>(&Call { request: Request::Step(kind), method: "POST", route, body }).await.is_some()
}

pub async fn pause(mut human: Client) {
    while human.is_running() {
        step(&mut human, EventKind::Pause, "pause").await;
        human.pause(0..100).await;
        step(&mut human, EventKind::Resume, "resume").await;
        human.pause(0..1000).await;
    }
}

pub async fn amend_and_wander(mut client: Client) {
    let mut seen = 0;
    while client.is_running() {
        let is_away = client.random.random_ratio(1, 4) && step(&mut client, EventKind::Leave, "leave").await;
        // From outside, it must be refused.
        let message = Speech::message(&client, false);
        if let Some(event) = speak(&mut client, message, &mut seen).await {
            amend(&mut client, event.seq as Seq, &mut seen).await;
        }
        if is_away {
            step(&mut client, EventKind::Join, "join").await;
        }
        client.pause(0..60).await;
    }
}

async fn amend(client: &mut Client, seq: Seq, seen: &mut Seq) {
    let amended_to: Option<Text> = if client.random.random_ratio(1, 3) {
        if !step(client, EventKind::Retraction, &format!("messages/{seq}/retract")).await {
            return;
        }
        None
    } else {
        let route = format!("rooms/{}/messages/{seq}/correct", client.place().room.name);
        let correction = Speech { kind: EventKind::Correction, route, ..Speech::message(client, false) };
        let Some(event) = speak(client, correction, seen).await else { return };
        text::entry(&client.place().room, &event).text
    };
    client.next_node();
    let route = format!("rooms/{}/events?after={}&limit=1", client.place().room.name, seq - 1);
    client.call::<Page>(&Call { request: Request::Reread { seq, amended_to }, method: "GET", route, body: None }).await;
}
