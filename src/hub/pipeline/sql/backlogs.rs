//! Counts for the operator's metrics.

use serde::Deserialize;
use sqlx::query_scalar;

use crate::{ledger::Ledger, wire::Refusal};

/// Of the whole database, so every node gives the same.
#[derive(Deserialize)]
pub struct Backlogs {
    pub pending_asks: i64,
    /// Past their deadline, and not yet returned.
    pub overdue_asks: i64,
    pub unindexed_commits: i64,
}

impl Ledger {
    pub async fn backlogs(&self) -> Result<Backlogs, Refusal> {
        self.json(query_scalar(
            "SELECT jsonb_build_object(
                'pending_asks', (SELECT count(*) FROM asks WHERE state NOT IN ('answered', 'closed')),
                'overdue_asks', (SELECT count(*) FROM asks WHERE state IN ('open', 'owed') AND deadline < now()),
                'unindexed_commits', (SELECT count(*) FROM search_backlog))",
        ))
        .await
    }
}
