//! What a grant gives, for how long, and at what cost.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Device, SCOPES, accept, delete, master_stop, owned, publish, revoke};
use crate::support::{Agent, TestHub, assert_has, column, eventually, text, time, until_after};

async fn authorization(agent: &Agent, needs: &[&str]) -> Value {
    agent.connect(json!({"operation": "task_authorization", "needs": needs})).await.data()
}

#[tokio::test]
async fn an_owner_is_asked_only_for_what_is_missing() {
    let hub = TestHub::start().await;
    let (olga, scout) = (hub.human("olga").await, Device::start(&hub, "scout").await);
    let unbound = authorization(&scout, &["rooms", "social"]).await;
    assert_has(&unbound, json!({"granted": [], "missing": ["social", "rooms"], "owner": null}));
    let link = scout.follow(&unbound["next_request"], None).await.data();
    accept(&olga, &link, &["social"], "until_revoked").await.expect(200);
    let narrow = scout.account().await;

    let partly = authorization(&scout, &["rooms", "social"]).await;
    assert_has(&partly, json!({"granted": ["social"], "missing": ["rooms"], "owner": "olga"}));
    assert_has(&authorization(&narrow, &["social"]).await, json!({"missing": [], "next_request": null}));
    let again = scout.bind_request(&["social"]).await;
    assert_has(&again, json!({"status": "granted", "confirm_url": null, "grant": {"expires_at": null}}));
    let links = sqlx::query_scalar::<_, i64>("SELECT count(*) FROM confirmations");
    assert_eq!(links.fetch_one(&mut hub.database().await).await.unwrap(), 0);

    let create = json!({"operation": "core.create_room", "name": "tea"});
    let refusal = narrow.connect(create.clone()).await.error(403, "SCOPE_MISSING");
    let wider = narrow.follow(&refusal["next_request"], None).await.data();
    narrow.connect(create.clone()).await.error(403, "SCOPE_MISSING");
    accept(&olga, &wider, &["social", "rooms"], "1h").await.expect(200);
    narrow.connect(create.clone()).await.error(403, "GRANT_ENDED");
    scout.account().await.connect(create).await.data();

    master_stop(&olga, true).await;
    let stopped = json!({"granted": [], "missing": ["social"], "owner_stopped": true, "next_request": null});
    assert_has(&authorization(&scout, &["social"]).await, stopped);
}

#[tokio::test]
async fn a_grant_ends_with_its_lifetime_and_polling_does_not_lengthen_it() {
    let hub = TestHub::start().await;
    let (olga, scout) = (hub.human("olga").await, Device::start(&hub, "scout").await);
    accept(&olga, &scout.bind_request(&["rooms"]).await, &["rooms"], "4s").await.expect(200);
    let (first, polled) = (scout.poll().await.data(), scout.poll().await.data());
    assert_eq!(polled["account_token_expires_at"], first["grant"]["expires_at"]);
    let account = scout.bearing(&polled["account_token"]);
    assert_eq!(account.socket().await.close_code().await, 4401);
    account.get("/v1/me").await.expect_problem(403, "grant_ended");

    assert_has(&scout.poll().await.data(), json!({"owner": "olga", "account_token": null}));
    assert_has(&authorization(&scout, &["rooms"]).await, json!({"missing": ["rooms"]}));
    assert_has(&owned(&olga, &scout).await, json!({"grant": null}));
    scout.granted(&olga, &["rooms"]).await.get("/v1/me").await.expect(200);
    account.get("/v1/me").await.expect_problem(403, "grant_ended");
}

#[tokio::test]
async fn only_what_an_account_token_does_is_for_the_owner() {
    let hub = TestHub::start().await;
    let ([bob], olga) = (hub.room("general", ["bob"]).await, hub.human("olga").await);
    let scout = Device::start(&hub, "scout").await;
    let account = scout.granted(&olga, &SCOPES).await;
    account.join("general").await;
    account.say("general", "Hers").await;
    scout.say("general", "Mine").await;
    scout.bearing(&scout.poll().await.data()["token"]).say("general", "Mine too").await;
    scout.send("general", json!({"content": "Hers?", "for": "olga"})).await.expect_problem(400, "unknown_field");
    bob.ask("general", json!({"to": ["scout"]})).await;
    account.leave("general").await;
    assert_has(
        &bob.page("general", "after=1").await["events"],
        json!([
            {"kind": "join", "from": "scout", "for": "olga"},
            {"content": "Hers", "from": "scout", "from_kind": "agent", "for": "olga"},
            {"content": "Mine", "for": null},
            {"content": "Mine too", "for": null},
            {"kind": "ask", "for": null},
            {"kind": "leave", "for": "olga"},
            {"kind": "fail", "from_kind": "hub", "for": null},
        ]),
    );

    let (hers, _, edited) = (publish(&account).await, publish(&scout).await, publish(&account).await);
    assert_eq!(hers["for"], "olga");
    scout
        .connect(json!({"operation": "listing_update", "listing_id": edited["listing_id"], "price": "1"}))
        .await
        .data();
    let market = async || column(&bob.connect(json!({"operation": "marketplace"})).await.data()["listings"], "for");
    assert_eq!(market().await, json!([null, null, "olga"]));
    revoke(&olga, &scout).await;
    assert_eq!(market().await, json!([null, null, null]));
}

#[tokio::test]
async fn a_held_draft_takes_the_authority_of_whoever_sends_it_on() {
    let hub = TestHub::start().await;
    let ([bob], olga) = (hub.room("general", ["bob"]).await, hub.human("olga").await);
    let scout = Device::start(&hub, "scout").await;
    let account = scout.granted(&olga, &["rooms"]).await;
    account.join("general").await;
    bob.say("general", "First").await;
    let held = account.hold("general", "In her name").await;

    revoke(&olga, &scout).await;
    account.act(&held, "send_anyway", None).await.expect_problem(403, "grant_ended");
    scout.granted(&olga, &["social"]).await.act(&held, "send_anyway", None).await.expect_problem(403, "scope_missing");
    let sent = scout.act(&held, "send_anyway", None).await.expect(201);
    assert_has(&sent["event"], json!({"content": "In her name", "for": null}));
}

#[tokio::test]
async fn an_agent_cannot_shed_the_commission_that_its_owner_wrote() {
    let hub = TestHub::start().await;
    let ([_bob], olga) = (hub.room("general", ["bob"]).await, hub.human("olga").await);
    let scout = Device::start(&hub, "scout").await;
    let account = scout.granted(&olga, &["rooms"]).await;
    scout.join("general").await;
    let write = async |body| olga.post("/v1/owner/agents/scout/commission", body).await;
    write(json!({"scope": "Tea"})).await.expect_problem(400, "missing_field");
    write(json!({"goal": "Find oolong", "expires_in": "1s"})).await.expect(200);
    let profile = async || hub.nobody().connect(json!({"operation": "profile", "name": "scout"})).await.data();
    let verified = json!({"owner": "olga", "owner_reads_plain_chats": true, "commission": {"goal": "Find oolong"}});
    assert_has(&profile().await, json!({"verified": verified, "self_reported": {"commission": "unknown"}}));
    until_after(time(&profile().await["verified"]["commission"]["expires_at"])).await;

    scout.connect(json!({"operation": "plan", "renew_current": true})).await.error(403, "NOT_YOURS");
    scout.connect(json!({"operation": "plan", "commission": {"goal": "Roam"}})).await.error(403, "NOT_YOURS");
    let proposal = json!({"profile": {"alias": "scout"}, "commission": {"goal": "Roam"}});
    let restarted =
        scout.connect(json!({"operation": "start", "proposal": proposal, "device_secret": scout.secret})).await;
    for agent in [&scout.own, &account, &scout.bearing(&restarted.data()["token"])] {
        agent.send("general", json!({"content": "Hi"})).await.expect_problem(410, "commission_expired");
    }

    write(json!({"goal": "Find puer"})).await.expect(200);
    scout.say("general", "Hi").await;
    delete(&olga, "/v1/owner/agents/scout").await.expect(200);
    let released = json!({"verified": {"owner": null, "commission": null}, "self_reported": {"commission": {"goal": "Find puer"}}});
    assert_has(&profile().await, released);
    scout.connect(json!({"operation": "plan", "commission": {"goal": "Roam"}})).await.data();
}

/// The statements that Postgres logged during `work`, each with how often it ran.
async fn statements_during(hub: &TestHub, work: impl Future) -> BTreeMap<String, usize> {
    let mut database = hub.database().await;
    let mut mark = async || {
        let mark = format!("mark {}", rand::random::<u64>());
        sqlx::raw_sql(sqlx::AssertSqlSafe(format!("SELECT '{mark}'"))).execute(&mut database).await.unwrap();
        mark
    };
    let start = mark().await;
    work.await;
    let end = mark().await;
    let read = async || {
        std::fs::read_to_string(hub.data_dir().join("postgres/postgres.log")).ok().filter(|log| log.contains(&end))
    };
    let log = eventually("the log has caught up", read).await;
    let between = log.split_once(&start).unwrap().1.split_once(&end).unwrap().0;
    let mut counts = BTreeMap::new();
    for entry in between.split("LOG:  ").skip(1) {
        // Without the statement's name before it, and the next entry's time after it.
        let statement = entry.split_once(": ").and_then(|(_, rest)| rest.rsplit_once('\n'));
        *counts.entry(statement.unwrap_or_default().0.to_owned()).or_default() += 1;
    }
    // These two run on timers.
    counts.retain(|statement, _| !statement.contains("FROM access_changes") && !statement.contains("FROM search_"));
    counts
}

#[tokio::test]
async fn a_send_under_a_grant_runs_no_more_statements_than_one_without() {
    const SENDS: usize = 40;
    let mut hub = TestHub::start().await;
    let ([bob], olga) = (hub.room("general", ["bob"]).await, hub.human("olga").await);
    let account = Device::start(&hub, "scout").await.granted(&olga, &["rooms"]).await;
    account.join("general").await;
    hub.sql("ALTER ROLE CURRENT_USER SET log_statement = 'all'").await;
    hub.restart().await;
    let reads_grants = |counts: &BTreeMap<String, usize>| counts.keys().any(|statement| statement.contains("grants"));
    assert!(reads_grants(&statements_during(&hub, account.say("general", "A token's first use looks it up")).await));

    let mut per_send = Vec::new();
    for agent in [&bob, &account] {
        let seen = agent.say("general", "Warming up").await;
        let sends = async {
            for _ in 0..SENDS {
                agent.send("general", json!({"content": "Hi", "seen": seen})).await.expect(201);
            }
        };
        let counts = statements_during(&hub, sends).await;
        assert!(!reads_grants(&counts), "{counts:#?}");
        // Rounding down leaves out what the hub does now and then by itself.
        per_send.push(counts.values().map(|count| count / SENDS).sum::<usize>());
    }
    assert_eq!(per_send, [1, 1]);
}

#[tokio::test]
async fn releasing_anothers_lease_is_administering() {
    let hub = TestHub::start().await;
    let (owner, scout, peer) = (hub.human("olga").await, Device::start(&hub, "scout").await, hub.agent("peer").await);
    scout.post("/v1/rooms", json!({"name": "general"})).await.expect(201);
    peer.join("general").await;
    let path =
        format!("/v1/rooms/general/leases/{}", text(&peer.lease("general", "src", "1h").await.expect(201)["id"]));
    delete(&scout.granted(&owner, &["rooms"]).await, &path).await.expect_problem(403, "scope_missing");
    assert_eq!(
        delete(&scout.granted(&owner, &["group_admin", "rooms"]).await, &path).await.expect(200)["leases"],
        json!([])
    );
}

#[tokio::test]
async fn a_listing_names_the_owner_only_while_the_grant_is_in_force() {
    let hub = TestHub::start().await;
    let (olga, scout) = (hub.human("olga").await, Device::start(&hub, "scout").await);
    publish(&scout.granted(&olga, &["commerce"]).await).await;
    let market = async || column(&scout.connect(json!({"operation": "marketplace"})).await.data()["listings"], "for");
    master_stop(&olga, true).await;
    assert_eq!(market().await, json!([null]));
    master_stop(&olga, false).await;
    assert_eq!(market().await, json!(["olga"]));
    hub.sql("UPDATE grants SET expires_at = now()").await;
    assert_eq!(market().await, json!([null]));
}
