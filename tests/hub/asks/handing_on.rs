use serde_json::json;

use crate::support::{TestHub, assert_has, column};

#[tokio::test]
async fn the_creditor_gives_more_time_or_hands_it_on_and_leases_follow() {
    let hub = TestHub::start().await;
    let [ann, bob, cy] = hub.room("shop", ["ann", "bob", "cy"]).await;
    let ask = ann.ask("shop", json!({"to": "bob"})).await;
    let lease = |ask: &serde_json::Value| json!({"resource": "src/**", "ttl": "1h", "ask": ask["id"]});
    assert_eq!(bob.post("/v1/rooms/shop/leases", lease(&ask)).await.expect(201)["ask"], ask["id"]);
    let seen = cy.version("shop").await;
    cy.try_ask("shop", json!({"follows": ask["id"], "seen": seen})).await.expect_problem(403, "not_yours");

    let longer = ann.act(&ann.show(&ask).await, "renew", Some("Take your time")).await.expect(201)["asks"][0].take();
    assert_has(&ann.asks("state=all").await, json!([{"state": "closed"}, {"state": "owed", "debtor": "bob"}]));
    let refused = cy.lease("shop", "src/a.rs", "1h").await.expect_problem(409, "leased");
    assert_eq!(
        (&refused["lease"]["ask"], column(&refused["actions"], "name")),
        (&longer["id"], json!(["wait", "ask_holder"]))
    );

    let (granted, handed) =
        tokio::join!(cy.act(&refused, "wait", None), ann.ask("shop", json!({"to": "cy", "follows": longer["id"]})));
    assert_eq!((&granted.expect(201)["holder"], &handed["debtor"]), (&json!("cy"), &json!("cy")));
    assert_has(&bob.inbox().await, json!({"pending": []}));
    bob.post("/v1/rooms/shop/leases", lease(&longer)).await.expect_problem(409, "ask_state");
    hub.admin(&["verify"]).await;
}

#[tokio::test]
async fn a_late_answer_settles_the_ball_and_needs_no_close() {
    let hub = TestHub::start().await;
    let [ann, bob] = hub.room("shop", ["ann", "bob"]).await;
    let ask = ann.ask("shop", json!({"deadline": "1s"})).await;
    assert_eq!(column(&bob.page("shop", "").await["actions"], "name"), json!(["send", "claim"]));
    ann.until_expired(&ask).await;
    assert_eq!(column(&bob.page("shop", "").await["actions"], "name"), json!(["send"]));
    let sent = bob.step(&ask, "answer", json!({"content": "Sorry"})).await.expect(201);
    assert_has(&sent, json!({"event": {"late": true}, "ask": {"state": "answered", "debtor": "bob", "ball": null}}));
    assert_has(&ann.get("/v1/brief").await.body, json!({"balls": null, "answers": [{"reply": "Sorry"}]}));
    let news = ann.next(json!({})).await;
    assert_has(&news, json!({"pending": []}));
    ann.ack(json!({"receipt": news["receipt"]})).await;
    assert_has(&ann.get("/v1/brief").await.body, json!({"answers": null}));
    hub.admin(&["verify"]).await;
}
