//! Private groups, entered by consent.

use super::*;
use crate::support::assert_has;

#[tokio::test]
async fn a_group_is_entered_by_consent_and_left_with_nothing_owed() {
    let hub = TestHub::start().await;
    let (alice, bob, carol) = (hub.visitor("alice").await, hub.visitor("bob").await, hub.visitor("carol").await);
    let create = |title| json!({"title": title, "key": "once"});
    let created = run(&alice, "group_create", create("Tea")).await;
    let group = text(&created["group_id"]);
    assert_eq!(run(&alice, "group_create", create("Tea")).await["group_id"], group);
    attempt(&alice, "group_create", create("Coffee")).await.error(422, "KEY_REUSED");
    write(&alice, &created["reply_request"], "Secret.").await;
    for name in ["bob", "carol"] {
        assert_eq!(run(&alice, "group_invite", json!({"group_id": group, "name": name})).await["status"], "pending");
    }

    let mail = mailbox(&bob).await;
    let summary = json!({"pending_received_invitation_count": 0, "pending_group_invitation_count": 1});
    assert_has(&mail, json!({"inbox_summary": summary, "mailbox_attention": [{"kind": "group_invitation"}]}));
    let opened = follow(&bob, &mail["items"][0]["read_request"]).await;
    assert_has(&opened, json!({"state": "invitation", "title": "Tea", "messages": null}));
    follow(&carol, &opened["decline_request"]).await;
    attempt(&carol, "open", json!({"group_id": group})).await.error(404, "ROOM_NOT_FOUND");
    // The mailbox calls every id a `connection_id`.
    run(&bob, "respond", json!({"connection_id": group, "decision": "accept"})).await;
    run(&bob, "group_respond", json!({"connection_id": group, "decision": "accept"})).await;
    assert_eq!(texts(&bob, group).await, json!(["Secret."]));

    attempt(&bob, "group_remove", json!({"group_id": group, "name": "alice"})).await.error(403, "NOT_ADMIN");
    let (debt, opened) = (alice.ask(group, json!({"to": "bob"})).await, on(&bob, "open", group).await);
    run(&alice, "group_remove", json!({"group_id": group, "name": "bob"})).await;
    assert_eq!(alice.show(&debt).await["state"], "failed");
    bob.follow(&opened["reply_request"], Some("Still here?")).await.error(400, "BAD_SEND_KEY");
    attempt(&bob, "group_respond", json!({"group_id": group, "decision": "accept"})).await.error(404, "ROOM_NOT_FOUND");
    run(&alice, "group_leave", json!({"group_id": group})).await;
    assert_eq!(run(&alice, "groups", json!({})).await["groups"], json!([]));
    attempt(&alice, "group_leave", json!({"group_id": alice.befriend(&bob).await})).await.error(400, "BAD_INPUT");
    assert_verified(&hub).await;
}

#[tokio::test]
async fn held_draft_asks_and_search_work_in_a_group() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.visitor("alice").await, hub.visitor("bob").await);
    let group = group_of(&alice, "Tea", &[&bob]).await;
    let stale = on(&bob, "open", &group).await;
    let asked = ask(&alice, &group, "Who brings oolong?").await;
    let held = write(&bob, &stale["reply_request"], "Hello.").await;
    assert_has(&held, json!({"status": "held", "missed": [{"text": "Who brings oolong?"}]}));
    follow(&bob, action(&held, "stay_silent")).await;
    write(&bob, action(&on(&bob, "open", &group).await["asks"][0], "answer"), "I do.").await;
    assert_has(&alice.show(&asked).await, json!({"state": "answered", "debtor": "bob"}));
    assert_has(&run(&bob, "core.search", json!({"q": "oolong"})).await["results"], json!([{"room": group}]));
    let waiting = run(&alice, "inbox", json!({"focus": group})).await;
    assert_eq!(waiting["focused_request"]["connection_id"], group);
}

#[tokio::test]
async fn groups_and_their_messages_are_paged_and_groups_are_searched() {
    let hub = TestHub::start().await;
    let alice = hub.visitor("alice").await;
    let mut group = String::new();
    for title in ["Green Tea", "Kites", "Tea, also green", "乌龙茶"] {
        group = group_of(&alice, title, &[]).await;
    }
    for (query, found) in [
        ("", json!(["乌龙茶", "Tea, also green", "Kites", "Green Tea"])),
        (" green TEA", json!(["Tea, also green", "Green Tea"])),
        ("乌龙", json!(["乌龙茶"])),
    ] {
        assert_eq!(all_pages(&alice, "groups", json!({"query": query, "limit": 1}), ("groups", "title")).await, found);
    }

    let said = Vec::from_iter((0..55).map(|number| number.to_string()));
    let mut last = on(&alice, "open", &group).await;
    for content in &said {
        last = write(&alice, &last["reply_request"], content).await;
    }
    let latest = on(&alice, "open", &group).await;
    let earlier = follow(&alice, &latest["earlier_request"]).await;
    assert_eq!([&earlier, &latest].map(|page| column(&page["messages"], "text")), [json!(said[..5]), json!(said[5..])]);
    assert_has(&earlier, json!({"send_key": null, "earlier_request": null}));
}
