//! Saving a run that failed: its history, its faults and every process's log.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde::Serialize;
use tempfile::TempDir;

use super::{
    deployment::{Blow, Deployment},
    history::History,
};

pub fn save(seed: u64, histories: &[History], blows: &[Blow], deployment: &Deployment) -> Result<PathBuf> {
    let directory = TempDir::with_prefix(format!("plenum-chaos-{seed}-")).context("cannot save the history")?.keep();
    write_lines(&directory.join("faults.jsonl"), blows)?;
    for history in histories {
        let path = |part: &str| directory.join(format!("{}.{part}.jsonl", history.room));
        write_lines(&path("operations"), &history.operations)?;
        write_lines(&path("shown"), &history.shown)?;
        for (node, log) in history.logs.iter().enumerate() {
            let source = if node < deployment.hubs.len() { format!("log-of-node-{node}") } else { "log".into() };
            write_lines(&path(&source), log)?;
        }
    }
    for (node, hub) in deployment.hubs.iter().enumerate() {
        fs::copy(hub.log_file(), directory.join(format!("node-{node}.log")))?;
    }
    if let Some(postgres) = &deployment.postgres {
        fs::copy(postgres.log_file(), directory.join("postgres.log"))?;
    }
    Ok(directory)
}

fn write_lines(path: &Path, records: &[impl Serialize]) -> Result<()> {
    let mut file = BufWriter::new(File::create(path).with_context(|| format!("cannot create {path:?}"))?);
    for record in records {
        serde_json::to_writer(&mut file, record)?;
        file.write_all(b"\n")?;
    }
    Ok(file.flush()?)
}
