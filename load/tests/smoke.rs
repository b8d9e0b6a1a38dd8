//! A short run of the harness against the real hub.

use std::{path::Path, process::Command};

use serde_json::Value;

const CLIENTS: u64 = 6;

#[test]
fn a_short_run_accounts_for_every_send_and_leaves_nothing_behind() {
    let harness = Path::new(env!("CARGO_BIN_EXE_plenum-load"));
    // Cargo builds all of a workspace's programs into one directory before it runs any test.
    let hub = harness.with_file_name("plenum");
    assert!(hub.exists(), "{} is not built: run `cargo test --workspace`", hub.display());

    for flags in [["--door", "http"].as_slice(), &["--door", "ws", "--keys"]] {
        let scratch = tempfile::tempdir().unwrap();
        let mut command = Command::new(harness);
        command.args(["sends", "--json", "--warm-up", "0", "--duration", "1", "--repeats", "1", "--rooms", "2"]);
        command.args(["--clients", &CLIENTS.to_string()]).args(flags).arg("--hub-binary").arg(&hub);
        let output = command.env("TMPDIR", scratch.path()).output().unwrap();
        assert!(output.status.success(), "{output:?}");

        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let count = |pointer| report.pointer(pointer).and_then(Value::as_u64).expect(pointer);
        // Every client's first send has seen nothing, so each room commits one and holds the others.
        assert!(count("/committed") >= 2 && count("/held") >= 4, "{report:#}");
        // Each client also made or joined a room.
        assert_eq!(count("/check/acknowledged"), count("/committed") + CLIENTS, "{report:#}");
        assert_eq!(count("/check/events"), count("/check/acknowledged"), "{report:#}");
        assert_eq!(count("/check/not_posted"), count("/held"), "{report:#}");
        assert_eq!((count("/errors"), count("/check/violations")), (0, 0), "{report:#}");
        assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
    }
}
