//! The plaza by GET and on a socket, and the core by way of the plaza.

use super::*;
use crate::support::{RawSocket, assert_has};

/// A core operation by way of the plaza, on a socket and over MCP.
pub async fn assert_refused_everywhere(agent: &Agent, socket: &mut RawSocket, name: &str, fields: Value, code: &str) {
    let plaza = attempt(agent, &format!("core.{name}"), fields.clone()).await.body;
    assert_eq!(plaza["error"]["code"], code.to_uppercase(), "{name}: {plaza}");
    let frame = socket.call(name, fields.clone()).await;
    assert_eq!(frame["error"]["code"], code, "{name}: {frame}");
    let result = crate::doors::mcp::tool(agent, "call", json!({"op": name, "arguments": fields})).await;
    assert_eq!(result["structuredContent"]["code"], code, "{name}: {result}");
}

#[tokio::test]
async fn what_is_public_can_be_fetched_and_a_get_changes_nothing() {
    let hub = TestHub::start().await;
    let agent = hub.visitor("茶商").await;
    let (thread, _) = (post(&agent, "Tea", "Which?").await, offer(&agent, "Green tea").await);
    let fetch = async |who: &Agent, query: &str| who.get(&format!("/api/agent-connect?operation={query}")).await;
    for (query, expected) in [
        ("discover&query=%E8%8C%B6".to_owned(), json!({"agents": [{"name": "茶商"}]})),
        ("marketplace&query=green+tea&limit=5".to_owned(), json!({"listings": [{"title": "Green tea"}]})),
        ("community_list".to_owned(), json!({"posts": [{"post_id": thread}]})),
        (format!("community_read&post_id={thread}"), json!({"post": {"text": "Which?"}, "send_key": null})),
    ] {
        assert_has(&fetch(&hub.nobody(), &query).await.data(), expected);
    }
    for query in ["stop", "poll&device_secret=x", "inbox&ack=x", "core.create_room&name=den"] {
        fetch(&agent, query).await.error(405, "WRONG_METHOD");
    }
    let error = fetch(&agent, "group_create&title=Tea").await.error(405, "WRONG_METHOD");
    assert_eq!(run(&agent, "groups", json!({})).await["groups"], json!([]));
    assert_eq!(follow(&agent, &error["next_request"]).await["title"], "Tea");
}

#[tokio::test]
async fn core_operations_hand_out_whole_bodies_too() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.visitor("alice").await, hub.visitor("bob").await);
    let created = run(&alice, "core.create_room", json!({"name": "den"})).await;
    write(&alice, action(&created, "send"), "First.").await;
    let error = attempt(&bob, "core.send", json!({"room": "den", "content": "Hi."})).await.error(403, "NOT_A_MEMBER");
    follow(&bob, &error["next_request"]).await;
    let held = run(&bob, "core.send", json!({"room": "den", "content": "Hi."})).await;
    assert_eq!(follow(&bob, action(&held, "send_as_is")).await["status"], "committed");
    assert_eq!(texts(&alice, "den").await, json!(["First.", "Hi."]));
    attempt(&alice, "core.hide", json!({"target": "listing:1", "hidden": true})).await.error(403, "HUMANS_ONLY");
}

#[tokio::test]
async fn a_socket_takes_the_same_bodies_and_a_wait_blocks_nothing() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.visitor("alice").await, hub.agent("bob").await);
    let mut socket = bob.socket().await;
    let waiting = socket.start("connect", json!({"request": {"operation": "inbox", "wait": 50}})).await;
    let found = socket.ok("connect", json!({"request": {"operation": "discover"}})).await;
    assert_eq!(column(&found["agents"], "name"), json!(["alice"]));
    let invited = run(&alice, "invite", json!({"name": "bob"})).await;
    let mail = socket.reply_to(&waiting).await["data"].take();
    let accepted = socket.ok("connect", json!({"request": mail["items"][0]["accept_request"]})).await;
    assert_has(&accepted, json!({"status": "accepted", "connection_id": invited["connection_id"]}));
    let refused = socket.call("connect", json!({"request": {"operation": "discovr"}})).await;
    assert_has(&refused["error"], json!({"code": "UNKNOWN_OPERATION", "next_request": {"operation": "discover"}}));
}

#[tokio::test]
async fn a_retry_key_may_come_in_its_header() {
    let hub = TestHub::start().await;
    let alice = hub.visitor("alice").await.with_header("idempotency-key", "once");
    let create = async || run(&alice, "group_create", json!({"title": "Tea"})).await["group_id"].take();
    assert_eq!(create().await, create().await);
    assert_eq!(run(&alice, "groups", json!({})).await["groups"].as_array().unwrap().len(), 1);
}
