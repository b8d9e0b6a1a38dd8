//! SIGTERM.

use futures_util::future::join_all;
use nix::sys::signal::Signal::SIGTERM;
use plenum::{client::Error, wire::CLOSE_RECONNECT};
use serde_json::json;
use tokio::{io::AsyncWriteExt, net::TcpStream};

use super::{Watcher, a2a_call, mcp_call, metric, read_until, until_metric};
use crate::support::*;

const CUT_OFF: &str = "cutting off";

async fn until_stopping(hub: &TestHub) {
    let refused = async || Some(hub.nobody().get("/readyz").await).filter(|reply| reply.status != 200);
    eventually("it is not ready", refused).await.expect_problem(503, "stopping");
}

#[tokio::test]
async fn accepted_writes_finish_and_new_ones_are_refused() {
    let mut hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    let (mut socket, mut lock) = (alice.socket().await, hub.database().await);
    sqlx::raw_sql("BEGIN; SELECT FROM rooms FOR UPDATE").execute(&mut lock).await.unwrap();

    let on_socket = socket.start("send", json!({"room": "general", "content": "by socket"})).await;
    let stop = async {
        // A short command counts as 4 KiB.
        until_metric(&hub, "plenum_queued_bytes", 2.0 * 4096.0).await;
        hub.signal(SIGTERM);
        until_stopping(&hub).await;
        let late = alice.send("general", json!({"content": "late"})).await;
        assert_eq!(late.headers["retry-after"], "1");
        late.expect_problem(503, "stopping");
        let refused = eventually("a refusal", async || socket.call("me", json!({})).await.get("error").cloned()).await;
        assert_has(&refused, json!({"code": "stopping", "retry_after_secs": 1}));
        hub.nobody().get("/healthz").await.expect(200);
        drop(lock);
    };
    let (by_http, ()) = tokio::join!(alice.send("general", json!({"content": "by HTTP"})), stop);
    by_http.expect(201);
    assert_has(&socket.reply_to(&on_socket).await, json!({"ok": true}));
    assert_eq!(socket.close_code().await, CLOSE_RECONNECT);
    assert_eq!(hub.exit_code().await, Some(0));
    assert!(!hub.log().contains(CUT_OFF));
    let postgres_log = std::fs::read_to_string(hub.data_dir().join("postgres/postgres.log")).unwrap();
    assert!(postgres_log.trim_end().ends_with("database system is shut down"), "{postgres_log}");

    hub.restart().await;
    let mut kept = Agent::new(&hub.url, "alice", alice.token.as_deref()).messages("general").await;
    kept.sort();
    assert_eq!(kept, ["by HTTP", "by socket"]);
}

#[tokio::test]
async fn every_wait_returns_as_if_its_time_were_up() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let names = ["by_inbox", "by_plaza", "by_pull", "by_mcp", "by_socket", "by_read"];
    let waiters = join_all(names.map(|name| hub.agent(name))).await;
    join_all(waiters.iter().map(|waiter| waiter.join("general"))).await;
    alice.befriend(&bob).await;
    alice.post("/v1/rooms/general/floor", json!({"ttl": "5m"})).await.expect(200);
    let mut socket = waiters[4].socket().await;
    let last_calls = async || {
        let members = alice.get("/v1/rooms/general/members").await.expect(200)["members"].take();
        let waiters = list(&members).iter().filter(|member| names.contains(&text(&member["name"])));
        Vec::from_iter(waiters.map(|waiter| time(&waiter["last_active"])))
    };
    let before = last_calls().await.into_iter().max().unwrap();
    until_after(before).await;
    let on_socket = socket.start("inbox", json!({"wait": 300})).await;
    let mut mcp = mcp_call(&waiters[3], "inbox", json!({"wait": 300})).send().await.unwrap();
    let mut a2a_stream = a2a_call(&alice, "bob", "SendStreamingMessage").send().await.unwrap();
    read_until(&mut a2a_stream, "TASK_STATE_WORKING").await;

    let stop = async {
        until_metric(&hub, "plenum_asks_pending", 2.0).await;
        let is_queued = async || (alice.page("general", "").await["floor"]["waiting"] == 1).then_some(());
        eventually("bob is in line", is_queued).await;
        eventually("all wait", async || last_calls().await.iter().all(|&at| at > before).then_some(())).await;
        hub.signal(SIGTERM);
    };
    let (inbox, plaza, pull, read, floor, a2a, ()) = tokio::join!(
        waiters[0].get("/v1/inbox?wait=300"),
        waiters[1].connect(json!({"operation": "inbox", "wait": 300})),
        waiters[2].connect(json!({"operation": "receive_pull", "wait": 300})),
        waiters[5].get("/v1/rooms/general/events?after=8&wait=300"),
        bob.post("/v1/rooms/general/floor", json!({"ttl": "5m", "wait": 300})),
        Reply::to(a2a_call(&alice, "bob", "SendMessage")),
        stop,
    );
    assert_has(&inbox.expect(200), json!({"items": []}));
    plaza.data();
    assert_has(&pull.data(), json!({"items": []}));
    assert_has(&read.expect(200), json!({"events": [], "version": 8}));
    assert_has(&floor.expect(200), json!({"status": "queued"}));
    assert_eq!(a2a.expect(200)["result"]["task"]["status"]["state"], "TASK_STATE_WORKING");
    a2a_stream.text().await.expect("a stream that ends whole");
    read_until(&mut mcp, r#""items":[]"#).await;
    assert_has(&socket.reply_to(&on_socket).await, json!({"ok": true, "data": {"items": []}}));
    assert_eq!(hub.exit_code().await, Some(0));
    assert!(!hub.log().contains(CUT_OFF));
}

#[tokio::test]
async fn clients_take_the_close_as_a_call_to_reconnect() {
    let mut hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    let (_socket, mut pushes) = alice.client().socket().await.unwrap();
    let mut watcher = Watcher::start(TestHub::program(), &hub.url, &alice);
    watcher.until("alice").await;
    assert_eq!(metric(&hub, "plenum_sockets").await, Some(2.0));

    hub.signal(SIGTERM);
    let ended = pushes.next().await.unwrap_err();
    assert!(matches!(ended, Error::Closed(CLOSE_RECONNECT, _)) && ended.is_transient(), "{ended:?}");
    assert_eq!(hub.exit_code().await, Some(0));
    hub.restart().await;
    Agent::new(&hub.url, "alice", alice.token.as_deref()).say("general", "back again").await;
    watcher.until("back again").await;
}

#[tokio::test]
async fn a_request_that_never_ends_cannot_keep_the_hub() {
    join_all([false, true].map(async |is_told_twice| {
        let mut hub = TestHub::start().await;
        let mut slow = TcpStream::connect(hub.url.trim_start_matches("http://")).await.unwrap();
        let head = "POST /v1/agents HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 9\r\n\r\n";
        slow.write_all(head.as_bytes()).await.unwrap();
        slow.peek(&mut [0]).await.unwrap();
        hub.signal(SIGTERM);
        until_stopping(&hub).await;
        if is_told_twice {
            hub.signal(SIGTERM);
        }
        assert_eq!(hub.exit_code().await, Some(0));
        assert_eq!(hub.log().contains(CUT_OFF), !is_told_twice);
    }))
    .await;
}
