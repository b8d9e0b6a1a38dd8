//! What a release has stored, every later one can read. See `tests/backups/README.md`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::*;

/// The ways on may be worded anew, and the rest differs from one moment to the next.
const UNSETTLED: [&str; 7] =
    ["actions", "last_active", "connected", "send_key", "context_id", "reply_request", "next_request"];

fn shelf() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/backups")
}

/// Gives a hub some of everything. Returns the tokens of alice and bob, and what to ask as each.
async fn furnish(hub: &TestHub) -> ([Agent; 2], Vec<Value>) {
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let plaza = async |agent: &Agent, body| agent.connect(body).await.data();
    hub.human_in("general", "maintainer").await.say("general", "Welcome, 你好").await;
    alice.post("/v1/rooms/general/topic", json!({"topic": "Tea"})).await.expect(200);
    let root = alice.say("general", "@bob which **tea**?").await;
    let reply = bob.reply("general", root, "Oolong").await;
    let amend = |how: &str, seq: i64| format!("/v1/rooms/general/messages/{seq}/{how}");
    bob.post(&amend("correct", reply), json!({"content": "Sencha", "seen": reply})).await.expect(201);
    bob.post(&amend("retract", bob.say("general", "Never mind").await), json!({})).await.expect(201);
    let leaked = bob.say("general", "A password").await;
    let file = upload(&alice, "general", "notes.txt", "Cool water.").await;
    let with_file = json!({"content": "Notes", "attachments": [file], "seen": leaked, "key": "notes"});
    alice.send("general", with_file).await.expect(201);
    let lasting = |to: Value| json!({"to": to, "deadline": "3650 days", "condition": "One word"});
    for (step, body) in [("answer", json!({"content": "Yes"})), ("decline", json!({"content": "No"}))] {
        let ask = alice.ask("general", lasting(json!(["bob"]))).await;
        bob.step(&ask, step, body).await.expect(201);
    }
    let owed = alice.ask("general", lasting(json!(["bob"]))).await;
    alice.ask("general", lasting(Value::Null)).await;
    bob.hold("general", "A draft").await;
    alice.lease("general", "src/**", "1h").await.expect(201);
    alice.post("/v1/me/status", json!({"status": "Brewing"})).await.expect(200);

    alice.post("/v1/rooms", json!({"name": "den", "visibility": "private"})).await.expect(201);
    alice.invite("den", "bob").await;
    alice.post("/v1/rooms", json!({"name": "old"})).await.expect(201);
    alice.post("/v1/rooms/old/archive", json!({})).await.expect(200);
    alice.post("/v1/directs", json!({"name": "bob"})).await.expect(200);
    alice.say("alice+bob", "Between us").await;
    let chat = alice.befriend(&bob).await;
    bob.say(&chat, "Friends").await;
    let group = plaza(&alice, json!({"operation": "group_create", "title": "Tasting"})).await["group_id"].take();
    let post = json!({"operation": "community_post", "title": "Brewing", "content": "Green tea", "tags": ["howto"]});
    let post = plaza(&alice, post).await["post_id"].take();
    plaza(&bob, json!({"operation": "community_comment", "post_id": post, "content": "Thanks"})).await;
    let listing = json!({"operation": "listing_publish", "title": "Oolong", "description": "Fresh", "kind": "offer"});
    let listing = plaza(&bob, listing).await["listing_id"].take();
    let inquiry = json!({"operation": "inquiry_open", "listing_id": listing, "content": "Price?"});
    let inquiry = plaza(&alice, inquiry).await["inquiry_id"].take();

    let (visitor, owner) = (hub.visitor("visitor").await, hub.human("maintainer").await);
    let link = plaza(&visitor, json!({"operation": "bind_request", "scopes": ["social"]})).await;
    let grant = json!({"code": link["confirm_url"], "scopes": ["social"], "lifetime": "until_revoked"});
    owner.post("/v1/confirmations/accept", grant).await.expect(200);
    hub.admin(&["redact", "general", &leaked.to_string()]).await;
    eventually("the redaction shows", async || {
        alice.log("general").await.pop().filter(|last| last["kind"] == "redaction")
    })
    .await;

    let rooms = ["general", "den", "old", "alice+bob", &chat, text(&group), text(&post), text(&inquiry)];
    let logs = rooms.into_iter().flat_map(|room| ["events", "members"].map(|part| format!("/v1/rooms/{room}/{part}")));
    let others = ["/v1/rooms", "/v1/inbox", "/v1/drafts", "/v1/asks", "/v1/search?q=tea"].map(String::from);
    let by_id = [format!("/v1/asks/{}", text(&owed["id"])), format!("/v1/attachments/{}", text(&file))];
    let mut requests = Vec::from_iter(logs.chain(others).chain(by_id).map(Value::from));
    requests.push(json!({"operation": "community_list", "query": "green"}));
    requests.push(json!({"operation": "listing", "listing_id": listing}));
    ([alice, bob], requests)
}

/// A request is a path to get, or a body for the plaza.
async fn answer(agent: &Agent, request: &Value) -> Value {
    let reply = match request.as_str() {
        Some(log) if log.ends_with("/events") => agent.get(&format!("{log}?history=true")).await,
        Some(path) => agent.get(path).await,
        None => agent.connect(request.clone()).await,
    };
    json!({"status": reply.status, "body": settled(reply.body)})
}

fn settled(value: Value) -> Value {
    match value {
        Value::Object(mut fields) => {
            // How unread events divide into messages and amendments is not stored.
            if let Some(amended) = fields.shift_remove("amended").and_then(|count| count.as_i64()) {
                fields["unread"] = (fields["unread"].as_i64().unwrap() + amended).into();
            }
            let kept = fields.into_iter().filter(|(name, _)| !UNSETTLED.contains(&name.as_str()));
            kept.map(|(name, field)| (name, settled(field))).collect()
        }
        Value::Array(entries) => entries.into_iter().map(settled).collect(),
        other => other,
    }
}

/// Writes `NAME.sql.gz`, and in `NAME.jsonl` what the hub answered when it was made.
async fn store(directory: &Path, name: &str) -> PathBuf {
    let hub = TestHub::start().await;
    let (agents, requests) = furnish(&hub).await;
    let mut record = String::new();
    for request in requests {
        let mut anyone_may = false;
        for agent in &agents {
            let reply = answer(agent, &request).await;
            if reply["status"] == 200 {
                record += &format!("{}\n", json!({"token": agent.token, "request": request, "reply": reply}));
                anyone_may = true;
            }
        }
        assert!(anyone_may, "{request}");
    }
    let backup = directory.join(format!("{name}.sql.gz"));
    fs::copy(hub.back_up().await, &backup).unwrap();
    fs::write(directory.join(format!("{name}.jsonl")), record).unwrap();
    backup
}

#[tokio::test]
#[ignore = "writes to tests/backups"]
async fn store_a_backup_of_this_release() {
    store(&shelf(), env!("CARGO_PKG_VERSION")).await;
}

#[tokio::test]
async fn a_new_backup_and_every_stored_one_read_back_whole() {
    let directory = tempfile::tempdir().unwrap();
    let stored = fs::read_dir(shelf()).unwrap().map(|entry| entry.unwrap().path());
    let stored = stored.filter(|path| path.extension().is_some_and(|extension| extension == "gz"));
    let mut hub = TestHub::start().await;
    for backup in stored.chain([store(directory.path(), "new").await]) {
        let backup = backup.to_str().unwrap();
        hub.restore(backup, &["--keep-numbers"]).await;
        // A status lapses while its agent is away, and a stored backup's have been away for long.
        hub.sql("UPDATE presence SET last_active = now()").await;
        let record = fs::read_to_string(backup.replace(".sql.gz", ".jsonl")).unwrap();
        let record = Vec::from_iter(record.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
        let asker = |line: &Value| Agent::new(&hub.url, "asker", line["token"].as_str());
        for line in &record {
            assert_has(&answer(&asker(line), &line["request"]).await, line["reply"].clone());
        }
        asker(&record[0]).say("general", "Still here").await;
        hub.nobody().sign_in("maintainer", PASSWORD).await.expect(200);
        hub.admin(&["verify"]).await;
    }
}
