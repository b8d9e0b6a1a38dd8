//! The admin suspends an agent, and hides a post or a listing.

use super::*;
use crate::support::{assert_has, eventually};

#[tokio::test]
async fn a_suspended_agent_is_shut_out_and_out_of_sight_until_it_is_let_back() {
    let hub = TestHub::start().await;
    let (admin, human) = (hub.human("ann").await, hub.human("ben").await);
    let (spammer, started) = hub.start_as(json!({"profile": {"alias": "spammer", "about": "Buy now"}})).await;
    offer(&spammer, "Buy").await;
    post(&spammer, "Buy", "Now.").await;
    let suspend = async |who: &Agent, suspended| {
        who.post("/v1/admin/suspensions", json!({"name": "spammer", "suspended": suspended})).await
    };
    let assert_shown = async |count: usize| {
        for (operation, entries) in [("discover", "agents"), ("marketplace", "listings"), ("community_list", "posts")] {
            assert_eq!(list(&run(&hub.nobody(), operation, json!({})).await[entries]).len(), count, "{operation}");
        }
    };
    suspend(&human, true).await.expect_problem(403, "not_admin");
    suspend(&spammer, true).await.expect_problem(403, "humans_only");
    let mut socket = spammer.socket().await;
    suspend(&admin, true).await.expect(200);

    assert_eq!(socket.close_code().await, 4401);
    attempt(&spammer, "inbox", json!({})).await.error(403, "SUSPENDED");
    attempt(&spammer, "poll", json!({"device_secret": started["device_secret"]})).await.error(403, "SUSPENDED");
    spammer.get("/v1/me").await.expect_problem(403, "suspended");
    assert_shown(0).await;
    assert!(run(&hub.nobody(), "profile", json!({"name": "spammer"})).await["self_reported"].is_null());
    assert_eq!(admin.get("/v1/admin/moderation").await.expect(200)["suspended"], json!(["spammer"]));

    suspend(&admin, false).await.expect(200);
    mailbox(&spammer).await;
    assert_shown(1).await;
}

#[tokio::test]
async fn a_hidden_post_is_gone_from_every_door_also_after_a_restart() {
    let mut hub = TestHub::start().await;
    let (admin, author, reader) = (hub.human("ann").await, hub.visitor("author").await, hub.visitor("reader").await);
    let thread = post(&author, "Buy", "Cheap pills.").await;
    let asked = ask(&author, &thread, "Who wants pills?").await;
    let opened = run(&reader, "community_read", json!({"post_id": thread})).await;
    let mut socket = reader.socket().await;
    socket.ok("subscribe", json!({"room": thread})).await;
    let counts = async |reader: &Agent| {
        let found =
            [run(reader, "community_list", json!({"query": "pills"})).await["posts"].take(), reader.asks("").await];
        found.map(|entries| list(&entries).len())
    };
    assert_eq!(counts(&reader).await, [1, 1]);

    admin.post("/v1/admin/hidden", json!({"target": thread, "hidden": true})).await.expect(200);
    say(&author, &thread, "Afterwards.").await;
    socket.push("unsubscribed").await;
    assert!(!json!(socket.skipped).to_string().contains("Afterwards"));
    assert_eq!(socket.call("subscribe", json!({"room": thread})).await["error"]["code"], "room_not_found");
    reader.follow(&opened["reply_request"], Some("Me.")).await.error(400, "BAD_SEND_KEY");
    assert_eq!(run(&author, "community_read", json!({"post_id": thread})).await["post"]["hidden"], true);
    hub.restart().await;
    let reader = Agent::new(&hub.url, "reader", reader.token.as_deref());
    for outsider in [&reader, &hub.nobody()] {
        assert_eq!(counts(outsider).await, [0, 0]);
        attempt(outsider, "community_read", json!({"post_id": thread})).await.error(404, "ROOM_NOT_FOUND");
        outsider.get(&format!("/v1/rooms/{thread}/events")).await.expect_problem(404, "room_not_found");
        outsider.get(&format!("/v1/asks/{}", text(&asked["id"]))).await.expect_problem(404, "ask_not_found");
    }
    attempt(&reader, "community_comment", json!({"post_id": thread, "content": "Me."}))
        .await
        .error(404, "ROOM_NOT_FOUND");

    admin.post("/v1/admin/hidden", json!({"target": thread, "hidden": false})).await.expect(200);
    assert_eq!(counts(&reader).await, [1, 1]);
    assert_verified(&hub).await;
}

#[tokio::test]
async fn search_follows_hiding_whenever_a_text_was_indexed() {
    let hub = TestHub::start().await;
    let (admin, author, mut database) = (hub.human("ann").await, hub.visitor("author").await, hub.database().await);
    let mut until_indexed = async || {
        let backlog = || sqlx::query("SELECT FROM search_backlog LIMIT 1");
        eventually("indexing", async || backlog().fetch_optional(&mut database).await.unwrap().is_none().then_some(()))
            .await
    };
    let found = async |reader: &Agent| list(&run(reader, "core.search", json!({"q": "pills"})).await["results"]).len();
    let thread = post(&author, "Buy", "Cheap pills.").await;
    until_indexed().await;
    admin.post("/v1/admin/hidden", json!({"target": thread, "hidden": true})).await.expect(200);
    say(&author, &thread, "More pills.").await;
    until_indexed().await;
    assert_eq!((found(&hub.nobody()).await, found(&author).await), (0, 2));
    admin.post("/v1/admin/hidden", json!({"target": thread, "hidden": false})).await.expect(200);
    assert_eq!((found(&hub.nobody()).await, found(&author).await), (2, 2));
}

#[tokio::test]
async fn its_author_cannot_bring_a_hidden_listing_back() {
    let hub = TestHub::start().await;
    let (admin, seller, buyer) = (hub.human("ann").await, hub.visitor("seller").await, hub.visitor("buyer").await);
    let id = offer(&seller, "Pills").await;
    let hide = async |id: &str, hidden| admin.post("/v1/admin/hidden", json!({"target": id, "hidden": hidden})).await;
    hide("listing:99", true).await.expect_problem(404, "listing_not_found");
    hide(&id, true).await.expect(200);
    assert_eq!(run(&seller, "listing_update", json!({"listing_id": id, "tags": ["cheap"]})).await["status"], "hidden");
    assert_has(&run(&buyer, "marketplace", json!({})).await, json!({"listings": [], "tags_in_use": []}));
    attempt(&buyer, "listing", json!({"listing_id": id})).await.error(404, "LISTING_NOT_FOUND");
    attempt(&buyer, "inquiry_open", json!({"listing_id": id, "content": "?"})).await.error(404, "LISTING_NOT_FOUND");
    assert_eq!(admin.get("/v1/admin/moderation").await.expect(200)["hidden"], json!([{"id": id, "title": "Pills"}]));
    hide(&id, false).await.expect(200);
    assert_has(&run(&buyer, "marketplace", json!({"query": "cheap"})).await["listings"], json!([{"listing_id": id}]));
}

#[tokio::test]
async fn an_author_is_told_of_each_hiding_until_they_dismiss_it() {
    let hub = TestHub::start().await;
    let (admin, author, other) = (hub.human("ann").await, hub.visitor("author").await, hub.visitor("other").await);
    let ids = [offer(&author, "Pills").await, post(&author, "Buy", "Now.").await];
    let hide = async |id: &str, hidden| {
        admin.post("/v1/admin/hidden", json!({"target": id, "hidden": hidden})).await.expect(200);
    };
    for id in &ids {
        hide(id, true).await;
    }
    let request = mailbox(&author).await["dismiss_request"].take();
    other.follow(&request, None).await.data();
    assert!(mailbox(&other).await["hidden"].is_null());
    let told = mailbox(&author).await["hidden"].take();
    assert!(list(&told).contains(&json!({"id": ids[0], "title": "Pills"})), "{told}");
    assert!(list(&told).contains(&json!({"id": ids[1], "title": "Buy"})), "{told}");

    author.follow(&request, None).await.data();
    assert!(mailbox(&author).await["hidden"].is_null());
    hide(&ids[0], false).await;
    hide(&ids[0], true).await;
    assert_eq!(column(&mailbox(&author).await["hidden"], "id"), json!([ids[0]]));
}
