//! Making the numbering jump after a restore, so that no number from lost history is ever given out again.

use sqlx::{PgConnection, PgExecutor, query, query_scalar};

use super::{Ledger, failed};
use crate::{
    rules::RoomId,
    wire::{Refusal, Seq},
};

/// Nothing counts faster than once a microsecond, so the hub's age bounds every number in every history of it, even
/// one that began with an earlier restore of this same backup. The second term is for a clock that is far behind.
const NEW_BASE: &str = "INSERT INTO restores SELECT greatest(
        (SELECT floor(extract(epoch FROM clock_timestamp() - min(installed_on)) * 1000)::bigint * 1000
            FROM _sqlx_migrations),
        greatest(0, (SELECT max(head) FROM rooms), (SELECT max(base) FROM restores)) + 1000000)
    RETURNING base";

/// For the whole of a database that has just been loaded.
pub(crate) async fn skip_lost_numbers(database: &mut PgConnection) -> sqlx::Result<()> {
    let base: Seq = query_scalar(NEW_BASE).fetch_one(&mut *database).await?;
    // The ids of rooms, asks, drafts, leases and listings are made of these.
    let sequences = query(
        "SELECT setval(format('%I.%I', schemaname, sequencename), greatest(last_value, $1)) FROM pg_sequences
         WHERE schemaname = current_schema() AND max_value > $1",
    );
    sequences.bind(base).execute(&mut *database).await?;
    // Any of them may have been handed out since. Their owners publish more.
    let keys = query("UPDATE one_time_keys SET claimed_by = 0, claimed_at = now() WHERE claimed_by IS NULL");
    keys.execute(&mut *database).await?;
    let counters = query_scalar("UPDATE rooms SET drafts_made = $1, asks_made = $1, leases_made = $1 RETURNING id");
    let rooms: Vec<RoomId> = counters.bind(base).fetch_all(&mut *database).await?;
    open_gaps(database, &rooms).await
}

/// Does nothing on a hub that was never restored. No actor may have loaded these rooms yet.
pub(crate) async fn open_gaps(database: impl PgExecutor<'_>, rooms: &[RoomId]) -> sqlx::Result<()> {
    let jump = query(
        "WITH opened AS (
            INSERT INTO gaps SELECT id, head, base FROM rooms, (SELECT max(base) AS base FROM restores) latest
            WHERE id = ANY($1) AND base IS NOT NULL RETURNING *
         ), announced AS (
            INSERT INTO events (room, seq, at, line, speech, kind, extra)
            SELECT room, base + 1, date_trunc('milliseconds', clock_timestamp()), 0, false, 'restore',
                jsonb_build_object('of', kept) FROM opened
         )
         UPDATE rooms SET head = base + 1 FROM opened WHERE id = room",
    );
    jump.bind(rooms).execute(database).await.map(drop)
}

impl Ledger {
    /// One for each restore, oldest first. They cannot change while a hub runs.
    pub async fn restored_bases(&self) -> Result<Vec<Seq>, Refusal> {
        query_scalar("SELECT base FROM restores ORDER BY base").fetch_all(&self.pool).await.map_err(failed)
    }
}
