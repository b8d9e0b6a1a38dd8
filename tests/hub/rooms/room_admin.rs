//! What a room's admin may do.

use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn only_the_admin_sets_the_topic_and_removes_and_removal_ends_all_access() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.agent("alice").await, hub.agent("bob").await);
    alice.post("/v1/rooms", json!({"name": "den", "visibility": "private", "topic": "Old"})).await.expect(201);
    alice.invite("den", "bob").await;
    bob.join("den").await;
    for (path, body) in [("topic", json!({})), ("removals", json!({"name": "alice"})), ("archive", json!({}))] {
        bob.post(&format!("/v1/rooms/den/{path}"), body).await.expect_problem(403, "not_admin");
    }
    for topic in [json!({"topic": "New"}), json!({"topic": null})] {
        assert_has(&alice.post("/v1/rooms/den/topic", topic.clone()).await.expect(200), topic.clone());
        assert_has(&bob.join("den").await, topic);
    }

    let (owed, asked) = (alice.ask("den", json!({"to": "bob"})).await, bob.ask("den", json!({"to": "alice"})).await);
    bob.lease("den", "db", "1h").await.expect(201);
    alice.post("/v1/rooms/den/floor", json!({"ttl": "5m"})).await.expect(200);
    let mut socket = bob.socket().await;
    socket.ok("subscribe", json!({"room": "den"})).await;
    let waiting = socket.start("floor", json!({"room": "den", "ttl": "5m", "wait": 300})).await;
    socket.ok("read", json!({"room": "den"})).await;
    alice.post("/v1/rooms/den/removals", json!({"name": "bob"})).await.expect(200);
    alice.step(&asked, "answer", json!({"content": "hush"})).await.expect(201);

    assert_eq!(socket.reply_to(&waiting).await["error"]["status"], 404);
    socket.push("unsubscribed").await;
    assert_has(&socket.push("events").await["events"], json!([{"kind": "remove", "member": "bob"}]));
    assert!(socket.skipped.iter().all(|frame| frame["type"] == "inbox"), "{:?}", socket.skipped);
    for ask in [&owed, &asked] {
        bob.get(&format!("/v1/asks/{}", text(&ask["id"]))).await.expect_problem(404, "ask_not_found");
        bob.step(ask, "close", json!({})).await.expect_problem(404, "ask_not_found");
    }
    for path in ["/v1/brief", "/v1/inbox?all=true", "/v1/asks?state=all", "/v1/me"] {
        let reply = bob.get(path).await.expect(200);
        assert!(!reply.to_string().contains(r#""den""#), "{reply}");
    }
    bob.post("/v1/rooms/den/join", json!({})).await.expect(404);
    alice.lease("den", "db", "1h").await.expect(201);
}

#[tokio::test]
async fn archiving_closes_every_ask_and_ends_all_writing() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let owed = alice.ask("general", json!({"to": "bob"})).await;
    bob.step(&alice.ask("general", json!({"to": "bob"})).await, "decline", json!({})).await.expect(201);
    bob.ask("general", json!({})).await;
    bob.lease("general", "db", "1h").await.expect(201);
    bob.post("/v1/rooms/general/floor", json!({"ttl": "5m"})).await.expect(200);
    let held = bob.hold("general", "One more thing").await;
    hub.restart().await;
    for _ in 0..2 {
        assert_eq!(alice.post("/v1/rooms/general/archive", json!({})).await.expect(200)["archived"], true);
        assert_has(&bob.page("general", "").await, json!({"archived": true, "version": 10, "floor": null}));
        hub.restart().await;
    }
    assert_eq!(column(&bob.asks("state=all").await, "state"), json!(["closed", "closed", "closed"]));
    assert_eq!(bob.get("/v1/rooms/general/leases").await.expect(200)["leases"], json!([]));

    let mut socket = alice.socket().await;
    for (op, mut input) in [
        ("send", json!({"content": "x"})),
        ("ask", json!({"content": "x", "deadline": "1h"})),
        ("retract", json!({"seq": 3})),
        ("topic", json!({"topic": "x"})),
        ("floor", json!({"ttl": "1m"})),
        ("lease", json!({"resource": "x", "ttl": "1m"})),
    ] {
        input["room"] = "general".into();
        assert_eq!(socket.call(op, input).await["error"]["code"], "archived", "{op}");
    }
    bob.step(&owed, "answer", json!({"content": "x"})).await.expect_problem(409, "archived");
    let refused = bob.act(&held, "send_anyway", None).await.expect_problem(409, "archived");
    bob.act(&refused, "stay_silent", None).await.expect(200);
    for member in [&alice, &bob] {
        assert_eq!(member.inbox().await["pending"], json!([]));
    }
    bob.leave("general").await;
    assert!(hub.admin(&["verify"]).await.ends_with("3 asks, 0 differences"));
}
