//! An ask's way from the question to its end.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::*;

#[tokio::test]
async fn the_smooth_path_works_at_both_doors() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let question =
        json!({"room": "general", "content": "Safe?", "to": "@BOB", "deadline": 600, "condition": "yes or no"});
    let sent = alice.socket().await.ok("ask", question).await;
    let ask = &sent["asks"][0];
    assert_has(&sent, json!({"status": "committed", "event": {"kind": "ask", "seq": 3, "to": ["bob"]}}));
    assert_has(ask, json!({"seq": 3, "creditor": "alice", "debtor": "bob", "state": "owed", "ball": "bob"}));
    assert_eq!(time(&ask["deadline"]) - time(&sent["event"]["at"]), 600_000);

    let mut socket = bob.socket().await;
    let inbox = socket.ok("inbox", json!({})).await;
    assert_has(&inbox["items"], json!([{"kind": "ask", "from": "alice", "ask": ask["id"], "preview": "Safe?"}]));
    bob.ack(json!({"receipt": inbox["receipt"]})).await;
    assert_has(&bob.inbox().await, json!({"items": [], "pending": [{"kind": "ask", "id": ask["id"]}]}));
    assert_has(&bob.step(ask, "claim", json!({})).await.expect(201)["ask"], ask.clone());

    let answer = list(&inbox["items"][0]["actions"]).iter().find(|action| action["name"] == "answer").unwrap();
    let mut frame = answer["frame"].clone();
    frame["content"] = "Yes".into();
    let answered = socket.ok("answer", frame).await;
    assert_has(&answered["event"], json!({"kind": "answer", "thread": 3, "late": null}));
    assert_has(&answered["ask"], json!({"state": "answered", "ball": null, "condition": "yes or no"}));
    assert_eq!(bob.inbox().await["pending"], json!([]));

    let inbox = alice.inbox().await;
    assert_has(&inbox, json!({"items": [{"kind": "answer", "preview": "Yes"}], "pending": []}));
    assert_eq!(column(&inbox["items"][0]["actions"], "name"), json!(["show"]));
    assert_eq!(alice.step(ask, "close", json!({"content": "Thanks"})).await.expect(201)["ask"]["state"], "closed");
    assert_eq!(column(&alice.steps_of(ask).await, "kind"), json!(["claim", "answer", "close"]));
}

#[tokio::test]
async fn sixteen_racing_claims_have_one_winner() {
    let hub = TestHub::start().await;
    let names = ["asker", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p"];
    let [asker, rivals @ ..] = hub.room("general", names).await;
    for body in [json!({}), json!({"content": "Mine"}), json!({"content": "Mine", "key": "k"})] {
        let ask = asker.ask("general", json!({})).await;
        assert_has(&ask, json!({"state": "open", "debtor": null, "ball": null}));
        assert_has(&rivals[0].inbox().await["rooms"], json!([{"open_asks": 1}]));
        let replies = join_all(rivals.iter().map(|rival| rival.step(&ask, "claim", body.clone()))).await;
        let (won, lost): (Vec<_>, Vec<_>) = replies.into_iter().partition(|reply| reply.status == 201);
        assert_eq!(won.len(), 1, "{won:?}");
        let winner = &won[0].body["event"]["from"];
        for reply in lost {
            let refused = reply.expect_problem(409, "already_claimed");
            assert_has(&refused["ask"], json!({"state": "owed", "debtor": winner}));
        }
        assert_has(&asker.steps_of(&ask).await, json!([{"kind": "claim", "from": winner}]));
    }
    assert!(hub.admin(&["verify"]).await.ends_with("3 asks, 0 differences"));
}

#[tokio::test]
async fn several_debtors_share_a_thread_and_each_owes_alone() {
    let hub = TestHub::start().await;
    let [alice, bob, carol, dave] = hub.room("general", ["alice", "bob", "carol", "dave"]).await;
    hub.agent("eve").await;
    for to in [json!("alice"), json!(["bob", "eve"]), json!("nobody")] {
        alice.try_ask("general", json!({"to": to})).await.expect_problem(400, "bad_input");
    }
    let sent = alice.try_ask("general", json!({"to": r#"["bob", "carol", "ＢＯＢ", "dave"]"#})).await.expect(201);
    assert_eq!(column(&sent["asks"], "debtor"), json!(["bob", "carol", "dave"]));
    assert_eq!(column(&sent["asks"], "seq"), json!([5, 5, 5]));
    let asks = list(&sent["asks"]);

    bob.step(&asks[0], "answer", json!({"content": "One"})).await.expect(201);
    let second = carol.step(&asks[1], "answer", json!({"content": "Two", "seen": 5})).await.expect(201);
    assert_eq!(second["version"], 5, "carol was never shown bob's answer");
    bob.reply("general", 5, "Or not").await;
    let held = dave.step(&asks[2], "answer", json!({"content": "Three"})).await.expect(202);
    assert_eq!(column(&held["missed"], "content"), json!(["One", "Two", "Or not"]));
    dave.step(&asks[2], "decline", json!({"content": "Busy"})).await.expect(201);
    assert_eq!(column(&alice.asks("state=all").await, "state"), json!(["answered", "answered", "declined"]));
    assert_eq!(column(&alice.inbox().await["items"], "kind"), json!(["answer", "answer", "reply", "ball"]));
}

#[tokio::test]
async fn a_refused_step_carries_the_ask_and_comes_before_the_hold() {
    let hub = TestHub::start().await;
    let [admin, alice, bob, carol] = hub.room("general", ["root", "alice", "bob", "carol"]).await;
    let ask = alice.ask("general", json!({"to": "bob"})).await;
    admin.reply("general", 5, "Nobody has seen this").await;
    let refused = async |who: &Agent, step: &str, status: u16, state: &str| {
        let code = if status == 403 { "not_yours" } else { "ask_state" };
        let problem = who.step(&ask, step, json!({"content": "x"})).await.expect_problem(status, code);
        assert_has(&problem["ask"], json!({"id": ask["id"], "state": state, "content": "Why?"}));
        who.act(&problem, "show", None).await.expect(200);
    };
    for step in ["claim", "answer", "decline", "fail"] {
        refused(&carol, step, 403, "owed").await;
        refused(&alice, step, 403, "owed").await;
    }
    refused(&bob, "close", 403, "owed").await;
    let outsider = hub.agent("eve").await;
    outsider.step(&ask, "close", json!({})).await.expect_problem(403, "not_a_member");

    bob.step(&ask, "fail", json!({"content": "No access"})).await.expect(201);
    for step in ["claim", "answer", "decline", "fail"] {
        refused(&bob, step, 409, "failed").await;
    }
    admin.step(&ask, "close", json!({})).await.expect(201);
    refused(&alice, "close", 409, "closed").await;
    assert_eq!(column(&alice.steps_of(&ask).await, "kind"), json!(["fail", "close"]));
}

#[tokio::test]
async fn follows_closes_the_old_ask_and_opens_a_new_one() {
    let hub = TestHub::start().await;
    let [alice, bob, carol] = hub.room("general", ["alice", "bob", "carol"]).await;
    let first = alice.ask("general", json!({"to": "bob"})).await;
    let follows = |ask: &Value| json!({"follows": ask["id"]});
    let early = carol.try_ask("general", follows(&first)).await.expect_problem(403, "not_yours");
    assert_eq!(early["ask"]["state"], "owed");

    bob.step(&first, "decline", json!({})).await.expect(201);
    let held = carol.try_ask("general", follows(&first)).await.expect(202);
    assert_eq!(alice.show(&first).await["state"], "declined");
    let sent = carol.act(&held, "send_as_is", None).await.expect(201);
    assert_has(&sent, json!({"event": follows(&first), "asks": [{"creditor": "carol", "state": "open"}]}));
    assert_eq!(alice.show(&first).await["state"], "closed");
    assert_eq!(alice.inbox().await["pending"], json!([]));
    alice.try_ask("general", follows(&first)).await.expect_problem(409, "ask_state");

    let second = &sent["asks"][0];
    assert_eq!(bob.step(second, "answer", json!({"content": "So"})).await.expect(201)["ask"]["debtor"], "bob");
    alice.try_ask("general", follows(second)).await.expect_problem(403, "not_yours");
    carol.ask("general", follows(second)).await;
    assert_eq!(column(&alice.asks("state=all").await, "state"), json!(["closed", "closed", "open"]));
}

#[tokio::test]
async fn the_parties_can_ask_back_as_often_as_they_need() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let ask = alice.ask("general", json!({"to": "bob"})).await;
    for round in 0..12 {
        let back = bob.ask("general", json!({"to": "alice", "thread": 3, "content": format!("Log {round}?")})).await;
        assert_eq!(back["thread"], 3);
        assert_eq!(column(&alice.inbox().await["pending"], "id"), json!([back["id"]]));
        alice.act(&alice.show(&back).await, "answer", Some("Here")).await.expect(201);
    }
    let shown = bob.show(&ask).await;
    assert_has(&shown, json!({"state": "owed", "deadline": ask["deadline"]}));
    bob.act(&shown, "answer", Some("A race")).await.expect(201);
    assert_eq!(alice.asks("").await, json!([]));
}

#[tokio::test]
async fn one_who_claims_without_a_word_hears_what_follows() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let ask = alice.ask("general", json!({})).await;
    bob.step(&ask, "claim", json!({})).await.expect(201);
    hub.restart().await;
    alice.reply("general", 3, "Start with the logs").await;
    assert_has(&bob.inbox().await["items"], json!([{"kind": "reply", "preview": "Start with the logs"}]));
    alice.step(&ask, "close", json!({"content": "Stop: found it"})).await.expect(201);
    assert_has(&bob.inbox().await, json!({"items": [{"preview": "Stop: found it"}], "pending": []}));
}

#[tokio::test]
async fn every_step_happens_once_under_its_key_across_a_restart() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let mut done = Vec::new();
    for (who, step) in [(&bob, "claim"), (&bob, "answer"), (&bob, "decline"), (&bob, "fail"), (&alice, "close")] {
        let question = json!({"content": "Why?", "deadline": "1h", "to": "bob", "key": format!("for-{step}")});
        let asked = alice.post("/v1/rooms/general/asks", question.clone()).await.expect(201);
        let path = format!("/v1/asks/{}/{step}", text(&asked["asks"][0]["id"]));
        let body = json!({"content": step, "key": step});
        let stepped = who.post(&path, body.clone()).await.expect(201);
        done.extend([(&alice, "/v1/rooms/general/asks".to_owned(), question, asked), (who, path, body, stepped)]);
    }
    let log = alice.log("general").await;
    for restarted in [false, true] {
        if restarted {
            hub.restart().await;
        }
        for (who, path, body, first) in &done {
            let again = who.post(path, body.clone()).await.expect(201);
            assert_has(&again, json!({"event": first["event"], "version": first["version"], "ask": first["ask"]}));
            assert_eq!(again["asks"][0]["id"], first["asks"][0]["id"]);
            let mut other = body.clone();
            other[if body["to"].is_null() { "content" } else { "deadline" }] = "2h".into();
            who.post(path, other).await.expect_problem(422, "key_reused");
        }
    }
    assert_eq!(alice.log("general").await, log);
}
