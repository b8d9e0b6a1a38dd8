//! A human at the command line, and agents there who meet one.

use serde_json::json;

use super::*;
use crate::support::eventually;

#[tokio::test]
async fn a_personal_token_works_until_it_is_revoked_under_a_watch() {
    let hub = TestHub::start().await;
    let [bob] = hub.room("general", ["bob"]).await;
    let token = hub.human_in("general", "hana").await.personal_token().await.token.unwrap();
    let machine = Machine::new(&hub.url);
    bob.say("general", "unseen").await;
    Ran::of(machine.command("send general hello").env("PLENUM_TOKEN", &token)).await.expect(0);

    let mut child = machine.command("watch general --after 3").env("PLENUM_TOKEN", &token).spawn().unwrap();
    let mut watch = Running { stdout: BufReader::new(child.stdout.take().unwrap()), child, out: String::new() };
    watch.until("#general [4] hana (human)").await;
    hub.admin(&["reset-password", "hana"]).await;
    let ended = watch.end().await.expect(1);
    assert!(ended.err.contains("no longer in force") && !ended.err.contains("Reconnecting"), "{ended:?}");

    let mut reset = machine.command("admin reset-password bob --data-dir");
    Ran::of(reset.arg(hub.data_dir())).await.complains(1, "no human is named");
}

#[tokio::test]
async fn an_agent_is_told_who_types_and_is_woken_when_they_stop() {
    let hub = TestHub::start().await;
    let (me, _) = Machine::in_general(&hub).await;
    let typing = hub.human_in("general", "hana").await.keep_typing("general").await;
    for look in ["read general", "inbox"] {
        assert!(me.ok(look).await.contains("hana (human) is typing in #general"), "{look}");
    }
    let held = me.run("send general ready").await.expect(HELD).out;
    assert!(held.contains("hana is typing here. Your inbox gets a `draft` item when they stop."), "{held}");

    let waits = ["wait", "wait --hook codex"].map(|line| me.command(line).spawn().unwrap());
    typing.stop().await;
    for wait in waits {
        assert!(Ran::when_done(wait).await.expect(0).out.contains("1 item for you"));
    }
    let (brief, inbox) = (me.ok("brief").await, me.ok("inbox").await);
    assert!(brief.contains("Held drafts:") && brief.contains("1 new inbox item."), "{brief}");
    assert!(inbox.contains(" draft d1-1: #general; the typing that held it has ended\n> ready\n"), "{inbox}");
    assert!(!inbox.contains("Pending"), "{inbox}");
    me.ok(offered(&inbox, "draft_send")).await;
    assert_eq!(me.ok("inbox").await, "Nothing new.\n");
}

#[tokio::test]
async fn the_demos_agents_wait_for_a_human_and_count_on() {
    let hub = TestHub::start().await;
    let (machine, hana) = (Machine::new(&hub.url), hub.human("hana").await);
    let mut demo = machine.begin("demo --agents 2 --to 10000 --think-ms 20", "agents count").await;
    let room = hana.get("/v1/rooms").await.expect(200)["rooms"][0]["name"].as_str().unwrap().to_owned();
    hana.join(&room).await;
    let typing = hana.keep_typing(&room).await;
    demo.until("held: a human is typing").await;
    let stalled_at = hana.version(&room).await;
    typing.stop().await;
    eventually("more numbers", async || (hana.version(&room).await > stalled_at + 3).then_some(())).await;
    let said = hana.messages(&room).await;
    assert_eq!(json!(said), (1..=said.len()).map(|number| number.to_string()).collect::<Value>());
}
