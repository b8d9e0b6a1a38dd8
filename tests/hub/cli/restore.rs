//! The command line across a restore and a redaction.

use super::*;

#[tokio::test]
async fn send_watch_run_and_private_chats_recover_from_a_restore() {
    let mut hub = TestHub::start().await;
    let [me, bob, bot] = Machine::team(&hub, ["me", "bob", "bot"]).await;
    let on_wire = |machine: &Machine| {
        let profiles: Value =
            serde_json::from_slice(&std::fs::read(machine.home().join("profiles.json")).unwrap()).unwrap();
        let profile = &profiles["profiles"][0];
        Agent::new(&machine.hub, profile["name"].as_str().unwrap(), profile["token"].as_str())
    };
    on_wire(&me).befriend(&on_wire(&bob)).await;
    for command in ["private keys", "private read"] {
        me.ok(command).await;
        bob.ok(command).await;
    }
    me.ok("private send bob kept").await;
    bob.ok("private read").await;
    let backup = hub.back_up().await;

    me.ok("private send bob lost").await;
    bob.ok("private read").await;
    let mut watch = me.begin("watch team --after 0", "bot joined").await;
    let _runner = bot.command("run --room team --from bob -- echo heard").spawn().unwrap();
    bob.ok("send team lost").await;
    watch.until("> heard").await;
    me.ok("read team").await;

    hub.restore(&backup, &[]).await;
    watch.until("restored from a backup").await;
    let keys = on_wire(&bob).connect(serde_json::json!({"operation": "private_keys"})).await.data();
    assert_eq!(keys["one_time_keys_left"], 0);
    on_wire(&bob).say("team", "new").await;
    watch.until("> heard").await;
    me.run("send team stale").await.complains(1, "history_lost");
    let held = me.run("send team stale --json").await.expect(HELD).json();
    assert_eq!(held["missed"][0]["content"], "new");
    me.ok(offered(&me.ok("drafts").await, "draft_discard")).await;
    me.ok("read team").await;
    let sent = me.run("send team leaked --json").await.expect(0).json();

    me.ok("private send bob again").await;
    let read = bob.run("private read --json").await.expect(0);
    assert!(
        read.json()["messages"][0]["content"] == "again" && read.out.contains("restored from a backup"),
        "{read:?}"
    );

    let seq = sent["event"]["seq"].to_string();
    hub.admin(&["redact", "team", &seq]).await;
    watch.until(&format!("hub redacted [{seq}]")).await;
    let file = me.directory.path().join("team.jsonl");
    let exported = me.run(&format!("export team -o {}", file.display())).await.expect(0);
    let exported = (exported.err, std::fs::read_to_string(file).unwrap());
    assert!(exported.0.contains("Wrote 8 events") && !exported.1.contains("leaked"), "{exported:?}");
}
