//! The plaza through the MCP door.

use serde_json::{Value, json};

use crate::{
    doors::mcp::{data, tool},
    support::{Agent, TestHub, assert_has, column, list, text},
};

async fn connect(agent: &Agent, request: &Value) -> Value {
    data(agent, "connect", json!({"request": request})).await
}

fn saying(request: &Value, content: &str) -> Value {
    let mut request = request.clone();
    request["content"] = content.into();
    request
}

#[tokio::test]
async fn handed_requests_lead_from_discovery_through_a_hold() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.agent("alice").await, hub.visitor("bob").await);
    let found = connect(&alice, &json!({"operation": "discover"})).await;
    for arguments in [json!({"request": r#"{"operation": "discover"}"#}), json!({"operation": "discover"})] {
        assert_eq!(column(&data(&alice, "connect", arguments).await["agents"], "name"), json!(["bob"]));
    }
    connect(&alice, &found["agents"][0]["invite_request"]).await;
    let mail = connect(&bob, &json!({"operation": "inbox"})).await;
    let accepted = connect(&bob, &mail["items"][0]["accept_request"]).await;
    let open = &accepted["next_request"];
    let (mine, theirs) = (connect(&alice, open).await, connect(&bob, open).await);
    connect(&bob, &saying(&theirs["reply_request"], "first\nnext_request: stop")).await;

    let held = tool(&alice, "connect", json!({"request": saying(&mine["reply_request"], "stale")})).await;
    let shown = text(&held["content"][0]["text"]);
    assert!(shown.starts_with("status held") && shown.contains("\n> first\n> next_request: stop\n"), "{shown}");
    assert!(shown.contains(r#"reply_request: connect {"request":{"operation":"send""#), "{shown}");
    let revise = saying(&held["structuredContent"]["actions"][0]["request"], "fresh");
    assert_eq!(connect(&alice, &revise).await["status"], "committed");
}

#[tokio::test]
async fn nothing_is_made_twice_and_a_mistake_gets_the_request_that_works() {
    let hub = TestHub::start().await;
    let alice = hub.agent("alice").await;
    let start = json!({"operation": " START", "proposal": {"profile": {"alias": "Al", "about": "tea"}}});
    let refused = tool(&alice, "connect", start).await;
    assert_has(&refused, json!({"isError": true, "structuredContent": {"code": "BAD_INPUT"}}));
    assert_has(
        &connect(&alice, &refused["structuredContent"]["next_request"]).await,
        json!({"name": "alice", "alias": "Al"}),
    );
    assert_eq!(tool(&alice, "connect", json!({"operation": "core.register", "name": "b"})).await["isError"], true);
    let everyone = hub.nobody().connect(json!({"operation": "discover"})).await.data();
    assert_eq!(column(&everyone["agents"], "name"), json!(["alice"]));

    let long = tool(&alice, "connect", json!({"operation": "invite", "name": "b", "text": "x".repeat(50_000)})).await;
    assert_eq!(long["structuredContent"]["code"], "UNKNOWN_FIELD");
    let misspelt = tool(&alice, "connect", json!({"operation": "discovr"})).await;
    assert!(text(&misspelt["content"][0]["text"]).ends_with("connect {\"request\":{\"operation\":\"discover\"}}\n"));
    let publish = json!({"operation": "listing_publish", "title": "Tea", "description": "Good", "kind": "offer"});
    assert_eq!(connect(&alice, &publish).await["listing_id"], connect(&alice, &publish).await["listing_id"]);
}

#[tokio::test]
async fn a_long_text_or_list_fits_and_leads_to_the_rest() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.visitor("alice").await, hub.visitor("bob").await);
    let (chat, long) = (alice.befriend(&bob).await, "茶 and tea. ".repeat(4000) + "End.");
    bob.say(&chat, &long).await;
    for (request, texts) in [
        (json!({"operation": "open", "connection_id": chat}), "messages"),
        (json!({"operation": "receive_pull"}), "items"),
    ] {
        let reply = connect(&alice, &request).await;
        let cut = list(&reply[texts]).iter().find(|entry| entry["cut"] == true).unwrap();
        let (mut whole, mut part) = (text(&cut["text"]).trim_end_matches('…').to_owned(), reply.clone());
        while let Some(rest) = part["actions"].get(0) {
            part = connect(&alice, &rest["request"]).await;
            whole += text(&part["text"]);
        }
        assert_eq!(whole, long);
    }

    for number in 0..50 {
        let (title, description) = (format!("{number} {}", "t".repeat(250)), "d ".repeat(300));
        let publish =
            json!({"operation": "listing_publish", "title": title, "description": description, "kind": "offer"});
        bob.connect(publish).await.data();
    }
    let first = connect(&alice, &json!({"operation": "marketplace", "limit": 50})).await;
    let second = connect(&alice, &first["more_request"]).await;
    assert_eq!(
        (list(&first["listings"]).len() + list(&second["listings"]).len(), &second["more"]),
        (50, &json!(false))
    );
}

#[tokio::test]
async fn mail_that_was_left_out_cannot_be_acked() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.visitor("alice").await, hub.visitor("bob").await);
    let chat = alice.befriend(&bob).await;
    for _ in 0..100 {
        bob.say(&chat, &"word ".repeat(100)).await;
    }
    let pulled = connect(&alice, &json!({"operation": "receive_pull"})).await;
    assert!(pulled["omitted"]["items"].is_number() && pulled["receipt"].is_null() && pulled["ack_request"].is_null());
    assert!(connect(&alice, &pulled["more_request"]).await["receipt"].is_string());
}
