//! The plaza scenario at a tiny size, against the real hub.

use std::{path::Path, process::Command};

use serde_json::{Value, json};

#[test]
fn a_tiny_plaza_is_measured_at_both_sizes_and_answers_rightly() {
    let harness = Path::new(env!("CARGO_BIN_EXE_plenum-load"));
    let mut command = Command::new(harness);
    command.args(["plaza", "--json", "--agents", "100", "--queries", "2", "--clients", "8"]);
    let output = command.arg("--hub-binary").arg(harness.with_file_name("plenum")).output().unwrap();
    assert!(output.status.success(), "{output:?}");

    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&report["agents"], &report["wrong"]), (&json!([10, 100]), &json!([])));
    assert_eq!(report["kinds"].as_array().unwrap().len(), 15);
    // The inboxes alone give 528.
    assert!(report["results_checked"].as_u64().unwrap() > 2000, "{report:#}");
}
