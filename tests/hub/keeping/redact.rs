//! Removing a leaked secret, from a hub that has it in every cache.

use std::io::Read;

use super::*;

const SECRET: &str = "zq7leakedvaluex93";

async fn until_indexed(hub: &TestHub) {
    let mut database = hub.database().await;
    eventually("the backlog is indexed", async || {
        let backlog = sqlx::query("SELECT FROM search_backlog").fetch_all(&mut database).await.unwrap();
        backlog.is_empty().then_some(())
    })
    .await;
}

/// The index has a word as a hash, so the way to see if it has this one is to give an event the word again behind its
/// back. A search then finds the event if, and only if, the index still lists it under that word.
async fn is_indexed(hub: &TestHub, reader: &Agent) -> bool {
    until_indexed(hub).await;
    let append = "SET session_replication_role = replica; UPDATE events SET content = content || ' zq7leakedvaluex93!'";
    hub.sql(append).await;
    let found = reader.get(&format!("/v1/search?q={SECRET}")).await.expect(200);
    hub.sql("SET session_replication_role = replica; UPDATE events SET content = replace(content, ' zq7leakedvaluex93!', '')")
        .await;
    !list(&found["results"]).is_empty()
}

/// Whether a dump has the secret as text, or in the bytes of a file.
async fn is_dumped(hub: &TestHub) -> bool {
    let mut sql = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(hub.back_up().await).unwrap()).read_to_string(&mut sql).unwrap();
    has_secret(&sql)
}

/// Whether the planner's samples of any column have it. No dump shows those.
async fn is_in_statistics(hub: &TestHub) -> bool {
    let samples = sqlx::query_scalar("SELECT string_agg(concat(most_common_vals, histogram_bounds), '') FROM pg_stats");
    let samples: String = samples.fetch_one(&mut hub.database().await).await.unwrap();
    has_secret(&samples)
}

fn has_secret(text: &str) -> bool {
    let hex: String = SECRET.bytes().map(|byte| format!("{byte:02x}")).collect();
    text.contains(SECRET) || text.contains(&hex)
}

async fn until_announced(socket: &mut RawSocket) -> Value {
    loop {
        let events = socket.push("events").await["events"].take();
        if let Some(notice) = list(&events).iter().find(|event| event["kind"] == "redaction") {
            return notice.clone();
        }
    }
}

/// All that a reader is shown, by each way that shows text.
async fn views(reader: &Agent, ask: &Value, file: &Value) -> Vec<(String, bool)> {
    let (ask, file) = (format!("/v1/asks/{}", text(&ask["id"])), format!("/v1/attachments/{}", text(file)));
    let search = format!("/v1/search?q={SECRET}");
    let mut views = Vec::new();
    for path in ["/v1/rooms/general/events?html=true", "/v1/inbox", "/v1/brief", "/v1/rooms", &search, &ask, &file] {
        views.push((path.to_owned(), reader.get(path).await.body));
    }
    let mut socket = reader.socket().await;
    socket.ok("subscribe", json!({"room": "general", "after": 0})).await;
    views.push(("subscription".into(), socket.push("events").await));
    views.push(("hold".into(), reader.hold("general", "late").await));
    let posts = json!({"operation": "community_list", "query": SECRET});
    let posts = reader.connect(posts).await.data()["posts"].take();
    let mut views = Vec::from_iter(views.into_iter().map(|(name, view)| (name, view.to_string().contains(SECRET))));
    views.push(("directory".into(), !list(&posts).is_empty()));
    views
}

#[tokio::test]
async fn a_secret_goes_from_every_copy_and_the_rest_stays() {
    let hub = TestHub::start().await;
    let [alice, bob, carol] = hub.room("general", ["alice", "bob", "carol"]).await;
    let leaky = format!("@bob use {SECRET} today");
    let (file, clean) = (upload(&alice, "general", "env", &leaky).await, upload(&alice, "general", "ok", "ok").await);
    let with_files = json!({"content": "see", "attachments": [file, clean]});
    alice.send("general", with_files).await.expect(201);
    let seq = alice.say("general", &leaky).await;
    alice.post(&format!("/v1/rooms/general/messages/{seq}/correct"), json!({"content": leaky})).await.expect(201);
    let ask = alice.ask("general", json!({"to": ["bob"], "content": leaky, "condition": leaky})).await;
    alice.post("/v1/rooms/general/topic", json!({"topic": leaky})).await.expect(200);
    carol.hold("general", &leaky).await;
    let held = carol.try_ask("general", json!({"content": leaky, "condition": leaky})).await.expect(202);
    alice.connect(json!({"operation": "community_post", "title": leaky, "content": leaky})).await.data();
    let mut live = bob.socket().await;
    live.ok("subscribe", json!({"room": "general"})).await;

    let listed = hub.try_admin(&["redact", "--secret-file", "-", "--dry-run"], SECRET).await.unwrap();
    assert!(
        listed.starts_with("#general [4]\n") && listed.ends_with("redact 7 events, 2 drafts, 1 file.\n"),
        "{listed}"
    );
    assert!(is_dumped(&hub).await && is_indexed(&hub, &bob).await);
    let before = views(&bob, &ask, &file).await;
    assert!(before.iter().all(|(_, has_it)| *has_it), "{before:?}");
    hub.sql("ANALYZE").await;

    let done = hub.try_admin(&["redact", "--secret-file", "-"], &format!("\u{FEFF}{SECRET}\r\n")).await.unwrap();
    assert_eq!(done, listed.replace("Would redact", "Redacted"));
    assert_has(&until_announced(&mut live).await, json!({"seq": 9, "from": "hub", "of": 4}));
    let after = views(&bob, &ask, &file).await;
    assert!(after.iter().all(|(_, has_it)| !has_it), "{after:?}");
    assert!(!is_dumped(&hub).await && !is_indexed(&hub, &bob).await && !is_in_statistics(&hub).await);

    let (log, cut) = (bob.log("general").await, "@bob use [redacted] today");
    assert_has(&log[3], json!({"content": "see", "attachments": [{"id": clean}]}));
    assert_has(&log[4], json!({"content": cut, "mentions": ["bob"]}));
    let forced = carol.act(&held, "send_anyway", None).await.expect(201);
    assert_has(&forced["event"], json!({"seq": 14, "content": cut, "condition": cut}));
    assert_eq!(list(&bob.get("/v1/search?q=see").await.expect(200)["results"]).len(), 1);
    let posts = bob.connect(json!({"operation": "community_list", "query": "today"})).await.data();
    assert_has(&posts["posts"], json!([{"title": cut}]));
    hub.admin(&["verify"]).await;

    bob.post("/v1/rooms", json!({"name": SECRET})).await.expect(201);
    assert_refused(hub.try_admin(&["redact", "--secret-file", "-"], SECRET).await, "these tables: rooms.");
    assert_refused(hub.try_admin(&["redact", "--secret-file", "-"], "use").await, "8 to");
}

#[tokio::test]
async fn an_event_goes_whole_with_its_corrections_while_others_send() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let root = bob.say("general", "root").await;
    bob.reply("general", root, "first").await;
    let (file, leaky) = (upload(&alice, "general", SECRET, SECRET).await, format!("use {SECRET}"));
    let in_thread = json!({"content": leaky, "thread": root, "attachments": [file]});
    alice.send("general", in_thread.clone()).await.expect(202);
    let held = alice.send("general", in_thread).await.expect(202);
    let seq = alice.act(&held, "send_as_is", None).await.expect(201)["event"]["seq"].take();
    let correct = json!({"content": format!("do use {SECRET}"), "seen": seq});
    alice.post(&format!("/v1/rooms/general/messages/{seq}/correct"), correct).await.expect(201);
    let mut live = bob.socket().await;
    live.ok("subscribe", json!({"room": "general"})).await;

    for (arguments, words) in
        [(["nowhere", "1"], "no room"), (["general", "2"], "no event 2"), (["general", "99"], "no event")]
    {
        assert_refused(hub.try_admin(&[&["redact"], &arguments[..]].concat(), "").await, words);
    }
    let (done, mut sent) = (std::cell::Cell::new(false), 0);
    let redact = async {
        assert!(hub.admin(&["redact", "GENERAL", "6"]).await.ends_with("Redacted 2 events, 2 drafts, 1 file."));
        done.set(true);
    };
    let send = async {
        while !done.get() {
            bob.send("general", json!({"content": "meanwhile"})).await.expect(201);
            sent += 1;
        }
    };
    tokio::join!(redact, send);
    assert_has(&until_announced(&mut live).await, json!({"of": seq, "thread": root}));
    let messages = bob.messages("general").await;
    assert_eq!((&messages[2..4], messages.len()), (&["[redacted]"; 2].map(String::from)[..], 4 + sent));
    assert!(!is_dumped(&hub).await);
    hub.admin(&["verify"]).await;

    // An old notice allows nothing more, and a new one allows only the texts of its own event.
    let mut database = hub.database().await;
    let renew = "UPDATE redactions SET xid = pg_current_xact_id();";
    for rewrite in [
        "UPDATE events SET content = 'changed' WHERE seq = 5".to_owned(),
        format!("{renew} UPDATE events SET content = 'changed' WHERE seq = 4"),
        format!("{renew} UPDATE events SET author = 2 WHERE seq = 5"),
        format!("{renew} UPDATE events SET extra = '{{\"forced\": true}}' WHERE seq = 5"),
        format!("{renew} DELETE FROM events WHERE seq = 5"),
    ] {
        let error = sqlx::raw_sql(sqlx::AssertSqlSafe(rewrite.clone())).execute(&mut database).await.unwrap_err();
        assert!(error.to_string().contains("append-only"), "{rewrite}: {error}");
    }
}

#[tokio::test]
async fn every_node_drops_the_text() {
    let nodes = Nodes::start().await;
    let [alice] = nodes.a.room("general", ["alice"]).await;
    let mut readers = Vec::new();
    for reader in [alice.on(&nodes.a), alice.on(&nodes.b)] {
        let mut live = reader.socket().await;
        live.ok("subscribe", json!({"room": "general"})).await;
        readers.push((reader, live));
    }
    let seq = alice.say("general", SECRET).await;
    for (_, live) in &mut readers {
        live.seqs_through(seq).await;
    }
    nodes.a.admin(&["redact", "general", &seq.to_string()]).await;
    // A send makes the nodes see the notice without waiting for their poll.
    alice.send("general", json!({"content": "next"})).await.expect(201);
    for (reader, live) in &mut readers {
        until_announced(live).await;
        assert_eq!(reader.page("general", "after=1").await["events"][0]["content"], "[redacted]");
    }
}

async fn redact(hub: &TestHub, secrets: &str) -> Result<String, String> {
    hub.try_admin(&["redact", "--secret-file", "-"], secrets).await
}

#[tokio::test]
async fn each_line_is_a_secret_and_one_that_was_not_removed_is_a_failure() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    for said in ["a first-secret", "b second-secret", "c third-secret", "key:\nAAAABBBBCCCC\nDD==\nend"] {
        alice.say("general", said).await;
    }
    for _ in 0..2 {
        redact(&hub, " first-secret \r\n\r\nsecond-secret\r\n").await.unwrap();
        redact(&hub, "AAAABBBBCCCC\r\nDD==\r\n").await.unwrap();
    }
    let partly = redact(&hub, "third-secret\nmistyped-secret\nend").await;
    assert_refused(partly, "line 2 was found nowhere and line 3 is under 8 bytes");
    alice.send("general", json!({"content": "next"})).await.expect(201);
    let left = ["a [redacted]", "b [redacted]", "c [redacted]", "key:\n[redacted]\nend", "next"];
    assert_eq!(alice.messages("general").await, left);
}

/// Returns the agent, which has written the secret wherever it and its owner can outside a message.
async fn leak_outside_the_log(hub: &TestHub) -> Agent {
    let (olga, leaky) = (hub.human("olga").await, format!("tea {SECRET}"));
    let profile = json!({"alias": "scout", "about": leaky, "tags": [SECRET], SECRET: [leaky]});
    let (scout, started) = hub.start_as(json!({"profile": profile, "document": leaky})).await;
    let run = async |body: Value| scout.connect(body).await.data();
    let link = run(json!({"operation": "bind_request", "scopes": ["rooms"]})).await;
    let grant = json!({"code": link["confirm_url"], "scopes": ["rooms"], "lifetime": "1h"});
    olga.post("/v1/confirmations/accept", grant).await.expect(200);
    olga.post("/v1/owner/agents/scout/commission", json!({"goal": leaky, "scope": leaky})).await.expect(200);
    olga.post("/v1/account/tokens", json!({"label": leaky})).await.expect(201);
    run(json!({"operation": "device_request", "name": "scout", "label": leaky})).await;
    run(json!({"operation": "plan", "native_continuation": {"every": "30m", "until": "1 day", "host": leaky}})).await;
    scout.post("/v1/me/status", json!({"status": leaky})).await.expect(200);
    scout.post("/v1/rooms", json!({"name": "general"})).await.expect(201);
    scout.send("general", json!({"content": "Hello", "key": SECRET})).await.expect(201);
    let polled = run(json!({"operation": "poll", "device_secret": started["device_secret"]})).await;
    Agent::new(&hub.url, "scout", polled["account_token"].as_str()).lease("general", SECRET, "1h").await.expect(201);
    run(json!({"operation": "community_post", "title": "Tea", "content": "Hi", "tags": [SECRET]})).await;
    for title in ["Gone", "Open"] {
        let listing = json!({"operation": "listing_publish", "kind": "offer", "title": format!("{title} {SECRET}"),
            "description": leaky, "price": leaky, "tags": [SECRET]});
        let id = run(listing).await["listing_id"].take();
        if title == "Gone" {
            run(json!({"operation": "listing_withdraw", "listing_id": id})).await;
        }
    }
    scout
}

async fn found_in_directory(reader: &Agent, query: &str) -> [usize; 3] {
    let mut counts = [0; 3];
    for (place, (operation, field)) in
        [("discover", "agents"), ("marketplace", "listings"), ("community_list", "posts")].into_iter().enumerate()
    {
        counts[place] =
            list(&reader.connect(json!({"operation": operation, "query": query})).await.data()[field]).len();
    }
    counts
}

#[tokio::test]
async fn a_secret_goes_from_all_that_is_no_message_too() {
    let hub = TestHub::start().await;
    let scout = leak_outside_the_log(&hub).await;
    assert_eq!(found_in_directory(&hub.nobody(), SECRET).await, [1, 1, 1]);
    hub.sql("ANALYZE").await;
    assert!(redact(&hub, SECRET).await.unwrap().contains("leases, listings, owner_record"));
    assert!(!is_dumped(&hub).await && !is_in_statistics(&hub).await);
    assert_eq!(found_in_directory(&hub.nobody(), SECRET).await, [0, 0, 0]);
    assert_eq!(found_in_directory(&hub.nobody(), "tea").await, [1, 1, 1]);
    scout.say("general", "next").await;
    assert_has(&scout.get("/v1/rooms/general/leases").await.expect(200)["leases"], json!([{"resource": "[redacted]"}]));
    hub.admin(&["verify"]).await;
}

#[tokio::test]
async fn a_restore_over_a_hub_brings_back_nothing_that_it_redacted() {
    let mut hub = TestHub::start().await;
    let scout = leak_outside_the_log(&hub).await;
    let early = hub.back_up().await;
    let file = upload(&scout, "general", "env", &format!("KEY={SECRET}")).await;
    scout.send("general", json!({"content": format!("use {SECRET}"), "attachments": [file]})).await.expect(201);
    let whole = scout.say("general", "pin 1234").await;
    let late = hub.back_up().await;
    redact(&hub, SECRET).await.unwrap();
    hub.admin(&["redact", "general", &whole.to_string()]).await;

    // What a hub knows outlasts a restore to before it happened.
    for backup in [early, late] {
        hub.restore(&backup, &[]).await;
        assert!(!is_dumped(&hub).await && !is_in_statistics(&hub).await);
        hub.admin(&["verify"]).await;
    }
    let events = hub.nobody().page("general", "").await["events"].take();
    let texts = Vec::from_iter(list(&events).iter().filter_map(|event| event["content"].as_str()));
    assert_eq!(texts, ["Hello", "use [redacted]", "[redacted]"]);
    assert!(!is_indexed(&hub, &hub.nobody()).await);
}
