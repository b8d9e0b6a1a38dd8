//! The JSON forms, over a socket.

use base64::{Engine, prelude::BASE64_STANDARD};
use plenum::wire::{Download, Upload};

use super::*;

#[tokio::test]
async fn files_go_through_a_socket_in_parts() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    let (socket, _) = alice.client().socket().await.unwrap();
    let (prose, binary) = ("茶".repeat(200_000), noise(600_000));
    let request = || Upload::new("general", "a");
    for (request, bytes, is_text) in [
        (request().text(&prose), prose.as_bytes(), true),
        (request().base64(BASE64_STANDARD.encode(&binary)), &binary, false),
        (request().text(" \n"), b" \n", true),
        (request().text(""), b"", true),
    ] {
        let id = socket.call(&request).await.unwrap().attachment.id;
        let (mut whole, mut next) = (Vec::new(), Some(Download::new(id).limit(100_000)));
        while let Some(request) = next {
            let part = socket.call(&request).await.unwrap();
            assert_eq!((part.offset as usize, part.text.is_some()), (whole.len(), is_text));
            whole.extend(part.text.map_or_else(|| BASE64_STANDARD.decode(part.base64.unwrap()).unwrap(), Vec::from));
            next = part.actions.first().map(|more| serde_json::from_value(more.operation().unwrap().1.into()).unwrap());
            assert_eq!(part.more, next.is_some());
        }
        assert!(whole == bytes);
    }
}

#[tokio::test]
async fn parts_are_bounded_and_bad_input_is_named() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    let id = upload(&alice, "general", "a".repeat(300_000)).await;
    let part = async |query| alice.get(&format!("/v1/attachments/{id}/range?{query}")).await;
    for (query, length) in [("", 16 << 10), ("limit=999999", 256 << 10), ("offset=299999", 1), ("offset=300000", 0)] {
        assert_eq!(part(query).await.expect(200)["text"].as_str().unwrap().len(), length);
    }
    part("offset=300001").await.expect_problem(400, "bad_input");
    part("limit=0").await.expect_problem(400, "bad_input");

    let inline = async |body| alice.post("/v1/rooms/general/attachments/inline", body).await;
    let wrapped = inline(json!({"name": "a", "text": "", "base64": "aGVs\nbG8"})).await.expect(201);
    assert_eq!(bytes_of(&alice, &id_of(&wrapped)).await, b"hello");
    inline(json!({"name": "a"})).await.expect_problem(400, "missing_field");
    inline(json!({"name": "a", "text": "a", "base64": "YQ=="})).await.expect_problem(400, "bad_input");
    inline(json!({"name": "a", "base64": "*"})).await.expect_problem(400, "bad_input");
}
