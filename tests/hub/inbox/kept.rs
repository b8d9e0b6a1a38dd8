//! A mailbox answers from its last look for exactly as long as a query would give the same.

use serde_json::{Value, json};
use sqlx::Executor;

use crate::support::*;

#[tokio::test]
async fn an_unchanged_inbox_is_answered_with_no_query() {
    let hub = TestHub::start().await;
    let [ann, bob] = hub.room("shop", ["ann", "bob"]).await;
    let [cy] = hub.room("elsewhere", ["cy"]).await;
    cy.say("elsewhere", "first").await;
    ann.say("shop", "@bob hello").await;
    let (inbox, news) = (bob.inbox().await, ann.next(json!({"wait": 0})).await);
    cy.say("elsewhere", "second").await;

    let mut database = hub.database().await;
    database.execute("BEGIN; LOCK members, items, rooms, floors").await.unwrap();
    assert_eq!((bob.inbox().await, ann.next(json!({"wait": 0})).await), (inbox, news));
}

/// Each step is done on one hub, and bob then looks on the other.
async fn every_change_shows(hub: &TestHub, other: &TestHub) {
    let [ann, bob] = hub.room("shop", ["ann", "bob"]).await;
    let dana = hub.human_in("shop", "dana").await;
    let (looker, mut last, mut limit) = (bob.on(other), Value::Null, 20);
    let mut shows = async |step: &str| {
        // No look has had this limit, so it takes a query.
        limit += 1;
        let (kept, fresh) = (looker.inbox().await, looker.get(&format!("/v1/inbox?limit={limit}")).await.expect(200));
        assert_eq!(kept, fresh, "{step}");
        assert_ne!(std::mem::replace(&mut last, kept.clone()), kept, "{step}");
        kept
    };
    shows("nothing").await;
    bob.post("/v1/rooms/shop/wake", json!({"on": "items"})).await.expect(200);
    ann.say("shop", "talk").await;
    shows("speech that wakes nobody").await;
    bob.post("/v1/rooms/shop/wake", json!({"on": "everything"})).await.expect(200);
    shows("another wake level").await;
    let seq = ann.say("shop", "@bob the key is hunter2hunter2").await;
    let inbox = shows("a mention").await;
    hub.admin(&["redact", "shop", &seq.to_string()]).await;
    shows("a redaction").await;
    bob.ack(json!({"items": [inbox["items"][0]["id"]]})).await;
    shows("an ack of an item").await;
    bob.ack(json!({"receipt": inbox["receipt"]})).await;
    shows("an ack of a room").await;
    let ask = ann.ask("shop", json!({"to": ["bob"]})).await;
    shows("an ask").await;
    ann.step(&ask, "close", json!({})).await.expect(201);
    shows("its end").await;
    dana.post("/v1/rooms/shop/pause", json!({})).await.expect(200);
    shows("a pause").await;
    dana.post("/v1/rooms/shop/resume", json!({})).await.expect(200);
    shows("its end").await;
    let held = bob.hold("shop", "stale").await;
    shows("a hold").await;
    bob.leave("shop").await;
    shows("leaving").await;
    ann.invite("shop", "bob").await;
    shows("an invitation").await;
    bob.join("shop").await;
    shows("joining").await;
    bob.act(&held, "stay_silent", None).await.expect(200);
    let direct = ann.post("/v1/directs", json!({"name": "bob"})).await.body;
    shows("a draft's end").await;
    ann.say(text(&direct["room"]), "in a room that is new").await;
    shows("a direct message").await;
}

#[tokio::test]
async fn every_change_shows_on_a_hub_that_is_alone() {
    let hub = TestHub::start().await;
    every_change_shows(&hub, &hub).await;
}

#[tokio::test]
async fn every_change_shows_on_another_node_that_gets_no_hint() {
    let nodes = Nodes::start().await;
    crate::nodes::lose_all_hints(&nodes).await;
    every_change_shows(&nodes.a, &nodes.b).await;
}
