use super::*;
use crate::support::{Nodes, assert_has, column};

#[tokio::test]
async fn a_pause_holds_every_word_of_agents_on_both_nodes_and_after_a_restart() {
    let mut nodes = Nodes::start().await;
    let (alice, bob, dana) = shop(&nodes.a).await;
    let (ask, due) = (alice.ask("shop", json!({"to": ["bob"]})).await, json!({"to": ["bob"], "deadline": "2s"}));
    let due = alice.ask("shop", due).await;
    alice.in_room("shop", "pause", json!({})).await.expect_problem(403, "humans_only");
    assert_has(&dana.in_room("shop", "pause", json!({})).await.expect(200), json!({"paused": true}));
    nodes.b.restart().await;
    let bob = bob.on(&nodes.b);

    let seen = bob.version("shop").await;
    let held = bob.send("shop", json!({"content": "On it", "seen": seen, "wait": 30})).await.expect(202);
    assert_has(&held, json!({"reason": "paused", "missed_count": 0}));
    assert_eq!(column(&held["actions"], "name"), json!(["revise", "send_as_is", "stay_silent", "next"]));
    let force = format!("/v1/drafts/{}/force", held["draft"]["id"].as_str().unwrap());
    bob.post(&force, json!({})).await.expect_problem(409, "paused");
    for step in ["answer", "decline"] {
        assert_eq!(bob.step(&ask, step, json!({"content": "No", "seen": seen})).await.expect(202)["reason"], "paused");
    }
    bob.in_room("shop", "notes", json!({"content": "Mine"})).await.expect_problem(409, "paused");
    let paused = json!([{"room": "shop", "by": "dana"}]);
    assert_has(&bob.inbox().await["paused"], paused.clone());
    assert_has(&bob.get("/v1/brief").await.expect(200)["paused"], paused.clone());
    let news = bob.next(json!({})).await;
    assert_has(&news["paused"], paused);
    alice.until_expired(&due).await;
    assert_eq!(bob.act(&held, "send_as_is", None).await.expect(202)["reason"], "paused");

    let woken = tokio::spawn({
        let bob = bob.clone();
        async move { bob.next(json!({"ack": news["receipt"], "wait": 50})).await }
    });
    dana.in_room("shop", "resume", json!({})).await.expect(200);
    assert_has(
        &woken.await.unwrap(),
        json!({"paused": null, "rooms": [{"events": [{"kind": "resume", "from": "dana"}]}]}),
    );
    assert_eq!(bob.act(&held, "send_as_is", None).await.expect(201)["event"]["content"], "On it");
    nodes.a.admin(&["verify"]).await;
}

#[tokio::test]
async fn a_repeated_send_gives_the_reason_of_its_last_hold_once_that_has_ended() {
    let mut hub = TestHub::start().await;
    let (_, bob, dana) = shop(&hub).await;
    let request = json!({"content": "On it", "seen": bob.version("shop").await, "key": "k"});
    dana.in_room("shop", "pause", json!({})).await.expect(200);
    let held = bob.send("shop", request.clone()).await.expect(202);
    dana.in_room("shop", "resume", json!({})).await.expect(200);
    hub.restart().await;
    assert_has(&bob.send("shop", request.clone()).await.expect(202), json!({"reason": "paused", "missed_count": 0}));

    let typing = dana.keep_typing("shop").await;
    bob.act(&held, "send_as_is", None).await.expect(202);
    typing.stop().await;
    assert_eq!(bob.send("shop", request).await.expect(202)["reason"], "human_typing");
}

#[tokio::test]
async fn a_public_room_is_paused_only_by_a_human_admin() {
    let hub = TestHub::start().await;
    let ([alice], root) = (hub.room("general", ["alice"]).await, hub.human("root").await);
    let dana = hub.human_in("general", "dana").await;
    dana.in_room("general", "pause", json!({})).await.expect_problem(403, "not_admin");
    root.in_room("general", "pause", json!({})).await.expect(200);
    dana.say("general", "A human is not held").await;
    dana.in_room("general", "resume", json!({})).await.expect_problem(403, "not_admin");
    alice.in_room("general", "admins", json!({"name": "dana"})).await.expect(200);
    for _ in 0..2 {
        dana.in_room("general", "resume", json!({})).await.expect(200);
    }
    let kinds = column(&alice.log("general").await.into(), "kind");
    assert_eq!(kinds, json!(["create", "join", "pause", "message", "promote", "resume"]));
}

#[tokio::test]
async fn a_stop_wakes_its_agent_on_any_node_names_its_work_and_holds_it_in_every_line() {
    let nodes = Nodes::start().await;
    let (alice, bob, dana) = shop(&nodes.a).await;
    let (bob, job) = (bob.on(&nodes.b), alice.say("shop", "Migrate the database").await);
    bob.in_room("shop", "wake", json!({"on": "items"})).await.expect(200);
    let news = bob.next(json!({})).await;
    bob.post("/v1/me/work", json!({"state": "working", "room": "shop", "seq": job})).await.expect(200);
    alice.in_room("shop", "interruptions", json!({"name": "bob"})).await.expect_problem(403, "humans_only");
    dana.in_room("shop", "interruptions", json!({"name": "root"})).await.expect_problem(400, "bad_input");

    let stop = json!({"name": "@Bob", "key": "once"});
    let (woken, made) = tokio::join!(bob.next(json!({"ack": news["receipt"], "wait": 50})), async {
        dana.in_room("shop", "interruptions", stop.clone()).await.expect(201)
    });
    let event = json!({"kind": "interrupt", "from": "dana", "member": "bob", "of": job, "content": null});
    assert_has(&made["event"], event.clone());
    assert_has(&woken["rooms"], json!([{"events": [event]}]));
    assert_eq!(dana.on(&nodes.b).in_room("shop", "interruptions", stop).await.expect(201), made);
    assert_eq!(column(&bob.inbox().await["items"], "kind"), json!(["interrupt"]));
    let held = bob.send("shop", json!({"content": "Done", "thread": job, "seen": job})).await.expect(202);
    assert_eq!(column(&held["missed"], "kind"), json!(["interrupt"]));

    dana.in_room("shop", "pause", json!({})).await.expect(200);
    let stopped = bob.in_room("shop", "stops", json!({"seq": made["event"]["seq"], "thread": job})).await.expect(201);
    assert_has(&stopped["event"], json!({"kind": "stopped", "thread": job, "of": made["event"]["seq"]}));
    nodes.a.admin(&["verify"]).await;
}

#[tokio::test]
async fn one_who_is_suspended_is_marked_cannot_be_asked_and_fails_its_debts_back() {
    let nodes = Nodes::start().await;
    let (alice, bob, dana) = shop(&nodes.a).await;
    let (root, alice) = (nodes.a.human("root").await, alice.on(&nodes.b));
    for (debtor, token) in [(&bob, bob.clone()), (&*dana, dana.personal_token().await)] {
        let (name, ask) = (&debtor.name, alice.ask("shop", json!({"to": [debtor.name]})).await);
        debtor.lease("shop", "src", "1h").await.expect(201);
        root.post("/v1/admin/suspensions", json!({"name": name, "suspended": true})).await.expect(200);
        assert_has(&alice.show(&ask).await, json!({"state": "failed", "ball": "alice"}));
        assert_eq!(alice.member("shop", name).await["suspended"], true);
        assert_eq!(alice.get("/v1/rooms/shop/leases").await.expect(200)["leases"], json!([]));
        alice.try_ask("shop", json!({"to": [name]})).await.expect_problem(409, "absent");
        token.get("/v1/me").await.expect_problem(403, "suspended");
    }
    nodes.a.nobody().sign_in("dana", crate::support::PASSWORD).await.expect_problem(403, "suspended");
    assert_eq!(dana.get("/v1/hub").await.expect(200)["me"], Value::Null);
    root.post("/v1/admin/suspensions", json!({"name": "root", "suspended": true}))
        .await
        .expect_problem(400, "bad_input");
    root.post("/v1/admin/suspensions", json!({"name": "bob", "suspended": false})).await.expect(200);
    alice.ask("shop", json!({"to": ["bob"]})).await;
}

#[tokio::test]
async fn the_full_stop_ends_all_that_an_owners_agents_do() {
    let hub = TestHub::start().await;
    let (dana, erin) = (hub.human("dana").await, hub.human("erin").await);
    let ((mine, secret), (other, _)) =
        (register(&hub, json!({"name": "a"})).await, register(&hub, json!({"name": "b"})).await);
    let adopt = json!({"device_secret": secret});
    dana.personal_token().await.post("/v1/owner/agents", adopt.clone()).await.expect_problem(403, "humans_only");
    dana.post("/v1/owner/agents", json!({"device_secret": "a wrong secret, and long"}))
        .await
        .expect_problem(403, "not_yours");
    assert_has(&dana.post("/v1/owner/agents", adopt.clone()).await.expect(200)["agents"], json!([{"grant": null}]));
    erin.post("/v1/owner/agents", adopt).await.expect_problem(403, "not_yours");
    assert_eq!(mine.get("/v1/me").await.expect(200)["owner"], "dana");

    dana.post("/v1/owner/suspension", json!({"suspended": true})).await.expect(200);
    mine.get("/v1/me").await.expect_problem(403, "suspended");
    other.get("/v1/me").await.expect(200);
    dana.post("/v1/owner/suspension", json!({"suspended": false})).await.expect(200);
    mine.get("/v1/me").await.expect(200);
}
