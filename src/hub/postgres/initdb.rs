//! Creates the cluster, whole or not at all.

use std::fs::{self, File};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use super::{account::Account, binaries::Binaries, home::Home, log::printable, settings::INITDB_OPTIONS};

const STAGING_PREFIX: &str = "initdb-";

pub async fn create(home: &Home, binaries: &Binaries, account: Account) -> Result<()> {
    remove_unfinished(home);
    // A fresh name each time, as the initdb of a killed hub may still be writing to the last one.
    let staging = tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(home.dir());
    let staging = staging.with_context(|| format!("cannot write to {}", home.dir().display()))?;
    account.take_ownership(staging.path())?;

    let mut command = account.command(&binaries.initdb());
    command.args(INITDB_OPTIONS).arg("--pgdata").arg(staging.path()).stdin(Stdio::null());
    let output = tokio::process::Command::from(command).kill_on_drop(true).output().await;
    let output = output.with_context(|| format!("cannot run {}", binaries.initdb().display()))?;
    ensure!(
        output.status.success(),
        "Postgres could not create a cluster in {} ({}):\n{}",
        home.dir().display(),
        output.status,
        printable(&output.stderr)
    );

    // initdb has synced the contents. What remains is the names that lead to them.
    fs::rename(staging.keep(), home.cluster_dir()).context("cannot move the new cluster into place")?;
    for dir in [home.dir(), home.data_dir()] {
        File::open(dir).and_then(|dir| dir.sync_all()).context("cannot sync the new cluster to disk")?;
    }
    // The parents may be new as well, or on a file system that is not ours to sync.
    for dir in home.data_dir().ancestors().skip(1) {
        let _ = File::open(dir).and_then(|dir| dir.sync_all());
    }
    Ok(())
}

/// Only frees space, so a failure does not matter.
fn remove_unfinished(home: &Home) {
    for entry in fs::read_dir(home.dir()).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
