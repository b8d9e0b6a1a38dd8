//! Dropping what has done its work. Events are never dropped.

use std::time::Duration;

use super::{Ledger, log_failure};

const INTERVAL: Duration = Duration::from_secs(600);

/// Each deletes a small lot, so that no lock is held for long. A key may point at a draft, so drafts outlive keys.
const SWEEPS: &[&str] = &[
    crate::features::attachments::sql::SWEEP,
    "DELETE FROM retry_keys WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM retry_keys WHERE at < now() - interval '7 days' LIMIT 5000))",
    "DELETE FROM drafts WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM drafts WHERE state <> 'held' AND changed_at < now() - interval '14 days' LIMIT 5000))",
    "DELETE FROM items WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM items WHERE acked_at < now() - interval '30 days' LIMIT 5000))",
    "DELETE FROM floors WHERE ctid = ANY(ARRAY(SELECT ctid FROM floors WHERE until < now() - interval '1 hour' LIMIT 5000))",
    "DELETE FROM leases WHERE ctid = ANY(ARRAY(SELECT ctid FROM leases WHERE until < now() - interval '1 hour' LIMIT 5000))",
    "DELETE FROM typing WHERE held = '[]' AND until < now() - interval '1 hour'",
    "DELETE FROM items WHERE ctid = ANY(ARRAY(SELECT ctid FROM items i WHERE draft IS NOT NULL AND NOT EXISTS (
        SELECT FROM drafts d WHERE (d.room, d.number, d.holds, d.state) = (i.room, i.draft, i.holds, 'held')) LIMIT 5000))",
    // An expired token stays a while, so that its holder is told why it is refused.
    "DELETE FROM tokens WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM tokens WHERE expires_at < now() - interval '30 days' LIMIT 5000))",
    "WITH lapsed AS (DELETE FROM confirmations WHERE expires_at < now() RETURNING device)
     DELETE FROM devices WHERE id IN (TABLE lapsed) AND state = 'pending'",
    "DELETE FROM last_calls WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM last_calls WHERE at < now() - interval '10 minutes' LIMIT 5000 FOR UPDATE SKIP LOCKED))",
    "DELETE FROM ended_credentials WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM ended_credentials WHERE expires_at < now() LIMIT 5000))",
    "UPDATE presence SET work_until = NULL, work_note = NULL WHERE work_until < now()",
    "DELETE FROM invite_codes WHERE expires_at < now()",
    "DELETE FROM welcomes WHERE expires_at < now()",
];

impl Ledger {
    pub async fn sweep_forever(self) {
        loop {
            if let Err(error) = self.sweep().await {
                log_failure(&error);
            }
            tokio::time::sleep(INTERVAL).await;
        }
    }

    async fn sweep(&self) -> sqlx::Result<()> {
        for &sweep in SWEEPS {
            while sqlx::query(sweep).execute(&self.pool).await?.rows_affected() > 0 {}
        }
        Ok(())
    }
}
