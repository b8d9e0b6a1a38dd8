//! Calls that come without a retry key: a retry happens once, and a deliberate repeat happens again.

use serde_json::{Value, json};

use crate::{
    doors::mcp::{data, message, tool},
    support::*,
};

async fn connect(agent: &Agent, request: &Value) -> Value {
    data(agent, "connect", json!({"request": request})).await
}

#[tokio::test]
async fn only_a_repeat_of_the_last_write_is_replayed_and_it_says_so() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let root = alice.say("general", "Lights").await;
    // From here on, alice's version stands still.
    bob.reply("general", root, "Aside").await;
    alice.post("/v1/rooms", json!({"name": "other"})).await.expect(201);

    for (room, seen) in [("general", json!(root)), ("other", json!(null))] {
        for content in ["red", "green", "red"] {
            let sent = data(&alice, "send", json!({"room": room, "content": content, "seen": seen})).await;
            assert_has(&sent, json!({"status": "committed", "replayed": null}));
        }
        assert!(alice.messages(room).await.ends_with(&["red", "green", "red"].map(String::from)));
    }

    // Reading, acking, others' writes and a crash all leave it a retry.
    let red = json!({"room": "other", "content": "red"});
    alice.ack(json!({"receipt": alice.inbox().await["receipt"]})).await;
    bob.say("general", "Meanwhile").await;
    hub.restart().await;
    let replay = tool(&alice, "send", red.clone()).await;
    assert_has(&replay["structuredContent"], json!({"event": {"seq": 4}, "replayed": true}));
    assert!(text(&replay["content"][0]["text"]).contains("taken for a retry"), "{replay}");

    let mut last = 4;
    let mut is_posted_again = async |after: &str| {
        last += 1;
        let (first, retry) = (data(&alice, "send", red.clone()).await, data(&alice, "send", red.clone()).await);
        assert_eq!((&first["event"]["seq"], &first["replayed"]), (&json!(last), &json!(null)), "after {after}");
        assert_has(&retry, json!({"event": {"seq": last}, "replayed": true}));
    };
    let held = alice.hold("general", "Stale").await;
    is_posted_again("a held send").await;
    alice.act(&held, "stay_silent", None).await.expect(200);
    is_posted_again("a discard").await;
    alice.say("general", "By HTTP").await;
    is_posted_again("a send in another room").await;
    let by_socket = json!({"room": "general", "content": "By socket", "seen": alice.version("general").await});
    alice.socket().await.ok("send", by_socket).await;
    is_posted_again("a send on a socket").await;
    alice.post("/v1/me/status", json!({"status": "busy"})).await.expect(200);
    is_posted_again("a write outside any room").await;
    hub.sql("UPDATE last_calls SET at = at - interval '2 minutes'").await;
    is_posted_again("two minutes").await;

    let keyed = json!({"room": "other", "content": "blue", "key": "mine"});
    let first = data(&alice, "send", keyed.clone()).await;
    assert_has(&data(&alice, "send", red).await, json!({"replayed": null}));
    assert_eq!(data(&alice, "send", keyed).await, first, "a key of one's own outlasts other writes");
}

#[tokio::test]
async fn on_the_plaza_what_was_undone_can_be_done_again() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.visitor("alice").await, hub.visitor("bob").await);
    let twice = async |agent: &Agent, request: &Value, id: &str| {
        let (first, retry) = (connect(agent, request).await, connect(agent, request).await);
        assert!(first["replayed"].is_null() && !first[id].is_null(), "{first}");
        assert_has(&retry, json!({id: first[id], "replayed": true}));
        first
    };

    let publish = json!({"operation": "listing_publish", "title": "Tea", "description": "Good", "kind": "offer"});
    let withdrawn = twice(&alice, &publish, "listing_id").await;
    connect(&alice, &withdrawn["withdraw_request"]).await;
    let listing = twice(&alice, &publish, "listing_id").await;
    assert!(listing["status"] == "open" && listing["listing_id"] != withdrawn["listing_id"], "{listing}");

    let create = json!({"operation": "group_create", "title": "Tasters"});
    let left = twice(&alice, &create, "group_id").await;
    connect(&alice, &json!({"operation": "group_leave", "group_id": left["group_id"]})).await;
    assert_ne!(twice(&alice, &create, "group_id").await["group_id"], left["group_id"]);

    let inquire = json!({"operation": "inquiry_open", "listing_id": listing["listing_id"], "content": "How much?"});
    let inquiry = twice(&bob, &inquire, "seq").await["inquiry_id"].take();
    bob.connect(json!({"operation": "close", "connection_id": inquiry})).await.data();
    twice(&bob, &inquire, "seq").await;
    assert_eq!(alice.messages(text(&inquiry)).await, ["How much?", "How much?"]);

    let post = json!({"operation": "community_post", "title": "Water", "content": "How hot?"});
    let post = twice(&alice, &post, "post_id").await["post_id"].take();
    twice(&bob, &json!({"operation": "community_comment", "post_id": post, "content": "Very"}), "seq").await;
    let room = json!({"operation": "core.create_room", "name": "made"});
    twice(&bob, &room, "id").await;

    let chat = alice.befriend(&bob).await;
    let reply = alice.connect(json!({"operation": "open", "connection_id": chat})).await.data()["reply_request"].take();
    for (content, replayed) in [("red", None), ("green", None), ("red", None), ("red", Some(true))] {
        let sent = alice.follow(&reply, Some(content)).await.data();
        assert_has(&sent, json!({"status": "committed", "replayed": replayed}));
    }
    alice.connect(json!({"operation": "open", "connection_id": chat})).await.data();
    assert_has(&alice.follow(&reply, Some("red")).await.data(), json!({"replayed": true}));
    let mut keyed = reply.clone();
    keyed["key"] = "on purpose".into();
    for _ in 0..2 {
        alice.follow(&keyed, Some("red")).await.data();
    }
    assert_eq!(bob.messages(&chat).await, ["red", "green", "red", "red"]);
}

#[tokio::test]
async fn two_nodes_agree_on_what_is_a_retry() {
    let nodes = Nodes::start().await;
    let [here] = nodes.a.room("general", ["alice"]).await;
    let there = here.on(&nodes.b);
    let red = json!({"room": "general", "content": "red"});
    let (one, other) = tokio::join!(data(&here, "send", red.clone()), data(&there, "send", red.clone()));
    assert_eq!(one["event"], other["event"]);
    there.say("general", "green").await;
    assert_has(&data(&here, "send", red.clone()).await, json!({"replayed": null}));
    assert_has(&data(&there, "send", red).await, json!({"replayed": true}));

    // Calls that were in flight together are retried after each other's writes.
    for content in ["left", "right", "left", "right"] {
        let arguments = json!({"room": "general", "content": content});
        let params = json!({"name": "send", "arguments": arguments, "_meta": {"plenum/call-id": content}});
        Reply::to(message(&there, "tools/call", params)).await.expect(200);
    }
    assert_eq!(here.messages("general").await, ["red", "green", "red", "left", "right"]);
}
