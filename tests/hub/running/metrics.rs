//! `/metrics`. Prometheus's own parser reads it in `tests/interop`.

use serde_json::json;

use super::{metric, until_metric};
use crate::support::*;

#[tokio::test]
async fn they_count_what_happens_and_name_nobody() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let writes = metric(&hub, "plenum_commit_batch_size_sum").await.unwrap();
    alice.say("general", "first").await;
    bob.hold("general", "late").await;
    alice.ask("general", json!({"to": "bob"})).await;
    alice.get("/v1/rooms/nowhere/events").await.expect(404);
    let socket = bob.socket().await;

    for (name, value) in [
        ("plenum_ready", 1.0),
        // Each of the three comes with a record of what its sender was shown.
        ("plenum_commit_batch_size_sum", writes + 6.0),
        ("plenum_holds_total", 1.0),
        ("plenum_asks_pending", 1.0),
        ("plenum_asks_overdue", 0.0),
        ("plenum_sockets", 1.0),
        (r#"plenum_http_errors_total{status="404"}"#, 1.0),
        ("plenum_search_backlog_commits", 0.0),
    ] {
        until_metric(&hub, name, value).await;
    }
    assert!(metric(&hub, "plenum_commit_duration_seconds_count").await >= Some(writes + 3.0));
    assert!(metric(&hub, "plenum_connections").await >= Some(4.0));
    drop(socket);
    until_metric(&hub, "plenum_sockets", 0.0).await;
    let all = hub.nobody().get("/metrics").await.expect(200);
    assert!(!["general", "alice", "bob", "nowhere"].iter().any(|name| text(&all).contains(name)), "{all}");
}

#[tokio::test]
async fn beyond_this_machine_they_take_an_overseers_token() {
    let local = TestHub::start().await;
    let forwarded = local.nobody().with_header("x-forwarded-for", "127.0.0.1");
    forwarded.get("/metrics").await.expect_problem(401, "unauthenticated");

    let hub = TestHub::start_with(&["--public-url", "https://hub.example"]).await;
    hub.nobody().get("/metrics").await.expect_problem(401, "unauthenticated");
    hub.agent("alice").await.get("/metrics").await.expect_problem(403, "not_yours");
    let overseer = Agent::new(&hub.url, "overseer", Some(&hub.admin(&["token", "--overseer"]).await));
    assert!(text(&overseer.get("/metrics").await.expect(200)).contains("plenum_ready 1"));
}
