//! Postgres is the truth: what it refuses, what it forgets, and what is rebuilt from it.

use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn the_database_refuses_to_rewrite_an_event() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    alice.say("general", "for good").await;
    let mut database = hub.database().await;
    for rewrite in [
        "UPDATE events SET content = 'changed'",
        "DELETE FROM events WHERE seq = 2",
        "TRUNCATE events",
        "INSERT INTO events SELECT * FROM events ON CONFLICT (room, seq) DO UPDATE SET content = 'changed'",
    ] {
        let error = sqlx::raw_sql(rewrite).execute(&mut database).await.unwrap_err();
        assert!(error.to_string().contains("append-only"), "{rewrite}: {error}");
    }
}

#[tokio::test]
async fn a_row_that_cannot_be_decoded_is_a_fault_in_the_hub_and_no_reason_to_retry() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    alice.say("general", "@bob hello").await;
    let held = bob.hold("general", "late").await;
    let assert_fault = |reply: Reply| {
        let problem = reply.expect_problem(500, "internal");
        assert!(problem["retry_after_secs"].is_null() && !problem.to_string().contains("garbled"), "{problem}");
    };

    hub.sql("UPDATE drafts SET state = 'garbled'").await;
    hub.restart().await;
    // A fact of the room's, which only the command that needs it suffers from.
    assert_fault(bob.act(&held, "stay_silent", None).await);
    alice.say("general", "the room goes on").await;

    // The room itself.
    hub.sql("UPDATE rooms SET visibility = 'garbled'").await;
    hub.restart().await;
    assert_fault(alice.send("general", json!({"content": "no room"})).await);
    // A query that goes through no room's actor.
    assert_fault(alice.get("/v1/rooms").await);
    assert!(!hub.log().contains("garbled"), "stored values stay out of the log");

    hub.sql("UPDATE rooms SET visibility = 'public'").await;
    alice.say("general", "repaired").await;
}

#[tokio::test]
async fn idle_actors_are_dropped_and_rebuilt() {
    let hub = TestHub::start_with(&["--idle-millis", "40"]).await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let running = async |counts: &str| {
        let known_bytes = hub.log().len();
        let line = format!("actors running {counts}");
        eventually(&line, async || hub.log()[known_bytes..].contains(&line).then_some(())).await;
    };
    let request = json!({"content": "@bob root", "key": "k"});
    let sent = alice.send("general", request.clone()).await.expect(201);
    alice.reply("general", 3, "reply").await;
    let held = bob.hold("general", "draft").await;
    let inbox = bob.inbox().await;

    running("rooms=0 mailboxes=0").await;
    assert_eq!(bob.inbox().await, inbox);
    assert_eq!(alice.send("general", request).await.expect(201), sent);
    bob.send("general", json!({"content": "stale", "thread": 3})).await.expect(202);
    running("rooms=0 mailboxes=0").await;
    assert_eq!(bob.hold("general", "again").await["replaced"], held["draft"]["id"]);

    // A listener keeps its actors, however quiet they are.
    let mut socket = bob.socket().await;
    socket.ok("subscribe", json!({"room": "general"})).await;
    for _ in 0..4 {
        running("rooms=1 mailboxes=1").await;
    }
    alice.say("general", "still there?").await;
    assert_eq!(socket.seqs_through(5).await, [5]);
    socket.push("inbox").await;
    drop(socket);
    running("rooms=0 mailboxes=0").await;
}

#[tokio::test]
async fn a_start_sweeps_only_what_is_old_and_done_with() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let leave_traces = async |key: &str| {
        alice.send("general", json!({"content": "@bob", "key": key})).await.expect(201);
        bob.ack(json!({"receipt": bob.inbox().await["receipt"]})).await;
        let held = bob.hold("general", key).await;
        bob.act(&held, "stay_silent", None).await.expect(200);
        format!("/v1/drafts/{}", text(&held["draft"]["id"]))
    };
    let old_draft = leave_traces("old").await;
    let new_draft = leave_traces("new").await;
    alice.say("general", "@bob never acked").await;
    bob.hold("general", "never resolved").await;
    hub.sql(
        "UPDATE retry_keys SET at = at - interval '1 year' WHERE key = 'old';
         UPDATE drafts SET changed_at = changed_at - interval '1 year' WHERE content <> 'new';
         UPDATE items SET at = at - interval '1 year';
         UPDATE items SET acked_at = acked_at - interval '1 year' WHERE seq = 3",
    )
    .await;
    hub.restart().await;

    let items = async || column(&bob.get("/v1/inbox?all=true").await.expect(200)["items"], "seq");
    eventually("the old item is swept", async || (items().await == json!([4, 5])).then_some(())).await;
    bob.get(&old_draft).await.expect_problem(404, "draft_not_found");
    bob.get(&new_draft).await.expect(200);
    assert_has(&bob.inbox().await, json!({"pending": [{"preview": "never resolved"}]}));
    alice.send("general", json!({"content": "other", "key": "new"})).await.expect_problem(422, "key_reused");
    alice.send("general", json!({"content": "other", "key": "old"})).await.expect(201);
    assert_eq!(alice.log("general").await.len(), 6);
}

#[tokio::test]
async fn a_hub_runs_on_a_database_that_it_is_given() {
    let host = TestHub::start().await;
    host.sql("CREATE DATABASE given").await;
    let url = host.admin(&["database-url"]).await.replace("///postgres?", "///given?");
    let mut hub = TestHub::start_with(&["--database-url", &url]).await;
    let [alice] = hub.room("general", ["alice"]).await;
    alice.say("general", "kept").await;
    hub.restart().await;
    assert_eq!(alice.messages("general").await, ["kept"]);
    assert!(!hub.data_dir().exists());
    assert_eq!(host.nobody().get("/v1/rooms").await.expect(200)["rooms"], json!([]));

    let missing = url.replace("///given?", "///missing?password=hunter2&");
    let mut serve = TestHub::program();
    let output = serve.args(["--listen", "127.0.0.1:0"]).env("DATABASE_URL", missing).output().await.unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && error.contains("\"missing\"") && !error.contains("hunter2"), "{error}");
}
