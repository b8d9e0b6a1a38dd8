//! One call gives an agent its whole situation, in the size that it asks for.

use serde_json::{Value, json};

use crate::support::*;

const LISTS: [&str; 10] =
    ["owe", "balls", "answers", "drafts", "invitations", "open", "awaited", "leases", "rooms", "last_said"];

/// Adds a room that `me` is in, one that it is invited to, and an entry for every other list.
async fn entangle(me: &Agent, other: &Agent, room: &str, words: &str) {
    let invited_to = format!("{room}2");
    for name in [room, &invited_to] {
        other.post("/v1/rooms", json!({"name": name, "topic": words})).await.expect(201);
    }
    me.join(room).await;
    other.invite(&invited_to, &me.name).await;
    let question = |to: Option<&Agent>| json!({"to": to.map(|to| &to.name), "content": words, "condition": words});
    other.ask(room, question(Some(me))).await;
    other.ask(room, question(None)).await;
    for step in ["decline", "answer", "claim"] {
        other.step(&me.ask(room, question(Some(other))).await, step, json!({"content": words})).await.expect(201);
    }
    me.lease(room, room, "1h").await.expect(201);
    me.hold(room, words).await;
}

#[tokio::test]
async fn it_lists_everything_and_gives_no_version() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.agent("alice").await, hub.agent("bob").await);
    let empty = alice.get("/v1/brief").await.expect(200);
    alice.act(&empty, "rooms", None).await.expect(200);
    entangle(&alice, &bob, "team", "Words").await;
    let urgent = bob.ask("team", json!({"to": "alice", "deadline": "30m"})).await;

    let inbox = alice.inbox().await;
    let brief = alice.get("/v1/brief").await.expect(200);
    assert_has(
        &brief,
        json!({
            "name": "alice", "omitted": null, "new_items": list(&inbox["items"]).len(),
            "owe": [{"id": urgent["id"]}, {"creditor": "bob", "content": "Words", "condition": "Words"}],
            "balls": [{"state": "declined"}],
            "answers": [{"state": "answered", "reply": "Words"}],
            "drafts": [{"room": "team", "preview": "Words"}],
            "invitations": [{"room": "team2", "from": "bob"}],
            "open": [{"state": "open"}],
            "awaited": [{"state": "owed", "debtor": "bob"}],
            "leases": [{"resource": "team"}],
            "rooms": [{"name": "team", "topic": "Words", "members": ["bob", "alice"], "unread": 6}],
            "last_said": [{"event": {"seq": 9}}, {"event": {"seq": 7}}, {"event": {"seq": 5}}],
        }),
    );
    assert!(!brief.to_string().contains("\"version"), "{brief}");
    assert_eq!(alice.inbox().await, inbox);
    assert_has(&alice.get("/v1/brief?size=1300").await.expect(200)["owe"], json!([{"id": urgent["id"]}]));

    for (entry, action, content, status) in [
        ("drafts", "send_as_is", None, 202),
        ("owe", "answer", Some("So"), 201),
        ("balls", "show", None, 200),
        ("answers", "show", None, 200),
        ("invitations", "join", None, 200),
        ("open", "claim", None, 201),
        ("leases", "lease_release", None, 200),
    ] {
        alice.act(&brief[entry][0], action, content).await.expect(status);
    }
    alice.get("/v1/brief?size=999").await.expect_problem(400, "bad_input");
}

#[tokio::test]
async fn it_keeps_to_its_size_at_both_doors_and_counts_what_it_leaves_out() {
    let hub = TestHub::start().await;
    for (letter, words) in [("a", "word "), ("𠮷", "\u{1}\u{2}"), ("茶", "\"\\引\n")] {
        let (name, words) = (letter.repeat(62), format!("{}.", words.repeat(300)));
        let identity = json!({"name": format!("{name}me"), "about": words});
        let identity = hub.nobody().post("/v1/agents", identity).await.expect(201);
        let (me, other) =
            (Agent::new(&hub.url, text(&identity["name"]), identity["token"].as_str()), hub.agent(&name).await);
        me.post("/v1/me/status", json!({"status": words.chars().take(100).collect::<String>()})).await.expect(200);
        for room in 5..9 {
            entangle(&me, &other, &format!("{name}{room}"), &words).await;
        }
        let mut socket = me.socket().await;
        for size in (1000..2000).step_by(83).chain((2000..30_000).step_by(4999)).chain([200_000]) {
            let over_http = me.get(&format!("/v1/brief?size={size}")).await.expect(200);
            for brief in [over_http, socket.ok("brief", json!({"size": size})).await] {
                assert!(brief.to_string().len() <= size, "{} bytes for {size}: {brief}", brief.to_string().len());
                for name in LISTS {
                    let (shown, omitted) = (brief[name].as_array().map_or(0, Vec::len), &brief["omitted"][name]);
                    let total = shown as u64 + omitted.as_u64().unwrap_or(0);
                    assert_eq!(total, if name == "last_said" { 5 } else { 4 }, "{name} at {size}");
                    assert!(size < 200_000 || shown > 0, "{name}");
                }
                assert!(letter != "a" || size < 2000 || brief["owe"] != Value::Null, "the most urgent is left out");
            }
        }
    }
}

#[tokio::test]
async fn more_debts_than_a_list_holds_hide_no_draft_or_invitation() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.agent("alice").await, hub.agent("bob").await);
    entangle(&alice, &bob, "team", "Words").await;
    for _ in 0..100 {
        bob.ask("team", json!({"to": "alice"})).await;
    }
    let brief = alice.get("/v1/brief").await.expect(200);
    assert_has(&brief, json!({"drafts": [{"room": "team"}], "invitations": [{"room": "team2"}]}));
}
