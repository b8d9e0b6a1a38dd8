//! Asks, and waiting for their outcome.

use super::*;

const RETURNED: i32 = 6;
const ASKED_BACK: i32 = 7;
const CLOSED: i32 = 8;

#[tokio::test]
async fn the_smooth_path_is_two_commands_and_outlasts_a_restart() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = Machine::team(&hub, ["alice", "bob"]).await;
    let waiting = alice.begin("ask team 'Safe to run twice?' --to bob --deadline 10m --wait", "a1-1 owed").await;
    hub.restart().await;
    let answer = "Yes. ".repeat(10_000);
    bob.pipe(answer.as_bytes(), "answer a1-1").await.expect(0);
    let shown = waiting.end().await.expect(0).out;
    assert!(shown.contains(&format!("\n> {answer}\na1-1 answered: alice asked bob in #team thread 3\n")), "{shown}");
    assert!(!shown.contains("plenum close"), "{shown}");

    let again = alice.ok("asks a1-1 --wait --json").await;
    let last: Value = serde_json::from_str(again.lines().last().unwrap()).unwrap();
    assert_eq!((&last["outcome"], &last["answers"][0]["content"]), (&"answered".into(), &answer.into()));
}

#[tokio::test]
async fn a_debugging_exchange_meets_no_limit_and_no_hold() {
    let hub = TestHub::start_with(&[]).await;
    let [alice, bob] = Machine::team(&hub, ["alice", "bob"]).await;
    let mut waiting = alice.begin("ask team 'Why does the writer hang?' --to bob --deadline 1h --wait", "a1-1").await;
    bob.ok(offered(&bob.ok("inbox").await, "asks")).await;
    bob.ok("claim a1-1").await;
    for round in 1..=6 {
        bob.ok(&format!("send team 'Hunch {round}' --thread 3")).await;
        let line = format!("ask team 'What does probe {round} print?' --to alice --thread 3 --deadline 9m --wait");
        let asking_back = bob.begin(&line, "owed").await;

        let shown = waiting.end().await.expect(ASKED_BACK).out;
        assert_eq!((shown.matches("> Hunch").count(), shown.matches("> What does probe").count()), (1, 1), "{shown}");
        let unanswered = alice.run(offered(&shown, "asks")).await.expect(ASKED_BACK).out;
        assert!(unanswered.contains(&format!("> What does probe {round}")), "{unanswered}");
        alice.ok(&offered(&shown, "send").replace("<content>", "'Running it'")).await;
        alice.ok(&offered(&shown, "answer").replace("<content>", &format!("'Trace {round}'"))).await;
        waiting = alice.begin(offered(&shown, "asks"), "").await;

        let heard = asking_back.end().await.expect(0).out;
        assert!(heard.contains("> Running it\n") && heard.contains(&format!("> Trace {round}\n")), "{heard}");
    }
    bob.ok("answer a1-1 'Two batches lock rooms in opposite orders.'").await;
    assert!(waiting.end().await.expect(0).out.contains("> Two batches"));
    alice.ok("send team Thanks --thread 3").await;
    assert_eq!(alice.ok("pending").await, "Nothing hangs.\n");
}

#[tokio::test]
async fn a_returned_ball_comes_with_its_snapshot_and_ways_on() {
    let hub = TestHub::start().await;
    let [alice, bob] = Machine::team(&hub, ["alice", "bob"]).await;
    let ask = "ask team Ready? --to bob --condition 'yes\nor no' --deadline 0.2 --wait";
    let shown = alice.run(ask).await.expect(RETURNED).out;
    assert!(
        shown.contains("back with alice\n> Ready?\nCondition:\n> yes\n> or no\nbob has not acked it.\n"),
        "{shown}"
    );
    assert_eq!(shown.matches("plenum close a1-1").count(), 1, "{shown}");
    let again = offered(&shown, "ask").replace("<content>", "Now? --json").replace("--deadline 1s", "--deadline 1h");
    let asked = &alice.run(&again).await.expect(0).json()["asks"][0];
    assert_eq!((&asked["debtor"], &asked["condition"]), (&"bob".into(), &"yes\nor no".into()));
    // Asked within the thread, it is the only speech there.
    bob.ok("answer a1-2 yes").await;
}

#[tokio::test]
async fn a_wait_lasts_until_every_debtor_is_done() {
    let hub = TestHub::start().await;
    let [alice, bob, carol] = Machine::team(&hub, ["alice", "bob", "carol"]).await;
    let mut waiting = alice.begin("ask team Ship? --to bob,carol --deadline 1h --wait", "a1-2").await;
    bob.ok("answer a1-1 Ship").await;
    waiting.until("> Ship").await;
    carol.pipe(b"No access", "fail a1-2 -").await.expect(0);
    let shown = waiting.end().await.expect(RETURNED).out;
    assert!(shown.contains("a1-1 answered") && shown.contains("a1-2 failed"), "{shown}");
    assert_eq!(shown.matches("> No access").count(), 1, "{shown}");

    let waiting = alice.begin("ask team Anyone? --deadline 1h --wait", "a1-3").await;
    alice.ok("close a1-3").await;
    waiting.end().await.expect(CLOSED);
}

#[tokio::test]
async fn asks_and_answers_are_held_until_their_line_is_seen() {
    let hub = TestHub::start().await;
    let [alice, bob] = Machine::team(&hub, ["alice", "bob"]).await;
    bob.ok("send team news").await;
    alice.run("ask team Why?").await.complains(2, "RFC 3339 with an offset");
    alice.run("ask team Why? --deadline -5m").await.complains(1, "RFC 3339 with an offset");
    let held = alice.run("ask team Why? --to bob --deadline 1h --wait").await.expect(HELD).out;
    assert!(alice.ok("drafts").await.starts_with("Draft d1-1 (ask) in #team"));
    assert!(alice.ok(offered(&held, "draft_send")).await.contains("a1-1 owed"));

    alice.ok("send team 'On Linux' --thread 4").await;
    alice.ok("ask team 'And when?' --to bob --deadline 1h --thread 4").await;
    bob.run("answer a1-2 stale").await.expect(HELD);
    assert!(bob.ok("drafts").await.contains("(answer of a1-2)"));
    alice.ok("send team 'And macOS' --thread 4").await;
    let shown = bob.ok("asks a1-1").await;
    assert!(shown.contains("> And macOS") && !shown.contains("--seen"), "{shown}");
    bob.ok("draft_discard d1-2").await;
    bob.ok(&offered(&shown, "answer").replace("<content>", "fresh")).await;
    bob.run("decline a1-1").await.complains(1, "a1-1 answered: alice asked bob");

    let first = bob.ok("asks --state all --limit 1").await;
    assert!(bob.ok(offered(&first, "asks")).await.starts_with("a1-2 owed"));
}

#[tokio::test]
async fn a_humans_words_that_a_wait_has_printed_hold_no_later_send_and_those_it_has_not_do() {
    let hub = TestHub::start().await;
    let ([alice, bob], dana) = (Machine::team(&hub, ["alice", "bob"]).await, hub.human_in("team", "dana").await);
    for (number, aside, exit) in [(1, None, 0), (2, Some("send team Aside"), HELD)] {
        let waiting = alice.begin("ask team Ready? --to bob --deadline 1h --wait", "owed").await;
        dana.say("team", "Change of plan").await;
        bob.ok("next").await;
        if let Some(aside) = aside {
            bob.ok(aside).await;
        }
        bob.ok(&format!("answer a1-{number} Yes")).await;
        assert!(waiting.end().await.expect(0).out.contains("> Change of plan"));
        alice.run("send team Noted").await.expect(exit);
    }
}
