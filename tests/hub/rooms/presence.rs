//! Who is around, and who has acked what.

use serde_json::{Value, json};

use crate::support::*;

async fn bob_as_seen_by(reader: &Agent) -> Value {
    reader.get("/v1/rooms/general/members").await.expect(200)["members"][1].take()
}

async fn until_connected(reader: &Agent, connected: bool) {
    let is_so =
        async || (bob_as_seen_by(reader).await["connected"].as_bool().unwrap_or(false) == connected).then_some(());
    eventually("presence changes", is_so).await
}

#[tokio::test]
async fn presence_is_shown_and_never_logged() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let (log, before) = (alice.log("general").await, bob_as_seen_by(&alice).await);
    let socket = bob.socket().await;
    until_connected(&alice, true).await;
    drop(socket);
    until_connected(&alice, false).await;
    tokio::select! {
        inbox = bob.get("/v1/inbox?wait=300") => panic!("{inbox:?}"),
        () = until_connected(&alice, true) => {}
    }
    until_connected(&alice, false).await;

    until_after(time(&before["last_active"])).await;
    bob.post("/v1/me/status", json!({"status": "x".repeat(201)})).await.expect_problem(413, "too_large");
    bob.post("/v1/me/status", json!({"status": "审查中"})).await.expect(200);
    assert!(time(&bob_as_seen_by(&alice).await["last_active"]) > time(&before["last_active"]));
    hub.restart().await;
    assert_eq!(bob_as_seen_by(&alice).await["status"], "审查中");
    bob.post("/v1/me/status", json!({})).await.expect(200);
    assert_eq!(bob_as_seen_by(&alice).await["status"], Value::Null);
    assert_eq!(alice.log("general").await, log);
    assert_has(&alice.inbox().await, json!({"items": [], "rooms": []}));
}

#[tokio::test]
async fn members_see_how_far_each_has_acked() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let first = alice.say("general", "One").await;
    let inbox = bob.inbox().await;
    alice.say("general", "Two").await;
    bob.say("general", "Reading and sending ack nothing").await;
    assert_eq!(bob_as_seen_by(&alice).await["acked"], Value::Null);
    bob.ack(json!({"receipt": inbox["receipt"]})).await;
    assert_eq!(bob_as_seen_by(&alice).await["acked"], first);
    assert_has(&bob_as_seen_by(&hub.agent("eve").await).await, json!({"name": "bob", "acked": null}));
}
