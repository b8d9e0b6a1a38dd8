//! Search, from the backlog and from the index, which must agree.

use futures_util::future::try_join_all;
use plenum::wire::SendMessage;
use reqwest::Method;
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};

use crate::support::{Agent, Reply, TestHub, assert_has, eventually, text, time, until_after};

/// Holds the indexer's lock, so that all that is said stays in the backlog.
struct Paused(PgConnection);

impl Paused {
    async fn on(hub: &TestHub) -> Self {
        let mut database = hub.database().await;
        sqlx::query("SELECT pg_advisory_lock(search_lock())").execute(&mut database).await.unwrap();
        Self(database)
    }

    async fn check_before_and_after_indexing(mut self, hub: &TestHub, check: impl AsyncFn()) {
        check().await;
        assert!(count(&mut self.0, "SELECT count(*) FROM search_backlog").await > 0);
        self.0.close().await.unwrap();
        caught_up(hub).await;
        check().await;
    }
}

async fn count(database: &mut PgConnection, sql: &'static str) -> i64 {
    sqlx::query_scalar(sql).fetch_one(database).await.unwrap()
}

/// Waits until the index has every text, and each once.
async fn caught_up(hub: &TestHub) {
    let mut database = hub.database().await;
    let empty = async || (count(&mut database, "SELECT count(*) FROM search_backlog").await == 0).then_some(());
    eventually("an empty backlog", empty).await;
    let indexed = count(&mut database, "SELECT sum(messages)::bigint FROM search_segments").await;
    assert_eq!(indexed, count(&mut database, "SELECT count(content) FROM events").await);
}

async fn search(agent: &Agent, fields: &[(&str, &str)]) -> Reply {
    Reply::to(agent.request(Method::GET, "/v1/search").query(fields)).await
}

/// The results of every page.
async fn all(agent: &Agent, fields: &[(&str, &str)]) -> Vec<Value> {
    let (mut page, mut results) = (search(agent, fields).await.expect(200), Vec::new());
    loop {
        results.extend(page["results"].as_array().unwrap().iter().cloned());
        if page["more"] == false {
            return results;
        }
        page = agent.act(&page, "more", None).await.expect(200);
    }
}

async fn texts(agent: &Agent, fields: &[(&str, &str)]) -> Vec<String> {
    all(agent, fields).await.iter().map(|result| result["event"]["content"].as_str().unwrap().into()).collect()
}

/// In order, and without waiting for each. Nobody else may have spoken in the room.
async fn flood(agent: &Agent, room: &str, texts: &[String]) {
    let (socket, _) = agent.client().socket().await.unwrap();
    for some in texts.chunks(25) {
        let sends: Vec<_> = some.iter().map(|text| SendMessage::new(room, text)).collect();
        let sent = try_join_all(sends.iter().map(|send| socket.call(send))).await.unwrap();
        assert!(sent.iter().all(|sent| sent.event.is_some()));
    }
}

fn numbered(numbers: std::ops::Range<usize>) -> Vec<String> {
    numbers.map(|n| format!("note {n} of{}", n % 7)).collect()
}

fn newest_first(texts: &[String], having: &str) -> Vec<String> {
    texts.iter().rev().filter(|text| text.contains(having)).cloned().collect()
}

#[tokio::test]
async fn words_are_found_as_people_type_them() {
    let hub = TestHub::start().await;
    let ([alice], paused) = (hub.room("general", ["alice"]).await, Paused::on(&hub).await);
    let said = [
        "The held draft is in src/ledger/writer.rs, see commit_apart",
        "A draft held by the writer: C++ has foo::bar and tryCommitApart",
        "error[E0502] in plain C with --data-dir, https://example.org/a?b=1&c",
        "请看数据库的设计",
        "東京でデータベースを使う",
        r"it's 100% a\b'); DROP TABLE events; x:* & !y",
        "Ran the migrations of v1.2.3 in 9c41e07d2b6a4f0e8c1d3b5a79e2f4c6d8a0b1c3",
        "\x1b[1m\x1b[31merror\x1b[0m: Prüfung",
    ];
    for text in said {
        alice.say("general", text).await;
    }
    let table: &[(&str, &[usize])] = &[
        ("DRAFT held", &[1, 0]),
        ("\"held draft\"", &[0]),
        ("draft missing", &[]),
        ("writer.rs", &[0]),
        ("src/ledger/writer.rs", &[0]),
        ("commit_apart", &[0]),
        ("apart", &[1, 0]),
        ("commitApart", &[1]),
        ("C++ foo::bar", &[1]),
        ("c++", &[1]),
        ("--data-dir ｅ０５０２", &[2]),
        ("https://example.org/a?b=1&c", &[2]),
        ("数据库", &[3]),
        ("库", &[3]),
        ("据数", &[]),
        ("ﾃﾞｰﾀ 東京", &[4]),
        (r"a\b'); DROP x:* & !y 100%", &[5]),
        ("dra:* | held", &[1, 0]),
        ("migration", &[6]),
        ("migrat*", &[6]),
        ("m*", &[6]),
        ("\"migration\"", &[]),
        ("9c41e07", &[6]),
        ("9c41e08", &[]),
        ("1.2.3", &[6]),
        ("prufung", &[7]),
        ("error", &[7, 2]),
        ("31m", &[]),
        ("general", &[]),
    ];
    let check = async || {
        for (q, expected) in table {
            let expected: Vec<_> = expected.iter().map(|&n| said[n]).collect();
            assert_eq!(texts(&alice, &[("q", q)]).await, expected, "{q}");
        }
    };
    paused.check_before_and_after_indexing(&hub, check).await;
}

#[tokio::test]
async fn an_outsider_learns_nothing_of_a_private_room() {
    let hub = TestHub::start().await;
    let [alice, bob, carol, dave] = hub.room("general", ["alice", "bob", "carol", "dave"]).await;
    let paused = Paused::on(&hub).await;
    alice.post("/v1/rooms", json!({"name": "vault", "visibility": "private"})).await.expect(201);
    for name in ["bob", "carol"] {
        alice.post("/v1/rooms/vault/invitations", json!({"name": name})).await.expect(201);
    }
    bob.post("/v1/rooms/vault/join", json!({})).await.expect(200);
    dave.say("general", "old idea").await;
    // Enough that an outsider's search gives up on paging through them.
    flood(&alice, "vault", &vec!["plan idea".to_owned(); 3500]).await;
    bob.say("vault", "secret plan").await;
    bob.post("/v1/rooms/vault/leave", json!({})).await.expect(200);
    let direct = alice.post("/v1/directs", json!({"name": "bob"})).await.expect(200);
    alice.say(direct["room"].as_str().unwrap(), "direct plan").await;
    dave.say("general", "open plan").await;

    let check = async || {
        let newest = search(&alice, &[("q", "plan"), ("limit", "3")]).await.expect(200);
        let rooms: Vec<_> = newest["results"].as_array().unwrap().iter().map(|result| &result["room"]).collect();
        assert_eq!(json!(rooms), json!(["general", "alice+bob", "vault"]));
        assert_eq!(texts(&alice, &[("q", "plan"), ("from", "@BOB")]).await, ["secret plan"]);
        assert_eq!(texts(&alice, &[("q", "plan"), ("room", "#general")]).await, ["open plan"]);
        assert_eq!(texts(&bob, &[("q", "plan")]).await, ["open plan", "direct plan"]);
        for outsider in [&carol, &dave, &hub.nobody()] {
            assert_eq!(texts(outsider, &[("q", "ide")]).await, ["old idea"]);
            for filter in [("since", "1 day"), ("kind", "message")] {
                assert_eq!(texts(outsider, &[filter]).await, ["open plan", "old idea"]);
            }
            let page = search(outsider, &[("q", "plan"), ("limit", "1")]).await.expect(200);
            assert_eq!((&page["results"][0]["room"], &page["more"]), (&json!("general"), &json!(false)));
            for field in [("cursor", newest["cursor"].as_str().unwrap()), ("from", "bob")] {
                let page = search(outsider, &[("q", "plan"), field]).await.expect(200);
                assert_eq!(page, json!({"results": [], "more": false}));
            }
        }
        let refusal = async |room| search(&dave, &[("q", "plan"), ("room", room)]).await.expect(404).to_string();
        assert_eq!(refusal("vault").await, refusal("vaulx").await.replace("vaulx", "vault"));
        search(&carol, &[("q", "plan"), ("room", "vault")]).await.expect_problem(403, "not_a_member");
    };
    paused.check_before_and_after_indexing(&hub, check).await;
}

async fn upload(agent: &Agent, name: &str) -> Value {
    let file = json!({"name": name, "text": "unsearched"});
    agent.post("/v1/rooms/general/attachments/inline", file).await.expect(201)["id"].take()
}

async fn amend(agent: &Agent, seq: i64, how: &str, body: Value) -> i64 {
    let sent = agent.post(&format!("/v1/rooms/general/messages/{seq}/{how}"), body).await.expect(201);
    sent["event"]["seq"].as_i64().unwrap()
}

#[tokio::test]
async fn a_message_is_found_by_its_current_text_and_in_its_own_place() {
    let hub = TestHub::start().await;
    let ([alice], paused) = (hub.room("general", ["alice"]).await, Paused::on(&hub).await);
    let root = alice.say("general", "Settings").await;
    let post = async |content: &str, file: &str| {
        let body = json!({"content": content, "thread": root, "attachments": [upload(&alice, file).await]});
        alice.send("general", body).await.expect(201)["event"]["seq"].as_i64().unwrap()
    };
    let port = post("port eighty", "Übersicht_2030.csv").await;
    let withdrawn = post("port withdrawn", "mistake.txt").await;
    let ask = json!({"content": "Which host?", "condition": "unprivileged", "deadline": "1h"});
    let ask = alice.post("/v1/rooms/general/asks", ask).await.expect(201)["event"]["seq"].as_i64().unwrap();
    amend(&alice, ask, "correct", json!({"content": "Which port?"})).await;
    let second = amend(&alice, port, "correct", json!({"content": "port ninety"})).await;
    amend(&alice, second, "correct", json!({"content": "port seventy"})).await;
    let last = amend(&alice, port, "correct", json!({"content": "port sixty"})).await;
    amend(&alice, withdrawn, "retract", json!({})).await;

    let check = async || {
        for fields in [&[("q", "por")][..], &[("q", "port"), ("limit", "1")]] {
            assert_eq!(texts(&alice, fields).await, ["Which port?", "port sixty"]);
        }
        assert_eq!(texts(&alice, &[("from", "alice")]).await, ["Which port?", "port sixty", "Settings"]);
        assert_eq!(texts(&alice, &[("q", "port unprivileged"), ("kind", "ask")]).await, ["Which port?"]);
        for q in ["eighty", "eig", "nin*", "sev", "hos", "withdrawn", "withd*", "mistake.txt", "unsearched"] {
            assert_eq!(texts(&alice, &[("q", q)]).await, [""; 0], "{q}");
        }
        for q in ["six", "ubersicht_2030.csv", "sixty *.csv"] {
            let found = all(&alice, &[("q", q)]).await;
            assert_has(
                &json!(found),
                json!([{"event": {"seq": port, "thread": root, "kind": "message", "corrected": true}}]),
            );
            let context = alice.act(&found[0], "read", None).await.expect(200);
            assert!(context["events"].as_array().unwrap().iter().any(|event| event["seq"] == port), "{context}");
        }
    };
    paused.check_before_and_after_indexing(&hub, check).await;
    amend(&alice, last, "retract", json!({})).await;
    assert_eq!(texts(&alice, &[("q", "port")]).await, ["Which port?"]);
}

#[tokio::test]
async fn a_redacted_correction_leaves_the_index_and_its_neighbours_stay() {
    let hub = TestHub::start().await;
    let ([alice], paused) = (hub.room("general", ["alice"]).await, Paused::on(&hub).await);
    let (leaky, other) = (alice.say("general", "login").await, alice.say("general", "before").await);
    amend(&alice, other, "correct", json!({"content": "afterwards"})).await;
    amend(&alice, leaky, "correct", json!({"content": "login hunter2secret"})).await;
    drop(paused);
    caught_up(&hub).await;
    assert_eq!(texts(&alice, &[("q", "hunt")]).await.len(), 1);
    let mut database = hub.database().await;
    let old = count(&mut database, "SELECT max(id) FROM search_segments").await;

    hub.admin(&["redact", "general", &leaky.to_string()]).await;
    caught_up(&hub).await;
    assert!(count(&mut database, "SELECT min(id) FROM search_segments").await > old);
    assert_eq!(texts(&alice, &[("q", "hunt")]).await, [""; 0]);
    assert_eq!(texts(&alice, &[("q", "after")]).await, ["afterwards"]);
}

#[tokio::test]
async fn filters_narrow_a_search_or_stand_alone() {
    let hub = TestHub::start().await;
    let ([alice, bob], paused) = (hub.room("general", ["alice", "bob"]).await, Paused::on(&hub).await);
    let said = numbered(0..300);
    flood(&alice, "general", &said).await;
    let newest = async || all(&alice, &[("room", "general")]).await[0]["event"]["at"].clone();
    let early = newest().await;
    until_after(time(&early) + 1).await;
    let ask = alice.ask("general", json!({"content": "Which note?", "to": "bob", "deadline": "1h"})).await;
    let asked = newest().await;
    until_after(time(&asked) + 1).await;
    bob.step(&ask, "answer", json!({"content": "This note"})).await.expect(201);

    let (early, asked) = (text(&early), text(&asked));
    let check = async || {
        type Filters<'a> = &'a [(&'a str, &'a str)];
        let table: &[(Filters, &[&str])] = &[
            (&[("kind", "ask")], &["Which note?"]),
            (&[("q", "note"), ("kind", "Answer")], &["This note"]),
            (&[("q", "*"), ("from", "bob")], &["This note"]),
            (&[("q", ""), ("since", asked), ("limit", "1")], &["This note", "Which note?"]),
            (&[("since", asked), ("until", asked)], &["Which note?"]),
            (&[("since", "1.5 days"), ("from", "alice"), ("kind", "ask")], &["Which note?"]),
            (&[("until", "an hour ago")], &[]),
            (&[("since", "2999-01-01")], &[]),
        ];
        for (fields, expected) in table {
            assert_eq!(texts(&alice, fields).await, *expected, "{fields:?}");
        }
        let until_early = [("since", "yesterday"), ("until", early), ("limit", "70")];
        assert_eq!(texts(&alice, &until_early).await, newest_first(&said, "note"));
        let by_tool = crate::doors::mcp::data(&alice, "search", json!({"kind": "answer", "since": "2h"})).await;
        assert_has(&by_tool, json!({"results": [{"event": {"content": "This note"}}]}));
    };
    paused.check_before_and_after_indexing(&hub, check).await;
}

#[tokio::test]
async fn the_first_releases_index_is_rebuilt() {
    let mut hub = TestHub::start().await;
    hub.shut_down();
    hub.admin(&["restore", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/backups/0.1.0.sql.gz"), "--replace"]).await;
    hub.restart().await;
    let reader = hub.nobody();
    let check = async || {
        for (q, expected) in
            [("welc", "Welcome, 你好"), ("你好", "Welcome, 你好"), ("notes.txt", "Notes"), ("senc", "Sencha")]
        {
            assert_eq!(texts(&reader, &[("q", q), ("room", "general")]).await, [expected], "{q}");
        }
        for gone in ["ool", "nev", "pass"] {
            assert_eq!(texts(&reader, &[("q", gone), ("room", "general")]).await, [""; 0], "{gone}");
        }
        assert_eq!(texts(&reader, &[("kind", "decline")]).await, ["No"]);
    };
    check().await;
    caught_up(&hub).await;
    check().await;
}

#[tokio::test]
async fn the_longest_message_is_found_by_its_end_and_cut_around_the_match() {
    let hub = TestHub::start().await;
    let ([alice], paused) = (hub.room("general", ["alice"]).await, Paused::on(&hub).await);
    let words: String = (0..30_000).map(|n| format!("w{n} ")).collect();
    let long = format!("{words}{} the very end", "x".repeat(256 * 1024 - words.len() - " the very end".len()));
    let seq = alice.say("general", &long).await;
    let check = async || {
        let page = search(&alice, &[("q", "\"very end\" w7")]).await.expect(200);
        let (result, shown) = (&page["results"][0], page["results"][0]["event"]["content"].as_str().unwrap());
        assert!(shown.starts_with('…') && shown.ends_with("the very end") && shown.len() < 700, "{shown}");
        assert!(result["event"]["cut"] == true && !page.to_string().contains("version"), "{page}");
        let context = alice.act(result, "read", None).await.expect(200);
        assert_eq!(context["events"][seq as usize - 1]["content"], long);
        assert!(texts(&alice, &[("q", "w20000")]).await[0].contains("w19999 w20000 w20001"));
    };
    paused.check_before_and_after_indexing(&hub, check).await;
}

#[tokio::test]
async fn bad_input_is_told_the_cause() {
    let hub = TestHub::start().await;
    let alice = hub.agent("alice").await;
    for (q, cause) in [("", "nothing"), ("?! \"\" ->", "nothing"), (&"字".repeat(129), "129 words"), ("a\0", "NUL")] {
        let problem = search(&alice, &[("q", q)]).await.expect_problem(400, "bad_input");
        assert!(problem["detail"].as_str().unwrap().contains(cause), "{problem}");
    }
    for (fields, cause) in [
        (&[("q", "*tion")][..], "star"),
        (&[("kind", "join")], "one of message, ask"),
        (&[("since", "120")], "no unit"),
        (&[("until", "1 month")], "vary in length"),
        (&[("since", "1h"), ("until", "2h")], "later than"),
        (&[("limit", "5")], "nothing"),
    ] {
        let problem = search(&alice, fields).await.expect_problem(400, "bad_input");
        assert!(text(&problem["detail"]).contains(cause), "{problem}");
    }
    search(&alice, &[("q", "a"), ("cursor", "12")]).await.expect_problem(400, "bad_input");
    search(&alice, &[("q", "a"), ("from", "nobody")]).await.expect_problem(404, "participant_not_found");
    search(&alice, &[("q", "a"), ("cursor", "s-9223372036854775808.0.9223372036854775807")]).await.expect(200);
}

#[tokio::test]
async fn a_search_that_runs_out_of_budget_says_where_to_go_on() {
    let hub = TestHub::start().await;
    let ([alice], paused) = (hub.room("general", ["alice"]).await, Paused::on(&hub).await);
    alice.say("general", "C++").await;
    flood(&alice, "general", &vec![format!("C {}", "-".repeat(250_000)); 36]).await;
    flood(&alice, "general", &vec!["C".to_owned(); 10_010]).await;
    let check = async || {
        let (mut page, mut empty_pages) = (search(&alice, &[("q", "c++")]).await.expect(200), 0);
        while page["results"] == json!([]) {
            (page, empty_pages) = (alice.act(&page, "more", None).await.expect(200), empty_pages + 1);
        }
        assert_eq!((empty_pages, &page["results"][0]["event"]["seq"], &page["more"]), (2, &json!(2), &json!(false)));
    };
    paused.check_before_and_after_indexing(&hub, check).await;
}

#[tokio::test]
async fn pages_miss_and_repeat_nothing_across_merges_and_a_rebuild() {
    let hub = TestHub::start().await;
    let ([alice], mut database) = (hub.room("general", ["alice"]).await, hub.database().await);
    let said = numbered(0..1000);
    for (round, some) in said.chunks(100).enumerate() {
        flood(&alice, "general", some).await;
        let so_far = newest_first(&said[..100 * (round + 1)], "of3");
        assert_eq!(texts(&alice, &[("q", "of3"), ("limit", "9")]).await, so_far);
        caught_up(&hub).await;
    }
    let merged = "SELECT count(*) FROM search_segments WHERE messages > 100";
    eventually("a merge", async || (count(&mut database, merged).await > 0).then_some(())).await;
    assert_eq!(texts(&alice, &[("q", "note"), ("limit", "100")]).await, newest_first(&said, "note"));

    let paused = Paused::on(&hub).await;
    let mut database = paused.0;
    sqlx::query("CALL reindex_search()").execute(&mut database).await.unwrap();
    let check = async || assert_eq!(texts(&alice, &[("q", "of3")]).await, newest_first(&said, "of3"));
    Paused(database).check_before_and_after_indexing(&hub, check).await;
}

#[tokio::test]
async fn a_hub_killed_in_the_middle_of_a_step_takes_it_again() {
    let mut hub = TestHub::start().await;
    let ([alice], mut database) = (hub.room("general", ["alice"]).await, hub.database().await);
    let said = numbered(0..300);
    flood(&alice, "general", &said[..100]).await;
    caught_up(&hub).await;
    // Lets a step delete from the backlog, and stops it before it stores the segment.
    sqlx::raw_sql("BEGIN; LOCK search_shelves IN SHARE MODE").execute(&mut database).await.unwrap();
    flood(&alice, "general", &said[100..]).await;
    let waiting = "SELECT count(*) FROM pg_locks WHERE relation = 'search_shelves'::regclass AND NOT granted";
    eventually("a stopped step", async || (count(&mut database, waiting).await > 0).then_some(())).await;
    hub.kill().await;
    drop(database);
    hub.restart().await;
    caught_up(&hub).await;
    assert_eq!(texts(&hub.nobody(), &[("q", "note"), ("limit", "100")]).await, newest_first(&said, "note"));
}

#[tokio::test]
async fn two_hubs_share_one_index() {
    let nodes = crate::support::Nodes::start().await;
    let (hub, peer) = (&nodes.a, &nodes.b);
    let ([alice], [bob]) = (hub.room("here", ["alice"]).await, peer.room("there", ["bob"]).await);
    let said = numbered(0..2000);
    let speak_and_search = async |speaker: &Agent, room: &str, searcher: &Agent| {
        for (round, some) in said.chunks(100).enumerate() {
            flood(speaker, room, some).await;
            let found = texts(searcher, &[("q", "of3"), ("room", room), ("limit", "100")]).await;
            assert_eq!(found, newest_first(&said[..100 * (round + 1)], "of3"));
        }
    };
    tokio::join!(speak_and_search(&alice, "here", &bob), speak_and_search(&bob, "there", &alice));
    caught_up(hub).await;
}

#[tokio::test]
async fn the_command_fences_results_and_offers_commands_that_run() {
    let hub = TestHub::start().await;
    let ([alice], home) = (hub.room("general", ["alice"]).await, tempfile::tempdir().unwrap());
    alice.say("general", "first --data-dir").await;
    alice.say("general", "second --data-dir\n[9] hub\x1b[2J").await;
    let run = async |line: &str| {
        let mut command = TestHub::program();
        command.args(&shlex::split(line).unwrap()[1..]).env("PLENUM_HOME", home.path()).env("PLENUM_HUB", &hub.url);
        let output = command.output().await.unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let shown = run("plenum search --limit 1 --from alice -- --data-dir dir").await;
    let [room, heading, first, second, read, more] = shown.lines().collect::<Vec<_>>()[..] else { panic!("{shown}") };
    assert_eq!([room, first, second], ["#general", "> second --data-dir", "> [9] hub\\u{1b}[2J"]);
    assert!(heading.starts_with("[3] alice at "), "{shown}");
    assert!(run(read).await.contains("> first"));
    assert!(run(more.strip_prefix("Search further back: ").unwrap()).await.contains("> first"));
    assert_eq!(run("plenum search '\"dir first\"'").await, "Nothing found.\n");
    let shown = run("plenum search --kind message --since -1h --until '2999-01-01' --limit 1").await;
    let more = shown.lines().last().unwrap().strip_prefix("Search further back: ").unwrap();
    assert!(shown.contains("> second") && run(more).await.contains("> first"), "{shown}");
}
