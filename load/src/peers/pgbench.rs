//! `pgbench` making one-row INSERTs or SELECTs in the hub's own Postgres.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;
use tokio::process::Command;

use super::postgres::Table;
use crate::{
    drive::{Op, Tally},
    journal::message,
};

pub struct Pgbench {
    program: PathBuf,
    database_url: String,
    script: NamedTempFile,
    clients: u32,
    counts_as: Op,
}

impl Pgbench {
    pub fn inserting(program: &Path, table: &Table, clients: u32) -> Result<Self> {
        let insert = format!("INSERT INTO {} (content) VALUES ('{}');\n", table.name, message(0, 0));
        Self::prepare(program, &table.database_url, &insert, clients, Op::Send)
    }

    /// Each finds one of the hub's participants by its id.
    pub fn selecting(program: &Path, database_url: &str, participants: u32, clients: u32) -> Result<Self> {
        let select = format!("\\set id random(1, {participants})\nSELECT name FROM participants WHERE id = :id;\n");
        Self::prepare(program, database_url, &select, clients, Op::Inbox)
    }

    fn prepare(program: &Path, database_url: &str, sql: &str, clients: u32, counts_as: Op) -> Result<Self> {
        let script = NamedTempFile::with_prefix("plenum-load-")?;
        fs::write(&script, sql)?;
        Ok(Self { program: program.to_owned(), database_url: database_url.to_owned(), script, clients, counts_as })
    }

    pub async fn run(&self, duration: Duration) -> Result<Tally> {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(self.clients as usize);
        let mut command = Command::new(&self.program);
        command.args(["--no-vacuum", "--protocol=prepared"]);
        command.args([format!("--client={}", self.clients), format!("--jobs={threads}")]);
        command.arg(format!("--time={}", duration.as_secs())).arg("--file").arg(self.script.path());
        // PGOPTIONS could turn durability off.
        command.arg(&self.database_url).env("LC_ALL", "C").env_remove("PGOPTIONS");
        let output = command.kill_on_drop(true).output().await.context("cannot run pgbench")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        let advice = if complaint.contains("too many clients") { "; lower --clients" } else { "" };
        ensure!(output.status.success(), "pgbench failed{advice}:\n{}", complaint.trim());
        let summary = String::from_utf8_lossy(&output.stdout);
        let figures = rate(&summary).filter(|rate| *rate > 0.0).zip(transactions(&summary));
        let (rate, count) = figures.with_context(|| format!("pgbench printed no rate:\n{summary}"))?;
        let mut tally = Tally { took: Duration::from_secs_f64(count as f64 / rate), ..Tally::default() };
        tally.add_untimed(self.counts_as, count);
        Ok(tally)
    }
}

fn transactions(summary: &str) -> Option<u64> {
    summary.lines().find_map(|line| line.strip_prefix("number of transactions actually processed: ")?.parse().ok())
}

/// Before version 14 there are two rates, and the last leaves out the time to connect.
fn rate(summary: &str) -> Option<f64> {
    summary.lines().rev().find_map(|line| line.strip_prefix("tps = ")?.split(' ').next()?.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::rate;

    #[test]
    fn the_rate_leaves_out_the_time_to_connect() {
        assert_eq!(rate("latency average = 4.5 ms\ntps = 14.25 (without initial connection time)\n"), Some(14.25));
        let old = "tps = 1.5 (including connections establishing)\ntps = 2.5 (excluding connections establishing)\n";
        assert_eq!(rate(old), Some(2.5));
        assert_eq!(rate("number of clients: 64\n"), None);
    }
}
