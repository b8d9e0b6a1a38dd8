//! The tools of `plenum mcp`.

use super::*;

/// Sends one request to a running `plenum mcp`, and returns its result.
async fn ask(server: &mut Running, method: &str, params: Value) -> Value {
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    server.child.stdin.as_mut().unwrap().write_all(format!("{request}\n").as_bytes()).await.unwrap();
    server.out.clear();
    server.until("\n").await;
    serde_json::from_str::<Value>(&server.out).unwrap()["result"].take()
}

async fn tool(server: &mut Running, name: &str, arguments: Value) -> Value {
    ask(server, "tools/call", json!({"name": name, "arguments": arguments})).await["structuredContent"].take()
}

#[tokio::test]
async fn only_the_local_server_has_them_and_it_shares_the_store() {
    let hub = TestHub::start().await;
    let (ann, machine) = (User::new(&hub, &hub.url, "ann").await, Machine::new(&hub.url));
    let mut child = machine.command("mcp --profile bob").stdin(Stdio::piped()).spawn().unwrap();
    let mut server = Running { stdout: BufReader::new(child.stdout.take().unwrap()), child, out: String::new() };
    let client = json!({"name": "test", "version": "1"});
    ask(&mut server, "initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}))
        .await;
    let ready = b"{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n";
    server.child.stdin.as_mut().unwrap().write_all(ready).await.unwrap();
    let names = column(&ask(&mut server, "tools/list", json!({})).await["tools"], "name").to_string();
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
    let astray = json!({"op": "private_send", "arguments": {"name": "ann", "content": "plain"}});
    assert_eq!(tool(&mut server, "call", astray).await["code"], "usage");

    ann.ok("private send bob last").await;
    assert_has(&tool(&mut server, "private_read", json!({})).await, json!({"messages": [{"content": "last"}]}));
    drop(server.child.stdin.take());
    server.end().await.expect(0);
    assert_eq!(machine.ok("private read").await, "Nothing new.\n");
}
