//! Many participants' looks, acks and reads share a statement, and each gets its own answer.

use futures_util::future::join_all;
use serde_json::json;
use sqlx::Executor;

use crate::support::*;

async fn until_a_query_waits(hub: &TestHub) {
    let mut watcher = hub.database().await;
    let waits = "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock')";
    let mut check = async || sqlx::query_scalar::<_, bool>(waits).fetch_one(&mut watcher).await.unwrap();
    eventually("a query waits", async || check().await.then_some(())).await;
}

/// The first call is stuck on a table, so that the others queue up behind it.
async fn in_a_queue<F: Future>(hub: &TestHub, lock: &'static str, calls: impl Iterator<Item = F>) -> Vec<F::Output> {
    let mut locker = hub.database().await;
    locker.execute(lock).await.unwrap();
    let release = async {
        until_a_query_waits(hub).await;
        locker.execute("COMMIT").await.unwrap();
    };
    tokio::join!(join_all(calls), release).0
}

#[tokio::test]
async fn a_crowd_with_small_and_large_inboxes_looks_reads_and_acks_at_once() {
    let hub = TestHub::start().await;
    let [ann] = hub.room("hall", ["ann"]).await;
    let mut crowd = Vec::new();
    for number in 0..40 {
        let agent = hub.agent(&format!("agent{number}")).await;
        agent.join("hall").await;
        // Too many to be looked at, or acked, with the others.
        crowd.push((agent, if number % 20 == 7 { 120 } else { 1 + number % 5 }));
    }
    let mut seqs = Vec::new();
    for round in 0..120 {
        let named = crowd.iter().filter(|(_, items)| round < *items).map(|(agent, _)| format!("@{} ", agent.name));
        seqs.push(ann.say("hall", &named.collect::<String>()).await);
    }

    let looks = crowd.iter().map(|(agent, _)| agent.get("/v1/inbox?limit=200"));
    let inboxes =
        Vec::from_iter(in_a_queue(&hub, "BEGIN; LOCK floors", looks).await.into_iter().map(|it| it.expect(200)));
    let reads = crowd.iter().map(|(agent, _)| agent.page("hall", "limit=100"));
    let pages = in_a_queue(&hub, "BEGIN; LOCK search_revisions", reads).await;
    let acks = crowd.iter().zip(&inboxes).map(|((agent, _), inbox)| agent.ack(json!({"receipt": inbox["receipt"]})));
    let acked = in_a_queue(&hub, "BEGIN; LOCK contact_marks", acks).await;

    let seqs_in =
        |list: &serde_json::Value| Vec::from_iter(list.as_array().unwrap().iter().map(|it| it["seq"].clone()));
    for (number, (agent, items)) in crowd.iter().enumerate() {
        assert_eq!(seqs_in(&inboxes[number]["items"]), seqs[..*items], "{}", agent.name);
        assert_eq!(seqs_in(&pages[number]["missed"]), seqs[..20.min(*items)], "{}", agent.name);
        assert_has(&acked[number], json!({"items": items, "rooms": 1}));
        assert_has(&agent.inbox().await, json!({"totals": {"items": 0, "rooms": 0}}));
    }
}

#[tokio::test]
async fn an_ack_that_waits_for_a_row_holds_up_no_other() {
    let hub = TestHub::start().await;
    let [ann, bob, cat] = hub.room("shop", ["ann", "bob", "cat"]).await;
    let lock_bobs = [
        "BEGIN; SELECT FROM items WHERE who = (SELECT id FROM participants WHERE name = 'bob') FOR UPDATE",
        "BEGIN; SELECT FROM members WHERE who = (SELECT id FROM participants WHERE name = 'bob') FOR UPDATE",
    ];
    for lock in lock_bobs {
        ann.say("shop", "@bob @cat look").await;
        let receipt_of = async |agent: &Agent| json!({"receipt": agent.inbox().await["receipt"]});
        let (bobs, cats, mut locker) = (receipt_of(&bob).await, receipt_of(&cat).await, hub.database().await);
        locker.execute(lock).await.unwrap();
        let (acked, ()) = tokio::join!(bob.ack(bobs), async {
            until_a_query_waits(&hub).await;
            assert_has(&cat.ack(cats).await, json!({"items": 1, "rooms": 1}));
            locker.execute("COMMIT").await.unwrap();
        });
        assert_has(&acked, json!({"items": 1, "rooms": 1}));
    }
}
