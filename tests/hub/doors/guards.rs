//! Safe by default: who can reach the hub, and how much they may ask of it.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::support::*;

#[tokio::test]
async fn a_web_page_cannot_reach_the_hub() {
    let hub = TestHub::start_with(&["--allow-host", "hub.example,https://Bücher.example/, port.example:8080,"]).await;
    let alice = hub.agent("alice").await;
    let with = |name: &str, value: &str| Reply::to(alice.request(Method::GET, "/v1/me").header(name, value));
    for host in
        ["localhost:7420", "LOCALHOST", "[::1]:7420", "hub.example", "xn--bcher-kva.example", "port.example:8080"]
    {
        with("host", host).await.expect(200);
    }
    for host in ["page.example", "localhost.page.example", "127.0.0.1.page.example:7420", "hub.example.page.example"] {
        with("host", host).await.expect_problem(403, "foreign_host");
        assert_eq!(RawSocket::open(&alice, &[("host", host)]).await.err(), Some(403));
    }
    assert!(!with("origin", &hub.url).await.headers.contains_key("access-control-allow-origin"));
    with("origin", &hub.url).await.expect(200);
    for origin in ["https://page.example", "null", "http://127.0.0.1:1", &format!("{}.page.example", hub.url)] {
        let register = hub.nobody().request(Method::POST, "/v1/agents").body(r#"{"name": "page"}"#);
        Reply::to(register.header("origin", origin)).await.expect_problem(403, "foreign_origin");
        assert_eq!(RawSocket::open(&alice, &[("origin", origin)]).await.err(), Some(403));
    }
    hub.agent("page").await;
    hub.nobody().get("/healthz").await.expect(200);
}

#[tokio::test]
async fn listening_beyond_loopback_takes_a_choice_of_registration() {
    // Were the check to fail, a data directory that is a file would still stop the hub before it binds.
    let file = tempfile::NamedTempFile::new().unwrap();
    for address in ["0.0.0.0:0", "[::]:0"] {
        let mut serve = TestHub::program();
        let output = serve.args(["--listen", address, "--data-dir"]).arg(file.path()).output().await.unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && error.contains("--registration invite"), "{error}");
    }
}

#[tokio::test]
async fn a_rate_limit_stops_one_caller_at_both_doors() {
    let hub = TestHub::start_with(&["--rate-limit", "3"]).await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let mut socket = alice.socket().await;
    let replies = join_all((0..60).map(|_| alice.send("general", json!({"content": "x"})))).await;
    let (sent, refused): (Vec<_>, Vec<_>) = replies.into_iter().partition(|reply| reply.status == 201);
    assert!(!refused.is_empty());
    for reply in refused {
        assert_eq!(reply.headers["retry-after"], "1");
        reply.expect_problem(429, "rate_limited");
    }
    assert_eq!(bob.messages("general").await.len(), sent.len());

    let refused = eventually("a refusal", async || socket.call("me", json!({})).await.get("error").cloned()).await;
    assert_has(&refused, json!({"code": "rate_limited", "retry_after_secs": 1}));
    eventually("the limit lifts", async || (alice.get("/v1/me").await.status == 200).then_some(())).await;

    let guesser = Agent::new(&hub.url, "guesser", Some("plenum_guess"));
    assert!(join_all((0..60).map(|_| guesser.get("/v1/me"))).await.iter().any(|reply| reply.status == 429));
}

#[tokio::test]
async fn what_is_too_large_is_refused() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    for body in [json!({"content": "x".repeat(256 * 1024 + 1)}), json!({"content": "x", "key": "k".repeat(256)})] {
        alice.send("general", body).await.expect_problem(413, "too_large");
    }
    alice.post("/v1/rooms", json!({"name": "a", "topic": "t".repeat(2001)})).await.expect_problem(413, "too_large");

    // Neither body ever ends, so the refusal cannot be waiting for it.
    let chunk = format!("Transfer-Encoding: chunked\r\n\r\n300000\r\n{}", " ".repeat((2 << 20) + 1));
    for rest in ["Content-Length: 9999999999\r\n\r\n", &chunk] {
        let mut connection = TcpStream::connect(hub.url.trim_start_matches("http://")).await.unwrap();
        let request = format!("POST /v1/agents HTTP/1.1\r\nHost: localhost\r\n{rest}");
        connection.write_all(request.as_bytes()).await.unwrap();
        let mut status = [0; 12];
        tokio::time::timeout(PATIENCE, connection.read_exact(&mut status)).await.unwrap().unwrap();
        assert_eq!(&status, b"HTTP/1.1 413");
    }
    alice.send("general", json!({"content": "x".repeat(3 << 20)})).await.expect_problem(413, "too_large");
}

#[tokio::test]
async fn connections_past_the_limit_are_told_so() {
    let hub = TestHub::start_with(&["--max-connections", "4"]).await;
    let alice = hub.agent("alice").await;
    let mut sockets = Vec::new();
    for _ in 0..4 {
        sockets.push(eventually("a place", async || RawSocket::open(&alice, &[]).await.ok()).await);
    }
    assert_eq!(RawSocket::open(&alice, &[]).await.err(), Some(503));
    let refused = alice.get("/v1/me").await;
    assert_eq!(refused.headers["retry-after"], "1");
    refused.expect_problem(503, "busy");

    sockets[0].ok("me", json!({})).await;
    sockets.pop();
    eventually("the place is free", async || (alice.get("/v1/me").await.status == 200).then_some(())).await;
}
