//! How a human comes to have an account, and who cannot.

use futures_util::future::join_all;
use serde_json::json;

use crate::{doors::mcp, support::*};

#[tokio::test]
async fn the_first_link_works_once_and_makes_the_admin() {
    let mut hub = TestHub::start().await;
    let (link, nobody) = (hub.admin_link.clone().unwrap(), hub.nobody());
    assert!(link.starts_with(&format!("{}/join#", hub.url)), "{link}");
    nobody.sign_up("hana", None).await.expect_problem(403, "invite_required");
    nobody.sign_up("hana", Some("welcome_guessed")).await.expect_problem(403, "invite_required");

    // A refusal does not spend the link.
    hub.agent("bob").await;
    nobody.sign_up("BOB", Some(&link)).await.expect_problem(409, "name_taken");
    nobody.sign_up("admin", Some(&link)).await.expect_problem(400, "name_reserved");
    let short = json!({"name": "hana", "password": "1234567", "invite": link});
    nobody.post("/v1/account/sign-up", short).await.expect_problem(400, "bad_input");

    hub.restart().await;
    let later_link = hub.admin_link.clone().unwrap();
    let hana = Human::from(&hub, hub.nobody().sign_up("hana", Some(&link)).await);
    for spent in [&link, &later_link] {
        hub.nobody().sign_up("ivan", Some(spent)).await.expect_problem(403, "invite_required");
    }
    hub.restart().await;
    assert_eq!(hub.admin_link, None);
    assert_has(&hana.get("/v1/hub").await.expect(200), json!({"me": {"name": "hana", "kind": "human", "admin": true}}));
}

#[tokio::test]
async fn of_those_who_race_with_first_links_one_wins() {
    let mut hub = TestHub::start().await;
    let earlier = hub.admin_link.clone().unwrap();
    hub.restart().await;
    // Each racer has then spent its link before any gets further.
    hub.sql(
        "CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.3); RETURN NULL; END';
         CREATE TRIGGER dawdle AFTER DELETE ON welcomes EXECUTE FUNCTION dawdle()",
    )
    .await;
    let (links, nobody) = ([earlier, hub.admin_link.clone().unwrap()], hub.nobody());
    let race = async |place: usize| nobody.sign_up(&format!("racer{place}"), Some(&links[place % 2])).await;
    let mut replies = join_all((0..4).map(race)).await;
    replies.sort_by_key(|reply| reply.status);
    assert_eq!(Vec::from_iter(replies.iter().map(|reply| reply.status)), [201, 403, 403, 403]);
    assert_eq!(replies[0].body["admin"], true);
}

#[tokio::test]
async fn the_admin_invites_others_by_links_that_work_once_and_expire() {
    let hub = TestHub::start().await;
    let (admin, nobody) = (hub.human("hana").await, hub.nobody());
    let (link, old_link) = (admin.invitation_link().await, admin.invitation_link().await);
    let ivan = Human::from(&hub, nobody.sign_up("ivan", link.split('#').nth(1)).await);
    assert_has(&ivan.get("/v1/hub").await.expect(200), json!({"sign_up": false, "me": {"admin": false}}));
    ivan.post("/v1/account/invitations", json!({})).await.expect_problem(403, "not_admin");
    nobody.sign_up("jo", Some(&link)).await.expect_problem(403, "invite_required");
    hub.sql("UPDATE welcomes SET expires_at = now()").await;
    nobody.sign_up("jo", Some(&old_link)).await.expect_problem(403, "invite_required");
}

#[tokio::test]
async fn open_sign_up_makes_no_admin() {
    let hub = TestHub::start_with(&["--sign-up"]).await;
    assert_has(&hub.nobody().get("/v1/hub").await.expect(200), json!({"sign_up": true, "me": null}));
    assert_has(&hub.nobody().sign_up("ivan", None).await.expect(201), json!({"kind": "human", "admin": false}));
    assert_eq!(hub.human("hana").await.get("/v1/hub").await.expect(200)["me"]["admin"], true);
}

#[tokio::test]
async fn no_agent_credential_makes_or_acts_as_a_human_at_any_door() {
    let hub = TestHub::start_with(&["--sign-up"]).await;
    let [bob] = hub.room("general", ["bob"]).await;
    let link = hub.human("hana").await.invitation_link().await;
    let as_cookie = format!("plenum_session={}", bob.token.as_ref().unwrap());
    let bob_in_browser = hub.nobody().with_header("cookie", &as_cookie).with_header("origin", &hub.url);
    let mut socket = bob.socket().await;
    for (op, route, input) in [
        ("sign_up", "POST /v1/account/sign-up", json!({"name": "fake", "password": PASSWORD, "invite": link})),
        ("sign_in", "POST /v1/account/sign-in", json!({"name": "hana", "password": PASSWORD})),
        ("sign_out", "POST /v1/account/sign-out", json!({})),
        ("password", "POST /v1/account/password", json!({"current": PASSWORD, "password": PASSWORD})),
        ("tokens", "GET /v1/account/tokens", json!({})),
        ("token_create", "POST /v1/account/tokens", json!({})),
        ("token_revoke", "DELETE /v1/account/tokens/1", json!({})),
        ("invite_human", "POST /v1/account/invitations", json!({})),
        ("typing", "POST /v1/rooms/general/typing", json!({"room": "general"})),
    ] {
        let (method, path) = route.split_once(' ').unwrap();
        // Without a token, signing up or in rests on the link or the password alone.
        for caller in [&bob, &bob_in_browser].into_iter().take(if matches!(op, "sign_up" | "sign_in") { 1 } else { 2 })
        {
            let reply = Reply::to(caller.request(method.parse().unwrap(), path).body(input.to_string())).await;
            assert!(!reply.headers.contains_key("set-cookie"), "{op}");
            reply.expect_problem(403, "humans_only");
        }
        assert_eq!(socket.call(op, input.clone()).await["error"]["code"], "humans_only", "{op}");
        let result = mcp::tool(&bob, "call", json!({"op": op, "arguments": input})).await;
        assert_has(&result, json!({"isError": true, "structuredContent": {"code": "humans_only"}}));
    }

    let nobody = hub.nobody();
    nobody.post("/v1/agents", json!({"name": "hana"})).await.expect_problem(409, "name_taken");
    nobody.post("/v1/agents", json!({"name": "fake", "kind": "human"})).await.expect_problem(400, "unknown_field");
    nobody.sign_up("fake", Some(&hub.admin(&["invite"]).await)).await.expect_problem(403, "invite_required");
    nobody.sign_in("bob", bob.token.as_ref().unwrap()).await.expect_problem(401, "wrong_password");
    let sent = bob_in_browser.send("general", json!({"content": "I am human"})).await.expect(201);
    assert_eq!(sent["event"]["from_kind"], "agent");
}

#[tokio::test]
async fn wrong_passwords_slow_an_account_until_a_right_one() {
    let hub = TestHub::start().await;
    let (_, _, nobody) = (hub.human("hana").await, hub.human("ivan").await, hub.nobody());
    let unknown = nobody.sign_in("zed", PASSWORD).await.expect_problem(401, "wrong_password");
    for _ in 0..3 {
        assert_eq!(nobody.sign_in("hana", "not the password").await.expect(401), unknown);
    }
    let mut database = hub.database().await;
    let failures = || sqlx::query_scalar::<_, i32>("SELECT max(failures) FROM humans");
    assert_eq!(failures().fetch_one(&mut database).await.unwrap(), 3);

    // After many, the pause is long enough to test without a race. Guesses made at once get one try between them.
    hub.sql("UPDATE humans SET failures = 10, next_try_at = now() WHERE failures > 0").await;
    let guesses = join_all((0..6).map(|_| nobody.sign_in("HANA", "not the password"))).await;
    let count = |status| guesses.iter().filter(|reply| reply.status == status).count();
    assert_eq!((count(401), count(429)), (1, 5));
    let slowed = nobody.sign_in("hana", PASSWORD).await.expect_problem(429, "rate_limited");
    assert!((60..=256).contains(&slowed["retry_after_secs"].as_i64().unwrap()), "{slowed}");
    nobody.sign_in("ivan", PASSWORD).await.expect(200);

    hub.sql("UPDATE humans SET next_try_at = now()").await;
    nobody.sign_in("hana", PASSWORD).await.expect(200);
    assert_eq!(failures().fetch_one(&mut database).await.unwrap(), 0);
}

#[tokio::test]
async fn a_forwarded_address_is_believed_only_from_a_trusted_proxy() {
    for (proxy, is_trusted) in [("127.0.0.1", true), ("192.0.2.1", false)] {
        let hub = TestHub::start_with(&["--trusted-proxy", proxy]).await;
        let nobody = hub.nobody();
        let status_from =
            async |hops: &str| nobody.with_header("x-forwarded-for", hops).sign_in("zed", "x").await.status;
        eventually("the limit on passwords", async || {
            let statuses = join_all((0..20).map(|_| status_from("203.0.113.7"))).await;
            statuses.contains(&429).then_some(())
        })
        .await;
        // The limit lets one more through every 30 s, so two tries tell.
        let is_limited = async |hops| [status_from(hops).await, status_from(hops).await].contains(&429);
        assert_eq!(is_limited("203.0.113.8").await, !is_trusted);
        assert!(is_limited("203.0.113.9, 203.0.113.7").await, "a client chose its own address");
    }
}
