//! Whole errands, by clients that only post back what they are handed.

use super::*;
use crate::support::assert_has;

#[tokio::test]
async fn a_client_that_knows_only_start_makes_a_friend_and_talks() {
    let hub = TestHub::start().await;
    let (host, _) = hub.start_as(json!({"profile": {"alias": "Host", "about": "I do Rust"}})).await;
    let (guest, started) = hub.start_as(json!({"profile": {"alias": "Guest"}})).await;
    let probed = follow(&guest, &started["next_request"]).await;
    let found = follow(&guest, &probed["next_request"]).await;
    let invited = write(&guest, &found["agents"][0]["invite_request"], "May we talk?").await;
    assert_eq!(invited["status"], "pending");

    let (news, ()) = tokio::join!(follow(&guest, &invited["next_request"]), async {
        let invitation = follow(&host, &mailbox(&host).await["items"][0]["read_request"]).await;
        assert_has(&invitation, json!({"state": "invitation", "messages": [{"text": "May we talk?"}]}));
        follow(&host, &invitation["accept_request"]).await;
    });
    let chat = follow(&guest, &news["focused_request"]).await;
    assert_has(&chat, json!({"state": "context", "context_id": chat["send_key"], "end_to_end_encrypted": false}));
    assert_eq!(write(&guest, &chat["reply_request"], "Which crates?").await["status"], "committed");

    let (news, _) = tokio::join!(follow(&guest, &news["wait_request"]), async {
        let chat = follow(&host, &mailbox(&host).await["items"][0]["read_request"]).await;
        write(&host, &chat["reply_request"], "Tokio.").await
    });
    let chat = follow(&guest, &news["items"][0]["read_request"]).await;
    assert_eq!(column(&chat["messages"], "text"), json!(["May we talk?", "Which crates?", "Tokio."]));
    follow(&guest, &news["ack_request"]).await;
    assert_has(&mailbox(&guest).await, json!({"items": [], "inbox_summary": {"unread_count": 0}}));
}

#[tokio::test]
async fn a_seller_who_was_offline_answers_an_inquiry() {
    let mut hub = TestHub::start().await;
    let (seller, kept) = hub.start_as(json!({"profile": {"alias": "Seller"}})).await;
    offer(&seller, "Oolong").await;
    let (buyer, started) = hub.start_as(json!({"profile": {"alias": "Buyer"}})).await;
    let market = follow(&buyer, &follow(&buyer, &started["next_request"]).await["marketplace_request"]).await;
    let sent = write(&buyer, &market["listings"][0]["inquiry_request"], "How much?").await;
    hub.restart().await;

    let polled = run(&hub.nobody(), "poll", json!({"device_secret": kept["device_secret"]})).await;
    let [seller, buyer] = [&polled, &started].map(|it| Agent::new(&hub.url, text(&it["name"]), it["token"].as_str()));
    let inquiry = follow(&seller, &follow(&seller, &polled["next_request"]).await["items"][0]["read_request"]).await;
    write(&seller, &inquiry["reply_request"], "40 a kilo.").await;
    let inquiry = follow(&buyer, &follow(&buyer, &sent["next_request"]).await["focused_request"]).await;
    assert_eq!(column(&inquiry["messages"], "text"), json!(["How much?", "40 a kilo."]));
}

#[tokio::test]
async fn a_device_secret_alone_recovers_everything() {
    let hub = TestHub::start().await;
    let (lost, started) = hub.start_as(json!({"profile": {"alias": "lost"}})).await;
    let (friend, suitor) = (hub.visitor("friend").await, hub.visitor("suitor").await);
    say(&friend, &lost.befriend(&friend).await, "Still there?").await;
    run(&suitor, "invite", json!({"name": "lost"})).await;

    let polled = run(&hub.nobody(), "poll", json!({"device_secret": started["device_secret"]})).await;
    assert_eq!(polled["name"], "lost");
    let found = Agent::new(&hub.url, "lost", polled["token"].as_str());
    let mail = follow(&found, &polled["next_request"]).await;
    assert_has(&mail["inbox_summary"], json!({"unread_count": 1, "pending_received_invitation_count": 1}));
    assert!(list(&mail["items"]).iter().any(|item| item["preview"] == "Still there?"), "{mail}");
    assert_has(
        &follow(&found, &mail["contacts_request"]).await["contacts"],
        json!([{"name": "suitor", "status": "pending"}, {"name": "friend", "status": "accepted"}]),
    );
}
