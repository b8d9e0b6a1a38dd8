//! Taking events' words out of the index. A segment never changes, so one that has them goes back to the backlog.

use std::collections::HashSet;

use sqlx::AssertSqlSafe;

use super::{
    Pooled, WANTED_EVENT, damaged,
    segments::{self, SegmentId},
};
use crate::rules::search::{
    Key, Place,
    segment::{self, MESSAGES_PER_PAGE},
};

/// No indexer takes a step from now until the transaction ends, so none can read the texts as they still are.
pub async fn forget(database: &mut Pooled, events: &[Place]) -> sqlx::Result<()> {
    sqlx::query("SELECT pg_advisory_xact_lock(search_lock())").execute(&mut *database).await?;
    let covering = sqlx::query_as(
        "SELECT id, messages FROM search_segments WHERE EXISTS (
            SELECT FROM unnest($1::bigint[]) millis WHERE millis BETWEEN oldest_millis - 1 AND newest_millis + 1)",
    );
    let times = Vec::from_iter(events.iter().map(|event| event.at_millis));
    let covering: Vec<(SegmentId, i64)> = covering.bind(times).fetch_all(&mut *database).await?;
    let wanted: HashSet<_> = events.iter().map(|event| (event.room, event.seq)).collect();
    for (id, messages) in covering {
        let pages = Key::page(0)..=Key::page(messages as usize / MESSAGES_PER_PAGE);
        let mut listed = Vec::new();
        for page in segments::look_up(database, &[(id, pages)]).await?.values() {
            listed.extend(segment::page(page).map_err(damaged)?.iter().map(|it| (it.place.room, it.place.seq)));
        }
        if listed.iter().any(|event| wanted.contains(event)) {
            segments::delete(database, &[id]).await?;
            let (rooms, seqs): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
            let requeue = format!(
                "INSERT INTO search_backlog (bytes, rooms, firsts, lasts)
                 SELECT sum(bytes), array_agg(room), array_agg(seq), array_agg(seq) FROM (
                    SELECT e.room, e.seq, octet_length(content) + 64 AS bytes,
                        sum(octet_length(content) + 256) OVER (ORDER BY n) / (1024 * 1024) AS lot
                    FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY wanted (room, seq, n), {WANTED_EVENT}
                 ) speech GROUP BY lot ORDER BY lot"
            );
            sqlx::query(AssertSqlSafe(requeue)).bind(rooms).bind(seqs).execute(&mut *database).await?;
        }
    }
    Ok(())
}
