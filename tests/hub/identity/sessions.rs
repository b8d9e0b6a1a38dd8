//! A human's cookie and tokens: what they are good for, and how they end.

use reqwest::Method;
use serde_json::{Value, json};
use tokio::task::JoinHandle;

use crate::support::*;

async fn another_browser(hub: &TestHub, name: &str) -> Human {
    Human::from(hub, hub.nobody().sign_in(name, PASSWORD).await)
}

fn cookie_attributes(reply: &Reply) -> Vec<&str> {
    let mut attributes = Vec::from_iter(reply.headers["set-cookie"].to_str().unwrap().split("; ").skip(1));
    attributes.sort_unstable();
    attributes
}

/// A socket and a wait that one credential has open.
struct Open {
    caller: Agent,
    socket: RawSocket,
    wait: JoinHandle<Reply>,
}

impl Open {
    async fn by(caller: &Agent) -> Self {
        let waiter = caller.clone();
        let wait = tokio::spawn(async move { waiter.get("/v1/inbox?wait=300").await });
        let mut socket = caller.socket().await;
        socket.ok("me", json!({})).await;
        Self { caller: caller.clone(), socket, wait }
    }

    async fn assert_ended(mut self) {
        assert_eq!(self.socket.close_code().await, 4401);
        self.wait.await.unwrap().expect_problem(401, "unauthenticated");
        self.caller.get("/v1/me").await.expect_problem(401, "unauthenticated");
    }

    async fn assert_alive(&mut self) {
        self.socket.ok("me", json!({})).await;
        assert!(!self.wait.is_finished());
    }
}

#[tokio::test]
async fn the_cookie_is_hidden_from_scripts_and_secure_behind_tls() {
    const PLAIN: [&str; 4] = ["HttpOnly", "Max-Age=2592000", "Path=/", "SameSite=Lax"];
    for (flags, behind_proxy, direct) in [
        (&[][..], false, false),
        (&["--trusted-proxy", "127.0.0.1"], true, false),
        (&["--public-url", "https://hub.example"], true, true),
    ] {
        let hub = TestHub::start_with(flags).await;
        let link = hub.human("hana").await.invitation_link().await;
        assert!(link.starts_with(if direct { "https://hub.example/join#" } else { &hub.url }), "{link}");
        for (browser, is_secure) in [
            (hub.nobody(), direct),
            (hub.nobody().with_header("x-forwarded-proto", "https"), behind_proxy),
            (hub.nobody().with_header("origin", &hub.url.replace("http:", "https:")), true),
        ] {
            let reply = browser.sign_in("hana", PASSWORD).await;
            let expected = Vec::from_iter(PLAIN.into_iter().chain(is_secure.then_some("Secure")));
            assert_eq!(cookie_attributes(&reply), expected, "{flags:?} {:?}", browser.headers);
            assert_eq!(reply.body, json!({"name": "hana", "kind": "human", "admin": true}));
        }
    }
}

#[tokio::test]
async fn another_site_cannot_use_the_cookie() {
    let hub = TestHub::start().await;
    let [bob] = hub.room("general", ["bob"]).await;
    let hana = hub.human_in("general", "hana").await;
    let message = || json!({"content": "forged"});
    for origin in ["https://other.example", "http://127.0.0.1:1", "null"] {
        let foreign = hana.with_header("origin", origin);
        foreign.send("general", message()).await.expect_problem(403, "foreign_origin");
        foreign.sign_in("hana", PASSWORD).await.expect_problem(403, "foreign_origin");
        assert_eq!(RawSocket::open(&foreign, &[]).await.err(), Some(403));
    }
    let mut unnamed = Agent::clone(&hana);
    unnamed.headers.remove("origin");
    unnamed.get("/v1/me").await.expect(200);
    unnamed.send("general", message()).await.expect_problem(401, "unauthenticated");
    assert_eq!(RawSocket::open(&unnamed, &[]).await.err(), Some(401));
    for (site, status) in [("cross-site", 401), ("same-site", 401), ("same-origin", 200), ("none", 200)] {
        unnamed.with_header("sec-fetch-site", site).get("/v1/me").await.expect(status);
    }
    assert_eq!(bob.messages("general").await, [""; 0]);
}

#[tokio::test]
async fn signing_out_ends_that_session_alone() {
    let hub = TestHub::start().await;
    let hana = hub.human("hana").await;
    let (here, mut elsewhere) = (Open::by(&hana).await, Open::by(&*another_browser(&hub, "hana").await).await);
    let reply = hana.post("/v1/account/sign-out", json!({})).await;
    assert!(cookie_attributes(&reply).contains(&"Max-Age=0"), "{reply:?}");
    // A browser that keeps the cookie is nobody, and can sign in again.
    assert_has(&hana.get("/v1/hub").await.expect(200), json!({"me": null}));
    hana.sign_in("hana", PASSWORD).await.expect(200);
    here.assert_ended().await;
    elsewhere.assert_alive().await;
}

#[tokio::test]
async fn a_wait_that_is_under_way_ends_with_its_session() {
    let hub = TestHub::start().await;
    let [bob] = hub.room("general", ["bob"]).await;
    let hana = hub.human_in("general", "hana").await;
    let sign_out = async {
        let is_waiting = async || bob.get("/v1/rooms/general/members").await.body["members"][1]["connected"] == true;
        eventually("the wait", async || is_waiting().await.then_some(())).await;
        hana.post("/v1/account/sign-out", json!({})).await.expect(200);
    };
    tokio::join!(hana.get("/v1/inbox?wait=300"), sign_out).0.expect_problem(401, "unauthenticated");
}

#[tokio::test]
async fn a_session_expires_under_an_open_socket() {
    let hub = TestHub::start().await;
    let open = Open::by(&*hub.human("hana").await).await;
    hub.sql("UPDATE tokens SET expires_at = now() + interval '1 second'").await;
    open.assert_ended().await;
}

#[tokio::test]
async fn a_new_password_ends_other_sessions_and_a_reset_ends_all() {
    let hub = TestHub::start().await;
    let (hana, nobody) = (hub.human("hana").await, hub.nobody());
    let mut bystander = Open::by(&*hub.human("ivan").await).await;
    let (mut here, mut token) = (Open::by(&hana).await, Open::by(&hana.personal_token().await).await);
    let elsewhere = Open::by(&*another_browser(&hub, "hana").await).await;

    let change =
        async |current| hana.post("/v1/account/password", json!({"current": current, "password": "café olé"})).await;
    change("not the password").await.expect_problem(401, "wrong_password");
    change(PASSWORD).await.expect(200);
    elsewhere.assert_ended().await;
    here.assert_alive().await;
    token.assert_alive().await;
    nobody.sign_in("hana", PASSWORD).await.expect(401);
    nobody.sign_in("hana", "cafe\u{301} ole\u{301}").await.expect(200);

    let password = hub.admin(&["reset-password", "HANA"]).await;
    here.assert_ended().await;
    token.assert_ended().await;
    bystander.assert_alive().await;
    nobody.sign_in("hana", "café olé").await.expect(401);
    nobody.sign_in("hana", &password).await.expect(200);
}

#[tokio::test]
async fn a_sign_in_that_a_new_password_overtakes_starts_no_session() {
    let hub = TestHub::start().await;
    hub.human("hana").await;
    // The password changes just after a try is counted.
    hub.sql(
        "CREATE FUNCTION overtake() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NEW.password = 'new'; RETURN NEW; END$$;
         CREATE TRIGGER overtake BEFORE UPDATE ON humans FOR EACH ROW EXECUTE FUNCTION overtake()",
    )
    .await;
    hub.nobody().sign_in("hana", PASSWORD).await.expect_problem(401, "wrong_password");
}

#[tokio::test]
async fn a_personal_token_speaks_as_the_human_but_cannot_manage_the_account() {
    let hub = TestHub::start().await;
    hub.room("general", ["bob"]).await;
    let (hana, ivan) = (hub.human_in("general", "hana").await, hub.human("ivan").await);
    let token = hana.personal_token().await;
    let sent = token.send("general", json!({"content": "hello"})).await.expect(201);
    assert_has(&sent["event"], json!({"from": "hana", "from_kind": "human"}));
    for path in ["tokens", "invitations", "password", "sign-out"] {
        token.post(&format!("/v1/account/{path}"), json!({})).await.expect_problem(403, "humans_only");
    }

    let listed = hana.get("/v1/account/tokens").await.expect(200);
    assert_has(&listed, json!({"tokens": [{"label": "laptop", "token": null}]}));
    let path = format!("/v1/account/tokens/{}", listed["tokens"][0]["id"]);
    let revoke = async |human: &Human| -> Value { Reply::to(human.request(Method::DELETE, &path)).await.expect(200) };
    let mut open = Open::by(&token).await;
    revoke(&ivan).await;
    open.assert_alive().await;
    assert_eq!(revoke(&hana).await, json!({"tokens": []}));
    token.get("/v1/me").await.expect(401);
    open.assert_ended().await;
}
