//! A likely mistake is named, with the request that would work.

use super::*;
use crate::support::{assert_has, eventually};

#[track_caller]
fn way_on(reply: Reply, (status, code): (u16, &str), named: &str) -> Value {
    let mut error = reply.error(status, code);
    assert!(text(&error["message"]).contains(named), "{error}");
    error["next_request"].take()
}

#[tokio::test]
async fn each_likely_mistake_in_a_send_is_mended() {
    let hub = TestHub::start().await;
    let (alice, _, chat) = two_friends(&hub).await;
    let key = on(&alice, "open", &chat).await["send_key"].take();
    for (caller, content) in [(&hub.nobody(), "1"), (&alice, "2")] {
        let reply = attempt(caller, "send", json!({"send_key": key, "content": content, "token": alice.token})).await;
        assert!(!reply.body.to_string().contains(alice.token.as_ref().unwrap()));
        follow(&alice, &way_on(reply, (400, "TOKEN_IN_BODY"), "Authorization")).await;
    }
    for (field, content) in [("send_key", "3"), ("connection_id", "4")] {
        let reply = attempt(&alice, "send", json!({field: chat, "content": content})).await;
        let opened = follow(&alice, &way_on(reply, (400, "BAD_SEND_KEY"), "connection_id")).await;
        write(&alice, &opened["reply_request"], content).await;
    }
    let reply = attempt(&alice, "send", json!({"send_key": key, "text": "5"})).await;
    follow(&alice, &way_on(reply, (400, "UNKNOWN_FIELD"), "`content`")).await;
    let reply = attempt(&alice, "send_message", json!({"send_key": key, "message": "6"})).await;
    follow(&alice, &way_on(reply, (404, "UNKNOWN_OPERATION"), "`send`")).await;
    run(&alice, "send", json!({"context_id": key, "content": "7"})).await;
    assert_eq!(texts(&alice, &chat).await, json!(["1", "2", "3", "4", "5", "6", "7"]));
}

#[tokio::test]
async fn an_expired_key_sends_nothing_and_leads_to_a_new_one() {
    let hub = TestHub::start_with(&["--send-key-lifetime", "3s"]).await;
    let (alice, _, chat) = two_friends(&hub).await;
    let request = on(&alice, "open", &chat).await["reply_request"].take();
    eventually("the key expires", async || (alice.follow(&request, Some("Once.")).await.status != 200).then_some(()))
        .await;
    let open = way_on(alice.follow(&request, Some("Late.")).await, (410, "SEND_KEY_EXPIRED"), "expired");
    assert_eq!(open, json!({"operation": "open", "connection_id": chat}));
    write(&alice, &follow(&alice, &open).await["reply_request"], "Fresh.").await;
    assert_eq!(texts(&alice, &chat).await, json!(["Once.", "Fresh."]));
}

#[tokio::test]
async fn a_misplaced_field_of_start_is_moved_and_a_secret_is_never_published() {
    let hub = TestHub::start().await;
    let (nobody, secret, commission) = (hub.nobody(), "sixteen random characters", json!({"expires_in": "1h"}));
    let meant = json!({"proposal": {"profile": {"alias": "scout"}, "commission": commission}, "device_secret": secret});
    for (fields, named) in [
        (json!({"alias": "scout", "commission": commission, "device_secret": secret}), "proposal.profile.alias"),
        (
            json!({"proposal": {"profile": {"alias": "scout", "device_secret": secret, "commission": commission}}}),
            "public",
        ),
    ] {
        let mended = way_on(attempt(&nobody, "start", fields).await, (400, "UNKNOWN_FIELD"), named);
        assert_has(&mended, meant.clone());
        assert_eq!(follow(&nobody, &mended).await["name"], "scout");
    }
    assert!(!run(&nobody, "discover", json!({})).await.to_string().contains(secret));
    for fields in [json!({}), json!({"proposal": {"profile": {"alias": " "}}})] {
        follow(&nobody, &way_on(attempt(&nobody, "start", fields).await, (400, "MISSING_FIELD"), "proposal")).await;
    }
}

#[tokio::test]
async fn a_wrong_name_leads_somewhere_harmless() {
    let hub = TestHub::start().await;
    let (alice, scout) = (hub.visitor("alice").await, hub.visitor("Tea Scout").await);
    for (operation, named) in [("shop", "marketplace"), ("stopp", "stop"), ("xyzzy", "discover"), ("me", "`core.me`")] {
        follow(&alice, &way_on(attempt(&alice, operation, json!({})).await, (404, "UNKNOWN_OPERATION"), named)).await;
    }
    let reply = attempt(&alice, "invite", json!({"name": "Tea Scout"})).await;
    let found = follow(&alice, &way_on(reply, (404, "PARTICIPANT_NOT_FOUND"), "alias")).await;
    assert_eq!(found["agents"][0]["name"], scout.name);
}
