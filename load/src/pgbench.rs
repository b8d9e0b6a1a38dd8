//! The yardstick: `pgbench` making one-row INSERTs in a scratch database of the hub's own Postgres.

use std::{fs, time::Duration};

use anyhow::{Context, Result, ensure};
use sqlx::{Connection, PgConnection};
use tempfile::NamedTempFile;
use tokio::process::Command;
use url::Url;

use crate::sender::push_message;

/// Fails, saying how to install it, unless `pgbench` runs.
pub async fn require() -> Result<()> {
    let output = Command::new("pgbench").arg("--version").output().await;
    ensure!(
        output.is_ok_and(|output| output.status.success()),
        "there is no working pgbench on PATH. It comes with Postgres: `apt install postgresql` (Debian, Ubuntu), \
         `dnf install postgresql-contrib` (Fedora) or `brew install postgresql` (macOS)"
    );
    Ok(())
}

pub struct Pgbench {
    database_url: Url,
    script: NamedTempFile,
    clients: u32,
}

impl Pgbench {
    /// The scratch database is left to go with the hub's temporary cluster.
    pub async fn prepare(hub_database_url: &str, clients: u32) -> Result<Self> {
        let mut database_url = Url::parse(hub_database_url)?;
        execute(&database_url, "CREATE DATABASE pgbench").await?;
        database_url.set_path("/pgbench");
        execute(&database_url, "CREATE TABLE messages (id bigserial PRIMARY KEY, content text NOT NULL)").await?;

        let mut content = String::new();
        push_message(&mut content, 0, 0);
        let script = NamedTempFile::with_prefix("plenum-load-")?;
        fs::write(&script, format!("INSERT INTO messages (content) VALUES ('{content}');\n"))?;
        Ok(Self { database_url, script, clients })
    }

    pub async fn inserts_per_sec(&self, duration: Duration) -> Result<f64> {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(self.clients as usize);
        let mut command = Command::new("pgbench");
        command.args(["--no-vacuum", "--protocol=prepared"]);
        command.args([format!("--client={}", self.clients), format!("--jobs={threads}")]);
        command.arg(format!("--time={}", duration.as_secs())).arg("--file").arg(self.script.path());
        // PGOPTIONS could turn durability off.
        command.arg(self.database_url.as_str()).env("LC_ALL", "C").env_remove("PGOPTIONS");
        let output = command.kill_on_drop(true).output().await.context("cannot run pgbench")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        let advice = if complaint.contains("too many clients") { "; lower --clients" } else { "" };
        ensure!(output.status.success(), "pgbench failed{advice}:\n{}", complaint.trim());
        let summary = String::from_utf8_lossy(&output.stdout);
        rate(&summary).with_context(|| format!("pgbench printed no rate:\n{summary}"))
    }
}

async fn execute(database_url: &Url, statement: &'static str) -> Result<()> {
    let mut connection =
        PgConnection::connect(database_url.as_str()).await.context("cannot reach the hub's Postgres")?;
    sqlx::raw_sql(statement).execute(&mut connection).await.context(statement)?;
    Ok(connection.close().await?)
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
