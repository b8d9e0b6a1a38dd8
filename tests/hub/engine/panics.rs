//! A panic in a room's actor. Only a debug build can be told to have one.
#![cfg(debug_assertions)]

use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_panic_after_a_commit_costs_the_room_a_reload() {
    let hub = TestHub::start_with(&["PLENUM_PANIC_ON=@bob boom"]).await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let mut socket = bob.socket().await;
    socket.ok("subscribe", json!({"room": "general"})).await;
    let looking = socket.start("inbox", json!({"wait": 300})).await;
    socket.ok("inbox", json!({})).await;

    let request = json!({"content": "@bob boom", "key": "k"});
    alice.send("general", request.clone()).await.expect_problem(503, "unavailable");
    assert_eq!(socket.seqs_through(3).await, [3]);
    assert_has(&socket.reply_to(&looking).await["data"], json!({"items": [{"seq": 3}]}));
    assert_eq!(alice.send("general", request).await.expect(201)["event"]["seq"], 3);
    assert_eq!(socket.seqs_through(alice.say("general", "on we go").await).await, [4]);

    // A test's hub must end with no panic in its log.
    assert_eq!(hub.log().matches("panicked").count(), 1);
    std::fs::write(hub.data_dir().with_file_name("hub.log"), "").unwrap();
}
