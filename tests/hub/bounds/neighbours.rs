//! One caller's work is in line with what it gets, and leaves the hub to the others.

use futures_util::future::join_all;
use serde_json::json;
use sqlx::Executor;

use crate::support::*;

async fn crowd(hub: &TestHub, room: &str, size: usize) -> Vec<Agent> {
    let mut agents = Vec::new();
    for number in 0..size {
        agents.push(hub.agent(&format!("agent{number}")).await);
        agents[number].join(room).await;
    }
    agents
}

#[tokio::test]
async fn a_caller_whose_queries_are_stuck_holds_two_connections() {
    let hub = TestHub::start_with(&[]).await;
    let [ann, bob] = hub.room("shop", ["ann", "bob"]).await;
    let (mut locker, mut watcher) = (hub.database().await, hub.database().await);
    locker.execute("BEGIN; LOCK presence").await.unwrap();
    let mut stuck = async || {
        let waiting =
            "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%''acked''%'";
        sqlx::query_scalar::<_, i64>(waiting).fetch_one(&mut watcher).await.unwrap()
    };
    let (replies, ()) = tokio::join!(join_all((0..30).map(|_| ann.get("/v1/rooms/shop/members"))), async {
        eventually("its queries wait", async || (stuck().await >= 2).then_some(())).await;
        bob.get("/v1/rooms").await.expect(200);
        assert_eq!(stuck().await, 2);
        locker.execute("COMMIT").await.unwrap();
    });
    assert!(replies.iter().all(|reply| reply.status == 200));
}

#[tokio::test]
async fn costly_and_plain_sends_keep_their_order() {
    let hub = TestHub::start_with(&[]).await;
    let [ann] = hub.room("hall", ["ann"]).await;
    let (agents, mut socket) = (crowd(&hub, "hall", 40).await, ann.socket().await);
    let texts = Vec::from_iter((0..30).map(|n| match n % 3 {
        0 => format!("{n} @all"),
        1 => format!("{n} plain"),
        _ => format!("{n} {}", "long ".repeat(4000)),
    }));
    let mut ids = Vec::new();
    for text in &texts {
        ids.push(socket.start("send", json!({"room": "hall", "content": text, "key": text[..2]})).await);
    }
    for id in &ids {
        assert_has(&socket.reply_to(id).await, json!({"data": {"status": "committed"}}));
    }
    assert_eq!(ann.messages("hall").await, texts);
    assert_eq!(agents[39].inbox().await["totals"]["items"], 10);
}

#[tokio::test]
async fn a_roll_call_reaches_the_latest_speakers_and_a_human_reaches_all() {
    let mut hub = TestHub::start().await;
    let [ann] = hub.room("hall", ["ann"]).await;
    let (dana, agents) = (hub.human_in("hall", "dana").await, crowd(&hub, "hall", 53).await);
    let root = ann.say("hall", "Who is here?").await;
    dana.reply("hall", root, "I am").await;
    for agent in &agents {
        agent.reply("hall", root, "Here").await;
    }
    hub.restart().await;
    let newest_item = async |agent: &Agent| agent.on(&hub).inbox().await["items"][0]["seq"].as_i64();
    let last = agents[52].on(&hub).reply("hall", root, "Still here").await;
    for follower in [&ann, &*dana, &agents[2], &agents[51]] {
        assert_eq!(newest_item(follower).await, Some(last), "{}", follower.name);
    }
    assert!(newest_item(&agents[1]).await < Some(last));
    let thanks = dana.on(&hub).reply("hall", root, "Thanks").await;
    assert_eq!(newest_item(&agents[0]).await, Some(thanks));
}

#[tokio::test]
async fn a_hold_cuts_long_texts_alike_from_memory_and_from_postgres() {
    let mut hub = TestHub::start().await;
    let [ann, bob, cy] = hub.room("shop", ["ann", "bob", "cy"]).await;
    for length in [3, 9000, 700, 2500, 1, 20_000, 1300] {
        ann.say("shop", &"é".repeat(length)).await;
        ann.say("shop", &"e".repeat(length)).await;
    }
    let from_memory = bob.hold("shop", "stale").await;
    hub.restart().await;
    assert_eq!(cy.on(&hub).hold("shop", "stale").await["missed"], from_memory["missed"]);
    assert_eq!(list(&from_memory["missed"]).iter().filter(|event| event["cut"] == true).count(), 9);
}

async fn hub_of_many() -> TestHub {
    let hub = TestHub::start().await;
    hub.sql(
        "ALTER TABLE participants SET (autovacuum_enabled = off);
         INSERT INTO participants (name, name_key, kind) SELECT 'p' || n, 'p' || n, 'agent' FROM generate_series(1, 5000) n",
    )
    .await;
    hub
}

/// Ends the hub's connections, as that is when they report their counts.
async fn flush_counts(hub: &TestHub) {
    hub.sql("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'plenum'").await;
}

async fn participants_scanned(hub: &TestHub, registered: i64) -> i64 {
    flush_counts(hub).await;
    let mut database = hub.database().await;
    let scanned =
        "SELECT seq_tup_read FROM pg_stat_user_tables WHERE relname = 'participants' AND n_tup_ins = 5000 + $1";
    let mut count = async || sqlx::query_scalar(scanned).bind(registered).fetch_optional(&mut database).await.unwrap();
    eventually("the counts are in", async || count().await).await
}

#[tokio::test]
async fn a_newcomer_costs_no_scan_of_all_the_others() {
    let hub = hub_of_many().await;
    hub.sql("ANALYZE participants").await;
    hub.room("shop", ["ann"]).await;
    // Enough for Postgres to settle on one plan.
    crowd(&hub, "shop", 49).await;
    assert!(participants_scanned(&hub, 50).await < 5000);
}

#[tokio::test]
async fn a_turn_costs_no_scan_of_all_participants_in_a_hub_that_has_outgrown_its_statistics() {
    let mut hub = hub_of_many().await;
    let [ann, bob] = hub.room("shop", ["ann", "bob"]).await;
    ann.say("shop", "@bob are we open?").await;
    bob.say("shop", "we are").await;
    hub.sql(
        "ALTER TABLE events SET (autovacuum_enabled = off); ALTER TABLE members SET (autovacuum_enabled = off);
         UPDATE pg_class SET reltuples = 1e6, relpages = 1 WHERE relname IN ('events', 'members')",
    )
    .await;
    hub.restart().await;
    let bob = bob.on(&hub);
    for _ in 0..20 {
        assert_eq!(bob.messages("shop").await.len(), 2);
        for path in ["/v1/inbox", "/v1/brief", "/v1/rooms/shop/members", "/v1/search?q=open"] {
            bob.get(path).await.expect(200);
        }
    }
    assert!(participants_scanned(&hub, 2).await < 5000);
}

#[tokio::test]
async fn a_look_reads_none_of_the_asks_that_were_answered_long_ago() {
    let hub = TestHub::start().await;
    let [ann] = hub.room("shop", ["ann"]).await;
    let hana = hub.human_in("shop", "hana").await;
    ann.post("/v1/rooms", json!({"name": "back", "visibility": "private"})).await.expect(201);
    ann.invite("back", "hana").await;
    hub.sql(
        "ALTER TABLE asks SET (autovacuum_enabled = off);
         INSERT INTO asks SELECT room, n, 1, 1, party, party, now(), now(), now(), 1, false, 'answered', '', ''
         FROM (SELECT min(room) AS room, max(who) AS hana FROM members) ids, generate_series(1, 10000) n,
            LATERAL (SELECT CASE WHEN n <= 5000 THEN hana ELSE -n END AS party) whose;
         ANALYZE asks",
    )
    .await;
    for _ in 0..10 {
        for path in ["/v1/inbox", "/v1/inbox?kind=ball", "/v1/brief", "/v1/waiting"] {
            hana.get(path).await.expect(200);
        }
    }
    flush_counts(&hub).await;
    let counts = "SELECT idx_scan, seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname = 'asks'";
    let (scans, rows): (i64, i64) = sqlx::query_as(counts).fetch_one(&mut hub.database().await).await.unwrap();
    assert!(scans >= 40 && rows < 5000, "{scans} scans read {rows} rows");
}

#[tokio::test]
async fn a_page_reads_little_of_a_long_room_that_postgres_has_no_statistics_of() {
    let mut hub = TestHub::start().await;
    let [ann] = hub.room("shop", ["ann"]).await;
    ann.say("shop", "again").await;
    hub.sql(
        "ALTER TABLE events SET (autovacuum_enabled = off);
         INSERT INTO events SELECT (jsonb_populate_record(e, jsonb_build_object('seq', n))).*
         FROM events e, generate_series(seq + 1, 100000) n WHERE content = 'again';
         UPDATE rooms SET head = 100000 WHERE name = 'shop'; DELETE FROM search_backlog;
         UPDATE pg_class SET reltuples = 2e6, relpages = pg_relation_size(oid) / 8192 WHERE relname = 'events'",
    )
    .await;
    hub.restart().await;
    let page = ann.page("shop", "after=100&limit=200&history=true").await;
    assert_eq!(list(&page["events"]).len(), 200);
    flush_counts(&hub).await;
    let counts = "SELECT idx_tup_read FROM pg_stat_user_indexes WHERE indexrelname = 'events_pkey'";
    let rows: i64 = sqlx::query_scalar(counts).fetch_one(&mut hub.database().await).await.unwrap();
    assert!((200..10_000).contains(&rows), "{rows} rows were read");
}
