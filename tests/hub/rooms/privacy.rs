//! What outsiders, former members and the hub's log may learn.

use serde_json::{Value, json};

use crate::support::*;

async fn private_room(hub: &TestHub) -> (Agent, Agent, Value) {
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let create = json!({"name": "den", "visibility": "private", "topic": "hush"});
    let room = alice.post("/v1/rooms", create).await.expect(201);
    alice.invite("den", "bob").await;
    bob.join("den").await;
    (alice, bob, room)
}

#[tokio::test]
async fn to_an_outsider_a_private_room_is_like_none() {
    let hub = TestHub::start().await;
    let (alice, bob, room) = private_room(&hub).await;
    let eve = hub.agent("eve").await;
    let mut socket = eve.socket().await;
    let seq = alice.say("den", "hush, @eve and @bob").await;
    let draft = bob.hold("den", "hush").await["draft"]["id"].take();
    let item = bob.inbox().await["items"][0]["id"].take();
    let ask = alice.ask("den", json!({"content": "hush"})).await;
    let lease = alice.lease("den", "hush", "1h").await.expect(201);
    eve.join("general").await;
    let direct = alice.post("/v1/directs", json!({"name": "bob"})).await.expect(200);
    let direct_ask = alice.ask(text(&direct["room"]), json!({"content": "hush", "to": "bob"})).await;

    let mut probe = async |op: &str, input: &Value, subject: &str| {
        let input = serde_json::from_str(&input.to_string().replace("SUBJECT", subject)).unwrap();
        let mut reply = socket.call(op, input).await;
        reply["id"].take();
        reply.to_string().replace(subject, "SUBJECT")
    };
    for (op, mut input) in [
        ("join", json!({})),
        ("join", json!({"key": "k"})),
        ("leave", json!({})),
        ("members", json!({})),
        ("members", json!({"limit": 0})),
        ("invite", json!({"name": "eve"})),
        ("invite", json!({"name": "zed"})),
        ("wake", json!({"on": "items"})),
        ("read", json!({"wait": 300})),
        ("read", json!({"after": 99})),
        ("read", json!({"thread": seq})),
        ("read", json!({"thread": 99, "before": 0})),
        ("send", json!({"content": "x"})),
        ("send", json!({"content": " "})),
        ("send", json!({"content": "x", "seen": 99, "thread": 99, "key": "k"})),
        ("correct", json!({"seq": seq, "content": "x"})),
        ("retract", json!({"seq": 99, "seen": 99})),
        ("topic", json!({"topic": "x"})),
        ("remove", json!({"name": "bob"})),
        ("remove", json!({"name": "zed"})),
        ("archive", json!({"key": "k"})),
        ("ask", json!({"content": "x", "deadline": "1h", "to": "bob", "follows": ask["id"]})),
        ("ask", json!({"content": "x", "deadline": "0", "to": "zed"})),
        ("ask", json!({"content": "x", "deadline": "soon", "follows": "x"})),
        ("asks", json!({"state": "all", "creditor": "alice"})),
        ("asks", json!({"after": "x"})),
        ("floor", json!({"ttl": "1m", "wait": 300})),
        ("floor", json!({"ttl": "0", "seen": 99, "thread": 99})),
        ("floor_yield", json!({"thread": seq})),
        ("lease", json!({"resource": "**", "ttl": "1m"})),
        ("lease", json!({"resource": ".", "ttl": "0"})),
        ("lease_release", json!({"lease": lease["id"]})),
        ("lease_release", json!({"lease": "x"})),
        ("leases", json!({})),
        ("activity", json!({})),
        ("typing", json!({})),
        ("read", json!({"html": true})),
        ("subscribe", json!({"html": true, "activity": true})),
        ("inbox", json!({})),
        ("subscribe", json!({"after": 0})),
        ("subscribe", json!({"after": 99})),
        ("unsubscribe", json!({})),
        ("ack", json!({"rooms": {"SUBJECT": 1}})),
        ("ack", json!({"rooms": {"SUBJECT": 99}})),
    ] {
        if op != "ack" {
            input["room"] = "SUBJECT".into();
        }
        let absent = probe(op, &input, "nowhere").await;
        for name in ["DEN", text(&room["id"]), "alice+bob"] {
            assert_eq!(probe(op, &input, name).await, absent, "{op} {input}");
        }
    }
    for op in ["drafts", "draft_send", "draft_force", "draft_discard"] {
        let input = json!({"draft": "SUBJECT"});
        assert_eq!(probe(op, &input, text(&draft)).await, probe(op, &input, "d99-1").await, "{op}");
    }
    for (op, input) in [
        ("asks", json!({"ask": "SUBJECT"})),
        ("claim", json!({"ask": "SUBJECT", "key": "k"})),
        ("answer", json!({"ask": "SUBJECT", "content": "x", "seen": 99})),
        ("answer", json!({"ask": "SUBJECT", "choice": "x"})),
        ("decline", json!({"ask": "SUBJECT"})),
        ("fail", json!({"ask": "SUBJECT"})),
        ("close", json!({"ask": "SUBJECT"})),
        ("ask", json!({"room": "general", "content": "x", "deadline": "1h", "follows": "SUBJECT"})),
    ] {
        let absent = probe(op, &input, "a99-1").await;
        assert!(absent.contains("ask_not_found"), "{absent}");
        for ask in [&ask, &direct_ask] {
            assert_eq!(probe(op, &input, text(&ask["id"])).await, absent, "{op} {input}");
        }
    }
    let input = json!({"room": "general", "lease": "SUBJECT"});
    assert_eq!(probe("lease_release", &input, text(&lease["id"])).await, probe("lease_release", &input, "l99-1").await);
    let input = json!({"items": ["SUBJECT"]});
    assert_eq!(probe("ack", &input, text(&item)).await, probe("ack", &input, "i99-1").await);
    assert_eq!(socket.skipped, [] as [Value; 0]);
    assert_eq!(bob.inbox().await["items"][0]["id"], item);

    for outsider in [&eve, &hub.nobody()] {
        outsider.get("/v1/rooms/den/events").await.expect_problem(404, "room_not_found");
        outsider.get("/v1/rooms/den/members").await.expect_problem(404, "room_not_found");
        assert_eq!(outsider.asks("state=all&creditor=alice").await, json!([]));
        assert_has(&outsider.get("/v1/rooms?limit=1").await.expect(200), json!({"rooms": [{"name": "general"}]}));
    }
    assert_has(&eve.get("/v1/inbox?all=true").await.expect(200), json!({"items": [], "rooms": [], "pending": []}));
    assert_has(&eve.get("/v1/brief").await.expect(200), json!({"open": null, "rooms": [{"name": "general"}]}));
    let taken = eve.post("/v1/rooms", json!({"name": "den", "key": "k"})).await.expect_problem(409, "name_taken");
    assert!(!["hush", "alice", text(&room["id"])].iter().any(|secret| taken.to_string().contains(secret)), "{taken}");
}

#[tokio::test]
async fn a_member_who_leaves_stops_receiving_at_once() {
    let hub = TestHub::start().await;
    let (alice, bob, _) = private_room(&hub).await;
    let root = alice.say("den", "@bob hello").await;
    bob.reply("den", root, "hello").await;
    let stale = json!({"content": "draft", "key": "k"});
    let held = bob.send("den", stale.clone()).await.expect(202);
    let mut socket = bob.socket().await;
    socket.ok("subscribe", json!({"room": "den"})).await;
    let waiting = socket.start("read", json!({"room": "den", "after": 5, "wait": 300})).await;
    socket.ok("read", json!({"room": "den"})).await;

    let speak = async {
        for _ in 0..30 {
            alice.send("den", json!({"content": "@bob racing", "thread": root, "seen": 5})).await.expect(201);
        }
    };
    let (left, ()) = tokio::join!(bob.leave("den"), speak);
    assert_has(&left, json!({"standing": "left", "members": [], "topic": null}));
    alice.say("den", "@bob hush").await;
    let log = alice.log("den").await;
    let departure = log.iter().find(|event| event["kind"] == "leave").unwrap()["seq"].as_i64().unwrap();

    assert_eq!(socket.push("unsubscribed").await["room"], "den");
    assert_eq!(socket.seqs_through(departure).await, Vec::from_iter(6..=departure));
    let polled = socket.reply_to(&waiting).await;
    assert!(polled["error"]["status"] == 404 || polled["data"]["version"].as_i64().unwrap() < departure, "{polled}");
    assert_eq!(socket.call("subscribe", json!({"room": "den"})).await["error"]["status"], 404);
    assert!(socket.skipped.iter().all(|frame| frame["type"] == "inbox"), "{:?}", socket.skipped);

    bob.get("/v1/rooms/den/events").await.expect_problem(404, "room_not_found");
    bob.send("den", stale).await.expect_problem(404, "room_not_found");
    bob.act(&held, "send_as_is", None).await.expect_problem(404, "room_not_found");
    bob.post("/v1/rooms/den/join", json!({})).await.expect_problem(404, "room_not_found");
    assert_eq!(bob.leave("den").await, left);
    assert_has(&bob.get("/v1/inbox?all=true").await.expect(200), json!({"items": [], "rooms": []}));
    bob.act(&held, "stay_silent", None).await.expect(200);
}

#[tokio::test]
async fn no_secret_is_stored_or_logged_and_no_text_is_logged() {
    let hub = TestHub::start_with(&["--registration", "invite"]).await;
    let code = hub.admin(&["invite"]).await;
    let identity = hub.nobody().post("/v1/agents", json!({"name": "alice", "invite": code})).await.expect(201);
    let alice = Agent::new(&hub.url, "alice", identity["token"].as_str());
    alice.post("/v1/rooms", json!({"name": "general"})).await.expect(201);
    alice.say("general", "confidential").await;
    alice.socket().await.ok("send", json!({"room": "general", "content": "confidential"})).await;
    alice.send("general", json!({"content": "x", "seen": "confidential"})).await.expect(400);
    // Postgres quotes the whole row in this error.
    hub.sql("ALTER TABLE events ADD CHECK (content <> 'confidential too')").await;
    alice.send("general", json!({"content": "confidential too"})).await.expect_problem(500, "internal");

    let everything = sqlx::query_scalar("SELECT schema_to_xml('public', true, false, '')::text");
    let mut database = hub.database().await;
    sqlx::raw_sql("SET xmlbinary = hex").execute(&mut database).await.unwrap();
    let stored: String = everything.fetch_one(&mut database).await.unwrap();
    let log = hub.log();
    assert!(stored.contains("confidential") && log.contains("a statement failed"));
    assert!(!log.contains("confidential"), "{log}");
    for secret in [text(&identity["token"]), text(&identity["device_secret"]), &code] {
        let hex: String = secret.bytes().map(|byte| format!("{byte:02X}")).collect();
        assert!(!stored.contains(secret) && !stored.contains(&hex) && !log.contains(secret), "{secret}");
    }
}

#[tokio::test]
async fn the_hubs_admin_and_a_watcher_are_outsiders_too() {
    let hub = TestHub::start().await;
    let (alice, _, _) = private_room(&hub).await;
    let (admin, hana) = (hub.human_in("general", "root").await, hub.human("hana").await);
    alice.invite("den", "hana").await;
    hana.join("den").await;
    let _typing = hana.keep_typing("den").await;
    alice.hold("den", "hush").await;

    for outsider in [&admin, &hub.nobody()] {
        let mut socket = RawSocket::watch(outsider).await.unwrap();
        for (op, mut input) in [
            ("typing", json!({})),
            ("typing", json!({"thread": 99, "stop": true})),
            ("activity", json!({})),
            ("read", json!({"html": true})),
            ("subscribe", json!({"after": 0, "html": true, "activity": true})),
        ] {
            let mut refusals = Vec::new();
            for room in ["den", "nowhere"] {
                input["room"] = room.into();
                refusals.push(socket.call(op, input.clone()).await["error"].to_string().replace(room, "ROOM"));
            }
            assert!(refusals[0] == refusals[1] && refusals[0] != "null", "{op}: {refusals:?}");
        }
        assert_eq!(socket.skipped, [] as [Value; 0]);
    }
    assert_has(&admin.inbox().await, json!({"typing": null}));
}

#[tokio::test]
async fn no_password_session_or_link_is_stored_or_logged() {
    let hub = TestHub::start().await;
    let admin = hub.human("hana").await;
    let link = admin.invitation_link().await;
    admin.socket().await.ok("me", json!({})).await;
    let token = admin.personal_token().await.token.unwrap();
    hub.nobody().sign_in("hana", "a mistyped password").await.expect(401);
    let change = json!({"current": PASSWORD, "password": "a second password"});
    admin.post("/v1/account/password", change).await.expect(200);

    let mut database = hub.database().await;
    sqlx::raw_sql("SET xmlbinary = hex").execute(&mut database).await.unwrap();
    let everything = || sqlx::query_scalar::<_, String>("SELECT schema_to_xml('public', true, false, '')::text");
    let mut stored = everything().fetch_one(&mut database).await.unwrap();
    let reset = hub.admin(&["reset-password", "hana"]).await;
    stored += &everything().fetch_one(&mut database).await.unwrap();
    let log = hub.log();
    assert!(stored.contains("$argon2id$") && !log.contains("$argon2id$"));
    let codes = [&link, hub.admin_link.as_ref().unwrap()].map(|link| link.split_once('#').unwrap().1);
    let others = [PASSWORD, "a mistyped password", "a second password", &reset, &token, admin.session()];
    for secret in codes.into_iter().chain(others) {
        let hex: String = secret.bytes().map(|byte| format!("{byte:02X}")).collect();
        assert!(!stored.contains(secret) && !stored.contains(&hex) && !log.contains(secret), "{secret}");
    }
}
