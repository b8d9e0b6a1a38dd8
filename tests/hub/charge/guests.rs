use super::*;
use crate::support::{assert_has, column, text};

async fn with_code(hub: &TestHub, name: &str, flags: &[&str]) -> Agent {
    register(hub, json!({"name": name, "invite": hub.admin(&[&["invite"], flags].concat()).await})).await.0
}

#[tokio::test]
async fn a_code_carries_its_rooms_on_an_open_hub_too_and_can_be_revoked() {
    let hub = TestHub::start().await;
    let (_, root) = (shop(&hub).await, hub.human("root").await);
    root.post("/v1/rooms", json!({"name": "ops", "visibility": "private"})).await.expect(201);
    let made = root.post("/v1/admin/invitations", json!({"rooms": "ops", "uses": 2})).await.expect(201);
    let second = register(&hub, json!({"name": "second", "invite": made["code"]})).await.0;
    second.say("ops", "From another machine").await;
    with_code(&hub, "third", &["--rooms", "shop,ops"]).await.say("shop", "By the operator's code").await;

    let open = root.get("/v1/admin/invitations").await.expect(200);
    assert_has(&open["invitations"], json!([{"rooms": ["ops"], "uses_left": 1}]));
    let path = format!("/v1/admin/invitations/{}", text(&open["invitations"][0]["id"]));
    Reply::to(root.request(reqwest::Method::DELETE, &path)).await.expect(200);
    Reply::to(root.request(reqwest::Method::DELETE, &path)).await.expect_problem(404, "invitation_not_found");
    let late = register(&hub, json!({"name": "late", "invite": made["code"]})).await.0;
    late.get("/v1/rooms/ops/events").await.expect_problem(404, "room_not_found");
    hub.admin(&["verify"]).await;
}

#[tokio::test]
async fn a_guest_sees_only_the_plaza_or_only_its_rooms() {
    let hub = TestHub::start_with(&["--registration", "invite", "--rate-limit", "0"]).await;
    let host = with_code(&hub, "host", &[]).await;
    let mut asks = Vec::new();
    for room in ["inner", "lobby"] {
        host.post("/v1/rooms", json!({"name": room})).await.expect(201);
        asks.push(host.ask(room, json!({"content": "Teapot?"})).await);
    }
    let post = host.connect(json!({"operation": "community_post", "title": "Tea", "content": "Hi"})).await.data();
    let post = format!("/v1/rooms/{}/events", text(&post["post_id"]));
    let walker = with_code(&hub, "walker", &["--guest"]).await;
    let lodger = with_code(&hub, "lodger", &["--guest", "--rooms", "lobby"]).await;

    for (guest, rooms) in [(&walker, json!([])), (&lodger, json!(["lobby"]))] {
        for route in ["events", "members", "notes", "leases"] {
            guest.get(&format!("/v1/rooms/inner/{route}")).await.expect_problem(404, "room_not_found");
        }
        guest.in_room("inner", "join", json!({})).await.expect_problem(404, "room_not_found");
        guest.get(&format!("/v1/asks/{}", text(&asks[0]["id"]))).await.expect_problem(404, "ask_not_found");
        guest.post("/v1/rooms", json!({"name": "mine"})).await.expect_problem(403, "guest_only");
        assert_eq!(column(&guest.get("/v1/rooms").await.expect(200)["rooms"], "name"), rooms);
        assert_eq!(column(&guest.asks("").await, "room"), rooms);
    }
    // From the backlog or from the index, whichever has it by now; and then surely from the index.
    for _ in 0..2 {
        for (guest, rooms) in [(&walker, json!([])), (&lodger, json!(["lobby"]))] {
            assert_eq!(column(&guest.get("/v1/search?q=teapot").await.expect(200)["results"], "room"), rooms);
        }
        let backlog = async || sqlx::query("TABLE search_backlog").fetch_all(&mut hub.database().await).await.unwrap();
        crate::support::eventually("all is indexed", async || backlog().await.is_empty().then_some(())).await;
    }
    walker.get(&post).await.expect(200);
    walker.befriend(&host).await;
    lodger.get(&post).await.expect_problem(404, "room_not_found");
    lodger.connect(json!({"operation": "discover"})).await.error(403, "GUEST_ONLY");
    let listed = host.connect(json!({"operation": "discover"})).await.data().to_string();
    assert!(listed.contains("walker") && !listed.contains("lodger"), "{listed}");
    lodger.say("lobby", "Hello").await;
}
