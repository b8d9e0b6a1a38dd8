//! Bad input, in each field of each operation, is never the hub's fault.

use super::*;

fn bad_values() -> Vec<Value> {
    let texts = ["", " ", "\0", "'%_\\", "🙂", ":", "chat:", "listing:99999999999999999999", "k", "r", "9999 years"];
    let others = json!([null, true, 0, -1, 0.5, 9_007_199_254_740_991_i64, 1e308, [], [[null]], {}, {"a": {"\0": 1}}]);
    let long = ["字".repeat(600), "x ".repeat(9000)];
    texts.map(Value::from).into_iter().chain(long.map(Value::from)).chain(list(&others).to_vec()).collect()
}

/// The JSON pointer of every field, at any depth.
fn places(value: &Value, outer: &str) -> Vec<String> {
    let fields = value.as_object().into_iter().flatten();
    fields
        .flat_map(|(name, inner)| [places(inner, &format!("{outer}/{name}")), vec![format!("{outer}/{name}")]].concat())
        .collect()
}

#[tokio::test]
async fn no_bad_input_gives_a_server_error() {
    let hub = TestHub::start().await;
    let (alice, bob, chat) = two_friends(&hub).await;
    let (group, thread) = (group_of(&alice, "Tea", &[&bob]).await, post(&bob, "Tea", "?").await);
    let (mine, theirs) = (offer(&alice, "Cups").await, offer(&bob, "Tea").await);
    let (key, asked) = (on(&alice, "open", &chat).await["send_key"].take(), ask(&bob, &chat, "?").await);
    let profile = json!({"alias": "a", "about": "a", "tags": ["a"], "model": "a", "owner": "a", "discoverable": true, "own": "a"});
    let commission = json!({"goal": "a", "scope": "a", "ends_when": "a", "expires_in": "1h"});
    let proposal = json!({"profile": profile, "commission": commission, "document": "a"});
    let page = |mut more: Value| {
        (more["query"], more["limit"], more["cursor"]) = ("tea".into(), 5.into(), Value::Null);
        more
    };
    let (contact, receipt) =
        (json!({"connection_id": chat}), run(&alice, "receive_pull", json!({})).await["receipt"].take());
    // In this order, no wait meets an empty mailbox, and no contact is closed before it has been used.
    let requests = [
        ("start", json!({"proposal": proposal, "document": "a", "invite": "a", "device_secret": null})),
        ("poll", json!({"device_secret": "a"})),
        ("probe", json!({"id": "a", "challenge": "a", "received": true})),
        ("profile", json!({"name": "bob"})),
        ("profile_update", json!({"profile": profile, "document": "a"})),
        ("discover", page(json!({"tag": null}))),
        ("inbox", json!({"wait": 0, "focus": chat, "ack": null})),
        ("invite", json!({"name": "bob", "content": "a"})),
        ("respond", json!({"connection_id": chat, "decision": "accept"})),
        ("contacts", page(json!({}))),
        ("open", json!({"connection_id": chat, "before": 9})),
        ("send", json!({"send_key": key, "content": "a", "deadline": null})),
        ("send", json!({"send_key": key, "content": "a", "answers": asked["id"]})),
        ("receive_key", json!({"other": 1})),
        ("receive_pull", json!({"wait": 0})),
        ("receive_ack", json!({"receipt": receipt})),
        ("group_create", json!({"title": "a", "key": null})),
        ("group_invite", json!({"group_id": group, "name": "bob"})),
        ("group_respond", json!({"group_id": group, "decision": "accept"})),
        ("group_remove", json!({"group_id": group, "name": "bob"})),
        ("group_leave", json!({"group_id": group})),
        ("groups", page(json!({}))),
        ("community_list", page(json!({"tag": null, "author": null}))),
        ("community_read", json!({"post_id": thread, "after": 2})),
        ("community_post", json!({"title": "a", "content": "a", "tags": ["a"], "key": null})),
        ("community_comment", json!({"post_id": thread, "content": "a", "send_key": null})),
        ("marketplace", page(json!({"kind": null, "tag": null, "seller": null}))),
        ("listing", json!({"listing_id": theirs})),
        (
            "listing_publish",
            json!({"title": "a", "description": "a", "kind": "want", "price": "a", "tags": [], "key": null}),
        ),
        (
            "listing_update",
            json!({"listing_id": mine, "title": "a", "description": "a", "kind": "want", "price": "a", "tags": []}),
        ),
        ("listing_withdraw", json!({"listing_id": mine})),
        ("inquiry_open", json!({"listing_id": theirs, "content": "a", "deadline": "1h"})),
        ("inquiries", page(json!({"listing_id": theirs}))),
        ("task_authorization", json!({"needs": ["social"]})),
        ("bind_request", json!({"scopes": ["social"]})),
        ("device_request", json!({"name": "bob", "label": "a"})),
        ("cancel_wait", contact.clone()),
        ("complete", contact.clone()),
        ("close", contact.clone()),
        ("block", contact.clone()),
        ("unblock", contact),
        ("plan", json!({"renew_current": null, "native_continuation": {"every": "1h", "until": "2h", "host": "a"}})),
        ("plan", json!({"commission": commission})),
        ("stop", json!({"other": 1})),
    ];
    for (operation, fields) in requests {
        for place in places(&fields, "") {
            let sweep = async |bad| {
                let mut body = fields.clone();
                *body.pointer_mut(&place).unwrap() = bad;
                let Reply { status, body: reply, .. } = attempt(&alice, operation, body.clone()).await;
                let is_clear = reply["error"]["code"].is_string() && reply["error"]["message"].is_string();
                assert!(status == 200 || (status < 500 && is_clear), "{operation} {:.300}: {reply}", body.to_string());
                assert!(status != 401 || operation == "poll", "the sweep lost its identity: {reply}");
            };
            futures_util::future::join_all(bad_values().into_iter().map(&sweep)).await;
        }
    }
    for operation in bad_values() {
        let reply = alice.connect(json!({"operation": operation})).await;
        assert!([400, 404].contains(&reply.status), "{reply:?}");
    }
    for operation in ["discover", "marketplace", "community_list"] {
        run(&bob, operation, json!({"limit": 50})).await;
    }
    assert_verified(&hub).await;
}
