use serde_json::json;

use super::*;
use crate::support::assert_has;

#[tokio::test]
async fn the_loop_carries_nothing_and_what_is_printed_is_read() {
    let hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    bob.say("general", "@me ready?").await;
    let news = me.ok("next").await;
    let expected =
        "#general\n[3] bob\n> @me ready?\nSpeak: add `content`: plenum send general <content>\nThen: plenum next\n";
    assert_eq!(timeless(&news), expected);
    assert_eq!(me.ok("send general yes").await, "Posted [4].\n");
    assert!(me.run("next --wait 50ms").await.expect(5).out.starts_with("Nothing new.\n"));

    let root = bob.say("general", "@me by a hold").await;
    assert!(!me.run("send general late").await.expect(HELD).out.contains("--"));
    bob.reply("general", root, "@me by a read").await;
    me.ok(&format!("read general --thread {root}")).await;
    assert_has(&me.run("inbox --json").await.json(), json!({"items": [], "rooms": []}));

    bob.say("general", "unseen").await;
    Ran::of(me.command("next").stdout(closed_pipe())).await.expect(0);
    let receipt = me.run("inbox --json").await.json()["receipt"].take();
    me.run(&format!("read general --ack {receipt}")).await.complains(2, "takes no --ack");
    assert!(me.ok("inbox").await.contains("1 unread"));
    me.ok(&format!("draft_discard d1-1 --ack {receipt}")).await;
    assert_eq!(me.ok("inbox").await, "Nothing new.\n");
}

#[tokio::test]
async fn a_verdict_a_bounded_wait_and_only_my_own_rooms() {
    let hub = TestHub::start().await;
    let [ann, bob] = Machine::team(&hub, ["ann", "bob"]).await;
    let waited = ann.run("ask team --wait 0.1s Ship? --to bob --deadline 1h --choices yes,no").await.expect(5);
    let news = bob.ok("next").await;
    assert!(news.contains("Choices:\n> yes\n> no\n"), "{news}");
    assert_eq!(offered(&news, "answer"), "answer a1-1 --choice yes");
    let stranger = Machine::new(&hub.url);
    stranger.ok("register cy").await;
    stranger.ok("pending").await;
    stranger.run("pending --all").await.expect(9);
    bob.ok(offered(&news, "answer")).await;
    assert!(ann.ok(offered(&waited.out, "asks")).await.contains("Choice:\n> yes\n"));
    ann.run("next --wait 0").await.expect(5);
}

#[tokio::test]
async fn the_help_is_short_and_names_every_command() {
    let help = Machine::new("").ok("--help").await;
    assert!(help.len() < 2000, "{}", help.len());
    for command in ["next", "draft_force", "webhook_set", "admin", "serve"] {
        assert!(help.split_whitespace().any(|word| word == command), "{command}");
    }
}
