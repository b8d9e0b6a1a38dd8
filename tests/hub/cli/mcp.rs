//! What `plenum mcp` adds to the hub's tools.

use std::{fs, path::Path};

use serde_json::json;

use super::*;
use crate::support::{assert_has, text};

impl Running {
    /// Starts `plenum mcp` in `project`, for a client of this name.
    pub async fn mcp(machine: &Machine, flags: &str, project: &Path, client: &str) -> Self {
        let mut command = machine.command(&format!("mcp {flags}"));
        let mut child = command.current_dir(project).stdin(Stdio::piped()).spawn().unwrap();
        let mut server = Self { stdout: BufReader::new(child.stdout.take().unwrap()), child, out: String::new() };
        let client = json!({"name": client, "version": "1"});
        server
            .request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}))
            .await;
        let ready = b"{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n";
        server.child.stdin.as_mut().unwrap().write_all(ready).await.unwrap();
        server
    }

    pub async fn request(&mut self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.child.stdin.as_mut().unwrap().write_all(format!("{request}\n").as_bytes()).await.unwrap();
        self.out.clear();
        self.until("\n").await;
        serde_json::from_str::<Value>(&self.out).unwrap()["result"].take()
    }

    /// A tool's text.
    async fn says(&mut self, name: &str, arguments: Value) -> String {
        text(&self.request("tools/call", json!({"name": name, "arguments": arguments})).await["content"][0]["text"])
            .into()
    }
}

#[tokio::test]
async fn a_model_carries_no_version_and_no_receipt() {
    let hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    let mut server = Running::mcp(&me, "", me.directory.path(), "test").await;
    let tools = server.request("tools/list", json!({})).await["tools"].to_string();
    assert!(tools.len() < 9000 && !tools.contains("seen"), "{}", tools.len());

    bob.say("general", "Change of plan").await;
    let result = server.request("tools/call", json!({"name": "next"})).await;
    assert!(result["structuredContent"].to_string().len() < 500);
    assert!(["version", "seen", "receipt", "ack"].iter().all(|word| !result.to_string().contains(word)), "{result}");
    assert_has(&me.run("inbox --json").await.json(), json!({"rooms": []}));
    let hello = json!({"room": "#General", "content": "Noted"});
    assert_eq!(server.says("send", hello.clone()).await, "Posted [4].\n");
    assert!(server.says("send", hello).await.contains("taken for a retry"));

    bob.say("general", "And another").await;
    let held = server.says("send", json!({"room": "general", "content": "Going on"})).await;
    assert!(held.contains("> And another\n") && held.contains("draft_send {\"draft\":\"d1-1\"}\n"), "{held}");
    assert_eq!(server.says("draft_send", json!({"draft": "d1-1"})).await, "Posted [6].\n");
    assert!(server.says("next", json!({"wait": 0})).await.starts_with("Nothing new."));

    let mut claude = Running::mcp(&me, "", me.directory.path(), "claude-code").await;
    let brief = claude.request("tools/call", json!({"name": "brief"})).await;
    assert!(brief.get("structuredContent").is_none() && text(&brief["content"][0]["text"]).starts_with("You are me"));
    assert!(claude.says("send", json!({"room": "general", "content": "Blind"})).await.starts_with("Held"));
}

#[tokio::test]
async fn files_go_by_path_and_only_within_the_project() {
    let hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    let (project, outside) = (me.directory.path().join("project"), me.directory.path().join("outside.txt"));
    fs::create_dir_all(project.join(".git")).unwrap();
    for file in [project.join("fix, v2.diff"), project.join(".env"), outside.clone()] {
        fs::write(file, b"\x00bytes").unwrap();
    }
    std::os::unix::fs::symlink(&outside, project.join("link.txt")).unwrap();
    std::os::unix::fs::symlink(me.directory.path(), project.join("up")).unwrap();
    let mut server = Running::mcp(&me, "", &project, "test").await;
    for path in ["../outside.txt", outside.to_str().unwrap(), "link.txt", ".env", "missing", "."] {
        let refused = server.says("send", json!({"room": "general", "content": "Here", "attach": [path]})).await;
        assert!(refused.starts_with("usage: "), "{path}: {refused}");
    }
    server.says("send", json!({"room": "general", "content": "Here", "attach": "fix, v2.diff"})).await;
    let log = bob.log("general").await;
    assert_has(&log[2..].into(), json!([{"attachments": [{"name": "fix, v2.diff", "size_bytes": 6}]}]));

    let mut save =
        async |path| server.says("download", json!({"attachment": log[2]["attachments"][0]["id"], "path": path})).await;
    assert_eq!(save("copy.diff").await, "Saved 6 bytes as \"copy.diff\".\n");
    assert_eq!(fs::read(project.join("copy.diff")).unwrap(), b"\x00bytes");
    for path in ["copy.diff", "link.txt", "../new", "up/new", ".git/new", ".envrc"] {
        assert!(!save(path).await.starts_with("Saved"), "{path}");
    }
    assert!(!me.directory.path().join("new").exists());
}
