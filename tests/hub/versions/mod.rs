//! No reply hands out a `version` that lets a stale send through.

mod humans;
mod model;
mod skipping;

use serde_json::{Value, json};

use crate::support::*;

/// Sends with the reply's version, which must be held for `missed`.
async fn assert_still_held(agent: &Agent, reply: &Value, thread: Option<i64>, missed: &[&str]) {
    let seen = reply["version"].as_i64().unwrap();
    let held = agent.send("general", json!({"content": "stale", "seen": seen, "thread": thread})).await.expect(202);
    assert_eq!(column(&held["missed"], "content"), json!(missed));
}

/// Posts `count` messages without reading, as one who follows a socket does. Returns the last one's `seq`.
async fn chatter(agent: &Agent, thread: i64, count: usize) -> i64 {
    let mut seq = agent.version("general").await;
    for number in 0..count {
        let body = json!({"content": format!("chatter {number}"), "thread": thread, "seen": seq});
        seq = agent.send("general", body).await.expect(201)["event"]["seq"].as_i64().unwrap();
    }
    seq
}

#[track_caller]
fn assert_shows_stop(events: &Value) {
    assert!(list(events).iter().any(|event| event.to_string().contains("STOP")), "{events}");
}

#[tokio::test]
async fn a_page_vouches_only_for_what_it_showed() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    for content in ["3", "4", "5"] {
        alice.say("general", content).await;
    }
    for query in ["after=0&limit=4", "before=5", "after=2&before=5", "thread=0&after=3&limit=1"] {
        let page = bob.page("general", query).await;
        assert_still_held(&bob, &page, None, &["5"]).await;
        bob.act(&page, "send", Some("stale")).await.expect(202);
    }
    assert_still_held(&bob, &bob.page("general", "before=1").await, None, &["3", "4", "5"]).await;

    let thread = bob.page("general", "thread=3").await;
    assert_eq!(thread["version_thread"], 3);
    assert_still_held(&bob, &thread, None, &["4", "5"]).await;
}

#[tokio::test]
async fn a_commit_stops_before_unread_speech_in_any_line() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let root = alice.say("general", "root").await;

    alice.reply("general", root, "in the thread").await;
    let request = json!({"content": "main", "seen": root, "key": "k"});
    let sent = bob.send("general", request).await.expect(201);
    assert_still_held(&bob, &sent, Some(root), &["in the thread"]).await;

    let seen = bob.version("general").await;
    alice.say("general", "in the main line").await;
    let sent = bob.send("general", json!({"content": "reply", "thread": root, "seen": seen})).await.expect(201);
    assert_still_held(&bob, &sent, None, &["in the main line"]).await;

    let retried = bob.send("general", json!({"content": "main", "seen": root, "key": "k"})).await.expect(201);
    assert_still_held(&bob, &retried, None, &["in the main line"]).await;

    let held = bob.send("general", json!({"content": "forced", "seen": seen})).await.expect(202);
    alice.say("general", "after the hold").await;
    let forced = bob.act(&held, "send_anyway", None).await.expect(201);
    assert_still_held(&bob, &forced, None, &["in the main line", "after the hold"]).await;
}

#[tokio::test]
async fn what_shows_no_speech_gives_no_version() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    alice.say("general", "@bob one").await;
    let held = bob.hold("general", "draft").await;
    alice.say("general", "two").await;

    let inbox = bob.inbox().await;
    let drafts = bob.get("/v1/drafts").await.expect(200);
    let ahead = bob.send("general", json!({"content": "x", "seen": 99})).await.expect_problem(400, "version_ahead");
    let subscribed = bob.socket().await.ok("subscribe", json!({"room": "general"})).await;
    for reply in [&inbox, &drafts, &ahead, &subscribed, &bob.join("general").await] {
        assert!(!reply.to_string().contains(r#""version":"#), "{reply}");
    }
    for offer in [&inbox["pending"][0], &drafts["drafts"][0], &held] {
        bob.act(offer, "send_as_is", None).await.expect(202);
    }
    assert_has(&bob.act(&held, "stay_silent", None).await.expect(200), json!({"version": null}));
}
