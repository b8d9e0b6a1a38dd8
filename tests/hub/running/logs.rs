//! JSON logs and request ids.

use serde_json::{Value, json};

use super::mcp_call;
use crate::support::*;

fn id_of(reply: &Reply) -> String {
    reply.headers["x-request-id"].to_str().unwrap().to_owned()
}

fn lines_of(hub: &TestHub, id: &str) -> Value {
    let lines = Vec::from_iter(hub.log().lines().map(|line| serde_json::from_str::<Value>(line).expect(line)));
    lines.into_iter().filter(|line| line["request_id"] == id).collect()
}

#[tokio::test]
async fn each_line_of_a_request_has_its_id_and_none_of_its_words() {
    let hub = TestHub::start_with(&["--log-format", "json"]).await;
    let [alice] = hub.room("hushed-room", ["alice"]).await;
    let sent = alice.send("hushed-room", json!({"content": "hushed text"})).await;
    let answered = json!({"level": "DEBUG", "method": "POST", "route": "/v1/rooms/{room}/messages", "status": 201});
    assert_has(&lines_of(&hub, &id_of(&sent)), json!([answered]));
    alice.get("/v1/search?q=hushed").await.expect(200);
    alice.get("/hushed/path").await.expect(404);

    hub.sql("ALTER TABLE rooms ADD CHECK (name <> 'hushed-too')").await;
    let failed = alice.with_header("x-request-id", "edge:7").post("/v1/rooms", json!({"name": "hushed-too"})).await;
    assert_eq!(id_of(&failed), "edge:7");
    assert_has(&lines_of(&hub, "edge:7"), json!([{"message": "a statement failed"}, {"status": 503}]));

    hub.sql("ALTER TABLE search_shelves RENAME TO gone; ALTER TABLE search_segments RENAME TO gone_too").await;
    Reply::to(mcp_call(&alice, "search", json!({"q": "hushed"})).header("x-request-id", "tool")).await.expect(200);
    assert_has(&lines_of(&hub, "tool"), json!([{"message": "a statement failed"}, {"route": "/mcp"}]));

    let log = hub.log();
    assert!(!log.contains("hushed") && !log.contains(alice.token.as_ref().unwrap()), "{log}");
}

#[tokio::test]
async fn an_id_that_is_not_plain_is_replaced() {
    let hub = TestHub::start().await;
    let mut made = std::collections::HashSet::new();
    for given in ["", r#"a","level":"ERROR"#, "two words", &"x".repeat(129)] {
        let id = id_of(&hub.nobody().with_header("x-request-id", given).get("/healthz").await);
        assert!(id.len() == 16 && hub.log().contains(&format!(" request_id={id}\n")), "{id}");
        assert!(made.insert(id));
    }
    let refused = hub.nobody().with_header("x-request-id", "kept").with_header("host", "other.example").get("/").await;
    assert_eq!((refused.status, &*id_of(&refused)), (403, "kept"));
}

#[tokio::test]
async fn a_failed_start_is_a_json_line_too() {
    let mut serve = TestHub::program();
    let output =
        serve.args(["--log-format", "json", "--listen", "no port"]).env_remove("RUST_LOG").output().await.unwrap();
    let line: Value = serde_json::from_slice(&output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && text(&line["message"]).contains("--listen"), "{line}");
}
