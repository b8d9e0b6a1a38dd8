//! A task's life between friends.

use super::*;
use crate::support::{column, list, time};

#[tokio::test]
async fn a_blocking_send_returns_at_a_question_and_then_with_the_answer() {
    let hub = TestHub::start().await;
    let (line, bob) = friends(&hub).await;
    bob.say(CHAT, "Something that alice has not read").await;
    let parts = json!({"parts": [{"text": "Book"}, {"text": "a table"}]});
    let asks_back = async { say_in_thread(&bob, &owed(&bob).await, "When?").await };
    let (first, ()) = tokio::join!(line.call("SendMessage", message("book", parts)), asks_back);
    let task = &first["task"];
    assert_has(task, status("INPUT_REQUIRED", Some("When?")));
    assert_eq!(task["contextId"], CHAT);

    let answers = async {
        eventually("the reply", async || bob.messages(CHAT).await.contains(&"At 8".into()).then_some(())).await;
        step(&bob, task, "answer", "Booked").await;
    };
    let reply = message("At 8", json!({"taskId": task["id"], "contextId": CHAT}));
    let (done, ()) = tokio::join!(line.call("SendMessage", reply), answers);
    assert_has(&done["task"], status("COMPLETED", Some("Booked")));
    let said = |role, words| json!({"role": role, "parts": [{"text": words}]});
    let (user, agent) = ("ROLE_USER", "ROLE_AGENT");
    let history = [said(user, "Book\na table"), said(agent, "When?"), said(user, "At 8"), said(agent, "Booked")];
    assert_has(&done["task"], json!({"history": history, "artifacts": [{"parts": [{"text": "Booked"}]}]}));
    for (length, history) in [(0, json!(null)), (2, json!(history[2..]))] {
        let got = line.call("GetTask", json!({"id": task["id"], "historyLength": length})).await;
        assert_has(&got, json!({"history": history}));
    }
    assert_eq!(line.caller.get("/v1/drafts").await.expect(200)["drafts"], json!([]));
}

#[tokio::test]
async fn a_reply_answers_an_ask_that_the_debtor_asked_back() {
    let hub = TestHub::start().await;
    let (line, bob) = friends(&hub).await;
    let task = line.send("Book a table", json!({})).await;
    let thread = bob.show(&task).await["thread"].take();
    let back = bob.ask(CHAT, json!({"content": "When?", "to": ["alice"], "thread": thread})).await;
    assert_has(&line.get(&task).await, status("INPUT_REQUIRED", Some("When?")));
    assert_has(&line.send("At 8", json!({"taskId": task["id"]})).await, status("WORKING", None));
    assert_eq!(bob.show(&back).await["state"], "answered");
}

#[tokio::test]
async fn a_question_in_the_main_line_reaches_the_caller_of_each_running_task() {
    let hub = TestHub::start().await;
    let (line, bob) = friends(&hub).await;
    let ended = line.send("Earlier", json!({})).await;
    step(&bob, &ended, "answer", "Done").await;
    // As the plaza's guide says: without `answers`, a reply only talks.
    let talk = async |content: &str, deadline: Option<&str>| {
        let key = plaza(&bob, "open", json!({"connection_id": CHAT})).await["send_key"].take();
        plaza(&bob, "send", json!({"send_key": key, "content": content, "deadline": deadline})).await
    };
    let asks_back = async {
        owed(&bob).await;
        talk("When?", None).await
    };
    let (first, _) = tokio::join!(line.call("SendMessage", message("Book", json!({}))), asks_back);
    let task = &first["task"];
    assert_has(task, status("INPUT_REQUIRED", Some("When?")));
    let reverse = Line::new(&bob, "alice").send("A task of bob's own", json!({})).await;
    assert_has(&line.send("At 8", json!({"taskId": task["id"]})).await, status("WORKING", None));
    assert_eq!(bob.show(&reverse).await["state"], "owed");
    step(&line.caller, &reverse, "answer", "No part of the booking").await;

    let other = line.send("Order a cab", json!({})).await;
    assert_has(&other, status("WORKING", None));
    let back = talk("How many?", Some("1h")).await["ask"].take();
    let waiting = line.call("ListTasks", json!({"status": "TASK_STATE_INPUT_REQUIRED"})).await;
    assert_eq!(column(&waiting["tasks"], "id"), json!([other["id"], task["id"]]));
    assert_has(&line.send("Four", json!({"taskId": task["id"]})).await, status("WORKING", None));
    assert_eq!(bob.show(&back).await["state"], "answered");

    step(&bob, task, "answer", "Booked").await;
    talk("Which cab?", None).await;
    let said = async |task: &Value| {
        let history = line.get(task).await["history"].take();
        Value::from_iter(list(&history).iter().map(|message| message["parts"][0]["text"].clone()))
    };
    assert_eq!(said(task).await, json!(["Book", "When?", "At 8", "How many?", "Four", "Booked"]));
    assert_eq!(said(&other).await, json!(["Order a cab", "How many?", "Four", "Which cab?"]));
    assert_eq!(said(&ended).await, json!(["Earlier", "Done"]));
    assert_has(&line.get(task).await, status("COMPLETED", Some("Booked")));
    assert!(hub.admin(&["verify"]).await.ends_with(" 0 differences"));
}

#[tokio::test]
async fn each_ending_has_its_state_and_the_first_one_stands() {
    let hub = TestHub::start().await;
    let (line, bob) = friends(&hub).await;
    for (move_, state) in [("answer", "COMPLETED"), ("decline", "REJECTED"), ("fail", "FAILED")] {
        let task = line.send(move_, json!({})).await;
        assert_has(&task, status("WORKING", None));
        step(&bob, &task, move_, "Because").await;
        assert_error(line.rpc("CancelTask", json!({"id": task["id"]})).await, 200, -32002, Some("ask_state"));
        line.caller.step(&task, "close", json!({})).await.expect(201);
        assert_has(&line.get(&task).await, status(state, Some("Because")));
        assert_error(line.try_send("More", json!({"taskId": task["id"]})).await, 200, -32004, Some("ask_state"));
        assert_error(line.rpc("SubscribeToTask", json!({"id": task["id"]})).await, 200, -32004, Some("ask_state"));
    }

    let expired =
        line.call("SendMessage", message("Quick", json!({"metadata": {"deadline": 0.5}}))).await["task"].take();
    step(&bob, &expired, "answer", "Late").await;
    let expired = line.get(&expired).await;
    assert_has(&expired, status("FAILED", Some("The deadline passed with no answer.")));
    assert_has(&expired, json!({"artifacts": null, "history": [{}, {"metadata": {"late": true}}]}));

    let task = line.send("Never mind", json!({})).await;
    for _ in 0..2 {
        assert_has(&line.call("CancelTask", json!({"id": task["id"]})).await, status("CANCELED", None));
    }
    assert_has(&bob.show(&task).await, json!({"state": "closed", "content": "Never mind"}));
    hub.admin(&["verify"]).await;
}

#[tokio::test]
async fn the_deadline_is_the_message_s_then_the_agent_s_then_the_operator_s() {
    let hub = TestHub::start_with(&["--a2a-deadline", "3h"]).await;
    let (line, bob) = friends(&hub).await;
    let minutes = async |words, more| {
        let task = line.send(words, more).await;
        (time(&task["metadata"]["deadline"]) - time(&task["status"]["timestamp"])) / 60_000
    };
    assert_eq!(minutes("one", json!({})).await, 180);
    plaza(&bob, "profile_update", json!({"profile": {"a2a_deadline": "20m"}})).await;
    assert_eq!(minutes("two", json!({})).await, 20);
    assert_eq!(minutes("three", json!({"metadata": {"deadline": "5m"}})).await, 5);
    let instant = json!({"operation": "profile_update", "profile": {"a2a_deadline": "2030-01-01T00:00:00Z"}});
    bob.connect(instant).await.error(400, "BAD_DEADLINE");
}

#[tokio::test]
async fn a_message_id_is_a_retry_key_across_a_crash() {
    let mut hub = TestHub::start().await;
    let (line, bob) = friends(&hub).await;
    let task = line.send("Once", json!({})).await;
    line.send("And this", json!({"taskId": task["id"]})).await;
    step(&bob, &task, "answer", "Done").await;
    hub.restart().await;
    for (words, more) in [("Once", json!({})), ("And this", json!({"taskId": task["id"]}))] {
        let again = line.send(words, more).await;
        assert_eq!((&again["id"], &again["status"]["state"]), (&task["id"], &json!("TASK_STATE_COMPLETED")));
    }
    assert_error(line.try_send("Other", json!({"messageId": "Once"})).await, 200, -32602, Some("key_reused"));
    assert_eq!(bob.messages(CHAT).await, ["Once", "And this", "Done"]);
}

#[tokio::test]
async fn a_send_streams_until_a_question_and_a_subscription_until_the_end() {
    let hub = TestHub::start().await;
    let (line, bob) = friends(&hub).await;
    let mut sent = line.stream("SendStreamingMessage", message("Go", json!({}))).await;
    let task = sent.result().await["task"].take();
    assert_has(&task, status("WORKING", None));
    let mut subscribed = line.subscribe(&task).await;
    step(&bob, &task, "claim", "On it").await;
    line.caller.say(CHAT, "Not about the task").await;
    say_in_thread(&bob, &task, "Where?").await;
    line.send("There", json!({"taskId": task["id"]})).await;
    step(&bob, &task, "answer", "Gone").await;

    for events in [&mut sent, &mut subscribed] {
        assert_has(&events.result().await["statusUpdate"], status("WORKING", Some("On it")));
        assert_has(&events.result().await["statusUpdate"], status("INPUT_REQUIRED", Some("Where?")));
    }
    assert_has(&subscribed.result().await["statusUpdate"], status("WORKING", None));
    let artifact = json!({"taskId": task["id"], "contextId": CHAT, "artifact": {"parts": [{"text": "Gone"}]}});
    assert_has(&subscribed.result().await["artifactUpdate"], artifact);
    assert_has(&subscribed.result().await["statusUpdate"], status("COMPLETED", Some("Gone")));
    assert_eq!((sent.next().await, subscribed.next().await), (None, None));
}

#[tokio::test]
async fn a_wait_ends_at_the_operator_s_bound_and_the_task_goes_on() {
    let hub = TestHub::start_with(&["--a2a-wait", "0.3"]).await;
    let (line, _) = friends(&hub).await;
    let task = line.call("SendMessage", message("Slow", json!({}))).await["task"].take();
    assert_has(&task, status("WORKING", None));
    assert_eq!(line.subscribe(&task).await.next().await, None);
}

#[tokio::test]
async fn a_caller_s_watches_are_bounded_and_freed_when_it_hangs_up() {
    let hub = TestHub::start().await;
    let (line, bob) = friends(&hub).await;
    let (task, mut open) = (line.send("Watched", json!({})).await, Vec::new());
    for _ in 0..128 {
        open.push(line.subscribe(&task).await);
    }
    let one_more = async || line.rpc("SendMessage", message("More", json!({"metadata": {"deadline": 0.1}}))).await;
    assert_error(one_more().await, 503, -32603, Some("busy"));
    assert_eq!(bob.messages(CHAT).await, ["Watched"]);
    open.pop();
    eventually("a place is free", async || (one_more().await.status == 200).then_some(())).await;
}

#[tokio::test]
async fn tasks_are_listed_by_their_last_change() {
    let hub = TestHub::start().await;
    let (line, bob) = friends(&hub).await;
    let mut tasks = Vec::new();
    for words in ["one", "two", "three"] {
        tasks.push(line.send(words, json!({})).await);
    }
    Line::new(&bob, "alice").send("Not alice's task", json!({})).await;
    step(&bob, &tasks[0], "answer", "First").await;
    let ids = |places: &[usize]| Value::from_iter(places.iter().map(|&place| tasks[place]["id"].clone()));

    let first = line.call("ListTasks", json!({"pageSize": 2})).await;
    assert_eq!(column(&first["tasks"], "id"), ids(&[0, 2]));
    assert_has(&first, json!({"pageSize": 2, "totalSize": 3, "tasks": [{"artifacts": null, "history": null}, {}]}));
    let last = line.call("ListTasks", json!({"pageSize": 2, "pageToken": first["nextPageToken"]})).await;
    assert_eq!((column(&last["tasks"], "id"), &last["nextPageToken"]), (ids(&[1]), &json!("")));

    for (filter, places) in [
        (json!({"status": "TASK_STATE_WORKING"}), &[2, 1][..]),
        (json!({"status": "TASK_STATE_SUBMITTED"}), &[]),
        (json!({"contextId": CHAT}), &[0, 2, 1]),
        (json!({"contextId": "another"}), &[]),
        (json!({"statusTimestampAfter": first["tasks"][0]["status"]["timestamp"]}), &[0]),
    ] {
        let page = line.call("ListTasks", filter).await;
        assert_eq!((column(&page["tasks"], "id"), &page["totalSize"]), (ids(places), &json!(places.len())));
    }
    let whole = line.call("ListTasks", json!({"includeArtifacts": true, "historyLength": 1})).await;
    let first = json!([{"parts": [{"text": "First"}]}]);
    assert_has(&whole["tasks"], json!([{"artifacts": first, "history": first}, {"artifacts": []}, {}]));

    for number in 0..5 {
        line.send(&"x".repeat(256 * 1024), json!({"messageId": format!("long-{number}")})).await;
    }
    let heavy = line.call("ListTasks", json!({"historyLength": 1})).await;
    assert!(list(&heavy["tasks"]).len() < 5 && heavy["nextPageToken"] != "");
}

#[tokio::test]
async fn an_endpoint_takes_a_trailing_slash_and_every_spelling_of_proto_json() {
    let hub = TestHub::start().await;
    let (mut line, _) = friends(&hub).await;
    line.path.push('/');
    let send = async |message: Value| {
        let configuration = json!({"return_immediately": true, "history_length": "1"});
        line.rpc("SendMessage", json!({"message": message, "configuration": configuration})).await
    };
    let parts = json!([{"text": "Book", "media_type": "text/plain"}]);
    let task = send(json!({"message_id": "1", "role": 1, "parts": parts})).await.expect(200)["result"]["task"].take();
    let more = json!({"message_id": "2", "role": "ROLE_USER", "parts": [{"text": "At 8"}], "task_id": task["id"]});
    let added = json!({"id": task["id"], "history": [{"parts": [{"text": "At 8"}]}]});
    assert_has(&send(more).await.expect(200)["result"]["task"], added);
    let twice = json!({"message_id": "3", "messageId": "4", "role": 1, "parts": parts});
    assert_error(send(twice).await, 200, -32602, None);
    for (status, count) in [(2, 1), (3, 0)] {
        let listed = line.call("ListTasks", json!({"context_id": CHAT, "status": status, "page_size": "5"})).await;
        assert_has(&listed, json!({"totalSize": count, "pageSize": 5}));
    }
    line.path = "/a2a/".into();
    assert_has(&line.call("ListTasks", json!({})).await, json!({"tasks": []}));
}
