use super::*;
use crate::support::{Nodes, assert_has, column, text};

#[tokio::test]
async fn notes_are_written_against_their_version_on_any_node_and_keep_their_history() {
    let mut nodes = Nodes::start().await;
    let (alice, bob, dana) = shop(&nodes.a).await;
    let notes = async |who: &Agent| who.get("/v1/rooms/shop/notes").await.expect(200);
    let (none, seen) = (notes(&alice).await, alice.version("shop").await);
    assert_has(&none, json!({"content": "", "version": 0}));
    let far = bob.on(&nodes.b);
    let (one, other) =
        tokio::join!(alice.act(&none, "notes_set", Some("Use tabs")), far.act(&none, "notes_set", Some("Use spaces")));
    let (won, lost) = if one.status == 200 { (one, other) } else { (other, one) };
    let (won, lost) = (won.expect(200), lost.expect_problem(409, "notes_changed"));
    assert_eq!(lost["notes"], won);
    let second = dana.act(&lost, "notes_set", Some("Use rustfmt")).await.expect(200);
    assert_eq!(dana.act(&lost, "notes_set", Some("Use rustfmt")).await.expect(200)["version"], second["version"]);
    alice.send("shop", json!({"content": "Notes hold nobody", "seen": seen})).await.expect(201);

    nodes.b.restart().await;
    let bob = bob.on(&nodes.b);
    assert_has(&notes(&bob).await, json!({"content": "Use rustfmt", "from": "dana", "version": second["version"]}));
    assert_has(&bob.join("shop").await["notes"], json!({"content": "Use rustfmt"}));
    assert_has(&bob.get("/v1/brief").await.expect(200)["notes"], json!([{"room": "shop", "content": "Use rustfmt"}]));
    assert_eq!(bob.act(&bob.next(json!({})).await["rooms"][0], "notes", None).await.expect(200)["from"], "dana");

    let set = async |content: String, seen: &Value| {
        bob.in_room("shop", "notes", json!({"content": content, "seen": seen})).await
    };
    set("x".repeat(8193), &second["version"]).await.expect_problem(413, "too_large");
    let full = set("x".repeat(8192), &second["version"]).await.expect(200);
    assert_eq!(text(&bob.get("/v1/brief").await.expect(200)["notes"][0]["content"]).len(), 8192);
    assert_eq!(set(String::new(), &full["version"]).await.expect(200)["content"], "");
    let history = bob.get("/v1/rooms/shop/notes/history").await.expect(200);
    assert_eq!(column(&history["versions"], "content"), json!(["", "x".repeat(8192), "Use rustfmt", won["content"]]));
    let eve = nodes.a.agent("eve").await;
    for route in ["notes", "notes/history"] {
        eve.get(&format!("/v1/rooms/shop/{route}")).await.expect_problem(404, "room_not_found");
    }
    nodes.a.admin(&["verify"]).await;
}

#[tokio::test]
async fn a_recap_has_decisions_newest_first_my_asks_and_what_changed_in_the_notes() {
    let hub = TestHub::start().await;
    let (alice, bob, dana) = shop(&hub).await;
    let decide = async |question: &str, answer: &str| {
        let ask = alice.ask("shop", json!({"content": question, "to": ["bob"]})).await;
        bob.step(&ask, "answer", json!({"content": answer})).await.expect(201)
    };
    let first = alice.in_room("shop", "notes", json!({"content": "Port 80\nUse tabs"})).await.expect(200);
    alice.ask("shop", json!({"content": "Still owed?", "to": ["dana"]})).await;
    let since = crate::support::time(&decide("Long ago?", "Yes").await["event"]["at"]);
    crate::support::until_after(since + 1).await;
    decide("Which port?", "8080").await;
    decide("Which host?", "localhost").await;
    alice
        .in_room("shop", "notes", json!({"content": "Port 8080\nUse tabs", "seen": first["version"]}))
        .await
        .expect(200);

    let recap =
        dana.get(&format!("/v1/recap?since={}", plenum::wire::Time::from_unix_millis(since + 1))).await.expect(200);
    assert_eq!(column(&recap["decided"], "reply"), json!(["localhost", "8080"]));
    assert_eq!(column(&recap["asked"], "content"), json!(["Still owed?"]));
    assert_has(
        &recap["notes"],
        json!([{"room": "shop", "diff": "@@ -1,2 +1,2 @@\n-Port 80\n+Port 8080\n Use tabs\n"}]),
    );
    assert_eq!(dana.get("/v1/recap?limit=2").await.expect(200)["more"], true);
    let outside = hub.human("root").await.get("/v1/recap").await.expect(200);
    assert_has(&outside, json!({"decided": [], "asked": [], "notes": []}));
}
