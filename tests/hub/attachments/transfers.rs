//! Large, slow and broken transfers.

use std::io::Cursor;

use plenum::{
    client::Error,
    wire::{Download, Upload},
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use super::*;
use crate::support::{PATIENCE, eventually};

/// An upload to #general of which only the head and `body` have been sent.
async fn begin(agent: &Agent, framing: &str, body: &[u8]) -> TcpStream {
    let mut stream = TcpStream::connect(agent.url.trim_start_matches("http://")).await.unwrap();
    let head = format!(
        "POST /v1/rooms/general/attachments?name=a&key=k HTTP/1.1\r\nHost: localhost\r\n\
         Authorization: Bearer {}\r\n{framing}\r\n\r\n",
        agent.token.as_ref().unwrap()
    );
    stream.write_all(&[head.as_bytes(), body].concat()).await.unwrap();
    stream
}

async fn status_of(stream: TcpStream) -> String {
    let line = tokio::time::timeout(PATIENCE, BufReader::new(stream).lines().next_line()).await;
    line.unwrap().unwrap().unwrap().split(' ').nth(1).unwrap().to_owned()
}

async fn until_stored(hub: &TestHub, files_and_chunks: (i64, i64)) {
    let mut database = hub.database().await;
    let what = format!("{files_and_chunks:?} files and chunks");
    eventually(&what, async || (stored(&mut database).await == files_and_chunks).then_some(())).await;
}

#[tokio::test]
async fn the_largest_file_survives_a_crash_and_one_byte_more_is_refused() {
    let mut hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    let (bytes, request) = (noise(MAX_BYTES), Upload::new("general", "大 1+1.bin"));
    let uploaded = alice.client().upload(&request, Cursor::new(bytes.clone()), None).await.unwrap().attachment;
    hub.restart().await;

    let (client, mut back) = (alice.client(), Vec::new());
    let mut file = client.download(&Download::new(&uploaded.id)).await.unwrap();
    assert_eq!((file.name.as_str(), file.size_bytes), ("大 1+1.bin", MAX_BYTES as u64));
    while let Some(chunk) = file.chunk().await.unwrap() {
        back.extend(chunk);
    }
    assert!(back == bytes);

    for size_bytes in [None, Some(MAX_BYTES as u64 + 1)] {
        let refused = client.upload(&request, Cursor::new(vec![0; MAX_BYTES + 1]), size_bytes).await;
        assert!(matches!(&refused, Err(Error::Refused(problem)) if problem.status == 413), "{refused:?}");
    }
    until_stored(&hub, (1, 100)).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn memory_does_not_grow_with_the_files() {
    let host = TestHub::start().await;
    // A hub of its own on that Postgres, as by default the allocator keeps tens of megabytes that were freed.
    let mut hub = TestHub::program()
        .args(["serve", "--listen", "127.0.0.1:0", "--database-url", &host.spare_database().await])
        .envs([("MIMALLOC_ALLOW_THP", "0"), ("MIMALLOC_PURGE_DELAY", "0")])
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(hub.stdout.take().unwrap()).lines();
    let ready = tokio::time::timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap().unwrap();
    let url = ready.split_once("listening on ").unwrap().1;
    let identity = Agent::new(url, "nobody", None).post("/v1/agents", json!({"name": "alice"})).await.expect(201);
    let alice = Agent::new(url, "alice", identity["token"].as_str());
    alice.post("/v1/rooms", json!({"name": "general"})).await.expect(201);

    let peak_bytes = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", hub.id().unwrap())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmHWM:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() * 1024
    };
    let there_and_back = async |length| {
        let id = upload(&alice, "general", vec![7; length]).await;
        assert_eq!(bytes_of(&alice, &id).await.len(), length);
    };
    futures_util::future::join_all([2 << 20; 3].map(there_and_back)).await;
    let before = peak_bytes();
    futures_util::future::join_all([MAX_BYTES; 3].map(there_and_back)).await;
    let grown = peak_bytes().saturating_sub(before);
    println!("three files at once raised the peak by {grown} bytes");
    assert!(grown < MAX_BYTES / 2, "{grown}");
}

#[tokio::test]
async fn a_refusal_does_not_wait_for_the_body() {
    let hub = TestHub::start().await;
    let ([alice], bob) = (hub.room("general", ["alice"]).await, hub.agent("bob").await);
    assert_eq!(status_of(begin(&alice, "Content-Length: 26214401", b"").await).await, "413");
    assert_eq!(status_of(begin(&bob, "Content-Length: 100", b"").await).await, "403");
}

#[tokio::test]
async fn a_broken_upload_leaves_nothing_and_frees_its_key() {
    let mut hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    let part = noise(300_000);
    let chunked = [b"493e0\r\n", &part[..], b"\r\n"].concat();
    for (framing, body) in [("Content-Length: 400000", &part), ("Transfer-Encoding: chunked", &chunked)] {
        let stream = begin(&alice, framing, body).await;
        until_stored(&hub, (1, 1)).await;
        drop(stream);
        until_stored(&hub, (0, 0)).await;
    }

    let _cut_by_a_crash = begin(&alice, "Content-Length: 400000", &part).await;
    until_stored(&hub, (1, 1)).await;
    hub.restart().await;
    let id: String =
        sqlx::query_scalar("SELECT id FROM attachments").fetch_one(&mut hub.database().await).await.unwrap();
    assert_hidden(&alice, &id).await;
    post(&alice, "general", &[&id]).await.expect_problem(404, "attachment_not_found");
    assert_eq!(status_of(begin(&alice, "Content-Length: 0", b"").await).await, "201");

    run_sql(&hub, "UPDATE attachments SET expires_at = expires_at - interval '61 minutes'").await;
    hub.restart().await;
    until_stored(&hub, (1, 0)).await;
}

#[tokio::test]
async fn an_idle_upload_is_ended() {
    let hub = TestHub::start_with(&["--stall-millis", "300"]).await;
    let [alice] = hub.room("general", ["alice"]).await;
    assert_eq!(status_of(begin(&alice, "Content-Length: 100", b"half").await).await, "408");
    until_stored(&hub, (0, 0)).await;
}

#[tokio::test]
async fn slow_uploads_are_bounded_and_hold_up_nobody_else() {
    let hub = TestHub::start_with(&["--stall-millis", "60000"]).await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    // More of them than the pool has connections.
    let slow = futures_util::future::join_all((0..16).map(|_| begin(&alice, "Content-Length: 9", b"half"))).await;
    until_stored(&hub, (16, 0)).await;
    let refusal = Reply::to(uploading(&alice, "general", "a")).await;
    assert_eq!(refusal.headers["retry-after"], "1");
    refusal.expect_problem(503, "busy");
    assert_eq!(bytes_of(&bob, &upload(&bob, "general", "x").await).await, b"x");

    drop(slow);
    eventually("a free place", async || {
        (Reply::to(uploading(&alice, "general", "a")).await.status == 201).then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_download_that_breaks_off_is_an_error() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    let id = upload(&alice, "general", noise(600_000)).await;
    run_sql(&hub, "DELETE FROM attachment_chunks WHERE start_byte > 0").await;
    let whole = async {
        let mut file = alice.client().download(&Download::new(id)).await?;
        while file.chunk().await?.is_some() {}
        Ok(())
    };
    assert!(matches!(whole.await, Err(Error::Unreachable(_))));
}

#[tokio::test]
async fn an_upload_ends_with_its_credential() {
    let hub = TestHub::start().await;
    let (admin, [alice]) = (hub.human("root").await, hub.room("general", ["alice"]).await);
    let (mut stream, mut database) =
        (begin(&alice, "Content-Length: 262145", &[7; 262_144]).await, hub.database().await);
    eventually("the first chunk is stored", async || (stored(&mut database).await.1 == 1).then_some(())).await;
    admin.post("/v1/admin/suspensions", json!({"name": "alice", "suspended": true})).await.expect(200);
    stream.write_all(&[7]).await.unwrap();
    assert_eq!(status_of(stream).await, "403");
}
