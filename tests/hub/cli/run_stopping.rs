//! A human stops what `plenum run` is doing.

use serde_json::json;

use super::run::{PUPPET, Resident, ask, outcome, until_gone};
use crate::support::{Agent, Human, TestHub, assert_has, eventually};

/// A runner named bot, which serves dana, in #general with her.
async fn served(hub: &TestHub) -> (Resident, Human) {
    let dana = hub.human("dana").await;
    dana.post("/v1/rooms", json!({"name": "general"})).await.expect(201);
    let script = format!("echo $$ > pid\n{PUPPET}");
    (Resident::start(hub, "bot", "--from dana", &script).await, dana)
}

async fn work(reader: &Agent) -> serde_json::Value {
    reader.get("/v1/work").await.expect(200)["agents"][0]["work"].clone()
}

async fn until_logged(reader: &Agent, kind: &str, count: usize) -> serde_json::Value {
    eventually(kind, async || reader.log("general").await.into_iter().filter(|it| it["kind"] == kind).nth(count - 1))
        .await
}

#[tokio::test]
async fn a_stop_ends_the_command_and_what_the_human_wrote_is_the_next_brief() {
    let hub = TestHub::start().await;
    let (bot, dana) = served(&hub).await;
    dana.in_room("general", "notes", json!({"content": "Never force-push"})).await.expect(200);
    let first = ask(&dana, Some("bot"), "Deploy").await;
    assert!(bot.brief(1).await.contains("notes:\n> Never force-push"));
    let pid = bot.file("pid");
    assert_has(&work(&dana).await, json!({"state": "working", "room": "general", "seq": 4}));
    ask(&dana, Some("bot"), "And then tidy up").await;

    let stop = json!({"name": "bot", "content": "STOP, wrong branch"});
    let stop = dana.in_room("general", "interruptions", stop).await.expect(201);
    until_gone(&pid).await;
    assert_has(
        &until_logged(&dana, "stopped", 1).await,
        json!({"from": "bot", "thread": 4, "of": stop["event"]["seq"]}),
    );
    assert_eq!(outcome(&dana, &first).await["state"], "failed");
    assert!(bot.brief(2).await.contains(&format!("woken by [{}]", stop["event"]["seq"])));
    bot.reply(2, "Understood");

    // The stop was for the first ask, and so is this one, which comes late.
    assert!(bot.brief(3).await.contains("And then tidy up"));
    dana.in_room("general", "interruptions", json!({"name": "bot", "seq": 4})).await.expect(201);
    bot.reply(3, "Tidied");
    bot.brief(4).await;
    bot.reply(4, "SEND_AS_IS");
    assert_eq!(until_logged(&dana, "answer", 1).await["content"], "Tidied");
    eventually("it is idle", async || work(&dana).await.is_null().then_some(())).await;
}

#[tokio::test]
async fn closing_retracting_pausing_suspending_and_removing_each_end_the_command() {
    let hub = TestHub::start().await;
    let (mut bot, dana) = served(&hub).await;
    let ends = async |run, deed: &dyn Fn() -> (String, serde_json::Value)| {
        bot.brief(run).await;
        let (pid, (path, body)) = (bot.file("pid"), deed());
        assert!(dana.post(&path, body).await.status < 300);
        until_gone(&pid).await;
    };
    let id = ask(&dana, Some("bot"), "One").await;
    ends(1, &|| (format!("/v1/asks/{id}/close"), json!({}))).await;
    let seq = dana.say("general", "Two").await;
    ends(2, &|| (format!("/v1/rooms/general/messages/{seq}/retract"), json!({}))).await;
    dana.say("general", "Three").await;
    ends(3, &|| ("/v1/rooms/general/pause".into(), json!({}))).await;
    until_logged(&dana, "stopped", 3).await;
    bot.until("log", "#general is paused").await;
    assert_eq!(bot.file("runs").lines().count(), 3);

    dana.in_room("general", "resume", json!({})).await.expect(200);
    assert!(bot.brief(4).await.contains("> Three"));
    let suspension = |suspended| ("/v1/admin/suspensions".to_owned(), json!({"name": "bot", "suspended": suspended}));
    ends(4, &|| suspension(true)).await;
    dana.post(&suspension(false).0, suspension(false).1).await.expect(200);
    until_logged(&dana, "stopped", 4).await;
    dana.say("general", "Five").await;
    ends(5, &|| ("/v1/rooms/general/removals".into(), json!({"name": "bot"}))).await;
    assert_eq!(bot.child.wait().await.unwrap().code(), Some(1));
    assert!(dana.log("general").await.iter().all(|event| event["from"] != "bot" || event["content"].is_null()));
}

#[tokio::test]
async fn a_stranger_stops_nothing_and_more_time_or_a_new_name_loses_no_work() {
    let hub = TestHub::start().await;
    let (bot, dana) = served(&hub).await;
    let (eve, id) = (hub.human_in("general", "eve").await, ask(&dana, Some("bot"), "Build").await);
    bot.brief(1).await;
    eve.in_room("general", "interruptions", json!({"name": "bot", "content": "Stop"})).await.expect(201);
    for (name, to) in [("dana", "dee"), ("bot", "robot")] {
        dana.post(&format!("/v1/participants/{name}/rename"), json!({"to": to})).await.expect(200);
    }
    let longer =
        dana.ask("general", json!({"content": "Take longer", "to": ["robot"], "follows": id, "thread": 4})).await;
    bot.reply(1, "Built");
    assert!(bot.brief(2).await.contains("held=1"));
    bot.reply(2, "SEND_AS_IS");
    assert_eq!(outcome(&dana, longer["id"].as_str().unwrap()).await["reply"], "Built");
    dana.say("general", "Once more").await;
    assert!(bot.brief(3).await.contains("You are robot"));
    assert!(!bot.file("log").contains("stopped by"));
}
