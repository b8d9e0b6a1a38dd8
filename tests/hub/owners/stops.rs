//! Taking a right away ends what is under way with it, and the agent cannot undo that.

use serde_json::json;

use super::{Device, delete, master_stop, mcp, revoke, revoke_first_device, suspend};
use crate::support::{Agent, RawSocket, TestHub, assert_has, eventually, text};

/// Opens a subscription and a wait at each door, runs `cut`, and expects all to end with `code`.
async fn all_ends(agent: &Agent, holder: &Agent, cut: impl Future, code: &str) {
    let (me, seen) = (&agent.name, agent.version("general").await);
    let mut socket = agent.socket().await;
    socket.ok("subscribe", json!({"room": "general"})).await;
    let read = json!({"room": "general", "after": seen, "wait": 50});
    socket.start("read", read.clone()).await;
    socket.start("connect", json!({"request": {"operation": "receive_pull", "wait": 50}})).await;

    // A wait for the floor shows in the room, so the cut is known to come while each one is under way.
    let floor = |door: &str| json!({"room": format!("{door}-{me}"), "ttl": "5m", "wait": 50});
    let (http, connect) = (format!("/v1/rooms/http-{me}/floor"), format!("connect-{me}"));
    let waits = async {
        tokio::join!(
            agent.post(&http, json!({"ttl": "5m", "wait": 50})),
            agent.connect(json!({"operation": "core.floor", "room": connect, "ttl": "5m", "wait": 50})),
            mcp(agent, "floor", floor("mcp")),
            agent.connect(json!({"operation": "inbox", "wait": 50})),
        )
    };
    let waiting = async |door| {
        let activity = holder.get(&format!("/v1/rooms/{door}-{me}/activity")).await.expect(200);
        activity["floors"][0]["waiting"] == 1
    };
    let cut = async {
        for door in DOORS {
            eventually("the agent waits", async || waiting(door).await.then_some(())).await;
        }
        cut.await
    };
    let ((by_http, by_connect, by_mcp, for_mail), _) = tokio::join!(waits, cut);
    assert_eq!((text(&by_http.body["code"]), by_mcp), (code, Err(code.into())));
    for reply in [by_connect, for_mail] {
        assert_eq!(reply.body["error"]["code"], code.to_uppercase(), "{}", reply.body);
    }
    assert_eq!(socket.close_code().await, 4401);
    assert!(RawSocket::open(agent, &[]).await.is_err());
    assert_eq!(agent.send("general", json!({"content": "Late"})).await.body["code"], code);
}

const DOORS: [&str; 3] = ["http", "connect", "mcp"];

/// Puts the agent in `general`, and in a room for each door in which `holder` has the floor.
async fn seat(agent: &Agent, holder: &Agent) {
    agent.join("general").await;
    for door in DOORS {
        let room = format!("{door}-{}", agent.name);
        holder.post("/v1/rooms", json!({"name": room})).await.expect(201);
        holder.post(&format!("/v1/rooms/{room}/floor"), json!({"ttl": "5m"})).await.expect(200);
        agent.join(&room).await;
    }
}

#[tokio::test]
async fn every_way_of_taking_a_right_away_ends_sockets_and_waits() {
    let hub = TestHub::start().await;
    let ([bob], olga) = (hub.room("general", ["bob"]).await, hub.human("olga").await);
    let bound = async |alias| {
        let device = Device::start(&hub, alias).await;
        let account = device.granted(&olga, &["rooms"]).await;
        seat(&account, &bob).await;
        (device.own, account)
    };

    let (own, account) = bound("revoked").await;
    let mut own_socket = own.socket().await;
    all_ends(&account, &bob, revoke(&olga, &account), "grant_ended").await;
    own_socket.ok("me", json!({})).await;
    let (_, account) = bound("released").await;
    all_ends(&account, &bob, delete(&olga, "/v1/owner/agents/released"), "grant_ended").await;
    let (own, _) = bound("suspended").await;
    all_ends(&own, &bob, suspend(&olga, &own, true), "suspended").await;
    let (own, _) = bound("lost").await;
    all_ends(&own, &bob, revoke_first_device(&olga, &own), "unauthenticated").await;
    let (_, account) = bound("stopped").await;
    all_ends(&account, &bob, master_stop(&olga, true), "owner_stopped").await;
}

#[tokio::test]
async fn so_does_a_change_by_another_process() {
    let hub = TestHub::start().await;
    let ([bob], olga) = (hub.room("general", ["bob"]).await, hub.human("olga").await);
    let changes = [
        ("UPDATE grants SET revoked = true", "grant_ended"),
        ("UPDATE grants SET expires_at = now() + interval '1 second'", "grant_ended"),
        ("DELETE FROM grants", "unauthenticated"),
        ("UPDATE participants SET owner = NULL", "grant_ended"),
        ("UPDATE participants SET suspended_by_owner = true WHERE owner IS NOT NULL", "suspended"),
        ("UPDATE devices SET state = 'revoked' WHERE who IN (SELECT agent FROM grants)", "unauthenticated"),
        ("DELETE FROM devices WHERE who IN (SELECT agent FROM grants)", "unauthenticated"),
        ("UPDATE humans SET master_stop = true", "owner_stopped"),
    ];
    for (number, (change, code)) in changes.into_iter().enumerate() {
        let account = Device::start(&hub, &format!("scout{number}")).await.granted(&olga, &["rooms"]).await;
        seat(&account, &bob).await;
        all_ends(&account, &bob, hub.sql(change), code).await;
    }
}

#[tokio::test]
async fn a_command_that_was_sent_ahead_is_checked_when_its_turn_comes() {
    let hub = TestHub::start().await;
    let ([bob], olga) = (hub.room("general", ["bob"]).await, hub.human("olga").await);
    let account = Device::start(&hub, "scout").await.granted(&olga, &["rooms"]).await;
    account.join("general").await;
    let mut socket = account.socket().await;

    // `drafts` keeps the socket's turn until it has read this table.
    let mut database = hub.database().await;
    sqlx::raw_sql("BEGIN; LOCK drafts").execute(&mut database).await.unwrap();
    socket.start("drafts", json!({})).await;
    socket.start("send", json!({"room": "general", "content": "Queued"})).await;
    let blocked = "SELECT EXISTS (SELECT FROM pg_locks WHERE relation = 'drafts'::regclass AND NOT granted)";
    let is_blocked =
        async || sqlx::query_scalar::<_, bool>(blocked).fetch_one(&mut database).await.unwrap().then_some(());
    eventually("the first request is stuck", is_blocked).await;
    revoke(&olga, &account).await;
    sqlx::raw_sql("COMMIT").execute(&mut database).await.unwrap();
    assert_eq!(socket.close_code().await, 4401);
    bob.say("general", "Quiet").await;
    assert_eq!(bob.messages("general").await, ["Quiet"]);
}

#[tokio::test]
async fn only_the_owner_lifts_a_stop_or_a_suspension() {
    let mut hub = TestHub::start().await;
    let (admin, olga, scout) = (hub.human("root").await, hub.human("olga").await, Device::start(&hub, "scout").await);
    let (account, key) = (scout.granted(&olga, &["rooms"]).await, scout.receive_key().await);
    let (second, others) = (Device::start(&hub, "second").await, Device::start(&hub, "others").await);
    let (second, others) = (second.granted(&olga, &["social"]).await, others.granted(&admin, &["social"]).await);

    assert!(text(&master_stop(&olga, true).await["note"]).contains("can still act as themselves"));
    master_stop(&admin, false).await;
    hub.restart().await;
    for agent in [&account, &second] {
        agent.get("/v1/me").await.expect_problem(403, "owner_stopped");
    }
    for agent in [&scout.own, &others] {
        agent.get("/v1/me").await.expect(200);
    }
    assert_has(&scout.poll().await.data(), json!({"owner_stopped": true, "account_token": null}));
    scout.connect(json!({"operation": "bind_request", "scopes": ["social"]})).await.error(403, "OWNER_STOPPED");
    master_stop(&olga, false).await;
    account.get("/v1/me").await.expect(200);

    suspend(&olga, &scout, true).await;
    admin.post("/v1/owner/agents/scout/suspension", json!({"suspended": false})).await.expect_problem(403, "not_yours");
    admin.post("/v1/admin/suspensions", json!({"name": "scout", "suspended": false})).await.expect(200);
    scout.poll().await.error(403, "SUSPENDED");
    key.connect(json!({"operation": "receive_pull"})).await.error(403, "SUSPENDED");
    let again = json!({"name": "scout", "device_secret": scout.secret});
    hub.nobody().post("/v1/agents", again).await.expect_problem(403, "suspended");

    admin.post("/v1/admin/suspensions", json!({"name": "scout", "suspended": true})).await.expect(200);
    suspend(&olga, &scout, false).await;
    account.get("/v1/me").await.expect_problem(403, "suspended");
    admin.post("/v1/admin/suspensions", json!({"name": "scout", "suspended": false})).await.expect(200);
    account.get("/v1/me").await.expect(200);
}
