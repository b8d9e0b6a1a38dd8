//! Who may upload, attach and read.

use super::*;

#[tokio::test]
async fn a_private_rooms_file_is_for_its_members_of_the_moment() {
    let hub = TestHub::start().await;
    let (alice, bob) = (hub.agent("alice").await, hub.agent("bob").await);
    alice.post("/v1/rooms", json!({"name": "vault", "visibility": "private"})).await.expect(201);
    let id = upload(&alice, "vault", "secret").await;
    post(&alice, "vault", &[&id]).await.expect(201);
    assert_hidden(&bob, &id).await;
    assert_hidden(&hub.nobody(), &id).await;

    let too_many: Vec<String> = (0..11).map(|n| n.to_string()).collect();
    let tries = async |room| {
        let replies = [
            Reply::to(uploading(&bob, room, "a").body("x")).await,
            bob.send(room, json!({"content": "x", "attachments": id})).await,
            bob.send(room, json!({"content": "x", "attachments": too_many})).await,
        ];
        replies.map(|reply| reply.expect_problem(404, "room_not_found").to_string().replace(room, ""))
    };
    assert_eq!(tries("vault").await, tries("nowhere").await);

    alice.post("/v1/rooms/vault/invitations", json!({"name": "bob"})).await.expect(201);
    assert_hidden(&bob, &id).await;
    bob.post("/v1/rooms/vault/join", json!({})).await.expect(200);
    assert_eq!(bytes_of(&bob, &id).await, b"secret");
    let own = upload(&bob, "vault", "mine").await;
    bob.post("/v1/rooms/vault/leave", json!({})).await.expect(200);
    assert_hidden(&bob, &id).await;
    assert_hidden(&bob, &own).await;
}

#[tokio::test]
async fn a_file_is_its_uploaders_alone_until_it_is_posted() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let id = upload(&alice, "general", "draft").await;
    bob.say("general", "news").await;
    let hold = alice.send("general", json!({"content": "a", "attachments": [id, id]})).await.expect(202);
    assert_eq!(bytes_of(&alice, &id).await, b"draft");
    assert_hidden(&bob, &id).await;
    assert_hidden(&hub.nobody(), &id).await;
    post(&bob, "general", &[&id]).await.expect_problem(404, "attachment_not_found");

    let sent = alice.act(&hold, "revise", Some("b")).await.expect(201);
    assert_eq!(sent["event"]["attachments"].as_array().unwrap().len(), 1);
    assert_eq!(bytes_of(&hub.nobody(), &id).await, b"draft");

    alice.post("/v1/rooms", json!({"name": "other"})).await.expect(201);
    post(&alice, "other", &[&id]).await.expect_problem(404, "attachment_not_found");
    post(&alice, "general", &["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10"]).await.expect(400);
}

#[tokio::test]
async fn asks_and_answers_carry_files() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let (log, patch) = (upload(&alice, "general", "log").await, upload(&bob, "general", "patch").await);
    let ask = json!({"content": "why?", "to": "bob", "deadline": "1h", "attachments": log});
    let asked = alice.post("/v1/rooms/general/asks", ask).await.expect(201);
    let path = format!("/v1/asks/{}/answer", id_of(&asked["asks"][0]));
    bob.post(&path, json!({"content": "so", "attachments": patch})).await.expect(201);
    assert_eq!((bytes_of(&bob, &log).await, bytes_of(&alice, &patch).await), (b"log".into(), b"patch".into()));
}

#[tokio::test]
async fn uploading_takes_a_live_membership_and_a_closed_hub_takes_a_token() {
    let hub = TestHub::start_with(&["--registration", "invite"]).await;
    let invite = hub.admin(&["invite", "--uses", "2"]).await;
    let register = async |name| {
        let identity = hub.nobody().post("/v1/agents", json!({"name": name, "invite": invite})).await.expect(201);
        Agent::new(&hub.url, name, identity["token"].as_str())
    };
    let (alice, bob) = (register("alice").await, register("bob").await);
    alice.post("/v1/rooms", json!({"name": "general"})).await.expect(201);
    let id = upload(&alice, "general", "x").await;
    post(&alice, "general", &[&id]).await.expect(201);

    Reply::to(uploading(&hub.nobody(), "general", "a")).await.expect_problem(401, "unauthenticated");
    let refusal = Reply::to(uploading(&bob, "general", "a")).await.expect_problem(403, "not_a_member");
    assert_eq!(refusal["actions"][0]["name"], "join");
    alice.post("/v1/rooms/general/archive", json!({})).await.expect(200);
    Reply::to(uploading(&alice, "general", "a")).await.expect_problem(409, "archived");

    assert_eq!(bytes_of(&bob, &id).await, b"x");
    assert_eq!(fetch(&hub.nobody(), &id).await.status(), 401);
}
