//! What becomes of the numbers and markers that clients got after a backup, once it is restored.

use super::*;

async fn version_of_lost_talk(agent: &Agent, room: &str) -> i64 {
    agent.say(room, "lost").await;
    agent.say(room, "lost too").await
}

#[tokio::test]
async fn a_cursor_from_lost_history_is_refused_however_far_the_log_has_grown() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let kept = alice.say("general", "kept").await;
    let early_post = json!({"operation": "community_post", "title": "Milk", "content": "Hi", "key": "early"});
    let kept_post = alice.connect(early_post.clone()).await.data()["post_id"].take();
    let backup = hub.back_up().await;
    let lost_ask = alice.ask("general", json!({"to": ["bob"]})).await;
    let lost_draft = bob.hold("general", "lost draft").await;
    let lost = version_of_lost_talk(&alice, "general").await;
    let receipt = bob.inbox().await["receipt"].take();
    let send_key =
        bob.connect(json!({"operation": "open", "connection_id": "general"})).await.data()["send_key"].take();
    alice.post("/v1/rooms", json!({"name": "later"})).await.expect(201);
    let lost_in_later = version_of_lost_talk(&alice, "later").await;
    let post = json!({"operation": "community_post", "title": "Tea", "content": "Hi", "key": "k"});
    let lost_post = alice.connect(post.clone()).await.data()["post_id"].take();

    hub.restore(&backup, &[]).await;
    let [alice, bob] = afresh(&hub, [&alice, &bob]);
    let brief = alice.get("/v1/brief").await.expect(200);
    assert!(brief["last_said"].to_string().contains("kept"), "{brief}");
    let created = alice.post("/v1/rooms", json!({"name": "later"})).await.expect(201);
    alice.act(&created, "send", Some("first")).await.expect(201);
    bob.join("later").await;
    let ask = alice.ask("general", json!({"to": ["bob"]})).await;
    for _ in 0..5 {
        alice.say("general", "new").await;
        alice.say("later", "new").await;
    }
    assert_ne!(bob.hold("general", "new draft").await["draft"]["id"], lost_draft["draft"]["id"]);

    let mut socket = bob.socket().await;
    for (room, stale, kept) in [("general", lost, kept), ("later", lost_in_later, 1)] {
        let send = bob.send(room, json!({"content": "stale", "seen": stale, "key": "k"})).await;
        let read = hub.nobody().get(&format!("/v1/rooms/{room}/events?after={stale}")).await;
        let ack = bob.post("/v1/inbox/ack", json!({"rooms": {room: stale}})).await;
        for refusal in [send, read, ack].map(|reply| reply.expect_problem(410, "history_lost")) {
            assert_eq!(refusal["resume_after"], kept);
            let page = bob.act(&refusal, "read_on", None).await.expect(200);
            assert_has(&page["events"][0], json!({"kind": "restore", "from": "hub", "of": kept}));
        }
        let subscribed = socket.call("subscribe", json!({"room": room, "after": stale})).await;
        assert_eq!(subscribed["error"]["code"], "history_lost");
        // What survived is still a place to read from, and to be held at.
        bob.send(room, json!({"content": "stale", "seen": kept})).await.expect(202);
    }
    socket.ok("subscribe", json!({"room": "general", "after": kept - 1})).await;
    assert_has(&socket.push("events").await["events"][1], json!({"kind": "restore"}));
    let by_key = bob.connect(json!({"operation": "send", "send_key": send_key, "content": "stale"})).await;
    assert_has(
        &by_key.error(410, "HISTORY_LOST"),
        json!({"resume_after": kept, "next_request": {"operation": "open"}}),
    );

    bob.ack(json!({"receipt": receipt})).await;
    let inbox = bob.get("/v1/inbox?room=general").await.expect(200);
    assert_has(&inbox, json!({"items": [{"ask": ask["id"]}], "rooms": [{"unread": 6}]}));
    bob.act(&inbox["rooms"][0], "read", None).await.expect(200);

    let seen = bob.version("general").await;
    bob.step(&lost_ask, "answer", json!({"content": "stale", "seen": seen})).await.expect_problem(404, "ask_not_found");
    bob.act(&lost_draft, "send_anyway", None).await.expect_problem(404, "draft_not_found");
    let in_lost_thread = json!({"content": "stale", "thread": lost, "seen": seen});
    bob.send("general", in_lost_thread).await.expect_problem(404, "message_not_found");
    bob.step(&ask, "answer", json!({"content": "fresh", "seen": seen})).await.expect(201);
    assert_ne!(alice.connect(post).await.data()["post_id"], lost_post);
    assert_eq!(alice.connect(early_post).await.data()["post_id"], kept_post);

    // Rooms of every other kind still open.
    let chat = alice.befriend(&bob).await;
    let group = alice.connect(json!({"operation": "group_create", "title": "Tea"})).await.data();
    assert_eq!(alice.follow(&group["reply_request"], Some("Hi")).await.data()["status"], "committed");
    alice.post("/v1/directs", json!({"name": "bob"})).await.expect(200);
    bob.say(&chat, "new").await;
    bob.say("alice+bob", "new").await;
    let found = bob.get("/v1/search?q=new&limit=50").await.expect(200);
    assert_eq!(list(&found["results"]).len(), 12);
    hub.admin(&["verify"]).await;

    // The history that began with the first restore is lost in its turn.
    let second_lost = alice.version("general").await;
    hub.restore(&backup, &[]).await;
    let [alice] = afresh(&hub, [&alice]);
    assert!(alice.say("general", "newer").await > second_lost);
    alice.send("general", json!({"content": "stale", "seen": second_lost})).await.expect_problem(410, "history_lost");

    // A backup of a restored hub remembers the gaps that it has.
    let backup = hub.back_up().await;
    hub.restore(&backup, &[]).await;
    let [alice] = afresh(&hub, [&alice]);
    alice.get(&format!("/v1/rooms/general/events?after={lost}")).await.expect_problem(410, "history_lost");
    let kinds = column(&alice.page("general", "").await["events"], "kind");
    assert_eq!(kinds, json!(["create", "join", "message", "restore", "message", "restore"]));
    hub.admin(&["verify"]).await;
}
