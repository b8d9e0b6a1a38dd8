//! Taking events' words out of the index. A segment never changes, so one that has them goes back to the backlog.

use std::collections::HashSet;

use sqlx::AssertSqlSafe;

use super::{
    Pooled, WANTED_EVENT, damaged,
    segments::{self, SegmentId},
};
use crate::{
    rules::{
        RoomId,
        search::{
            Key, Position,
            segment::{self, MESSAGES_PER_PAGE},
        },
    },
    wire::Seq,
};

/// No indexer takes a step from now until the transaction ends, so none can read the texts as they still are.
pub async fn forget(database: &mut Pooled, events: &[Position]) -> sqlx::Result<()> {
    sqlx::query("SELECT pg_advisory_xact_lock(search_lock())").execute(&mut *database).await?;
    // A correction is listed in the place of its original.
    let originals = sqlx::query_as(
        "SELECT (date_part('epoch', at) * 1000)::bigint, e.room, e.seq
         FROM unnest($1::bigint[], $2::bigint[]) given (room, seq) LEFT JOIN search_revisions USING (room, seq)
            JOIN events e ON (e.room, e.seq) = (given.room, coalesce(original, given.seq))",
    );
    let (rooms, seqs): (Vec<_>, Vec<_>) = events.iter().map(|event| (event.room, event.seq)).unzip();
    let originals: Vec<(i64, RoomId, Seq)> = originals.bind(rooms).bind(seqs).fetch_all(&mut *database).await?;
    let covering = sqlx::query_as(
        "SELECT id, messages FROM search_segments WHERE EXISTS (
            SELECT FROM unnest($1::bigint[]) millis WHERE millis BETWEEN oldest_millis - 1 AND newest_millis + 1)",
    );
    let times = Vec::from_iter(originals.iter().map(|&(at_millis, ..)| at_millis));
    let covering: Vec<(SegmentId, i64)> = covering.bind(times).fetch_all(&mut *database).await?;
    let wanted: HashSet<_> = originals.iter().map(|&(_, room, seq)| (room, seq)).collect();
    for (id, messages) in covering {
        let pages = Key::page(0)..=Key::page(messages as usize / MESSAGES_PER_PAGE);
        let mut listed = Vec::new();
        for page in segments::look_up(database, &[(id, pages)]).await?.values() {
            listed.extend(segment::page(page).map_err(damaged)?.iter().map(|it| (it.place.room, it.place.seq)));
        }
        if listed.iter().any(|event| wanted.contains(event)) {
            listed.dedup();
            segments::delete(database, &[id]).await?;
            let (rooms, seqs): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
            let requeue = format!(
                "INSERT INTO search_backlog (bytes, rooms, firsts, lasts)
                 SELECT sum(bytes), array_agg(room), array_agg(seq), array_agg(seq) FROM (
                    SELECT e.room, e.seq, octet_length(content) + 64 AS bytes,
                        sum(octet_length(content) + 256) OVER (ORDER BY n) / (1024 * 1024) AS lot
                    FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY listed (room, seq, n),
                        LATERAL (SELECT listed.room, listed.seq UNION ALL
                            SELECT room, seq FROM search_revisions WHERE (room, original) = (listed.room, listed.seq)
                        ) wanted, {WANTED_EVENT}
                    WHERE content IS NOT NULL
                 ) speech GROUP BY lot ORDER BY lot"
            );
            sqlx::query(AssertSqlSafe(requeue)).bind(rooms).bind(seqs).execute(&mut *database).await?;
        }
    }
    Ok(())
}
