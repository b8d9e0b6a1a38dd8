//! Whole replies of every operation at every door, and the command line's help.
//! After a change that is meant, run the tests with `INSTA_UPDATE=always` and read the diff of `tests/snapshots`.

use std::fmt::Write;

use regex_lite::Regex;
use serde_json::{Value, json};

use super::{
    super::{Device, SCOPES},
    doors::{Door, HTTP_ONLY, Routes},
    table,
    world::{Extras, World},
};
use crate::{
    doors::mcp,
    support::{Agent, TestHub, text},
};

/// What differs from one run to the next.
const MASKS: [(&str, &str); 15] = [
    (r#","(last_active|connected)":("[^"]*"|\w+)"#, ""),
    (r" at (\d{4}-\d\d-\d\d )?\d\d:\d\dZ", ""),
    (r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?Z", "<time>"),
    (r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "<uuid>"),
    (r"127\.0\.0\.1:\d+", "<hub>"),
    (r"plenum_[a-z]*_?[\w-]{30,}", "<secret>"),
    (r"(join|confirm)#[\w<>-]+", "$1#<code>"),
    (r"olm1\.[\w.+/-]+", "<envelope>"),
    (r"\b[0-9a-f]{12}\b", "<code>"),
    (r"fresh-\d+", "<fresh>"),
    (r"\b(group|post|inquiry)(:|%3A)[a-z0-9]{6,}", "<$1>"),
    (r#"((send_key|context_id|challenge|cursor|after)\\?"?[: ]\\?"?)[\w.-]{12,}"#, "$1<key>"),
    (r"\bf[0-9a-z_]{16,}\b", "<file>"),
    (r"\b\d{13}\b", "<millis>"),
    (r#"\{"total_bytes":\d+,"log_bytes":\d+,"file_bytes":\d+,"search_bytes":\d+\}"#, "<sizes on disk>"),
];

fn assert_snapshot(name: &str, transcript: String) {
    let mask =
        |text: String, (pattern, with): (&str, &str)| Regex::new(pattern).unwrap().replace_all(&text, with).into();
    let transcript = MASKS.into_iter().fold(transcript, mask);
    insta::with_settings!({snapshot_path => "../../../snapshots", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, transcript);
    });
}

/// None if the door does not carry the operation.
async fn reply(door: Door, agent: &Agent, routes: &Routes, operation: &str, input: Value) -> Option<String> {
    let (family, id) = operation.split_once('.').unwrap();
    let name = id.trim_end_matches("_one");
    let mut body = input.clone();
    body["operation"] = if family == "core" { operation.trim_end_matches("_one") } else { name }.into();
    let by_mcp = async |tool, arguments| {
        let result = mcp::tool(agent, tool, arguments).await;
        format!("{}\n{}", result["structuredContent"], text(&result["content"][0]["text"]).trim_end())
    };
    Some(match (door, family) {
        (Door::Http, "core") => {
            let reply = routes.send(agent, id, input).await;
            format!("{} {}", reply.status, reply.body)
        }
        _ if HTTP_ONLY.contains(&id) => return None,
        (Door::Socket, "core" | "socket") => agent.socket().await.call(name, input).await.to_string(),
        (Door::McpCall, "core") => by_mcp("call", json!({"op": name, "arguments": input})).await,
        (Door::McpCall, "plaza") => by_mcp("connect", json!({"request": body})).await,
        (Door::Connect, "core" | "plaza") => agent.connect(body).await.body.to_string(),
        (Door::Http, "a2a") => {
            let request = json!({"jsonrpc": "2.0", "id": 1, "method": name, "params": input});
            let mut reply = agent.with_header("a2a-version", "1.0").post("/a2a/peer", request).await.body;
            reply.sort_all_objects();
            reply.to_string()
        }
        _ => return None,
    })
}

async fn walk_through(door: Door, name: &str) {
    let hub = TestHub::start().await;
    let (owner, routes) = (hub.human("olga").await, Routes::of(&hub).await);
    let (visitor, ward) = (Device::start(&hub, "visitor").await, Device::start(&hub, "ward").await);
    ward.granted(&owner, &SCOPES).await;
    let world = World::make(&visitor, &Extras::make(&hub, ward).await).await;
    let mut transcript = String::new();
    for case in table::cases().iter().filter(|case| !case.is_further_room) {
        let is_for_humans = ["signed-in", "admin", "human"].contains(&case.who.as_str());
        if is_for_humans && !matches!(door, Door::Http) {
            continue;
        }
        let caller = if is_for_humans { &*owner } else { &*visitor };
        if let Some(reply) = reply(door, caller, &routes, &case.operation, world.fill(&case.input, &case.room)).await {
            writeln!(transcript, "# {}\n{reply}\n", case.operation).unwrap();
        }
    }
    assert_snapshot(name, transcript);
}

#[tokio::test]
async fn http_and_a2a() {
    walk_through(Door::Http, "http").await;
}

#[tokio::test]
async fn socket() {
    walk_through(Door::Socket, "socket").await;
}

#[tokio::test]
async fn mcp_tools() {
    walk_through(Door::McpCall, "mcp").await;
}

#[tokio::test]
async fn plaza() {
    walk_through(Door::Connect, "plaza").await;
}

#[tokio::test]
async fn what_the_hub_says_of_its_operations() {
    let hub = TestHub::start().await;
    let tools = mcp::message(&hub.agent("alice").await, "tools/list", json!({})).send().await.unwrap();
    let tools: Value = serde_json::from_str(&tools.text().await.unwrap()).unwrap();
    assert_snapshot(
        "tools",
        tools["result"]["tools"].as_array().unwrap().iter().map(|tool| format!("{tool}\n")).collect(),
    );

    let document = hub.nobody().get("/openapi.json").await.expect(200);
    let parts = [&document["paths"], &document["components"]["schemas"]].map(|part| part.as_object().unwrap());
    let mut lines = Vec::from_iter(parts.into_iter().flatten().map(|(name, part)| format!("{name} {part}\n")));
    lines.sort();
    assert_snapshot("openapi", lines.concat());
}

#[tokio::test]
async fn help() {
    let (mut commands, mut transcript) = (vec![Vec::<String>::new()], String::new());
    while let Some(command) = commands.pop() {
        let output = TestHub::program().args(&command).arg("--help").env("COLUMNS", "120").output().await.unwrap();
        let help = String::from_utf8(output.stdout).unwrap();
        let listed =
            help.split_once("Commands:\n").map_or("", |(_, rest)| rest).lines().take_while(|line| !line.is_empty());
        let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
        let daily = "brief next send draft_revise draft_send draft_discard ask claim answer decline asks lease read search \
            rooms join";
        let others = help.split_once("Others:").and_then(|(_, rest)| rest.split_once("\n\n")).map(|(names, _)| names);
        let names = names.chain(others.into_iter().flat_map(|others| [daily, others]).flat_map(str::split_whitespace));
        let mut names = Vec::from_iter(names.filter(|name| *name != "help"));
        names.sort_unstable();
        commands.extend(names.into_iter().rev().map(|name| [&command[..], &[name.to_owned()]].concat()));
        // Every command repeats the options that all share.
        let own = help.split("For any command:").next().filter(|_| !command.is_empty());
        writeln!(transcript, "# plenum {}\n{}", command.join(" "), own.unwrap_or(&help)).unwrap();
    }
    assert_snapshot("help", transcript);
}
