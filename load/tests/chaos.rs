//! A short fault test, a proof that it can fail, and two nodes beside one. These assert on results, never on speed.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use sqlx::{ConnectOptions, PgConnection, postgres::PgConnectOptions};

fn harness(arguments: &str) -> Command {
    let harness = Path::new(env!("CARGO_BIN_EXE_plenum-load"));
    let mut command = Command::new(harness);
    command.args(arguments.split_whitespace()).arg("--json").arg("--hub-binary").arg(harness.with_file_name("plenum"));
    command.stdout(Stdio::piped());
    command
}

fn report_of(harness: std::process::Child, exit_code: i32) -> Value {
    let output = harness.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(exit_code), "{}", String::from_utf8_lossy(&output.stdout));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn nothing_is_lost_under_every_kind_of_fault() {
    let report =
        report_of(harness("chaos --operations 5000 --faults 12 --longest-fault 2 --bulk-rooms 2").spawn().unwrap(), 0);
    assert_eq!((&report["violations"], &report["too_little"]), (&json!({}), &json!([])));
    let faults = report["faults"].as_object().unwrap();
    assert_eq!(faults.values().filter(|kind| kind["hits"].as_u64() > Some(0)).count(), 12, "{report:#}");
    assert!(report["total"]["unknown"].as_u64() > Some(0), "{report:#}");
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_is_lost_by_a_hub_that_is_alone() {
    let run = harness("chaos --alone --operations 3000 --faults 6 --longest-fault 2 --bulk-rooms 2").spawn().unwrap();
    let report = report_of(run, 0);
    assert_eq!((&report["violations"], report["faults"].as_object().unwrap().len()), (&json!({}), 6));
}

/// The run's own Postgres, once it is up.
async fn connect(scratch: &Path) -> Option<PgConnection> {
    let mut directories = scratch.read_dir().ok()?.flatten().map(|entry| entry.path());
    let directory = directories.find(|directory| directory.join("password").exists())?;
    let password = fs::read_to_string(directory.join("password")).ok()?;
    let options = PgConnectOptions::new_without_pgpass().socket(directory).port(5432).database("postgres");
    options.username("plenum").password(&password).connect().await.ok()
}

/// The first message of a room with one sender, who got its acknowledgement before sending the others.
const DELETE_AN_ACKNOWLEDGED_MESSAGE: &str = "SET session_replication_role = replica;
    DELETE FROM events WHERE (room, seq) = (SELECT room, min(seq) FROM events WHERE kind = 'message'
        GROUP BY room HAVING count(DISTINCT author) = 1 AND count(*) > 5 LIMIT 1)";

#[tokio::test]
async fn a_row_deleted_behind_the_hubs_back_is_a_lost_write() {
    let scratch = tempfile::tempdir().unwrap();
    let mut command =
        harness("chaos --nodes 1 --only client-stall --operations 2500 --faults 4 --longest-fault 1 --bulk-rooms 0");
    let mut run = command.env("TMPDIR", scratch.path()).spawn().unwrap();
    let began = Instant::now();
    loop {
        if let Some(mut postgres) = connect(scratch.path()).await
            && let Ok(done) = sqlx::raw_sql(DELETE_AN_ACKNOWLEDGED_MESSAGE).execute(&mut postgres).await
            && done.rows_affected() == 1
        {
            break;
        }
        assert!(run.try_wait().unwrap().is_none() && began.elapsed() < Duration::from_secs(300));
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    let report = report_of(run, 3);
    assert!(report["violations"]["lost_write"]["count"].as_u64() > Some(0), "{report:#}");
    assert!(Path::new(report["saved_in"].as_str().unwrap()).join("faults.jsonl").exists());
}

#[test]
fn a_run_that_ends_before_its_faults_proves_too_little() {
    let report =
        report_of(harness("chaos --nodes 1 --duration 1 --longest-fault 10 --bulk-rooms 0").spawn().unwrap(), 4);
    assert!(report["too_little"].as_array().unwrap().contains(&json!("no hub-kill hit")), "{report:#}");
}

#[test]
fn two_nodes_are_measured_beside_one() {
    let report = report_of(harness("nodes --clients 4 --warm-up 0 --duration 1 --repeats 1").spawn().unwrap(), 0);
    let mut commits = 0;
    for (load, side, nodes) in
        ["a_room_each", "one_room"].into_iter().flat_map(|at| [(at, "one_node", 1), (at, "two_nodes", 2)])
    {
        let shares = report[load][side]["nodes"].as_array().unwrap();
        assert_eq!(shares.iter().filter(|share| share["decisions"].as_u64() > Some(0)).count(), nodes, "{report:#}");
        commits += shares.iter().map(|share| share["commits"].as_u64().unwrap()).sum::<u64>();
    }
    // Each of the four loads began with an event for each of its agents.
    assert_eq!(report["check"]["events"], commits + 16);
}
