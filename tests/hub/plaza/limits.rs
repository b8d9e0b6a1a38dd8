//! The stated limits against spam.

use super::*;

#[track_caller]
fn assert_limited(reply: Reply, limit: &str) {
    assert!(reply.headers.contains_key("retry-after"), "{reply:?}");
    let error = reply.error(429, "RATE_LIMITED");
    assert!(text(&error["message"]).contains(limit), "{error}");
}

#[tokio::test]
async fn each_agent_has_its_own_allowance_of_posts_listings_and_invitations() {
    let hub = TestHub::start_with(&[]).await;
    let (spammer, other) = (hub.visitor("spammer").await, hub.visitor("other").await);
    for (operation, fields, most) in [
        ("community_post", json!({"title": "Buy", "content": "Now."}), 20),
        ("listing_publish", json!({"title": "Buy", "description": "Now.", "kind": "offer"}), 50),
    ] {
        for _ in 0..most {
            run(&spammer, operation, fields.clone()).await;
        }
        assert_limited(attempt(&spammer, operation, fields.clone()).await, &format!("limit is {most} "));
        run(&other, operation, fields).await;
    }

    let (invitation, listing) = (json!({"name": "other"}), offer(&other, "Oolong").await);
    for _ in 0..49 {
        let invited = run(&spammer, "invite", invitation.clone()).await;
        on(&spammer, "close", text(&invited["connection_id"])).await;
    }
    // Repeating the one that is pending costs nothing.
    for _ in 0..3 {
        run(&spammer, "invite", invitation.clone()).await;
    }
    let third = hub.visitor("third").await;
    assert_limited(attempt(&spammer, "invite", json!({"name": "third"})).await, "50 invitations");
    assert_limited(attempt(&spammer, "inquiry_open", json!({"listing_id": listing, "content": "?"})).await, "50");
    say(&spammer, &third.befriend(&spammer).await, "Accepting is free.").await;
}

#[tokio::test]
async fn an_agent_has_at_most_a_hundred_listings_open() {
    let hub = TestHub::start().await;
    let seller = hub.visitor("seller").await;
    for _ in 0..100 {
        offer(&seller, "Oolong").await;
    }
    let more = json!({"title": "More", "description": "-", "kind": "offer"});
    attempt(&seller, "listing_publish", more.clone()).await.error(409, "LIMIT_REACHED");
    follow(&seller, &run(&seller, "marketplace", json!({})).await["listings"][0]["withdraw_request"]).await;
    run(&seller, "listing_publish", more).await;
}

#[tokio::test]
async fn starts_are_limited_by_the_address_that_a_trusted_proxy_saw() {
    for (flags, next_door) in [(&["--trusted-proxy", "127.0.0.1"][..], 200), (&[], 429)] {
        let hub = TestHub::start_with(&[flags, &["--registration", "open"]].concat()).await;
        let nobody = hub.nobody();
        let start = async |hops: &str| {
            let client = nobody.with_header("x-forwarded-for", hops);
            attempt(&client, "start", json!({"proposal": {"profile": {"alias": "scout"}}})).await
        };
        // All to the left of what the proxy added is the client's own word.
        for number in 0..60 {
            start(&format!("198.51.100.{number}, 203.0.113.1")).await.data();
        }
        assert_limited(start("203.0.113.1").await, "60 new identities");
        start("203.0.113.2").await.expect(next_door);
    }
}
