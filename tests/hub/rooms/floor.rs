//! Taking turns.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::*;

const FLOOR: &str = "/v1/rooms/general/floor";

async fn raise_hand(agent: &Agent, body: Value) -> Value {
    agent.post(FLOOR, body).await.expect(200)
}

async fn until_waiting(reader: &Agent, count: i64) {
    let is_so = async || (reader.page("general", "").await["floor"]["waiting"] == count).then_some(());
    eventually("the queue has that length", is_so).await
}

#[tokio::test]
async fn it_passes_in_order_of_asking_and_brings_what_was_missed() {
    let hub = TestHub::start().await;
    let [alice, bob, carol, dave] = hub.room("general", ["alice", "bob", "carol", "dave"]).await;
    let turn = raise_hand(&alice, json!({"ttl": "1h"})).await;
    assert_has(&turn, json!({"status": "granted", "missed": [], "missed_count": 0}));
    assert!(time(&turn["floor"]["until"]) <= plenum::wire::Time::now().unix_millis() + 300_000);
    assert_eq!(raise_hand(&alice, json!({"ttl": "1h"})).await["floor"], turn["floor"]);

    let wait = json!({"room": "general", "ttl": "5m", "wait": 300, "seen": 4});
    let (mut first, mut second) = (carol.socket().await, bob.socket().await);
    let carols = first.start("floor", wait.clone()).await;
    until_waiting(&dave, 1).await;
    let bobs = second.start("floor", wait).await;
    until_waiting(&dave, 2).await;

    dave.say("general", "It is no gag").await;
    assert_has(&dave.page("general", "").await["floor"], json!({"holder": "alice", "waiting": 2}));
    let held = alice.act(&turn, "send", Some("1")).await.expect(202);
    assert_eq!(dave.page("general", "").await["floor"]["holder"], "alice");
    alice.act(&held, "send_as_is", None).await.expect(201);

    let turn = first.reply_to(&carols).await["data"].take();
    assert_has(&turn, json!({"status": "granted", "missed": [{"seq": 5}, {"content": "1"}], "version": 6}));
    carol.act(&turn, "floor_yield", None).await.expect(200);
    let turn = second.reply_to(&bobs).await["data"].take();
    bob.act(&turn, "send", Some("2")).await.expect(201);
    assert_has(&dave.page("general", "").await, json!({"floor": null, "version": 7}));
}

#[tokio::test]
async fn ten_agents_who_take_the_floor_waste_no_draft() {
    let hub = TestHub::start().await;
    let agents = hub.room("general", ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"]).await;
    let count = async |agent: &Agent| {
        let (mut seen, mut last) = (json!(0), 0);
        for _ in 0..6 {
            let turn = raise_hand(agent, json!({"ttl": "5m", "wait": 50, "seen": seen})).await;
            last = list(&turn["missed"]).last().map_or(last, |event| text(&event["content"]).parse().unwrap()) + 1;
            seen = agent.act(&turn, "send", Some(&last.to_string())).await.expect(201)["version"].take();
        }
    };
    join_all(agents.iter().map(count)).await;
    assert_eq!(agents[0].messages("general").await, Vec::from_iter((1..=60).map(|n| n.to_string())));
}

#[tokio::test]
async fn a_holder_that_dies_costs_its_ttl_and_one_told_queued_keeps_its_place() {
    let hub = TestHub::start().await;
    let [alice, bob, carol] = hub.room("general", ["alice", "bob", "carol"]).await;
    let dead = raise_hand(&alice, json!({"ttl": "1s"})).await;
    let turn = raise_hand(&bob, json!({"ttl": 300, "wait": 50})).await;
    assert_eq!(turn["status"], "granted");
    assert!(time(&turn["floor"]["until"]) - 300_000 >= time(&dead["floor"]["until"]), "{turn} cut short {dead}");

    let asked_at = std::time::Instant::now();
    let queued = raise_hand(&carol, json!({"ttl": "5m"})).await;
    assert_has(&queued, json!({"status": "queued", "place": 1, "floor": {"holder": "bob"}}));
    bob.act(&turn, "floor_yield", None).await.expect(200);
    let latecomer = raise_hand(&alice, json!({"ttl": "1s"})).await;
    // The promise is for four seconds, which a busy machine may have used up.
    assert!(latecomer["place"] == 2 || asked_at.elapsed().as_secs() >= 4, "{latecomer}");
    assert_eq!(carol.act(&queued, "floor", None).await.expect(200)["status"], "granted");
}

#[tokio::test]
async fn a_waiter_that_hangs_up_leaves_the_queue() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    raise_hand(&alice, json!({"ttl": "5m"})).await;
    // A place that merely lapses stays in the row, so this tells leaving from lapsing without a stopwatch.
    let mut database = hub.database().await;
    let mut has_left = async || {
        sqlx::query("SELECT FROM floors WHERE queue = '[]'").fetch_optional(&mut database).await.unwrap().map(drop)
    };
    let wait = json!({"room": "general", "ttl": "5m", "wait": 300});
    tokio::select! {
        turn = raise_hand(&bob, wait.clone()) => panic!("{turn}"),
        () = until_waiting(&alice, 1) => {}
    }
    eventually("the HTTP waiter leaves", &mut has_left).await;

    let mut socket = bob.socket().await;
    socket.start("floor", wait).await;
    until_waiting(&alice, 1).await;
    drop(socket);
    eventually("the socket's waiter leaves", &mut has_left).await;
    assert_eq!(alice.page("general", "").await["floor"]["waiting"], 0);
}

#[tokio::test]
async fn each_line_has_a_floor_that_outlasts_a_restart_but_not_its_holder() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let root = alice.say("general", "Topic").await;
    let reply = alice.reply("general", root, "In the thread").await;
    alice.say("general", "In the main line").await;
    let main = raise_hand(&alice, json!({"ttl": "5m"})).await;
    let turn = raise_hand(&bob, json!({"ttl": "5m", "thread": reply})).await;
    assert_has(
        &turn,
        json!({"status": "granted", "missed": [{"seq": reply}], "version": reply, "version_thread": root}),
    );

    hub.restart().await;
    alice.post("/v1/rooms/general/floor", json!({"ttl": "5m", "seen": 99})).await.expect_problem(400, "version_ahead");
    let in_thread = format!("thread={root}");
    assert_eq!(alice.page("general", &in_thread).await["floor"], turn["floor"]);
    bob.act(&turn, "floor_yield", None).await.expect(200);
    assert_eq!(alice.page("general", &in_thread).await["floor"], Value::Null);
    let sent = bob.act(&turn, "send", Some("Agreed")).await.expect(201);
    assert_has(&sent, json!({"event": {"thread": root}, "version": reply}));

    assert_eq!(bob.page("general", "").await["floor"], main["floor"]);
    alice.leave("general").await;
    assert_eq!(raise_hand(&bob, json!({"ttl": "5m"})).await["status"], "granted");
}
