//! Requests that cannot be taken.

use super::*;

#[tokio::test]
async fn the_envelope_and_the_version_are_checked() {
    let hub = TestHub::start().await;
    let (line, _) = friends(&hub).await;
    let request = envelope("ListTasks", json!({}));
    let broken = Reply::to(line.caller.request(reqwest::Method::POST, &line.path).body("{")).await;
    assert_error(broken, 200, -32700, None);
    for body in [
        json!([request]),
        json!({"jsonrpc": "2.0", "method": "ListTasks"}),
        json!({"jsonrpc": "1.0", "id": 1, "method": "ListTasks"}),
        json!({"jsonrpc": "2.0", "id": "x".repeat(256), "method": "ListTasks"}),
    ] {
        assert_error(line.caller.post(&line.path, body).await, 200, -32600, None);
    }
    assert_error(line.rpc("message/send", json!({})).await, 200, -32601, None);
    assert_error(line.rpc("GetExtendedAgentCard", json!({})).await, 200, -32004, None);
    line.caller.get(&line.path).await.expect_problem(405, "wrong_method");

    let unversioned = Agent::new(&hub.url, "alice", line.caller.token.as_deref());
    let in_version = |version| unversioned.with_header("a2a-version", version);
    for caller in [unversioned.clone(), in_version("0.3"), in_version("1.1"), in_version("1")] {
        assert_error(caller.post(&line.path, request.clone()).await, 200, -32009, None);
    }
    for (caller, path) in [(in_version("1.0.1"), "/a2a/bob"), (unversioned.clone(), "/a2a/bob?A2A-Version=1.0")] {
        assert_eq!(caller.post(path, request.clone()).await.expect(200)["result"]["totalSize"], 0);
    }
}

#[tokio::test]
async fn a_message_that_is_refused_leaves_nothing_behind() {
    let hub = TestHub::start().await;
    let (line, bob) = (Line::new(&hub.agent("alice").await, "bob"), hub.agent("bob").await);
    let beside_text = |part| json!({"parts": [{"text": "See this"}, part]});
    for (more, code, plenum_code) in [
        (beside_text(json!({"data": {"a": 1}})), -32005, None),
        (beside_text(json!({"raw": "AA=="})), -32005, None),
        (beside_text(json!({"url": "https://example.com/a.png"})), -32005, None),
        (json!({"role": "ROLE_AGENT"}), -32602, None),
        (json!({"messageId": null}), -32602, None),
        (json!({"messageId": ""}), -32602, Some("bad_input")),
        (json!({"messageId": "x".repeat(256)}), -32602, Some("too_large")),
        (json!({"parts": []}), -32602, Some("bad_input")),
        (json!({"parts": [{"text": "a\0b"}]}), -32602, Some("bad_input")),
        (json!({"parts": [{"text": "x".repeat(256 * 1024 + 1)}]}), -32602, Some("too_large")),
        (json!({"contextId": "mine"}), -32602, Some("bad_input")),
        (json!({"metadata": {"deadline": "soon"}}), -32602, Some("bad_deadline")),
        (json!({"metadata": {"deadline": "2020-01-01T00:00:00Z"}}), -32602, Some("bad_deadline")),
        (json!({"taskId": "a1-1", "metadata": {"deadline": "1h"}}), -32602, Some("bad_input")),
        (json!({"taskId": "a1-1"}), -32001, Some("ask_not_found")),
    ] {
        assert_error(line.try_send("Hi", more).await, 200, code, plenum_code);
    }
    assert_error(Line::new(&bob, "bob").try_send("Hi", json!({})).await, 200, -32602, Some("bad_input"));
    assert_error(Line::new(&bob, "nobody").try_send("Hi", json!({})).await, 404, -32000, Some("participant_not_found"));
    assert_eq!(plaza(&line.caller, "contacts", json!({})).await["contacts"], json!([]));

    for (params, plenum_code) in [
        (json!({"pageSize": 0}), Some("bad_input")),
        (json!({"pageSize": 101}), Some("bad_input")),
        (json!({"pageToken": "made up"}), Some("bad_input")),
        (json!({"historyLength": -1}), None),
        (json!({"status": "working"}), None),
    ] {
        assert_error(line.rpc("ListTasks", params).await, 200, -32602, plenum_code);
    }
}
