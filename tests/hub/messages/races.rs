//! Many agents, or many copies of a request, at once.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::*;

async fn count_to(goal: i64, agent: &Agent) -> usize {
    let after =
        |events: &Value| list(events).last().unwrap()["content"].as_str().map_or(1, |n| n.parse::<i64>().unwrap() + 1);
    let mut holds = 0;
    loop {
        let page = agent.page("count", "limit=1").await;
        let (mut offer, mut action, mut next) = (page.clone(), "send", after(&page["events"]));
        loop {
            if next > goal {
                return holds;
            }
            let reply = agent.act(&offer, action, Some(&next.to_string())).await;
            if reply.status == 201 {
                break;
            }
            offer = reply.expect(202);
            (action, next, holds) = ("revise", after(&offer["missed"]), holds + 1);
        }
    }
}

#[tokio::test]
async fn ten_agents_racing_to_300_leave_each_number_once() {
    let hub = TestHub::start().await;
    let agents = hub.room("count", ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"]).await;
    let holds: usize = join_all(agents.iter().map(|agent| count_to(300, agent))).await.into_iter().sum();
    assert!(holds > 0, "there was no race");
    assert_eq!(agents[0].messages("count").await, Vec::from_iter((1..=300).map(|n| n.to_string())));
}

async fn twelve_alike(status: u16, field: &str, request: impl AsyncFn() -> Reply) -> Value {
    let replies = join_all((0..12).map(|_| request())).await;
    let mut bodies: Vec<Value> = replies.into_iter().map(|reply| reply.expect(status)).collect();
    assert!(bodies.iter().all(|body| !body[field].is_null() && body[field] == bodies[0][field]), "{bodies:?}");
    bodies.remove(0)
}

#[tokio::test]
async fn twelve_copies_make_one_event() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.agent("alice").await, hub.agent("bob").await);
    twelve_alike(201, "id", async || alice.post("/v1/rooms", json!({"name": "general", "key": "c"})).await).await;
    twelve_alike(200, "members", async || bob.post("/v1/rooms/general/join", json!({})).await).await;
    twelve_alike(201, "event", async || alice.send("general", json!({"content": "once", "key": "k"})).await).await;
    for way in ["revise", "send_as_is", "send_anyway"] {
        let held =
            twelve_alike(202, "draft", async || bob.send("general", json!({"content": way, "key": way})).await).await;
        twelve_alike(201, "event", async || bob.act(&held, way, (way == "revise").then_some("revised")).await).await;
    }
    assert_eq!(alice.messages("general").await, ["once", "revised", "send_as_is", "send_anyway"]);
    assert_eq!(alice.version("general").await, 6);

    let held = bob.hold("general", "contested").await;
    let ways = ["send_as_is", "send_anyway", "stay_silent"];
    let replies = join_all(ways.map(|way| bob.act(&held, way, None))).await;
    assert_eq!(replies.iter().filter(|reply| reply.status == 409).count(), 2, "{replies:?}");
    let posted = replies.iter().any(|reply| reply.status == 201);
    assert_eq!(alice.version("general").await, 6 + i64::from(posted));
}

#[tokio::test]
async fn subscriptions_opened_during_heavy_writing_have_no_gap_and_no_repeat() {
    const LAST: i64 = 3002;
    // The tail in memory is cut short again and again, so subscribers also cross from Postgres to it.
    let hub = TestHub::start_with(&["--rate-limit", "0", "--idle-millis", "30"]).await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let write = async || {
        let mut socket = alice.socket().await;
        for _ in 0..40 {
            for _ in 0..24 {
                socket.start("send", json!({"room": "general", "content": "x"})).await;
            }
            socket.ok("send", json!({"room": "general", "content": "x"})).await;
            socket.skipped.clear();
        }
    };
    let follow = async |place: i64| {
        eventually("the log grows", async || (bob.version("general").await > place * 350).then_some(())).await;
        let (mut socket, after) = (bob.socket().await, place % 3 * place * 175);
        socket.ok("subscribe", json!({"room": "general", "after": after})).await;
        assert!(socket.seqs_through(LAST).await.into_iter().eq(after + 1..=LAST), "from {after}");
    };
    tokio::join!(join_all((0..3).map(|_| write())), join_all((0..8).map(follow)));
}
