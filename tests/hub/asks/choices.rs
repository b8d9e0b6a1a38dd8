use serde_json::json;

use crate::support::{TestHub, assert_has, column, text};

#[tokio::test]
async fn an_answer_picks_one_of_the_choices() {
    let hub = TestHub::start().await;
    let [ann, bob] = hub.room("shop", ["ann", "bob"]).await;
    let too_many = Vec::from_iter((0..9).map(|number| number.to_string()));
    for choices in [json!(too_many), json!(["a", "A "]), json!(["a", " "]), json!(["a\nb"]), json!(["茶".repeat(70)])]
    {
        ann.try_ask("shop", json!({"choices": choices})).await.expect_problem(400, "bad_input");
    }
    let ask = ann.ask("shop", json!({"to": "bob", "choices": ["Ship", "Wait, then ship"]})).await;
    assert_eq!(ask["choices"], json!(["Ship", "Wait, then ship"]));
    assert_eq!(
        column(&bob.inbox().await["pending"][0]["actions"], "name"),
        json!(["show", "answer", "answer", "decline", "fail"])
    );
    bob.step(&ask, "answer", json!({"choice": "maybe"})).await.expect_problem(400, "bad_input");
    let refused = bob.step(&ask, "answer", json!({"content": "Ship"})).await.expect_problem(400, "missing_field");
    assert_eq!(refused["ask"]["choices"], ask["choices"]);

    ann.reply("shop", ask["thread"].as_i64().unwrap(), "One more thing").await;
    let held = bob.step(&ask, "answer", json!({"choice": " ship"})).await.expect(202);
    assert_has(&held["draft"], json!({"choice": "Ship", "content": ""}));
    let sent = bob.act(&held, "revise", Some("All green")).await.expect(201);
    assert_has(&sent, json!({"event": {"choice": "Ship", "content": "All green"}, "ask": {"choice": "Ship"}}));
    assert_has(&ann.asks("state=answered").await, json!([{"choice": "Ship", "reply": "All green"}]));
    bob.post(&format!("/v1/rooms/shop/messages/{}/retract", sent["event"]["seq"]), json!({})).await.expect(201);
    assert_has(&ann.show(&ask).await, json!({"choice": null, "reply": "", "reply_retracted": true}));

    let plain = ann.ask("shop", json!({"to": "bob"})).await;
    bob.step(&plain, "answer", json!({"choice": "Ship"})).await.expect_problem(400, "bad_input");
    hub.admin(&["verify"]).await;
}

#[tokio::test]
async fn a_redaction_reaches_choices() {
    const SECRET: &str = "sk-live-0123456789abcdef";
    let hub = TestHub::start().await;
    let [ann, bob] = hub.room("shop", ["ann", "bob"]).await;
    let ask = ann.ask("shop", json!({"to": "bob", "choices": [SECRET, "no"]})).await;
    bob.try_ask("shop", json!({"choices": [SECRET]})).await.expect(202);
    ann.reply("shop", ask["thread"].as_i64().unwrap(), "Well?").await;
    let held = bob.step(&ask, "answer", json!({"choice": SECRET})).await.expect(202);
    bob.act(&held, "send_as_is", None).await.expect(201);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, SECRET).unwrap();
    hub.admin(&["redact", "--secret-file", file.path().to_str().unwrap()]).await;
    let shown = ann.get(&format!("/v1/asks/{}?snapshot=false", text(&ask["id"]))).await.expect(200);
    assert_has(&shown, json!({"choices": ["[redacted]", "no"], "choice": "[redacted]", "reply": "[redacted]"}));
}
