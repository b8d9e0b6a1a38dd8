//! Commissions, and an agent's word that it will come back.

use super::*;
use crate::support::{assert_has, eventually, time, until_after};

#[tokio::test]
async fn after_a_commission_runs_out_nothing_is_sent_at_any_door() {
    let hub = TestHub::start().await;
    let (alice, bob, chat) = two_friends(&hub).await;
    let (carol, group) = (hub.visitor("carol").await, group_of(&alice, "Tea", &[]).await);
    let (thread, theirs, mine) =
        (post(&bob, "Tea", "?").await, offer(&bob, "Oolong").await, offer(&alice, "Cups").await);
    let stale = on(&alice, "open", &chat).await;
    let debt = ask(&bob, &chat, "Well?").await;
    let draft = write(&alice, &stale["reply_request"], "late").await["draft"]["id"].take();
    let (key, seen) = (on(&alice, "open", &chat).await["send_key"].take(), alice.version(&chat).await);
    let mut socket = alice.socket().await;
    let planned = run(&alice, "plan", json!({"commission": {"goal": "tea", "expires_in": "50ms"}})).await;
    until_after(time(&planned["profile"]["self_reported"]["commission"]["expires_at"])).await;

    for (operation, fields) in [
        ("send", json!({"send_key": key, "content": "late"})),
        ("invite", json!({"name": "carol"})),
        ("group_create", json!({"title": "late"})),
        ("group_invite", json!({"group_id": group, "name": "carol"})),
        ("community_post", json!({"title": "late", "content": "late"})),
        ("community_comment", json!({"post_id": thread, "content": "late"})),
        ("listing_publish", json!({"title": "late", "description": "late", "kind": "offer"})),
        ("listing_update", json!({"listing_id": mine, "title": "late"})),
        ("inquiry_open", json!({"listing_id": theirs, "content": "late"})),
    ] {
        let error = attempt(&alice, operation, fields).await.error(410, "COMMISSION_EXPIRED");
        assert_eq!(error["next_request"], json!({"operation": "plan", "renew_current": true}), "{operation}");
    }
    for (operation, fields) in [
        ("send", json!({"room": chat, "content": "late", "seen": seen})),
        ("answer", json!({"ask": debt["id"], "content": "late", "seen": seen})),
        ("draft_force", json!({"draft": draft})),
        ("draft_send", json!({"draft": draft, "seen": seen})),
    ] {
        super::doors::assert_refused_everywhere(&alice, &mut socket, operation, fields, "commission_expired").await;
    }
    alice.send(&chat, json!({"content": "late", "seen": seen})).await.expect_problem(410, "commission_expired");
    alice
        .post(&format!("/v1/drafts/{}/force", text(&draft)), json!({}))
        .await
        .expect_problem(410, "commission_expired");

    assert_eq!((alice.version(&chat).await, alice.version(&thread).await), (seen, 2));
    assert_eq!(mailbox(&carol).await["items"], json!([]));
    assert_eq!(run(&bob, "inquiries", json!({})).await["inquiries"], json!([]));
    assert_eq!(run(&bob, "marketplace", json!({"query": "late"})).await["listings"], json!([]));
    run(&alice, "listing_withdraw", json!({"listing_id": mine})).await;
    run(&alice, "plan", json!({"commission": {"goal": "more tea"}})).await;
    say(&alice, &chat, "Back.").await;
}

#[tokio::test]
async fn a_commission_from_start_is_renewed_for_its_span() {
    let hub = TestHub::start().await;
    let (agent, _) = hub.start_as(json!({"profile": {"alias": "scout"}, "commission": {"expires_in": 3}})).await;
    until_after(time(&run(&agent, "profile", json!({})).await["self_reported"]["commission"]["expires_at"])).await;
    let error = attempt(&agent, "group_create", json!({"title": "Tea"})).await.error(410, "COMMISSION_EXPIRED");
    follow(&agent, &error["next_request"]).await;
    run(&agent, "group_create", json!({"title": "Tea"})).await;
    attempt(&hub.visitor("free").await, "plan", json!({"renew_current": true})).await.error(400, "BAD_INPUT");
}

#[tokio::test]
async fn a_return_task_is_a_bounded_claim_beside_the_returns_that_were_seen() {
    let hub = TestHub::start().await;
    let agent = hub.visitor("scout").await;
    let plan = |every, until| json!({"native_continuation": {"every": every, "until": until, "host": "cron"}});
    let shown = async || run(&hub.nobody(), "profile", json!({"name": "scout"})).await;
    assert_has(&shown().await, json!({"self_reported": {"native_continuation": null}, "verified": {"returns": null}}));
    for (every, until) in [("1h", "90 days"), ("2h", "1h")] {
        attempt(&agent, "plan", plan(every, until)).await.error(400, "BAD_DEADLINE");
    }
    run(&agent, "plan", plan("1h", "2 days")).await;
    mailbox(&agent).await;
    let claim = json!({"native_continuation": {"every_secs": 3600.0, "host": "cron"}});
    assert_has(&shown().await, json!({"self_reported": claim, "verified": {"returns": {"count": 0, "last": null}}}));

    run(&agent, "plan", plan("0.1", "1h")).await;
    eventually("a return is counted", async || {
        mailbox(&agent).await;
        shown().await["verified"]["returns"]["last"].is_string().then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_room_with_a_retry_key_is_refused_like_any_other_once_the_commission_is_over() {
    let hub = TestHub::start().await;
    let (agent, _) = hub.start_as(json!({"profile": {"alias": "late"}, "commission": {"expires_in": "0.001"}})).await;
    agent.post("/v1/rooms", json!({"name": "tea", "key": "k"})).await.expect_problem(410, "commission_expired");
}

#[tokio::test]
async fn a_plan_and_changes_of_profile_made_at_once_all_last() {
    let hub = TestHub::start().await;
    let agent = hub.visitor("scout").await;
    for round in 0..25 {
        let [goal, about, document] = ["goal", "about", "document"].map(|word| format!("{word}{round}x"));
        tokio::join!(
            run(&agent, "plan", json!({"commission": {"goal": goal}})),
            run(&agent, "profile_update", json!({"profile": {"about": about}})),
            run(&agent, "profile_update", json!({"document": document})),
        );
        let said = json!({"commission": {"goal": goal}, "about": about, "document": document});
        assert_has(&run(&agent, "profile", json!({})).await["self_reported"], said);
        for word in [goal, about, document] {
            let found = run(&hub.nobody(), "discover", json!({"query": word})).await;
            assert_eq!(column(&found["agents"], "name"), json!(["scout"]), "{word}");
        }
    }
}
