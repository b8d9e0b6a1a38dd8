//! Turns that nobody asks for.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::{Agent, Nodes, TestHub, assert_has, column, eventually, list};

async fn floor_becomes(observer: &Agent, holder: &str, waiting: i64) {
    eventually("the floor moves", async || {
        let floors = observer.get("/v1/rooms/shop/activity").await.body["floors"].take();
        (floors[0]["holder"] == holder && floors[0]["waiting"] == waiting).then_some(())
    })
    .await
}

async fn stale(agent: &Agent, wait_secs: f64) -> Value {
    agent.send("shop", json!({"content": "stale", "wait": wait_secs})).await.expect(202)
}

#[tokio::test]
async fn a_hold_comes_back_at_its_turn_with_all_that_was_missed() {
    let nodes = Nodes::start().await;
    let [ann, bob, cy, dee] = nodes.a.room("shop", ["ann", "bob", "cy", "dee"]).await;
    let cy = cy.on(&nodes.b);
    ann.send("shop", json!({"content": "1", "wait": 300})).await.expect(201);
    assert_has(&ann.get("/v1/rooms/shop/activity").await.body, json!({"floors": []}));
    let first = stale(&bob, 300.0).await;
    assert_has(&first["actions"], json!([{"body": {"wait": 300}}, {"body": {"wait": 300}}, {}, {}]));
    assert_has(&dee.hold("shop", "no wait, no queue").await, json!({"floor": null}));

    let (second, ()) = tokio::join!(stale(&cy, 300.0), async {
        floor_becomes(&ann, "bob", 1).await;
        bob.act(&first, "revise", Some("2")).await.expect(201);
    });
    assert_eq!((column(&second["missed"], "content"), &second["floor"]), (json!(["1", "2"]), &json!(null)));

    // A wait that runs out keeps its place, ahead of those who come later.
    assert_has(&stale(&dee, 0.05).await, json!({"floor": {"holder": "cy"}}));
    let (news, third, ()) = tokio::join!(
        ann.next(json!({"wait": 300})),
        async {
            floor_becomes(&bob, "cy", 1).await;
            let held = stale(&dee, 300.0).await;
            dee.act(&held, "revise", Some("3")).await.expect(201)
        },
        async {
            floor_becomes(&bob, "cy", 2).await;
            cy.act(&second, "stay_silent", None).await.expect(200);
        }
    );
    assert_eq!(column(&news["rooms"][0]["events"], "content"), json!(["2", "3"]), "{third}");
    floor_becomes(&bob, "ann", 0).await;
    ann.next(json!({"ack": news["receipt"]})).await;
    assert_has(&ann.get("/v1/rooms/shop/activity").await.body, json!({"floors": []}));
}

#[tokio::test]
async fn humans_and_mentions_jump_the_queue_and_a_dead_agent_costs_one_turn() {
    let hub = TestHub::start().await;
    let [ann, dead, cy, dee] = hub.room("shop", ["ann", "dead", "cy", "dee"]).await;
    let dana = hub.human_in("shop", "dana").await;
    ann.say("shop", "1").await;
    stale(&dead, 300.0).await;
    let (news, held, ()) = tokio::join!(cy.next(json!({"wait": 300})), stale(&dee, 300.0), async {
        floor_becomes(&ann, "dead", 2).await;
        ann.say("shop", "@cy you").await;
        floor_becomes(&ann, "dead", 1).await;
        dana.say("shop", "stop").await;
    });
    assert_has(&news["rooms"], json!([{"floor": {"holder": "dead"}, "events": [{}, {"content": "@cy you"}]}]));
    assert_has(&held, json!({"floor": {"holder": "dead"}, "missed": [{}, {}, {"content": "stop"}]}));

    let seen = dee.version("shop").await;
    ann.say("shop", "2").await;
    let held = dee.send("shop", json!({"content": "again", "seen": seen, "wait": 300})).await.expect(202);
    assert_has(&held, json!({"floor": null}));
    floor_becomes(&ann, "dee", 0).await;
}

/// Thinks for a random time, and otherwise only calls `next` and takes actions. Gives its drafts, calls and numbers.
async fn count(agent: Agent, target: u32) -> [u32; 3] {
    let highest = |events: &Value| list(events).iter().filter_map(|it| it["content"].as_str()?.parse().ok()).max();
    let ([mut drafts, mut calls, mut numbers], mut request) = ([0; 3], json!({"wait": 50}));
    loop {
        let news = agent.next(request).await;
        (calls, request) = (calls + 1, news["actions"][0]["body"].clone());
        let (mut offer, mut action) = (news["rooms"][0].clone(), "send");
        let mut said: u32 = highest(&offer["events"]).unwrap();
        while said < target {
            tokio::time::sleep(Duration::from_millis(rand::random_range(10..40))).await;
            let sent = agent.act(&offer, action, Some(&(said + 1).to_string())).await;
            (drafts, calls) = (drafts + 1, calls + 1);
            if sent.status == 201 {
                (numbers, said, action) = (numbers + 1, said + 1, "send");
                break;
            }
            (said, offer, action) = (highest(&sent.body["missed"]).unwrap(), sent.body, "revise");
        }
        if said >= target {
            match action {
                "revise" => drop(agent.act(&offer, "stay_silent", None).await),
                _ => drop(agent.next(json!({"ack": news["receipt"]})).await),
            }
            return [drafts, calls + 1, numbers];
        }
    }
}

#[tokio::test]
async fn agents_that_only_follow_actions_count_cheaply_and_share_evenly() {
    let nodes = Nodes::start().await;
    for (size, target) in [(5, 40), (20, 140)] {
        let (room, host) = (format!("count{size}"), nodes.a.agent(&format!("host{size}")).await);
        host.post("/v1/rooms", json!({"name": room})).await.expect(201);
        let mut agents = Vec::new();
        for number in 0..size {
            let agent = nodes.a.agent(&format!("a{size}-{number}")).await;
            agent.join(&room).await;
            agents.push(if number % 2 == 0 { agent } else { agent.on(&nodes.b) });
        }
        host.say(&room, "0").await;
        let efforts = join_all(agents.into_iter().map(|agent| count(agent, target))).await;
        assert_eq!(host.messages(&room).await, Vec::from_iter((0..=target).map(|number| number.to_string())));
        let [drafts, calls] = [0, 1].map(|kind| efforts.iter().map(|effort| effort[kind]).sum::<u32>());
        assert!(drafts * 10 <= target * 13 && calls <= target * 3, "{drafts} drafts and {calls} calls for {target}");
        assert!(efforts.iter().all(|effort| effort[2].abs_diff(target / size) <= 2), "{efforts:?}");
    }
}
