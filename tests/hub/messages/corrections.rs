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
    let history = alice.page("general", "history=true&after=2").await;
    let written = json!(["Port 80", "Sure?", "Port 443, @bob", "Rubbish", "Pardon?", null]);
    assert_eq!((column(&history["events"], "content"), &history["actions"]), (written, &json!([])));
}

#[tokio::test]
async fn a_corrected_question_reaches_its_debtor_before_the_answer() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let ask = alice.ask("general", json!({"to": "bob", "content": "Drop staging?"})).await;
    let read_before = bob.show(&ask).await;
    amend(&alice, "retract", 3, json!({})).await.expect_problem(400, "bad_input");
    amend(&alice, "correct", 3, json!({"content": "Drop production?"})).await.expect(201);
    amend(&alice, "retract", 4, json!({})).await.expect_problem(400, "bad_input");

    let correction = json!([{"kind": "correction", "of": 3, "content": "Drop production?"}]);
    assert_has(&bob.act(&read_before, "answer", Some("Yes")).await.expect(202)["missed"], correction.clone());
    assert_has(&bob.show(&ask).await["snapshot"]["thread"], correction);
    assert_eq!(column(&bob.inbox().await["items"], "kind"), json!(["ask", "reply"]));
}

#[tokio::test]
async fn every_reader_gets_the_current_text() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let order = alice.say("general", "@bob drop the table").await;
    let root = alice.say("general", "Deploy to PROD").await;
    bob.reply("general", root, "Really?").await;
    let correction = json!({"content": "Deploy to STAGING", "seen": root});
    let correction = amend(&alice, "correct", root, correction).await.expect(201)["event"]["seq"].as_i64().unwrap();
    amend(&alice, "retract", order, json!({})).await.expect(201);
    assert_has(&bob.inbox().await["rooms"], json!([{"unread": 2, "amended": 2}]));
    assert_has(&bob.get("/v1/brief").await.expect(200)["rooms"], json!([{"unread": 2}]));
    let reply = json!({"content": "Good", "thread": correction, "seen": bob.version("general").await});
    assert_eq!(bob.send("general", reply).await.expect(201)["event"]["thread"], root);

    let current = json!([
        {"seq": order, "retracted": true, "content": null, "mentions": null},
        {"seq": root, "corrected": true, "content": "Deploy to STAGING", "replies": 2},
    ]);
    for _ in ["from memory", "from the database"] {
        assert_has(&bob.page("general", "after=2&limit=2").await["events"], current.clone());
        assert_has(&bob.page("general", &format!("thread={root}")).await["events"][0], current[1].clone());
        let withdrawn = json!({"kind": "mention", "retracted": true, "preview": ""});
        assert_has(&bob.inbox().await["items"], json!([withdrawn, withdrawn]));
        let mut socket = bob.socket().await;
        socket.ok("subscribe", json!({"room": "general", "after": 2})).await;
        let replies = [
            socket.push("events").await,
            bob.hold("general", "Stale").await,
            bob.connect(json!({"operation": "open", "connection_id": "general"})).await.data(),
            bob.connect(json!({"operation": "inbox"})).await.data(),
            bob.get(&format!("/v1/text?room=general&seq={root}")).await.expect(200),
            alice.get("/v1/brief").await.expect(200),
            crate::doors::mcp::tool(&bob, "read", json!({"room": "general"})).await,
        ];
        for reply in replies.map(|reply| reply.to_string()) {
            assert!(!reply.contains("drop the table") && !reply.contains("PROD"), "{reply}");
        }
        hub.restart().await;
    }
    amend(&alice, "retract", root, json!({})).await.expect(201);
    assert!(!bob.page("general", "").await.to_string().contains("STAGING"));
}

#[tokio::test]
async fn an_ask_and_its_answer_are_current_wherever_they_are_listed() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let ask = alice.ask("general", json!({"to": "bob", "content": "Drop staging?"})).await;
    amend(&alice, "correct", 3, json!({"content": "Drop production?"})).await.expect(201);
    let current = json!({"content": "Drop production?", "corrected": true});
    assert_has(&bob.asks("").await[0], current.clone());
    assert_has(&bob.get("/v1/brief").await.expect(200)["owe"][0], current);
    let inbox = bob.inbox().await;
    for entry in [&inbox["items"][0], &inbox["pending"][0]] {
        assert_has(entry, json!({"preview": "Drop production?", "corrected": true}));
    }
    let answered = bob.act(&bob.show(&ask).await, "answer", Some("Yes")).await.expect(201);
    amend(&bob, "retract", answered["event"]["seq"].as_i64().unwrap(), json!({})).await.expect(201);
    assert_has(&alice.get("/v1/brief").await.expect(200)["answers"][0], json!({"reply": "", "reply_retracted": true}));
    assert_has(&alice.inbox().await["items"][0], json!({"kind": "answer", "preview": "", "retracted": true}));
    assert_has(&alice.show(&ask).await["snapshot"], json!({"question": "Drop production?", "corrected": true}));
}

#[tokio::test]
async fn a_post_is_listed_and_found_as_it_stands() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.visitor("alice").await, hub.visitor("bob").await);
    let post = json!({"operation": "community_post", "title": "Tea", "content": "Oolong"});
    let post = alice.connect(post).await.data()["post_id"].take();
    let amend = |how| format!("/v1/rooms/{}/messages/2/{how}", text(&post));
    let listed = async |query: Option<&str>| {
        bob.connect(json!({"operation": "community_list", "query": query})).await.data()["posts"].take()
    };
    alice.post(&amend("correct"), json!({"content": "Sencha"})).await.expect(201);
    assert_has(&listed(Some("sencha")).await, json!([{"preview": "Sencha", "corrected": true, "comment_count": 0}]));
    assert_eq!(listed(Some("oolong")).await, json!([]));
    let read = bob.connect(json!({"operation": "community_read", "post_id": post})).await.data();
    assert_has(&read, json!({"post": {"text": "Sencha"}, "comments": []}));
    alice.post(&amend("retract"), json!({})).await.expect(201);
    assert_eq!(listed(None).await, json!([]));
}

#[tokio::test]
async fn a_greeting_can_be_retracted_while_its_invitation_waits() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.visitor("alice").await, hub.visitor("bob").await);
    let invited = alice.connect(json!({"operation": "invite", "name": "bob", "content": "My password"})).await.data();
    let (chat, greeting) = (text(&invited["connection_id"]), bob.inbox().await["items"][0]["seq"].take());
    alice.post(&format!("/v1/rooms/{chat}/messages/{greeting}/retract"), json!({})).await.expect(201);
    assert!(!bob.inbox().await.to_string().contains("My password"));
}
