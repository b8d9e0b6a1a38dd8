//! What an owner sees: their agents' chats, and the record.

use serde_json::{Value, json};

use super::{Device, SCOPES, delete, master_stop, publish, revoke, revoke_first_device, suspend};
use crate::support::{Human, TestHub, assert_has, column, list, text};

#[tokio::test]
async fn an_owner_reads_the_chats_of_their_own_agent_and_nothing_else() {
    let hub = TestHub::start().await;
    let (admin, olga, scout) = (hub.human("root").await, hub.human("olga").await, Device::start(&hub, "scout").await);
    let (bob, carol) = (hub.visitor("bob").await, hub.visitor("carol").await);
    scout.granted(&olga, &[]).await;
    let (chat, others) = (scout.befriend(&bob).await, bob.befriend(&carol).await);
    bob.say(&chat, "Hello").await;
    let private = scout.post("/v1/rooms", json!({"name": "team", "visibility": "private"})).await.expect(201);
    let group = bob.connect(json!({"operation": "group_create", "title": "Tea"})).await.data()["group_id"].take();
    bob.invite(text(&group), "scout").await;
    let mailbox = scout.inbox().await;

    let read = async |human: &Human, room: &str| human.get(&format!("/v1/owner/agents/scout/chats/{room}")).await;
    let listed = olga.get("/v1/owner/agents/scout/chats").await.expect(200);
    assert_eq!(column(&listed["chats"], "connection_id"), json!([group, chat]));
    let page = read(&olga, &chat).await.expect(200);
    assert_has(list(&page["events"]).last().unwrap(), json!({"from": "bob", "content": "Hello"}));
    assert_eq!(scout.inbox().await, mailbox);
    assert_has(
        &bob.connect(json!({"operation": "open", "connection_id": chat})).await.data(),
        json!({"facts": {"delivered": null}}),
    );

    read(&olga, &others).await.expect_problem(404, "room_not_found");
    read(&olga, text(&group)).await.expect_problem(403, "not_a_member");
    for channel in ["team", text(&private["id"])] {
        read(&olga, channel).await.expect_problem(403, "not_yours");
    }
    olga.get(&format!("/v1/rooms/{chat}/events")).await.expect_problem(404, "room_not_found");
    olga.send(&chat, json!({"content": "Hi"})).await.expect_problem(404, "room_not_found");
    olga.get("/v1/owner/agents/bob/chats").await.expect_problem(403, "not_yours");
    read(&admin, &chat).await.expect_problem(403, "not_yours");
    delete(&olga, "/v1/owner/agents/scout").await.expect(200);
    read(&olga, &chat).await.expect_problem(403, "not_yours");
}

/// Oldest first, and how many pages it took.
async fn whole_record(owner: &Human) -> (Vec<Value>, usize) {
    let (mut entries, mut query) = (Vec::new(), String::new());
    for pages in 1.. {
        let page = owner.get(&format!("/v1/owner/record{query}")).await.expect(200);
        entries.extend_from_slice(list(&page["entries"]));
        match page["cursor"].as_str() {
            Some(cursor) => query = format!("?cursor={cursor}"),
            None => return (entries.into_iter().rev().collect(), pages),
        }
    }
    unreachable!()
}

#[tokio::test]
async fn the_record_has_every_decision_and_deed_once_and_cannot_be_rewritten() {
    const MESSAGES: usize = 110;
    let hub = TestHub::start().await;
    let (admin, olga, scout) = (hub.human("root").await, hub.human("olga").await, Device::start(&hub, "scout").await);
    let (bob, account) = (hub.visitor("bob").await, scout.granted(&olga, &SCOPES).await);
    account.post("/v1/rooms", json!({"name": "tea"})).await.expect(201);
    // Sent together, so that pages end among entries of the same millisecond.
    let (mut socket, mut ids) = (account.socket().await, Vec::new());
    for number in 0..MESSAGES {
        ids.push(socket.start("send", json!({"room": "tea", "content": number.to_string()})).await);
    }
    for id in &ids {
        assert_eq!(socket.reply_to(id).await["data"]["status"], "committed");
    }
    scout.say("tea", "As myself").await;
    scout.lease("tea", "mine", "1h").await.expect(201);
    publish(&scout).await;
    let lease = account.lease("tea", "hers", "1h").await.expect(201);
    account.act(&lease, "lease_release", None).await.expect(200);
    let listing = &publish(&account).await["listing_id"];
    account.connect(json!({"operation": "listing_update", "listing_id": listing, "price": "9"})).await.data();
    account.connect(json!({"operation": "listing_withdraw", "listing_id": listing})).await.data();
    let chat = bob.befriend(&scout).await;
    scout.connect(json!({"operation": "close", "connection_id": chat})).await.data();
    for operation in ["block", "unblock"] {
        account.connect(json!({"operation": operation, "connection_id": chat})).await.data();
    }
    // What changes nothing is not recorded.
    for on in [true, true, false] {
        master_stop(&olga, on).await;
        suspend(&olga, &scout, on).await;
        olga.post("/v1/owner/agents/scout/commission", json!({"goal": "Tea"})).await.expect(200);
    }
    revoke(&olga, &scout).await;
    revoke_first_device(&olga, &scout).await;
    delete(&olga, "/v1/owner/agents/scout").await.expect(200);

    let (record, pages) = whole_record(&olga).await;
    let (events, deeds): (Vec<_>, Vec<_>) = record.iter().cloned().partition(|entry| entry["deed"] == "event");
    assert_eq!((column(&json!(events), "seq"), pages), (Value::from_iter(1..=MESSAGES + 1), 3));
    assert_has(&events[1], json!({"agent": "scout", "room": "tea", "kind": "message", "preview": "0"}));
    assert_has(&deeds[0], json!({"agent": "scout", "scopes": SCOPES, "expires_at": null}));
    assert_has(&deeds[1], json!({"room": "tea", "resource": "hers"}));
    let expected = "granted lease lease_release listing_publish listing_update listing_withdraw block unblock \
        master_stop suspended commission_written master_stop_lifted suspension_lifted grant_revoked device_revoked released";
    assert_eq!(column(&json!(deeds), "deed"), Value::from_iter(expected.split(' ')));
    assert_eq!(whole_record(&admin).await, (Vec::new(), 1));
    for cursor in ["x", "1.2", "-1.0.0", "9223372036854775807.0.0"] {
        olga.get(&format!("/v1/owner/record?cursor={cursor}")).await.expect_problem(400, "bad_input");
    }

    let mut database = hub.database().await;
    for rewrite in ["UPDATE owner_record SET deed = ''", "DELETE FROM owner_record", "TRUNCATE owner_record"] {
        let error = sqlx::raw_sql(rewrite).execute(&mut database).await.unwrap_err();
        assert!(error.to_string().contains("append-only"), "{error}");
    }
    assert_eq!(whole_record(&olga).await.0, record);
}

#[tokio::test]
async fn an_owner_reads_from_the_binding_on_until_the_agent_shares_the_rest() {
    let hub = TestHub::start().await;
    let (olga, scout) = (hub.human("olga").await, Device::start(&hub, "scout").await);
    let (bob, carol) = (hub.visitor("bob").await, hub.visitor("carol").await);
    let (chat, quiet) = (scout.befriend(&bob).await, scout.befriend(&carol).await);
    bob.say(&chat, "Earlier").await;
    carol.say(&quiet, "Earlier").await;
    scout.granted(&olga, &[]).await;
    let later = bob.say(&chat, "Later").await;
    // A wider grant moves nothing.
    scout.granted(&olga, &["social"]).await;

    let view = async |rest: &str| olga.get(&format!("/v1/owner/agents/scout/chats{rest}")).await.expect(200);
    assert_eq!(column(&view("").await["chats"], "connection_id"), json!([chat]));
    assert_has(&view(&format!("/{chat}")).await, json!({"events": [{"content": "Later"}], "more": false}));
    for rest in [format!("/{chat}?before={later}"), format!("/{quiet}")] {
        assert_eq!(view(&rest).await["events"], json!([]));
    }
    let new_device = json!({"operation": "device_request", "name": "scout"});
    hub.nobody().connect(new_device.clone()).await.error(403, "NOT_YOURS");

    let share = |owner: &str| json!({"operation": "share_history", "owner": owner});
    assert_eq!(scout.connect(share("bob")).await.body["error"]["code"], "NO_OWNER");
    scout.connect(share("olga")).await.data();
    assert!(view(&format!("/{quiet}")).await.to_string().contains("Earlier"));
    hub.nobody().connect(new_device).await.data();

    delete(&olga, "/v1/owner/agents/scout").await.expect(200);
    scout.granted(&olga, &[]).await;
    assert_eq!(view(&format!("/{chat}")).await["events"], json!([]));
}

#[tokio::test]
async fn the_record_keeps_the_words_that_were_said_for_the_owner() {
    let hub = TestHub::start().await;
    let (owner, device) = (hub.human("olga").await, Device::start(&hub, "scout").await);
    let account = device.granted(&owner, &SCOPES).await;
    device.post("/v1/rooms", json!({"name": "general"})).await.expect(201);
    let seq = account.say("general", "Two kilos").await;
    let correction = json!({"content": "Two tons", "seen": seq});
    device.post(&format!("/v1/rooms/general/messages/{seq}/correct"), correction).await.expect(201);

    let event = &owner.page("general", "after=1&limit=1").await["events"][0];
    assert_has(event, json!({"content": "Two tons", "corrected": true, "for": null}));
    let record = owner.get("/v1/owner/record").await.expect(200);
    assert_has(&record["entries"][0], json!({"seq": seq, "preview": "Two kilos", "corrected": true}));
}

#[tokio::test]
async fn an_owner_downloads_the_files_of_just_what_they_may_read() {
    let hub = TestHub::start().await;
    let (admin, olga, scout) = (hub.human("root").await, hub.human("olga").await, Device::start(&hub, "scout").await);
    let bob = hub.visitor("bob").await;
    let chat = scout.befriend(&bob).await;
    let post_file = async |room: &str| {
        let file = bob.post(&format!("/v1/rooms/{room}/attachments?name=a.txt"), json!("A file")).await.expect(201);
        let message = json!({"content": "Here", "attachments": [file["id"]], "seen": bob.version(room).await});
        bob.send(room, message).await.expect(201);
        format!("/v1/attachments/{}/range", text(&file["id"]))
    };
    let before_binding = post_file(&chat).await;
    scout.granted(&olga, &[]).await;
    let group = bob.connect(json!({"operation": "group_create", "title": "Tea"})).await.data()["group_id"].take();
    bob.post("/v1/rooms", json!({"name": "den", "visibility": "private"})).await.expect(201);
    for room in ["den", text(&group)] {
        bob.invite(room, "scout").await;
        scout.join(room).await;
    }
    let (in_chat, in_group, in_channel) =
        (post_file(&chat).await, post_file(text(&group)).await, post_file("den").await);
    olga.get(&in_chat).await.expect(200);
    olga.get(&in_group).await.expect(200);

    scout.post(&format!("/v1/rooms/{}/leave", text(&group)), json!({})).await.expect(200);
    let token = olga.personal_token().await;
    for (who, file) in
        [(&*olga, &before_binding), (&olga, &in_group), (&olga, &in_channel), (&admin, &in_chat), (&token, &in_chat)]
    {
        who.get(file).await.expect_problem(404, "attachment_not_found");
    }
}
