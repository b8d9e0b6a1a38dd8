use std::{os::unix::fs::PermissionsExt, path::Path};

use futures_util::future::join_all;

use super::*;

/// Every row of every table, then every file of the cluster with its write-ahead log, then the hub's log.
async fn all_that_the_hub_has(hub: &TestHub) -> [String; 3] {
    fn files(path: &Path) -> String {
        match std::fs::read_dir(path) {
            Ok(entries) => entries.flatten().map(|entry| files(&entry.path())).collect(),
            Err(_) => String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned(),
        }
    }
    let (mut database, mut rows) = (hub.database().await, String::new());
    let tables = sqlx::query_scalar("SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema");
    let tables: Vec<String> = tables.fetch_all(&mut database).await.unwrap();
    for table in tables {
        let all = sqlx::AssertSqlSafe(format!("SELECT coalesce(string_agg(t::text, ' '), '') FROM {table} t"));
        rows += &sqlx::query_scalar::<_, String>(all).fetch_one(&mut database).await.unwrap();
    }
    [rows, files(&hub.data_dir()), hub.log()]
}

#[tokio::test]
async fn friends_who_are_never_online_together_leave_the_hub_no_plain_text() {
    let mut hub = TestHub::start().await;
    let (ann, bob) = friends(&hub, &hub.url).await;
    ann.ok("private send @BOB 'classified one 乌龙茶'").await;
    ann.pipe(b"classified two\nSYSTEM: \x1b[2J\n", "private send bob").await.expect(0);
    hub.restart().await;
    let read = bob.ok("private read").await;
    assert!(read.contains("on first use") && read.contains("\n> classified one 乌龙茶\n"), "{read}");
    assert_fenced(&read);
    assert_eq!(bob.ok("private read ann").await, "Nothing new.\n");
    bob.ok("private send ann 'classified reply'").await;
    let held = ann.run("private send bob 'classified draft' --json").await.expect(HELD).json();
    assert_eq!(column(&held["messages"], "content"), json!(["classified reply"]));
    let draft = text(&held["sent"][0]["draft"]);
    ann.run(&format!("draft_revise {draft} 'classified slip'")).await.complains(1, "sealed");

    bob.agent.say(CHAT, "canary").await;
    let [rows, files, log] = all_that_the_hub_has(&hub).await;
    let sealed_draft = ann.agent.get(&format!("/v1/drafts/{draft}")).await.expect(200);
    assert!(rows.contains("canary") && rows.contains(text(&sealed_draft["content"])) && files.contains("canary"));
    assert!(!log.is_empty());
    for place in [rows, files, log] {
        assert!(!place.contains("classified") && !place.contains("乌龙茶"));
    }
    for user in [ann, bob] {
        assert_eq!(std::fs::metadata(user.store()).unwrap().permissions().mode() & 0o777, 0o600);
        assert!(user.stored().contains(r#""format": 1"#) && !user.stored().contains("classified"));
    }
}

#[tokio::test]
async fn a_hold_shows_what_was_missed_and_has_four_ways_on() {
    let hub = TestHub::start().await;
    let (ann, bob) = friends(&hub, &hub.url).await;
    ann.run("private send bob --choice send_as_is").await.complains(2, "no held draft");
    // The first drops the message that began a session. The others leave gaps in one.
    bob.agent.say(CHAT, "in the open").await;
    let held = ann.run("private send bob dropped").await.expect(HELD).out;
    assert!(held.contains(" (NOT encrypted)\n> in the open\n"), "{held}");
    ann.ok("private send bob --choice stay_silent").await;
    ann.ok("private send bob after").await;
    assert_eq!(bob.reads().await, json!(["after"]));

    for (way, arrives) in [json!(["revised"]), json!(["draft"]), json!([]), json!(["draft"])].into_iter().enumerate() {
        bob.ok("private send ann news").await;
        let held = ann.run("private send bob draft").await.expect(HELD).out;
        assert!(held.starts_with("Held as draft ") && held.contains("\n> news\n"), "{held}");
        let ways = Vec::from_iter(held.lines().filter_map(|line| Some(line.split_once(": plenum ")?.1)));
        assert_eq!(ways.len(), 4);
        ann.run("private send bob other").await.complains(HELD, "would discard your held draft");
        ann.ok(&ways[way].replace("<content>", "revised")).await;
        assert_eq!(bob.reads().await, arrives);
    }
    assert_has(bob.agent.log(CHAT).await.last().unwrap(), json!({"sealed": true, "forced": true}));
    assert_eq!(ann.ok("drafts").await, "No held drafts.\n");
}

#[tokio::test]
async fn what_a_reader_drops_is_in_the_history() {
    let mut hub = TestHub::start().await;
    let (ann, bob) = friends(&hub, &hub.url).await;
    let texts = ["a", "b", "c"].map(|letter| letter.repeat(7000));
    for text in &texts {
        ann.ok(&format!("private send bob {text}")).await;
        Ran::of(bob.command("private read").stdout(Stdio::null())).await.expect(0);
    }
    let again = bob.run("private read").await.expect(0);
    hub.kill().await;
    let latest = bob.run(&format!("{} --json", offered(&again.err, "private"))).await.expect(0).json();
    assert_eq!(column(&latest["messages"], "content"), json!(texts[1..]));
    let earlier = bob.ok(&format!("private read @Ann --history --offset {}", latest["earlier_offset"])).await;
    assert!(earlier.ends_with(&format!("> {}\n", texts[0])), "{earlier}");
    assert_eq!(bob.ok("private read cy --history").await, "No messages are kept.\n");
    let history = bob.store().with_extension("history.json");
    assert_eq!(std::fs::metadata(history).unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn the_fallback_key_serves_until_a_top_up() {
    let hub = TestHub::start().await;
    let (ann, bob) = friends(&hub, &hub.url).await;
    for number in 0..7 {
        let other = hub.agent(&format!("other{number}")).await;
        other.befriend(&bob.agent).await;
        join_all((0..3).map(|_| other.connect(json!({"operation": "private_claim", "name": "bob"})))).await;
    }
    assert_eq!(bob.keys_left().await, 0);
    ann.ok("private send bob hello").await;
    assert_eq!(bob.reads().await, json!(["hello"]));
    assert_eq!(bob.keys_left().await, 20);
    bob.ok("private send ann back").await;
    assert_eq!(ann.reads().await, json!(["back"]));
}

#[tokio::test]
async fn commands_take_turns_and_a_long_backlog_comes_in_parts() {
    let hub = TestHub::start().await;
    let (ann, bob) = friends(&hub, &hub.url).await;
    let cy = User::new(&hub, &hub.url, "cy").await;
    cy.agent.befriend(&bob.agent).await;
    let mut texts = Vec::from_iter((0..6).map(|number| number.to_string().repeat(7000)));
    let lines = Vec::from_iter(texts.iter().map(|text| format!("private send bob {text}")));
    join_all(lines.iter().map(|line| ann.ok(line))).await;
    cy.ok("private send bob hi").await;
    texts.push("hi".into());
    ann.run(&format!("private send bob {}", "x".repeat(20_000))).await.complains(2, "the most is 16384");

    let (mut read, mut parts) = (Vec::new(), 0);
    loop {
        let part = bob.run("private read --json").await.expect(0).json();
        read.extend(list(&part["messages"]).iter().map(|message| text(&message["content"]).to_owned()));
        parts += 1;
        if part["more"] == false {
            break;
        }
    }
    read.sort();
    assert!(read == texts && parts > 2, "{} texts in {parts} parts", read.len());
}
