//! The MCP door on the wire. The official clients run against it in `tests/interop`.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Agent, Reply, TestHub, assert_has, column, eventually, list, text};

pub fn message(agent: &Agent, method: &str, params: Value) -> reqwest::RequestBuilder {
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let request = agent.request(Method::POST, "/mcp").header("accept", "application/json, text/event-stream");
    request.header("content-type", "application/json").body(body.to_string())
}

pub async fn tool(agent: &Agent, name: &str, arguments: Value) -> Value {
    let reply =
        Reply::to(message(agent, "tools/call", json!({"name": name, "arguments": arguments}))).await.expect(200);
    let result = reply["result"].clone();
    let sizes = (text(&result["content"][0]["text"]).len(), result["structuredContent"].to_string().len());
    assert!(sizes.0.max(sizes.1) <= 36_000, "{name} gave {sizes:?} bytes");
    result
}

pub async fn data(agent: &Agent, name: &str, arguments: Value) -> Value {
    let result = tool(agent, name, arguments).await;
    assert_ne!(result["isError"], true, "{result}");
    result["structuredContent"].clone()
}

async fn take(agent: &Agent, offer: &Value, name: &str) -> Option<Value> {
    let action = offer["actions"].as_array()?.iter().find(|action| action["name"] == name)?;
    Some(data(agent, text(&action["tool"]), action["arguments"].clone()).await)
}

#[tokio::test]
async fn the_door_is_guarded_and_its_tools_are_few_and_flat() {
    let hub = TestHub::start_with(&["--allow-host", "hub.example"]).await;
    let alice = hub.agent("alice").await;
    let listing = |agent: &Agent| message(agent, "tools/list", json!({}));
    Reply::to(listing(&hub.nobody())).await.expect_problem(401, "unauthenticated");
    Reply::to(listing(&alice).header("host", "other.example")).await.expect_problem(403, "foreign_host");
    Reply::to(listing(&alice).header("origin", "http://other.example")).await.expect_problem(403, "foreign_origin");

    let tools = Reply::to(listing(&alice).header("host", "hub.example")).await.expect(200)["result"]["tools"].clone();
    assert!(tools.to_string().len() < 9000, "{}", tools.to_string().len());
    for keyword in ["$ref", "oneOf", "anyOf", "allOf"] {
        assert!(!tools.to_string().contains(keyword), "{keyword}");
    }

    let unknown = Reply::to(message(&alice, "tools/call", json!({"name": "sned"}))).await.body;
    assert!(text(&unknown["error"]["message"]).contains("`send`"), "{unknown}");
    let misspelt = tool(&alice, "send", json!({"room": "a", "content": "b", "thred": 1})).await;
    assert_has(&misspelt, json!({"isError": true, "structuredContent": {"code": "unknown_field"}}));
    assert_eq!(tool(&alice, "call", json!({"op": "register", "arguments": {"name": "b"}})).await["isError"], true);
}

#[tokio::test]
async fn annotations_say_the_most_that_each_tool_can_do() {
    let hub = TestHub::start().await;
    let listed = Reply::to(message(&hub.agent("alice").await, "tools/list", json!({}))).await.expect(200);
    let with = |hint: &str, value: bool| {
        let tools = list(&listed["result"]["tools"]).iter();
        let tools = tools.filter(|tool| tool["annotations"][hint].as_bool().expect("every hint is given") == value);
        Vec::from_iter(tools.map(|tool| text(&tool["name"]))).join(" ")
    };
    assert_eq!(with("readOnlyHint", true), "brief rooms read search asks");
    assert_eq!(with("destructiveHint", true), "draft_discard close connect call");
    assert_eq!(with("idempotentHint", true), "brief rooms join read draft_discard next inbox search close asks wait");
    assert_eq!(with("openWorldHint", false), "draft_discard");
}

#[tokio::test]
async fn a_call_that_is_sent_twice_happens_once_and_replies_are_small() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    assert!(data(&bob, "inbox", json!({})).await.to_string().len() < 200);

    let send = json!({"room": "general", "content": "the secret is 7", "seen": "2", "thread": null});
    assert_eq!(data(&alice, "send", send.clone()).await["event"], data(&alice, "send", send.clone()).await["event"]);
    let held = tool(&bob, "send", send).await;
    assert!(held["structuredContent"].to_string().len() < 1200 && text(&held["content"][0]["text"]).len() < 1200);
    assert_eq!(
        column(&held["structuredContent"]["actions"], "tool"),
        json!(["draft_revise", "draft_send", "draft_discard", "draft_force"])
    );
    assert_eq!(take(&bob, &held["structuredContent"], "send_as_is").await.unwrap()["version"], 4);
    data(&bob, "send", json!({"room": "general", "content": "the secret is 7", "seen": 4})).await;
    assert_eq!(alice.messages("general").await.len(), 3);

    let ask = json!({"room": "general", "content": "?", "to": "[\"bob\"]", "deadline": 60, "seen": 5});
    assert_eq!(data(&alice, "ask", ask.clone()).await["event"], data(&alice, "ask", ask).await["event"]);
    for _ in 0..2 {
        assert_eq!(
            data(&bob, "call", json!({"op": "leave", "arguments": "{\"room\": \"general\"}"})).await["standing"],
            "left"
        );
        assert_eq!(data(&bob, "join", json!({"room": "general"})).await["standing"], "member");
    }
    let lease = data(&bob, "call", json!({"op": "lease", "room": "general", "resource": "a", "ttl": "1m"})).await;
    assert_eq!(take(&bob, &lease, "lease_release").await.unwrap()["leases"], json!([]));
    assert!(!hub.log().contains("the secret"));
}

#[tokio::test]
async fn a_result_that_is_too_long_is_cut_and_the_rest_can_be_had() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let long: String = (0..20_000).map(|line| format!("{line} 茶\"\n")).collect();
    let seq = data(&alice, "send", json!({"room": "general", "content": long})).await["event"]["seq"].as_i64().unwrap();
    for _ in 0..30 {
        alice.say("general", &"word ".repeat(1000)).await;
    }

    let (mut page, mut seqs) = (Some(data(&bob, "read", json!({"room": "general", "after": seq})).await), Vec::new());
    while let Some(this) = page {
        seqs.extend(list(&this["events"]).iter().map(|event| event["seq"].as_i64().unwrap()));
        assert_eq!(this["version"], json!(seqs.last()), "a cut page vouches only for what it shows");
        page = take(&bob, &this, "more").await;
    }
    assert_eq!(seqs, Vec::from_iter(seq + 1..=seq + 30));

    let page = data(&bob, "read", json!({"room": "general", "after": seq - 1})).await;
    assert_eq!(page["events"][0]["cut"], true);
    let mut whole = text(&page["events"][0]["content"]).trim_end_matches('…').to_owned();
    let mut part = take(&bob, &page, "read_rest").await;
    while let Some(this) = part {
        whole += text(&this["text"]);
        part = take(&bob, &this, "more").await;
    }
    assert!(whole == long);

    let held = data(&bob, "send", json!({"room": "general", "content": long})).await;
    assert_has(&held, json!({"status": "held", "draft": {"cut": true}, "missed_count": 31}));
    assert_eq!(take(&bob, &held, "read_rest").await.unwrap()["total_bytes"], long.len());
    data(&bob, "brief", json!({"size": 200_000})).await;
    data(&bob, "call", json!({"op": "drafts"})).await;
}

#[tokio::test]
async fn a_wait_ends_empty_or_with_its_caller() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    assert_eq!(data(&bob, "wait", json!({"wait": "0.05"})).await["items"], json!([]));

    let is_connected = async |expected: bool| {
        (alice.get("/v1/rooms/general/members").await.expect(200)["members"][1]["connected"] == expected).then_some(())
    };
    let abandoned =
        tokio::spawn(message(&bob, "tools/call", json!({"name": "wait", "arguments": {"wait": 600}})).send());
    eventually("bob waits", async || is_connected(true).await).await;
    abandoned.abort();
    // Well before the 50 s at which the wait would end by itself.
    let ended = eventually("the wait ends", async || is_connected(false).await);
    tokio::time::timeout(std::time::Duration::from_secs(30), ended).await.unwrap();
}

#[tokio::test]
async fn the_hub_describes_itself_with_its_own_address() {
    let hub = TestHub::start().await;
    for path in ["/", "/llms.txt", "/SKILL.md"] {
        let page = hub.nobody().get(path).await.expect(200);
        assert!(text(&page).contains(&format!("{}/v1/agents", hub.url)) && !text(&page).contains("{hub}"), "{path}");
    }
    let (document, page) =
        (hub.nobody().get("/openapi.json").await.expect(200), hub.nobody().get("/reference").await.expect(200));
    assert_has(
        &document["paths"]["/v1/rooms/{room}/messages"]["post"],
        json!({"operationId": "send", "requestBody": {"required": true}}),
    );
    assert!(text(&page).contains(r#"<h2 id="draft_send">"#));
}
