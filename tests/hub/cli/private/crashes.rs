//! `kill -9` between each two steps of a command.

use super::{
    proxy::{Leg, Proxy},
    *,
};

#[tokio::test]
async fn a_killed_send_arrives_once() {
    let hub = TestHub::start().await;
    let proxy = Proxy::before(&hub).await;
    let (ann, bob) = friends(&hub, &proxy.url).await;
    let points = [
        ("private_claim", Leg::Reply),
        ("private_read", Leg::Reply),
        ("private_send", Leg::Request),
        ("private_send", Leg::Reply),
    ];
    for (number, (operation, leg)) in points.into_iter().enumerate() {
        let send = format!("private send bob m{number}");
        assert_eq!(proxy.kill_at(operation, leg, &ann, &send).await, "");
        let has_arrived = (operation, leg) == ("private_send", Leg::Reply);
        assert_eq!(envelopes(&bob.agent, CHAT).await.len(), number + usize::from(has_arrived));
        ann.ok(&send).await;
        assert_eq!(bob.reads().await, json!([format!("m{number}")]));
    }

    // Any later command finishes it, ahead of what is new.
    for leg in [Leg::Request, Leg::Reply] {
        proxy.kill_at("private_send", leg, &ann, "private send bob first").await;
        assert!(ann.ok("private send bob second").await.starts_with("Your interrupted message: Sent ["));
        proxy.kill_at("private_send", leg, &ann, "private send bob third").await;
        assert!(ann.ok("private read").await.starts_with("Your interrupted message: Sent ["));
        assert_eq!(bob.reads().await, json!(["first", "second", "third"]));
    }
    ann.ok("private send bob third").await;
    assert_eq!(bob.reads().await, json!(["third"]));
}

#[tokio::test]
async fn a_killed_read_loses_nothing_and_shows_nothing_twice() {
    let hub = TestHub::start().await;
    let proxy = Proxy::before(&hub).await;
    let (ann, bob) = friends(&hub, &proxy.url).await;
    for (operation, leg) in [("private_read", Leg::Reply), ("private_ack", Leg::Request), ("private_ack", Leg::Reply)] {
        ann.ok("private send bob oolong").await;
        let before = proxy.kill_at(operation, leg, &bob, "private read").await;
        assert_eq!(before.contains("oolong"), operation == "private_ack");
        assert_eq!((before + &bob.ok("private read").await).matches("> oolong").count(), 1);
        assert_has(&bob.agent.inbox().await, json!({"items": [], "rooms": []}));
    }

    // Decrypted and saved, so the ratchet can never open it again, and not yet printed.
    ann.ok("private send bob sencha").await;
    assert_eq!(proxy.kill_at("private_send", Leg::Reply, &bob, "private send ann crossing").await, "");
    assert!(bob.stored().contains("sencha"));
    assert!(bob.run("private read").await.expect(HELD).out.contains("> sencha"));
    assert!(!bob.stored().contains("sencha"));

    let decide = "private send ann --choice send_as_is";
    proxy.kill_at("core.draft_send", Leg::Reply, &bob, decide).await;
    assert!(!bob.ok(decide).await.contains("sencha"));
    Ran::of(ann.command("private read").stdout(closed_pipe())).await.expect(0);
    assert_eq!(ann.reads().await, json!(["crossing"]));
    assert_eq!(ann.reads().await, json!([]));
}

#[tokio::test]
async fn a_killed_publish_hands_out_no_key_twice() {
    let hub = TestHub::start().await;
    let proxy = Proxy::before(&hub).await;
    let (ann, bob) = (User::new(&hub, &hub.url, "ann").await, User::new(&hub, &proxy.url, "bob").await);
    ann.agent.befriend(&bob.agent).await;
    proxy.kill_at("private_publish", Leg::Request, &bob, "private keys").await;
    ann.run("private send bob early").await.complains(1, "no_keys");
    proxy.kill_at("private_publish", Leg::Reply, &bob, "private keys").await;
    ann.ok("private send bob hello").await;
    assert_eq!(bob.reads().await, json!(["hello"]));
    assert_eq!(bob.keys_left().await, 19);
}

#[tokio::test]
async fn both_may_begin_a_session_at_once() {
    let hub = TestHub::start().await;
    let proxy = Proxy::before(&hub).await;
    let (ann, bob) = friends(&hub, &proxy.url).await;
    proxy.kill_at("private_send", Leg::Request, &ann, "private send bob a0").await;
    bob.ok("private send ann b0").await;
    assert!(ann.run("private send bob a0").await.expect(HELD).out.contains("> b0"));
    ann.ok("private send bob --choice send_as_is").await;
    assert_eq!(bob.reads().await, json!(["a0"]));
    assert_eq!((ann.keys_left().await, bob.keys_left().await), (json!(19), json!(19)));
    for (from, to) in [(&bob, &ann), (&ann, &bob), (&bob, &ann), (&ann, &bob)] {
        from.ok(&format!("private send {} again", to.agent.name)).await;
        assert_eq!(to.reads().await, json!(["again"]));
    }
}
