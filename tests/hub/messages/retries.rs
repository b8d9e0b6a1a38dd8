//! Retry keys.

use reqwest::Method;
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_committed_key_gives_its_event_again_and_writes_nothing() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let sent = alice.send("general", json!({"content": "once", "seen": 2, "key": "k"})).await.expect(201);
    // A key is its caller's, in one room.
    bob.send("general", json!({"content": "bob's", "seen": 3, "key": "k"})).await.expect(201);
    alice.post("/v1/rooms", json!({"name": "other"})).await.expect(201);
    alice.send("other", json!({"content": "elsewhere", "key": "k"})).await.expect(201);

    let with_header = async |key: &str, body: &'static str| {
        let request = alice.request(Method::POST, "/v1/rooms/general/messages").header("idempotency-key", key);
        Reply::to(request.body(body)).await
    };
    with_header("j", r#"{"content": "once", "key": "k"}"#).await.expect_problem(400, "bad_input");
    // Each request in turn is the first that a fresh hub hears of the key.
    for seen in [2, 4, 99] {
        let again = alice.send("general", json!({"content": "once", "seen": seen, "key": "k"})).await;
        assert_eq!(again.expect(201), sent);
        hub.restart().await;
    }
    for other in
        [json!({"content": "other", "seen": 4, "key": "k"}), json!({"content": "once", "thread": 3, "key": "k"})]
    {
        alice.send("general", other).await.expect_problem(422, "key_reused");
    }
    for key in ["k", "\"k\""] {
        assert_eq!(with_header(key, r#"{"content": "once"}"#).await.expect(201), sent);
    }
    assert_eq!(alice.messages("general").await, ["once", "bob's"]);
    assert_eq!(alice.inbox().await["pending"], json!([]));
}

#[tokio::test]
async fn a_held_key_gives_what_became_of_its_draft() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    alice.say("general", "first").await;
    let send = async |key: &str| bob.send("general", json!({"content": key, "seen": 2, "key": key})).await;

    bob.act(&send("discarded").await.expect(202), "stay_silent", None).await.expect(200);
    let forced = bob.act(&send("forced").await.expect(202), "send_anyway", None).await.expect(201);
    let revise = format!("/v1/drafts/{}/revise", text(&send("revised").await.expect(202)["draft"]["id"]));
    let revision = json!({"content": "better", "seen": 3, "key": "revised"});
    let revised = bob.post(&revise, revision.clone()).await.expect(201);
    send("replaced").await.expect(202);
    let held = send("held").await.expect(202);

    for restarted in [false, true] {
        if restarted {
            hub.restart().await;
        }
        assert_has(&send("discarded").await.expect(200), json!({"draft": {"state": "discarded"}}));
        assert_has(&send("replaced").await.expect(200), json!({"draft": {"state": "replaced"}}));
        assert_eq!(send("forced").await.expect(201)["event"], forced["event"]);
        assert_eq!(send("revised").await.expect(201)["event"], revised["event"]);
        assert_eq!(bob.post(&revise, revision.clone()).await.expect(201), revised);
        assert_has(&send("held").await.expect(202), json!({"draft": held["draft"], "missed": held["missed"]}));

        let caught_up = json!({"content": "discarded", "seen": 5, "key": "discarded"});
        assert_eq!(bob.send("general", caught_up).await.expect(200)["status"], "discarded");
        let other = json!({"content": "other", "seen": 5, "key": "forced"});
        bob.send("general", other).await.expect_problem(422, "key_reused");
        assert_eq!(bob.messages("general").await, ["first", "forced", "better"]);
        assert_has(&bob.get("/v1/drafts").await.expect(200), json!({"drafts": [held["draft"]]}));
    }

    let sent = bob.send("general", json!({"content": "held", "seen": 5, "key": "held"})).await.expect(201);
    assert_eq!(send("held").await.expect(201)["event"], sent["event"]);
}

#[tokio::test]
async fn a_late_retry_undoes_nothing_that_came_after_it() {
    let mut hub = TestHub::start().await;
    let (alice, bob) = (hub.agent("alice").await, hub.agent("bob").await);
    let create = json!({"name": "general", "topic": "t", "key": "create"});
    let room = alice.post("/v1/rooms", create.clone()).await.expect(201);
    let invite = async || alice.post("/v1/rooms/general/invitations", json!({"name": "bob", "key": "invite"})).await;
    let step = async |op: &str| bob.post(&format!("/v1/rooms/general/{op}"), json!({"key": op})).await;
    invite().await.expect(201);
    step("join").await.expect(200);
    step("leave").await.expect(200);
    hub.restart().await;

    assert_eq!(alice.post("/v1/rooms", create.clone()).await.expect(201), room);
    bob.post("/v1/rooms", create).await.expect_problem(409, "name_taken");
    alice.post("/v1/rooms", json!({"name": "general", "key": "create"})).await.expect_problem(422, "key_reused");
    invite().await.expect(201);
    assert_eq!(step("join").await.expect(200)["standing"], "left");
    bob.join("general").await;
    assert_eq!(step("leave").await.expect(200)["standing"], "member");
    bob.post("/v1/rooms/general/leave", json!({"key": "join"})).await.expect_problem(422, "key_reused");
    assert_eq!(column(&json!(bob.log("general").await), "kind"), json!(["create", "invite", "join", "leave", "join"]));
}
