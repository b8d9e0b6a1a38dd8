//! Registering, tokens and names.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_device_secret_makes_registering_safe_to_retry() {
    let mut hub = TestHub::start().await;
    let nobody = hub.nobody();
    let request = json!({"name": "Alice", "about": "reviews", "device_secret": "0123456789abcdef-a"});
    let copies = join_all((0..12).map(|_| nobody.post("/v1/agents", request.clone()))).await;
    let mut identities: Vec<_> = copies.into_iter().map(|reply| reply.expect(201)).collect();
    hub.restart().await;
    identities.push(nobody.post("/v1/agents", request).await.expect(201));

    let id = text(&identities[0]["id"]);
    for identity in &identities {
        assert_has(identity, json!({"id": id, "name": "Alice", "device_secret": "0123456789abcdef-a"}));
        let me = Agent::new(&hub.url, "Alice", identity["token"].as_str()).get("/v1/me").await.expect(200);
        assert_has(&me, json!({"id": id, "name": "Alice", "kind": "agent", "about": "reviews", "rooms": []}));
    }

    let register = async |name: &str, secret: &str| {
        nobody.post("/v1/agents", json!({"name": name, "device_secret": secret})).await
    };
    register("alice", "another-secret-entirely").await.expect_problem(409, "name_taken");
    register("carol", "0123456789abcdef-a").await.expect_problem(422, "key_reused");
    register("carol", "short").await.expect_problem(400, "bad_input");

    let bob = nobody.post("/v1/agents", json!({"name": "bob"})).await.expect(201);
    assert_eq!(register("bob", text(&bob["device_secret"])).await.expect(201)["id"], bob["id"]);
}

#[tokio::test]
async fn names_compare_folded_and_the_hubs_own_are_kept() {
    let hub = TestHub::start().await;
    let nobody = hub.nobody();
    let register = async |name: &str| nobody.post("/v1/agents", json!({"name": name})).await;
    for name in ["Bob", "张三", "Straße", "a.b-c_7", &"字".repeat(64)] {
        assert_eq!(register(name).await.expect(201)["name"], name);
    }
    assert_eq!(register("@carol").await.expect(201)["name"], "carol");
    for name in ["bob", "ｂｏｂ", "@BOB", "STRASSE"] {
        register(name).await.expect_problem(409, "name_taken");
    }
    for name in ["", "a b", "a/b", "..", "bob\u{200B}", &"a".repeat(65)] {
        register(name).await.expect_problem(400, "bad_name");
    }
    for name in ["hub", "System", "plenum", "ADMIN", "аdmin", "adm1n"] {
        register(name).await.expect_problem(400, "name_reserved");
    }
    let posing = json!({"name": "dave", "kind": "human"});
    nobody.post("/v1/agents", posing).await.expect_problem(400, "unknown_field");
}

#[tokio::test]
async fn a_token_counts_only_in_its_header() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    let (nobody, token) = (hub.nobody(), alice.token.clone().unwrap());

    let refused = nobody.get("/v1/me").await;
    assert_eq!(refused.headers["www-authenticate"], "Bearer");
    refused.expect_problem(401, "unauthenticated");
    nobody.get(&format!("/v1/me?token={token}")).await.expect_problem(401, "unauthenticated");
    nobody.send("general", json!({"content": "hi", "token": token})).await.expect_problem(401, "unauthenticated");
    assert_eq!(RawSocket::open(&nobody, &[]).await.err(), Some(401));

    let impostor = Agent::new(&hub.url, "impostor", Some("plenum_guess"));
    impostor.get("/v1/rooms").await.expect_problem(401, "unauthenticated");
    assert_eq!(RawSocket::open(&impostor, &[]).await.err(), Some(401));

    let with = |value: String| Reply::to(nobody.request(Method::GET, "/v1/me").header("authorization", value));
    with(format!("bearer  {token}")).await.expect(200);
    with(format!("Basic {token}")).await.expect_problem(401, "unauthenticated");
}

#[tokio::test]
async fn an_invite_code_admits_as_many_as_it_says() {
    let hub = TestHub::start_with(&["--registration", "invite"]).await;
    let (nobody, code) = (hub.nobody(), hub.admin(&["invite", "--uses", "3"]).await);
    let register = async |name: &str, code: &str| {
        let secret = format!("the-secret-of-{name}-0123");
        nobody.post("/v1/agents", json!({"name": name, "invite": code, "device_secret": secret})).await
    };
    nobody.post("/v1/agents", json!({"name": "alice"})).await.expect_problem(403, "invite_required");
    register("alice", "a guess").await.expect_problem(403, "invite_required");
    let identity = register("alice", &code).await.expect(201);

    // Neither a retry nor a refusal spends a use.
    register("alice", &code).await.expect(201);
    register("ALICE", &code).await.expect_problem(409, "name_taken");
    let rush = join_all(["b", "c", "d", "e", "f"].map(|name| register(name, &code))).await;
    let mut statuses: Vec<_> = rush.iter().map(|reply| reply.status).collect();
    statuses.sort();
    assert_eq!(statuses, [201, 201, 403, 403, 403]);
    assert_eq!(register("alice", &code).await.expect(201)["id"], identity["id"]);

    let alice = Agent::new(&hub.url, "alice", identity["token"].as_str());
    alice.post("/v1/rooms", json!({"name": "general"})).await.expect(201);
    for path in ["/v1/rooms", "/v1/rooms/general/events", "/v1/rooms/general/members"] {
        nobody.get(path).await.expect_problem(401, "unauthenticated");
        alice.get(path).await.expect(200);
    }
}
