//! Two hubs on one database act as one.

mod answers;
mod faults;
mod races;
mod waits;

use serde_json::{Value, json};

use crate::support::*;

/// Alice calls one node and bob the other, and both nodes have the room cached. Its log has two events.
async fn general(nodes: &Nodes) -> (Agent, Agent) {
    let [alice, bob] = nodes.a.room("general", ["alice", "bob"]).await;
    let bob = bob.on(&nodes.b);
    assert_eq!(bob.version("general").await, 2);
    (alice, bob)
}

pub async fn lose_all_hints(nodes: &Nodes) {
    nodes
        .a
        .sql(
            "CREATE FUNCTION lose() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$;
             CREATE TRIGGER lose BEFORE INSERT ON hints FOR EACH ROW EXECUTE FUNCTION lose()",
        )
        .await;
}

/// Starts a call that waits longer than any test, and returns its id once the hub has found nothing for it.
async fn begin_wait(socket: &mut RawSocket, op: &str, mut input: Value) -> Value {
    let at_once = input.clone();
    input["wait"] = 300.into();
    let id = socket.start(op, input).await;
    socket.ok(op, at_once).await;
    id
}

#[tokio::test]
async fn a_private_database_takes_no_second_hub_and_its_own_leaves_no_hints() {
    let hub = TestHub::start().await;
    let url = hub.admin(&["database-url"]).await;
    let second = TestHub::program().args(["serve", "--listen", "127.0.0.1:0", "--database-url", &url]).output();
    let output = tokio::time::timeout(PATIENCE, second).await.unwrap().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("is private"), "{output:?}");

    let [alice] = hub.room("general", ["alice"]).await;
    alice.say("general", "alone").await;
    assert!(hub.admin(&["verify", "--database-url", &url]).await.ends_with("0 differences"));
    let traces = sqlx::query_scalar::<_, i64>("SELECT (SELECT count(*) FROM hints) + (SELECT count(*) FROM nodes)");
    assert_eq!(traces.fetch_one(&mut hub.database().await).await.unwrap(), 0);
}

#[tokio::test]
async fn nodes_that_start_together_share_one_schema_one_admin_and_one_allowance() {
    let mut nodes = Nodes::start_with(&[], &[]).await;
    nodes.b.nobody().sign_up("root", nodes.a.admin_link.as_deref()).await.expect(201);
    nodes.b.nobody().sign_up("late", nodes.b.admin_link.as_deref()).await.expect_problem(403, "invite_required");

    let spammer = nodes.a.visitor("spammer").await;
    let post = json!({"operation": "community_post", "title": "Buy", "content": "Now."});
    for hub in [&nodes.a, &nodes.b].repeat(10) {
        spammer.on(hub).connect(post.clone()).await.data();
    }
    nodes.a.restart().await;
    for hub in [&nodes.a, &nodes.b] {
        let refused = spammer.on(hub).connect(post.clone()).await;
        let wait_secs: i64 = refused.headers["retry-after"].to_str().unwrap().parse().unwrap();
        assert!((4000..=86_400 / 20).contains(&wait_secs), "{wait_secs}");
        refused.error(429, "RATE_LIMITED");
    }
}
