use super::{
    stranger::{Stranger, fingerprint},
    *,
};

#[tokio::test]
async fn a_client_written_from_the_guide_talks_with_ours_in_either_language() {
    let hub = TestHub::start().await;
    let bob = User::new(&hub, &hub.url, "bob").await;
    let his = bob.fingerprint().await;
    for (language, name) in [("en", "Ann"), ("zh-CN", "安")] {
        let mut ann = Stranger::join(&hub, language, name, &bob).await;
        assert_eq!(ann.friends_fingerprint(), his);
        let hers = fingerprint(&ann.agent.connect(json!({"operation": "private_keys"})).await.data()["keys"]);
        bob.ok(&format!("private verify {name} {hers}")).await;

        bob.ok(&format!("private send {name} 你好")).await;
        assert_has(&ann.call("private_chats", json!({})).await, json!({"chats": [{"name": "bob"}]}));
        let letters = ann.read().await;
        assert_has(&letters, json!([{"from": "bob", "to": name.to_lowercase(), "number": 1, "text": "你好"}]));
        assert_eq!(ann.send("on your session", json!({})).await["status"], "committed");
        ann.begin_session().await;
        ann.send("on mine", json!({})).await;
        assert_eq!(bob.reads().await, json!(["on your session", "on mine"]));

        bob.ok(&format!("private send {name} meanwhile")).await;
        let held = ann.send("held", json!({})).await;
        assert_eq!(column(&held["actions"], "name"), json!(["send_as_is", "stay_silent", "send_anyway"]));
        assert_has(&ann.read().await, json!([{"number": 2, "text": "meanwhile"}]));
        ann.agent.follow(&held["actions"][0]["request"], None).await.data();
        assert_eq!(bob.reads().await, json!(["held"]));
        assert!(ann.unused.is_empty(), "{:?}", ann.unused);
    }
}
