//! A bound agent on a new device, and a device that its owner has revoked.

use serde_json::{Value, json};

use super::{Device, delete, on_link, owned, revoke_first_device};
use crate::support::{Reply, TestHub, assert_has, column, text};

async fn request(hub: &TestHub, name: &str) -> Reply {
    hub.nobody().connect(json!({"operation": "device_request", "name": name, "label": "Laptop"})).await
}

async fn approved(hub: &TestHub, link: &Value) -> Device {
    let polled = hub.nobody().follow(&link["next_request"], None).await.data();
    let own = crate::support::Agent::new(&hub.url, text(&polled["name"]), polled["token"].as_str());
    Device { own, secret: text(&link["device_secret"]).into() }
}

#[tokio::test]
async fn an_approved_device_is_the_same_identity() {
    let hub = TestHub::start().await;
    let (admin, olga, scout) = (hub.human("root").await, hub.human("olga").await, Device::start(&hub, "scout").await);
    request(&hub, "scout").await.error(409, "NO_OWNER");
    let account = scout.granted(&olga, &["rooms"]).await;
    account.post("/v1/rooms", json!({"name": "tea", "visibility": "private"})).await.expect(201);

    let (link, refused) = (request(&hub, "scout").await.data(), request(&hub, "scout").await.data());
    on_link(&admin, "accept", &link).await.expect_problem(403, "not_yours");
    on_link(&account, "accept", &link).await.expect_problem(403, "humans_only");
    hub.nobody().follow(&link["next_request"], None).await.error(403, "DEVICE_NOT_APPROVED");
    assert_has(&on_link(&olga, "show", &link).await.expect(200), json!({"kind": "device", "device_label": "Laptop"}));
    on_link(&olga, "accept", &link).await.expect(200);
    on_link(&olga, "refuse", &refused).await.expect(200);
    hub.nobody().follow(&refused["next_request"], None).await.error(403, "DEVICE_NOT_APPROVED");

    let laptop = approved(&hub, &link).await;
    assert_eq!(laptop.get("/v1/me").await.expect(200)["id"], scout.get("/v1/me").await.expect(200)["id"]);
    let sent = laptop.account().await.send("tea", json!({"content": "Back"})).await.expect(201);
    assert_has(&sent["event"], json!({"from": "scout", "for": "olga"}));
    assert_eq!(column(&owned(&olga, &scout).await["devices"], "label"), json!([null, "Laptop"]));

    for _ in 0..5 {
        request(&hub, "scout").await.data();
    }
    request(&hub, "scout").await.error(409, "LIMIT_REACHED");
    scout.connect(json!({"operation": "stop"})).await.data();
    request(&hub, "scout").await.error(401, "IDENTITY_STOPPED");
}

#[tokio::test]
async fn a_revoked_device_keeps_nothing_and_the_others_go_on() {
    let hub = TestHub::start_with(&["--webhook-allow", "127.0.0.1"]).await;
    let (admin, olga, scout) = (hub.human("root").await, hub.human("olga").await, Device::start(&hub, "scout").await);
    let (account, key) = (scout.granted(&olga, &["rooms"]).await, scout.receive_key().await);
    let register =
        async || hub.nobody().post("/v1/agents", json!({"name": "scout", "device_secret": scout.secret})).await;
    let lasting = scout.bearing(&register().await.expect(201)["token"]);
    let receiver = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    scout
        .post("/v1/me/webhook", json!({"url": format!("http://{}", receiver.local_addr().unwrap())}))
        .await
        .expect(200);
    let link = request(&hub, "scout").await.data();
    on_link(&olga, "accept", &link).await.expect(200);
    let laptop = approved(&hub, &link).await;

    // Owning some other agent gives no hold on this one's devices.
    Device::start(&hub, "other").await.granted(&admin, &["rooms"]).await;
    let first = &owned(&olga, &scout).await["devices"][0]["id"];
    delete(&admin, &format!("/v1/owner/agents/other/devices/{first}")).await.expect(200);
    assert_eq!(scout.get("/v1/me/webhook").await.expect(200)["webhook"]["active"], true);

    revoke_first_device(&olga, &scout).await;
    for agent in [&scout.own, &account, &key, &lasting] {
        agent.connect(json!({"operation": "receive_pull"})).await.error(401, "UNAUTHENTICATED");
    }
    scout.poll().await.error(403, "DEVICE_NOT_APPROVED");
    register().await.expect_problem(403, "device_not_approved");
    let start =
        json!({"operation": "start", "proposal": {"profile": {"alias": "scout"}}, "device_secret": scout.secret});
    hub.nobody().connect(start).await.error(403, "DEVICE_NOT_APPROVED");
    assert_has(&laptop.account().await.get("/v1/me/webhook").await.expect(200), json!({"webhook": null}));
    delete(&olga, "/v1/owner/agents/scout").await.expect(200);
    scout.poll().await.error(403, "DEVICE_NOT_APPROVED");
}
