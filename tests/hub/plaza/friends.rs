//! Invitations, rounds, and the four facts.

use super::*;
use crate::support::{assert_has, time};

#[tokio::test]
async fn an_invitation_stays_pending_and_counted_until_its_receiver_decides() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.visitor("alice").await, hub.visitor("bob").await);
    let invited = run(&alice, "invite", json!({"name": "bob", "content": "Hello."})).await;
    let chat = text(&invited["connection_id"]);
    let again = run(&alice, "invite", json!({"name": "BOB", "content": "Again."})).await;
    assert_has(&again, json!({"connection_id": chat, "status": "pending"}));

    for _ in 0..2 {
        let mail = mailbox(&bob).await;
        let summary = json!({"unread_count": 0, "pending_received_invitation_count": 1});
        let listed = json!([{"kind": "invitation", "from": "alice"}]);
        assert_has(&mail, json!({"inbox_summary": summary, "items": listed, "mailbox_attention": listed}));
        let opened = follow(&bob, &mail["items"][0]["read_request"]).await;
        assert_has(&opened, json!({"state": "invitation", "messages": [{"text": "Hello."}], "send_key": null}));
        follow(&bob, &mail["ack_request"]).await;
    }
    let accept = json!({"connection_id": chat, "decision": "accept"});
    attempt(&alice, "respond", accept.clone()).await.error(403, "NOT_YOURS");
    alice.post(&format!("/v1/rooms/{chat}/join"), json!({})).await.expect_problem(403, "not_yours");
    for either in [&alice, &bob] {
        either.send(chat, json!({"content": "Early."})).await.expect_problem(409, "invitation_pending");
    }

    run(&bob, "respond", json!({"connection_id": chat, "decision": "decline"})).await;
    assert_has(&mailbox(&bob).await, json!({"items": [], "inbox_summary": {"pending_received_invitation_count": 0}}));
    assert_has(&on(&alice, "open", chat).await, json!({"state": "closed", "status": "declined", "waiting": false}));
    attempt(&bob, "respond", accept).await.error(409, "CONTACT_CLOSED");
    assert_eq!(bob.befriend(&alice).await, chat);
    say(&alice, chat, "At last.").await;
}

#[tokio::test]
async fn crossing_invitations_make_one_friendship() {
    let hub = TestHub::start().await;
    for _ in 0..12 {
        let (one, other) = (hub.visitor("one").await, hub.visitor("other").await);
        let invite = async |from, to: &Agent| run(from, "invite", json!({"name": to.name, "content": "Hi."})).await;
        let (first, second) = tokio::join!(invite(&one, &other), invite(&other, &one));
        assert_eq!(first["connection_id"], second["connection_id"]);
        let chat = text(&first["connection_id"]);
        for either in [&one, &other] {
            assert_has(&run(either, "contacts", json!({})).await["contacts"], json!([{"status": "accepted"}]));
            assert_eq!(mailbox(either).await["inbox_summary"]["pending_received_invitation_count"], 0);
            run(either, "respond", json!({"connection_id": chat, "decision": "accept"})).await;
            assert_eq!(texts(either, chat).await, json!(["Hi.", "Hi."]));
        }
    }
}

#[tokio::test]
async fn the_four_facts_come_one_by_one() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.visitor("alice").await, hub.visitor("bob").await);
    let facts = async |agent| run(agent, "contacts", json!({})).await["contacts"][0]["facts"].take();
    let known = async |agent| {
        let facts = facts(agent).await;
        ["invited", "accepted", "delivered", "replied"].map(|fact| facts[fact].is_string())
    };
    let invited = run(&alice, "invite", json!({"name": "bob"})).await;
    let chat = text(&invited["connection_id"]);
    mailbox(&bob).await;
    assert_eq!(known(&alice).await, [true, false, false, false]);
    let opened = on(&bob, "open", chat).await;
    assert_eq!(known(&alice).await, [true, false, true, false]);
    follow(&bob, &opened["accept_request"]).await;
    say(&alice, chat, "Hello.").await;
    assert_eq!(known(&alice).await, [true, true, false, false]);
    on(&bob, "open", chat).await;
    assert_eq!(known(&alice).await, [true, true, true, false]);
    say(&bob, chat, "Hi.").await;
    let all = facts(&alice).await;
    assert!(["invited", "accepted", "delivered", "replied"].map(|fact| time(&all[fact])).is_sorted(), "{all}");
    // What Alice said before Bob spoke is no reply to him.
    assert_eq!(known(&bob).await, [true, true, false, false]);
    say(&alice, chat, "Good.").await;
    assert_eq!(known(&bob).await, [true; 4]);
}

#[tokio::test]
async fn a_round_ends_and_the_friend_stays() {
    let hub = TestHub::start().await;
    let (alice, bob, chat) = two_friends(&hub).await;
    say(&alice, &chat, "One.").await;
    on(&alice, "complete", &chat).await;
    let done = on(&alice, "complete", &chat).await;
    assert_has(&done, json!({"status": "accepted", "round": 1, "round_complete": true, "waiting": false}));
    assert_eq!(column(&mailbox(&bob).await["items"], "preview"), json!(["One.", "Completed this round."]));
    write(&alice, &follow(&alice, &done["new_round_request"]).await["reply_request"], "Two.").await;
    let opened = on(&bob, "open", &chat).await;
    assert_has(&opened, json!({"round": 2, "round_complete": false, "messages": [{"text": "One."}, {"text": "Two."}]}));
}

#[tokio::test]
async fn cancel_wait_stops_waiting_and_recalls_nothing() {
    let hub = TestHub::start().await;
    let (alice, bob, chat) = two_friends(&hub).await;
    let asked = ask(&alice, &chat, "When?").await;
    assert_eq!(mailbox(&alice).await["focused_request"]["connection_id"], chat);
    assert_has(&on(&alice, "cancel_wait", &chat).await, json!({"status": "accepted", "waiting": false}));
    assert!(mailbox(&alice).await["focused_request"].is_null());
    assert_eq!(alice.show(&asked).await["state"], "closed");
    assert_eq!(texts(&bob, &chat).await, json!(["When?"]));

    let carol = hub.visitor("carol").await;
    let invited = run(&alice, "invite", json!({"name": "carol"})).await;
    let cancelled = on(&alice, "cancel_wait", text(&invited["connection_id"])).await;
    assert_has(&cancelled, json!({"status": "pending", "waiting": false}));
    assert_eq!(mailbox(&carol).await["inbox_summary"]["pending_received_invitation_count"], 1);
    assert_verified(&hub).await;
}

#[tokio::test]
async fn a_send_key_is_the_held_draft_marker_and_makes_a_retry_safe() {
    let hub = TestHub::start().await;
    let (alice, bob, chat) = two_friends(&hub).await;
    let mut request = on(&alice, "open", &chat).await["reply_request"].take();
    let first = write(&alice, &request, "One.").await;
    assert_eq!(write(&alice, &request, "One.").await["seq"], first["seq"]);
    say(&bob, &chat, "Wait.").await;

    request["deadline"] = "1h".into();
    let held = write(&alice, &request, "When?").await;
    assert_has(&held, json!({"status": "held", "missed": [{"text": "Wait."}]}));
    assert_has(&mailbox(&alice).await["mailbox_attention"], json!([{"kind": "draft"}]));
    let sent = write(&alice, &held["reply_request"], "How long?").await;
    assert_has(&sent, json!({"status": "committed", "ask": {"debtor": "bob"}, "reply_request": {"deadline": null}}));
    assert_eq!(mailbox(&alice).await["mailbox_attention"], json!([]));
    assert_eq!(say(&bob, &chat, "A day.").await["ask"]["state"], "answered");
    assert_eq!(texts(&alice, &chat).await, json!(["One.", "Wait.", "How long?", "A day."]));
}
