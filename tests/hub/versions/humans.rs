//! A human's words in the main line bear on every thread that began before them.

use super::*;

#[tokio::test]
async fn they_hold_a_send_in_an_older_thread_until_they_are_shown() {
    let mut hub = TestHub::start().await;
    let [alice, bob, carol] = hub.room("general", ["alice", "bob", "carol"]).await;
    let dana = hub.human_in("general", "dana").await;
    let ask = alice.ask("general", json!({"to": ["bob", "carol"], "content": "Approve?"})).await;
    let before = bob.show(&ask).await;
    dana.say("general", "Change of plan").await;
    hub.restart().await;

    let held = bob.act(&before, "answer", Some("Approved")).await.expect(202);
    assert_has(&held["missed"], json!([{"from": "dana", "content": "Change of plan", "thread": null}]));
    bob.act(&held, "revise", Some("Not any more")).await.expect(201);

    let hers = carol.asks("debtor=carol").await[0].take();
    let shown = carol.show(&hers).await;
    assert_has(&shown["snapshot"]["missed"], json!([{"content": "Change of plan"}]));
    carol.act(&shown, "answer", Some("No")).await.expect(201);

    let page = alice.page("general", &format!("thread={}", ask["seq"])).await;
    assert_has(&page["missed"], json!([{"content": "Change of plan"}]));
    alice.act(&page, "send", Some("Starting over")).await.expect(201);
}

#[tokio::test]
async fn they_hold_nobody_in_a_later_thread_or_whom_they_pass_over() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let dana = hub.human_in("general", "dana").await;
    dana.say("general", "Good morning").await;
    let root = alice.say("general", "root").await;
    bob.send("general", json!({"content": "reply", "thread": root})).await.expect(201);

    let seen = alice.version("general").await;
    dana.say("general", "@alice STOP").await;
    let reply = |content| json!({"content": content, "thread": root, "seen": seen});
    assert_shows_stop(&alice.send("general", reply("held")).await.expect(202)["missed"]);
    bob.send("general", reply("not for bob")).await.expect(201);
}
