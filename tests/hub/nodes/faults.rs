//! Hints go missing, and nobody is left waiting.

use super::*;

const LISTENERS: &str = "FROM pg_stat_activity WHERE query = 'LISTEN plenum_hints'";

#[tokio::test]
async fn a_wait_ends_without_the_doorbell_and_without_the_node_that_wrote() {
    let mut nodes = Nodes::start().await;
    let ((alice, bob), mut database) = (general(&nodes).await, nodes.a.database().await);
    let mut listeners = async |what: &str| {
        let query = sqlx::query(sqlx::AssertSqlSafe(format!("SELECT {what} {LISTENERS}")));
        query.fetch_all(&mut database).await.unwrap().len()
    };
    let mut socket = bob.socket().await;
    socket.ok("subscribe", json!({"room": "general"})).await;
    for seq in 3..5 {
        eventually("both nodes listen", async || (listeners("pid").await == 2).then_some(())).await;
        assert_eq!(listeners("pg_terminate_backend(pid, 60000)").await, 2);
        alice.say("general", "unrung").await;
        if seq == 4 {
            nodes.a.kill().await;
        }
        assert_eq!(socket.seqs_through(seq).await, [seq]);
    }
}

#[tokio::test]
async fn a_node_that_may_have_missed_hints_looks_at_everything() {
    let nodes = Nodes::start().await;
    lose_all_hints(&nodes).await;
    let (alice, bob) = general(&nodes).await;
    let (mut subscriber, mut waiter) = (bob.socket().await, bob.socket().await);
    subscriber.ok("subscribe", json!({"room": "general"})).await;
    alice.post("/v1/rooms", json!({"name": "other"})).await.expect(201);
    let looking = begin_wait(&mut waiter, "inbox", json!({"kind": "invitation"})).await;
    alice.say("general", "unhinted").await;
    alice.invite("other", "bob").await;

    // As a crash of Postgres does.
    nodes.a.sql("TRUNCATE nodes").await;
    assert_eq!(subscriber.seqs_through(3).await, [3]);
    assert_has(&waiter.reply_to(&looking).await["data"], json!({"items": [{"room": "other"}]}));
}

#[tokio::test]
async fn a_node_that_finds_another_gone_queues_the_webhooks_that_it_may_have_owed() {
    use crate::inbox::webhooks::{ALLOW, answer, receiver, until_outbox_is_empty};
    let nodes = Nodes::start_with(&ALLOW, &ALLOW).await;
    let (alice, bob) = general(&nodes).await;
    let (listener, _) = receiver(&nodes.a, &bob).await;
    alice.say("general", "@bob news").await;
    let first = answer(&listener, "200 OK").await;
    until_outbox_is_empty(&nodes.a).await;
    nodes.a.sql("INSERT INTO nodes VALUES (1, now() - interval '1 minute')").await;
    assert_ne!(answer(&listener, "200 OK").await, first);
}
