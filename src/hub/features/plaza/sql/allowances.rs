//! Daily allowances. They are stored, so that neither a restart nor another node gives anyone more.

use crate::{
    ledger::{Ledger, failed},
    rules::PersonId,
    wire::Refusal,
};

impl Ledger {
    /// Spends one of `per_day`. If none is left, gives the seconds until there is one.
    pub async fn spend_allowance(&self, who: PersonId, kind: &str, per_day: i32) -> Result<Option<i64>, Refusal> {
        let query = sqlx::query_scalar(
            "WITH one AS (SELECT interval '24 hours' / $3 AS refill), spent AS (
                INSERT INTO allowances AS a SELECT $1, $2, now() + refill FROM one ON CONFLICT (who, kind) DO UPDATE
                SET whole_at = greatest(a.whole_at, now()) + (TABLE one)
                WHERE a.whole_at + (TABLE one) <= clock_timestamp() + interval '24 hours' RETURNING who)
             SELECT greatest(1, (SELECT ceil(extract(epoch FROM whole_at + refill - interval '24 hours' - now()))
                FROM allowances WHERE (who, kind) = ($1, $2)))::bigint FROM one WHERE NOT EXISTS (TABLE spent)",
        );
        query.bind(who).bind(kind).bind(per_day).fetch_optional(&self.pool).await.map_err(failed)
    }
}
