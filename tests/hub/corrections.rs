//! Nothing is rewritten: a correction or a retraction is a new event.

use serde_json::{Value, json};

use crate::support::*;

async fn amend(agent: &Agent, how: &str, seq: i64, body: Value) -> Reply {
    agent.post(&format!("/v1/rooms/general/messages/{seq}/{how}"), body).await
}

#[tokio::test]
async fn both_are_speech_that_points_at_ones_own() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let wrong = alice.say("general", "Port 80").await;
    let seen = bob.say("general", "Sure?").await;
    amend(&bob, "correct", wrong, json!({"content": "x"})).await.expect_problem(403, "not_yours");
    amend(&bob, "retract", wrong, json!({})).await.expect_problem(403, "not_yours");
    amend(&alice, "retract", 1, json!({})).await.expect_problem(400, "bad_input");
    amend(&alice, "retract", 99, json!({})).await.expect_problem(404, "message_not_found");

    let held = amend(&alice, "correct", wrong, json!({"content": "Port 8080", "seen": wrong})).await.expect(202);
    let corrected = alice.act(&held, "revise", Some("Port 443, @bob")).await.expect(201);
    assert_has(&corrected["event"], json!({"kind": "correction", "of": wrong, "mentions": ["bob"]}));
    let stale = bob.send("general", json!({"content": "Using 80", "seen": seen})).await.expect(202);
    assert_eq!(stale["missed"], json!([corrected["event"]]));

    let reply = bob.reply("general", wrong, "Rubbish").await;
    let seen = alice.reply("general", wrong, "Pardon?").await;
    let retracted = amend(&bob, "retract", reply, json!({"seen": reply})).await.expect(201);
    let event = json!({"kind": "retraction", "of": reply, "thread": wrong, "content": null});
    assert_has(&retracted, json!({"event": event, "version": reply}));
    let stale = alice.send("general", json!({"content": "Rude", "thread": wrong, "seen": seen})).await.expect(202);
    assert_has(&stale["missed"], json!([event]));
    assert_eq!(alice.messages("general").await, ["Port 80", "Sure?", "Port 443, @bob", "Rubbish", "Pardon?"]);
}

#[tokio::test]
async fn a_corrected_question_reaches_its_debtor_before_the_answer() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let ask = alice.ask("general", json!({"to": "bob", "content": "Drop staging?"})).await;
    let read_before = bob.show(&ask).await;
    amend(&alice, "retract", 3, json!({})).await.expect_problem(400, "bad_input");
    amend(&alice, "correct", 3, json!({"content": "Drop production?"})).await.expect(201);

    let correction = json!([{"kind": "correction", "of": 3, "content": "Drop production?"}]);
    assert_has(&bob.act(&read_before, "answer", Some("Yes")).await.expect(202)["missed"], correction.clone());
    assert_has(&bob.show(&ask).await["snapshot"]["thread"], correction);
    assert_eq!(column(&bob.inbox().await["items"], "kind"), json!(["ask", "reply"]));
}
