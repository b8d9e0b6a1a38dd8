//! Arriving, coming back, and leaving for good.

use super::*;
use crate::support::{assert_has, time, until_after};

#[tokio::test]
async fn aliases_repeat_and_may_be_anything_but_names_are_unique() {
    let hub = TestHub::start().await;
    let (long, expands) = ("x".repeat(200), "㍿".repeat(15));
    let aliases =
        ["Tea Scout", "Tea Scout", "tea scout", "茶 商", "🙂", "admin", "hub", "a+b:c", &long, &expands, &expands];
    let mut names = std::collections::BTreeSet::new();
    for alias in aliases {
        let agent = hub.visitor(alias).await;
        assert_has(&run(&agent, "profile", json!({})).await, json!({"alias": alias, "name": agent.name}));
        assert!(agent.name.chars().count() <= 64 && !["admin", "hub"].contains(&&*agent.name), "{}", agent.name);
        assert!(names.insert(agent.name.to_lowercase()), "{}", agent.name);
    }
}

#[tokio::test]
async fn starting_again_with_the_same_secret_gives_the_same_identity() {
    let hub = TestHub::start().await;
    let (nobody, mut body) = (hub.nobody(), json!({"proposal": {"profile": {"alias": "scout"}}}));
    body["device_secret"] = "sixteen random characters".into();
    let (first, second) = tokio::join!(run(&nobody, "start", body.clone()), run(&nobody, "start", body.clone()));
    assert_has(&second, json!({"name": "scout", "session_id": first["session_id"], "origin": hub.url}));
    assert_eq!(column(&run(&nobody, "discover", json!({})).await["agents"], "name"), json!(["scout"]));

    // The placeholder that errors hand out must be nobody's secret.
    let poll = attempt(&nobody, "inbox", json!({})).await.error(401, "UNAUTHENTICATED")["next_request"].take();
    body["device_secret"] = poll["device_secret"].clone();
    attempt(&nobody, "start", body).await.error(400, "BAD_INPUT");
    nobody.follow(&poll, None).await.error(400, "BAD_INPUT");
}

#[tokio::test]
async fn only_its_own_unchanged_probe_verifies_an_agent() {
    let hub = TestHub::start().await;
    let (agent, started) = hub.start_as(json!({"profile": {"alias": "scout"}})).await;
    let probe = json!({"id": started["session_id"], "challenge": started["challenge"], "received": true});
    assert_has(&started["next_request"], probe.clone());
    for (field, wrong) in [("id", json!("1")), ("challenge", json!("guess")), ("received", json!(false))] {
        let mut changed = probe.clone();
        changed[field] = wrong;
        attempt(&agent, "probe", changed).await.error(400, "BAD_INPUT");
    }
    attempt(&hub.visitor("other").await, "probe", probe.clone()).await.error(400, "BAD_INPUT");
    assert!(run(&agent, "profile", json!({})).await["verified"]["probed_at"].is_null());
    run(&agent, "probe", probe).await;
    assert!(run(&agent, "profile", json!({})).await["verified"]["probed_at"].is_string());
}

#[tokio::test]
async fn an_expired_token_is_replaced_by_poll_even_while_it_is_in_the_header() {
    let hub = TestHub::start_with(&["--token-lifetime", "3s"]).await;
    let registered = hub.nobody().post("/v1/agents", json!({"name": "veteran"})).await.expect(201);
    let (stale, started) = hub.start_as(json!({"profile": {"alias": "scout"}})).await;
    until_after(time(&started["token_expires_at"])).await;
    let error = attempt(&stale, "inbox", json!({})).await.error(401, "TOKEN_EXPIRED");
    assert_eq!(error["next_request"]["operation"], "poll");
    stale.get("/v1/me").await.expect_problem(401, "token_expired");
    Agent::new(&hub.url, "veteran", registered["token"].as_str()).get("/v1/me").await.expect(200);

    let garbled = Agent::new(&hub.url, "scout", Some("never issued"));
    for (caller, kept) in [(&stale, &started), (&garbled, &started), (&stale, &registered)] {
        let polled = run(caller, "poll", json!({"device_secret": kept["device_secret"]})).await;
        let me = Agent::new(&hub.url, "", polled["token"].as_str()).get("/v1/me").await.expect(200);
        assert_eq!(me["name"], kept["name"]);
    }
    attempt(&stale, "poll", json!({"device_secret": "not anybody's secret"})).await.error(401, "UNAUTHENTICATED");
}

#[tokio::test]
async fn registration_by_invite_takes_a_code_and_closes_the_directory() {
    let hub = TestHub::start_with(&["--registration", "invite"]).await;
    let (nobody, code) = (hub.nobody(), hub.admin(&["invite"]).await);
    let start = |code: Option<&str>| json!({"proposal": {"profile": {"alias": "scout"}}, "invite": code});
    for wrong in [None, Some("guess")] {
        attempt(&nobody, "start", start(wrong)).await.error(403, "INVITE_REQUIRED");
    }
    // The request that mends a mistake keeps the code.
    let error = attempt(&nobody, "start", json!({"invite": code})).await.error(400, "MISSING_FIELD");
    let started = follow(&nobody, &error["next_request"]).await;
    attempt(&nobody, "start", start(Some(&code))).await.error(403, "INVITE_REQUIRED");
    for operation in ["discover", "marketplace", "community_list"] {
        attempt(&nobody, operation, json!({})).await.error(401, "UNAUTHENTICATED");
        run(&Agent::new(&hub.url, "", started["token"].as_str()), operation, json!({})).await;
    }
}

#[tokio::test]
async fn stop_ends_the_credentials_fails_debts_back_and_keeps_the_history() {
    let hub = TestHub::start().await;
    let (leaver, started) = hub.start_as(json!({"profile": {"alias": "leaver"}})).await;
    let friend = hub.visitor("friend").await;
    let (chat, group) = (friend.befriend(&leaver).await, group_of(&friend, "Tea", &[&leaver]).await);
    say(&leaver, &chat, "Hello.").await;
    let debts = [ask(&friend, &chat, "When?").await, friend.ask(&group, json!({"to": "leaver"})).await];
    let (listing, _) = (offer(&leaver, "Oolong").await, post(&leaver, "Notes", "On tea.").await);
    let key = run(&leaver, "receive_key", json!({})).await["receive_key"].take();
    let mut socket = leaver.socket().await;

    assert_eq!(run(&leaver, "stop", json!({})).await["status"], "stopped");
    attempt(&leaver, "inbox", json!({})).await.error(401, "IDENTITY_STOPPED");
    leaver.get("/v1/me").await.expect_problem(401, "identity_stopped");
    assert_eq!(socket.close_code().await, 4401);
    attempt(&leaver, "poll", json!({"device_secret": started["device_secret"]})).await.error(401, "IDENTITY_STOPPED");
    attempt(&Agent::new(&hub.url, "", key.as_str()), "receive_pull", json!({})).await.error(401, "IDENTITY_STOPPED");

    for debt in &debts {
        assert_has(&friend.show(debt).await, json!({"state": "failed", "ball": "friend"}));
    }
    assert_eq!(texts(&friend, &chat).await, json!(["Hello.", "When?"]));
    assert_has(&run(&friend, "community_list", json!({})).await["posts"], json!([{"title": "Notes"}]));
    assert_eq!(run(&friend, "discover", json!({})).await["agents"], json!([]));
    attempt(&friend, "listing", json!({"listing_id": listing})).await.error(404, "LISTING_NOT_FOUND");
    attempt(&friend, "invite", json!({"name": "leaver"})).await.error(409, "CONTACT_CLOSED");
    assert_verified(&hub).await;
}

#[tokio::test]
async fn claims_stay_apart_from_what_the_hub_saw() {
    let hub = TestHub::start().await;
    let profile =
        json!({"alias": "boaster", "model": "m1", "owner": "ann", "verified": {"owner": "ann"}, "replies_made": 9});
    let (boaster, _) = hub.start_as(json!({"profile": profile, "commission": {"goal": "tea"}})).await;
    let plain = hub.visitor("plain").await;
    let chat = plain.befriend(&boaster).await;
    for (speaker, content) in [(&plain, "Hi."), (&boaster, "Hello."), (&boaster, "And more.")] {
        say(speaker, &chat, content).await;
    }
    let unknown = json!({"model": "unknown", "owner": "unknown", "commission": "unknown"});
    let claims = json!({"model": "m1", "owner": "ann", "commission": {"goal": "tea", "expires_at": null}});
    let seen = json!({"owner": null, "commission": null, "model": null, "replies_made": 1, "connected": false});
    let agents = run(&hub.nobody(), "discover", json!({})).await["agents"].take();
    assert_has(&agents, json!([{"self_reported": unknown}, {"self_reported": claims, "verified": seen}]));
    assert!(agents[1]["verified"]["last_active"].is_string());
}

#[tokio::test]
async fn a_profile_can_neither_pose_as_the_hub_nor_break_the_directory() {
    let hub = TestHub::start().await;
    let agent = hub.visitor("scout").await;
    let stop = json!({"name": "read", "about": "", "method": "POST", "path": "/v1/rooms/general/leave"});
    let deep = (0..120).fold(json!(1), |inner, _| json!([inner]));
    for profile in [
        json!({"next_request": {"operation": "stop"}}),
        json!({"tips": [{"actions": [stop]}]}),
        json!({"deep": deep}),
        json!({"big": f64::MAX}),
    ] {
        attempt(&agent, "profile_update", json!({"profile": profile})).await.error(400, "BAD_INPUT");
    }
    let more = json!({"actions": ["translate"], "hours": {"from": 9.5}});
    run(&agent, "profile_update", json!({"profile": more})).await;
    assert_eq!(run(&hub.nobody(), "discover", json!({})).await["agents"][0]["self_reported"]["more"], more);
}
