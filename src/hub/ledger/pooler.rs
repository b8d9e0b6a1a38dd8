//! Finding a connection pooler that shares Postgres sessions between its clients.

use anyhow::{Context, Result, ensure};
use sqlx::{ConnectOptions, Connection, PgConnection, Row, postgres::PgConnectOptions, raw_sql};

use super::CONNECT_TIMEOUT;

pub(crate) const NEEDS_SESSION_MODE: &str = "the database is behind a pooler in transaction or statement mode. The hub \
    keeps settings, prepared statements and LISTEN in its sessions: set `pool_mode = session`, or connect to Postgres \
    directly";

/// Such a pooler gives a second client the first one's idle session, or gives the first another one afterwards.
pub(crate) async fn check_keeps_sessions(first: &mut PgConnection, options: &PgConnectOptions) -> Result<()> {
    let check = async {
        let session = session_of(first).await?;
        // Under the hub's own name, a restore would take this connection for a running hub.
        let mut second = options.clone().application_name("pooler check").connect().await?;
        let is_kept = session_of(&mut second).await? != session && session_of(first).await? == session;
        second.close().await?;
        Ok::<_, sqlx::Error>(is_kept)
    };
    let is_kept = tokio::time::timeout(CONNECT_TIMEOUT, check)
        .await
        .context("the database gave no second session in time. If it is behind a pooler, raise the pool's size")?
        .map_err(|error| anyhow::anyhow!("cannot connect to the database: {error}"))?;
    ensure!(is_kept, NEEDS_SESSION_MODE);
    Ok(())
}

/// Not prepared, as that is what such a pooler breaks.
async fn session_of(connection: &mut PgConnection) -> sqlx::Result<i32> {
    raw_sql("SELECT pg_backend_pid()").fetch_one(connection).await?.try_get(0)
}

/// A prepared statement is missing or is there twice, which no session of the hub's own can bring about.
pub(crate) fn is_sign_of_shared_session(sqlstate: &str) -> bool {
    matches!(sqlstate, "26000" | "42P05")
}
