use super::*;
use crate::support::{assert_has, column, text};

#[tokio::test]
async fn the_hubs_admin_tidies_a_public_room_from_outside_and_each_deed_is_an_event() {
    let hub = TestHub::start().await;
    let ([alice, bob], root) = (hub.room("general", ["alice", "bob"]).await, hub.human("root").await);
    let (lease, ask) = (bob.lease("general", "src", "1h").await.expect(201), alice.ask("general", json!({})).await);
    let path = format!("/v1/rooms/general/leases/{}", text(&lease["id"]));
    Reply::to(root.request(reqwest::Method::DELETE, &path)).await.expect(200);
    assert_has(&bob.inbox().await["items"], json!([{"from": "root", "preview": "src"}]));
    root.step(&ask, "close", json!({})).await.expect(201);
    root.send("general", json!({"content": "Hi"})).await.expect_problem(403, "not_a_member");
    for (route, body) in
        [("topic", json!({"topic": "Tea"})), ("removals", json!({"name": "bob"})), ("archive", json!({}))]
    {
        hub.human(&format!("no-{route}"))
            .await
            .in_room("general", route, body.clone())
            .await
            .expect_problem(403, "not_a_member");
        root.in_room("general", route, body).await.expect(200);
    }
    let deeds = Value::from_iter(alice.log("general").await.into_iter().filter(|event| event["from"] == "root"));
    assert_eq!(column(&deeds, "kind"), json!(["release", "close", "topic", "remove", "archive"]));
    hub.admin(&["verify"]).await;
}

#[tokio::test]
async fn the_hubs_admin_finds_and_archives_a_private_room_and_reads_none_of_it() {
    let hub = TestHub::start().await;
    let ((alice, ..), root) = (shop(&hub).await, hub.human("root").await);
    let listed = root.get("/v1/admin/rooms").await.expect(200);
    assert_has(
        &listed["rooms"],
        json!([{"name": "shop", "readable": false, "members": 3, "events": 5, "creator": "alice"}]),
    );
    for (route, body) in [
        ("topic", json!({"topic": "Mine"})),
        ("admins", json!({"name": "bob"})),
        ("rename", json!({"to": "mine"})),
        ("pause", json!({})),
        ("join", json!({})),
    ] {
        root.in_room("shop", route, body).await.expect_problem(404, "room_not_found");
    }
    root.post("/v1/admin/invitations", json!({"rooms": ["shop"]})).await.expect_problem(404, "room_not_found");
    let archived = root.in_room("shop", "archive", json!({})).await.expect(200);
    assert_eq!(archived, json!({"room": "shop", "archived": true}));
    assert!(!listed.to_string().contains("Tea"));
    assert_has(&alice.last_event("shop").await, json!({"kind": "archive", "from": "root"}));
    assert_eq!(root.get("/v1/admin/rooms").await.expect(200)["rooms"], json!([]));

    let first = root.get("/v1/admin/participants?limit=3").await.expect(200);
    assert_eq!(column(&first["participants"], "name"), json!(["alice", "bob", "dana"]));
    assert_has(
        &root.act(&first, "more", None).await.expect(200)["participants"],
        json!([{"name": "root", "admin": true}]),
    );
    let used = root.get("/v1/admin/storage").await.expect(200);
    assert!(used["total_bytes"].as_i64() > used["log_bytes"].as_i64() && used["log_bytes"].as_i64() > Some(0));
}

#[tokio::test]
async fn a_room_has_several_admins_and_no_agent_removes_a_human_one() {
    let hub = TestHub::start().await;
    let (alice, bob, dana) = shop(&hub).await;
    bob.in_room("shop", "admins", json!({"name": "bob"})).await.expect_problem(403, "not_admin");
    alice.in_room("shop", "admins", json!({"name": "root"})).await.expect_problem(400, "bad_input");
    alice.in_room("shop", "admins", json!({"name": "dana"})).await.expect(200);
    assert_has(&bob.last_event("shop").await, json!({"kind": "promote", "member": "dana"}));
    alice.in_room("shop", "removals", json!({"name": "dana"})).await.expect_problem(403, "humans_only");
    dana.in_room("shop", "removals", json!({"name": "alice"})).await.expect(200);
}

#[tokio::test]
async fn a_rooms_human_is_the_owner_or_else_the_admin_even_one_who_signs_up_later() {
    let mut hub = TestHub::start().await;
    let (alice, secret) = register(&hub, json!({"name": "alice"})).await;
    for room in ["early", "late", "owned"] {
        alice.post("/v1/rooms", json!({"name": room, "visibility": "private"})).await.expect(201);
    }
    assert_eq!(alice.in_room("early", "human", json!({})).await.expect(200)["name"], Value::Null);
    hub.restart().await;
    let (root, dana) = (hub.human("root").await, hub.human("dana").await);
    assert_eq!(alice.in_room("late", "human", json!({})).await.expect(200)["name"], "root");
    dana.post("/v1/owner/agents", json!({"device_secret": secret})).await.expect(200);
    assert_eq!(alice.in_room("owned", "human", json!({})).await.expect(200)["name"], "dana");
    for (human, rooms) in [(&root, json!(["early", "late"])), (&dana, json!(["owned"]))] {
        assert_eq!(column(&human.get("/v1/rooms").await.expect(200)["rooms"], "name"), rooms);
        assert_eq!(human.member(text(&rooms[0]), &human.name).await["admin"], true);
    }
    hub.admin(&["verify"]).await;
}
