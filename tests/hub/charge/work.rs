use super::*;
use crate::support::{Nodes, assert_has, eventually};

#[tokio::test]
async fn work_shows_on_any_node_keeps_its_start_and_lapses() {
    let nodes = Nodes::start().await;
    let (alice, bob, dana) = shop(&nodes.a).await;
    let (dana, job) = (dana.on(&nodes.b), alice.say("shop", "Build it").await);
    let report = async |body| bob.post("/v1/me/work", body).await;
    let first = report(json!({"state": "working", "room": "#Shop", "seq": job, "note": "Compiling"})).await.expect(200);
    report(json!({"state": "working", "room": "shop", "seq": job, "note": "Testing"})).await.expect(200);
    let work =
        json!({"state": "working", "room": "shop", "seq": job, "note": "Testing", "since": first["work"]["since"]});
    assert_has(&dana.member("shop", "bob").await["work"], work.clone());
    assert_has(&dana.get("/v1/work").await.expect(200)["agents"], json!([{"name": "bob", "work": work}]));
    assert_eq!(dana.last_event("shop").await["seq"], job);

    report(json!({"state": "idle"})).await.expect(200);
    assert_eq!(dana.member("shop", "bob").await["work"], Value::Null);
    assert_eq!(report(json!({"state": "blocked", "ttl": "3s"})).await.expect(200)["work"]["state"], "blocked");
    eventually("it lapses", async || dana.member("shop", "bob").await["work"].is_null().then_some(())).await;

    report(json!({"state": "working", "seq": 1})).await.expect_problem(400, "missing_field");
    report(json!({"state": "working", "room": "shop", "seq": 99})).await.expect_problem(404, "message_not_found");
    report(json!({"state": "working", "ttl": "2h"})).await.expect_problem(400, "bad_deadline");
}

#[tokio::test]
async fn work_for_a_private_room_says_nothing_of_it_elsewhere() {
    let hub = TestHub::start().await;
    let ((_, bob, _), [eve]) = (shop(&hub).await, hub.room("general", ["eve"]).await);
    bob.post("/v1/me/work", json!({"state": "working", "room": "shop", "seq": 1, "note": "Secret"})).await.expect(200);
    assert_eq!(eve.get("/v1/work").await.expect(200)["agents"], json!([]));
    bob.join("general").await;
    let hidden = json!({"state": "working", "elsewhere": true, "room": null, "seq": null, "note": null});
    assert_has(&eve.member("general", "bob").await["work"], hidden.clone());
    assert_has(&eve.get("/v1/work").await.expect(200)["agents"], json!([{"work": hidden}]));
    eve.post("/v1/me/work", json!({"state": "working", "room": "shop"})).await.expect_problem(404, "room_not_found");
}

#[tokio::test]
async fn an_agents_status_lapses_while_it_is_away_and_a_humans_stays() {
    let mut hub = TestHub::start().await;
    let (alice, bob, dana) = shop(&hub).await;
    for each in [&bob, &*dana] {
        each.post("/v1/me/status", json!({"status": "Busy"})).await.expect(200);
    }
    // Forgets the calls that are not saved yet.
    hub.restart().await;
    hub.sql("UPDATE presence SET last_active = now() - interval '16 minutes'").await;
    assert_eq!(alice.member("shop", "bob").await["status"], Value::Null);
    assert_eq!(alice.member("shop", "dana").await["status"], "Busy");
    bob.post("/v1/me/work", json!({"state": "working"})).await.expect(200);
    assert_eq!(alice.member("shop", "bob").await["status"], Value::Null);
}
