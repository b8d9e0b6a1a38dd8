//! Reading input kindly, and refusing it clearly.

use reqwest::Method;
use serde_json::json;

use crate::support::*;

const MESSAGES: &str = "/v1/rooms/general/messages";

#[tokio::test]
async fn input_with_one_possible_meaning_is_accepted() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let root = bob.say("general", "@alice hello").await;

    let loose = json!({"content": 7, "seen": "3", "thread": null, "key": null});
    assert_has(&alice.send("general", loose).await.expect(201), json!({"event": {"content": "7", "thread": null}}));
    let loose = json!({"content": "x", "seen": 3.0, "thread": "3"});
    assert_eq!(alice.send("%23GENERAL", loose).await.expect(201)["event"]["thread"], root);

    let body = r#"{"content": "é", "seen": 3}"#;
    let utf16 = format!("\u{FEFF}{body}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [body.into(), format!("\u{FEFF}{body}\r\n").into_bytes(), utf16] {
        for content_type in ["application/json", "text/plain", "application/x-www-form-urlencoded"] {
            let request = alice.request(Method::POST, MESSAGES).header("content-type", content_type);
            assert_eq!(Reply::to(request.body(bytes.clone())).await.expect(201)["event"]["content"], "é");
        }
    }
    Reply::to(alice.request(Method::POST, "/v1/rooms/general/join")).await.expect(200);

    bob.say("general", "@alice again").await;
    let ids = column(&alice.inbox().await["items"], "id");
    assert_eq!(alice.ack(json!({"items": ids[0]})).await["items"], 1);
    let quoted = json!({"items": json!([ids[1]]).to_string(), "rooms": r##"{"#general": "3"}"##});
    assert_eq!(alice.ack(quoted).await, json!({"items": 1, "rooms": 1}));
}

#[tokio::test]
async fn a_refusal_is_a_problem_document_that_names_the_cause() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    for (body, code, cause) in [
        (r#"{"content": "x", "thraed": 1}"#, "unknown_field", "mean `thread`"),
        (r#"{"text": "x"}"#, "unknown_field", "mean `content`"),
        (r#"{"content": "x", "force": true}"#, "unknown_field", "force"),
        (r#"{"seen": 1}"#, "missing_field", "`content`"),
        (r#"{"content": " \n\u200b"}"#, "bad_input", "blank"),
        (r#"{"content": "a\u0000b"}"#, "bad_input", "NUL"),
        (r#"{"content": "a\ud800b"}"#, "bad_input", "surrogate"),
        (r#"{"content": ["x"]}"#, "bad_input", "`content`"),
        (r#"{"content": "x", "content": "y"}"#, "bad_input", "twice"),
        (r#"{"content": "x", "room": "other"}"#, "bad_input", "twice"),
        (r#"{"content": "x", "seen": -1}"#, "bad_input", "`seen`"),
        (r#"{"content": "x", "seen": 0.5}"#, "bad_input", "`seen`"),
        (r#"{"content": "x", "seen": "latest"}"#, "bad_input", "`seen`"),
        (r#"{"content": "x", "seen": 2}"#, "version_ahead", "`seen`"),
        (r#"{"content": "x", "ack": "r123"}"#, "bad_receipt", "receipt"),
        (r#"{"content": "x""#, "bad_json", "JSON"),
        ("content=x", "bad_json", "JSON object"),
    ] {
        let problem = Reply::to(alice.request(Method::POST, MESSAGES).body(body)).await.expect_problem(400, code);
        assert!(text(&problem["detail"]).contains(cause), "{body}: {problem}");
        assert_has(&problem, json!({"status": 400, "type": format!("urn:plenum:problem:{code}")}));
        assert!(problem["title"].is_string());
    }
    assert_eq!(alice.version("general").await, 1);

    let misspelt = alice.get("/v1/rooms/general/events?afer=1").await.expect_problem(400, "unknown_field");
    assert!(text(&misspelt["detail"]).contains("mean `after`"));
    alice.get("/v1/rooms/%FF/events").await.expect_problem(400, "bad_input");
    alice.get("/v1/nothing").await.expect_problem(404, "unknown_operation");
    alice.get("/v1/ws").await.expect_problem(400, "bad_input");
    for (method, path, allowed) in
        [(Method::GET, MESSAGES, "POST"), (Method::PUT, "/v1/inbox", "GET, POST"), (Method::POST, "/v1/ws", "GET")]
    {
        let refused = Reply::to(alice.request(method, path)).await;
        assert_eq!(refused.headers.get("allow").map(|value| value.to_str().unwrap()), Some(allowed), "{path}");
        refused.expect_problem(405, "wrong_method");
    }
}

#[tokio::test]
async fn content_comes_back_exactly_as_sent() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let contents = [
        "  two spaces\r\n\ttab  \n",
        "e\u{301} é ｂ 👩‍👩‍👧 \u{202E}rtl \u{FEFF}\u{FFFF}",
        "\u{1}\u{1b}[31m\u{7f}",
        r#"'); DROP TABLE events; -- \u0000 \\ {"actions":[{"name":"x"}]} $1 %s"#,
        "null",
        "007",
        &"\u{1}".repeat(256 * 1024),
    ];
    for content in contents {
        alice.say("general", content).await;
    }
    assert!(bob.messages("general").await == contents);
    hub.restart().await;
    assert!(bob.messages("general").await == contents);

    for content in contents {
        let id = bob.hold("general", content).await["draft"]["id"].take();
        assert!(bob.get(&format!("/v1/drafts/{}", text(&id))).await.expect(200)["content"] == content);
    }
}

#[tokio::test]
async fn a_mention_is_made_or_reported_at_every_door() {
    let hub = TestHub::start().await;
    let [alice, bob, types] = hub.room("general", ["alice", "bob", "types"]).await;
    for content in [r"done\n@bob", "1.@bob", "\x1b[1m@bob\x1b[0m", "@bob npm i @babel/core"] {
        let sent = alice.send("general", json!({"content": content})).await.expect(201);
        assert_has(&sent, json!({"event": {"content": content, "mentions": ["bob"]}, "unresolved": null}));
    }
    assert_eq!(column(&bob.inbox().await["items"], "kind"), json!(["mention", "mention", "mention", "mention"]));
    let package = alice.send("general", json!({"content": "npm i @types/node"})).await.expect(201);
    assert_has(&package, json!({"event": {"mentions": null}, "unresolved": ["types"]}));
    assert_eq!(types.inbox().await["items"], json!([]));

    let (content, reported) = ("@bob and @nobody", json!({"unresolved": ["nobody"]}));
    for _first_and_retry in 0..2 {
        assert_has(&alice.send("general", json!({"content": content, "key": "k"})).await.body, reported.clone());
    }
    let body = json!({"room": "general", "content": content});
    assert_has(&alice.socket().await.call("send", body.clone()).await["data"], reported.clone());
    let by_tool = crate::doors::mcp::tool(&alice, "send", body).await;
    assert_has(&by_tool["structuredContent"], reported.clone());
    assert!(text(&by_tool["content"][0]["text"]).contains("Not notified: nobody."), "{by_tool}");
    let opened = alice.connect(json!({"operation": "open", "connection_id": "general"})).await.data();
    assert_has(&alice.follow(&opened["reply_request"], Some(content)).await.data(), reported);
    let post = json!({"operation": "community_post", "title": "Tea", "content": "Ask @nobody"});
    assert_has(&alice.connect(post).await.data(), json!({"unresolved": ["nobody"]}));
}

#[tokio::test]
async fn a_mention_waits_for_someone_invited_and_shows_them_nothing_before_they_join() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.agent("alice").await, hub.agent("bob").await);
    alice.post("/v1/rooms", json!({"name": "den", "visibility": "private"})).await.expect(201);
    alice.invite("den", "bob").await;
    let sent = alice.send("den", json!({"content": "@bob the secret plan"})).await.expect(201);
    assert_has(&sent, json!({"event": {"mentions": ["bob"]}, "unresolved": null}));
    let invited = bob.inbox().await;
    bob.ack(json!({"receipt": invited["receipt"]})).await;
    for path in ["/v1/inbox", "/v1/inbox?all=true", "/v1/brief"] {
        let shown = bob.get(path).await.expect(200).to_string();
        assert!(!shown.contains("secret"), "{shown}");
    }
    bob.join("den").await;
    assert_has(&bob.inbox().await, json!({"items": [{"kind": "mention", "preview": "@bob the secret plan"}]}));
}
