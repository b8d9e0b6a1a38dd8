use plenum::wire::Time;
use serde_json::{Value, json};

use super::{Agent, Reply, eventually, text};

impl Agent {
    /// `fields` go on top of a question with an hour to answer it, from someone who has seen nothing.
    pub async fn try_ask(&self, room: &str, fields: Value) -> Reply {
        let mut body = json!({"content": "Why?", "deadline": "1h"});
        body.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.post(&format!("/v1/rooms/{room}/asks"), body).await
    }

    /// Catches up and asks. Returns the first ask made.
    pub async fn ask(&self, room: &str, mut fields: Value) -> Value {
        fields["seen"] = self.version(room).await.into();
        self.try_ask(room, fields).await.expect(201)["asks"][0].take()
    }

    pub async fn step(&self, ask: &Value, step: &str, body: Value) -> Reply {
        self.post(&format!("/v1/asks/{}/{step}", text(&ask["id"])), body).await
    }

    /// The ask as it now stands, with its snapshot.
    pub async fn show(&self, ask: &Value) -> Value {
        self.get(&format!("/v1/asks/{}", text(&ask["id"]))).await.expect(200)
    }

    pub async fn until_expired(&self, ask: &Value) {
        eventually("the ask expires", async || (self.show(ask).await["state"] == "expired").then_some(())).await
    }

    pub async fn asks(&self, query: &str) -> Value {
        self.get(&format!("/v1/asks?{query}")).await.expect(200)["asks"].take()
    }

    /// The events that are steps of this ask.
    pub async fn steps_of(&self, ask: &Value) -> Value {
        self.log(text(&ask["room"])).await.into_iter().filter(|event| event["ask"] == ask["id"]).collect()
    }

    pub async fn lease(&self, room: &str, resource: &str, ttl: &str) -> Reply {
        self.post(&format!("/v1/rooms/{room}/leases"), json!({"resource": resource, "ttl": ttl})).await
    }
}

/// In Unix milliseconds.
#[track_caller]
pub fn time(value: &Value) -> i64 {
    serde_json::from_value::<Time>(value.clone()).unwrap().unix_millis()
}

pub async fn until_after(unix_millis: i64) {
    while let Ok(left_millis) = u64::try_from(unix_millis - Time::now().unix_millis()) {
        tokio::time::sleep(std::time::Duration::from_millis(left_millis + 1)).await;
    }
}
