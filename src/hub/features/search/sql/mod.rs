//! Search: candidates from the index and the backlog, newest first, each checked against its text.

mod candidates;
mod forget;
mod indexer;
mod segments;

use std::{sync::Arc, time::Duration};

use sqlx::{AssertSqlSafe, types::Json};
use tokio::sync::Semaphore;

use self::candidates::Candidates;
pub(crate) use self::forget::forget;
use crate::{
    ledger::{Ledger, events::current_event_json, failed, pool::Pooled},
    rules::{
        PersonId, RoomId,
        search::{Damaged, Position, Query, cut_around},
    },
    wire::{Code, Event, Refusal},
};

/// One search reads no more than this, and then tells its caller where to go on.
const MAX_CANDIDATES: usize = 10_000;
const MAX_TEXT_BYTES: usize = 8 << 20;
const MAX_CANDIDATES_AT_ONCE: usize = 2000;

/// A search holds a connection throughout, and must leave most of the pool to the rooms.
static PERMITS: Semaphore = Semaphore::const_new(3);
const PERMIT_TIMEOUT: Duration = Duration::from_secs(10);

/// The tables of the index grow and shrink too fast for statistics, so no plan may depend on their size.
const FIXED_PLANS: &str = "SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_seqscan = off;
    SET LOCAL enable_bitmapscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;
    SET LOCAL max_parallel_workers_per_gather = 0";

/// The event `e` at `wanted`. `OFFSET 0` keeps it a lookup, however small the log was when the query was planned.
const WANTED_EVENT: &str = "LATERAL (SELECT * FROM events WHERE (room, seq) = (wanted.room, wanted.seq) OFFSET 0) e";

/// The texts `e` in `run` that can be searched. A correction's text stands in the place of its original, and has that
/// one's kind, condition and files.
const EVENTS_OF_RUN: &str = "LATERAL (
    SELECT said.room, said.author, said.content, coalesce(o.seq, said.seq) AS seq, coalesce(o.at, said.at) AS at,
        coalesce(o.kind, said.kind) AS kind, coalesce(o.extra, said.extra) AS extra
    FROM events said LEFT JOIN LATERAL (
        SELECT * FROM events WHERE said.kind = 'correction' AND room = said.room
            AND seq = (SELECT original FROM search_revisions WHERE (room, seq) = (said.room, said.seq)) OFFSET 0
    ) o ON true
    WHERE said.room = run.room AND said.seq BETWEEN run.first AND run.last
        AND said.content IS NOT NULL AND said.extra -> 'sealed' IS NULL OFFSET 0) e";

/// What is searched in an event `e`.
const SEARCHED_TEXT: &str = r"concat_ws(E'\n', e.content, e.extra ->> 'condition', CASE WHEN e.extra ? 'attachments'
    THEN (SELECT string_agg(file ->> 'name', E'\n') FROM jsonb_array_elements(e.extra -> 'attachments') file) END)";

pub struct SearchQuery {
    pub query: Arc<Query>,
    pub reader: Option<PersonId>,
    /// Of public rooms it may read only its own, and `room`, which has been checked.
    pub is_guest: bool,
    pub room: Option<RoomId>,
    pub author: Option<PersonId>,
    pub kind: Option<String>,
    pub since_millis: i64,
    pub before: Position,
    pub limit: usize,
}

pub struct Hit {
    pub place: Position,
    pub room_name: String,
    /// Cut around the match.
    pub event: Event,
}

pub struct Hits {
    pub hits: Vec<Hit>,
    /// If there may be more, they are before this. It is always the place of an event that the reader may read.
    pub go_on_before: Option<Position>,
}

impl Ledger {
    pub async fn search(&self, search: &SearchQuery) -> Result<Hits, Refusal> {
        let busy = |_| Code::Busy.because("Too many searches are waiting. Try again.");
        let _turn = crate::work::turn().await;
        let _permit = tokio::time::timeout(PERMIT_TIMEOUT, PERMITS.acquire()).await.map_err(busy)?;
        let run = async {
            // One snapshot, or a message on its way from the backlog to a segment could be missed or found twice.
            let begin = format!(
                "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {FIXED_PLANS};
                 SET LOCAL idle_in_transaction_session_timeout = '30s'"
            );
            let mut snapshot = self.pool.begin_with(AssertSqlSafe(begin)).await?;
            let (found, go_on_before) = find(&mut snapshot, search).await?;
            let hits = show(&mut snapshot, found).await?;
            snapshot.commit().await?;
            Ok(Hits { hits, go_on_before })
        };
        run.await.map_err(failed)
    }
}

/// An event that matches, and where in its text.
type Match = (Position, usize);

async fn find(database: &mut Pooled, search: &SearchQuery) -> sqlx::Result<(Vec<Match>, Option<Position>)> {
    let mut candidates = Candidates::new(database, search, MAX_CANDIDATES + 1).await?;
    let (mut found, mut last_read) = (Vec::new(), None);
    let (mut candidates_left, mut bytes_left, mut at_once) = (MAX_CANDIDATES, MAX_TEXT_BYTES, search.limit + 1);
    loop {
        let places = candidates.next(database, at_once.min(candidates_left).max(1)).await?;
        if places.is_empty() {
            return Ok((found, None));
        }
        if candidates_left == 0 || bytes_left == 0 {
            return Ok((found, last_read));
        }
        let texts = current_texts(database, &places, bytes_left).await?;
        let (read, bytes) = (texts.len(), texts.iter().flatten().map(String::len).sum());
        let (query, wanted) = (search.query.clone(), search.limit + 1 - found.len());
        let matches = compute(move || {
            let matches = texts.iter().enumerate().filter_map(|(n, text)| Some((n, query.find(text.as_ref()?)?)));
            matches.take(wanted).collect::<Vec<_>>()
        });
        found.extend(matches.await?.into_iter().map(|(n, found_at)| (places[n], found_at)));
        if found.len() > search.limit {
            found.truncate(search.limit);
            last_read = found.last().map(|&(place, _)| place);
            return Ok((found, last_read));
        }
        last_read = places[..read].last().copied();
        if read < places.len() {
            return Ok((found, last_read));
        }
        (candidates_left, bytes_left) = (candidates_left - read, bytes_left.saturating_sub(bytes));
        at_once = (at_once * 4).min(MAX_CANDIDATES_AT_ONCE);
    }
}

/// The texts of the first of `places`, until `max_bytes` is reached. None for one that was retracted.
async fn current_texts(
    database: &mut Pooled,
    places: &[Position],
    max_bytes: usize,
) -> sqlx::Result<Vec<Option<String>>> {
    let sql = format!(
        "SELECT CASE WHEN content IS NOT NULL THEN {SEARCHED_TEXT} END
         FROM (SELECT *, sum(coalesce(octet_length(content), 0)) OVER (
                ORDER BY n ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
            FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY wanted (room, seq, n), LATERAL (
                SELECT content, extra FROM current_events WHERE (room, seq) = (wanted.room, wanted.seq) OFFSET 0) latest
         ) e WHERE coalesce(bytes_before, 0) < $3 ORDER BY n"
    );
    let (rooms, seqs): (Vec<_>, Vec<_>) = places.iter().map(|place| (place.room, place.seq)).unzip();
    sqlx::query_scalar(AssertSqlSafe(sql)).bind(rooms).bind(seqs).bind(max_bytes as i64).fetch_all(database).await
}

async fn show(database: &mut Pooled, found: Vec<Match>) -> sqlx::Result<Vec<Hit>> {
    if found.is_empty() {
        return Ok(Vec::new());
    }
    let sql = format!(
        "SELECT (SELECT name FROM rooms WHERE id = e.room), {}
         FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY wanted (room, seq, n),
            LATERAL (SELECT * FROM current_events WHERE (room, seq) = (wanted.room, wanted.seq) OFFSET 0) e
         ORDER BY n",
        current_event_json()
    );
    let (rooms, seqs): (Vec<_>, Vec<_>) = found.iter().map(|(place, _)| (place.room, place.seq)).unzip();
    let rows: Vec<(String, Json<Event>)> =
        sqlx::query_as(AssertSqlSafe(sql)).bind(rooms).bind(seqs).fetch_all(database).await?;
    let hit = |((place, found_at), (room_name, Json(mut event)))| {
        cut_around(&mut event, found_at);
        Hit { place, room_name, event }
    };
    compute(move || found.into_iter().zip(rows).map(hit).collect()).await
}

/// Keeps long work off the threads that serve requests.
async fn compute<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> sqlx::Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| sqlx::Error::WorkerCrashed)
}

fn damaged(error: Damaged) -> sqlx::Error {
    sqlx::Error::ColumnDecode { index: "search_shelves.entries".into(), source: error.to_string().into() }
}
