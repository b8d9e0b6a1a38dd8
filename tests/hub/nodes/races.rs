//! Both nodes write to one room at once.

use std::cell::Cell;

use futures_util::future::join_all;

use super::*;

async fn rivals(nodes: &Nodes) -> Vec<Agent> {
    let agents = nodes.a.room("general", ["a", "b", "c", "d", "e", "f"]).await;
    agents.iter().zip([&nodes.a, &nodes.b].repeat(3)).map(|(agent, hub)| agent.on(hub)).collect()
}

#[track_caller]
fn assert_one_winner(replies: Vec<Reply>, refusal: &str) {
    let (won, lost): (Vec<_>, Vec<_>) = replies.into_iter().partition(|reply| reply.status == 201);
    assert_eq!(won.len(), 1, "{won:?}");
    lost.into_iter().for_each(|reply| drop(reply.expect_problem(409, refusal)));
}

#[tokio::test]
async fn a_claim_a_lease_a_key_and_a_deadline_each_take_effect_once() {
    let nodes = Nodes::start().await;
    let (rivals, asker) = (rivals(&nodes).await, nodes.b.agent("asker").await);
    asker.join("general").await;
    for round in (0..5).map(|round| round.to_string()) {
        let ask = asker.ask("general", json!({})).await;
        let claims = join_all(rivals.iter().map(|rival| rival.step(&ask, "claim", json!({})))).await;
        assert_one_winner(claims, "already_claimed");
        assert_one_winner(join_all(rivals.iter().map(|rival| rival.lease("general", &round, "1h"))).await, "leased");

        let keyed = json!({"content": round, "key": round, "seen": asker.version("general").await});
        let copies = [&nodes.a, &nodes.b].repeat(3).into_iter().map(|hub| asker.on(hub)).collect::<Vec<_>>();
        for reply in join_all(copies.iter().map(|copy| copy.send("general", keyed.clone()))).await {
            assert_eq!(reply.expect(201)["event"]["seq"], keyed["seen"].as_i64().unwrap() + 1);
        }
    }

    let mut asks = Vec::new();
    for _ in 0..8 {
        asks.push(asker.ask("general", json!({"to": "a", "deadline": "500ms"})).await);
    }
    for ask in &asks {
        asker.on(&nodes.a).until_expired(ask).await;
    }
    for ask in &asks {
        assert_eq!(column(&asker.steps_of(ask).await, "kind"), json!(["expire"]));
    }
    assert!(nodes.a.admin(&["verify"]).await.ends_with("0 differences"));
}

#[tokio::test]
async fn counting_on_both_nodes_leaves_each_number_once_and_subscribers_see_it_so() {
    const GOAL: i64 = 60;
    let nodes = Nodes::start().await;
    let rivals = rivals(&nodes).await;
    let mut sockets = join_all(rivals.iter().map(Agent::socket)).await;
    for socket in &mut sockets {
        socket.ok("subscribe", json!({"room": "general"})).await;
    }
    let count = async |agent: &Agent| {
        loop {
            let page = agent.page("general", "limit=1").await;
            let last = page["events"][0]["content"].as_str().map_or(0, |last| last.parse().unwrap());
            if last == GOAL {
                return;
            }
            let reply = agent.act(&page, "send", Some(&(last + 1).to_string())).await;
            assert!([201, 202].contains(&reply.status), "{reply:?}");
        }
    };
    join_all(rivals.iter().map(count)).await;
    assert_eq!(rivals[1].messages("general").await, Vec::from_iter((1..=GOAL).map(|n| n.to_string())));
    for socket in &mut sockets {
        assert_eq!(socket.seqs_through(6 + GOAL).await, Vec::from_iter(7..=6 + GOAL));
    }
}

#[tokio::test]
async fn a_room_that_is_hot_on_one_node_does_not_starve_the_other() {
    let nodes = Nodes::start().await;
    let [alice] = nodes.a.room("general", ["alice"]).await;
    let (over, flooded) = (Cell::new(false), Cell::new(0));
    // Sends are always in flight, so the room is never still for as long as a load and a commit take.
    let flood = async || {
        let (mut socket, mut sent) = (alice.socket().await, std::collections::VecDeque::new());
        while !over.get() || !sent.is_empty() {
            while !over.get() && sent.len() < 8 {
                sent.push_back(socket.start("send", json!({"room": "general", "content": "hot"})).await);
            }
            assert_has(&socket.reply_to(&sent.pop_front().unwrap()).await, json!({"ok": true}));
            flooded.set(flooded.get() + 1);
        }
    };
    let get_a_word_in = async {
        let elsewhere = alice.on(&nodes.b);
        for key in (0..15).map(|n| n.to_string()) {
            let before = flooded.get();
            eventually("the flood goes on", async || (flooded.get() > before + 32).then_some(())).await;
            let sent = elsewhere.send("general", json!({"content": key, "key": key})).await.expect(201);
            let thread = &sent["event"]["seq"];
            assert_eq!(elsewhere.page("general", &format!("thread={thread}")).await["events"][0], sent["event"]);
        }
        over.set(true);
    };
    tokio::join!(join_all((0..4).map(|_| flood())), get_a_word_in);
    assert_eq!(alice.version("general").await, 1 + 15 + flooded.get());
}
