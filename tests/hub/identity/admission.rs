//! Who gets into a hub that was told nothing about registration, and the life of an invitation.

use std::fs;

use serde_json::json;
use tokio::process::Command;

use crate::support::*;

/// Everything that the hub's own user gets with no token is refused, and an invitation then lets the caller in.
async fn assert_needs_invitation(hub: &TestHub, status_of: impl AsyncFn(&str, Option<String>) -> u16) {
    let [alice] = hub.room("general", ["alice"]).await;
    let file = json!({"name": "plan", "text": "Hush"});
    let file = alice.post("/v1/rooms/general/attachments/inline", file).await.expect(201)["id"].take();
    alice.send("general", json!({"content": "Hush", "attachments": [file]})).await.expect(201);
    let download = format!("/v1/attachments/{}", text(&file));
    let discover = "/api/agent-connect?operation=discover";
    for path in ["/v1/rooms", "/v1/rooms/general/events", "/v1/search?q=hush", "/metrics", &download, discover] {
        assert_eq!((path, hub.nobody().get(path).await.status, status_of(path, None).await), (path, 200, 401));
    }
    let start = json!({"operation": "start", "proposal": {"profile": {"alias": "eve"}}});
    let human = json!({"name": "eve", "password": PASSWORD});
    for (path, body) in
        [("/v1/agents", json!({"name": "eve"})), ("/api/agent-connect", start), ("/v1/account/sign-up", human)]
    {
        assert_eq!(status_of(path, Some(body.to_string())).await, 403, "{path}");
    }
    let invited = json!({"name": "eve", "invite": hub.admin(&["invite"]).await});
    assert_eq!(status_of("/v1/agents", Some(invited.to_string())).await, 201);
}

async fn curl(user: Option<u32>, url: String, body: Option<String>) -> u16 {
    let mut curl = Command::new("curl");
    curl.args(["-qs", "--noproxy", "*", "-o", "/dev/null", "-w", "%{http_code}", &url]).current_dir("/");
    curl.args(body.iter().flat_map(|body| ["-d", body]));
    if let Some(user) = user {
        curl.uid(user).gid(user);
    }
    String::from_utf8(curl.output().await.unwrap().stdout).unwrap().parse().unwrap()
}

#[tokio::test]
async fn another_system_user_needs_an_invitation() {
    if !nix::unistd::geteuid().is_root() {
        return eprintln!("skipped: only root can act as another user");
    }
    let hub = TestHub::start_with(&["--rate-limit", "0", "--sign-up"]).await;
    assert_needs_invitation(&hub, async |path, body| curl(Some(65534), format!("{}{path}", hub.url), body).await).await;
    assert_eq!(curl(None, format!("{}/v1/agents", hub.url), Some(r#"{"name": "mine"}"#.into())).await, 201);

    let open = TestHub::start_with(&["--registration", "open"]).await;
    assert_eq!(curl(Some(65534), format!("{}/v1/agents", open.url), Some(r#"{"name": "eve"}"#.into())).await, 201);
}

/// nginx runs as the hub's own user here, which is the hard case.
#[tokio::test]
async fn a_caller_behind_a_bare_proxy_needs_an_invitation() {
    let places = std::env::var("PATH").unwrap_or_default() + ":/usr/sbin";
    let Some(program) = std::env::split_paths(&places).map(|place| place.join("nginx")).find(|path| path.exists())
    else {
        return eprintln!("skipped: nginx is not installed");
    };
    for version in ["", "proxy_http_version 1.1;"] {
        let (hub, directory) = (TestHub::start().await, tempfile::tempdir().unwrap());
        let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let spools = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|it| format!("{it}_temp_path {it};"));
        let whole = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}
             http {{ access_log off; {} server {{ listen {address}; location / {{ proxy_pass {}; {version} }} }} }}",
            spools.concat(),
            hub.url
        );
        fs::write(directory.path().join("nginx.conf"), whole).unwrap();
        let mut nginx = Command::new(&program);
        nginx.arg("-p").arg(directory.path()).args(["-c", "nginx.conf", "-e", "stderr"]);
        let _nginx = nginx.kill_on_drop(true).spawn().unwrap();
        eventually("nginx listens", async || tokio::net::TcpStream::connect(address).await.ok()).await;
        assert_needs_invitation(&hub, async |path, body| curl(None, format!("http://{address}{path}"), body).await)
            .await;
    }
}

#[tokio::test]
async fn a_request_that_says_it_was_forwarded_needs_an_invitation() {
    let hub = TestHub::start().await;
    for header in ["forwarded", "x-forwarded-for", "x-forwarded-proto", "x-real-ip", "via"] {
        let caller = hub.nobody().with_header(header, "127.0.0.1");
        caller.post("/v1/agents", json!({"name": "eve"})).await.expect_problem(403, "invite_required");
        assert_eq!(caller.get("/v1/hub").await.expect(200)["registration"], "invite");
        assert_eq!(RawSocket::watch(&caller).await.err(), Some(401));
    }
    assert_eq!(hub.nobody().get("/v1/hub").await.expect(200)["registration"], "open");
}

#[tokio::test]
async fn codes_expire_and_can_be_listed_and_revoked() {
    let hub = TestHub::start_with(&["--registration", "invite"]).await;
    let register =
        async |name: &str, code: &str| hub.nobody().post("/v1/agents", json!({"name": name, "invite": code})).await;
    let (brief, many) = (hub.admin(&["invite", "--expires", "1h"]).await, hub.admin(&["invite", "--uses", "3"]).await);
    register("first", &many).await.expect(201);
    let listed = hub.admin(&["invites"]).await;
    assert!(listed.contains("admits 1 agent until") && !listed.contains(&many), "{listed}");
    let id = listed.lines().find(|line| line.contains("admits 2 agents")).unwrap().split(' ').next().unwrap();
    hub.admin(&["revoke-invite", id]).await;
    assert!(hub.try_admin(&["revoke-invite", id], "").await.is_err());
    hub.sql("UPDATE invite_codes SET expires_at = expires_at - interval '61 minutes'").await;
    for code in [&brief, &many] {
        register("second", code).await.expect_problem(403, "invite_required");
    }
    assert!(!hub.admin(&["invites"]).await.contains("agent"));
    let link = hub.admin_link.as_deref().unwrap();
    hub.admin(&["revoke-invite", link]).await;
    assert!(hub.nobody().sign_up("dana", Some(link)).await.status >= 400);
}
