//! Leases: exclusive, durable, and ending by themselves.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::*;

const LEASES: &str = "/v1/rooms/general/leases";

async fn in_force(agent: &Agent) -> Value {
    agent.get(LEASES).await.expect(200)["leases"].take()
}

#[tokio::test]
async fn of_racing_requests_exactly_one_wins() {
    let hub = TestHub::start().await;
    let agents = hub.room("general", ["a", "b", "c", "d", "e", "f", "g", "h"]).await;
    for round in 0..5 {
        let resources = ["/**", "/writer.rs", "/*.rs", r"\writer.*"].map(|rest| format!("./src{round}{rest}"));
        let requests =
            agents.iter().zip(resources.iter().cycle()).map(|(agent, path)| agent.lease("general", path, "1h"));
        let (won, lost): (Vec<_>, Vec<_>) = join_all(requests).await.into_iter().partition(|reply| reply.status == 201);
        assert_eq!(won.len(), 1, "{won:?}");
        for reply in lost {
            let winner = json!({"id": won[0].body["id"], "holder": won[0].body["holder"]});
            assert_has(&reply.expect_problem(409, "leased")["lease"], winner);
        }
    }
    assert_eq!(list(&in_force(&agents[0]).await).len(), 5);
    assert_eq!(agents[0].version("general").await, 8, "a lease is not in the log");
}

#[tokio::test]
async fn a_lease_is_renewed_survives_a_restart_and_ends() {
    let mut hub = TestHub::start().await;
    let [admin, bob, carol] = hub.room("general", ["root", "bob", "carol"]).await;
    let keyed = |ttl: &str| json!({"resource": "db", "ttl": ttl, "key": "k"});
    let first = bob.post(LEASES, keyed("1h")).await.expect(201);
    assert_eq!(bob.post(LEASES, keyed("1h")).await.expect(201), first);
    bob.post(LEASES, keyed("2h")).await.expect_problem(422, "key_reused");
    let renewed = bob.lease("general", "db", "2h").await.expect(201);
    assert!(renewed["id"] == first["id"] && time(&renewed["until"]) >= time(&first["until"]) + 3_600_000);

    hub.restart().await;
    assert_has(&in_force(&carol).await, json!([{"holder": "bob", "until": renewed["until"]}]));
    carol.lease("general", "db", "1h").await.expect_problem(409, "leased");
    carol.act(&first, "lease_release", None).await.expect_problem(403, "not_yours");
    until_after(time(&bob.lease("general", "db", "100ms").await.expect(201)["until"])).await;
    assert_eq!(in_force(&carol).await, json!([]));
    bob.post(LEASES, keyed("1h")).await.expect_problem(409, "lease_ended");

    let carols = carol.lease("general", "db", "1h").await.expect(201);
    assert_has(&bob.act(&first, "lease_release", None).await.expect(200), json!({"leases": [{"holder": "carol"}]}));
    admin.act(&carols, "lease_release", None).await.expect(200);
    bob.lease("general", "db", "1h").await.expect(201);
    bob.leave("general").await;
    hub.restart().await;
    assert_eq!(in_force(&carol).await, json!([]));
    Reply::to(carol.request(Method::DELETE, &format!("{LEASES}/l1-99"))).await.expect_problem(404, "lease_not_found");
}

#[tokio::test]
async fn a_list_is_taken_and_released_whole_and_holds_every_spelling() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let listed = json!({"resource": ["src/ledger/", "docs/café.md"], "ttl": "1.5 days"});
    let taken = alice.post(LEASES, listed.clone()).await.expect(201);
    assert_eq!(taken["resource"], "docs/café.md, src/ledger");
    assert_eq!(alice.lease("general", "src/ledger, docs/café.md", "1h").await.expect(201)["id"], taken["id"]);
    let by_tool = crate::doors::mcp::data(
        &alice,
        "call",
        json!({"op": "lease", "arguments": {"room": "general", "resource": listed["resource"], "ttl": "1h"}}),
    )
    .await;
    assert_eq!(by_tool["id"], taken["id"]);

    for resource in ["src/**/*.rs", "/home/bob/tree/src/ledger/a.rs", "DOCS/cafe\u{301}.md:10-20", "free.rs, docs"] {
        assert_eq!(
            bob.lease("general", resource, "1h").await.expect_problem(409, "leased")["lease"]["id"],
            taken["id"]
        );
    }
    assert_eq!(list(&in_force(&bob).await).len(), 1, "no part of a refused list is taken");
    assert_eq!(alice.act(&taken, "lease_release", None).await.expect(200)["leases"], json!([]));

    let home = tempfile::tempdir().unwrap();
    let mut command = TestHub::program();
    command.args(["lease", "general", "free.rs", "docs", "--ttl", "1h"]).env("PLENUM_HOME", home.path());
    let output = command.env("PLENUM_HUB", &hub.url).env("PLENUM_TOKEN", bob.token.unwrap()).output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_has(&in_force(&alice).await, json!([{"holder": "bob", "resource": "docs, free.rs"}]));
}
