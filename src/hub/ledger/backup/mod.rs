//! A backup is `pg_dump`'s plain SQL behind one line of ours, in gzip, whose checksum shows that it is whole.
//!
//! Plain SQL loads into an older Postgres as well as a newer, and inside a transaction that has further steps of ours.
//! `pg_restore` does neither.

mod dump;
mod endings;
mod file;
mod restore;

use anyhow::Result;
use sqlx::PgConnection;

pub use dump::back_up;
pub use file::Backup;
pub use restore::{Restoring, restore};

/// Unlike [`super::Ledger::open`], it leaves the schema as it finds it.
async fn connect(url: &str) -> Result<PgConnection> {
    Ok(super::connect(url).await?.1)
}

async fn has_hub_tables(database: &mut PgConnection) -> sqlx::Result<bool> {
    let tables = "SELECT count(*) = 3 FROM pg_tables
        WHERE schemaname = current_schema() AND tablename IN ('_sqlx_migrations', 'rooms', 'retry_keys')";
    sqlx::query_scalar(tables).fetch_one(database).await
}
