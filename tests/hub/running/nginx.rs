//! The hub behind nginx with TLS, configured by the file in `docs/deploy`.

use std::{fs, net::IpAddr, path::PathBuf};

use reqwest::Method;
use serde_json::json;
use tempfile::TempDir;
use tokio::process::{Child, Command};

use super::{Watcher, a2a_call, mcp_call, read_until};
use crate::support::*;

const SITE: &str = include_str!("../../../docs/deploy/nginx.conf");
const MAX_FILE_BYTES: usize = 25 << 20;

struct Proxied {
    url: String,
    _nginx: Child,
    directory: TempDir,
    hub: TestHub,
}

impl Proxied {
    /// None where nginx is not installed.
    async fn start() -> Option<Self> {
        let places = std::env::var("PATH").unwrap_or_default() + ":/usr/sbin";
        let program = std::env::split_paths(&places).map(|place| place.join("nginx")).find(|path| path.exists())?;
        // Held until nginx is about to take it.
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let address = port.local_addr().unwrap();
        let url = format!("https://localhost:{}", address.port());
        let hub =
            TestHub::start_with(&["--registration", "open", "--public-url", &url, "--trusted-proxy", "127.0.0.1"])
                .await;

        let directory = tempfile::tempdir().unwrap();
        let here = directory.path().to_str().unwrap();
        let certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost \
            -addext subjectAltName=DNS:localhost -addext basicConstraints=critical,CA:FALSE \
            -keyout privkey.pem -out fullchain.pem";
        let made = Command::new("openssl").args(certify.split(' ')).current_dir(here).output().await.unwrap();
        assert!(made.status.success(), "{made:?}");
        let site = SITE
            .replace("127.0.0.1:7420", hub.url.trim_start_matches("http://"))
            .replace("listen 443", &format!("listen {address}"))
            .replace("/etc/ssl/plenum", here)
            .replace("/var/log/nginx", here);
        assert!(!site.contains(":7420;") && site.contains(&format!("listen {address} ssl")));
        let spools = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|it| format!("{it}_temp_path {it};"));
        // The one second stands in for the default of sixty, which the site must override.
        let whole = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}
             http {{ access_log off; proxy_read_timeout 1s; {} {site} }}",
            spools.concat()
        );
        fs::write(directory.path().join("nginx.conf"), whole).unwrap();
        drop(port);
        let nginx =
            Command::new(program).args(["-p", here, "-c", "nginx.conf", "-e", "stderr"]).kill_on_drop(true).spawn();
        eventually("nginx listens", async || tokio::net::TcpStream::connect(address).await.ok()).await;
        Some(Self { url, _nginx: nginx.unwrap(), directory, hub })
    }

    fn certificate(&self) -> PathBuf {
        self.directory.path().join("fullchain.pem")
    }

    /// The same caller, through nginx, from an address of its own.
    fn reach(&self, agent: &Agent, from: [u8; 4]) -> Agent {
        let certificate = reqwest::Certificate::from_pem(&fs::read(self.certificate()).unwrap()).unwrap();
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([certificate]).timeout(PATIENCE);
        agent.by_way_of(&self.url, http.local_address(IpAddr::from(from)).build().unwrap())
    }
}

// Only Linux gives its loopback more than one address.
#[cfg_attr(not(target_os = "linux"), ignore)]
#[tokio::test]
async fn every_door_works_through_it() {
    let Some(front) = Proxied::start().await else { return eprintln!("skipped: nginx is not installed") };
    let direct = front.hub.room("general", ["alice", "bob"]).await;
    let [alice, bob] = direct.each_ref().map(|agent| front.reach(agent, [127, 0, 0, 2]));
    tokio::join!(waits_and_streams(&front, &alice, &bob), files(&alice), the_cookie(&front), addresses(&front));

    alice.get("/metrics").await.expect_problem(403, "not_yours");
    let searched = alice.get("/v1/search?q=hushed").await;
    let id = searched.headers["x-request-id"].to_str().unwrap();
    let log =
        async || fs::read_to_string(front.directory.path().join("plenum.log")).ok().filter(|log| log.contains(id));
    assert!(!eventually("nginx logs the request's id", log).await.contains("hushed"));
}

async fn waits_and_streams(front: &Proxied, alice: &Agent, bob: &Agent) {
    let home = tempfile::tempdir().unwrap();
    let mut untrusting = TestHub::program();
    untrusting.args(["rooms", "--json", "--hub", &alice.url]).env("PLENUM_HOME", home.path());
    let refused = String::from_utf8(untrusting.output().await.unwrap().stdout).unwrap();
    assert!(refused.contains(r#""code":"untrusted_certificate""#), "{refused}");

    let mut program = TestHub::program();
    program.env("SSL_CERT_FILE", front.certificate());
    let mut watcher = Watcher::start(program, &front.url, bob);
    watcher.until("bob").await;

    let (waited, mcp) = tokio::join!(bob.get("/v1/inbox?wait=2"), mcp_call(bob, "inbox", json!({"wait": 50})).send());
    waited.expect(200);
    let mut mcp = mcp.unwrap();
    read_until(&mut mcp, "notifications/progress").await;
    alice.say("general", "@bob through the proxy").await;
    read_until(&mut mcp, "through the proxy").await;
    watcher.until("through the proxy").await;

    alice.befriend(bob).await;
    let mut stream = a2a_call(alice, "bob", "SendStreamingMessage").send().await.unwrap();
    read_until(&mut stream, "TASK_STATE_WORKING").await;
    let seen = bob.version("chat:alice:bob").await;
    bob.step(&bob.asks("state=owed").await[0], "answer", json!({"content": "Booked", "seen": seen})).await.expect(201);
    read_until(&mut stream, "TASK_STATE_COMPLETED").await;
}

async fn files(alice: &Agent) {
    let upload = |bytes| alice.request(Method::POST, "/v1/rooms/general/attachments?name=big").body(vec![7; bytes]);
    let uploaded = Reply::to(upload(MAX_FILE_BYTES)).await.expect(201);
    let path = format!("/v1/attachments/{}", text(&uploaded["id"]));
    let downloaded = alice.request(Method::GET, &path).send().await.unwrap().bytes().await.unwrap();
    assert!(downloaded == vec![7; MAX_FILE_BYTES], "{} bytes", downloaded.len());
    Reply::to(upload(MAX_FILE_BYTES + 1)).await.expect_problem(413, "too_large");
}

async fn the_cookie(front: &Proxied) {
    let browser = front.reach(&front.hub.nobody(), [127, 0, 0, 2]).with_header("origin", &front.url);
    let link = front.hub.admin_link.as_deref().unwrap();
    assert!(link.starts_with(&front.url), "{link}");
    let signed_up = browser.sign_up("hana", Some(link)).await;
    let cookie = signed_up.headers["set-cookie"].to_str().unwrap();
    assert!(cookie.contains("; Secure"), "{cookie}");
    let hana = browser.with_header("cookie", cookie.split(';').next().unwrap());
    hana.post("/v1/rooms", json!({"name": "hers"})).await.expect(201);
    hana.with_header("origin", "https://page.example").get("/v1/me").await.expect_problem(403, "foreign_origin");
}

/// An address may `start` sixty times an hour, whatever it says of itself.
async fn addresses(front: &Proxied) {
    let [one, other] = [3, 4].map(|host| front.reach(&front.hub.nobody(), [127, 0, 0, host]));
    let start = |n: u8| json!({"operation": "start", "proposal": {"profile": {"alias": format!("visitor {n}")}}});
    for n in 0..=60 {
        let posing = one.with_header("x-forwarded-for", &format!("192.0.2.{n}"));
        posing.connect(start(n)).await.expect(if n < 60 { 200 } else { 429 });
    }
    other.connect(start(61)).await.expect(200);
}
