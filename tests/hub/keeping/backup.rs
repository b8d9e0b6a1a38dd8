//! The backup file, and what a restore refuses.

use std::{
    fs,
    io::{Read, Write},
    os::unix::fs::PermissionsExt,
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};

use super::*;

fn edited(backup: &str, from: &str, to: &str) -> Vec<u8> {
    let mut sql = String::new();
    GzDecoder::new(fs::File::open(backup).unwrap()).read_to_string(&mut sql).unwrap();
    assert!(sql.contains(from), "{from}");
    let mut file = GzEncoder::new(Vec::new(), Compression::fast());
    file.write_all(sql.replacen(from, to, 1).as_bytes()).unwrap();
    file.finish().unwrap()
}

#[tokio::test]
async fn a_restore_that_is_refused_or_fails_loses_nothing() {
    let mut hub = TestHub::start().await;
    let [alice] = hub.room("general", ["alice"]).await;
    let (backup, bad) = (hub.back_up().await, hub.scratch("bad"));
    let whole = fs::read(&backup).unwrap();
    assert_eq!(fs::metadata(&backup).unwrap().permissions().mode() & 0o777, 0o600);
    alice.say("general", "after the backup").await;
    assert_refused(hub.try_admin(&["backup", &backup], "").await, "exists already");
    assert_eq!(fs::read(&backup).unwrap(), whole);
    assert_refused(hub.try_admin(&["restore", &backup, "--replace"], "").await, "stop every hub");

    hub.shut_down();
    assert_refused(hub.try_admin(&["restore", &backup], "").await, "--replace");
    let mut flipped = whole.clone();
    flipped[whole.len() - 6] ^= 1;
    for (bytes, words) in [
        (Vec::new(), "is not a file that"),
        (b"DROP TABLE events;".to_vec(), "is not a file that"),
        (edited(&backup, "-- Plenum backup", "-- Another dump"), "is not a file that"),
        (whole[..whole.len() * 3 / 4].to_vec(), "cut short or damaged"),
        (whole[..whole.len() - 1].to_vec(), "cut short or damaged"),
        (flipped, "cut short or damaged"),
        (edited(&backup, "backup, schema ", "backup, schema 99"), "Upgrade plenum"),
        // These fail only once the old tables are gone: at the very end, and among the rows.
        (edited(&backup, "-- PostgreSQL database dump complete", "SELECT 1 / 0;"), "nothing was changed"),
        (edited(&backup, " FROM stdin;\n", " FROM stdin;\nno row\n"), "nothing was changed"),
    ] {
        fs::write(&bad, bytes).unwrap();
        assert_refused(hub.try_admin(&["restore", &bad, "--replace"], "").await, words);
    }
    hub.restart().await;
    assert_eq!(afresh(&hub, [&alice])[0].messages("general").await, ["after the backup"]);
}

#[tokio::test]
async fn a_stopped_hub_moves_to_an_outside_database_and_from_there_to_a_new_directory() {
    let mut old = TestHub::start().await;
    let [alice] = old.room("general", ["alice"]).await;
    let awkward = "\\.\nCOPY x FROM stdin;\n\t'\\restrict 泡茶\r\n";
    alice.say("general", awkward).await;
    let log = alice.log("general").await;
    old.shut_down();
    let backup = old.back_up().await;

    let host = TestHub::start().await;
    host.sql("CREATE ROLE tenant LOGIN").await;
    host.sql("CREATE DATABASE given OWNER tenant").await;
    host.sql("CREATE DATABASE taken").await;
    let url_of = async |name: &str| host.admin(&["database-url"]).await.replace("///postgres?", &format!("///{name}?"));
    let (given, taken) = (url_of("given").await.replace("user=plenum", "user=tenant"), url_of("taken").await);
    let mut other = <sqlx::PgConnection as sqlx::Connection>::connect(&taken).await.unwrap();
    sqlx::raw_sql("CREATE TABLE payroll ()").execute(&mut other).await.unwrap();
    assert_refused(old.try_admin(&["restore", &backup, "--replace", "--database-url", &taken], "").await, "payroll");
    assert_refused(old.try_admin(&["backup", &old.scratch("x"), "--database-url", &taken], "").await, "holds no hub");

    old.admin(&["restore", &backup, "--keep-numbers", "--database-url", &given]).await;
    let moved = TestHub::start_with(&["--database-url", &given]).await;
    assert_eq!(afresh(&moved, [&alice])[0].log("general").await, log);
    let again = ["restore", &backup, "--replace", "--database-url", &given];
    assert_refused(old.try_admin(&again, "").await, "stop every hub");

    let second = old.scratch("second");
    assert_refused(moved.try_admin(&["backup", &second], "").await, "no hub's data");
    old.admin(&["backup", &second, "--database-url", &given]).await;
    fs::remove_dir_all(old.data_dir()).unwrap();
    old.admin(&["restore", &second, "--keep-numbers"]).await;
    old.restart().await;
    assert_eq!(afresh(&old, [&alice])[0].log("general").await, log);

    old.shut_down();
    old.admin(&["redact", "general", "2"]).await;
    old.restart().await;
    assert_eq!(afresh(&old, [&alice])[0].messages("general").await, ["[redacted]"]);
}

#[tokio::test]
async fn pg_dump_must_fit_and_succeed_and_gets_no_password_on_its_command_line() {
    let hub = TestHub::start().await;
    let url = hub.admin(&["database-url"]).await + "&password=hunter%262";
    let tools = tempfile::tempdir().unwrap();
    let back_up = async || {
        let mut command = TestHub::program();
        command.args(["admin", "backup", "out"]).current_dir(tools.path());
        let output = command.env("PLENUM_POSTGRES_BIN", tools.path()).env("DATABASE_URL", &url).output().await.unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    let install = async |version: &str| {
        let script = format!(
            "#!/bin/sh\necho 'pg_dump (PostgreSQL) {version}'\necho \"given: $*\nvariable: $PGPASSWORD\" >&2\nexit 1\n"
        );
        // Written by another process, or a fork in this one could keep it open for writing while it is run.
        let mut write = tokio::process::Command::new("sh");
        write.args(["-c", "printf %s \"$0\" > pg_dump && chmod +x pg_dump", &script]).current_dir(tools.path());
        assert!(write.status().await.unwrap().success());
    };
    assert_refused(Err(back_up().await), "there is no pg_dump");
    install("13.1").await;
    assert_refused(Err(back_up().await), "too old for the server");
    install("99.0").await;
    let error = back_up().await;
    let given = error.lines().find(|line| line.starts_with("given:")).unwrap();
    assert!(given.contains("user=plenum") && !given.contains("hunter"), "{error}");
    assert!(error.contains("variable: hunter&2") && error.contains("no backup was written"), "{error}");
    assert_eq!(fs::read_dir(tools.path()).unwrap().count(), 1);
}

#[tokio::test]
async fn a_hub_refuses_a_database_that_is_newer() {
    let mut hub = TestHub::start().await;
    hub.sql("INSERT INTO _sqlx_migrations VALUES (9999, 'later', now(), true, '', 0)").await;
    hub.shut_down();
    let mut serve = TestHub::program();
    let output =
        serve.args(["serve", "--listen", "127.0.0.1:0", "--data-dir"]).arg(hub.data_dir()).output().await.unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && error.contains("schema 9999") && error.contains("Upgrade plenum"), "{error}");
}
