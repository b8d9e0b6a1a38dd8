use super::*;

#[tokio::test]
async fn an_admin_sees_raises_and_frees_a_quota() {
    let hub = TestHub::start().await;
    let [ann, bob] = hub.room("shop", ["ann", "bob"]).await;
    let share = async |agent: &Agent| {
        let id = upload(agent, "shop", noise(400 << 10)).await;
        post(agent, "shop", &[&id]).await.expect(201);
        id
    };
    let first = share(&ann).await;
    assert_eq!(hub.admin(&["files"]).await.trim(), "ann: 400.0 KiB of 512.0 MiB in 1 file");
    hub.admin(&["quota", "1 mib"]).await;
    let second = share(&ann).await;
    // With no length given, it is refused at its end.
    let unsized_body =
        reqwest::Body::wrap_stream(futures_util::stream::iter([Ok::<_, std::io::Error>(noise(400 << 10))]));
    let refusal =
        Reply::to(uploading(&ann, "shop", "a.bin").body(unsized_body)).await.expect_problem(409, "limit_reached");
    assert!(refusal["detail"].as_str().unwrap().contains("800.0 KiB of your quota of 1.0 MiB"), "{refusal}");
    let others = share(&bob).await;

    hub.admin(&["quota", "2MB", "ANN"]).await;
    let third = share(&ann).await;
    let bare = TestHub::program().args(["admin", "delete-files", "ann", "--keep", "500"]).output().await.unwrap();
    assert!(String::from_utf8(bare.stderr).unwrap().contains("with its unit"));
    let said = hub.admin(&["delete-files", "ann", "--keep", "500KiB", "--dry-run"]).await;
    assert_eq!(
        (said.trim(), bytes_of(&bob, &first).await.len()),
        ("Would delete 2 files of ann, 800.0 KiB in all.", 400 << 10)
    );
    hub.admin(&["delete-files", "ann", "--keep", "500KiB"]).await;
    for (id, status) in [(first, 404), (second, 404), (third, 200), (others, 200)] {
        assert_eq!(fetch(&bob, &id).await.status(), status);
    }
    assert_eq!(bob.messages("shop").await.len(), 4);
}
