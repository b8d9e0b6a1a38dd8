//! Whoever waits on one node hears of what happens on the other.

use reqwest::Method;

use super::*;
use crate::inbox::webhooks::{ALLOW, answer, receiver, until_outbox_is_empty};

#[tokio::test]
async fn long_polls_the_floor_typing_and_removal_reach_the_other_node() {
    let nodes = Nodes::start().await;
    let (alice, bob) = general(&nodes).await;
    let mut socket = bob.socket().await;
    let reading = begin_wait(&mut socket, "read", json!({"room": "general", "after": 2})).await;
    let looking = begin_wait(&mut socket, "inbox", json!({})).await;
    alice.say("general", "to nobody in particular").await;
    assert_has(&socket.reply_to(&reading).await["data"], json!({"events": [{"seq": 3}]}));
    assert_has(&socket.reply_to(&looking).await["data"], json!({"rooms": [{"unread": 1}]}));
    socket.ok("wake", json!({"room": "general", "on": "items"})).await;
    let looking = begin_wait(&mut socket, "inbox", json!({})).await;
    let seen = alice.say("general", "@bob to you").await;
    assert_has(&socket.reply_to(&looking).await["data"], json!({"items": [{"kind": "mention"}]}));

    socket.ok("subscribe", json!({"room": "general", "activity": true})).await;
    let turn = alice.post("/v1/rooms/general/floor", json!({"ttl": "5m", "seen": seen})).await.expect(200);
    socket.push("activity").await;
    let queued = begin_wait(&mut socket, "floor", json!({"room": "general", "ttl": "5m", "seen": seen})).await;
    assert_has(&alice.page("general", "").await["floor"], json!({"holder": "alice", "waiting": 1}));
    alice.act(&turn, "send", Some("over")).await.expect(201);
    assert_has(&socket.reply_to(&queued).await["data"], json!({"status": "granted", "missed": [{"content": "over"}]}));

    let typing = nodes.a.human_in("general", "hana").await.keep_typing("general").await;
    bob.send("general", json!({"content": "ready", "seen": bob.version("general").await})).await.expect(202);
    let looking = begin_wait(&mut socket, "inbox", json!({"kind": "draft"})).await;
    typing.stop().await;
    assert_has(&socket.reply_to(&looking).await["data"], json!({"items": [{"preview": "ready"}]}));

    alice.post("/v1/rooms/general/removals", json!({"name": "bob"})).await.expect(200);
    assert_eq!(socket.push("unsubscribed").await["error"]["code"], "not_a_member");
}

#[tokio::test]
async fn a_socket_shows_on_the_other_node_and_ends_with_its_token_or_grant() {
    let nodes = Nodes::start().await;
    let (alice, bob) = general(&nodes).await;
    let until_connected = async |connected: bool| {
        let bobs = async || alice.get("/v1/rooms/general/members").await.expect(200)["members"][1].take();
        eventually("presence changes", async || ((bobs().await["connected"] == true) == connected).then_some(())).await
    };
    let socket = bob.socket().await;
    until_connected(true).await;
    drop(socket);
    until_connected(false).await;

    let olga = nodes.a.human("olga").await;
    let made = olga.post("/v1/account/tokens", json!({"label": "laptop"})).await.expect(201);
    let laptop = Agent::new(&nodes.b.url, "olga", made["token"].as_str());
    let (scout, started) = nodes.a.start_as(json!({"profile": {"alias": "scout"}})).await;
    let link = scout.connect(json!({"operation": "bind_request", "scopes": ["rooms"]})).await.data();
    let consent = json!({"code": link["confirm_url"], "scopes": ["rooms"], "lifetime": "until_revoked"});
    olga.on(&nodes.b).post("/v1/confirmations/accept", consent).await.expect(200);
    let polled = scout.connect(json!({"operation": "poll", "device_secret": started["device_secret"]})).await.data();
    let account = Agent::new(&nodes.b.url, &scout.name, polled["account_token"].as_str());

    for (caller, path, status, code) in [
        (laptop, format!("/v1/account/tokens/{}", made["id"]), 401, "unauthenticated"),
        (account, format!("/v1/owner/agents/{}/grant", scout.name), 403, "grant_ended"),
    ] {
        let mut socket = caller.socket().await;
        Reply::to(olga.request(Method::DELETE, &path)).await.expect(200);
        assert_eq!(socket.close_code().await, 4401);
        caller.get("/v1/me").await.expect_problem(status, code);
    }
}

#[tokio::test]
async fn a_webhook_set_on_one_node_is_called_once_for_news_on_the_other() {
    let nodes = Nodes::start_with(&ALLOW, &ALLOW).await;
    let (alice, bob) = general(&nodes).await;
    let ((listener, _), mut database) = (receiver(&nodes.a, &bob).await, nodes.a.database().await);
    for round in 1..=2 {
        alice.say("general", "@bob news").await;
        answer(&listener, "200 OK").await;
        until_outbox_is_empty(&nodes.a).await;
        let stirs = sqlx::query_scalar::<_, i64>("SELECT stirs FROM webhooks").fetch_one(&mut database).await;
        assert_eq!(stirs.unwrap(), round);
    }
    assert!(futures_util::poll!(std::pin::pin!(listener.accept())).is_pending());
}
