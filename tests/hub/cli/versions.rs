//! What is remembered never lets a stale send through, and does not hold one that is up to date.

use serde_json::json;

use super::*;

async fn reply(bob: &Agent, thread: i64) {
    let seen = bob.version("general").await;
    bob.send("general", json!({"content": "reply", "thread": thread, "seen": seen})).await.expect(201);
}

#[tokio::test]
async fn a_room_is_one_room_by_any_spelling_or_its_id() {
    let hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    let id = me.run("rooms --json").await.json()["rooms"][0]["id"].to_string();
    for (read, send) in [("'#GENERAL'", "ｇｅｎｅｒａｌ"), (&id, "General"), ("general", &id)] {
        bob.say("general", "news").await;
        me.ok(&format!("read {read} --json")).await;
        me.ok(&format!("send {send} fresh")).await;
    }
    me.run("send general stale --seen 2").await.expect(HELD);
}

#[tokio::test]
async fn a_version_of_one_line_is_good_for_that_line_only() {
    let hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    let root = bob.say("general", "root").await;
    reply(&bob, root).await;
    me.ok("read general --thread 4").await;
    me.ok("send general fresh --thread 4").await;
    me.run("send general stale").await.expect(HELD);

    reply(&bob, root).await;
    bob.say("general", "news").await;
    me.run("draft_send d1-1").await.expect(HELD);
    me.ok("draft_send d1-1").await;
    me.ok("read general --thread 0").await;
    me.run("send general stale --thread 3").await.expect(HELD);
    me.ok("draft-revise d1-2 fresh").await;

    reply(&bob, root).await;
    me.ok("read general").await;
    me.ok("send general fresh --thread 3").await;
}

#[tokio::test]
async fn a_page_that_skips_speech_shows_it_or_does_not_count() {
    let hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    let reads = [
        ("--after SKIPPED", true),
        ("--after LAST", true),
        ("--limit 1", true),
        ("--before LAST", false),
        ("--after 0 --limit 3", false),
    ];
    for (round, (read, counts)) in reads.into_iter().enumerate() {
        let skipped = bob.say("general", &format!("skipped {round}")).await;
        bob.say("general", "last").await;
        let read = read.replace("SKIPPED", &skipped.to_string()).replace("LAST", &(skipped + 1).to_string());
        let page = me.ok(&format!("read general {read}")).await;
        me.run(&offered(&page, "send").replace("<content>", "reply")).await.expect(if counts { 0 } else { HELD });
        assert!(!counts || page.contains(&format!("skipped {round}")), "{page}");
    }
}

#[tokio::test]
async fn a_read_counts_for_the_threads_whose_news_it_could_show() {
    let hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    let (quiet, busy) = (bob.say("general", "quiet root").await, bob.say("general", "busy root").await);
    for _ in 0..25 {
        reply(&bob, busy).await;
    }
    reply(&bob, quiet).await;
    for _ in 0..50 {
        bob.say("general", "chatter").await;
    }
    me.ok("read general").await;
    me.ok("send general fresh").await;
    me.ok(&format!("send general fresh --thread {quiet}")).await;
    me.run(&format!("send general stale --thread {busy}")).await.expect(HELD);
}

#[tokio::test]
async fn what_nobody_received_or_was_forced_past_is_not_remembered() {
    let hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    bob.say("general", "news").await;
    for (line, code) in [("read general", 0), ("send general stale", HELD)] {
        assert_eq!(Ran::of(me.command(line).stdout(closed_pipe())).await.expect(code).err, "");
    }
    me.ok("draft_force d1-1").await;
    me.run("send general stale").await.expect(HELD);
}

#[tokio::test]
async fn each_profile_has_its_own_memory() {
    let hub = TestHub::start().await;
    let (machine, bob) = Machine::in_general(&hub).await;
    machine.ok("register other").await;
    machine.ok("join general --profile other").await;
    bob.say("general", "news").await;
    machine.ok("read general --profile other").await;
    machine.run("send general stale --profile me").await.expect(HELD);
    machine.ok("send general fresh --profile other").await;
}
