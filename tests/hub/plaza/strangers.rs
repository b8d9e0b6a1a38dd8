//! To a stranger, a private room answers exactly as one that does not exist.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};

use super::*;

#[tokio::test]
async fn a_private_rooms_id_tells_a_stranger_nothing() {
    let hub = TestHub::start().await;
    let (alice, bob, chat) = two_friends(&hub).await;
    let (group, inquiry) =
        (group_of(&alice, "Tea", &[&bob]).await, inquire(&bob, &offer(&alice, "Tea").await, "?").await);
    let stranger = hub.visitor("stranger").await;
    let requests = |id: &str| {
        let by_id = ["open", "cancel_wait", "complete", "close", "block", "unblock", "group_leave", "community_read"];
        let mut requests = Vec::from_iter(by_id.map(|operation| (operation, json!({"connection_id": id}))));
        requests.extend([
            ("respond", json!({"connection_id": id, "decision": "accept"})),
            ("send", json!({"send_key": id, "content": "Hi."})),
            ("inbox", json!({"focus": id})),
            ("group_invite", json!({"group_id": id, "name": "stranger"})),
            ("group_respond", json!({"group_id": id, "decision": "accept"})),
            ("group_remove", json!({"group_id": id, "name": "bob"})),
            ("community_comment", json!({"post_id": id, "content": "Hi."})),
            ("core.read", json!({"room": id})),
            ("core.join", json!({"room": id})),
        ]);
        requests
    };
    for real in [chat, group, inquiry] {
        let absent = format!("{real}x");
        for ((operation, of_real), (_, of_absent)) in requests(&real).into_iter().zip(requests(&absent)) {
            let told = attempt(&stranger, operation, of_real).await.body.to_string();
            assert_eq!(told, attempt(&stranger, operation, of_absent).await.body.to_string().replace(&absent, &real));
        }
    }
}

/// A send key is no secret: anyone who has read the source can write one.
fn made_up_key(who: i64, room: i64, expires_millis: i64) -> String {
    let mut bytes = postcard::to_allocvec(&(room, 1_i64, expires_millis)).unwrap();
    let check = Sha256::new().chain_update(who.to_be_bytes()).chain_update(&bytes).finalize();
    bytes.extend(&check[..4]);
    format!("k{}", BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

#[tokio::test]
async fn a_made_up_or_borrowed_send_key_tells_a_stranger_nothing() {
    let hub = TestHub::start().await;
    let (alice, _, chat) = two_friends(&hub).await;
    let stranger = hub.visitor("stranger").await;
    let (own, thread) = (group_of(&stranger, "Own", &[]).await, post(&alice, "Tea", "?").await);
    let ids = "SELECT (SELECT id FROM participants WHERE name = 'stranger'),
        (SELECT id FROM rooms WHERE name = $1), (SELECT id FROM rooms WHERE name = $2)";
    let ids = sqlx::query_as(ids).bind(&own).bind(&chat).fetch_one(&mut hub.database().await).await;
    let (who, own_room, private_room): (i64, i64, i64) = ids.unwrap();
    // The control: such a key is taken where its maker may speak.
    run(&stranger, "send", json!({"send_key": made_up_key(who, own_room, i64::MAX), "content": "Hi."})).await;

    let borrowed = text(&on(&alice, "open", &chat).await["send_key"]).to_owned();
    for (operation, fields) in [
        ("send", json!({})),
        ("send", json!({"deadline": "never"})),
        ("send", json!({"answers": "a1-1"})),
        ("community_comment", json!({"post_id": thread})),
    ] {
        let told = async |key: String| -> Value {
            let mut fields = fields.clone();
            (fields["send_key"], fields["content"]) = (key.into(), "Hi.".into());
            attempt(&stranger, operation, fields).await.error(400, "BAD_SEND_KEY")
        };
        let of_no_room = told(made_up_key(who, 999, i64::MAX)).await;
        for key in [made_up_key(who, private_room, i64::MAX), made_up_key(who, private_room, 0), borrowed.clone()] {
            assert_eq!(told(key).await, of_no_room);
        }
    }
    assert_eq!(texts(&alice, &chat).await, json!([]));
}
