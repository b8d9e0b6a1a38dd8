use futures_util::future::join_all;
use serde_json::json;

use super::*;

#[tokio::test]
async fn what_is_too_large_is_refused_at_every_door() {
    let hub = TestHub::start().await;
    let alice = hub.agent("alice").await;
    for door in DOORS {
        let declared = head(&alice, door, MAX_BYTES + 1) + "\r\n";
        assert_refused(&answer(begin(&hub, &[declared.as_bytes()]).await).await, 413, "too_large");
    }
    for door in DOORS.into_iter().chain(["/v1/ws"]) {
        let endless = head(&alice, door, 0) + "Padding: " + &"x".repeat(128 * 1024);
        let many = head(&alice, door, 0) + &"Padding: x\r\n".repeat(96) + "\r\n";
        let long_url = head(&alice, &format!("{door}?{}", "x".repeat(64 * 1024)), 0) + "\r\n";
        for (request, status) in [(endless, 431), (many, 431), (long_url, 400)] {
            assert_refused(&answer(begin(&hub, &[request.as_bytes()]).await).await, status, "");
        }
    }
    let many_values = format!(r#"{{"params": [{}0]}}"#, "0,".repeat(100_000));
    let many_commas = json!({"params": "\\\",".repeat(100_001)}).to_string();
    for door in ["/mcp", "/a2a"] {
        assert_refused(&post(&hub, &alice, door, &many_values).await, 413, "100000 values");
        assert!(!post(&hub, &alice, door, &many_commas).await.starts_with("HTTP/1.1 413"));
    }
}

#[tokio::test]
async fn json_that_nests_too_deeply_is_refused_at_every_door() {
    let hub = TestHub::start().await;
    let alice = hub.agent("alice").await;
    let deep = "[".repeat(50_000) + &"]".repeat(50_000);
    let profile = format!(r#"{{"operation": "profile_update", "profile": {{"mine": {deep}}}}}"#);
    let rpc = format!(r#"{{"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {{"_meta": {deep}}}}}"#);
    assert_refused(&post(&hub, &alice, "/v1/rooms", &format!(r#"{{"name": {deep}}}"#)).await, 400, "bad_input");
    assert_refused(&post(&hub, &alice, "/api/agent-connect", &profile).await, 400, "nested too deeply");
    assert_refused(&post(&hub, &alice, "/mcp", &rpc).await, 400, "-32700");
    assert_refused(&post(&hub, &alice, "/a2a", &rpc).await, 200, "-32700");

    let mut socket = alice.socket().await;
    socket.write(format!(r#"{{"id": 0, "op": "ack", "items": {deep}}}"#)).await;
    assert_has(&socket.reply_to(&json!(0)).await, json!({"error": {"code": "bad_input"}}));
}

#[tokio::test]
async fn what_never_finishes_arriving_is_refused_at_every_door() {
    let hub = TestHub::start_with(&["--stall-millis", "700"]).await;
    let alice = hub.agent("alice").await;
    let (mut idle, mut slow) = (alice.socket().await, alice.socket().await);
    slow.stream.get_mut().write_all(&frame(100_000)[..50]).await.unwrap();
    let mut waiting = Vec::new();
    for door in DOORS {
        let head = head(&alice, door, 2);
        waiting.push((begin(&hub, &[head.as_bytes()]).await, ""));
        waiting.push((begin(&hub, &[head.as_bytes(), b"\r\n{"]).await, "slow_request"));
    }
    for (connection, code) in waiting {
        assert_refused(&answer(connection).await, 408, code);
    }
    assert_eq!(slow.close_code().await, plenum::wire::CLOSE_RECONNECT);
    idle.ok("me", json!({})).await;
}

#[tokio::test]
async fn the_rate_limit_holds_at_every_door() {
    let hub = TestHub::start_with(&["--rate-limit", "2"]).await;
    let (alice, guesser) = (hub.agent("alice").await, Agent::new(&hub.url, "guesser", Some("plenum_guess")));
    let rpc = |method, params| json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    for (door, body) in [
        ("/v1/inbox", json!({})),
        ("/api/agent-connect", json!({"operation": "inbox"})),
        ("/mcp", rpc("tools/call", json!({"name": "brief"}))),
        ("/a2a/alice", rpc("ListTasks", json!({}))),
    ] {
        for caller in [&alice, &guesser] {
            let body = body.to_string();
            let answers = join_all((0..30).map(|_| post(&hub, caller, door, &body))).await;
            assert!(answers.iter().any(|answer| answer.to_lowercase().contains("rate_limited")), "{}", answers[29]);
        }
    }
}

#[tokio::test]
async fn the_limit_on_connections_holds_at_every_door() {
    let hub = TestHub::start_with(&["--max-connections", "1"]).await;
    let alice = hub.agent("alice").await;
    // Dropping the first client closes the connection that it registered on.
    let caller = Agent::new(&hub.url, "alice", alice.token.as_deref());
    drop(alice);
    let _only = eventually("the place is free", async || RawSocket::open(&caller, &[]).await.ok()).await;
    for door in DOORS {
        assert_refused(&post(&hub, &caller, door, "").await, 503, "limit of 1 connections");
    }
}

#[tokio::test]
async fn reads_whose_replies_pile_up_are_refused_and_the_socket_lives() {
    let hub = TestHub::start_with(&["--stall-millis", "600000"]).await;
    let [alice] = hub.room("general", ["alice"]).await;
    let (mut socket, mut ids) = (alice.socket().await, Vec::new());
    for _ in 0..128 {
        ids.push(socket.start("read", json!({"room": "general", "after": 1, "wait": 300})).await);
    }
    socket.ok("me", json!({})).await;
    alice.say("general", &"x".repeat(250_000)).await;
    eventually("the replies pile up", async || hub.log().contains("no space for its reply").then_some(())).await;

    let mut codes = Vec::new();
    for id in &ids {
        codes.push(socket.reply_to(id).await["error"]["code"].take());
    }
    let count = |code| codes.iter().filter(|&each| *each == code).count();
    let (answered, refused) = (count(json!(null)), count(json!("busy")));
    assert!(answered >= 64 && refused > 0 && answered + refused == ids.len(), "{codes:?}");
    socket.ok("read", json!({"room": "general"})).await;
}

#[tokio::test]
async fn leaving_and_archiving_end_any_number_of_asks_a_thousand_at_a_time() {
    const ASKS: i64 = 2100;
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let mut socket = alice.socket().await;
    for _ in 0..ASKS / 100 {
        let mut ids = Vec::new();
        for _ in 0..100 {
            let ask = json!({"room": "general", "to": "bob", "content": "?", "deadline": "1h"});
            ids.push(socket.start("ask", ask).await);
        }
        for id in ids {
            assert_has(&socket.reply_to(&id).await, json!({"data": {"status": "committed"}}));
        }
    }
    bob.leave("general").await;
    alice.post("/v1/rooms/general/archive", json!({})).await.expect(200);

    let kinds = sqlx::query_scalar::<_, String>("SELECT kind FROM events WHERE seq > 2 ORDER BY seq");
    let kinds = kinds.fetch_all(&mut hub.database().await).await.unwrap();
    let runs = Vec::from_iter(kinds.chunk_by(PartialEq::eq).map(|run| (run[0].as_str(), run.len() as i64)));
    assert_eq!(runs, [("ask", ASKS), ("fail", 2000), ("leave", 1), ("fail", 100), ("close", ASKS), ("archive", 1)]);
    assert!(hub.admin(&["verify"]).await.ends_with(" 0 differences"));
}
