//! The tools of `plenum mcp`.

use futures_util::future::join_all;

use super::{proxy::Proxy, *};

pub async fn serve(machine: &Machine, profile: &str) -> Running {
    Running::mcp(machine, &format!("--profile {profile}"), machine.directory.path(), "test").await
}

pub async fn tool(server: &mut Running, name: &str, arguments: Value) -> Value {
    server.request("tools/call", json!({"name": name, "arguments": arguments})).await["structuredContent"].take()
}

#[tokio::test]
async fn only_the_local_server_has_them_and_it_shares_the_store() {
    let hub = TestHub::start().await;
    let (ann, machine) = (User::new(&hub, &hub.url, "ann").await, Machine::new(&hub.url));
    let mut server = serve(&machine, "bob").await;
    let names = column(&server.request("tools/list", json!({})).await["tools"], "name").to_string();
    assert!(names.ends_with(r#""private_send","private_read","private_verify"]"#), "{names}");
    let listing = ann.agent.with_header("accept", "application/json, text/event-stream");
    let listing = listing.with_header("content-type", "application/json");
    let hubs = listing.post("/mcp", json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"})).await.expect(200);
    assert!(!column(&hubs["result"]["tools"], "name").to_string().contains("private"));

    assert_eq!(tool(&mut server, "private_read", json!({})).await["messages"], json!([]));
    ann.agent.befriend(&Agent::new(&hub.url, "bob", User::profile(&machine)["token"].as_str())).await;
    ann.ok("private send bob first").await;
    let held = tool(&mut server, "private_send", json!({"name": "ann", "content": "reply"})).await;
    assert_has(&held, json!({"sent": [{"status": "held"}], "messages": [{"content": "first", "encrypted": true}]}));
    let (name, arguments) = text(&held["actions"][1]["call"]).split_once(' ').unwrap();
    let sent = tool(&mut server, name, serde_json::from_str(arguments).unwrap()).await;
    assert_has(&sent, json!({"sent": [{"status": "committed"}], "messages": []}));
    assert_eq!(ann.reads().await, json!(["reply"]));

    let verify = json!({"name": "ann", "fingerprint": ann.fingerprint().await});
    assert_eq!(tool(&mut server, "private_verify", verify).await["friend"]["verified"], true);
    assert_eq!(tool(&mut server, "private_send", json!({"name": "ann"})).await["code"], "usage");

    ann.ok("private send bob last").await;
    assert_has(&tool(&mut server, "private_read", json!({})).await, json!({"messages": [{"content": "last"}]}));
    let history = tool(&mut server, "private_read", json!({"history": true})).await;
    assert_eq!(column(&history["messages"], "content"), json!(["first", "last"]));
    drop(server.child.stdin.take());
    server.end().await.expect(0);
    assert_eq!(machine.ok("private read").await, "Nothing new.\n");
}

#[tokio::test]
async fn a_hub_that_hangs_is_reported_before_a_client_gives_up() {
    let hub = TestHub::start().await;
    let proxy = Proxy::before(&hub).await;
    let ann = User::new(&hub, &proxy.url, "ann").await;
    let mut servers = [serve(&ann, "ann").await, serve(&ann, "ann").await, serve(&ann, "new").await];
    proxy.hang();
    // A relayed tool, a local one, and a first call that registers. A test's patience is a client's 60 s.
    let calls = servers.iter_mut().zip(["rooms", "private_read", "rooms"]);
    for refusal in join_all(calls.map(|(server, name)| tool(server, name, json!({})))).await {
        assert!(refusal["code"] == "unreachable" && text(&refusal["detail"]).contains("no answer"), "{refusal}");
    }
}
