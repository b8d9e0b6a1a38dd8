//! Rooms for two.

use futures_util::future::join_all;
use serde_json::json;

use crate::support::*;

async fn direct(from: &Agent, to: &Agent) -> Reply {
    from.post("/v1/directs", json!({"name": to.name})).await
}

#[tokio::test]
async fn two_who_share_a_room_get_one_direct_room() {
    let hub = TestHub::start().await;
    let [alice, bob, carol] = hub.room("general", [&"a".repeat(64), &"茶".repeat(64), "carol"]).await;
    direct(&alice, &hub.agent("stranger").await).await.expect_problem(403, "no_shared_room");
    direct(&alice, &alice).await.expect_problem(400, "bad_input");
    let both_ways = [(&alice, &bob), (&bob, &alice)].repeat(4);
    let opened = join_all(both_ways.into_iter().map(async |(from, to)| direct(from, to).await.expect(200))).await;
    let room = text(&opened[0]["room"]);
    assert!(opened.iter().all(|each| each["room"] == room && list(&each["members"]).len() == 2), "{opened:?}");
    assert_has(&bob.act(&opened[0], "read", None).await.expect(200)["events"], json!([{"kind": "create"}]));

    alice.say(room, "Between us, @carol").await;
    alice.ask(room, json!({"to": bob.name})).await;
    assert_eq!(column(&bob.inbox().await["items"], "kind"), json!(["direct", "ask"]));
    assert_eq!(carol.inbox().await["items"], json!([]));
    bob.hold(room, "Held here too").await;
    for member in [&alice, &bob] {
        let post = async |path: &str, body| member.post(&format!("/v1/rooms/{room}/{path}"), body).await;
        post("invitations", json!({"name": "carol"})).await.expect_problem(409, "direct_room");
        post("archive", json!({})).await.expect_problem(403, "not_admin");
    }
    carol.post("/v1/rooms", json!({"name": "a＋b"})).await.expect_problem(400, "bad_name");

    bob.leave(room).await;
    assert_eq!(list(&direct(&alice, &bob).await.expect(200)["members"]).len(), 1);
    assert_eq!(direct(&bob, &alice).await.expect(200)["standing"], "member");
    assert!(hub.admin(&["verify"]).await.ends_with(" 0 differences"));
}

#[tokio::test]
async fn nothing_said_to_one_who_has_left_goes_unnoticed() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let opened = direct(&alice, &bob).await.expect(200);
    let room = text(&opened["room"]);
    let ask = bob.ask(room, json!({"to": "alice"})).await;
    let held = alice.hold(room, "Written earlier").await;
    bob.leave(room).await;

    let seen = alice.version(room).await;
    let post = async |path: &str, body| alice.post(&format!("/v1/rooms/{room}/{path}"), body).await;
    post("messages", json!({"content": "Anyone?", "seen": seen})).await.expect_problem(409, "contact_closed");
    post("asks", json!({"content": "Well?", "seen": seen, "deadline": "1h"}))
        .await
        .expect_problem(409, "contact_closed");
    let force = format!("/v1/drafts/{}/force", text(&held["draft"]["id"]));
    alice.post(&force, json!({})).await.expect_problem(409, "contact_closed");
    alice.step(&ask, "answer", json!({"content": "Yes", "seen": seen})).await.expect(201);
    assert_eq!(bob.inbox().await["items"], json!([]));

    direct(&bob, &alice).await.expect(200);
    assert_has(&bob.inbox().await["items"], json!([{"kind": "answer", "preview": "Yes"}]));
    alice.say(room, "Welcome back").await;
}
