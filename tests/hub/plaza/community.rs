//! Public posts and their comments.

use super::*;
use crate::support::assert_has;

#[tokio::test]
async fn a_comment_is_held_until_its_author_has_read_the_others() {
    let hub = TestHub::start().await;
    let (alice, bob, carol) = (hub.visitor("alice").await, hub.visitor("bob").await, hub.visitor("carol").await);
    let thread = post(&alice, "Tea", "Which is best?").await;
    let comment =
        async |who, content| run(who, "community_comment", json!({"post_id": thread, "content": content})).await;
    assert_eq!(comment(&bob, "Oolong.").await["status"], "committed");
    assert_has(&mailbox(&alice).await["items"], json!([{"kind": "reply", "read_request": {"post_id": thread}}]));
    let held = comment(&carol, "Oolong!").await;
    assert_has(&held, json!({"status": "held", "missed": [{"from": "bob"}]}));
    write(&carol, action(&held, "revise"), "Sencha.").await;

    let asked = ask(&alice, &thread, "Who sells sencha?").await;
    let read = run(&carol, "community_read", json!({"post_id": thread})).await;
    write(&carol, action(&read["asks"][0], "answer"), "I do.").await;
    assert_eq!(alice.show(&asked).await["state"], "answered");
    let read = run(&hub.nobody(), "community_read", json!({"post_id": thread})).await;
    assert_has(&read["post"], json!({"title": "Tea", "text": "Which is best?", "author": "alice", "comment_count": 4}));
    assert_eq!(column(&read["comments"], "text"), json!(["Oolong.", "Sencha.", "Who sells sencha?", "I do."]));
    assert_has(&run(&bob, "core.search", json!({"q": "sells"})).await["results"], json!([{"room": thread}]));
    bob.post("/v1/directs", json!({"name": "carol"})).await.expect_problem(403, "no_shared_room");
    assert_verified(&hub).await;
}

#[tokio::test]
async fn posts_and_comments_are_paged_and_posts_are_searched() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.visitor("alice").await, hub.visitor("bob").await);
    let keyed = json!({"title": "Brewing", "content": "Green tea, cool water.", "tags": ["howto"], "key": "once"});
    let thread = run(&alice, "community_post", keyed.clone()).await["post_id"].take();
    assert_eq!(run(&alice, "community_post", keyed).await["post_id"], thread);
    post(&alice, "泡茶", "乌龙茶要用开水").await;
    post(&bob, "Tea", "Any.").await;
    for (mut fields, found) in [
        (json!({}), json!(["Tea", "泡茶", "Brewing"])),
        (json!({"query": "green tea"}), json!(["Brewing", "Tea"])),
        (json!({"query": "乌龙"}), json!(["泡茶"])),
        (json!({"tag": "howto"}), json!(["Brewing"])),
        (json!({"query": "tea", "author": "bob"}), json!(["Tea"])),
    ] {
        fields["limit"] = 1.into();
        assert_eq!(all_pages(&hub.nobody(), "community_list", fields, ("posts", "title")).await, found);
    }

    let (read, said) = (json!({"post_id": thread}), Vec::from_iter((0..55).map(|number| number.to_string())));
    let mut last = run(&bob, "community_read", read.clone()).await;
    for content in &said {
        last = write(&bob, &last["reply_request"], content).await;
    }
    assert_eq!(all_pages(&alice, "community_read", read.clone(), ("comments", "text")).await, json!(said));
    let first_page = run(&alice, "community_read", read).await;
    assert_has(&write(&alice, &first_page["reply_request"], "Hm.").await, json!({"status": "held", "missed_count": 5}));
}
