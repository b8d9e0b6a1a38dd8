//! Reading the log.

use std::sync::Arc;

use sqlx::types::Json;

use super::{Ledger, failed};
use crate::{
    rules::{Entry, Line, MAIN_LINE, PersonId, RoomId},
    wire::{Event, Refusal, Seq},
};

/// A bounded part of a room's log.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub after: Seq,
    pub through: Seq,
    /// A thread includes its first message, unless `speech_not_by` is set.
    pub line: Option<Line>,
    pub speech_not_by: Option<PersonId>,
    /// Which end to keep when not all fits.
    pub keep_newest: bool,
    pub max_events: usize,
    /// No event is added once this is reached, so there is always at least one.
    pub max_bytes: usize,
    /// The texts will be cut to share this many bytes, so no more of them need be read.
    pub excerpt_bytes: Option<usize>,
    /// Each event as it was written, and not as it stands after corrections and retractions.
    pub history: bool,
    pub counts_replies: bool,
}

impl Window {
    pub fn new(after: Seq, through: Seq) -> Self {
        let (max_events, max_bytes) = (500, 512 * 1024);
        Self {
            after,
            through,
            line: None,
            speech_not_by: None,
            keep_newest: false,
            max_events,
            max_bytes,
            excerpt_bytes: None,
            history: false,
            counts_replies: true,
        }
    }

    pub fn history(after: Seq, through: Seq) -> Self {
        Self { history: true, counts_replies: false, ..Self::new(after, through) }
    }

    /// As many of `admitted`, which comes oldest first, as fit.
    pub fn fill(&self, mut admitted: impl DoubleEndedIterator<Item = Arc<Entry>>) -> Slice {
        let (mut slice, mut bytes) = (Slice::default(), 0);
        while let Some(entry) = if self.keep_newest { admitted.next_back() } else { admitted.next() } {
            if slice.entries.len() == self.max_events || bytes >= self.max_bytes {
                slice.more = true;
                break;
            }
            bytes += entry.size_bytes();
            slice.entries.push(entry);
        }
        if self.keep_newest {
            slice.entries.reverse();
        }
        slice
    }

    pub fn admits(&self, entry: &Entry) -> bool {
        let in_line = self.line.is_none_or(|line| entry.line() == line);
        match self.speech_not_by {
            Some(who) => in_line && entry.speech && entry.author != Some(who),
            None => in_line || self.line == Some(entry.event.seq),
        }
    }
}

#[derive(Debug, Default)]
pub struct Slice {
    /// Oldest first.
    pub entries: Vec<Arc<Entry>>,
    /// The window held more than fitted.
    pub more: bool,
}

/// An event `e` in its wire form. A join for its author might read all participants for the sake of one page.
pub(crate) const EVENT_JSON: &str = "jsonb_build_object('seq', e.seq, 'at', e.at, 'kind', e.kind, 'content', e.content,
    'thread', nullif(e.line, 0)) || coalesce(
        (SELECT jsonb_build_object('from', name, 'from_kind', kind) FROM participants WHERE id = e.author),
        jsonb_build_object('from', 'hub', 'from_kind', 'hub'))
    || coalesce(e.extra, '{}')";

/// The same for an event of `current_events`.
pub(crate) fn current_event_json() -> String {
    format!("{EVENT_JSON} || jsonb_build_object('replies', nullif(e.replies, 0))")
}

/// The events of a window, with $1 to $5 as [`Ledger::events`] binds them.
fn selection(window: &Window) -> String {
    let all = "SELECT * FROM events WHERE room = $1 AND seq > $2 AND seq <= $3
        AND ($5::bigint IS NULL OR (speech AND author <> $5))";
    match window.line {
        None => format!("{all} AND $4::bigint IS NULL"),
        Some(MAIN_LINE) => format!("{all} AND line = $4"),
        Some(_) if window.speech_not_by.is_some() => format!("{all} AND line = $4 AND line <> 0"),
        Some(_) => format!("{all} AND line = $4 AND line <> 0 UNION ALL {all} AND seq = $4"),
    }
}

impl Ledger {
    pub async fn events(&self, room: RoomId, window: &Window) -> Result<Slice, Refusal> {
        let order = if window.keep_newest { "seq DESC" } else { "seq" };
        let table = if window.history { "events" } else { "current_events" };
        let json = if window.counts_replies { current_event_json() } else { EVENT_JSON.to_owned() };
        let replies = if window.counts_replies { "replies," } else { "" };
        // Of n texts that share the bytes, the shortest gets at most an nth. One more is selected than is shown.
        let content = window.excerpt_bytes.map_or("content".to_owned(), |bytes| {
            let rank = "greatest(row_number() OVER (ORDER BY octet_length(content) DESC NULLS LAST) - 1, 1)";
            format!("left(content, ({bytes} / {rank} + 1)::int)")
        });
        // Sizes are known without fetching the text, so little that does not fit is ever read.
        // They are understated here: `Window::fill` has the last word.
        // The limit is a subquery, or a planner that takes the room for short sorts all of it for each page.
        let sql = format!(
            "SELECT {json}, e.author, e.speech, e.found FROM (
                SELECT seq, at, kind, line, author, speech, extra, {replies} {content} AS content, count(*) OVER () AS found, row_number() OVER earlier AS place,
                    sum(128 + coalesce(octet_length(content), 0) + greatest(octet_length(extra::text) - 400, 0) / 8)
                        OVER earlier AS bytes_before
                FROM (SELECT seq AS wanted FROM ({}) selected ORDER BY {order} LIMIT (SELECT $6 + 1)) limited,
                    LATERAL (SELECT * FROM {table} WHERE (room, seq) = ($1, wanted) OFFSET 0) e
                WINDOW earlier AS (ORDER BY {order} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
             ) e WHERE place <= $6 AND coalesce(bytes_before, 0) < $7 ORDER BY e.seq",
            selection(window)
        );
        let rows: Vec<(Json<Event>, Option<PersonId>, bool, i64)> = sqlx::query_as(sqlx::AssertSqlSafe(sql))
            .bind(room)
            .bind(window.after)
            .bind(window.through)
            .bind(window.line)
            .bind(window.speech_not_by)
            .bind(window.max_events as i64)
            .bind(i64::try_from(window.max_bytes).unwrap_or(i64::MAX))
            .fetch_all(&self.pool)
            .await
            .map_err(failed)?;
        let more = rows.first().is_some_and(|row| row.3 as usize > rows.len());
        let entries = rows.into_iter().map(|(event, author, speech, _)| Arc::new(Entry::new(event.0, author, speech)));
        let slice = window.fill(entries);
        Ok(Slice { more: more || slice.more, ..slice })
    }

    /// These events as they now stand, oldest first, with each text read up to `text_chars`.
    pub async fn events_at(&self, room: RoomId, seqs: &[Seq], text_chars: i32) -> Result<Vec<Event>, Refusal> {
        let sql = format!(
            "SELECT {} FROM unnest($2::bigint[]) wanted, LATERAL (
                SELECT seq, at, kind, line, author, extra, replies, left(content, $3) AS content
                FROM current_events WHERE (room, seq) = ($1, wanted) OFFSET 0
             ) e ORDER BY e.seq",
            current_event_json()
        );
        let query = sqlx::query_scalar(sqlx::AssertSqlSafe(sql)).bind(room).bind(seqs).bind(text_chars);
        let events: Vec<Json<Event>> = query.fetch_all(&self.planned).await.map_err(failed)?;
        Ok(events.into_iter().map(|Json(event)| event).collect())
    }

    /// How many events a window has, whatever its bounds on size.
    pub async fn count_events(&self, room: RoomId, window: &Window) -> Result<i64, Refusal> {
        sqlx::query_scalar(sqlx::AssertSqlSafe(format!("SELECT count(*) FROM ({}) selected", selection(window))))
            .bind(room)
            .bind(window.after)
            .bind(window.through)
            .bind(window.line)
            .bind(window.speech_not_by)
            .fetch_one(&self.pool)
            .await
            .map_err(failed)
    }
}
