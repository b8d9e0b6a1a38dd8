//! Running a hub for real: outages, stopping, metrics, logs and a proxy.

mod link;
mod logs;
mod metrics;
mod nginx;
mod outages;
mod pgbouncer;
mod stopping;

use std::process::Stdio;

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
};

use crate::support::*;

/// The value of one sample, named with its labels.
async fn metric(hub: &TestHub, name: &str) -> Option<f64> {
    let scrape = hub.nobody().get("/metrics").await.expect(200);
    text(&scrape).lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
}

async fn until_metric(hub: &TestHub, name: &str, value: f64) {
    eventually(name, async || (metric(hub, name).await == Some(value)).then_some(())).await;
}

/// It asks for progress, so a wait is answered as a stream.
fn mcp_call(agent: &Agent, tool: &str, arguments: Value) -> RequestBuilder {
    let params = json!({"name": tool, "arguments": arguments, "_meta": {"progressToken": 1}});
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    let request = agent.request(Method::POST, "/mcp").header("accept", "application/json, text/event-stream");
    request.header("content-type", "application/json").body(body.to_string())
}

fn a2a_call(agent: &Agent, to: &str, method: &str) -> RequestBuilder {
    let message = json!({"messageId": method, "role": "ROLE_USER", "parts": [{"text": "Book a table"}]});
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": {"message": message}});
    agent.request(Method::POST, &format!("/a2a/{to}")).header("a2a-version", "1.0").body(body.to_string())
}

async fn read_until(stream: &mut reqwest::Response, words: &str) {
    let mut read = String::new();
    while !read.contains(words) {
        let chunk = stream.chunk().await.unwrap().unwrap_or_else(|| panic!("it ended without {words:?}: {read}"));
        read += str::from_utf8(&chunk).unwrap();
    }
}

/// `plenum watch general`, which follows the room on a socket.
struct Watcher {
    lines: Lines<BufReader<ChildStdout>>,
    _process: Child,
    _home: tempfile::TempDir,
}

impl Watcher {
    fn start(mut program: Command, url: &str, agent: &Agent) -> Self {
        let home = tempfile::tempdir().unwrap();
        program.args(["watch", "general", "--after", "0", "--hub", url]).env("PLENUM_HOME", home.path());
        program.env("PLENUM_TOKEN", agent.token.as_ref().unwrap()).env("no_proxy", "*");
        let mut process = program.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        Self { lines, _process: process, _home: home }
    }

    async fn until(&mut self, words: &str) {
        let found = async { while !self.lines.next_line().await.unwrap().expect("more output").contains(words) {} };
        tokio::time::timeout(PATIENCE, found).await.unwrap();
    }
}
