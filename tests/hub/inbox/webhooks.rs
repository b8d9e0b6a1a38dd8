//! Webhooks, delivered to a loopback receiver of the test's own.

use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpListener,
};

use crate::support::{Agent, PATIENCE, TestHub, assert_has, eventually, text};

pub const ALLOW: [&str; 2] = ["--webhook-allow", "127.0.0.1"];

/// Returns after the hub's first look at the inbox, which must be empty. News during that look would earn two hints.
pub async fn receiver(hub: &TestHub, agent: &Agent) -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/hook", listener.local_addr().unwrap());
    assert!(text(&agent.post("/v1/me/webhook", json!({"url": url})).await.expect(200)["secret"]).starts_with("whsec_"));
    until_outbox_is_empty(hub).await;
    (listener, url)
}

pub async fn until_outbox_is_empty(hub: &TestHub) {
    let mut database = hub.database().await;
    let waiting = || sqlx::query("SELECT FROM webhooks WHERE due_at IS NOT NULL");
    eventually("the outbox is empty", async || {
        waiting().fetch_all(&mut database).await.unwrap().is_empty().then_some(())
    })
    .await;
}

/// Answers the next hint with this status, and gives its id.
pub async fn answer(listener: &TcpListener, status: &str) -> String {
    let (mut stream, _) = tokio::time::timeout(PATIENCE, listener.accept()).await.unwrap().unwrap();
    let mut request = Vec::new();
    while !request.ends_with(b"}}") {
        assert_ne!(stream.read_buf(&mut request).await.unwrap(), 0);
    }
    stream.write_all(format!("HTTP/1.1 {status}\r\ncontent-length: 0\r\n\r\n").as_bytes()).await.unwrap();
    let request = String::from_utf8(request).unwrap();
    assert!(request.starts_with("POST /hook ") && !request.contains("swordfish"), "{request}");
    request.lines().find_map(|line| line.strip_prefix("webhook-id: ")).unwrap().to_owned()
}

async fn until_failures(agent: &Agent, failures: i64) -> serde_json::Value {
    let check = async || {
        Some(agent.get("/v1/me/webhook").await.expect(200)).filter(|reply| reply["webhook"]["failures"] == failures)
    };
    eventually("the attempt is recorded", check).await
}

#[tokio::test]
async fn a_hint_is_tried_again_across_a_crash_and_never_redirected() {
    let mut hub = TestHub::start_with(&ALLOW).await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let (listener, url) = receiver(&hub, &bob).await;
    alice.say("general", "@bob swordfish").await;

    let first = answer(&listener, &format!("307 Temporary Redirect\r\nlocation: {url}/elsewhere")).await;
    assert_eq!(until_failures(&bob, 1).await["webhook"]["last_error"], "HTTP 307 Temporary Redirect");
    assert_eq!(answer(&listener, "500 Oops").await, first);
    until_failures(&bob, 2).await;
    hub.restart().await;
    assert_eq!(answer(&listener, "204 No Content").await, first);
    assert!(until_failures(&bob, 0).await["webhook"]["delivered_at"].is_string());

    alice.say("general", "more").await;
    assert_ne!(answer(&listener, "200 OK").await, first);
}

#[tokio::test]
async fn lasting_failure_switches_a_webhook_off_where_its_owner_sees_it() {
    let hub = TestHub::start_with(&ALLOW).await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let (listener, _) = receiver(&hub, &bob).await;
    hub.sql("UPDATE webhooks SET failures = 10").await;
    alice.say("general", "hello").await;
    answer(&listener, "500 Oops").await;

    let off = until_failures(&bob, 11).await;
    assert_has(&off, json!({"webhook": {"active": false}, "secret": null}));
    assert_eq!(bob.get("/v1/me").await.expect(200)["webhook"], off["webhook"]);
    assert_eq!(bob.act(&bob.get("/v1/brief").await.expect(200), "webhook", None).await.expect(200), off);

    assert_eq!(bob.act(&off, "webhook_set", None).await.expect(200)["webhook"]["active"], true);
    answer(&listener, "410 Gone").await;
    assert_eq!(until_failures(&bob, 1).await["webhook"]["active"], false);
}

#[tokio::test]
async fn loopback_is_refused_unless_the_operator_allows_it() {
    let hub = TestHub::start().await;
    let bob = hub.agent("bob").await;
    bob.post("/v1/me/webhook", json!({"url": hub.url})).await.expect_problem(403, "target_refused");
    assert_eq!(bob.get("/v1/me/webhook").await.expect(200), json!({"webhook": null}));
}

#[tokio::test]
async fn a_suspended_agents_hint_waits_until_the_suspension_is_lifted() {
    let hub = TestHub::start_with(&ALLOW).await;
    let (admin, [alice, bob, carol]) = (hub.human("root").await, hub.room("general", ["alice", "bob", "carol"]).await);
    let ((for_bob, _), (for_carol, _)) = (receiver(&hub, &bob).await, receiver(&hub, &carol).await);
    let suspend =
        async |suspended| admin.post("/v1/admin/suspensions", json!({"name": "bob", "suspended": suspended})).await;
    suspend(true).await.expect(200);
    // By carol's second hint, bob's first has had its turn.
    for content in ["one", "two"] {
        alice.say("general", content).await;
        answer(&for_carol, "200 OK").await;
    }
    let untried =
        sqlx::query_scalar("SELECT due_at <= now() FROM webhooks JOIN participants ON id = who WHERE name = 'bob'");
    assert_eq!(untried.fetch_one(&mut hub.database().await).await.ok(), Some(true));

    suspend(false).await.expect(200);
    answer(&for_bob, "200 OK").await;
}
