//! Each caller's last write, while a repeat of it would be a retry.

use crate::{
    ledger::{Ledger, Share, batch::Statement, failed},
    rules::{PersonId, is_derived_key},
    wire::{EventKind, Refusal},
};

/// Clients give up on a call after a minute, and then send it again.
const RETRY_WINDOW_SECS: f64 = 120.0;
/// These rows matter only once the write that follows is durable, and its commit flushes them too.
const NO_FLUSH: &str = "set_config('synchronous_commit', 'off', true)";

impl Ledger {
    /// The key of the caller's last write if this call repeats it, and otherwise `new_key`.
    pub async fn key_for_call(&self, who: PersonId, digest: &[u8], new_key: &str) -> Result<String, Refusal> {
        let repeats = "last.digest = $2 AND last.at > now() - $4 * interval '1 second'";
        let query = sqlx::query_scalar(sqlx::AssertSqlSafe(format!(
            "INSERT INTO last_calls AS last VALUES ($1, $2, $3) ON CONFLICT (who) DO UPDATE SET digest = $2,
                key = CASE WHEN {repeats} THEN last.key ELSE $3 END, at = CASE WHEN {repeats} THEN last.at ELSE now() END
             RETURNING key, {NO_FLUSH}"
        )));
        query.bind(who).bind(digest).bind(new_key).bind(RETRY_WINDOW_SECS).fetch_one(&self.pool).await.map_err(failed)
    }

    pub async fn forget_last_call(&self, who: PersonId) -> Result<(), Refusal> {
        let sql = format!("DELETE FROM last_calls WHERE who = $1 RETURNING {NO_FLUSH}");
        self.execute(sqlx::query(sqlx::AssertSqlSafe(sql)).bind(who)).await.map(drop)
    }
}

/// Forgets the last calls of those who write in a batch, which spares a send a statement of its own.
pub(crate) fn forget_in_batch(sql: &mut Statement, shares: &[&Share]) {
    let mut writers = Vec::new();
    for changes in shares.iter().map(|share| &share.changes) {
        if changes.key.as_ref().is_some_and(|used| is_derived_key(&used.key)) {
            continue;
        }
        // A call with a derived key may make or join a room on its way.
        let own =
            changes.entries.iter().filter(|entry| !matches!(entry.event.kind, EventKind::Create | EventKind::Join));
        writers.extend(own.filter_map(|entry| entry.author).chain(changes.drafts.iter().map(|draft| draft.author)));
    }
    writers.sort_unstable();
    writers.dedup();
    if !writers.is_empty() {
        sql.push(", overtaken AS (DELETE FROM last_calls WHERE who = ANY(").push_bind(writers).push("))");
    }
}
