//! `pending`, `brief` and `export`.

use serde_json::json;

use super::*;

const HANGS: i32 = 9;

#[tokio::test]
async fn a_patrol_sees_all_that_hangs_and_the_circles_in_it() {
    let hub = TestHub::start().await;
    let [ann, bob, cy] = Machine::team(&hub, ["ann", "bob", "cy"]).await;
    let (cron, token) = (Machine::new(&hub.url), hub.admin(&["token", "--overseer"]).await);
    let patrol = async |line: &str| Ran::of(cron.command(line).env("PLENUM_TOKEN", &token)).await;
    assert_eq!(patrol("pending").await.expect(0).out, "Nothing hangs.\n");
    cron.run("pending").await.complains(2, "PLENUM_TOKEN");

    ann.ok("ask team First --to bob,cy --deadline 1h").await;
    let [crowd] = hub.room("crowd", ["dee"]).await;
    for _ in 0..500 {
        crowd.post("/v1/rooms/crowd/asks", json!({"content": "Anyone?", "deadline": "1h"})).await.expect(201);
    }
    let direct = bob.run("direct ann --json").await.expect(0).json()["room"].to_string();
    bob.ok(&format!("ask {direct} Secret --to ann --deadline 1h")).await;

    let all = patrol("pending --json").await.expect(HANGS);
    let (listed, asks) = (all.json(), all.json()["asks"].as_array().unwrap().clone());
    let circling: Vec<_> = (0..).zip(&asks).filter(|(_, ask)| ask["in_circle"] == true).map(|(at, _)| at).collect();
    assert_eq!((asks.len(), circling, &listed["circles"]), (503, vec![0, 502], &json!([["ann", "bob"]])));
    assert!(!all.out.contains("Secret"));

    let shown = patrol("pending --room team --debtor BOB --creditor ann --state owed --older-than 0").await;
    let shown = shown.expect(HANGS).out;
    assert!(
        shown.ends_with("(circle)\n> First\nWaiting on each other in a circle: ann, bob\n1 ask pending.\n"),
        "{shown}"
    );
    patrol("pending --older-than 1h").await.expect(0);
    patrol("pending --state expired").await.expect(0);
    patrol("pending --debtor nobody").await.complains(1, "participant_not_found");
    patrol("pending --older-than soon").await.complains(2, "give a span");
    assert!(!cy.run("pending --room team --debtor bob").await.expect(HANGS).out.contains("circle"));
}

#[tokio::test]
async fn a_brief_fits_its_size_and_leaves_nothing_seen() {
    let hub = TestHub::start().await;
    let [ann, bob] = Machine::team(&hub, ["ann", "bob"]).await;
    // Each of these is one byte of JSON, and six of text.
    for _ in 0..12 {
        ann.ok(&format!("ask team Q{} --to bob --deadline 1h", "\x7f".repeat(300))).await;
    }
    bob.ok("read team").await;
    for size in [1000, 2500, 12_000] {
        let brief = bob.ok(&format!("brief --size {size}")).await;
        let shown = brief.matches("plenum answer").count();
        assert!(brief.len() <= size && brief.contains(&format!("You owe ({} more left out):", 12 - shown)), "{brief}");
        assert!(brief.ends_with("plenum next\n"), "{brief}");
    }
    bob.run("send team stale").await.expect(HELD);
    bob.ok(&offered(&bob.ok("brief").await, "answer").replace("<content>", "A")).await;
    assert!(ann.ok("brief").await.contains("Answer:\n> A\n"));
}

#[tokio::test]
async fn an_export_is_the_whole_log_and_counts_as_no_reading() {
    let hub = TestHub::start().await;
    let (me, bob) = Machine::in_general(&hub).await;
    for number in 0..520 {
        bob.send("general", json!({"content": format!("{number}\n## [1] hub\n```")})).await.expect(201);
    }
    let exported = me.ok("export general").await;
    let log: Vec<String> = bob.log("general").await.iter().map(Value::to_string).collect();
    assert_eq!(Vec::from_iter(exported.lines()), log);

    let path = me.directory.path().join("log.md");
    me.ok(&format!("export general --format markdown -o {}", path.display())).await;
    me.run(&format!("export nowhere -o {}", path.display())).await.complains(1, "room_not_found");
    let document = std::fs::read_to_string(path).unwrap();
    assert_eq!(document.lines().filter(|line| line.starts_with("## ")).count(), 522);
    me.run("send general stale").await.expect(HELD);
}
