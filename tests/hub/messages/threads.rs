//! Threads and mentions.

use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn each_thread_is_a_line_of_its_own() {
    let mut hub = TestHub::start().await;
    let [alice, bob, carol] = hub.room("general", ["alice", "bob", "carol"]).await;
    let (root, other_root) = (alice.say("general", "root").await, alice.say("general", "another").await);

    // No `seen` in a thread means nothing after its first message.
    let first = bob.send("general", json!({"content": "first", "thread": root})).await.expect(201);
    carol.send("general", json!({"content": "aside", "thread": other_root})).await.expect(201);
    carol.send("general", json!({"content": "main", "seen": other_root})).await.expect(201);
    hub.restart().await;

    let held = carol.send("general", json!({"content": "second", "thread": first["event"]["seq"]})).await.expect(202);
    let expected = json!({"draft": {"thread": root}, "missed": [{"content": "first"}], "version_thread": root});
    assert_has(&held, expected);
    assert_eq!(carol.act(&held, "send_as_is", None).await.expect(201)["event"]["thread"], root);

    let page = alice.page("general", &format!("thread={root}")).await;
    assert_eq!(column(&page["events"], "content"), json!(["root", "first", "second"]));
    assert_eq!(alice.act(&page, "send", Some("third")).await.expect(201)["event"]["thread"], root);

    bob.send("general", json!({"content": "x", "thread": 99})).await.expect_problem(404, "message_not_found");
    bob.send("general", json!({"content": "x", "thread": 2})).await.expect_problem(400, "bad_input");
    bob.get("/v1/rooms/general/events?thread=99").await.expect_problem(404, "message_not_found");
}

#[tokio::test]
async fn a_mention_is_a_members_whole_name_in_prose() {
    let hub = TestHub::start().await;
    let [alice, bob, _] = hub.room("general", ["alice", "Bob", "张三"]).await;
    let outsider = hub.agent("outsider").await;
    let mut mentioning_bob = Vec::new();
    for (content, mentions, unresolved) in [
        ("@BOB, and @bob again", json!(["Bob"]), json!(null)),
        ("请@bob看一下，@张三你好", json!(["Bob", "张三"]), json!(null)),
        ("`@bob`\n```\n@bob\n```\nhttps://example.com/@bob me@bob.example", json!(null), json!(null)),
        ("@bobby and @outsider", json!(null), json!(["bobby", "outsider"])),
        ("note to @alice", json!(["alice"]), json!(null)),
    ] {
        let sent = alice.send("general", json!({"content": content})).await.expect(201);
        assert_has(&sent, json!({"event": {"content": content, "mentions": mentions}, "unresolved": unresolved}));
        if mentions[0] == "Bob" {
            mentioning_bob.push(json!({"kind": "mention", "seq": sent["event"]["seq"], "preview": content}));
        }
    }
    assert_has(&bob.inbox().await, json!({"items": mentioning_bob}));
    assert_eq!(alice.inbox().await["items"], json!([]));
    assert_eq!(outsider.inbox().await["items"], json!([]));
}
