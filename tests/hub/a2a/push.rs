//! Push notifications, to a loopback receiver of the test's own.

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpListener,
};

use super::*;
use crate::support::{PATIENCE, column};

const ALLOW: [&str; 4] = ["--webhook-allow", "127.0.0.1", "--rate-limit", "0"];
const CREATE: &str = "CreateTaskPushNotificationConfig";

async fn receiver() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/push", listener.local_addr().unwrap());
    (listener, url)
}

/// Answers the next push with this status, and gives its head and its update.
async fn receive(listener: &TcpListener, status: &str) -> (String, Value) {
    let (mut stream, _) = tokio::time::timeout(PATIENCE, listener.accept()).await.unwrap().unwrap();
    let mut request = Vec::new();
    loop {
        assert_ne!(stream.read_buf(&mut request).await.unwrap(), 0);
        if let Some((head, body)) = str::from_utf8(&request).unwrap().split_once("\r\n\r\n")
            && let Ok(mut body) = serde_json::from_str::<Value>(body)
        {
            stream.write_all(format!("HTTP/1.1 {status}\r\ncontent-length: 0\r\n\r\n").as_bytes()).await.unwrap();
            return (head.to_owned(), body["statusUpdate"].take());
        }
    }
}

async fn configs(line: &Line, task: &Value) -> Value {
    line.call("ListTaskPushNotificationConfigs", json!({"taskId": task["id"]})).await["configs"].take()
}

async fn until_dropped(line: &Line, task: &Value) {
    eventually("the push is dropped", async || configs(line, task).await.is_null().then_some(())).await
}

#[tokio::test]
async fn turns_are_pushed_in_order_and_tried_again_across_a_crash() {
    let mut hub = TestHub::start_with(&ALLOW).await;
    let ((line, bob), (listener, url)) = (friends(&hub).await, receiver().await);
    let mut params = at_once(message("Go", json!({})));
    params["configuration"]["taskPushNotificationConfig"] =
        json!({"url": url, "token": "mine", "authentication": {"scheme": "Bearer", "credentials": "swordfish"}});
    let task = line.call("SendMessage", params.clone()).await["task"].take();
    line.call("SendMessage", params).await;
    assert_has(&configs(&line, &task).await, json!([{"url": url, "authentication": {"credentials": null}}]));

    say_in_thread(&bob, &task, "Where?").await;
    let (head, refused) = receive(&listener, "500 Oops").await;
    for header in
        ["x-a2a-notification-token: mine", "authorization: Bearer swordfish", "content-type: application/a2a+json"]
    {
        assert!(head.lines().any(|line| line == header), "{head}");
    }
    assert_has(&refused, status("INPUT_REQUIRED", Some("Where?")));
    assert_has(&refused, json!({"taskId": task["id"], "contextId": CHAT}));
    step(&bob, &task, "answer", "Gone").await;
    hub.kill().await;
    // An attempt that the crash cut off may be waiting in the listener's queue.
    let listener = listener.into_std().unwrap();
    while listener.accept().is_ok() {}
    let listener = TcpListener::from_std(listener).unwrap();
    hub.restart().await;
    assert_eq!(receive(&listener, "204 No Content").await.1, refused);
    assert_has(&receive(&listener, "200 OK").await.1, status("COMPLETED", Some("Gone")));
    until_dropped(&line, &task).await;
    assert!(!hub.log().contains("swordfish"));
}

#[tokio::test]
async fn configurations_are_kept_replaced_deleted_and_bounded() {
    let hub = TestHub::start_with(&ALLOW).await;
    let ((line, bob), (listener, url)) = (friends(&hub).await, receiver().await);
    let task = line.send("Go", json!({})).await;
    let config = |id: &str| json!({"taskId": task["id"], "id": id, "url": format!("{url}/{id}")});
    for id in ["a", "b", "c", "d", "e", "e"] {
        assert_eq!(line.call(CREATE, config(id)).await, config(id));
    }
    assert_error(line.rpc(CREATE, config("f")).await, 200, -32004, Some("limit_reached"));
    let mut reply = at_once(message("More", json!({"taskId": task["id"]})));
    reply["configuration"]["taskPushNotificationConfig"] = config("f");
    assert_error(line.rpc("SendMessage", reply).await, 200, -32004, Some("limit_reached"));
    assert_eq!(bob.messages(CHAT).await, ["Go"]);

    assert_eq!(line.call("GetTaskPushNotificationConfig", config("b")).await, config("b"));
    for id in ["a", "b", "b", "c", "d"] {
        line.call("DeleteTaskPushNotificationConfig", config(id)).await;
    }
    assert_error(line.rpc("GetTaskPushNotificationConfig", config("b")).await, 200, -32001, Some("ask_not_found"));
    assert_eq!(column(&configs(&line, &task).await, "id"), json!(["e"]));

    line.call("CancelTask", json!({"id": task["id"]})).await;
    for id in ["e", "late"] {
        let (head, update) = receive(&listener, "200 OK").await;
        assert!(head.starts_with(&format!("POST /push/{id} ")), "{head}");
        assert_has(&update, status("CANCELED", None));
        until_dropped(&line, &task).await;
        if id == "e" {
            line.call(CREATE, config("late")).await;
        }
    }
}

#[tokio::test]
async fn a_push_takes_only_an_allowed_address_and_headers_that_are_text() {
    let hub = TestHub::start().await;
    let ((line, bob), (_listener, url)) = (friends(&hub).await, receiver().await);
    let mut params = at_once(message("Go", json!({})));
    params["configuration"]["taskPushNotificationConfig"] = json!({"url": url});
    assert_error(line.rpc("SendMessage", params).await, 200, -32602, Some("target_refused"));
    assert!(bob.messages(CHAT).await.is_empty());

    let hub = TestHub::start_with(&ALLOW).await;
    let (line, _) = friends(&hub).await;
    let task = line.send("Go", json!({})).await;
    for mut config in [
        json!({"url": "not a URL"}),
        json!({"url": url, "token": "a\r\nx-more: b"}),
        json!({"url": url, "authentication": {"scheme": "Bearer"}}),
    ] {
        config["taskId"] = task["id"].clone();
        assert_error(line.rpc(CREATE, config).await, 200, -32602, Some("bad_input"));
    }
}

#[tokio::test]
async fn a_push_ends_with_the_grant_that_set_it() {
    let hub = TestHub::start_with(&ALLOW).await;
    let (owner, bob, (listener, url)) = (hub.human("olive").await, hub.agent("bob").await, receiver().await);
    let (alice, account) = access::granted(&hub, &owner, json!(["friend_chat"])).await;
    alice.befriend(&bob).await;
    let line = Line::new(&account, "bob");
    let task = line.send("Go", json!({})).await;
    line.call(CREATE, json!({"taskId": task["id"], "url": url})).await;
    Reply::to(owner.request(reqwest::Method::DELETE, "/v1/owner/agents/alice/grant")).await.expect(200);
    say_in_thread(&bob, &task, "Where?").await;
    until_dropped(&Line::new(&alice, "bob"), &task).await;
    assert!(listener.into_std().unwrap().accept().is_err());
}

#[tokio::test]
async fn a_push_set_on_one_node_tells_each_turn_taken_on_the_other_once() {
    let nodes = crate::support::Nodes::start_with(&ALLOW, &ALLOW).await;
    let ((line, bob), (listener, url)) = (friends(&nodes.a).await, receiver().await);
    let (bob, task) = (bob.on(&nodes.b), line.send("Go", json!({})).await);
    line.call(CREATE, json!({"taskId": task["id"], "url": url})).await;
    let mut database = nodes.a.database().await;
    let settled = || sqlx::query("SELECT FROM task_pushes WHERE due_at IS NULL");
    eventually("the outbox is empty", async || settled().fetch_optional(&mut database).await.unwrap()).await;
    say_in_thread(&bob, &task, "Where?").await;
    assert_has(&receive(&listener, "200 OK").await.1, status("INPUT_REQUIRED", Some("Where?")));
    step(&bob, &task, "answer", "Gone").await;
    assert_has(&receive(&listener, "200 OK").await.1, status("COMPLETED", Some("Gone")));
    until_dropped(&line, &task).await;
}
