//! A hub that lies, and a friend who moves.

use super::{stranger::Stranger, *};

#[tokio::test]
async fn tampering_and_replays_are_refused_and_the_chat_goes_on() {
    let mut hub = TestHub::start().await;
    let (ann, bob) = friends(&hub, &hub.url).await;
    ann.ok("private send bob altered").await;
    ann.ok("private send bob intact").await;
    hub.sql(
        "SET session_replication_role = replica;
         UPDATE events SET content = overlay(content PLACING
            CASE substr(content, length(content) - 30, 1) WHEN 'A' THEN 'B' ELSE 'A' END FROM length(content) - 30)
         WHERE seq = (SELECT min(seq) FROM events WHERE extra ? 'sealed')",
    )
    .await;
    hub.restart().await;
    let read = bob.run("private read").await.expect(1).out;
    assert!(
        read.contains("REFUSED: it was altered") && read.contains("> intact") && !read.contains("> altered"),
        "{read}"
    );

    let sent = envelopes(&bob.agent, CHAT).await;
    post(&ann.agent, "bob", &sent[1], 0).await;
    assert!(bob.run("private read").await.expect(1).out.ends_with("REFUSED: it is a replay of an earlier message.\n"));
    // Her own message, reflected.
    post(&bob.agent, "ann", &sent[1], bob.agent.version(CHAT).await).await;
    assert!(ann.run("private read").await.expect(1).out.contains("REFUSED: it was not sealed with the key that is"));

    ann.ok("private send bob still").await;
    assert_eq!(bob.reads().await, json!(["still"]));
}

#[tokio::test]
async fn a_letter_counts_only_where_and_when_it_was_meant() {
    let hub = TestHub::start().await;
    let bob = User::new(&hub, &hub.url, "bob").await;
    bob.ok("private keys").await;
    let mut ann = Stranger::join(&hub, "en", "ann", &bob).await;
    ann.begin_session().await;
    ann.send("good", json!({"number": 5})).await;
    for wrong in [json!({"from": "cy"}), json!({"to": "cy"}), json!({"chat": "chat:ann:cy"})] {
        ann.send("moved", wrong).await;
    }
    // As a first message under the fallback key would be, once its session is forgotten.
    ann.begin_session().await;
    ann.send("old", json!({"number": 5})).await;
    let read = bob.run("private read --json").await.expect(1).json();
    assert_eq!(column(&read["messages"], "content"), json!(["good", null, null, null, null]));
    let (moved, old) = ("it was not written by them, to you, for this chat", "it is a replay of an earlier message");
    assert_eq!(column(&read["messages"], "refused"), json!([null, moved, moved, moved, old]));
}

#[tokio::test]
async fn a_lost_session_heals_with_the_next_reply() {
    let hub = TestHub::start().await;
    let (ann, bob) = friends(&hub, &hub.url).await;
    ann.ok("private send bob one").await;
    bob.reads().await;
    bob.ok("private send ann two").await;
    let mut store: Value = serde_json::from_str(&bob.stored()).unwrap();
    ann.reads().await;
    ann.ok("private send bob three").await;
    bob.reads().await;
    bob.ok("private send ann four").await;
    ann.reads().await;
    store["friends"]["ann"]["sent"] = 9.into();
    std::fs::write(bob.store(), store.to_string()).unwrap();
    ann.ok("private send bob lost").await;
    assert!(bob.run("private read").await.expect(1).out.contains("its session is not on this device"));
    bob.ok("private send ann pardon").await;
    assert_eq!(ann.reads().await, json!(["pardon"]));
    ann.ok("private send bob found").await;
    assert_eq!(bob.reads().await, json!(["found"]));
}

#[tokio::test]
async fn a_key_that_the_hub_swaps_is_refused() {
    let hub = TestHub::start().await;
    let (ann, bob) = friends(&hub, &hub.url).await;
    let (real, eve) = (bob.fingerprint().await, User::new(&hub, &hub.url, "eve").await);
    eve.ok("private keys").await;
    let shown = ann.ok("private verify bob").await;
    assert!(shown.contains(&ann.fingerprint().await) && shown.contains(&format!("{real} (not verified)")), "{shown}");

    hub.sql(
        "DELETE FROM one_time_keys WHERE who = (SELECT id FROM participants WHERE name = 'bob');
         UPDATE relay_keys SET fallback_key = (SELECT fallback_key FROM relay_keys ORDER BY who DESC LIMIT 1)",
    )
    .await;
    ann.run("private send bob secret").await.complains(1, "bad_signature");
    hub.sql(
        "UPDATE relay_keys SET (signing_key, identity_key) =
            (SELECT signing_key, identity_key FROM relay_keys ORDER BY who DESC LIMIT 1)
         WHERE who = (SELECT id FROM participants WHERE name = 'bob')",
    )
    .await;
    ann.run("private send bob secret").await.complains(1, "THE KEY OF bob HAS CHANGED");
    assert!(ann.run("private verify bob").await.expect(1).out.contains("(not accepted)"));
    ann.run(&format!("private verify bob {real}")).await.complains(1, "fingerprint_mismatch");
    ann.run("private send bob secret").await.complains(1, "key_changed");
    bob.run("private read").await.complains(1, "not this device's");
    assert!(ann.agent.messages(CHAT).await.is_empty());
}

#[tokio::test]
async fn a_second_device_takes_over_only_when_told_to_and_is_trusted_only_when_verified() {
    let hub = TestHub::start().await;
    let (ann, bob) = friends(&hub, &hub.url).await;
    ann.ok("private send bob history").await;
    bob.reads().await;
    bob.ok("private send ann 'old key'").await;
    let laptop = User { machine: Machine::new(&hub.url), agent: bob.agent.clone() };
    std::fs::create_dir(laptop.home()).unwrap();
    std::fs::copy(bob.home().join("profiles.json"), laptop.home().join("profiles.json")).unwrap();
    laptop.run("private send ann hi").await.complains(1, "keys --replace");
    laptop.ok("private keys --replace").await;
    laptop.ok("private send ann 'new key'").await;
    bob.run("private read").await.complains(1, "key_conflict");

    let read = ann.run("private read").await.expect(1).out;
    assert!(read.contains("> old key") && read.contains("HAS CHANGED") && !read.contains("> new key"), "{read}");
    let accepted = ann.ok(&format!("private verify bob {}", laptop.fingerprint().await.to_uppercase())).await;
    assert!(accepted.contains("(verified)"), "{accepted}");
    assert_eq!(ann.reads().await, json!(["new key"]));
    ann.ok("private send bob welcome").await;
    assert_eq!(laptop.reads().await, json!(["welcome"]));
}
