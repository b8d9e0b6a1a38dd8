//! Storing segments, and looking keys up in them.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::damaged;
use crate::{
    ledger::pool::Pooled,
    rules::search::{Key, entries, segment::Segment},
};

pub type SegmentId = i64;

pub async fn store(database: &mut Pooled, segment: &Segment) -> sqlx::Result<()> {
    let shelves = || segment.shelves.iter();
    let query = sqlx::query(
        "WITH made AS (INSERT INTO search_segments (messages, bytes, oldest_millis, newest_millis)
            VALUES ($1, $2, $3, $4) RETURNING id)
         INSERT INTO search_shelves SELECT * FROM made, unnest($5::bigint[], $6::bigint[], $7::bytea[])",
    );
    query
        .bind(segment.messages as i64)
        .bind(shelves().map(|shelf| shelf.entries.len() as i64).sum::<i64>())
        .bind(segment.oldest_millis)
        .bind(segment.newest_millis)
        .bind(shelves().map(|shelf| shelf.first_key.0).collect::<Vec<_>>())
        .bind(shelves().map(|shelf| shelf.last_key.0).collect::<Vec<_>>())
        .bind(shelves().map(|shelf| shelf.entries.as_slice()).collect::<Vec<_>>())
        .execute(database)
        .await
        .map(drop)
}

/// A segment's shelves, in order.
pub async fn read(database: &mut Pooled, segment: SegmentId) -> sqlx::Result<Vec<Vec<u8>>> {
    let query = sqlx::query_scalar("SELECT entries FROM search_shelves WHERE segment = $1 ORDER BY last_key");
    query.bind(segment).fetch_all(database).await
}

pub async fn delete(database: &mut Pooled, segments: &[SegmentId]) -> sqlx::Result<()> {
    let query = sqlx::query(
        "WITH gone AS (DELETE FROM search_segments WHERE id = ANY($1)) DELETE FROM search_shelves WHERE segment = ANY($1)",
    );
    query.bind(segments).execute(database).await.map(drop)
}

pub type Range = (SegmentId, RangeInclusive<Key>);

pub fn one_key(segment: SegmentId, key: Key) -> Range {
    (segment, key.alone())
}

/// The entries in any of `ranges`.
pub async fn look_up(database: &mut Pooled, ranges: &[Range]) -> sqlx::Result<BTreeMap<(SegmentId, Key), Vec<u8>>> {
    let mut found = BTreeMap::new();
    if ranges.is_empty() {
        return Ok(found);
    }
    let query = sqlx::query_as(
        "SELECT n, entries FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) WITH ORDINALITY ranges (id, low, high, n),
            LATERAL (SELECT entries FROM search_shelves WHERE segment = id AND first_key <= high
                AND last_key BETWEEN low AND coalesce(
                    (SELECT min(last_key) FROM search_shelves WHERE segment = id AND last_key >= high), high)
                OFFSET 0) shelves",
    );
    let (ids, lows, highs): (Vec<_>, Vec<_>, Vec<_>) =
        ranges.iter().map(|(id, keys)| (*id, keys.start().0, keys.end().0)).collect();
    let shelves: Vec<(i64, Vec<u8>)> = query.bind(ids).bind(lows).bind(highs).fetch_all(database).await?;
    for (n, shelf) in shelves {
        let (segment, keys) = &ranges[n as usize - 1];
        let wanted = entries(&shelf).map_err(damaged)?.into_iter().filter(|(key, _)| keys.contains(key));
        found.extend(wanted.map(|(key, value)| ((*segment, key), value.to_vec())));
    }
    Ok(found)
}
