//! Who was last active when, and what they say that they are doing. None of it is in any log.

use crate::{
    ledger::{Ledger, failed},
    rules::PersonId,
    wire::{Refusal, Time},
};

impl Ledger {
    pub async fn record_activity(&self, activity: &[(PersonId, Time)]) -> Result<(), Refusal> {
        let (who, at): (Vec<_>, Vec<_>) = activity.iter().map(|(who, at)| (*who, at.to_string())).unzip();
        let query = sqlx::query(
            "INSERT INTO presence (who, last_active) SELECT who, at::timestamptz FROM unnest($1, $2) AS seen (who, at)
             ORDER BY who ON CONFLICT (who) DO UPDATE
             SET status = current_status(presence), last_active = greatest(presence.last_active, excluded.last_active)",
        );
        query.bind(who).bind(at).execute(&self.pool).await.map(drop).map_err(failed)
    }

    pub async fn keep_statuses(&self, connected: &[PersonId]) -> Result<(), Refusal> {
        let query = sqlx::query(
            "UPDATE presence SET last_active = now() WHERE who = ANY(ARRAY(
                SELECT who FROM presence WHERE who = ANY($1) AND current_status(presence) IS NOT NULL ORDER BY who FOR UPDATE))",
        );
        self.execute(query.bind(connected)).await.map(drop)
    }

    pub async fn set_status(&self, who: PersonId, status: Option<&str>) -> Result<(), Refusal> {
        let query = sqlx::query(
            "INSERT INTO presence VALUES ($1, now(), $2) ON CONFLICT (who) DO UPDATE SET status = $2, last_active = now()",
        );
        query.bind(who).bind(status).execute(&self.pool).await.map(drop).map_err(failed)
    }
}
