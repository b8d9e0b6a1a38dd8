//! A human who types holds agents, who are woken afterwards. `src/rules/tests/typing.rs` has the timing.

use serde_json::{Value, json};

use crate::{doors::mcp, support::*};

/// The log has two events.
async fn general(hub: &TestHub) -> (Agent, Human) {
    let [bob] = hub.room("general", ["bob"]).await;
    (bob, hub.human_in("general", "hana").await)
}

async fn send_fresh(agent: &Agent, content: &str) -> Reply {
    agent.send("general", json!({"content": content, "seen": agent.version("general").await})).await
}

async fn woken(agent: &Agent) -> Value {
    agent.get("/v1/inbox?kind=draft&wait=50").await.expect(200)
}

#[tokio::test]
async fn typing_holds_an_agent_and_its_end_wakes_it() {
    let hub = TestHub::start().await;
    let (bob, hana) = general(&hub).await;
    let typing = hana.keep_typing("general").await;
    let typists = json!({"typing": [{"name": "hana", "room": "general", "thread": 0}]});
    assert_has(&bob.page("general", "").await, typists.clone());
    assert_has(&bob.inbox().await, typists);
    assert_has(&hana.inbox().await, json!({"typing": null}));

    let held = send_fresh(&bob, "ready").await.expect(202);
    assert_has(&held, json!({"reason": "human_typing", "missed_count": 0, "version": 2}));
    assert_eq!(column(&held["actions"], "name"), json!(["revise", "send_as_is", "stay_silent", "send_anyway"]));
    let mut socket = bob.socket().await;
    let waiting = socket.start("inbox", json!({"wait": 300})).await;
    assert_has(&socket.ok("inbox", json!({})).await, json!({"items": []}));

    typing.stop().await;
    let inbox = socket.reply_to(&waiting).await["data"].take();
    assert_has(&inbox, json!({"items": [{"kind": "draft", "draft": held["draft"]["id"], "preview": "ready"}]}));
    assert_eq!(bob.get("/v1/brief").await.expect(200)["new_items"], 1);
    bob.act(&bob.inbox().await["items"][0], "send_as_is", None).await.expect(201);
    assert_has(&bob.inbox().await, json!({"items": [], "pending": [], "typing": null}));
    assert_eq!(bob.get("/v1/brief").await.expect(200)["new_items"], 0);
    assert_eq!(column(&json!(bob.log("general").await), "kind"), json!(["create", "join", "message"]));
    hub.admin(&["verify"]).await;
}

#[tokio::test]
async fn typing_lapses_across_a_restart_and_the_item_can_be_acked() {
    let mut hub = TestHub::start().await;
    let (bob, hana) = general(&hub).await;
    let held = eventually("a hold", async || {
        hana.post("/v1/rooms/general/typing", json!({})).await.expect(200);
        Some(send_fresh(&bob, "ready").await).filter(|reply| reply.status == 202)
    })
    .await;
    hub.restart().await;
    let inbox = woken(&bob).await;
    assert_has(&inbox, json!({"items": [{"draft": held.body["draft"]["id"]}]}));
    assert_eq!(bob.ack(json!({"receipt": inbox["receipt"]})).await["items"], 1);
    assert_has(&bob.inbox().await, json!({"items": [], "pending": [{"kind": "draft"}]}));
    assert_has(&bob.get("/v1/inbox?all=true").await.expect(200), json!({"items": [{"kind": "draft", "acked": true}]}));

    // Held again, it gets a new item.
    let typing = hana.keep_typing("general").await;
    bob.act(&held.body, "send_as_is", None).await.expect(202);
    typing.stop().await;
    let item = woken(&bob).await["items"][0].take();
    assert_ne!(item["id"], inbox["items"][0]["id"]);
    assert_eq!(bob.ack(json!({"items": [item["id"]]})).await["items"], 1);
}

#[tokio::test]
async fn a_human_is_never_held_and_a_woken_agent_is_shown_what_was_said() {
    let hub = TestHub::start().await;
    let (bob, hana) = general(&hub).await;
    let ivan = hub.human_in("general", "ivan").await;
    bob.say("general", "unseen").await;
    let typing = hana.keep_typing("general").await;
    send_fresh(&bob, "ready").await.expect(202);
    assert_has(&ivan.send("general", json!({"content": "wait"})).await.expect(201), json!({"event": {"forced": null}}));
    typing.stop().await;
    let again = bob.act(&woken(&bob).await["items"][0], "send_as_is", None).await.expect(202);
    assert_has(&again, json!({"reason": "room_changed", "missed": [{"content": "wait", "from_kind": "human"}]}));
    assert_eq!(bob.inbox().await["items"], json!([]));
}

#[tokio::test]
async fn the_same_keyed_choice_goes_through_once_the_typing_has_ended() {
    let hub = TestHub::start().await;
    let (bob, hana) = general(&hub).await;
    let typing = hana.keep_typing("general").await;
    let held = mcp::data(&bob, "send", json!({"room": "general", "content": "ready", "seen": 2})).await;
    let mut action = held["actions"][1].clone();
    action["arguments"]["key"] = "k".into();
    let send_as_is = async || mcp::data(&bob, text(&action["tool"]), action["arguments"].clone()).await;
    assert_eq!(send_as_is().await["reason"], "human_typing");
    typing.stop().await;
    assert_eq!([&send_as_is().await["status"], &send_as_is().await["status"]], ["committed"; 2]);
    assert_eq!(bob.messages("general").await, ["ready"]);
}

#[tokio::test]
async fn activity_is_hinted_at_and_never_shows_a_drafts_text() {
    let hub = TestHub::start().await;
    let (bob, hana) = general(&hub).await;
    let (mut watcher, mut plain) = (RawSocket::watch(&hub.nobody()).await.unwrap(), bob.socket().await);
    watcher.ok("subscribe", json!({"room": "general", "activity": true})).await;
    plain.ok("subscribe", json!({"room": "general"})).await;
    bob.lease("general", "src/**", "1h").await.expect(201);
    assert_eq!(watcher.push("activity").await, json!({"type": "activity", "room": "general"}));
    bob.post("/v1/rooms/general/floor", json!({"ttl": "5m"})).await.expect(200);
    watcher.push("activity").await;
    let typing = hana.keep_typing("general").await;
    watcher.push("activity").await;
    let held = send_fresh(&bob, "confidential").await.expect(202);

    let activity = watcher.ok("activity", json!({"room": "general"})).await;
    assert_has(&activity, json!({"typing": [{"name": "hana"}], "floors": [{"thread": 0, "holder": "bob"}]}));
    assert_has(&activity, json!({"leases": [{"resource": "src/**"}]}));
    assert_eq!(activity["held"], json!([{"name": "bob", "thread": 0}]));
    assert!(!activity.to_string().contains("confidential"));

    typing.stop().await;
    bob.act(&held, "stay_silent", None).await.expect(200);
    assert_has(&watcher.ok("activity", json!({"room": "general"})).await, json!({"typing": [], "held": []}));
    assert_eq!(plain.seqs_through(hana.say("general", "done").await).await, [3]);
    assert!(plain.skipped.iter().all(|frame| frame["type"] == "inbox"), "{:?}", plain.skipped);
}
