//! Asks, claims and answers under the Held Draft check.

use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_held_ask_owes_nothing_and_takes_any_of_the_four_paths_after_a_restart() {
    let mut hub = TestHub::start().await;
    let [alice, authors @ ..] = hub.room("general", ["alice", "a", "b", "c", "d"]).await;
    alice.say("general", "News").await;
    let mut holds = Vec::new();
    for author in &authors {
        let question = json!({"to": "alice", "condition": "a hash", "deadline": "10m"});
        let held = author.try_ask("general", question).await.expect(202);
        assert_has(&held, json!({"asks": null, "draft": {"kind": "ask"}, "missed": [{"content": "News"}]}));
        holds.push(held);
    }
    hub.restart().await;
    assert_eq!((alice.asks("state=all").await, alice.inbox().await["items"].take()), (json!([]), json!([])));

    let revised = authors[0].act(&holds[0], "revise", Some("How?")).await.expect(201);
    let held_again = authors[1].act(&holds[1], "send_as_is", None).await.expect(202);
    let as_is = authors[1].act(&held_again, "send_as_is", None).await.expect(201);
    authors[2].act(&holds[2], "stay_silent", None).await.expect(200);
    let forced = authors[3].act(&holds[3], "send_anyway", None).await.expect(201);
    assert_has(&forced, json!({"event": {"forced": true}, "version": 0}));
    for (sent, content) in [(&revised, "How?"), (&as_is, "Why?"), (&forced, "Why?")] {
        assert_has(&sent["asks"], json!([{"content": content, "debtor": "alice", "condition": "a hash"}]));
        assert_eq!(time(&sent["asks"][0]["deadline"]) - time(&sent["event"]["at"]), 600_000);
    }
    assert_eq!(authors[3].act(&holds[3], "send_anyway", None).await.expect(201), forced);
    assert_eq!(column(&alice.asks("").await, "creditor"), json!(["a", "b", "d"]));
}

#[tokio::test]
async fn force_skips_the_hold_and_nothing_else() {
    let hub = TestHub::start().await;
    let [alice, bob, carol] = hub.room("general", ["alice", "bob", "carol"]).await;
    let ask = alice.ask("general", json!({})).await;
    let seen = alice.reply("general", 4, "Only on Linux").await;
    let claim = bob.step(&ask, "claim", json!({})).await.expect(202);
    assert_has(&claim, json!({"draft": {"kind": "claim", "ask": ask["id"]}, "missed": [{"seq": seen}]}));
    carol.step(&ask, "claim", json!({"seen": seen})).await.expect(201);
    let answer = carol.step(&ask, "answer", json!({"content": "So"})).await.expect(202);
    alice.step(&ask, "close", json!({})).await.expect(201);
    let question = bob.try_ask("general", json!({"to": "alice"})).await.expect(202);
    alice.leave("general").await;

    for (who, held, status, code) in
        [(&bob, claim, 409, "already_claimed"), (&carol, answer, 409, "ask_state"), (&bob, question, 400, "bad_input")]
    {
        who.act(&held, "send_as_is", None).await.expect_problem(status, code);
        let refused = who.act(&held, "send_anyway", None).await.expect_problem(status, code);
        who.act(&refused, "stay_silent", None).await.expect(200);
    }
    assert_eq!(bob.inbox().await["pending"], json!([]));
    assert_eq!(column(&bob.steps_of(&ask).await, "kind"), json!(["claim", "close"]));
}

#[tokio::test]
async fn no_offered_step_vouches_for_speech_that_was_not_shown() {
    let hub = TestHub::start().await;
    let [alice, bob, carol] = hub.room("general", ["alice", "bob", "carol"]).await;
    let root = alice.say("general", "The build is red").await;
    carol.reply("general", root, "Do not touch main").await;
    let ask = alice.ask("general", json!({"to": "bob", "thread": root})).await;

    let (inbox, brief) = (bob.inbox().await, bob.get("/v1/brief").await.expect(200));
    let refused = bob.step(&ask, "close", json!({})).await.expect(403);
    for offer in [&inbox["items"][0], &inbox["pending"][0], &brief["owe"][0], &refused] {
        bob.act(offer, "answer", Some("Pushed to main")).await.expect(202);
    }
    assert_eq!(bob.step(&ask, "claim", json!({"content": "Taken"})).await.expect(201)["version"], 0);

    let shown = bob.show(&ask).await;
    let said = column(&shown["snapshot"]["thread"], "content");
    assert_eq!(said, json!(["The build is red", "Do not touch main", "Why?", "Taken"]));
    carol.reply("general", root, "Nor the tags").await;
    let held = bob.act(&shown, "answer", Some("On a branch")).await.expect(202);
    assert_has(&held, json!({"missed": [{"content": "Nor the tags"}], "version_thread": root}));
    assert_eq!(bob.act(&held, "send_as_is", None).await.expect(201)["ask"]["state"], "answered");
}

#[tokio::test]
async fn the_first_late_answer_settles_an_ask_that_nobody_owed() {
    let hub = TestHub::start().await;
    let [alice, bob, carol] = hub.room("general", ["alice", "bob", "carol"]).await;
    let ask = alice.ask("general", json!({"deadline": "1ms"})).await;
    alice.until_expired(&ask).await;
    bob.step(&ask, "answer", json!({"content": "42"})).await.expect(201);
    let second = carol.step(&ask, "answer", json!({"content": "42"})).await.expect_problem(409, "ask_state");
    assert_has(&second["ask"], json!({"state": "answered", "debtor": "bob"}));
}
