//! The database goes away, fills its disk or turns read-only. The hub says so, and comes back by itself.

use std::{
    fs,
    os::unix::fs::{MetadataExt, chown},
    path::PathBuf,
    process::Command,
};

use futures_util::future::join_all;
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::json;

use super::{
    link::{Fault, Link},
    metric,
};
use crate::support::*;

#[track_caller]
fn expect_retry(reply: Reply) {
    assert_eq!(reply.headers.get("retry-after").map(|secs| secs.as_bytes()), Some(&b"1"[..]), "{reply:?}");
    reply.expect_problem(503, "unavailable");
}

async fn until_not_ready(hub: &TestHub, cause: &str) {
    let says_so = |reply: &Reply| reply.body["detail"].as_str().is_some_and(|detail| detail.contains(cause));
    expect_retry(eventually(cause, async || Some(hub.nobody().get("/readyz").await).filter(says_so)).await);
    hub.nobody().get("/healthz").await.expect(200);
    assert_eq!(metric(hub, "plenum_ready").await, Some(0.0));
}

async fn until_ready(hub: &TestHub) {
    eventually("it is ready", async || (hub.nobody().get("/readyz").await.status == 200).then_some(())).await;
}

fn postmaster(hub: &TestHub) -> Pid {
    let pid_file = fs::read_to_string(hub.data_dir().join("postgres/data/postmaster.pid")).unwrap();
    Pid::from_raw(pid_file.lines().next().unwrap().parse().unwrap())
}

#[tokio::test]
async fn a_broken_link_is_a_503_until_there_is_a_new_one() {
    let host = TestHub::start().await;
    let link = Link::to(&host).await;
    let hub = TestHub::start_with(&["--database-url", &link.url]).await;
    let [alice] = hub.room("general", ["alice"]).await;
    let faults = [Fault::Stall, Fault::Cut, Fault::CloseTowardsHub, Fault::CloseTowardsPostgres];
    for fault in faults {
        let body = json!({"content": format!("{fault:?}"), "key": format!("{fault:?}")});
        // Opens the whole pool, so that the fault meets all its connections.
        join_all((0..32).map(|_| alice.get("/v1/rooms"))).await;
        link.fault.send_replace(Some(fault));
        let (send, transaction, search, reads) = tokio::join!(
            alice.send("general", body.clone()),
            alice.post("/v1/rooms", json!({"name": "other"})),
            alice.get("/v1/search?q=word"),
            join_all((0..16).map(|_| alice.get("/v1/inbox"))),
        );
        reads.into_iter().chain([send, transaction, search]).for_each(expect_retry);
        until_not_ready(&hub, "does not answer").await;

        link.fault.send_replace(None);
        until_ready(&hub).await;
        // No dead connection is left in the pool.
        join_all((0..32).map(|_| alice.get("/v1/rooms"))).await.into_iter().for_each(|reply| drop(reply.expect(200)));
        alice.send_until_answered("general", body).await.expect(201);
    }
    assert_eq!(alice.messages("general").await, faults.map(|fault| format!("{fault:?}")));
}

/// Notes which backend commits each message, and counts the tries, which no rollback undoes.
const WATCH_COMMITS: &str = "CREATE SEQUENCE writer; CREATE SEQUENCE tries;
    CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN PERFORM setval('writer', pg_backend_pid()), nextval('tries'); RETURN NEW; END $$;
    CREATE TRIGGER a_note BEFORE INSERT ON events FOR EACH ROW EXECUTE FUNCTION note()";

async fn number(hub: &TestHub, query: &'static str) -> i32 {
    sqlx::query_scalar(query).fetch_one(&mut hub.database().await).await.unwrap()
}

#[tokio::test]
async fn a_commit_that_stalls_alone_is_made_again_once() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    hub.sql(WATCH_COMMITS).await;
    alice.say("general", "before").await;
    let writer = Pid::from_raw(number(&hub, "SELECT last_value::int FROM writer").await);
    kill(writer, Signal::SIGSTOP).unwrap();
    let sent = alice.send("general", json!({"content": "during"})).await;
    kill(writer, Signal::SIGCONT).unwrap();
    sent.expect(201);
    eventually("the stalled backend has gone", async || kill(writer, None).err()).await;
    assert_eq!(number(&hub, "SELECT count(*)::int FROM events WHERE content = 'during'").await, 1);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_killed_postmaster_is_replaced_though_a_backend_lingers() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    alice.say("general", "before").await;
    // A backend that is stopped, like one that is busy, does not notice its postmaster's death.
    let mut database = hub.database().await;
    let backend = Pid::from_raw(sqlx::query_scalar("SELECT pg_backend_pid()").fetch_one(&mut database).await.unwrap());
    kill(backend, Signal::SIGSTOP).unwrap();
    let first = postmaster(&hub);
    kill(first, Signal::SIGKILL).unwrap();

    super::until_metric(&hub, "plenum_postgres_restarts_total", 1.0).await;
    eventually("a query works", async || (alice.get("/v1/rooms").await.status == 200).then_some(())).await;
    alice.send_until_answered("general", json!({"content": "after", "key": "k"})).await.expect(201);
    assert_eq!(alice.messages("general").await, ["before", "after"]);
    assert_ne!(postmaster(&hub), first);
}

#[tokio::test]
async fn a_standby_is_not_ready_until_it_is_promoted() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    let signal_file = hub.data_dir().join("postgres/data/standby.signal");
    fs::write(&signal_file, "").unwrap();
    let owner = fs::metadata(signal_file.parent().unwrap()).unwrap();
    chown(&signal_file, Some(owner.uid()), None).unwrap();
    kill(postmaster(&hub), Signal::SIGINT).unwrap();

    until_not_ready(&hub, "read-only").await;
    let body = json!({"content": "hello", "key": "k"});
    expect_retry(alice.send("general", body.clone()).await);
    hub.sql("SELECT pg_promote()").await;
    until_ready(&hub).await;
    alice.send_until_answered("general", body).await.expect(201);
}

#[tokio::test]
async fn a_write_that_finds_the_disk_full_is_refused_at_once() {
    let hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    hub.sql(WATCH_COMMITS).await;
    hub.sql(
        "CREATE FUNCTION no_row() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
         CREATE TRIGGER no_row BEFORE INSERT ON events FOR EACH ROW EXECUTE FUNCTION no_row()",
    )
    .await;
    let body = json!({"content": "hello", "key": "k"});
    expect_retry(alice.send("general", body.clone()).await);
    // The probe finds space on this disk, so it may allow a second try, and each look at `/readyz` needs a new failure.
    assert!(number(&hub, "SELECT last_value::int FROM tries").await <= 3);
    let says_so = async || {
        expect_retry(alice.send("general", body.clone()).await);
        hub.nobody().get("/readyz").await.body["detail"].as_str()?.contains("disk is full").then_some(())
    };
    eventually("it is not ready", says_so).await;
    assert_eq!(alice.log("general").await.len(), 1);

    hub.sql("DROP FUNCTION no_row CASCADE").await;
    until_ready(&hub).await;
    alice.send("general", body).await.expect(201);
}

struct Mount(PathBuf);

impl Drop for Mount {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg("--lazy").arg(&self.0).status();
    }
}

#[tokio::test]
async fn a_disk_that_is_really_full_loses_nothing() {
    let mut hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    hub.signal(Signal::SIGINT);
    hub.exit_code().await;
    let (data, aside) = (hub.data_dir(), hub.data_dir().with_extension("aside"));
    fs::rename(&data, &aside).and_then(|()| fs::create_dir(&data)).unwrap();
    let mounted = Command::new("mount").args(["-t", "tmpfs", "-o", "size=80m", "tmpfs"]).arg(&data).output();
    if !mounted.is_ok_and(|mounted| mounted.status.success()) {
        return eprintln!("skipped: this user cannot mount a tmpfs");
    }
    let _mount = Mount(data.clone());
    assert!(Command::new("cp").arg("-Rp").arg(aside.join("postgres")).arg(&data).status().unwrap().success());
    hub.restart().await;

    let alice = Agent::new(&hub.url, "alice", alice.token.as_deref());
    let upload = alice.request(reqwest::Method::POST, "/v1/rooms/general/attachments?name=a.txt").body("text");
    assert!(text(&Reply::to(upload).await.expect_problem(409, "limit_reached")["detail"]).contains("nearly full"));
    let filler = data.join("filler");
    assert_eq!(fs::write(&filler, vec![0; 80 << 20]).unwrap_err().kind(), std::io::ErrorKind::StorageFull);
    let body = |n: usize| json!({"content": format!("{n} {}", "x".repeat(1000)), "key": n.to_string()});
    let mut sent = 0;
    let refused = loop {
        match alice.send("general", body(sent)).await {
            reply if reply.status == 201 && sent < 1000 => sent += 1,
            reply => break reply,
        }
    };
    expect_retry(refused);
    until_not_ready(&hub, "disk is full").await;

    fs::remove_file(filler).unwrap();
    until_ready(&hub).await;
    alice.send_until_answered("general", body(sent)).await.expect(201);
    assert_eq!(alice.messages("general").await.len(), sent + 1);
    hub.signal(Signal::SIGINT);
    hub.exit_code().await;
}
