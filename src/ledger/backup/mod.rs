//! A backup is `pg_dump`'s plain SQL behind one line of ours, in gzip, whose checksum shows that it is whole.
//!
//! Plain SQL loads into an older Postgres as well as a newer, and inside a transaction that has further steps of ours.
//! `pg_restore` does neither.

mod dump;
mod file;
mod restore;

use std::{str::FromStr, time::Duration};

use anyhow::{Context, Result, anyhow};
use sqlx::{ConnectOptions, PgConnection, postgres::PgConnectOptions};

pub use dump::back_up;
pub use file::Backup;
pub use restore::{Restoring, restore};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Unlike [`super::Ledger::open`], it leaves the schema as it finds it.
async fn connect(url: &str) -> Result<PgConnection> {
    let options = PgConnectOptions::from_str(url)
        .context("the database URL is not of the form postgres://USER:PASSWORD@HOST/DATABASE")?
        .application_name("plenum")
        .disable_statement_logging();
    let connected = tokio::time::timeout(CONNECT_TIMEOUT, options.connect()).await;
    connected
        .context("the database did not answer")?
        .map_err(|error| anyhow!("cannot connect to the database: {error}"))
}

async fn has_hub_tables(database: &mut PgConnection) -> sqlx::Result<bool> {
    let tables = "SELECT count(*) = 3 FROM pg_tables
        WHERE schemaname = current_schema() AND tablename IN ('_sqlx_migrations', 'rooms', 'retry_keys')";
    sqlx::query_scalar(tables).fetch_one(database).await
}
