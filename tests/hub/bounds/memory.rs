use futures_util::future::select_all;
use serde_json::json;

use super::*;

const CLIENTS: usize = 320;

/// Fails unless the hub has grown by less than half of what its clients sent.
fn watch_memory(hub: &TestHub) -> impl FnOnce() {
    let before_mib = hub.peak_memory_mib();
    move || {
        let (grown_mib, sent_mib) = (hub.peak_memory_mib() - before_mib, ((CLIENTS * MAX_BYTES) >> 20) as i64);
        assert!(grown_mib < sent_mib / 2, "{grown_mib} MiB for {sent_mib} MiB sent");
    }
}

async fn patient_hub() -> (TestHub, Agent) {
    let hub = TestHub::start_with(&["--rate-limit", "0", "--stall-millis", "600000"]).await;
    let [alice] = hub.room("general", ["alice"]).await;
    (hub, alice)
}

/// Not to the end: a starved actix can leave a refused connection open until its client hangs up.
async fn first_words(mut connection: TcpStream) -> String {
    let mut bytes = Vec::with_capacity(4096);
    tokio::time::timeout(PATIENCE, connection.read_buf(&mut bytes)).await.expect("an answer").unwrap();
    String::from_utf8(bytes).unwrap()
}

async fn until_a_large_request_is_taken(hub: &TestHub, agent: &Agent) {
    let body = "x".repeat(MAX_BYTES);
    let is_read = async || post(hub, agent, "/v1/rooms", &body).await.contains("bad_json").then_some(());
    eventually("the budget is free again", is_read).await;
}

#[tokio::test]
async fn unfinished_bodies_share_one_budget_and_crowd_out_no_small_request() {
    let (hub, alice) = patient_hub().await;
    let (check_memory, body, mut held) = (watch_memory(&hub), vec![b' '; MAX_BYTES - 1], Vec::new());
    for (n, door) in DOORS.into_iter().cycle().take(CLIENTS).enumerate() {
        let connection = begin(&hub, &[head(&alice, door, MAX_BYTES).as_bytes(), b"\r\n", &body]).await;
        held.push(Box::pin(first_words(connection)));
        // The budget has room for 65. The rest come 32 at a time, as a body that streams in has buffers of its own.
        while n % 32 == 31 && held.len() > 65 {
            let refusal;
            (refusal, _, held) = select_all(held).await;
            assert_refused(&refusal, 503, "too many large requests");
        }
    }
    alice.say("general", "small").await;
    check_memory();
    drop(held);
    until_a_large_request_is_taken(&hub, &alice).await;
}

#[tokio::test]
async fn unfinished_frames_share_one_budget_and_crowd_out_no_small_request() {
    let (hub, alice) = patient_hub().await;
    let (check_memory, frame, mut held) = (watch_memory(&hub), frame(MAX_BYTES), Vec::new());
    for _ in 0..CLIENTS {
        let mut socket = alice.socket().await;
        let _ = socket.stream.get_mut().write_all(&frame[..frame.len() - 1]).await;
        held.push(Box::pin(async move { socket.close_code().await }));
    }
    while held.len() > 65 {
        let code;
        (code, _, held) = select_all(held).await;
        assert_eq!(code, plenum::wire::CLOSE_RECONNECT);
    }
    alice.socket().await.ok("send", json!({"room": "general", "content": "small"})).await;
    check_memory();
    drop(held);
    until_a_large_request_is_taken(&hub, &alice).await;
}

#[tokio::test]
async fn a_socket_keeps_nothing_of_a_large_frame_that_was_answered() {
    let (hub, alice) = patient_hub().await;
    let (check_memory, frame, mut idle) = (watch_memory(&hub), frame(MAX_BYTES), Vec::new());
    for _ in 0..CLIENTS {
        let mut socket = alice.socket().await;
        socket.stream.get_mut().write_all(&frame).await.unwrap();
        assert_has(&socket.reply_to(&json!(null)).await, json!({"error": {"code": "bad_json"}}));
        idle.push(socket);
    }
    check_memory();
}
