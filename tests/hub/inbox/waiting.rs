//! What waits on a human, and what they dismiss.

use serde_json::{Value, json};

use crate::support::*;

async fn waiting(human: &Agent, query: &str) -> Value {
    human.get(&format!("/v1/waiting{query}")).await.expect(200)
}

async fn dismiss(who: &Agent, body: Value) -> Reply {
    who.post("/v1/waiting/dismissals", body).await
}

#[tokio::test]
async fn each_list_has_its_newest_asks_and_its_total_in_rooms_that_can_be_read() {
    let hub = TestHub::start().await;
    let [bob] = hub.room("general", ["bob"]).await;
    let hana = hub.human_in("general", "hana").await;
    bob.ask("general", json!({"to": "hana"})).await;
    let newest = bob.ask("general", json!({"to": "hana"})).await;
    let (awaited, returned) = (hana.ask("general", json!({})).await, hana.ask("general", json!({"to": "bob"})).await);
    bob.step(&returned, "decline", json!({})).await.expect(201);
    bob.post("/v1/rooms", json!({"name": "den", "visibility": "private"})).await.expect(201);
    bob.invite("den", "hana").await;
    hana.join("den").await;
    hana.ask("den", json!({})).await;
    hana.post("/v1/rooms/den/leave", json!({})).await.expect(200);

    let only = |ask: &Value, total: i64| json!({"asks": [{"id": ask["id"], "content": "Why?"}], "total": total});
    let lists = json!({"owed": only(&newest, 2), "awaited": only(&awaited, 1), "returned": only(&returned, 1)});
    assert_has(&waiting(&hana, "?limit=1").await, lists);
}

#[tokio::test]
async fn only_its_debtor_dismisses_an_ask_and_only_once_it_has_expired() {
    let hub = TestHub::start().await;
    let [bob] = hub.room("general", ["bob"]).await;
    let hana = hub.human_in("general", "hana").await;
    let brief = || json!({"to": "hana", "deadline": "1s"});
    let (first, second) = (bob.ask("general", brief()).await, bob.ask("general", brief()).await);
    let owed = bob.ask("general", json!({"to": "hana"})).await;
    bob.until_expired(&second).await;
    let missed = async || column(&waiting(&hana, "").await["missed"]["asks"], "id");

    dismiss(&bob, json!({"ids": [second["id"]], "all_expired": true})).await.expect(200);
    dismiss(&hana, json!({"ids": [first["id"], owed["id"]]})).await.expect(200);
    assert_eq!(missed().await, json!([second["id"]]));
    dismiss(&hana, json!({"all_expired": true})).await.expect(200);
    assert_has(&waiting(&hana, "").await, json!({"missed": {"asks": [], "total": 0}, "owed": {"total": 1}}));
    assert_eq!(column(&hana.inbox().await["items"], "ask"), json!([owed["id"]]));
    assert_eq!(bob.show(&first).await["state"], "expired");
    dismiss(&hana, json!({"ids": [first["id"]], "undo": true})).await.expect(200);
    assert_eq!(missed().await, json!([first["id"]]));

    dismiss(&hana, json!({})).await.expect_problem(400, "missing_field");
    dismiss(&hana, json!({"ids": ["general"]})).await.expect_problem(400, "bad_input");
}
