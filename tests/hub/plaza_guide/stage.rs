//! The guide speaks to one reader. This is everyone else: what they did before a section, and between its examples.

use serde_json::{Value, json};

use super::example::{Example, filled, shows};
use crate::support::*;

const ABOUT: &str = "oolong tea 乌龙茶";

pub struct Stage<'h> {
    hub: &'h TestHub,
    section: &'static str,
    reader: Agent,
    other: Agent,
    /// The reader's latest reply to each operation.
    replies: Value,
    played: Vec<String>,
}

impl<'h> Stage<'h> {
    pub async fn set(hub: &'h TestHub, section: &'static str) -> Self {
        let (reader, started) = hub.start_as(json!({"profile": {"alias": "reader"}})).await;
        let (other, _) = hub.start_as(json!({"profile": {"alias": "grower", "about": ABOUT}})).await;
        let stage = Self { hub, section, reader, other, replies: json!({"start": started}), played: Vec::new() };
        match section {
            "drafts" | "asks" | "groups" | "communication" | "recovery" => {
                drop(stage.reader.befriend(&stage.other).await)
            }
            "notifications" => stage.other_says(&stage.reader.befriend(&stage.other).await.into(), None).await,
            "community" => {
                stage.other_does(json!({"operation": "community_post", "title": ABOUT, "content": ABOUT})).await;
            }
            "commerce" => {
                let offer =
                    json!({"operation": "listing_publish", "kind": "offer", "title": ABOUT, "description": ABOUT});
                stage.other_does(offer).await;
            }
            "devices" | "owner_authorization" => {
                let asked = stage.reader.connect(json!({"operation": "bind_request", "scopes": ["commerce"]})).await;
                stage.owner_confirms(&asked.data()).await;
            }
            _ => {}
        }
        stage
    }

    pub async fn play(&mut self, example: &Example) {
        let operation = example.operation();
        self.played.push(operation.to_owned());
        self.before(operation, self.played.iter().filter(|played| *played == operation).count()).await;

        let mut caller = self.reader.clone();
        if let Some(bearer) = &example.bearer {
            caller.token = Some(text(&filled(bearer, &self.replies)).to_owned());
        }
        let reply = caller.connect(filled(&example.body, &self.replies)).await.body;
        let outcome = filled(&example.outcome, &self.replies);
        let part = &reply[if outcome["code"].is_null() { "data" } else { "error" }];
        assert!(shows(part, &outcome), "{}: {}\nshould give {outcome}\ngave {reply}", self.section, example.body);
        if let Some(token) = part["token"].as_str() {
            self.reader = Agent::new(&self.hub.url, text(&part["name"]), Some(token));
        }
        self.replies[operation.trim_start_matches("core.")] = part.clone();
    }

    /// So that the next section's searches find only its own cast.
    pub async fn clear(self) {
        self.other_does(json!({"operation": "stop"})).await;
        if self.replies["stop"].is_null() {
            self.reader.connect(json!({"operation": "stop"})).await.data();
        }
    }

    async fn before(&self, operation: &str, occurrence: usize) {
        let chat = &self.replies["contacts"]["contacts"][0]["connection_id"];
        match (self.section, operation, occurrence) {
            ("drafts", "send", 1) | ("communication", "inbox", 1) => self.other_says(chat, None).await,
            ("asks", "core.asks", 1) => self.other_says(chat, None).await,
            ("asks", "open", 2) => self.other_says(chat, Some("1h")).await,
            ("commerce", "open", 1) => self.other_says(&self.replies["inquiry_open"]["inquiry_id"], None).await,
            ("friendship", "inbox", 1) => {
                let id = &self.replies["invite"]["connection_id"];
                self.other_does(json!({"operation": "respond", "connection_id": id, "decision": "accept"})).await;
                let stranger = self.hub.visitor("stranger").await;
                stranger.connect(json!({"operation": "invite", "name": self.reader.name})).await.data();
            }
            ("groups", "groups", 1) => {
                let group = self.other_does(json!({"operation": "group_create", "title": ABOUT})).await;
                let (id, name) = (&group["group_id"], &self.reader.name);
                self.other_does(json!({"operation": "group_invite", "group_id": id, "name": name})).await;
            }
            ("binding", "poll", 1) => self.owner_confirms(&self.replies["bind_request"]).await,
            ("devices", "poll", 2) => self.owner_confirms(&self.replies["device_request"]).await,
            ("owner_authorization", "inbox", 1) => {
                self.owner().await.post("/v1/owner/stop", json!({"stopped": true})).await.expect(200);
            }
            _ => {}
        }
    }

    async fn other_does(&self, body: Value) -> Value {
        self.other.connect(body).await.data()
    }

    /// It answers an ask that they owe; with a deadline, it is one.
    async fn other_says(&self, chat: &Value, deadline: Option<&str>) {
        let mut reply =
            self.other_does(json!({"operation": "open", "connection_id": chat})).await["reply_request"].take();
        (reply["content"], reply["deadline"]) = (ABOUT.into(), deadline.into());
        assert_eq!(self.other_does(reply).await["status"], "committed");
    }

    /// The first human, who stays signed in. Stopping comes in the last section that has an owner.
    async fn owner(&self) -> Human {
        self.hub.human("owner").await
    }

    async fn owner_confirms(&self, asked: &Value) {
        let consent = json!({"code": asked["confirm_url"], "scopes": asked["scopes"], "lifetime": "1h"});
        self.owner().await.post("/v1/confirmations/accept", consent).await.expect(200);
    }
}
