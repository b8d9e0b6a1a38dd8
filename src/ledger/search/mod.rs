//! Search: candidates from the index and the backlog, newest first, each checked against its text.

mod candidates;
mod indexer;
mod segments;

use std::{sync::Arc, time::Duration};

use sqlx::{AssertSqlSafe, PgConnection, types::Json};
use tokio::sync::Semaphore;

use self::candidates::Candidates;
use super::{Ledger, events::EVENT_JSON, failed};
use crate::{
    rules::{
        PersonId, RoomId,
        search::{Damaged, Place, Query, cut_around},
    },
    wire::{Code, Event, Refusal},
};

/// One search reads no more than this, and then tells its caller where to go on.
const MOST_CANDIDATES: usize = 10_000;
const MOST_TEXT_BYTES: usize = 8 << 20;
const MOST_CANDIDATES_AT_ONCE: usize = 2000;

/// A search holds a connection throughout, and must leave most of the pool to the rooms.
static TURNS: Semaphore = Semaphore::const_new(3);
const TURN_TIMEOUT: Duration = Duration::from_secs(10);

/// The tables of the index grow and shrink too fast for statistics, so no plan may depend on their size.
const FIXED_PLANS: &str = "SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_seqscan = off;
    SET LOCAL enable_bitmapscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;
    SET LOCAL max_parallel_workers_per_gather = 0";

/// The event `e` at `wanted`. `OFFSET 0` keeps it a lookup, however small the log was when the query was planned.
const WANTED_EVENT: &str = "LATERAL (SELECT * FROM events WHERE (room, seq) = (wanted.room, wanted.seq) OFFSET 0) e";

/// The events `e` in `run` that have a text to search.
const EVENTS_OF_RUN: &str = "LATERAL (SELECT * FROM events WHERE room = run.room AND seq BETWEEN run.first AND run.last
    AND content IS NOT NULL AND extra -> 'sealed' IS NULL OFFSET 0) e";

/// What is searched in an event `e`.
const SEARCHED_TEXT: &str = r"concat_ws(E'\n', e.content, e.extra ->> 'condition')";

pub struct SearchQuery {
    pub query: Arc<Query>,
    pub reader: Option<PersonId>,
    pub room: Option<RoomId>,
    pub author: Option<PersonId>,
    pub before: Place,
    pub limit: usize,
}

pub struct Hit {
    pub place: Place,
    pub room_name: String,
    /// Cut around the match.
    pub event: Event,
}

pub struct Hits {
    pub hits: Vec<Hit>,
    /// If there may be more, they are before this. It is always the place of an event that the reader may read.
    pub go_on_before: Option<Place>,
}

impl Ledger {
    pub async fn search(&self, search: &SearchQuery) -> Result<Hits, Refusal> {
        let busy = |_| Code::Busy.because("Too many searches are waiting. Try again.");
        let _turn = tokio::time::timeout(TURN_TIMEOUT, TURNS.acquire()).await.map_err(busy)?;
        let run = async {
            // One snapshot, or a message on its way from the backlog to a segment could be missed or found twice.
            let begin = format!("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {FIXED_PLANS}");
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
type Match = (Place, usize);

async fn find(database: &mut PgConnection, search: &SearchQuery) -> sqlx::Result<(Vec<Match>, Option<Place>)> {
    let mut candidates = Candidates::new(database, search, MOST_CANDIDATES + 1).await?;
    let (mut found, mut last_read) = (Vec::new(), None);
    let (mut candidates_left, mut bytes_left, mut at_once) = (MOST_CANDIDATES, MOST_TEXT_BYTES, search.limit + 1);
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
        at_once = (at_once * 4).min(MOST_CANDIDATES_AT_ONCE);
    }
}

/// The texts of the first of `places`, until `most_bytes` is reached. None for one that was corrected or retracted.
async fn current_texts(
    database: &mut PgConnection,
    places: &[Place],
    most_bytes: usize,
) -> sqlx::Result<Vec<Option<String>>> {
    let sql = format!(
        "SELECT CASE WHEN NOT EXISTS (
            SELECT FROM search_revisions later WHERE later.room = e.room AND later.seq > e.seq
                AND later.original = coalesce(
                    (SELECT original FROM search_revisions own WHERE (own.room, own.seq) = (e.room, e.seq)), e.seq)
         ) THEN {SEARCHED_TEXT} END
         FROM (SELECT n, e.*, sum(octet_length(content)) OVER (ORDER BY n) AS bytes_through
            FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY wanted (room, seq, n), {WANTED_EVENT}
         ) e WHERE bytes_through - octet_length(content) < $3 ORDER BY n"
    );
    let (rooms, seqs): (Vec<_>, Vec<_>) = places.iter().map(|place| (place.room, place.seq)).unzip();
    sqlx::query_scalar(AssertSqlSafe(sql)).bind(rooms).bind(seqs).bind(most_bytes as i64).fetch_all(database).await
}

async fn show(database: &mut PgConnection, found: Vec<Match>) -> sqlx::Result<Vec<Hit>> {
    if found.is_empty() {
        return Ok(Vec::new());
    }
    let sql = format!(
        "SELECT (SELECT name FROM rooms WHERE id = e.room), {EVENT_JSON}
         FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY wanted (room, seq, n), {WANTED_EVENT},
            LATERAL (SELECT name, kind FROM participants WHERE id = e.author OFFSET 0) p
         ORDER BY n"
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
