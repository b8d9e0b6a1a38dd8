//! Past a bound comes a refusal, at every door, and many clients together cost bounded memory.

#[cfg(target_os = "linux")]
mod memory;
mod neighbours;
mod refusals;

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::support::*;

const MAX_BYTES: usize = 2 << 20;
/// HTTP, the plaza, MCP and A2A.
const DOORS: [&str; 4] = ["/v1/rooms", "/api/agent-connect", "/mcp", "/a2a"];

/// A POST's head, short of the blank line that ends it.
fn head(agent: &Agent, path: &str, body_bytes: usize) -> String {
    format!(
        "POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}\r\nA2A-Version: 1.0\r\nConnection: close\r\n\
         Accept: application/json, text/event-stream\r\nContent-Type: application/json\r\n\
         Content-Length: {body_bytes}\r\n",
        agent.token.as_ref().unwrap()
    )
}

/// The hub may hang up before it has had all.
async fn begin(hub: &TestHub, parts: &[&[u8]]) -> TcpStream {
    let mut connection = TcpStream::connect(hub.url.trim_start_matches("http://")).await.unwrap();
    for part in parts {
        let _ = connection.write_all(part).await;
    }
    connection
}

/// All that the hub says before it hangs up.
async fn answer(mut connection: TcpStream) -> String {
    let mut bytes = Vec::new();
    let _ = tokio::time::timeout(PATIENCE, connection.read_to_end(&mut bytes)).await.expect("an answer");
    String::from_utf8(bytes).unwrap()
}

async fn post(hub: &TestHub, agent: &Agent, path: &str, body: &str) -> String {
    answer(begin(hub, &[head(agent, path, body.len()).as_bytes(), b"\r\n", body.as_bytes()]).await).await
}

#[track_caller]
fn assert_refused(answer: &str, status: u16, code: &str) {
    assert!(answer.starts_with(&format!("HTTP/1.1 {status}")) && answer.to_lowercase().contains(code), "{answer}");
}

/// A text frame, with a mask that changes nothing.
fn frame(bytes: usize) -> Vec<u8> {
    [&[0x81, 0xFF], &(bytes as u64).to_be_bytes()[..], &[0; 4], &vec![b'x'; bytes]].concat()
}
