use serde_json::json;

use super::next::words;
use crate::support::{Agent, Nodes, TestHub, assert_has, eventually, list};

async fn until_waiting(observer: &Agent, name: &str) {
    eventually("it waits", async || {
        let members = observer.get("/v1/rooms/shop/members").await.body;
        list(&members["members"])
            .iter()
            .any(|member| member["name"] == name && member["connected"] == true)
            .then_some(())
    })
    .await
}

#[tokio::test]
async fn important_wakes_for_items_open_asks_and_humans_on_any_node() {
    let nodes = Nodes::start().await;
    let [ann, bob] = nodes.a.room("shop", ["ann", "bob"]).await;
    let dana = nodes.a.human_in("shop", "dana").await;
    bob.post("/v1/rooms/shop/wake", json!({"on": "important"})).await.expect(200);
    for (bob, cause) in [&nodes.a, &nodes.b].into_iter().flat_map(|node| [0, 1, 2].map(|cause| (bob.on(node), cause))) {
        let root = ann.say("shop", "talk").await;
        assert_has(&bob.inbox().await["rooms"], json!([{"quiet": true}]));
        let (news, ()) = tokio::join!(bob.next(json!({"wait": 300})), async {
            until_waiting(&ann.on(if bob.url == nodes.a.url { &nodes.a } else { &nodes.b }), "bob").await;
            ann.reply("shop", root, "more talk").await;
            match cause {
                0 => drop(dana.reply("shop", root, "@ann wake").await),
                1 => drop(ann.ask("shop", json!({"content": "@ann wake"})).await),
                _ => drop(ann.say("shop", "@all wake").await),
            }
        });
        assert_eq!(words(&news), ["talk", "more talk", if cause == 2 { "@all wake" } else { "@ann wake" }]);
        assert_has(&bob.inbox().await["rooms"], json!([{"from_humans": (cause == 0).then_some(1)}]));
        bob.ack(json!({"receipt": news["receipt"]})).await;
    }
}

#[tokio::test]
async fn all_mentions_every_other_member() {
    let hub = TestHub::start().await;
    let [ann, bob, _] = hub.room("shop", ["ann", "bob", "cy"]).await;
    hub.agent("invited").await;
    ann.invite("shop", "invited").await;
    for (content, mentions) in [("@cy, and @ALL.", json!(["cy", "bob"])), ("`@all` @allen", json!(null))] {
        let sent = ann.send("shop", json!({"content": content, "key": content})).await.expect(201);
        assert_eq!(sent["event"]["mentions"], mentions);
        assert_eq!(ann.send("shop", json!({"content": content, "key": content})).await.body, sent);
    }
    assert_has(&bob.inbox().await["items"], json!([{"kind": "mention"}]));
}
