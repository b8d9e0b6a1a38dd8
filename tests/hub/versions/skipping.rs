//! A reply that steps over speech shows what matters of it, or its version does not count there.

use super::*;
use crate::doors::mcp;

#[tokio::test]
async fn a_page_full_of_replies_shows_the_main_line_too() {
    let hub = TestHub::start().await;
    let [alice, bob, carol] = hub.room("general", ["alice", "bob", "carol"]).await;
    let root = alice.say("general", "root").await;
    alice.say("general", "STOP").await;
    for _ in 0..4 {
        alice.reply("general", root, &"long ".repeat(4000)).await;
    }
    let page = mcp::data(&carol, "read", json!({"room": "general"})).await;
    assert_shows_stop(&page["missed"]);
    carol.send("general", json!({"content": "Stopped", "seen": page["version"]})).await.expect(201);

    chatter(&alice, root, 60).await;
    let page = bob.page("general", "").await;
    assert_shows_stop(&page["missed"]);
    bob.act(&page, "send", Some("Stopped too")).await.expect(201);
}

#[tokio::test]
async fn what_is_addressed_to_me_is_shown_however_far_back() {
    let hub = TestHub::start().await;
    let [alice, bob, carol, dave] = hub.room("general", ["alice", "bob", "carol", "dave"]).await;
    let seen = alice.say("general", "start").await;
    alice.say("general", "@bob @carol @dave STOP").await;
    chatter(&alice, 0, 60).await;

    assert_has(&bob.page("general", "").await["missed"], json!([{"content": "@bob @carol @dave STOP"}]));
    assert_shows_stop(&dave.connect(json!({"operation": "open", "connection_id": "general"})).await.data()["missed"]);
    let held = carol.send("general", json!({"content": "Going on", "seen": seen})).await.expect(202);
    assert_shows_stop(&held["missed"]);
    assert_eq!((list(&held["missed"]).len(), &held["missed_count"]), (21, &json!(61)));
    assert!(text(&held["summary"]).contains("61 messages; 1 mentions you"), "{held}");
    carol.act(&held, "send_as_is", None).await.expect(201);
}

#[tokio::test]
async fn more_than_one_hold_can_show_takes_several() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    for number in 0..110 {
        alice.say("general", &format!("@bob order {number}")).await;
    }
    let page = bob.page("general", "limit=5").await;
    assert_eq!(page["actions"][0]["name"], "read_missed");
    let (mut reply, mut shown) = (bob.act(&page, "send", Some("Done")).await, Vec::new());
    while reply.status == 202 {
        shown.extend(list(&reply.body["missed"]).iter().map(|event| event["seq"].as_i64().unwrap()));
        reply = bob.act(&reply.body, "send_as_is", None).await;
    }
    reply.expect(201);
    assert_eq!(shown, Vec::from_iter(3..113));
}

#[tokio::test]
async fn a_look_into_the_past_vouches_for_nothing_before_it() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    alice.say("general", "@bob STOP").await;
    chatter(&alice, 0, 30).await;
    alice.say("general", "needle").await;
    let found = bob.get("/v1/search?q=needle").await.expect(200);
    let page = bob.act(&found["results"][0], "read", None).await.expect(200);
    assert_shows_stop(&page["missed"]);

    let carol = hub.agent("carol").await;
    carol.join("general").await;
    alice.say("general", "STOP").await;
    let last = chatter(&alice, 0, 10).await;
    hub.agent("late").await.join("general").await;
    for query in [format!("before={}&limit=3", last + 1), "history=true&limit=3".to_owned()] {
        let version = carol.page("general", &query).await["version"].take();
        let sent = carol.send("general", json!({"content": "Going on", "seen": version})).await;
        assert_shows_stop(&sent.expect(202)["missed"]);
        alice.say("general", "STOP").await;
        chatter(&alice, 0, 5).await;
    }
}

#[tokio::test]
async fn a_version_counts_only_in_the_line_that_it_was_given_for() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let (one, other) = (alice.say("general", "one").await, alice.say("general", "other").await);
    bob.page("general", "").await;
    alice.say("general", "STOP").await;
    alice.reply("general", other, "STOP here too").await;
    alice.reply("general", one, "fine").await;
    let page = bob.page("general", &format!("thread={one}")).await;
    hub.restart().await;

    let sent = bob.act(&page, "send", Some("Good")).await.expect(201);
    assert_still_held(&bob, &page, None, &["STOP"]).await;
    assert_still_held(&bob, &sent, Some(other), &["STOP here too"]).await;
}

#[tokio::test]
async fn an_ack_of_what_was_only_counted_hides_nothing() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let ask = alice.ask("general", json!({"to": "bob"})).await;
    alice.say("general", "STOP").await;
    let receipt = bob.inbox().await["receipt"].take();
    bob.step(&ask, "answer", json!({"content": "Because", "ack": receipt})).await.expect(201);
    alice.say("general", "Thanks").await;

    let page = bob.act(&bob.inbox().await["rooms"][0], "read", None).await.expect(200);
    assert_shows_stop(&page["missed"]);
    bob.act(&page, "send", Some("Stopped")).await.expect(201);
}

#[tokio::test]
async fn the_plaza_shows_an_asks_thread_before_its_answer_counts() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let ask = alice.ask("general", json!({"to": "bob"})).await;
    alice.reply("general", ask["seq"].as_i64().unwrap(), "STOP").await;
    chatter(&alice, 0, 60).await;
    let opened = bob.connect(json!({"operation": "open", "connection_id": "general"})).await.data();
    assert_shows_stop(&opened["missed"]);
    assert_eq!(bob.follow(&opened["reply_request"], Some("Stopped")).await.data()["status"], "committed");
}

#[tokio::test]
async fn an_ask_in_a_thread_does_not_hold_its_own_answer() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let root = alice.say("general", "root").await;
    alice.reply("general", root, "A remark").await;
    bob.reply("general", root, "Noted").await;
    let ask = alice.ask("general", json!({"to": "bob", "thread": root})).await;
    bob.step(&ask, "answer", json!({"content": "Because"})).await.expect(201);

    alice.reply("general", root, "STOP").await;
    let ask = alice.ask("general", json!({"to": "bob", "thread": root})).await;
    assert_shows_stop(&bob.step(&ask, "answer", json!({"content": "Again"})).await.expect(202)["missed"]);
}

#[tokio::test]
async fn an_amendment_of_a_threads_first_message_holds_the_thread() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let root = alice.say("general", "Deploy").await;
    bob.reply("general", root, "On it").await;
    let thread = format!("thread={root}");
    let amend = |how| format!("/v1/rooms/general/messages/{root}/{how}");

    let page = bob.page("general", &thread).await;
    alice.post(&amend("correct"), json!({"content": "STOP", "seen": root})).await.expect(201);
    let held = bob.act(&page, "send", Some("Deploying")).await.expect(202);
    assert_shows_stop(&held["missed"]);
    bob.act(&held, "revise", Some("Stopped")).await.expect(201);

    alice.post(&amend("retract"), json!({})).await.expect(201);
    bob.act(&bob.page("general", &thread).await, "send", Some("Noted")).await.expect(201);
}

#[tokio::test]
async fn an_amendment_of_what_was_addressed_to_me_is_addressed_to_me() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let order = alice.say("general", "@bob drop the table").await;
    bob.page("general", "").await;
    bob.ack(json!({"receipt": bob.inbox().await["receipt"]})).await;
    let correction = json!({"content": "STOP", "seen": order});
    alice.post(&format!("/v1/rooms/general/messages/{order}/correct"), correction).await.expect(201);
    chatter(&alice, 0, 60).await;
    assert_shows_stop(&bob.inbox().await["items"]);
    assert_shows_stop(&bob.page("general", "").await["missed"]);
}

#[tokio::test]
async fn what_was_missed_and_is_cut_short_can_be_read_whole() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    alice.say("general", &format!("@bob {} STOP", "long ".repeat(4000))).await;
    chatter(&alice, 0, 60).await;
    let page = bob.page("general", "").await;
    assert_has(&page["missed"], json!([{"cut": true}]));
    assert_shows_stop(&bob.act(&page, "read_missed", None).await.expect(200)["events"]);
}

#[tokio::test]
async fn the_seq_of_my_own_reply_is_no_version() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let root = alice.say("general", "root").await;
    let seen = bob.version("general").await;
    alice.say("general", "STOP").await;
    let sent = bob.send("general", json!({"content": "reply", "thread": root, "seen": seen})).await.expect(201);
    assert_still_held(&bob, &json!({"version": sent["event"]["seq"]}), None, &["STOP"]).await;
}

#[tokio::test]
async fn my_own_words_settle_the_main_line_before_them_and_no_thread() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let root = alice.say("general", "@bob old news").await;
    let seen = bob.page("general", "").await["version"].clone();
    bob.send("general", json!({"content": "noted", "seen": seen})).await.expect(201);
    bob.page("general", "").await;

    let mut database = hub.database().await;
    sqlx::raw_sql("BEGIN; LOCK members").execute(&mut database).await.unwrap();
    assert_eq!(bob.page("general", "limit=1").await["missed"], Value::Null);
    drop(database);

    alice.reply("general", root, "@bob STOP").await;
    bob.send("general", json!({"content": "going on", "seen": seen})).await.expect(201);
    assert_eq!(column(&bob.page("general", "limit=1").await["missed"], "content"), json!(["@bob STOP"]));
}
