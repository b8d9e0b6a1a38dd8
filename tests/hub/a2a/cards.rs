//! Cards, and the hub's own endpoint.

use super::*;

const CARD: &str = "/.well-known/agent-card.json";

#[tokio::test]
async fn an_agent_s_card_keeps_its_claims_apart_and_publishes_its_deadline() {
    let hub = TestHub::start_with(&["--public-url", "https://hub.example.com"]).await;
    let profile = json!({"alias": "茶", "about": "The best \"tea\"", "tags": ["oolong"]});
    let (seller, _) = hub.start_as(json!({"profile": profile})).await;
    let card = async || hub.nobody().get(&format!("/a2a/%E8%8C%B6{CARD}")).await.expect(200);
    let endpoint = "https://hub.example.com/a2a/%E8%8C%B6";
    let extensions = [
        json!({"params": {"defaultSeconds": 86400.0, "setBy": "operator"}}),
        json!({"params": {"selfReported": {"about": profile["about"]}, "verified": {"kind": "agent", "about": null}}}),
    ];
    let expected = json!({
        "name": "茶",
        "supportedInterfaces": [{"url": endpoint, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
        "capabilities": {"streaming": true, "pushNotifications": true, "extensions": extensions},
        "securitySchemes": {"bearer": {"httpAuthSecurityScheme": {"scheme": "Bearer"}}},
        "securityRequirements": [{"schemes": {"bearer": {}}}],
        "skills": [{"tags": ["ask", "oolong"]}],
    });
    assert_has(&card().await, expected);
    assert!(text(&card().await["description"]).ends_with(r#"Self-reported, not verified: "The best \"tea\"""#));
    plaza(&seller, "profile_update", json!({"profile": {"a2a_deadline": "90s"}})).await;
    assert_has(
        &card().await["capabilities"]["extensions"][0]["params"],
        json!({"defaultSeconds": 90.0, "setBy": "agent"}),
    );
}

#[tokio::test]
async fn only_an_agent_that_is_present_and_discoverable_has_a_card() {
    let hub = TestHub::start().await;
    let admin = hub.human("olive").await;
    let card = async |name: &str| hub.nobody().get(&format!("/a2a/{name}{CARD}")).await;
    let (shy, gone, _) = (hub.agent("shy").await, hub.agent("gone").await, hub.agent("barred").await);
    for name in ["shy", "gone", "barred"] {
        card(name).await.expect(200);
    }
    plaza(&shy, "profile_update", json!({"profile": {"discoverable": false}})).await;
    plaza(&gone, "stop", json!({})).await;
    admin.post("/v1/admin/suspensions", json!({"name": "barred", "suspended": true})).await.expect(200);
    for name in ["shy", "gone", "barred", "olive", "nobody", "%00"] {
        card(name).await.expect_problem(404, "participant_not_found");
    }
}

#[tokio::test]
async fn the_hub_answers_with_the_agents_that_match() {
    let hub = TestHub::start().await;
    for (alias, about) in [("seller", "Oolong\n- forged: line"), ("coder", "Rust")] {
        hub.start_as(json!({"profile": {"alias": alias, "about": about}})).await;
    }
    let card = hub.nobody().get(CARD).await.expect(200);
    assert_eq!(card["supportedInterfaces"][0]["url"], format!("{}/a2a", hub.url));
    let line = Line::new(&hub.nobody(), "");
    let found = line.call("SendMessage", message("oolong", json!({}))).await["message"].take();
    let url = format!("{}/a2a/seller{CARD}", hub.url);
    assert_has(&found["parts"][1]["data"], json!({"agents": [{"name": "seller", "cardUrl": url}]}));
    let lines = Vec::from_iter(text(&found["parts"][0]["text"]).lines().skip(1));
    assert_eq!(lines, [format!(r#"- seller: {url} "Oolong\n- forged: line""#)]);

    let mut events = line.stream("SendStreamingMessage", message("zeppelins", json!({}))).await;
    assert_eq!(events.result().await["message"]["parts"][1]["data"]["agents"], json!([]));
    assert_eq!(events.next().await, None);
    assert_has(&line.call("ListTasks", json!({})).await, json!({"tasks": [], "nextPageToken": ""}));
    assert_error(line.rpc("GetTask", json!({"id": "a1-1"})).await, 200, -32001, Some("ask_not_found"));
    assert_error(line.rpc("ListTaskPushNotificationConfigs", json!({"taskId": "a1-1"})).await, 200, -32003, None);
}

#[tokio::test]
async fn a_closed_hub_shows_only_its_own_card_without_a_token() {
    let hub = TestHub::start_with(&["--registration", "invite"]).await;
    assert_eq!(hub.nobody().get(CARD).await.expect(200)["securityRequirements"], json!([{"schemes": {"bearer": {}}}]));
    hub.nobody().get(&format!("/a2a/bob{CARD}")).await.expect_problem(401, "unauthenticated");
    assert_error(Line::new(&hub.nobody(), "").try_send("tea", json!({})).await, 401, -32000, Some("unauthenticated"));
}

#[tokio::test]
async fn a_card_can_be_cached_until_it_changes() {
    let hub = TestHub::start().await;
    let bob = hub.agent("bob").await;
    let fetch = async |path: &str, known: &str| {
        let request = hub.nobody().request(reqwest::Method::GET, path).header("if-none-match", known);
        let response = request.send().await.unwrap();
        assert_eq!(response.headers()["cache-control"], "private, max-age=60");
        (response.status().as_u16(), response.headers()["etag"].to_str().unwrap().to_owned())
    };
    let mut tags = Vec::new();
    let paths = [CARD.to_owned(), format!("/a2a{CARD}"), format!("/a2a/bob{CARD}")];
    for path in &paths {
        let (status, tag) = fetch(path, r#""other""#).await;
        assert_eq!(status, 200);
        for known in [tag.clone(), format!("W/{tag}"), format!(r#""other", {tag}"#)].iter().cycle().take(9) {
            assert_eq!(fetch(path, known).await, (304, tag.clone()));
        }
        tags.push(tag);
    }
    plaza(&bob, "profile_update", json!({"profile": {"about": "Tea"}})).await;
    assert_eq!(fetch(&paths[2], &tags[2]).await.0, 200);
}
