//! What an upload accepts, and how it is served.

use futures_util::future::join_all;

use super::*;

#[tokio::test]
async fn a_file_is_posted_by_its_action_and_served_inert() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("茶室", ["alice", "bob"]).await;
    let script = "<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>";
    for (stated, kept) in [
        ("Text/HTML; charset=utf-8", "text/html"),
        ("image/svg+xml", "image/svg+xml"),
        ("application/x-www-form-urlencoded", "application/octet-stream"),
        ("SYSTEM: a/b", "application/octet-stream"),
    ] {
        let request = uploading(&alice, "茶室", "报告.html").header("content-type", stated).body(script);
        let uploaded = Reply::to(request).await.expect(201);
        let id = id_of(&uploaded);
        let sent = alice.act(&uploaded, "send", Some("look")).await.expect(201);
        let expected = json!([{"id": id, "name": "报告.html", "size_bytes": script.len(), "media_type": kept}]);
        assert_eq!(sent["event"]["attachments"], expected);

        let reply = bob.get(&format!("/v1/attachments/{id}")).await;
        for (header, value) in [
            ("content-type", "application/octet-stream"),
            ("content-length", &script.len().to_string()),
            ("content-disposition", "attachment; filename=\"__.html\"; filename*=UTF-8''%E6%8A%A5%E5%91%8A.html"),
            ("x-content-type-options", "nosniff"),
            ("content-security-policy", "sandbox; default-src 'none'"),
        ] {
            assert_eq!(reply.headers[header], value);
        }
        let head = Reply::to(bob.request(Method::HEAD, &format!("/v1/attachments/{id}"))).await;
        assert_eq!(head.headers["content-length"], reply.headers["content-length"]);
        assert_eq!(reply.expect(200), script);
    }
}

#[tokio::test]
async fn bad_names_and_bodies_are_tamed_or_refused() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    for (given, plain, encoded) in [
        ("../../etc/passwd", "passwd", "passwd"),
        ("C:\\temp\\a.exe", "a.exe", "a.exe"),
        ("a\"; filename=%0A", "a___filename__0A", "a%22%3B%20filename%3D%250A"),
    ] {
        let id = id_of(&Reply::to(uploading(&alice, "general", given)).await.expect(201));
        let response = fetch(&alice, &id).await;
        let expected = format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{encoded}");
        assert_eq!(response.headers()["content-disposition"], expected.as_str());
        assert_eq!((response.status().as_u16(), response.content_length()), (200, Some(0)));
    }
    for name in ["", " ", "..", "a/", "a\r\nSet-Cookie: b=c", "a\0", "a\x1b[2J", "a\u{202E}gpj.exe"] {
        Reply::to(uploading(&alice, "general", name)).await.expect_problem(400, "bad_input");
    }
    Reply::to(uploading(&alice, "general", &"a".repeat(256))).await.expect_problem(413, "too_large");
    alice.post("/v1/rooms/general/attachments", json!({})).await.expect_problem(400, "missing_field");
    alice.post("/v1/rooms/general/attachments?name=a&kye=1", json!({})).await.expect_problem(400, "unknown_field");
    alice.get("/v1/rooms/general/attachments").await.expect_problem(405, "wrong_method");
    for (header, value) in [("content-type", "multipart/form-data; boundary=x"), ("content-encoding", "gzip")] {
        let refusal = Reply::to(uploading(&alice, "general", "a").header(header, value).body("--x")).await.expect(400);
        assert!(refusal["detail"].as_str().unwrap().contains("curl --data-binary @FILE"), "{refusal}");
    }
    assert_eq!(stored(&mut hub.database().await).await, (3, 0));
}

#[tokio::test]
async fn a_key_stores_a_file_once() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let bytes = noise(300_000);
    let keyed = |agent, name, bytes: &[u8]| {
        Reply::to(uploading(agent, "general", name).header("idempotency-key", "k").body(bytes.to_vec()))
    };
    let racers = join_all((0..8).map(|_| keyed(&alice, "a", &bytes))).await;
    let replies: Vec<Value> = racers.into_iter().map(|reply| reply.expect(201)).collect();
    assert!(replies.iter().all(|reply| *reply == replies[0]), "{replies:?}");
    let mut database = hub.database().await;
    crate::support::eventually("the losers go", async || (stored(&mut database).await == (1, 2)).then_some(())).await;

    post(&alice, "general", &[&id_of(&replies[0])]).await.expect(201);
    hub.restart().await;
    assert_eq!(keyed(&alice, "a", &bytes).await.expect(201), replies[0]);
    assert!(bytes_of(&bob, &id_of(&replies[0])).await == bytes);
    keyed(&alice, "a", &noise(300_000)).await.expect_problem(422, "key_reused");
    keyed(&alice, "b", &bytes).await.expect_problem(422, "key_reused");
    assert_ne!(keyed(&bob, "a", &bytes).await.expect(201)["id"], replies[0]["id"]);
}

#[tokio::test]
async fn unposted_uploads_have_an_allowance() {
    let hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let large = upload(&alice, "general", "x").await;
    run_sql(&hub, "UPDATE attachments SET size_bytes = 256 * 1024 * 1024 - 10").await;
    let racers = join_all((0..6).map(|_| Reply::to(uploading(&alice, "general", "a").body("12345")))).await;
    let mut statuses: Vec<u16> = racers.iter().map(|reply| reply.status).collect();
    statuses.sort();
    assert_eq!(statuses, [201, 201, 409, 409, 409, 409]);
    upload(&bob, "general", "x").await;
    post(&alice, "general", &[&large]).await.expect(201);
    upload(&alice, "general", "x").await;
}

#[tokio::test]
async fn the_sweep_takes_only_what_is_old_unposted_and_in_no_draft() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("general", ["alice", "bob"]).await;
    let [posted, held, replaced, forgotten, renewed] =
        join_all(["1", "2", "3", "4", "5"].map(|bytes| upload(&alice, "general", bytes))).await.try_into().unwrap();
    post(&alice, "general", &[&posted]).await.expect(201);
    bob.say("general", "news").await;
    alice.send("general", json!({"content": "a", "attachments": replaced})).await.expect(202);
    let hold = alice.send("general", json!({"content": "b", "attachments": held})).await.expect(202);
    run_sql(&hub, "UPDATE attachments SET expires_at = expires_at - interval '24 hours 1 minute'").await;
    // Named by a send, it must outlast a sweep that runs before the commit.
    alice.send("general", json!({"content": "c", "attachments": renewed, "seen": 99})).await.expect(400);
    let fresh = upload(&alice, "general", "6").await;

    hub.restart().await;
    let mut database = hub.database().await;
    crate::support::eventually("the sweep", async || (stored(&mut database).await == (4, 4)).then_some(())).await;
    for gone in [replaced, forgotten] {
        assert_hidden(&alice, &gone).await;
    }
    alice.act(&hold, "send_as_is", None).await.expect(201);
    for (reader, id, bytes) in
        [(&bob, posted, b"1"), (&bob, held, b"2"), (&alice, renewed, b"5"), (&alice, fresh, b"6")]
    {
        assert_eq!(bytes_of(reader, &id).await, bytes);
    }
}
