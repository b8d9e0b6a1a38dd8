//! Held Draft: the hold, and the four ways on.

use serde_json::{Value, json};

use crate::support::*;

async fn stored(author: &Agent, held: &Value) -> Value {
    author.get(&format!("/v1/drafts/{}", text(&held["draft"]["id"]))).await.expect(200)
}

#[tokio::test]
async fn only_speech_by_others_holds_a_send() {
    let hub = TestHub::start().await;
    let [alice, bob, carol] = hub.room("general", ["alice", "bob", "carol"]).await;
    for content in ["after two joins", "after my own"] {
        let sent = alice.send("general", json!({"content": content, "seen": 1})).await.expect(201);
        assert_has(&sent, json!({"status": "committed", "version": sent["event"]["seq"], "draft": null}));
    }
    bob.say("general", "6").await;
    carol.say("general", "@alice 7").await;

    let held = alice.send("general", json!({"content": "6, @bob", "seen": 5})).await.expect(202);
    assert_has(
        &held,
        json!({
            "status": "held", "reason": "room_changed", "event": null,
            "draft": {"content": "6, @bob", "state": "held", "holds": 1},
            "summary": "Not posted. While you drafted, bob and carol sent 2 messages; 1 mentions you.",
            "missed": [{"seq": 6, "from": "bob"}, {"seq": 7, "from": "carol"}], "missed_count": 2, "version": 7,
            "actions": [{"name": "revise"}, {"name": "send_as_is"}, {"name": "stay_silent"}, {"name": "send_anyway"}],
        }),
    );
    assert_eq!(alice.version("general").await, 7);
    assert_eq!(bob.inbox().await["items"], json!([]));
    let pending = json!({"pending": [{"kind": "draft", "id": held["draft"]["id"], "room": "general"}]});
    assert_has(&alice.inbox().await, pending.clone());
    assert_has(&alice.get("/v1/me").await.expect(200), pending);
    assert_eq!(alice.hold("general", "no seen").await["missed_count"], 2);
}

#[tokio::test]
async fn each_way_on_resolves_a_draft_once() {
    const WAYS: [&str; 4] = ["revise", "send_as_is", "stay_silent", "send_anyway"];
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let take = async |held: &Value, way| bob.act(held, way, (way == "revise").then_some("revised")).await;
    let mut resolved = Vec::new();
    for (way, status, expected, state) in [
        ("revise", 201, json!({"event": {"content": "revised", "forced": null}}), "sent"),
        ("send_as_is", 201, json!({"event": {"content": "drafted", "forced": null}}), "sent"),
        ("stay_silent", 200, json!({"status": "discarded", "event": null}), "discarded"),
        ("send_anyway", 201, json!({"event": {"content": "drafted", "forced": true}}), "sent"),
    ] {
        alice.say("general", way).await;
        let held = bob.hold("general", "drafted").await;
        let result = take(&held, way).await.expect(status);
        assert_has(&result, expected);
        let content = if way == "revise" { "revised" } else { "drafted" };
        assert_has(&stored(&bob, &held).await, json!({"state": state, "content": content, "actions": null}));
        resolved.push((held, way, status, result));
    }
    hub.restart().await;

    let head = alice.say("general", "later").await;
    for (held, taken, status, result) in resolved {
        assert_eq!(take(&held, taken).await.expect(status), result);
        for other in WAYS.into_iter().filter(|&way| way != taken) {
            take(&held, other).await.expect_problem(409, "draft_resolved");
        }
        bob.act(&held, "revise", Some("revised otherwise")).await.expect_problem(409, "draft_resolved");
    }
    assert_eq!(alice.version("general").await, head);
    assert_eq!(bob.inbox().await["pending"], json!([]));
}

#[tokio::test]
async fn revising_and_sending_as_is_are_checked_again() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    alice.say("general", "1").await;
    let held = bob.hold("general", "1").await;
    let id = &held["draft"]["id"];

    alice.say("general", "2").await;
    let held = bob.act(&held, "revise", Some("2")).await.expect(202);
    assert_has(&held, json!({"draft": {"id": id, "content": "2", "holds": 2}, "missed": [{"content": "2"}]}));
    alice.say("general", "3").await;
    let held = bob.act(&held, "send_as_is", None).await.expect(202);
    assert_has(&held, json!({"draft": {"id": id, "content": "2", "holds": 3}, "missed": [{"content": "3"}]}));
    bob.post(&format!("/v1/drafts/{}/send", text(id)), json!({})).await.expect(202);

    alice.get(&format!("/v1/drafts/{}", text(id))).await.expect_problem(404, "draft_not_found");
    for way in ["send_as_is", "stay_silent", "send_anyway"] {
        alice.act(&held, way, None).await.expect_problem(404, "draft_not_found");
    }
    assert_eq!(alice.get("/v1/drafts").await.expect(200)["drafts"], json!([]));

    // Forcing skips the check and nothing else.
    bob.leave("general").await;
    bob.act(&held, "send_anyway", None).await.expect_problem(403, "not_a_member");
    bob.act(&held, "stay_silent", None).await.expect(200);
    assert_eq!(alice.messages("general").await, ["1", "2", "3"]);
}

#[tokio::test]
async fn a_new_send_replaces_the_draft_in_its_line() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let root = alice.say("general", "root").await;
    alice.reply("general", root, "reply").await;
    let first = bob.hold("general", "first").await;
    let in_thread = bob.send("general", json!({"content": "in the thread", "thread": root})).await.expect(202);
    assert_has(&in_thread, json!({"replaced": null}));

    let second = bob.hold("general", "second").await;
    assert_eq!(second["replaced"], first["draft"]["id"]);
    assert_has(&stored(&bob, &first).await, json!({"state": "replaced", "content": "first"}));
    bob.act(&first, "send_anyway", None).await.expect_problem(409, "draft_resolved");

    let sent = bob.send("general", json!({"content": "third", "seen": 4})).await.expect(201);
    assert_eq!(sent["replaced"], second["draft"]["id"]);
    assert_has(&bob.get("/v1/drafts").await.expect(200), json!({"drafts": [{"content": "in the thread"}]}));
}

#[tokio::test]
async fn a_hold_shows_a_bounded_part_of_what_was_missed() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    for n in 1..=30 {
        alice.say("general", &n.to_string()).await;
    }
    let many = bob.hold("general", "x").await;
    assert_eq!(column(&many["missed"], "content"), Value::from_iter((11..=30).map(|n| n.to_string())));
    assert_has(&many, json!({"missed_count": 30, "version": 32}));
    let rest = bob.act(&many, "read_missed", None).await.expect(200);
    assert_eq!(column(&rest["events"], "seq"), Value::from_iter(1..=32));

    let long = "长".repeat(20_000);
    for content in [&long, "short", &long] {
        alice.say("general", content).await;
    }
    let hold = async || bob.send("general", json!({"content": "x", "seen": 32})).await.expect(202);
    let cut = hold().await;
    assert_has(&cut["missed"], json!([{"cut": true}, {"content": "short", "cut": null}, {"cut": true}]));
    let bytes: usize = list(&cut["missed"]).iter().map(|event| text(&event["content"]).len()).sum();
    assert!((7 * 1024..9 * 1024).contains(&bytes), "{bytes}");
    assert!(bob.act(&cut, "read_missed", None).await.expect(200)["events"][2]["content"] == long);

    hub.restart().await;
    assert_eq!(hold().await["missed"], cut["missed"]);
    assert_eq!(bob.hold("general", "x").await["missed_count"], 33);
}
