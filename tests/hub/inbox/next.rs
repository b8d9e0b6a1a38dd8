use serde_json::{Value, json};

use crate::{
    doors::mcp,
    support::{Agent, TestHub, assert_has, column, list, text},
};

pub fn words(news: &Value) -> Vec<&str> {
    let events = list(&news["rooms"]).iter().flat_map(|room| list(&room["events"]));
    events.map(|event| event["content"].as_str().unwrap_or_else(|| text(&event["kind"]))).collect()
}

async fn look(agent: &Agent) -> Value {
    agent.next(json!({})).await
}

#[tokio::test]
async fn a_turn_is_one_call_and_comes_again_until_it_is_acked() {
    let hub = TestHub::start().await;
    let [ann, bob] = hub.room("shop", ["ann", "bob"]).await;
    assert_has(&look(&bob).await, json!({"rooms": [], "pending": [], "more": false, "actions": [{"name": "next"}]}));
    let (news, seq) = tokio::join!(bob.next(json!({"wait": "1m"})), ann.say("shop", "one"));
    let room = json!({"room": "shop", "events": [{"seq": seq, "from": "ann"}], "version": seq, "left_out": 0});
    assert_has(
        &news,
        json!({"rooms": [room], "more": false, "actions": [{"body": {"ack": news["receipt"], "wait": 60}}]}),
    );
    assert_eq!(words(&look(&bob).await), ["one"]);

    ann.say("shop", "@bob two").await;
    let second = bob.act(&news, "next", None).await.expect(200);
    assert_eq!(words(&second), ["@bob two"]);
    bob.act(&second["rooms"][0], "send", Some("three")).await.expect(201);
    assert_has(&bob.next(json!({"ack": second["receipt"]})).await, json!({"rooms": []}));
    assert_has(&bob.inbox().await, json!({"items": [], "rooms": []}));
    bob.post("/v1/next", json!({"wait": "soon"})).await.expect_problem(400, "bad_input");
    ann.post("/v1/next", json!({"ack": news["receipt"]})).await.expect_problem(400, "bad_receipt");
}

#[tokio::test]
async fn what_was_written_against_or_shown_by_a_hold_is_no_news() {
    let hub = TestHub::start().await;
    let [ann, bob] = hub.room("shop", ["ann", "bob"]).await;
    let root = ann.say("shop", "@bob read").await;
    ann.reply("shop", root, "read too").await;
    let seen = bob.version("shop").await;
    ann.reply("shop", root, "unseen, in a thread").await;
    bob.send("shop", json!({"content": "mine", "seen": seen})).await.expect(201);
    let news = look(&bob).await;
    assert_eq!(words(&news), ["unseen, in a thread"]);
    bob.ack(json!({"receipt": news["receipt"]})).await;

    for choice in ["stay_silent", "send_anyway", "send_as_is"] {
        let seen = bob.version("shop").await;
        ann.say("shop", "missed").await;
        let held = bob.send("shop", json!({"content": "late", "seen": seen})).await.expect(202);
        assert_eq!(words(&look(&bob).await), ["missed"], "a hold's reply may have been lost");
        assert!(bob.act(&held, choice, None).await.status < 202);
        assert_eq!(words(&look(&bob).await), [""; 0], "{choice}");
    }
    let seen = bob.version("shop").await;
    ann.say("shop", "shown").await;
    let held = bob.send("shop", json!({"content": "late", "seen": seen})).await.expect(202);
    ann.say("shop", "after the hold").await;
    look(&bob).await;
    bob.act(&held, "stay_silent", None).await.expect(200);
    assert_eq!(words(&look(&bob).await), ["after the hold"]);
}

#[tokio::test]
async fn only_other_speech_is_left_out_and_the_rest_comes_in_order() {
    let hub = TestHub::start().await;
    let ([ann, bob], dana) = (hub.room("shop", ["ann", "bob"]).await, hub.human_in("shop", "dana").await);
    let mut important = Vec::new();
    for round in 0..12 {
        important.extend([format!("human {round:<93}."), format!("@bob {round:<94}.")]);
        dana.say("shop", &important[2 * round]).await;
        ann.say("shop", &important[2 * round + 1]).await;
        ann.say("shop", &format!("other {round:<93}.")).await;
    }
    let (mut heard, mut left_out, mut news) = (Vec::new(), 0, bob.next(json!({"size": 1050})).await);
    loop {
        assert!(words(&news).concat().len() <= 1050);
        heard.extend(words(&news).into_iter().map(str::to_owned));
        left_out += news["rooms"][0]["left_out"].as_u64().unwrap() as usize;
        if news["more"] == false {
            break;
        }
        bob.act(&news["rooms"][0], "send", Some("too soon")).await.expect(202);
        news = bob.act(&news, "next", None).await.expect(200);
    }
    let (others, kept): (Vec<_>, Vec<_>) = heard.into_iter().partition(|words| words.starts_with("other"));
    assert_eq!((kept, others.len() + left_out), (important, 12));
    assert!(others.last().unwrap().starts_with("other 11") && left_out > 0);
    bob.act(&news["rooms"][0], "send", Some("caught up")).await.expect(201);
}

#[tokio::test]
async fn a_version_is_good_only_where_the_newest_speech_was_shown() {
    let hub = TestHub::start().await;
    let [ann, bob] = hub.room("shop", ["ann", "bob"]).await;
    let root = ann.say("shop", "a thread").await;
    ann.reply("shop", root, "left out").await;
    ann.say("shop", &"茶".repeat(100)).await;
    let news = bob.next(json!({"size": 100})).await;
    let room = &news["rooms"][0];
    assert_has(room, json!({"left_out": 2, "events": [{"cut": true}]}));
    assert!(words(&news)[0].len() <= 100);
    let in_thread = json!({"content": "blind", "thread": root, "seen": room["version"]});
    assert_has(&bob.send("shop", in_thread).await.expect(202), json!({"missed": [{"content": "left out"}]}));
    assert_eq!(bob.act(room, "read_rest", None).await.expect(200)["events"][0]["content"], "茶".repeat(100));
    assert_eq!(
        column(&bob.act(room, "read", None).await.expect(200)["events"], "content"),
        json!(["a thread", "left out"])
    );

    // An ack is no substitute for being shown a human's words.
    let dana = hub.human_in("shop", "dana").await;
    dana.say("shop", "stop").await;
    bob.ack(json!({"receipt": bob.inbox().await["receipt"]})).await;
    ann.say("shop", "go on").await;
    let held = bob.act(&look(&bob).await["rooms"][0], "send", Some("going")).await.expect(202);
    assert_eq!(held["missed"][0]["content"], "stop");
}

#[tokio::test]
async fn asks_answers_balls_and_invitations_bring_their_actions() {
    let hub = TestHub::start().await;
    let ([ann, bob], cy) = (hub.room("shop", ["ann", "bob"]).await, hub.agent("cy").await);
    let (owed, open) = (ann.ask("shop", json!({"to": "bob"})).await, ann.ask("shop", json!({})).await);
    let news = look(&bob).await;
    let offered = column(&news["rooms"][0]["actions"], "name");
    assert_eq!(offered, json!(["send", "answer", "decline", "fail", "claim", "answer"]));
    assert_has(&news["pending"], json!([{"id": owed["id"], "new": true}]));
    bob.act(&news["pending"][0], "answer", Some("Because")).await.expect(201);
    bob.act(&news["rooms"][0], "claim", None).await.expect(201);
    bob.step(&open, "decline", json!({})).await.expect(201);
    assert_has(&look(&bob).await, json!({"rooms": [], "pending": []}));

    let news = look(&ann).await;
    assert_eq!(words(&news), ["Because", "decline"]);
    assert_has(&news["pending"], json!([{"kind": "ball", "id": open["id"], "new": true}]));
    ann.act(&news["pending"][0], "ask_again", Some("Please?")).await.expect(201);

    ann.invite("shop", "cy").await;
    ann.say("shop", "@cy welcome").await;
    let news = cy.next(json!({"wait": 30})).await;
    assert_eq!(words(&news), ["invite"]);
    cy.act(&news["rooms"][0], "join", None).await.expect(200);
    assert_eq!(words(&cy.next(json!({"ack": news["receipt"]})).await), ["@cy welcome"]);
}

#[tokio::test]
async fn every_room_is_reached_and_a_humans_comes_first() {
    let hub = TestHub::start_with(&["--rate-limit", "0"]).await;
    let ([ann, bob], dana) = (hub.room("r0", ["ann", "bob"]).await, hub.human("dana").await);
    for number in 1..=25 {
        let room = format!("r{number}");
        ann.post("/v1/rooms", json!({"name": room})).await.expect(201);
        bob.join(&room).await;
        ann.say(&room, "talk").await;
    }
    dana.join("r25").await;
    dana.say("r25", "me first").await;
    assert_eq!(column(&bob.next(json!({"room": "#R7"})).await["rooms"], "room"), json!(["r7"]));
    let first = look(&bob).await;
    assert_eq!((&first["rooms"][0]["room"], &first["more"]), (&json!("r25"), &json!(true)));
    let rest = bob.act(&first, "next", None).await.expect(200);
    assert_eq!((words(&first).len() + words(&rest).len(), &rest["more"]), (26, &json!(false)));
}

#[tokio::test]
async fn events_can_be_acked_one_by_one_and_any_write_acks() {
    let hub = TestHub::start().await;
    let [ann, bob] = hub.room("shop", ["ann", "bob"]).await;
    let root = ann.say("shop", "first").await;
    ann.say("shop", "second").await;
    let reply = ann.reply("shop", root, "@bob in a thread").await;
    assert_eq!(bob.ack(json!({"room": "shop", "events": [root, reply]})).await, json!({"items": 1, "rooms": 1}));
    let news = look(&bob).await;
    assert_eq!(words(&news), ["second"]);

    bob.post("/v1/rooms/nowhere/join", json!({"ack": news["receipt"]})).await.expect(404);
    bob.post("/v1/me/status", json!({"status": "x", "ack": "r"})).await.expect_problem(400, "bad_receipt");
    assert_eq!(words(&look(&bob).await), ["second"]);
    bob.post("/v1/rooms/shop/leases", json!({"resource": "a", "ttl": "1m", "ack": news["receipt"]})).await.expect(201);
    assert_has(&bob.inbox().await, json!({"items": [], "rooms": []}));
}

#[tokio::test]
async fn over_mcp_a_short_turn_is_short_and_a_long_one_loses_nothing() {
    let hub = TestHub::start_with(&["--rate-limit", "0"]).await;
    let [ann, bob] = hub.room("shop", ["ann", "bob"]).await;
    ann.say("shop", "Change of plan").await;
    let result = mcp::tool(&bob, "next", json!({})).await;
    assert!(result["structuredContent"].to_string().len() < 500, "{result}");

    for number in 0..60 {
        ann.say("shop", &format!("@bob {number} {}", "\"".repeat(900))).await;
    }
    let (mut heard, mut arguments) = (0, json!({"size": 200_000}));
    while heard < 60 {
        let news = mcp::data(&bob, "next", arguments).await;
        for said in words(&news).into_iter().filter(|said| said.starts_with('@')) {
            assert!(said.starts_with(&format!("@bob {heard} ")) && said.len() > 900);
            heard += 1;
        }
        arguments = news["actions"][0]["arguments"].clone();
    }
}

#[tokio::test]
async fn the_brief_shows_the_unread_words_of_humans_and_for_me() {
    let hub = TestHub::start().await;
    let ([ann, bob], dana) = (hub.room("shop", ["ann", "bob"]).await, hub.human_in("shop", "dana").await);
    dana.say("shop", "Change of plan").await;
    ann.say("shop", "talk").await;
    ann.say("shop", "@bob look").await;
    ann.ask("shop", json!({"to": "bob"})).await;
    let brief = bob.get("/v1/brief").await.expect(200);
    assert_has(
        &brief["unread"],
        json!([{"event": {"content": "Change of plan"}}, {"event": {"content": "@bob look"}}]),
    );
    bob.ack(json!({"receipt": bob.act(&brief, "next", None).await.expect(200)["receipt"]})).await;
    assert_has(&bob.get("/v1/brief").await.body, json!({"unread": null}));
}
