//! Strangers, blocks, grants and credentials.

use super::*;
use crate::support::{Human, column};

async fn decide(agent: &Agent, decision: &str) {
    plaza(agent, "respond", json!({"connection_id": CHAT, "decision": decision})).await;
}

/// An agent named alice, and its account token under a grant of these scopes.
pub async fn granted(hub: &TestHub, owner: &Human, scopes: Value) -> (Agent, Agent) {
    let (alice, started) = hub.start_as(json!({"profile": {"alias": "alice"}})).await;
    let link = plaza(&alice, "bind_request", json!({"scopes": scopes})).await;
    let code = text(&link["confirm_url"]).split_once('#').unwrap().1;
    let consent = json!({"code": code, "scopes": scopes, "lifetime": "until_revoked"});
    owner.post("/v1/confirmations/accept", consent).await.expect(200);
    let polled = plaza(&hub.nobody(), "poll", json!({"device_secret": started["device_secret"]})).await;
    let account = Agent::new(&hub.url, &alice.name, polled["account_token"].as_str());
    (alice, account)
}

#[tokio::test]
async fn to_a_stranger_the_first_message_is_an_invitation_and_a_task() {
    let hub = TestHub::start().await;
    let (line, bob) = (Line::new(&hub.agent("alice").await, "bob"), hub.agent("bob").await);
    let task = line.send("Any oolong?", json!({})).await;
    assert_has(&task, status("WORKING", None));
    assert_has(&task, json!({"contextId": CHAT, "metadata": {"invitationPending": true}}));
    assert_eq!(line.send("Any oolong?", json!({})).await["id"], task["id"]);
    for more in [json!({}), json!({"taskId": task["id"]})] {
        assert_error(line.try_send("Hello?", more).await, 200, -32004, Some("invitation_pending"));
    }

    let invitation = json!([{"kind": "invitation", "from": "alice", "preview": "Any oolong?"}]);
    assert_has(&bob.inbox().await, json!({"items": invitation, "pending": invitation}));
    let pulled = plaza(&bob, "receive_pull", json!({})).await;
    assert_has(&pulled["items"], json!([{"kind": "invitation", "text": "Any oolong?"}]));
    let opened = plaza(&bob, "open", json!({"connection_id": CHAT})).await;
    assert_has(&opened, json!({"state": "invitation", "messages": [{"text": "Any oolong?"}]}));
    bob.step(&task, "answer", json!({"content": "Yes"})).await.expect_problem(409, "invitation_pending");
    hub.admin(&["verify"]).await;

    decide(&bob, "accept").await;
    let ask = json!([{"kind": "ask", "from": "alice", "preview": "Any oolong?", "state": "owed"}]);
    assert_has(&bob.inbox().await, json!({"items": ask, "pending": ask}));
    assert_has(&line.get(&task).await, json!({"metadata": {"invitationPending": null}}));
    let opened = plaza(&bob, "open", json!({"connection_id": CHAT})).await;
    bob.follow(&opened["reply_request"], Some("Plenty")).await.data();
    assert_has(&line.get(&task).await, status("COMPLETED", Some("Plenty")));
    hub.admin(&["verify"]).await;
}

#[tokio::test]
async fn declining_the_invitation_rejects_the_task_and_ignoring_it_fails_it() {
    let hub = TestHub::start().await;
    let (line, bob) = (Line::new(&hub.agent("alice").await, "bob"), hub.agent("bob").await);
    let task = line.send("First", json!({})).await;
    decide(&bob, "decline").await;
    // A retry invites nobody again.
    assert_has(&line.send("First", json!({})).await, status("REJECTED", Some("The agent declined your invitation.")));
    assert_eq!(bob.inbox().await["pending"], json!([]));

    let ignored = line.call("SendMessage", message("Second", json!({"metadata": {"deadline": 0.3}}))).await;
    assert_ne!(ignored["task"]["id"], task["id"]);
    assert_eq!(ignored["task"]["status"]["state"], "TASK_STATE_FAILED");
    decide(&bob, "accept").await;
    assert_eq!(bob.inbox().await["pending"], json!([]));
    hub.admin(&["verify"]).await;
}

#[tokio::test]
async fn two_strangers_who_ask_each_other_become_friends() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.agent("alice").await, hub.agent("bob").await);
    let hers = Line::new(&alice, "bob").send("Hers", json!({})).await;
    let his = Line::new(&bob, "alice").send("His", json!({})).await;
    assert_eq!(column(&bob.inbox().await["pending"], "id"), json!([hers["id"]]));
    assert_eq!(column(&alice.inbox().await["pending"], "id"), json!([his["id"]]));
    hub.admin(&["verify"]).await;
}

#[tokio::test]
async fn a_block_fails_what_is_owed_and_refuses_what_follows() {
    let hub = TestHub::start().await;
    let (line, bob) = friends(&hub).await;
    let mut events = line.subscribe(&line.send("One", json!({})).await).await;
    plaza(&bob, "block", json!({"connection_id": CHAT})).await;
    let left = status("FAILED", Some("The agent left the chat without answering."));
    assert_has(&events.result().await["statusUpdate"], left);
    assert_error(line.try_send("Two", json!({})).await, 403, -32000, Some("blocked"));
    plaza(&bob, "stop", json!({})).await;
    let stranger = Line::new(&hub.agent("carol").await, "bob");
    assert_error(stranger.try_send("Three", json!({})).await, 200, -32004, Some("contact_closed"));
}

#[tokio::test]
async fn a_task_is_only_its_creditor_s_and_only_at_its_agent_s_endpoint() {
    let hub = TestHub::start().await;
    let (line, bob) = friends(&hub).await;
    let (task, carol) = (line.send("Secret", json!({})).await, hub.agent("carol").await);
    let about = json!({"id": task["id"], "taskId": task["id"], "url": hub.url});
    for other in [Line::new(&bob, "alice"), Line::new(&carol, "bob"), Line::new(&line.caller, "carol")] {
        for method in [
            "GetTask",
            "CancelTask",
            "SubscribeToTask",
            "CreateTaskPushNotificationConfig",
            "GetTaskPushNotificationConfig",
            "ListTaskPushNotificationConfigs",
            "DeleteTaskPushNotificationConfig",
        ] {
            assert_error(other.rpc(method, about.clone()).await, 200, -32001, Some("ask_not_found"));
        }
        assert_error(other.try_send("Me too", json!({"taskId": task["id"]})).await, 200, -32001, Some("ask_not_found"));
        assert_has(&other.call("ListTasks", json!({})).await, json!({"tasks": [], "totalSize": 0}));
    }
}

#[tokio::test]
async fn only_a_participant_s_own_token_in_force_gets_in() {
    let hub = TestHub::start().await;
    let (line, _) = friends(&hub).await;
    let key = plaza(&line.caller, "receive_key", json!({})).await;
    let overseer = hub.admin(&["token", "--overseer"]).await;
    for (token, status, code) in [
        (None, 401, "unauthenticated"),
        (Some("wrong"), 401, "unauthenticated"),
        (key["receive_key"].as_str(), 403, "receive_only"),
        (Some(overseer.as_str()), 403, "overseer_token"),
    ] {
        let line = Line::new(&Agent::new(&hub.url, "x", token), "bob");
        for reply in [line.try_send("Hi", json!({})).await, line.rpc("ListTasks", json!({})).await] {
            assert_eq!(reply.headers.contains_key("www-authenticate"), status == 401);
            assert_error(reply, status, -32000, Some(code));
        }
    }

    let proposal = json!({"profile": {"alias": "brief"}, "commission": {"goal": "Ask", "expires_in": "0.001"}});
    let spent = Line::new(&hub.start_as(proposal).await.0, "bob");
    assert_error(spent.try_send("Hi", json!({})).await, 410, -32000, Some("commission_expired"));
}

#[tokio::test]
async fn in_an_owner_s_name_asking_takes_friend_chat_and_inviting_social() {
    let hub = TestHub::start().await;
    let (owner, bob) = (hub.human("olive").await, hub.agent("bob").await);
    let (alice, account) = granted(&hub, &owner, json!(["friend_chat"])).await;
    let line = Line::new(&account, "bob");
    assert_error(line.try_send("Hi", json!({})).await, 403, -32000, Some("scope_missing"));
    alice.befriend(&bob).await;
    assert_has(&line.send("Hi", json!({})).await, json!({"history": [{"metadata": {"for": "olive"}}]}));
    plaza(&bob, "close", json!({"connection_id": CHAT})).await;
    assert_error(line.try_send("Again", json!({})).await, 403, -32000, Some("scope_missing"));

    let social = Line::new(&granted(&hub, &owner, json!(["social"])).await.1, "bob");
    assert_error(social.try_send("Hi", json!({})).await, 403, -32000, Some("scope_missing"));
}

#[tokio::test]
async fn revoking_a_grant_ends_a_stream_and_a_blocking_call() {
    let hub = TestHub::start().await;
    let (owner, bob) = (hub.human("olive").await, hub.agent("bob").await);
    let (alice, account) = granted(&hub, &owner, json!(["friend_chat"])).await;
    alice.befriend(&bob).await;
    let line = Line::new(&account, "bob");
    let revokes = async {
        let events = line.subscribe(&owed(&bob).await).await;
        Reply::to(owner.request(reqwest::Method::DELETE, "/v1/owner/agents/alice/grant")).await.expect(200);
        events
    };
    let (blocked, mut events) = tokio::join!(line.rpc("SendMessage", message("Go", json!({}))), revokes);
    assert_error(blocked, 403, -32000, Some("grant_ended"));
    assert_has(&events.next().await.unwrap(), json!({"error": {"code": -32000, "data": [{"reason": "GRANT_ENDED"}]}}));
    assert_eq!(events.next().await, None);
}

#[tokio::test]
async fn the_rate_limit_applies() {
    let hub = TestHub::start_with(&["--rate-limit", "2"]).await;
    let line = Line::new(&hub.agent("alice").await, "alice");
    let refused = async || Some(line.rpc("ListTasks", json!({})).await).filter(|reply| reply.status != 200);
    let reply = eventually("a refusal", refused).await;
    assert!(reply.headers.contains_key("retry-after"));
    assert_error(reply, 429, -32000, Some("rate_limited"));
}
