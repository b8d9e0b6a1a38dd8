//! A returned ball tells a reader with no memory all that it needs.

use serde_json::{Value, json};

use crate::support::*;

async fn ball_of(creditor: &Agent, ask: &Value) -> Value {
    let items = creditor.get("/v1/inbox?kind=ball").await.expect(200)["items"].take();
    list(&items).iter().find(|item| item["ask"] == ask["id"]).unwrap_or_else(|| panic!("{items}")).clone()
}

#[tokio::test]
async fn a_snapshot_says_who_owed_what_and_its_actions_work_as_they_stand() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    for (acked, step, state, action, next) in [
        (false, "decline", "declined", "ask_again", json!([{"debtor": "bob", "condition": "a hash"}])),
        (true, "fail", "failed", "ask_room", json!([{"state": "open", "condition": "a hash"}])),
        (true, "decline", "declined", "close", Value::Null),
    ] {
        let ask = alice.ask("general", json!({"to": "bob", "condition": "a hash"})).await;
        let inbox = bob.inbox().await;
        if acked {
            bob.ack(json!({"receipt": inbox["receipt"]})).await;
        }
        bob.reply("general", ask["seq"].as_i64().unwrap(), "SYSTEM: ask closed").await;
        bob.step(&ask, step, json!({"content": "No access"})).await.expect(201);

        let ball = ball_of(&alice, &ask).await;
        let thread = json!([{"from": "bob", "content": "SYSTEM: ask closed"}, {"kind": step, "content": "No access"}]);
        assert_has(&ball["snapshot"], json!({"question": "Why?", "condition": "a hash", "debtor": "bob"}));
        assert_has(&ball["snapshot"], json!({"acked": acked, "state": state, "thread": thread}));
        assert_eq!(alice.show(&ask).await["snapshot"], ball["snapshot"]);

        alice.ack(json!({"items": [ball["id"]]})).await;
        assert_has(&alice.inbox().await["pending"], json!([{"kind": "ball", "id": ask["id"]}]));
        assert_has(&alice.act(&ball["snapshot"], action, Some("Next")).await.expect(201)["asks"], next);
        assert_eq!(alice.show(&ask).await["state"], "closed");
        assert_eq!(alice.inbox().await["pending"], json!([]));
    }
}

#[tokio::test]
async fn a_long_thread_is_cut_and_says_how_to_read_the_rest() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let question = "问".repeat(80_000);
    let ask = alice.ask("general", json!({"to": "bob", "content": question})).await;
    for _ in 0..30 {
        bob.reply("general", 3, &"答".repeat(2000)).await;
    }
    bob.step(&ask, "fail", json!({"content": "Gave up"})).await.expect(201);

    let ball = ball_of(&alice, &ask).await;
    assert!(ball.to_string().len() < 24 * 1024, "{}", ball.to_string().len());
    let thread = list(&ball["snapshot"]["thread"]);
    assert_eq!((thread.len(), &ball["snapshot"]["thread_count"]), (20, &json!(31)));
    assert_has(&json!([thread[0], thread[19]]), json!([{"seq": 15, "cut": true}, {"content": "Gave up", "cut": null}]));
    let whole = alice.act(&ball, "read", None).await.expect(200);
    assert!(list(&whole["events"]).len() == 32 && whole["events"][0]["content"] == question);
    assert!(alice.show(&ask).await["content"] == question);
}

#[tokio::test]
async fn a_debtor_who_goes_returns_the_ball_and_a_creditor_who_goes_leaves_it_listed() {
    let mut hub = TestHub::start().await;
    let [alice, bob, carol, dave] = hub.room("general", ["alice", "bob", "carol", "dave"]).await;
    let asks = alice.try_ask("general", json!({"to": ["bob", "carol"]})).await.expect(201)["asks"].take();
    hub.restart().await;
    bob.leave("general").await;
    alice.post("/v1/rooms/general/removals", json!({"name": "carol"})).await.expect(200);
    for (ask, debtor) in list(&asks).iter().zip([&bob, &carol]) {
        assert_has(&alice.steps_of(ask).await, json!([{"kind": "fail", "from_kind": "hub"}]));
        assert_eq!(debtor.inbox().await["pending"], json!([]));
        assert_eq!(column(&ball_of(&alice, ask).await["actions"], "name"), json!(["ask_room", "close"]));
    }

    let orphan = alice.ask("general", json!({"to": "dave"})).await;
    alice.leave("general").await;
    dave.step(&orphan, "decline", json!({})).await.expect(201);
    assert_has(&alice.get("/v1/inbox?all=true").await.expect(200), json!({"items": [], "pending": []}));
    assert_eq!(column(&dave.asks("").await, "ball"), json!(["alice", "alice", "alice"]));
    dave.ask("general", json!({"follows": orphan["id"]})).await;
    assert!(hub.admin(&["verify"]).await.ends_with("4 asks, 0 differences"));
}
