//! The whole mailbox, and collecting it with a receive key.

use super::*;
use crate::support::assert_has;

async fn receiver_for(agent: &Agent) -> Agent {
    Agent::new(&agent.url, &agent.name, run(agent, "receive_key", json!({})).await["receive_key"].as_str())
}

async fn pull(receiver: &Agent) -> Value {
    run(receiver, "receive_pull", json!({})).await
}

#[tokio::test]
async fn waiting_on_one_contact_never_hides_anothers_invitation() {
    let hub = TestHub::start().await;
    let (alice, _, chat) = two_friends(&hub).await;
    let carol = hub.visitor("carol").await;
    follow(&alice, &mailbox(&alice).await["ack_request"]).await;
    let sent = say(&alice, &chat, "Are you there?").await;
    let (mail, _) =
        tokio::join!(follow(&alice, &sent["next_request"]), run(&carol, "invite", json!({"name": "alice"})));
    let expected = json!({
        "inbox_summary": {"unread_count": 0, "pending_received_invitation_count": 1},
        "items": [{"kind": "invitation", "from": "carol"}],
        "focused_request": {"operation": "open", "connection_id": chat},
    });
    assert_has(&mail, expected);
}

#[tokio::test]
async fn the_unread_count_covers_rooms_that_are_not_listed() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.visitor("alice").await, hub.visitor("bob").await);
    for _ in 0..33 {
        say(&bob, &group_of(&bob, "Tea", &[&alice]).await, "Hello.").await;
    }
    assert_has(&mailbox(&alice).await, json!({"more": true, "inbox_summary": {"unread_count": 33}}));
}

#[tokio::test]
async fn a_pull_comes_again_until_it_is_acked_and_its_key_does_nothing_else() {
    let hub = TestHub::start().await;
    let (alice, bob, chat) = two_friends(&hub).await;
    let (receiver, long) = (receiver_for(&alice).await, "茶".repeat(5000));
    say(&bob, &chat, &long).await;
    let first = pull(&receiver).await;
    let accepted = json!({"kind": "contact", "event": "join", "text": "Accepted your invitation."});
    assert_has(&first["items"], json!([{"kind": "message", "from": "bob", "text": long}, accepted]));
    assert_eq!(pull(&receiver).await, first);
    say(&bob, &chat, "Later.").await;
    attempt(&bob, "receive_ack", json!({"receipt": first["receipt"]})).await.error(400, "BAD_RECEIPT");
    let acked = follow(&receiver, &first["ack_request"]).await;
    let second = follow(&receiver, &acked["next_request"]).await;
    assert_eq!(column(&second["items"], "text"), json!(["Later."]));
    follow(&receiver, &second["ack_request"]).await;
    let (third, _) = tokio::join!(follow(&receiver, &acked["next_request"]), say(&bob, &chat, "Last."));
    assert_eq!(column(&third["items"], "text"), json!(["Last."]));

    for operation in ["inbox", "discover", "receive_key", "stop", "core.me"] {
        attempt(&receiver, operation, json!({})).await.error(403, "RECEIVE_ONLY");
    }
    receiver.send(&chat, json!({"content": "No."})).await.expect_problem(403, "receive_only");
}

#[tokio::test]
async fn pulls_that_are_cut_by_their_bounds_lose_and_double_nothing() {
    let hub = TestHub::start().await;
    let (alice, bob, chat) = two_friends(&hub).await;
    let rooms = [chat, group_of(&bob, "Tea", &[&alice]).await];
    let receiver = receiver_for(&alice).await;
    follow(&receiver, &pull(&receiver).await["ack_request"]).await;
    let mut sent = Vec::new();
    for number in 0..260 {
        let padding = if number % 40 == 0 { "x".repeat(150_000) } else { String::new() };
        let content = format!("{number} {} {padding}", if number % 3 == 0 { "@alice" } else { "" });
        bob.send(&rooms[number % 2], json!({"content": content})).await.expect(201);
        sent.push(content);
    }
    run(&hub.visitor("carol").await, "invite", json!({"name": "alice", "content": "Friends?"})).await;
    sent.push("Friends?".into());

    let (mut received, mut more) = (Vec::new(), true);
    while more {
        let pulled = pull(&receiver).await;
        assert!(list(&pulled["items"]).len() <= 100 && pulled.to_string().len() < 600_000);
        received.extend(list(&pulled["items"]).iter().map(|item| text(&item["text"]).to_owned()));
        follow(&receiver, &pulled["ack_request"]).await;
        more = pulled["more"] == true;
    }
    sent.sort();
    received.sort();
    assert!(received == sent, "{} of {}", received.len(), sent.len());
    assert_eq!(pull(&receiver).await["items"], json!([]));
}
