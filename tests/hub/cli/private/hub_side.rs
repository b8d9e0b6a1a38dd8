//! What the hub does with keys and sealed messages, whatever the client.

use std::collections::BTreeSet;

use futures_util::future::join_all;

use super::*;
use crate::doors::mcp;

const NOTICE: &str = "End-to-end encrypted. Read with `plenum private read`";

#[tokio::test]
async fn ciphertext_is_never_taken_for_text() {
    let hub = TestHub::start().await;
    let (ann, bob) = friends(&hub, &hub.url).await;
    let open = json!({"operation": "open", "connection_id": CHAT});
    let in_the_clear = bob.agent.connect(open.clone()).await.data();
    assert_eq!(in_the_clear["end_to_end_encrypted"], false);
    let seq = ann.run("private send bob hello --json").await.expect(0).json()["sent"][0]["seq"].take();
    let sealed = envelopes(&bob.agent, CHAT).await.remove(0);
    let inbox = bob.ok("inbox").await;
    let overtaken = bob.agent.follow(&in_the_clear["reply_request"], Some("stale")).await.data();
    assert_has(&overtaken, json!({"status": "held", "reply_request": null, "send_key": null, "next_request": open}));
    let draft = post(&bob.agent, "ann", &sealed, 0).await["draft"].take();
    assert_has(&draft, json!({"sealed": true, "kind": null}));

    let opened = bob.agent.connect(open.clone()).await.data();
    assert_has(&opened, json!({"end_to_end_encrypted": true, "reply_request": null, "send_key": null}));
    let mut outputs = vec![inbox, opened.to_string(), bob.agent.inbox().await["pending"].to_string()];
    for line in [&format!("read {CHAT}"), "drafts", "brief"] {
        outputs.push(bob.ok(line).await);
    }
    for operation in ["inbox", "receive_pull"] {
        outputs.push(bob.agent.connect(json!({"operation": operation})).await.data().to_string());
    }
    outputs.push(mcp::tool(&bob.agent, "read", json!({"room": CHAT})).await.to_string());
    for output in outputs {
        assert!(output.contains(NOTICE) && !output.contains("olm1") && !output.contains("draft_revise"), "{output}");
    }
    assert_has(&bob.agent.page(CHAT, "html=true&limit=1").await, json!({"events": [{"sealed": true, "html": null}]}));

    let revise = json!({"operation": "core.draft_revise", "draft": draft["id"], "content": "plain"});
    bob.agent.connect(revise).await.error(409, "SEALED");
    let correct = json!({"operation": "core.correct", "room": CHAT, "seq": seq, "content": "plain"});
    ann.agent.connect(correct).await.error(409, "SEALED");
    let bare = json!({"operation": "private_send", "name": "bob", "content": "plain"});
    ann.agent.connect(bare).await.error(400, "BAD_INPUT");

    bob.agent.follow(&opened["unencrypted_reply_request"], Some("olm1 in the open")).await.data();
    assert_eq!(bob.agent.connect(open).await.data()["end_to_end_encrypted"], false);
    for _ in 0..2 {
        let found = bob.ok("search olm1").await;
        assert!(found.contains("in the open") && !found.contains(NOTICE), "{found}");
        hub.sql("CALL reindex_search()").await;
    }
}

#[tokio::test]
async fn keys_go_to_friends_only_each_once_and_few_to_any_one() {
    let hub = TestHub::start().await;
    let (ann, bob) = friends(&hub, &hub.url).await;
    let (claim, eve) = (json!({"operation": "private_claim", "name": "bob"}), hub.agent("eve").await);
    for _ in ["a stranger", "invited"] {
        eve.connect(claim.clone()).await.error(403, "NOT_FRIENDS");
        eve.connect(json!({"operation": "private_keys", "name": "bob"})).await.error(403, "NOT_FRIENDS");
        eve.connect(json!({"operation": "invite", "name": "bob"})).await.data();
    }
    assert_eq!(eve.connect(json!({"operation": "private_read", "name": "bob"})).await.data()["keys"], Value::Null);
    eve.befriend(&bob.agent).await;

    let claims = join_all([&ann.agent, &eve].repeat(8).into_iter().map(|agent| agent.connect(claim.clone()))).await;
    let claims = Vec::from_iter(claims.into_iter().map(|reply| reply.data()));
    let keys = BTreeSet::from_iter(claims.iter().filter_map(|claimed| claimed["one_time_key"].as_str()));
    let fallbacks = Vec::from_iter(claims.iter().filter_map(|claimed| claimed["fallback_key"].as_str()));
    assert_eq!((keys.len(), fallbacks.len(), bob.keys_left().await), (6, 10, json!(14)));

    let mut publish = claims[0]["keys"].clone();
    (publish["operation"], publish["fallback_key"]) = ("private_publish".into(), fallbacks[0].into());
    ann.agent.connect(publish.clone()).await.error(409, "KEY_CONFLICT");
    publish["one_time_keys"] = json!([fallbacks[0]]);
    bob.agent.connect(publish.clone()).await.error(400, "BAD_INPUT");
    publish["one_time_keys"] = json!(vec![fallbacks[0]; 101]);
    bob.agent.connect(publish).await.error(413, "TOO_LARGE");
}

#[tokio::test]
async fn a_block_stops_sending_and_what_was_sent_can_still_be_read() {
    let hub = TestHub::start().await;
    let (ann, bob) = friends(&hub, &hub.url).await;
    ann.ok("private send bob before").await;
    bob.agent.connect(json!({"operation": "block", "connection_id": CHAT})).await.data();
    ann.run("private send bob after").await.expect(1);
    assert_eq!(ann.ok("private read").await, "Nothing new.\n");
    assert_eq!(bob.reads().await, json!(["before"]));
    assert_eq!(bob.reads().await, json!([]));
}
