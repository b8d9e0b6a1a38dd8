//! How far the hub's search index is behind its log.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use sqlx::{Connection, PgConnection};

use super::Target;

const MAX_CATCH_UP: Duration = Duration::from_secs(1800);
const LOOK_INTERVAL: Duration = Duration::from_millis(50);
/// The lock is held while segments are merged, which goes on after the backlog is empty.
const IS_BUSY: &str = "SELECT EXISTS (SELECT FROM search_backlog) \
    OR EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND objid::bigint = search_lock())";

const BACKLOG: &str =
    "SELECT coalesce(sum(last - first + 1), 0)::bigint FROM search_backlog, unnest(firsts, lasts) run (first, last)";

pub struct SearchIndex(PgConnection);

impl SearchIndex {
    pub async fn at(database_url: &str) -> Result<Self> {
        Ok(Self(PgConnection::connect(database_url).await.context("cannot reach the hub's Postgres")?))
    }

    /// None for a hub given by `--url`.
    pub async fn of(target: &Target) -> Result<Option<Self>> {
        let Some(hub) = &target.hub else { return Ok(None) };
        Ok(Some(Self::at(&hub.database_url().await?).await?))
    }

    /// In messages.
    pub async fn backlog(&mut self) -> Result<i64> {
        let sum = sqlx::query_scalar(BACKLOG);
        Ok(sum.fetch_one(&mut self.0).await?)
    }

    /// Waits for two idle looks in a row, as one could fall between two of the indexer's steps.
    pub async fn catch_up(&mut self) -> Result<()> {
        let (began, mut idle_looks) = (Instant::now(), 0);
        while idle_looks < 2 {
            ensure!(began.elapsed() < MAX_CATCH_UP, "the search index did not catch up in {MAX_CATCH_UP:?}");
            tokio::time::sleep(LOOK_INTERVAL).await;
            let is_busy: bool = sqlx::query_scalar(IS_BUSY).fetch_one(&mut self.0).await?;
            idle_looks = if is_busy { 0 } else { idle_looks + 1 };
        }
        Ok(())
    }
}
