//! The hub or its database fails under load, and nothing is lost or doubled.

use std::cell::{Cell, RefCell};

use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};
use serde_json::{Value, json};
use sqlx::PgConnection;

use crate::support::*;

/// Clients that keep sending, and retry by key.
#[derive(Default)]
struct Load {
    acknowledged: RefCell<Vec<(&'static str, Value)>>,
    over: Cell<bool>,
}

impl Load {
    const ROOMS: [&str; 3] = ["a", "b", "c"];

    /// Runs `faults` under load, then compares the logs with what was acknowledged.
    async fn endure(writer: &Agent, faults: impl AsyncFnOnce(&Load)) {
        for room in Self::ROOMS {
            writer.post("/v1/rooms", json!({"name": room})).await.expect(201);
        }
        let load = Load::default();
        let disturb = async {
            load.progress().await;
            faults(&load).await;
            load.over.set(true);
        };
        tokio::join!(join_all((0..12).map(|client| load.write(writer, client))), disturb);

        let acknowledged = load.acknowledged.into_inner();
        for room in Self::ROOMS {
            let mut events: Vec<_> = acknowledged.iter().filter(|sent| sent.0 == room).map(|sent| &sent.1).collect();
            events.sort_by_key(|event| event["seq"].as_i64());
            let log = writer.log(room).await;
            assert_eq!(log.len() - 1, events.len(), "in {room}");
            log[1..].iter().zip(events).for_each(|(logged, acknowledged)| assert_eq!(logged, acknowledged));
        }
    }

    async fn write(&self, writer: &Agent, client: usize) {
        let room = Self::ROOMS[client % Self::ROOMS.len()];
        for key in (0..).map(|n| format!("{client}-{n}")).take_while(|_| !self.over.get()) {
            let mut sent = writer.send_until_answered(room, json!({"content": key, "key": key})).await.expect(201);
            assert_eq!(sent["event"]["content"], key);
            self.acknowledged.borrow_mut().push((room, sent["event"].take()));
        }
    }

    async fn progress(&self) {
        let goal = self.acknowledged.borrow().len() + 60;
        eventually("more is acknowledged", async || (self.acknowledged.borrow().len() >= goal).then_some(())).await;
    }
}

#[tokio::test]
async fn kill_9_three_times_keeps_every_acknowledged_write_once() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    alice.say("general", "@bob acked").await;
    bob.ack(json!({"receipt": bob.inbox().await["receipt"]})).await;
    alice.say("general", "@bob not acked").await;
    let held = bob.hold("general", "still a draft").await;
    let inbox = bob.inbox().await;
    assert_has(&inbox, json!({"items": [{"seq": 4}], "rooms": [{"unread": 1}], "pending": [{"kind": "draft"}]}));

    Load::endure(&alice, async |load| {
        for _ in 0..3 {
            hub.kill().await;
            hub.restart().await;
            load.progress().await;
        }
    })
    .await;
    assert_eq!(bob.inbox().await, inbox);
    assert_eq!(bob.act(&held, "send_as_is", None).await.expect(201)["event"]["content"], "still a draft");
}

#[tokio::test]
async fn cut_connections_and_changed_revisions_lose_and_double_nothing() {
    const CUT: &str = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'plenum'";
    const CUT_WRITER: &str = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE application_name = 'plenum' AND query LIKE '%won AS%'";
    const OVERTAKE: &str = "UPDATE rooms SET revision = revision # 1 WHERE name = 'a' RETURNING id";
    let hub = TestHub::start().await;
    let (alice, mut database) = (hub.agent("alice").await, hub.database().await);
    let mut socket = alice.socket().await;
    Load::endure(&alice, async |load| {
        socket.ok("subscribe", json!({"room": "a", "after": 0})).await;
        for fault in [CUT_WRITER, OVERTAKE].repeat(5) {
            assert!(!sqlx::query(fault).fetch_all(&mut database).await.unwrap().is_empty(), "{fault}");
            load.progress().await;
        }
        let head = alice.version("a").await;
        let seqs = socket.seqs_through(head).await;
        assert_eq!(seqs, Vec::from_iter(1..=seqs.len() as i64));
        for _ in 0..2 {
            assert!(!sqlx::query(CUT).fetch_all(&mut database).await.unwrap().is_empty());
            load.progress().await;
        }
    })
    .await;
}

/// Commits to the room wait until the connection is dropped.
async fn lock_room(hub: &TestHub, room: &str) -> PgConnection {
    let mut database = hub.database().await;
    sqlx::raw_sql("BEGIN").execute(&mut database).await.unwrap();
    sqlx::query("SELECT FROM rooms WHERE name = $1 FOR UPDATE").bind(room).fetch_one(&mut database).await.unwrap();
    database
}

#[tokio::test]
async fn one_bad_request_in_a_batch_fails_alone() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("a", ["alice"]).await;
    alice.post("/v1/rooms", json!({"name": "b"})).await.expect(201);
    hub.sql(
        "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'no'; END $$;
         CREATE TRIGGER poison BEFORE INSERT ON events FOR EACH ROW WHEN (NEW.content = '20') EXECUTE FUNCTION refuse()",
    )
    .await;

    // While the writer waits for the lock, the rest gather into one batch.
    let (lock, mut socket, mut ids) = (lock_room(&hub, "a").await, alice.socket().await, Vec::new());
    let room_of = |n: usize| ["a", "b"][n % 2];
    for n in 0..40 {
        ids.push(socket.start("send", json!({"room": room_of(n), "content": n.to_string()})).await);
    }
    socket.ok("me", json!({})).await;
    drop(lock);

    for (n, id) in ids.iter().enumerate() {
        let expected = if n == 20 { json!({"error": {"status": 500}}) } else { json!({"ok": true}) };
        assert_has(&socket.reply_to(id).await, expected);
    }
    for room in ["a", "b"] {
        let expected = (0..40).filter(|&n| room_of(n) == room && n != 20).map(|n| n.to_string());
        assert_eq!(alice.messages(room).await, Vec::from_iter(expected));
    }
}

/// A room queues 8,192 short commands, and a socket runs 2,048 at once.
async fn nearly_fill_queue(agent: &Agent, room: &str) -> Vec<RawSocket> {
    let mut sockets = Vec::new();
    for _ in 0..4 {
        let mut socket = agent.socket().await;
        // These are refused, but only after the write before them, and they cost no query on the way.
        socket.start("wake", json!({"room": room, "on": "items"})).await;
        for _ in 1..2030 {
            socket.start("retract", json!({"room": room, "seq": 99_999})).await;
        }
        socket.ok("drafts", json!({})).await;
        sockets.push(socket);
    }
    sockets
}

#[tokio::test]
async fn a_full_queue_is_a_503_and_other_rooms_go_on() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("stuck", ["alice"]).await;
    alice.post("/v1/rooms", json!({"name": "free"})).await.expect(201);
    let body = |n: usize| json!({"content": n.to_string(), "key": n.to_string()});

    // A locked room gives its queue up after five seconds, which on a slow machine can be before it is full.
    let (lock, _sockets, sends, refused) = eventually("the queue is full", async || {
        let (lock, sockets) = (lock_room(&hub, "stuck").await, nearly_fill_queue(&alice, "stuck").await);
        let mut sends: FuturesUnordered<_> = (0..100).map(|n| alice.send("stuck", body(n))).collect();
        let refused = sends.next().await.unwrap();
        (refused.body["code"] != "unavailable").then_some((lock, sockets, sends, refused))
    })
    .await;
    assert_eq!(refused.headers["retry-after"], "1");
    refused.expect_problem(503, "busy");
    alice.say("free", "not held up").await;

    drop(lock);
    for n in 0..100 {
        alice.send_until_answered("stuck", body(n)).await.expect(201);
    }
    assert!(sends.all(async |reply| [201, 503].contains(&reply.status)).await);
    assert_eq!(alice.messages("stuck").await.len(), 100);
}
