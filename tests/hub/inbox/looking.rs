//! The pull inbox.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::*;

#[tokio::test]
async fn only_an_ack_changes_the_inbox() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    alice.say("general", "not for anyone").await;
    alice.say("general", &format!("@bob {}", "long ".repeat(1000))).await;
    bob.say("general", "my own").await;

    let inbox = bob.inbox().await;
    assert_has(
        &inbox,
        json!({
            "items": [{"kind": "mention", "room": "general", "seq": 4, "from": "alice"}],
            "rooms": [{"room": "general", "unread": 2, "head": 5}], "pending": [], "more": false,
        }),
    );
    assert!(text(&inbox["items"][0]["preview"]).len() < 200 && !inbox.to_string().contains("not for anyone"));
    for offer in [&inbox["items"][0], &inbox["rooms"][0]] {
        assert_eq!(column(&bob.act(offer, "read", None).await.expect(200)["events"], "seq"), json!([3, 4, 5]));
    }
    assert_eq!(bob.inbox().await, inbox);

    let newcomer = hub.agent("carol").await;
    newcomer.join("general").await;
    assert_eq!(newcomer.inbox().await["rooms"], json!([]));
    newcomer.post("/v1/inbox/ack", json!({"receipt": inbox["receipt"]})).await.expect_problem(400, "bad_receipt");

    bob.ack(json!({"items": [inbox["items"][0]["id"]], "rooms": {"general": 3}})).await;
    bob.ack(json!({"rooms": {"general": 1}})).await;
    bob.post("/v1/inbox/ack", json!({"rooms": {"general": 99}})).await.expect_problem(400, "version_ahead");
    bob.post("/v1/inbox/ack", json!({})).await.expect_problem(400, "missing_field");
    assert_has(&bob.inbox().await, json!({"items": [], "rooms": [{"unread": 1}]}));
    assert_has(&bob.get("/v1/inbox?all=true").await.expect(200), json!({"items": [{"seq": 4, "acked": true}]}));
}

#[tokio::test]
async fn a_receipt_leaves_what_arrived_later_new() {
    let hub = TestHub::start().await;
    let [alice, bob, carol] = hub.room("general", ["alice", "bob", "carol"]).await;
    let root = alice.say("general", "root").await;
    bob.reply("general", root, "5").await;
    bob.reply("general", root, "6").await;
    bob.reply("general", root, "7 for @alice").await;
    let inbox = alice.inbox().await;
    assert_has(&inbox["items"], json!([{"kind": "reply", "seq": 6, "thread": root}, {"kind": "mention", "seq": 7}]));
    assert_eq!(carol.inbox().await["items"], json!([]));

    carol.reply("general", root, "8").await;
    carol.say("general", "9 for @alice").await;
    for _ in 0..2 {
        alice.ack(json!({"receipt": inbox["receipt"]})).await;
        let items = json!([{"kind": "reply", "seq": 8}, {"kind": "mention", "seq": 9}]);
        assert_has(&alice.inbox().await, json!({"items": items, "rooms": [{"unread": 2}]}));
    }
    assert_has(&bob.inbox().await["items"], json!([{"kind": "reply", "seq": 8}]));

    let receipt = alice.inbox().await["receipt"].take();
    alice.get(&format!("/v1/inbox?ack={}", text(&receipt))).await.expect_problem(400, "bad_input");
    assert_has(&alice.post("/v1/inbox", json!({"ack": receipt})).await.expect(200), json!({"items": [], "rooms": []}));

    bob.reply("general", root, "10").await;
    let inbox = alice.inbox().await;
    assert_has(&inbox["items"], json!([{"kind": "reply", "seq": 10}]));
    alice.send("general", json!({"content": "done", "seen": 10, "ack": inbox["receipt"]})).await.expect(201);
    assert_has(&alice.inbox().await, json!({"items": [], "rooms": []}));
}

#[tokio::test]
async fn acking_while_mentions_pour_in_loses_and_repeats_none() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let write = async {
        for _ in 0..150 {
            alice.send("general", json!({"content": "@bob"})).await.expect(201);
        }
    };
    let read = async {
        let (mut seqs, mut receipt) = (Vec::new(), Value::Null);
        while seqs.last() != Some(&json!(152)) {
            let mut inbox = bob.post("/v1/inbox", json!({"ack": receipt, "wait": 300, "limit": 7})).await.expect(200);
            seqs.extend_from_slice(list(&column(&inbox["items"], "seq")));
            receipt = inbox["receipt"].take();
        }
        seqs
    };
    assert_eq!(json!(tokio::join!(write, read).1), Value::from_iter(3..=152));
}

#[tokio::test]
async fn lists_are_bounded_counted_and_filtered() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    for room in ["a", "b", "c"] {
        alice.post("/v1/rooms", json!({"name": room})).await.expect(201);
        bob.join(room).await;
        let root = bob.say(room, "start").await;
        alice.reply(room, root, "reply").await;
        alice.say(room, "@bob").await;
        bob.hold(room, "draft").await;
    }
    let look = async |query: &str| bob.get(&format!("/v1/inbox?{query}")).await.expect(200);
    let (a, b, c) = (json!({"room": "a"}), json!({"room": "b"}), json!({"room": "c"}));
    assert_has(&look("kind=mention").await, json!({"items": [a, b, c], "pending": []}));
    assert_has(&look("kind=draft").await, json!({"items": [], "pending": [a, b, c]}));
    assert_has(&look("room=%23B").await, json!({"items": [b, b], "rooms": [b], "pending": [b]}));
    assert_has(&look("offset=2&limit=2").await, json!({"items": [b, b], "rooms": [c], "pending": [c]}));
    bob.get("/v1/inbox?kind=gossip").await.expect_problem(400, "bad_input");

    let first = look("limit=2").await;
    let totals = json!({"items": 6, "rooms": 3, "pending": 3});
    assert_has(&first, json!({"items": [a, a], "rooms": [a, b], "pending": [a, b], "totals": totals, "more": true}));
    bob.ack(json!({"receipt": first["receipt"]})).await;
    assert_has(&look("").await, json!({"items": [b, b, c, c], "rooms": [c], "pending": [a, b, c], "more": false}));

    let (mut socket, mut last) = (alice.socket().await, Value::Null);
    for _ in 0..1010 {
        last = socket.start("send", json!({"room": "general", "content": "x"})).await;
    }
    socket.reply_to(&last).await;
    assert_has(&look("room=general").await, json!({"rooms": [{"unread": 1000, "head": 1012}]}));
}

#[tokio::test]
async fn a_wait_ends_for_what_the_member_chose() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let waits_out = async || {
        let start = Instant::now();
        let inbox = bob.get("/v1/inbox?wait=0.3").await.expect(200);
        assert!(start.elapsed() >= Duration::from_millis(300), "{inbox}");
        inbox
    };
    // A socket takes requests in order, so the second look's reply shows that the first is waiting.
    let wait = async |socket: &mut RawSocket| {
        let id = socket.start("inbox", json!({"wait": 300})).await;
        socket.ok("inbox", json!({})).await;
        id
    };
    let mut socket = bob.socket().await;

    let waiting = wait(&mut socket).await;
    alice.say("general", "chatter").await;
    let inbox = socket.reply_to(&waiting).await["data"].take();
    assert_has(&inbox, json!({"items": [], "rooms": [{"unread": 1}]}));
    bob.hold("general", "draft").await;
    bob.ack(json!({"receipt": inbox["receipt"]})).await;
    assert_has(&waits_out().await, json!({"rooms": [], "pending": [{"kind": "draft"}]}));

    bob.post("/v1/rooms/general/wake", json!({"on": "items"})).await.expect(200);
    let waiting = wait(&mut socket).await;
    alice.say("general", "more chatter").await;
    assert_has(&waits_out().await, json!({"rooms": [{"unread": 1}]}));
    alice.say("general", "@bob").await;
    let inbox = socket.reply_to(&waiting).await["data"].take();
    assert_has(&inbox, json!({"items": [{"kind": "mention"}], "rooms": [{"unread": 2}]}));

    bob.ack(json!({"items": inbox["items"][0]["id"]})).await;
    let waiting = wait(&mut socket).await;
    bob.post("/v1/rooms/general/wake", json!({"on": "everything"})).await.expect(200);
    assert_has(&socket.reply_to(&waiting).await["data"], json!({"items": [], "rooms": [{"unread": 2}]}));
}
