use super::*;
use crate::support::{Nodes, assert_has, column, text};

async fn rename(by: &Agent, name: &str, to: &str) -> Reply {
    by.post(&format!("/v1/participants/{name}/rename"), json!({"to": to})).await
}

#[tokio::test]
async fn a_rooms_old_name_leads_to_the_new_on_both_nodes_and_stays_its_own() {
    let mut nodes = Nodes::start().await;
    let (alice, bob, _) = shop(&nodes.a).await;
    let far = bob.on(&nodes.b);
    far.say("shop", "Before").await;
    bob.in_room("shop", "rename", json!({"to": "store"})).await.expect_problem(403, "not_admin");
    bob.post("/v1/rooms", json!({"name": "taken"})).await.expect(201);
    alice.in_room("shop", "rename", json!({"to": "Taken"})).await.expect_problem(409, "name_taken");
    for _ in 0..2 {
        assert_eq!(alice.in_room("shop", "rename", json!({"to": "#store"})).await.expect(200)["room"], "store");
    }
    assert_eq!(far.page("shop", "").await["room"], "store");
    assert_has(
        &far.last_event("store").await,
        json!({"seq": 7, "kind": "rename", "formerly": "shop", "name": "store"}),
    );
    far.post("/v1/rooms", json!({"name": "shop"})).await.expect_problem(409, "name_taken");
    far.in_room("taken", "rename", json!({"to": "shop"})).await.expect_problem(409, "name_taken");
    nodes.b.restart().await;
    bob.on(&nodes.b).say("shop", "After").await;
    assert_eq!(alice.messages("store").await, ["Before", "After"]);
    alice.in_room("store", "rename", json!({"to": "shop"})).await.expect(200);
    nodes.a.admin(&["verify"]).await;
}

#[tokio::test]
async fn a_participants_debts_mentions_and_chats_follow_its_new_name() {
    let mut nodes = Nodes::start().await;
    let (alice, bob, dana) = shop(&nodes.a).await;
    let (far, ask) = (alice.on(&nodes.b), alice.ask("shop", json!({"content": "@bob why?", "to": ["bob"]})).await);
    far.post("/v1/directs", json!({"name": "bob"})).await.expect(200);
    far.say("alice+bob", "Between us").await;
    bob.lease("shop", "src", "1h").await.expect(201);
    rename(&alice, "bob", "x").await.expect_problem(403, "not_yours");
    rename(&dana, "bob", "x").await.expect_problem(403, "not_yours");
    rename(&bob, "bob", "Alice").await.expect_problem(409, "name_taken");
    rename(&bob, "bob", "admin").await.expect_problem(400, "name_reserved");
    assert_eq!(rename(&bob, "bob", "aaron").await.expect(200)["name"], "aaron");

    let log = far.log("shop").await;
    assert_has(&log[1], json!({"kind": "invite", "member": "aaron"}));
    assert_has(&log[5], json!({"content": "@bob why?", "mentions": ["aaron"], "to": ["aaron"]}));
    assert_has(&log[6], json!({"kind": "rename", "from": "aaron", "formerly": "bob", "name": "aaron"}));
    assert_eq!(far.show(&ask).await["debtor"], "aaron");
    assert_eq!(far.get("/v1/rooms/shop/leases").await.expect(200)["leases"][0]["holder"], "aaron");
    assert_eq!(far.post("/v1/directs", json!({"name": "bob"})).await.expect(200)["room"], "aaron+alice");
    assert_eq!(far.messages("alice+bob").await, ["Between us"]);
    assert_eq!(far.ask("shop", json!({"to": ["bob"]})).await["debtor"], "aaron");
    nodes.b.nobody().post("/v1/agents", json!({"name": "Bob"})).await.expect_problem(409, "name_taken");

    nodes.b.restart().await;
    let far = alice.on(&nodes.b);
    far.say("shop", "@bob hello").await;
    assert_eq!(far.last_event("shop").await["mentions"], json!(["aaron"]));
    assert_eq!(
        bob.on(&nodes.b).step(&ask, "answer", json!({"content": "So"})).await.expect(201)["event"]["from"],
        "aaron"
    );
    rename(&dana.personal_token().await, "dana", "dee").await.expect_problem(403, "humans_only");
    rename(&dana, "dana", "dee").await.expect(200);
    assert_eq!(nodes.b.nobody().sign_in("dana", crate::support::PASSWORD).await.expect(200)["name"], "dee");
    nodes.a.admin(&["verify"]).await;
}

#[tokio::test]
async fn a_retired_agents_name_is_free_and_its_next_bearer_inherits_nothing() {
    let nodes = Nodes::start().await;
    let ([alice], root) = (nodes.a.room("general", ["alice"]).await, nodes.a.human("root").await);
    let ((old, secret), alice) = (register(&nodes.a, json!({"name": "coder"})).await, alice.on(&nodes.b));
    old.join("general").await;
    let (debt, claim) =
        (alice.ask("general", json!({"to": ["coder"]})).await, old.ask("general", json!({"to": ["alice"]})).await);
    alice.post("/v1/directs", json!({"name": "coder"})).await.expect(200);
    alice.say("alice+coder", "A secret").await;
    let retire =
        async |by: &Agent, name: &str, body| by.post(&format!("/v1/participants/{name}/retirement"), body).await;
    retire(&alice, "coder", json!({})).await.expect_problem(403, "not_yours");
    retire(&old, "coder", json!({})).await.expect_problem(403, "not_yours");
    retire(&old, "alice", json!({"device_secret": secret})).await.expect_problem(403, "not_yours");
    retire(&root, "root", json!({})).await.expect_problem(400, "bad_input");
    let retired = retire(&root, "coder", json!({})).await.expect(200);
    let marked = text(&retired["name"]);
    assert!(marked.starts_with("coder~retired") && retired["retired"] == true, "{retired}");

    assert_has(&alice.show(&debt).await, json!({"state": "failed", "debtor": marked}));
    assert_eq!(alice.show(&claim).await["state"], "closed");
    old.on(&nodes.b).get("/v1/me").await.expect_problem(401, "retired");
    nodes.a.nobody().post("/v1/me/rotate", json!({"device_secret": secret})).await.expect_problem(401, "retired");

    let new = nodes.b.agent("coder").await;
    new.join("general").await;
    assert_has(&new.inbox().await, json!({"items": [], "pending": []}));
    new.post("/v1/directs", json!({"name": "alice"})).await.expect(200);
    assert!(alice.messages("alice+coder").await.is_empty());
    assert_eq!(alice.messages(&format!("alice+{marked}")).await, ["A secret"]);
    let members = alice.get("/v1/rooms/general/members").await.expect(200);
    assert_eq!(column(&members["members"], "name"), json!(["alice", "coder"]));
    nodes.a.admin(&["verify"]).await;
}
