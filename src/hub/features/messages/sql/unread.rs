//! Finding the speech that a reader has yet to be shown.

use std::collections::BTreeMap;

use sqlx::types::Json;

use crate::{
    ledger::{Ledger, failed},
    rules::{Line, Person, RoomId},
    wire::{Refusal, Seq},
};

/// How far back from a human's last words their other recent ones are sought.
const RECENT_EVENTS: i64 = 2000;

/// A stretch of a log. It starts at the reader's mark, but within `start`.
#[derive(Clone)]
pub struct UnreadQuery<'a> {
    pub room: RoomId,
    pub reader: &'a Person,
    /// None for every line.
    pub line: Option<Line>,
    pub start: std::ops::RangeInclusive<Seq>,
    /// The main line's part starts no earlier than this.
    pub main_line_start: Seq,
    pub through: Seq,
    /// How far the reader says that it has read, if that is past its mark.
    pub confirmed: Seq,
    pub shown_lines: &'a BTreeMap<Line, Seq>,
    /// For the lines that are not in `shown_lines`.
    pub shown: Seq,
    pub max_newest: usize,
    pub max_important: usize,
    pub max_lines: usize,
}

/// Others' speech in one line of the stretch.
#[derive(Default)]
pub struct UnreadLine {
    pub line: Line,
    pub count: i64,
    pub mentions: i64,
    /// Of what is still to be shown, newest first.
    pub newest: Vec<Seq>,
    /// Of what is still to be shown, what is a human's or addressed to the reader, oldest first.
    pub important: Vec<Seq>,
}
from_row!(UnreadLine { line, count, mentions, newest, important });

impl Ledger {
    /// The main line first, then the threads that have something important.
    pub async fn unread(&self, query: &UnreadQuery<'_>) -> Result<Vec<UnreadLine>, Refusal> {
        sqlx::query_as(include_str!("unread.sql"))
            .bind(query.room)
            .bind(query.reader.id)
            .bind(&query.reader.name)
            .bind(query.line)
            .bind(query.start.start())
            .bind(query.start.end())
            .bind(query.through)
            .bind(query.confirmed)
            .bind(Json(query.shown_lines))
            .bind(query.shown)
            .bind(query.max_newest as i32)
            .bind(query.max_important as i32)
            .bind(query.max_lines as i64)
            .bind(query.main_line_start)
            .fetch_all(&self.missed)
            .await
            .map_err(failed)
    }

    /// What bears on a thread in the main line within `(after, through]`: the oldest of it past `shown`, and the newest.
    pub async fn main_line_words(
        &self,
        (room, thread, reader): (RoomId, Line, &Person),
        (after, shown, through): (Seq, Seq, Seq),
        (max_unshown, max_newest): (usize, usize),
    ) -> Result<Vec<Seq>, Refusal> {
        let query = sqlx::query_scalar(
            "WITH words AS NOT MATERIALIZED (
                SELECT seq FROM events WHERE room = $1 AND seq > $3 AND seq <= $5 AND line = 0 AND speech
                    AND (author IN (SELECT who FROM humans)
                        AND (extra ?| '{mentions,to}' IS NOT TRUE OR extra -> 'mentions' ? $2 OR extra -> 'to' ? $2)
                        OR seq IN (SELECT seq FROM search_revisions WHERE (room, original) = ($1, $9))))
             (SELECT seq FROM words WHERE seq > $4 ORDER BY seq LIMIT $6)
             UNION (SELECT seq FROM words WHERE seq > $5 - $8 ORDER BY seq DESC LIMIT $7) ORDER BY seq",
        );
        let query = query.bind(room).bind(&reader.name).bind(after).bind(shown).bind(through);
        let query = query.bind(max_unshown as i64).bind(max_newest as i64).bind(RECENT_EVENTS).bind(thread);
        query.fetch_all(&self.pool).await.map_err(failed)
    }
}
