//! Turning the backlog into segments, and small segments into large ones. Each step is one transaction.
//!
//! A step writes nothing until it has done its computing. While any transaction that has written is open, Postgres
//! cannot prune the old versions of the rooms' rows, and every commit has to walk past them.

use std::time::Duration;

use sqlx::AssertSqlSafe;

use super::{
    EVENTS_OF_RUN, FIXED_PLANS, SEARCHED_TEXT, compute, damaged,
    segments::{self, SegmentId},
};
use crate::{
    ledger::{
        Ledger, is_alone, log_failure,
        pool::{Checkout, Pooled},
    },
    rules::{
        RoomId,
        search::{
            Position,
            segment::{Listing, Message, Segment},
        },
    },
    wire::Seq,
    work::give_way_to_other_threads,
};

const TICK: Duration = Duration::from_millis(200);
/// A hub that is alone hears of its own commits, and this finds what a redaction has put back.
const IDLE_TICK: Duration = Duration::from_secs(10);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(2);
/// A step takes no further commit once it has this much.
const STEP_BYTES: i64 = 2 << 20;
const COMMITS_PER_STEP: i64 = 4096;
/// This many segments of one size class are merged. Each class is this many times the size of the one below.
const FAN_IN: usize = 8;
/// The bounds of the size classes. A larger segment is never merged again, which bounds a merge's time and memory.
const CLASS_BYTES: [i64; 4] = [4 << 10, 32 << 10, 256 << 10, 2 << 20];

impl Ledger {
    /// On a thread and a connection of its own, so that no commit ever waits behind it.
    pub fn start_indexer(&self) -> std::io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (shared, committed) = (self.pool.clone(), self.committed.clone());
        let run = async move {
            let pool = shared.apart();
            let _ = shared.close_event().do_until(Ledger { committed, ..Ledger::on(pool) }.index_forever()).await;
        };
        std::thread::Builder::new().name("indexer".into()).spawn(move || {
            give_way_to_other_threads();
            runtime.block_on(run);
        })?;
        Ok(())
    }

    async fn index_forever(self) {
        loop {
            match self.index_some().await {
                Ok(true) => {}
                Ok(false) => {
                    if is_alone() {
                        let _ = tokio::time::timeout(IDLE_TICK, self.committed.notified()).await;
                    }
                    tokio::time::sleep(TICK).await;
                }
                Err(error) => {
                    log_failure(&error);
                    tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                }
            }
        }
    }

    /// True if the backlog held more than one step takes.
    async fn index_some(&self) -> sqlx::Result<bool> {
        // Not prepared: a plan kept from when the table was tiny would scan all its dead rows.
        let oldest = sqlx::raw_sql("SELECT id FROM search_backlog ORDER BY id LIMIT 1");
        if oldest.fetch_all(&self.pool).await?.is_empty() {
            return Ok(false);
        }
        let Some(mut step) = self.begin_step().await? else { return Ok(false) };
        let is_behind = index_backlog(&mut step).await?;
        step.commit().await?;
        while let Some(mut step) = self.begin_step().await? {
            let merged = merge(&mut step).await?;
            step.commit().await?;
            if !merged {
                break;
            }
        }
        Ok(is_behind)
    }

    /// None while another hub takes a step.
    async fn begin_step(&self) -> sqlx::Result<Option<Checkout>> {
        // A step that a crash loses is simply taken again, and one whose hub has frozen must give up the lock.
        let begin = format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED; {FIXED_PLANS};
             SET LOCAL synchronous_commit = off; SET LOCAL idle_in_transaction_session_timeout = '30s'"
        );
        let mut step = self.pool.begin_with(AssertSqlSafe(begin)).await?;
        let lock = sqlx::query_scalar("SELECT pg_try_advisory_xact_lock(search_lock())");
        let locked: bool = lock.fetch_one(&mut *step).await?;
        Ok(locked.then_some(step))
    }
}

async fn index_backlog(database: &mut Pooled) -> sqlx::Result<bool> {
    let sizes = sqlx::query_as("SELECT id, bytes FROM search_backlog ORDER BY id LIMIT $1");
    let sizes: Vec<(i64, i64)> = sizes.bind(COMMITS_PER_STEP).fetch_all(&mut *database).await?;
    let (mut commits, mut bytes) = (Vec::new(), 0);
    for &(id, size) in &sizes {
        if bytes < STEP_BYTES {
            commits.push(id);
            bytes += size;
        }
    }
    let taken = sqlx::query_as("SELECT rooms, firsts, lasts FROM search_backlog WHERE id = ANY($1)").bind(&commits);
    let (rooms, firsts, lasts) = join_runs(taken.fetch_all(&mut *database).await?);
    let sql = format!(
        "SELECT (date_part('epoch', at) * 1000)::bigint, e.room, e.seq, public, author, kind, {SEARCHED_TEXT}
         FROM (SELECT *, (SELECT visibility = 'public' OR kind = 'post' FROM rooms WHERE id = room) AS public
                FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) run (room, first, last) OFFSET 0) run,
            {EVENTS_OF_RUN}"
    );
    let rows =
        sqlx::query_as(AssertSqlSafe(sql)).bind(rooms).bind(firsts).bind(lasts).fetch_all(&mut *database).await?;
    let message = |(at_millis, room, seq, public, author, kind, text)| Message {
        listing: Listing { place: Position { at_millis, room, seq }, public },
        author,
        kind,
        text,
    };
    let messages: Vec<_> = rows.into_iter().map(message).collect();
    if !messages.is_empty() {
        segments::store(database, &compute(|| Segment::build(messages)).await?).await?;
    }
    sqlx::query("DELETE FROM search_backlog WHERE id = ANY($1)").bind(&commits).execute(database).await?;
    Ok(bytes >= STEP_BYTES || sizes.len() as i64 == COMMITS_PER_STEP)
}

/// Each run's room, first seq and last seq.
type Runs = (Vec<RoomId>, Vec<Seq>, Vec<Seq>);

/// Joins neighbours, as Postgres reads a long run far faster than it looks many up.
fn join_runs(commits: Vec<Runs>) -> Runs {
    let each = |(rooms, firsts, lasts): Runs| rooms.into_iter().zip(firsts).zip(lasts);
    let mut runs = Vec::from_iter(commits.into_iter().flat_map(each).map(|((room, first), last)| (room, first, last)));
    runs.sort_unstable();
    runs.chunk_by(|a, b| (a.0, a.2 + 1) == (b.0, b.1)).map(|run| (run[0].0, run[0].1, run[run.len() - 1].2)).collect()
}

/// False if there was nothing to merge.
async fn merge(database: &mut Pooled) -> sqlx::Result<bool> {
    let crowded = sqlx::query_scalar(
        "SELECT array_agg(id ORDER BY newest_millis) FROM search_segments, width_bucket(bytes, $1::bigint[]) class
         WHERE class < cardinality($1) GROUP BY class HAVING count(*) >= $2 ORDER BY class LIMIT 1",
    );
    let crowded: Option<Vec<SegmentId>> =
        crowded.bind(CLASS_BYTES).bind(FAN_IN as i64).fetch_optional(&mut *database).await?;
    let Some(crowded) = crowded else { return Ok(false) };
    let mut parts = Vec::new();
    for &segment in &crowded[..FAN_IN] {
        parts.push(segments::read(database, segment).await?);
    }
    let merged = compute(move || Segment::merge(&parts)).await?.map_err(damaged)?;
    segments::delete(database, &crowded[..FAN_IN]).await?;
    segments::store(database, &merged).await.map(|()| true)
}
