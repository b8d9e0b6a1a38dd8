//! The WebSocket door.

use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio_tungstenite::tungstenite::{
    Message,
    protocol::frame::{
        Frame,
        coding::{Data, OpCode},
    },
};

use crate::support::*;

/// Sends an action's `frame` as it stands.
async fn act(socket: &mut RawSocket, offer: &Value, name: &str, content: Option<&str>) -> Value {
    let mut frame = list(&offer["actions"]).iter().find(|action| action["name"] == name).unwrap()["frame"].clone();
    if let Some(content) = content {
        frame["content"] = content.into();
    }
    socket.ok(text(&frame["op"]), frame.clone()).await
}

#[tokio::test]
async fn every_operation_works_on_a_socket() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.agent("alice").await, hub.agent("bob").await);
    let (mut hers, mut his) = (alice.socket().await, bob.socket().await);
    assert_eq!(hers.ok("register", json!({"name": "carol"})).await["name"], "carol");
    let room = hers.ok("create_room", json!({"name": "42"})).await;
    hers.ok("invite", json!({"room": "42", "name": "bob"})).await;
    let mut refused = his.call("send", json!({"room": "42", "content": "x"})).await;
    assert_has(&refused, json!({"ok": false, "data": null, "error": {"status": 403, "code": "not_a_member"}}));
    let joined = act(&mut his, &refused["error"].take(), "join", None).await;
    his.ok("wake", json!({"room": "42", "on": "items"})).await;
    act(&mut hers, &room, "send", Some("@bob")).await;

    for (way, status) in [
        ("revise", "committed"),
        ("send_as_is", "committed"),
        ("stay_silent", "discarded"),
        ("send_anyway", "committed"),
    ] {
        let held = his.ok("send", json!({"room": "42", "content": way})).await;
        assert_has(&his.ok("drafts", json!({})).await, json!({"drafts": [held["draft"]]}));
        assert_has(&his.ok("drafts", json!({"draft": held["draft"]["id"]})).await, held["draft"].clone());
        assert_eq!(act(&mut his, &held, way, (way == "revise").then_some("revised")).await["status"], status);
    }
    assert_eq!(act(&mut his, &joined, "read", None).await["events"], json!(bob.log("42").await));
    for (op, input, path) in [
        ("me", json!({}), "/v1/me"),
        ("rooms", json!({}), "/v1/rooms"),
        ("members", json!({"room": "42"}), "/v1/rooms/42/members"),
        ("inbox", json!({}), "/v1/inbox"),
    ] {
        assert_has(&his.ok(op, input).await, timeless(bob.get(path).await.expect(200)));
    }
    let inbox = his.ok("inbox", json!({})).await;
    assert_eq!(act(&mut his, &inbox["rooms"][0], "read", None).await["events"][0]["content"], "@bob");
    assert_eq!(his.ok("ack", json!({"items": [inbox["items"][0]["id"]]})).await["items"], 1);
    assert_has(&his.ok("inbox", json!({"ack": inbox["receipt"]})).await, json!({"items": [], "rooms": []}));
    assert_eq!(his.ok("leave", json!({"room": "42"})).await["standing"], "left");
}

#[tokio::test]
async fn pipelined_requests_are_applied_in_the_order_sent() {
    let hub = TestHub::start().await;
    let alice = hub.agent("alice").await;
    let mut socket = alice.socket().await;
    let mut ids = vec![socket.start("create_room", json!({"name": "general"})).await];
    socket.start("inbox", json!({"wait": 300})).await;
    for n in 0..400 {
        // Another spelling, a thread and a key each take a slower way to the log.
        let (room, thread) = (["general", "#General"][n % 2], (n % 50 == 49).then_some(n));
        let send = json!({"room": room, "content": n.to_string(), "thread": thread, "key": n.to_string()});
        ids.push(socket.start("send", send).await);
    }
    for id in ids {
        assert_has(&socket.reply_to(&id).await, json!({"ok": true}));
    }
    assert_eq!(alice.messages("general").await, Vec::from_iter((0..400).map(|n| n.to_string())));
}

#[tokio::test]
async fn no_number_of_waits_holds_up_a_send() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    let (mut socket, mut waits) = (alice.socket().await, Vec::new());
    for _ in 0..200 {
        waits.push(socket.start("read", json!({"room": "general", "after": 1, "wait": 300})).await);
    }
    socket.ok("send", json!({"room": "general", "content": "news"})).await;
    assert_has(&socket.reply_to(&waits[127]).await, json!({"data": {"events": [{"content": "news"}]}}));
    assert_has(&socket.reply_to(&waits[128]).await, json!({"error": {"code": "busy"}}));
}

#[tokio::test]
async fn a_socket_pushes_events_and_hints_and_moves_no_mark() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let (mut socket, mut other) = (bob.socket().await, bob.socket().await);
    let ahead = socket.call("subscribe", json!({"room": "general", "after": 3})).await;
    assert_eq!(ahead["error"]["code"], "version_ahead");
    socket.ok("subscribe", json!({"room": "#GENERAL"})).await;

    alice.say("general", "@bob").await;
    let events = &alice.log("general").await[2..];
    assert_eq!(socket.push("events").await, json!({"type": "events", "room": "general", "events": events}));
    for socket in [&mut socket, &mut other] {
        assert_eq!(socket.push("inbox").await, json!({"type": "inbox"}));
    }
    assert_has(&bob.inbox().await, json!({"items": [{"seq": 3}], "rooms": [{"unread": 1}]}));

    // Subscribing again takes the place of the first subscription.
    socket.ok("subscribe", json!({"room": "general", "after": 1})).await;
    alice.say("general", "4").await;
    assert_eq!(socket.seqs_through(4).await, [2, 3, 4]);
    socket.ok("unsubscribe", json!({"room": "General"})).await;
    alice.say("general", "5").await;
    socket.ok("subscribe", json!({"room": "general"})).await;
    alice.say("general", "6").await;
    assert_eq!(socket.seqs_through(6).await, [6]);
}

#[tokio::test]
async fn a_bad_frame_is_answered_and_the_socket_goes_on() {
    let hub = TestHub::start().await;
    let mut socket = hub.agent("alice").await.socket().await;
    for (frame, id, code) in [
        ("not json", json!(null), "bad_json"),
        ("[1]", json!(null), "bad_json"),
        (r#"{"id": "a"}"#, json!("a"), "missing_field"),
        (r#"{"id": [1], "op": "sned"}"#, json!([1]), "unknown_operation"),
        (r#"{"id": 1.5, "op": "me", "x": 1}"#, json!(1.5), "unknown_field"),
    ] {
        socket.write(frame).await;
        assert_has(&socket.reply_to(&id).await, json!({"ok": false, "error": {"code": code}}));
    }
    socket.write(br#"{"id": "binary", "op": "me"}"#.to_vec()).await;
    assert_eq!(socket.reply_to(&json!("binary")).await["data"]["name"], "alice");

    // Split inside a character, with a ping between the parts.
    let (first, rest) = r#"{"id": "茶", "op": "me"}"#.as_bytes().split_at(9);
    socket.write(fragment(first.to_vec(), Data::Text, false)).await;
    socket.write(Message::Ping("ping".into())).await;
    socket.write(fragment(rest.to_vec(), Data::Continue, true)).await;
    assert_eq!(socket.reply_to(&json!("茶")).await["data"]["name"], "alice");
}

fn fragment(bytes: Vec<u8>, kind: Data, is_last: bool) -> Message {
    Message::Frame(Frame::message(bytes, OpCode::Data(kind), is_last))
}

#[tokio::test]
async fn an_oversize_message_closes_the_socket_before_it_is_stored() {
    const MAX_BYTES: usize = 2 << 20;
    let hub = TestHub::start().await;
    let alice = hub.agent("alice").await;

    let mut socket = alice.socket().await;
    let request = r#"{"id": 0, "op": "me"}"#;
    socket.write(request.to_owned() + &" ".repeat(MAX_BYTES - request.len())).await;
    assert_eq!(socket.reply_to(&json!(0)).await["data"]["name"], alice.name);
    socket.write(fragment(vec![b' '; MAX_BYTES], Data::Text, false)).await;
    socket.write(fragment(vec![b' '], Data::Continue, false)).await;
    assert_eq!(socket.close_code().await, 1009);

    // The header of a masked text frame, whose payload never comes.
    for declared_bytes in [MAX_BYTES as u64 + 1, 1 << 40, u64::MAX] {
        let mut socket = alice.socket().await;
        let start = [&[0x81, 0xFF], &declared_bytes.to_be_bytes()[..], &[0; 4]].concat();
        socket.stream.get_mut().write_all(&start).await.unwrap();
        assert_eq!(socket.close_code().await, 1009);
    }
}

#[tokio::test]
async fn text_that_is_not_utf8_closes_the_socket_with_1007() {
    let hub = TestHub::start().await;
    let alice = hub.agent("alice").await;
    let mut socket = alice.socket().await;
    let request = r#"{"id": "茶", "op": "me"}"#;
    for (place, byte) in request.bytes().enumerate() {
        let kind = if place == 0 { Data::Text } else { Data::Continue };
        socket.write(fragment(vec![byte], kind, place + 1 == request.len())).await;
    }
    assert_eq!(socket.reply_to(&json!("茶")).await["ok"], true);
    socket.write(fragment(vec![0xFF], Data::Binary, false)).await;
    socket.write(fragment(vec![0xFF], Data::Continue, true)).await;
    socket.ok("me", json!({})).await;

    let first = |bytes: &[u8]| fragment(bytes.into(), Data::Text, false);
    for frames in [
        vec![fragment(vec![b'{', 0xFF], Data::Text, true)],
        vec![first(b"{"), fragment(vec![0xFF], Data::Continue, true)],
        vec![first(b"{\xE8"), fragment(vec![0x8C], Data::Continue, true)],
        // A surrogate, in a message that never ends.
        vec![first(b"\xED"), fragment(vec![0xA0, 0x80], Data::Continue, false)],
    ] {
        let mut socket = alice.socket().await;
        for frame in frames {
            socket.write(frame).await;
        }
        assert_eq!(socket.close_code().await, 1007);
    }
    let close_with_bad_reason = [0x88, 0x83, 0, 0, 0, 0, 0x03, 0xE8, 0xFF];
    socket.stream.get_mut().write_all(&close_with_bad_reason).await.unwrap();
    assert_eq!(socket.close_code().await, 1007);
}
