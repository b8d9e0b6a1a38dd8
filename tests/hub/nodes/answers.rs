//! What one node has acknowledged, the other's next answer shows. With the hints lost, only the revision can tell it.

use super::*;

#[tokio::test]
async fn reads_holds_and_keys_follow_the_other_node() {
    let nodes = Nodes::start().await;
    lose_all_hints(&nodes).await;
    let (alice, bob) = general(&nodes).await;
    for round in 0..10 {
        let seq = alice.say("general", &round.to_string()).await;
        assert_has(&bob.page("general", "limit=1").await["events"], json!([{"seq": seq}]));
    }

    let seen = bob.version("general").await;
    let root = alice.say("general", "first").await;
    let held = bob.send("general", json!({"content": "stale", "seen": seen})).await.expect(202);
    assert_has(&held, json!({"reason": "room_changed", "missed": [{"content": "first"}]}));
    bob.on(&nodes.a).act(&held, "send_as_is", None).await.expect(201);
    assert_eq!(bob.act(&held, "send_as_is", None).await.expect(201)["event"]["seq"], root + 1);
    assert_eq!(bob.messages("general").await[10..], ["first", "stale"]);

    // Each of these would be refused by a node that went by its cache.
    let seen = alice.reply("general", root, "in a thread").await;
    assert_has(&bob.page("general", &format!("thread={seen}")).await, json!({"version_thread": root}));
    let seen = alice.say("general", "newer").await;
    let keyed = json!({"content": "once", "seen": seen, "key": "k"});
    let sent = bob.send("general", keyed.clone()).await.expect(201);
    assert_eq!(bob.on(&nodes.a).send("general", keyed).await.expect(201), sent);
    bob.on(&nodes.a).send("general", json!({"content": "other", "key": "k"})).await.expect_problem(422, "key_reused");
    assert_eq!(alice.version("general").await, seen + 1);
}

#[tokio::test]
async fn leases_typing_and_membership_follow_the_other_node() {
    let nodes = Nodes::start().await;
    lose_all_hints(&nodes).await;
    let (alice, bob) = general(&nodes).await;
    let lease = alice.lease("general", "db", "1h").await.expect(201);
    bob.lease("general", "db", "1h").await.expect_problem(409, "leased");
    alice.act(&lease, "lease_release", None).await.expect(200);
    bob.lease("general", "db", "1h").await.expect(201);

    let hana = nodes.a.human_in("general", "hana").await;
    let seen = bob.version("general").await;
    let typing = hana.keep_typing("general").await;
    assert_eq!(
        bob.send("general", json!({"content": "now", "seen": seen})).await.expect(202)["reason"],
        "human_typing"
    );
    typing.stop().await;
    assert_eq!(bob.page("general", "").await["typing"], Value::Null);

    alice.post("/v1/rooms", json!({"name": "secret", "visibility": "private"})).await.expect(201);
    bob.get("/v1/rooms/secret/events").await.expect_problem(404, "room_not_found");
    alice.invite("secret", "bob").await;
    bob.join("secret").await;
    alice.post("/v1/rooms/secret/removals", json!({"name": "bob"})).await.expect(200);
    bob.get("/v1/rooms/secret/events").await.expect_problem(404, "room_not_found");
}

#[tokio::test]
async fn a_node_with_a_wrong_clock_keeps_the_databases_time() {
    let nodes = Nodes::start_with(&[], &["--clock-skew-millis", "7200000"]).await;
    let (alice, bob) = general(&nodes).await;
    let ask = alice.ask("general", json!({"to": "bob", "deadline": "1h"})).await;
    alice.lease("general", "db", "1h").await.expect(201);
    bob.lease("general", "db", "1h").await.expect_problem(409, "leased");
    let answer = json!({"content": "In time", "seen": bob.version("general").await});
    let answered = bob.step(&ask, "answer", answer).await.expect(201);
    assert_eq!(answered["ask"]["state"], "answered");
    let early_millis = time(&ask["deadline"]) - time(&answered["event"]["at"]);
    assert!((3_500_000..3_700_000).contains(&early_millis), "{early_millis}");
}
