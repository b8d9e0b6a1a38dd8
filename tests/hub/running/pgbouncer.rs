//! The hub behind PgBouncer.

use std::{fs, os::unix::fs::PermissionsExt};

use nix::unistd::{Uid, User};
use serde_json::json;
use tempfile::TempDir;
use tokio::process::{Child, Command};

use super::link::Link;
use crate::support::*;

struct Pooler {
    url: String,
    _process: Child,
    _directory: TempDir,
}

impl Pooler {
    /// None where PgBouncer is not installed.
    async fn start(link: &Link, settings: &str) -> Option<Self> {
        let places = std::env::var("PATH").unwrap_or_default() + ":/usr/sbin";
        let program = std::env::split_paths(&places).map(|place| place.join("pgbouncer")).find(|path| path.exists())?;
        let behind = url::Url::parse(&link.url).unwrap().port().unwrap();
        // Held until PgBouncer is about to take it.
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let address = port.local_addr().unwrap();
        let directory = tempfile::tempdir().unwrap();
        fs::set_permissions(&directory, fs::Permissions::from_mode(0o755)).unwrap();
        let file = directory.path().join("pgbouncer.ini");
        let configuration = format!(
            "[databases]\nlinked = host=127.0.0.1 port={behind} user=plenum\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
             listen_port = {}\nunix_socket_dir =\nauth_type = any\n{settings}\n",
            address.port()
        );
        fs::write(&file, configuration).unwrap();
        let mut command = Command::new(program);
        // It refuses to run as root.
        if Uid::effective().is_root() {
            command.uid(User::from_name("nobody").unwrap().unwrap().uid.as_raw());
        }
        drop(port);
        let process = command.arg("--quiet").arg(file).kill_on_drop(true).spawn().unwrap();
        eventually("PgBouncer listens", async || tokio::net::TcpStream::connect(address).await.ok()).await;
        Some(Self { url: format!("postgres://plenum@{address}/linked"), _process: process, _directory: directory })
    }
}

#[tokio::test]
async fn two_nodes_and_the_operator_s_commands_work_in_session_mode() {
    let host = TestHub::start().await;
    let link = Link::to(&host).await;
    let Some(pooler) = Pooler::start(&link, "pool_mode = session\ndefault_pool_size = 48").await else { return };
    let flags = ["--database-url", &pooler.url];
    let (mut one, mut other) = (TestHub::start_with(&flags).await, TestHub::start_with(&flags).await);
    let [alice, bob] = one.room("general", ["alice", "bob"]).await;
    let bob = bob.on(&other);
    let (woken, _) = tokio::join!(bob.get("/v1/inbox?wait=20"), alice.say("general", "@bob through the pooler"));
    assert_has(&woken.expect(200)["items"], json!([{"kind": "mention"}]));
    assert!(one.admin(&["verify"]).await.ends_with(" 0 differences"));

    let directory = tempfile::tempdir().unwrap();
    let backup = directory.path().join("backup");
    one.admin(&["backup", backup.to_str().unwrap()]).await;
    alice.say("general", "After the backup").await;
    tokio::join!(one.kill(), other.kill());
    one.admin(&["restore", "--replace", backup.to_str().unwrap()]).await;
    one.restart().await;
    assert_eq!(alice.messages("general").await, ["@bob through the pooler"]);
}

#[tokio::test]
async fn a_pooler_that_shares_sessions_is_named_as_the_cause() {
    let host = TestHub::start().await;
    let link = Link::to(&host).await;
    for settings in [
        "pool_mode = transaction",
        "pool_mode = transaction\ndefault_pool_size = 1",
        "pool_mode = transaction\nmin_pool_size = 5\nserver_round_robin = 1",
        "pool_mode = statement",
    ] {
        let Some(pooler) = Pooler::start(&link, settings).await else { return };
        for command in [&["serve", "--listen", "127.0.0.1:0"][..], &["admin", "verify"]] {
            let mut program = TestHub::program();
            let run = program.args(command).args(["--database-url", &pooler.url]).output();
            let output = tokio::time::timeout(PATIENCE, run).await.expect("it does not start").unwrap();
            let error = String::from_utf8_lossy(&output.stderr);
            assert!(!output.status.success() && error.contains("`pool_mode = session`"), "{settings}: {error}");
        }
    }
}
