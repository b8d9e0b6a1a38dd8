//! A client that stops reading is closed, costs bounded memory and slows nobody.

use serde_json::json;

use crate::support::*;

/// Together, well over what the kernel's buffers take.
const LONG_MESSAGES: i64 = 48;
const HEAD: i64 = 2 + LONG_MESSAGES;

async fn write_at_length(agent: &Agent) {
    for _ in 0..LONG_MESSAGES {
        agent.send("general", json!({"content": "x".repeat(250_000)})).await.expect(201);
    }
}

async fn subscriber(agent: &Agent, after: i64) -> RawSocket {
    let mut socket = agent.socket().await;
    socket.ok("subscribe", json!({"room": "general", "after": after})).await;
    socket
}

#[tokio::test]
async fn a_stalled_client_is_told_to_resume_and_misses_nothing() {
    let hub = TestHub::start_with(&["--stall-millis", "2500"]).await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    write_at_length(&alice).await;
    let mut socket = subscriber(&bob, 0).await;
    eventually("the hub gives up", async || hub.log().contains("closing a stalled socket").then_some(())).await;

    assert_eq!(socket.close_code().await, plenum::wire::CLOSE_RECONNECT);
    let events = socket.skipped.iter().flat_map(|frame| list(&frame["events"]));
    let mut seqs: Vec<i64> = events.map(|event| event["seq"].as_i64().unwrap()).collect();
    seqs.extend(subscriber(&bob, seqs[seqs.len() - 1]).await.seqs_through(HEAD).await);
    assert_eq!(seqs, Vec::from_iter(1..=HEAD));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_client_that_never_reads_again_loses_its_connection() {
    let hub = TestHub::start_with(&["--stall-millis", "700", "--max-connections", "2"]).await;
    let alice = hub.agent("alice").await;
    let connect = async || eventually("a free place", async || RawSocket::open(&alice, &[]).await.ok()).await;
    let (mut writer, mut stalled) = (connect().await, connect().await);
    writer.ok("create_room", json!({"name": "general"})).await;
    stalled.ok("subscribe", json!({"room": "general"})).await;
    assert_eq!(RawSocket::open(&alice, &[]).await.err(), Some(503));
    for _ in 0..LONG_MESSAGES {
        writer.ok("send", json!({"room": "general", "content": "x".repeat(250_000)})).await;
    }

    // The writer keeps its place, so the one that comes free is the stalled socket's.
    connect().await;
    writer.ok("me", json!({})).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn stalled_clients_cost_bounded_memory_and_hold_nobody_up() {
    const STALLED: i64 = 24;
    // None is closed during this test, so whoever waited for one would wait for good.
    let hub = TestHub::start_with(&["--stall-millis", "600000"]).await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let mut stalled = Vec::new();
    for _ in 0..STALLED {
        stalled.push(subscriber(&bob, 2).await);
    }
    let mut healthy = subscriber(&bob, 2).await;
    let before_mib = hub.peak_memory_mib();
    let ((), seqs) = tokio::join!(write_at_length(&alice), healthy.seqs_through(HEAD));
    assert_eq!(seqs, Vec::from_iter(3..=HEAD));

    let (grown_mib, sent_mib) = (hub.peak_memory_mib() - before_mib, STALLED * LONG_MESSAGES / 4);
    assert!(grown_mib < sent_mib / 2, "{grown_mib} MiB for {sent_mib} MiB that nobody read");
}
