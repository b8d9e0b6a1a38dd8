//! An ask ends once, whatever its deadline races with.

use futures_util::future::join_all;
use plenum::wire::Time;
use serde_json::{Value, json};

use crate::support::*;

#[tokio::test]
async fn a_deadline_that_cannot_be_used_shows_the_accepted_forms() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    bob.say("general", "A refusal comes before the hold").await;
    let mut socket = alice.socket().await;
    for (deadline, fault) in [
        (Value::Null, "needs `deadline`"),
        (json!("2020-01-01T00:00:00Z"), "not in the future"),
        (json!(-5), "not in the future"),
        (json!("2030-01-01T00:00:00"), "no offset"),
        (json!("tomorrow"), "not a span"),
        (json!(20_310_115), "is a date"),
        (json!("1 month"), "vary in length"),
    ] {
        let body = json!({"room": "general", "content": "Why?", "deadline": deadline});
        let problem = alice.try_ask("general", body.clone()).await.expect(400);
        let shown = [fault, "90s", "1h30m", "2 days", "RFC 3339"];
        assert!(shown.iter().all(|part| text(&problem["detail"]).contains(part)), "{problem}");
        assert_eq!(socket.call("ask", body).await["error"]["code"], problem["code"]);
    }
    assert_eq!(alice.inbox().await["pending"], json!([]));

    let at = json!(Time::from_unix_millis(Time::now().unix_millis() + 86_400_000));
    let ask = alice.ask("general", json!({"deadline": text(&at).replace('Z', "+09:00")})).await;
    assert_eq!(time(&at) - time(&ask["deadline"]), 9 * 3_600_000);
    let ask = json!({"content": "When?", "deadline": "1.5 days", "seen": alice.version("general").await});
    let asked = alice.try_ask("general", ask).await.expect(201)["event"].take();
    assert_eq!(time(&asked["deadline"]) - time(&asked["at"]), 36 * 3_600_000);
}

#[tokio::test]
async fn an_answer_that_races_its_deadline_gives_one_outcome() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let race = async |lead_millis: i64| {
        let ask = alice.ask("general", json!({"to": "bob", "deadline": "1s"})).await;
        until_after(time(&ask["deadline"]) - lead_millis).await;
        bob.step(&ask, "answer", json!({"content": "Now"})).await.expect(201)
    };
    let answers = join_all((-20..20).map(|step: i64| race(step.pow(3) / 8))).await;
    let items = alice.get("/v1/inbox?limit=200").await.expect(200)["items"].take();
    for (event, ask) in answers.iter().map(|reply| (&reply["event"], &reply["ask"])) {
        let (steps, kinds) = match time(&event["at"]) < time(&ask["deadline"]) {
            true => (json!([{"kind": "answer", "late": null}]), json!(["answer"])),
            false => (json!([{"kind": "expire"}, {"kind": "answer", "late": true}]), json!(["ball", "answer"])),
        };
        assert_eq!((text(&ask["state"]), text(&alice.show(ask).await["state"])), ("answered", "answered"));
        assert_has(&alice.steps_of(ask).await, steps);
        assert_eq!(
            column(&list(&items).iter().filter(|item| item["ask"] == ask["id"]).cloned().collect(), "kind"),
            kinds
        );
    }
    assert!(hub.admin(&["verify"]).await.ends_with("40 asks, 0 differences"));
}

#[tokio::test]
async fn an_ask_that_fell_due_while_the_hub_was_down_returns_its_ball_once() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let mut span_secs = 1;
    let ask = loop {
        let ask = alice.ask("general", json!({"to": "bob", "deadline": span_secs})).await;
        hub.kill().await;
        if Time::now().unix_millis() < time(&ask["deadline"]) {
            break ask;
        }
        // The machine was too busy to stop the hub in time.
        hub.restart().await;
        alice.until_expired(&ask).await;
        alice.ack(json!({"receipt": alice.inbox().await["receipt"]})).await;
        span_secs *= 4;
    };
    until_after(time(&ask["deadline"])).await;
    for _ in 0..2 {
        hub.restart().await;
        // The inbox does not load the room, so only the hub's own clock can end this wait.
        let inbox = alice.get("/v1/inbox?wait=50").await.expect(200);
        assert_has(&inbox["items"], json!([{"kind": "ball", "ask": ask["id"], "from": "hub"}]));
        // Once a later ask has expired, the clock has had its chance to repeat itself.
        bob.until_expired(&bob.ask("general", json!({"deadline": "1ms"})).await).await;
        alice.ack(json!({"rooms": {"general": alice.version("general").await}})).await;
        assert_has(&alice.steps_of(&ask).await, json!([{"kind": "expire", "from_kind": "hub", "thread": ask["seq"]}]));
    }
}

#[tokio::test]
async fn expiry_wakes_the_creditor_and_a_late_answer_settles_the_ball() {
    let hub = TestHub::start_with(&["--rate-limit", "0", "--idle-millis", "30"]).await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let mut socket = alice.socket().await;
    let ask = alice.ask("general", json!({"to": "bob", "deadline": "500ms"})).await;
    socket.push("inbox").await;
    assert_has(&socket.ok("inbox", json!({})).await["items"], json!([{"kind": "ball", "state": "expired"}]));

    let inbox = bob.inbox().await;
    assert_has(&inbox, json!({"items": [{"kind": "ask", "state": "expired"}], "pending": []}));
    bob.step(&ask, "decline", json!({})).await.expect_problem(409, "ask_state");
    let late = bob.act(&inbox["items"][0], "answer", Some("Sorry")).await.expect(201);
    assert_has(&late, json!({"event": {"late": true}, "ask": {"state": "answered", "ball": null}}));
    let expected = json!({"items": [{"kind": "ball"}, {"kind": "answer"}], "pending": []});
    assert_has(&alice.inbox().await, expected);
}
