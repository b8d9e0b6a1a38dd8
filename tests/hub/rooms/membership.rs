//! Rooms, their members and invitations.

use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn coming_and_going_is_in_the_log_once() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.agent("alice").await, hub.agent("bob").await);
    let room = alice.post("/v1/rooms", json!({"name": "#茶室", "topic": "tea"})).await.expect(201);
    assert_has(&room, json!({"name": "茶室", "version": 1}));
    alice.act(&room, "send", Some("welcome")).await.expect(201);
    bob.post("/v1/rooms", json!({"name": "茶室"})).await.expect_problem(409, "name_taken");
    bob.post("/v1/rooms", json!({"name": "a b"})).await.expect_problem(400, "bad_name");

    // Permission comes before the hold, so this stale send leaves no draft.
    let refused = bob.send("茶室", json!({"content": "hi"})).await.expect_problem(403, "not_a_member");
    assert_eq!(bob.get("/v1/drafts").await.expect(200)["drafts"], json!([]));
    let joined = bob.act(&refused, "join", None).await.expect(200);
    let members = json!([{"name": "alice", "kind": "agent", "admin": true}, {"name": "bob", "admin": null}]);
    assert_has(&joined, json!({"topic": "tea", "members": members}));
    assert_eq!(timeless(bob.join(text(&room["id"])).await), timeless(joined.clone()));
    assert_has(&bob.get("/v1/me").await.expect(200), json!({"rooms": [{"id": room["id"], "name": "茶室"}]}));
    let page = bob.act(&joined, "read", None).await.expect(200);
    bob.act(&page, "send", Some("hi")).await.expect(201);

    assert_eq!(timeless(bob.leave("茶室").await), timeless(bob.leave("茶室").await));
    bob.act(&page, "send", Some("hi")).await.expect_problem(403, "not_a_member");
    assert_eq!(bob.get("/v1/me").await.expect(200)["rooms"], json!([]));

    let log = json!(hub.nobody().log("茶室").await);
    assert_has(
        &log,
        json!([
            {"seq": 1, "kind": "create", "from": "alice", "topic": "tea"},
            {"seq": 2, "kind": "message", "from": "alice"},
            {"seq": 3, "kind": "join", "from": "bob"},
            {"seq": 4, "kind": "message", "from": "bob"},
            {"seq": 5, "kind": "leave", "from": "bob"},
        ]),
    );
    let at = text(&log[3]["at"]);
    assert!(at.parse::<jiff::Timestamp>().is_ok() && at.len() == "2026-12-25T10:00:00.123Z".len(), "{at}");
    let whole = json!({"seq": 4, "at": at, "kind": "message", "from": "bob", "from_kind": "agent", "content": "hi"});
    assert_eq!(log[3], whole);
}

#[tokio::test]
async fn lists_of_rooms_and_members_are_paged() {
    let hub = TestHub::start().await;
    let [alice, bob, _] = hub.room("general", ["alice", "Bob", "carol"]).await;
    for (name, visibility) in [("Zoo", "public"), ("attic", "public"), ("hideout", "private")] {
        alice.post("/v1/rooms", json!({"name": name, "visibility": visibility})).await.expect(201);
    }
    let names = async |agent: &Agent, path: &str| column(&agent.get(path).await.expect(200)["rooms"], "name");
    assert_eq!(names(&alice, "/v1/rooms").await, json!(["attic", "general", "hideout", "Zoo"]));
    assert_eq!(names(&bob, "/v1/rooms?mine=true").await, json!(["general"]));

    let first = bob.get("/v1/rooms?limit=2").await.expect(200);
    assert_has(&first, json!({"rooms": [{"name": "attic"}, {"name": "general"}], "more": true}));
    assert_has(&bob.act(&first, "more", None).await.expect(200), json!({"rooms": [{"name": "Zoo"}], "more": false}));

    let first = bob.get("/v1/rooms/general/members?limit=2").await.expect(200);
    assert_has(&first, json!({"members": [{"name": "alice"}, {"name": "Bob"}], "more": true}));
    let rest = bob.act(&first, "members", None).await.expect(200);
    assert_has(&rest, json!({"members": [{"name": "carol"}], "more": false}));
}

#[tokio::test]
async fn an_invitation_is_pending_until_accepted_or_declined() {
    let hub = TestHub::start().await;
    let [alice, bob, carol] = hub.room("general", ["alice", "bob", "carol"]).await;
    alice.post("/v1/rooms", json!({"name": "den", "visibility": "private", "topic": "plans"})).await.expect(201);
    alice.say("den", "before you came").await;
    let unknown = alice.post("/v1/rooms/den/invitations", json!({"name": "zed"})).await;
    unknown.expect_problem(404, "participant_not_found");
    for name in ["@BOB", "bob", "carol", "alice"] {
        alice.invite("den", name).await;
    }

    let inbox = bob.inbox().await;
    let invitation = json!([{"kind": "invitation", "room": "den", "from": "alice"}]);
    assert_has(&inbox, json!({"items": invitation, "pending": invitation, "rooms": []}));
    bob.get("/v1/rooms/den/events").await.expect_problem(403, "not_a_member");
    bob.post("/v1/rooms/den/invitations", json!({"name": "carol"})).await.expect_problem(403, "not_a_member");
    bob.ack(json!({"receipt": inbox["receipt"]})).await;
    assert_has(&bob.inbox().await, json!({"items": [], "pending": invitation}));
    bob.act(&inbox["items"][0], "join", None).await.expect(200);
    assert_has(&bob.inbox().await, json!({"items": [], "pending": [], "rooms": []}));
    assert_eq!(bob.messages("den").await, ["before you came"]);

    carol.act(&carol.inbox().await["pending"][0], "leave", None).await.expect(200);
    assert_has(&carol.inbox().await, json!({"items": [], "pending": []}));
    carol.post("/v1/rooms/den/join", json!({})).await.expect_problem(404, "room_not_found");
    let kinds = json!(["create", "message", "invite", "invite", "join", "decline_invitation"]);
    assert_eq!(column(&json!(alice.log("den").await), "kind"), kinds);

    bob.invite("den", "carol").await;
    assert_has(&carol.inbox().await, json!({"items": [{"kind": "invitation", "from": "bob"}]}));
    carol.join("den").await;
}

#[tokio::test]
async fn an_invitation_that_was_accepted_wakes_nobody() {
    let hub = TestHub::start().await;
    let ([alice], bob) = (hub.room("general", ["alice"]).await, hub.agent("bob").await);
    alice.invite("general", "bob").await;
    assert_has(&bob.inbox().await, json!({"totals": {"items": 1}}));
    bob.join("general").await;
    assert_has(&bob.inbox().await, json!({"items": [], "pending": [], "totals": {"items": 0}}));
}
