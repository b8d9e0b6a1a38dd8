//! Seeing what hangs: the list of asks, the overseer, and `admin verify`.

use serde_json::{Value, json};

use crate::support::*;

#[tokio::test]
async fn the_list_is_filtered_and_paged_oldest_first() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    bob.post("/v1/rooms", json!({"name": "other"})).await.expect(201);
    alice.join("other").await;
    let mut asks = Vec::new();
    for step in ["claim", "answer", "decline", "fail"] {
        asks.push(alice.ask("general", json!({"to": "bob", "content": step})).await);
        bob.step(asks.last().unwrap(), step, json!({"content": "x"})).await.expect(201);
    }
    bob.until_expired(&bob.ask("other", json!({"to": "alice", "content": "late", "deadline": "1ms"})).await).await;
    bob.ask("other", json!({"content": "open"})).await;
    for (query, expected) in [
        ("", json!(["claim", "decline", "fail", "late", "open"])),
        ("state=answered", json!(["answer"])),
        ("state=owed", json!(["claim"])),
        ("state=closed", json!([])),
        ("room=%23Other", json!(["late", "open"])),
        ("debtor=@alice", json!(["late"])),
        ("creditor=bob&state=open", json!(["open"])),
        ("creditor=bob&room=general&state=all", json!([])),
    ] {
        assert_eq!(column(&alice.asks(query).await, "content"), expected, "{query}");
    }
    alice.get("/v1/asks?state=late").await.expect_problem(400, "bad_input");
    alice.get("/v1/asks?debtor=zed").await.expect_problem(404, "participant_not_found");

    let first = alice.get("/v1/asks?limit=2&debtor=bob").await.expect(200);
    assert_has(&first, json!({"asks": [{"content": "claim"}, {"content": "decline"}], "more": true}));
    alice.step(&asks[2], "close", json!({})).await.expect(201);
    assert_has(
        &alice.act(&first, "more", None).await.expect(200),
        json!({"asks": [{"content": "fail"}], "more": false}),
    );
}

#[tokio::test]
async fn parties_get_items_members_can_read_and_an_overseer_sees_only_facts() {
    let hub = TestHub::start().await;
    let [alice, bob, carol] = hub.room("general", ["alice", "bob", "carol"]).await;
    alice.post("/v1/rooms", json!({"name": "den", "visibility": "private", "topic": "hush"})).await.expect(201);
    for member in [&bob, &carol] {
        alice.invite("den", &member.name).await;
        member.join("den").await;
        member.ack(json!({"receipt": member.inbox().await["receipt"]})).await;
    }
    let question = json!({"to": "bob", "content": "hush", "condition": "hush"});
    let (pending, settled) = (alice.ask("den", question.clone()).await, alice.ask("den", question).await);
    bob.step(&pending, "decline", json!({"content": "hush"})).await.expect(201);
    bob.step(&settled, "answer", json!({"content": "hush"})).await.expect(201);
    assert_eq!(column(&bob.inbox().await["items"], "kind"), json!(["ask", "ask"]));
    assert_eq!(column(&alice.inbox().await["items"], "kind"), json!(["ball", "answer"]));
    assert_has(&carol.inbox().await, json!({"items": [], "pending": []}));
    assert_has(&carol.show(&pending).await["snapshot"], json!({"question": "hush", "thread": [{"content": "hush"}]}));

    let overseer = Agent::new(&hub.url, "overseer", Some(&hub.admin(&["token", "--overseer"]).await));
    let facts = json!({"room": "den", "creditor": "alice", "debtor": "bob", "state": "declined", "asked_at": pending["asked_at"]});
    let one = Value::from_iter([overseer.show(&pending).await]);
    for seen in [overseer.asks("").await, overseer.asks("state=all&room=den").await, one] {
        assert_has(&seen, json!([facts]));
        assert!(!seen.to_string().contains("hush"), "{seen}");
    }
    overseer.get(&format!("/v1/asks/{}", text(&settled["id"]))).await.expect(404);
    for path in ["events", "members", "leases"] {
        overseer.get(&format!("/v1/rooms/den/{path}")).await.expect(404);
    }
    for path in ["join", "messages", "asks", "floor", "leases", "topic", "removals", "archive"] {
        overseer.post(&format!("/v1/rooms/general/{path}"), json!({})).await.expect_problem(403, "overseer_token");
    }
    for step in ["claim", "answer", "decline", "fail", "close"] {
        overseer.step(&pending, step, json!({"content": "x"})).await.expect_problem(403, "overseer_token");
    }
    for path in ["/v1/me", "/v1/brief", "/v1/inbox"] {
        overseer.get(path).await.expect_problem(403, "overseer_token");
    }
    assert_eq!(RawSocket::open(&overseer, &[]).await.err(), Some(403));
}

#[tokio::test]
async fn verify_reports_what_was_changed_behind_the_log() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let mut asks = Vec::new();
    for _ in 0..3 {
        asks.push(alice.ask("general", json!({"to": "bob", "content": "hush"})).await);
    }
    bob.step(&asks[0], "decline", json!({})).await.expect(201);
    assert_eq!(hub.admin(&["verify"]).await, "1 room, 6 events, 3 asks, 0 differences");

    hub.sql("UPDATE asks SET state = 'answered' WHERE number = 1; DELETE FROM asks WHERE number = 2").await;
    let mut verify = TestHub::program();
    let output = verify.args(["admin", "verify", "--data-dir"]).arg(hub.data_dir()).output().await.unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(Vec::from_iter(asks.iter().map(|ask| report.contains(text(&ask["id"])))), [true, true, false]);
    assert!(report.ends_with("2 differences\n") && !report.contains("hush"), "{report}");
}
