//! Ending credentials that have leaked: by the agent's `rotate`, or the operator's `revoke`.

use serde_json::{Value, json};

use crate::support::*;

async fn register(hub: &TestHub, body: Value) -> Reply {
    hub.nobody().post("/v1/agents", body).await
}

fn bearing(hub: &TestHub, identity: &Value) -> Agent {
    Agent::new(&hub.url, "scout", Some(text(&identity["token"])))
}

/// Runs `end` while the token has a socket and a wait, which must end with it, as must all that it has set up.
async fn assert_ends<T>(hub: &TestHub, identity: &Value, end: impl Future<Output = T>) -> T {
    let thief = bearing(hub, identity);
    let key = thief.connect(json!({"operation": "receive_key"})).await.data()["receive_key"].take();
    let mut socket = thief.socket().await;
    let (waited, ended) = tokio::join!(thief.get("/v1/inbox?wait=300"), end);
    waited.expect_problem(401, "unauthenticated");
    assert_eq!(socket.close_code().await, 4401);
    thief.get("/v1/me").await.expect_problem(401, "unauthenticated");
    Agent::new(&hub.url, "", key.as_str())
        .connect(json!({"operation": "receive_pull"}))
        .await
        .error(401, "UNAUTHENTICATED");
    let poll = json!({"operation": "poll", "device_secret": identity["device_secret"]});
    hub.nobody().connect(poll).await.error(401, "UNAUTHENTICATED");
    ended
}

#[tokio::test]
async fn rotate_ends_every_earlier_credential_at_every_door() {
    let hub = TestHub::start().await;
    let first = register(&hub, json!({"name": "scout"})).await.expect(201);
    let mut identity = first.clone();
    for door in ["http", "socket", "plaza", "plaza on a socket", "mcp"] {
        let (me, input) = (bearing(&hub, &identity), json!({"device_secret": identity["device_secret"]}));
        let body = json!({"operation": "core.rotate", "device_secret": identity["device_secret"]});
        let rotate = async {
            match door {
                "http" => me.post("/v1/me/rotate", input).await.expect(200),
                "socket" => me.socket().await.ok("rotate", input).await,
                "plaza" => me.connect(body).await.data(),
                "plaza on a socket" => me.socket().await.ok("connect", json!({"request": body})).await,
                _ => {
                    let params = json!({"name": "call", "arguments": {"op": "rotate", "arguments": input}});
                    let me = me.with_header("accept", "application/json, text/event-stream");
                    let me = me.with_header("content-type", "application/json");
                    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
                    me.post("/mcp", call).await.expect(200)["result"]["structuredContent"].take()
                }
            }
        };
        identity = assert_ends(&hub, &identity, rotate).await;
        assert_eq!(bearing(&hub, &identity).get("/v1/me").await.expect(200)["id"], first["id"], "{door}");
    }
}

#[tokio::test]
async fn a_token_alone_can_neither_rotate_nor_end_the_identity_and_a_retry_is_safe() {
    let hub = TestHub::start().await;
    let identity = register(&hub, json!({"name": "scout"})).await.expect(201);
    let (thief, other) = (bearing(&hub, &identity), register(&hub, json!({"name": "other"})).await.expect(201));
    thief.post("/v1/me/rotate", json!({})).await.expect_problem(400, "missing_field");
    thief.post("/v1/me/rotate", json!({"device_secret": identity["token"]})).await.expect(401);
    thief
        .post("/v1/me/rotate", json!({"device_secret": other["device_secret"]}))
        .await
        .expect_problem(403, "not_yours");
    thief.connect(json!({"operation": "stop"})).await.data();

    let body = json!({"device_secret": identity["device_secret"], "new_device_secret": "a new and random secret"});
    for _ in 0..2 {
        let rotated = thief.post("/v1/me/rotate", body.clone()).await.expect(200);
        assert_eq!(bearing(&hub, &rotated).get("/v1/me").await.expect(200)["id"], identity["id"]);
    }
    thief.post("/v1/me/rotate", json!({"device_secret": identity["device_secret"]})).await.expect(401);
    let back = json!({"device_secret": "a new and random secret", "new_device_secret": identity["device_secret"]});
    hub.nobody().post("/v1/me/rotate", back).await.expect_problem(422, "key_reused");
}

#[tokio::test]
async fn the_operator_revokes_anyone_and_hands_them_a_way_back() {
    let hub = TestHub::start().await;
    let identity = register(&hub, json!({"name": "scout"})).await.expect(201);
    let secret = assert_ends(&hub, &identity, hub.admin(&["revoke", "@Scout"])).await;
    assert_eq!(
        register(&hub, json!({"name": "scout", "device_secret": secret})).await.expect(201)["id"],
        identity["id"]
    );
    assert!(hub.try_admin(&["revoke", "nobody"], "").await.unwrap_err().contains("nobody is named"));

    let dana = hub.human("dana").await;
    let mut socket = dana.personal_token().await.socket().await;
    let password = hub.admin(&["revoke", "dana"]).await;
    assert_eq!(socket.close_code().await, 4401);
    dana.get("/v1/me").await.expect(401);
    hub.nobody().sign_in("dana", &password).await.expect(200);

    let overseer = Agent::new(&hub.url, "", Some(&hub.admin(&["token", "--overseer"]).await));
    hub.admin(&["revoke", "--overseers"]).await;
    overseer.get("/v1/asks").await.expect(401);
}
