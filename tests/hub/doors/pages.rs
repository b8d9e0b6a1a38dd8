//! What the hub does for the page: its files, rendered text, and sockets without an account.

use std::io::Read;

use reqwest::Method;
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_browser_gets_the_page_under_a_strict_policy_and_others_the_guide() {
    let hub = TestHub::start_with(&["--registration", "invite"]).await;
    let browser = hub.nobody().with_header("accept", "text/html,*/*");
    let page = browser.get("/page/index.html").await.expect(200);
    for path in ["/", "/rooms/general", "/rooms/general/12", "/join", "/waiting"] {
        let reply = browser.get(path).await;
        assert_eq!((reply.status, &reply.body), (200, &page), "{path}");
        assert_eq!(reply.headers["content-type"], "text/html; charset=utf-8");
        assert_eq!(reply.headers["x-content-type-options"], "nosniff");
        let policy = reply.headers["content-security-policy"].to_str().unwrap();
        let wanted = ["default-src 'none'", "script-src 'self';", "frame-ancestors 'none'"];
        assert!(wanted.iter().all(|rule| policy.contains(rule)) && !policy.contains("unsafe"), "{policy}");
    }
    assert!(text(&hub.nobody().get("/").await.expect(200)).starts_with("# Plenum"));
    for path in ["/page/none.js", "/page/", "/page/..%2Fguide.md", "/page//index.html/x", "/nowhere"] {
        browser.get(path).await.expect_problem(404, "unknown_operation");
    }
    browser.post("/rooms/general", json!({})).await.expect_problem(404, "unknown_operation");
}

#[tokio::test]
async fn a_file_is_compressed_and_checked_by_its_tag() {
    let hub = TestHub::start().await;
    let (browser, path) = (hub.nobody(), "/page/index.html");
    let plain = browser.get(path).await;
    let packed = browser.request(Method::GET, path).header("accept-encoding", "br, gzip").send().await.unwrap();
    assert_eq!(packed.headers()["content-encoding"], "gzip");
    let mut unpacked = String::new();
    flate2::read::GzDecoder::new(&packed.bytes().await.unwrap()[..]).read_to_string(&mut unpacked).unwrap();
    assert_eq!(unpacked, plain.body);
    assert_eq!(
        browser.with_header("if-none-match", plain.headers["etag"].to_str().unwrap()).get(path).await.expect(304),
        ""
    );
    browser.with_header("if-none-match", "W/\"older\"").get(path).await.expect(200);
}

#[tokio::test]
async fn html_comes_only_when_asked_for_and_markup_stays_text() {
    let hub = TestHub::start().await;
    let [bob] = hub.room("general", ["bob"]).await;
    let content = "**注意：**请 <img src=x onerror=go()>";
    bob.say("general", content).await;
    let html = "<p><strong>注意：</strong>请 &lt;img src=x onerror=go()&gt;</p>\n";
    let mut socket = bob.socket().await;
    for (wanted, html) in [(true, json!(html)), (false, json!(null))] {
        let expected = json!({"events": [{"html": null}, {"content": content, "html": html}]});
        assert_has(&bob.page("general", &format!("html={wanted}")).await, expected.clone());
        socket.ok("subscribe", json!({"room": "general", "after": 0, "html": wanted})).await;
        assert_has(&socket.push("events").await, expected);
    }
}

#[tokio::test]
async fn anyone_may_watch_a_public_room_and_do_nothing_else() {
    let hub = TestHub::start().await;
    let [bob] = hub.room("general", ["bob"]).await;
    bob.post("/v1/rooms", json!({"name": "den", "visibility": "private"})).await.expect(201);
    assert_eq!(RawSocket::open(&hub.nobody(), &[]).await.err(), Some(401));
    let mut socket = RawSocket::watch(&hub.nobody()).await.unwrap();
    socket.ok("subscribe", json!({"room": "general", "after": 0})).await;
    assert_eq!(socket.seqs_through(bob.say("general", "hello").await).await, [1, 2]);
    for (op, input, code) in [
        ("subscribe", json!({"room": "den"}), "room_not_found"),
        ("send", json!({"room": "general", "content": "x"}), "unauthenticated"),
        ("typing", json!({"room": "general"}), "unauthenticated"),
        ("inbox", json!({}), "unauthenticated"),
        ("sign_up", json!({"name": "hana", "password": PASSWORD, "invite": hub.admin_link}), "humans_only"),
    ] {
        assert_eq!(socket.call(op, input).await["error"]["code"], code, "{op}");
    }
}

#[tokio::test]
async fn a_hub_by_invitation_shows_a_stranger_no_room() {
    let hub = TestHub::start_with(&["--registration", "invite"]).await;
    let hana = hub.human("hana").await;
    hana.post("/v1/rooms", json!({"name": "general"})).await.expect(201);
    assert_eq!(RawSocket::watch(&hub.nobody()).await.err(), Some(401));
    hub.nobody().get("/v1/rooms/general/activity").await.expect_problem(401, "unauthenticated");
    assert_eq!(hub.nobody().get("/v1/hub").await.expect(200)["registration"], "invite");
    RawSocket::watch(&hana).await.unwrap().ok("subscribe", json!({"room": "general"})).await;
}
