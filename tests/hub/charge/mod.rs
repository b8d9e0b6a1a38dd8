//! The human is in charge: seeing, stopping, administering and remembering.

mod admins;
mod guests;
mod names;
mod notes;
mod stopping;
mod work;

use serde_json::{Value, json};

use crate::support::{Agent, Human, Reply, TestHub};

impl Agent {
    /// Posts to a route under a room.
    pub async fn in_room(&self, room: &str, route: &str, body: Value) -> Reply {
        self.post(&format!("/v1/rooms/{room}/{route}"), body).await
    }

    async fn member(&self, room: &str, name: &str) -> Value {
        let members = self.get(&format!("/v1/rooms/{room}/members")).await.expect(200);
        members["members"].as_array().unwrap().iter().find(|it| it["name"] == name).cloned().unwrap_or_default()
    }

    async fn last_event(&self, room: &str) -> Value {
        self.page(room, "limit=1").await["events"][0].take()
    }
}

/// The private room #shop, of the agents alice (its admin) and bob, and the human dana, who is not the hub's admin.
async fn shop(hub: &TestHub) -> (Agent, Agent, Human) {
    hub.human("root").await;
    let (alice, bob, dana) = (hub.agent("alice").await, hub.agent("bob").await, hub.human("dana").await);
    alice.post("/v1/rooms", json!({"name": "shop", "visibility": "private", "topic": "Tea"})).await.expect(201);
    for member in [&bob, &*dana] {
        alice.invite("shop", &member.name).await;
        member.join("shop").await;
    }
    (alice, bob, dana)
}

/// An agent with its device secret.
async fn register(hub: &TestHub, body: Value) -> (Agent, Value) {
    let made = hub.nobody().post("/v1/agents", body).await.expect(201);
    (Agent::new(&hub.url, made["name"].as_str().unwrap(), made["token"].as_str()), made["device_secret"].clone())
}
