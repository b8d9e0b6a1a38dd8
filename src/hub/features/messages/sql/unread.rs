//! Finding the speech that a reader has yet to be shown.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::{Deserialize, Serialize};

use crate::{
    ledger::{Ledger, failed, gathered::Statements},
    rules::{Line, Person, PersonId, RoomId},
    wire::{Refusal, Seq},
};

/// How far back from a human's last words their other recent ones are sought.
const RECENT_EVENTS: i64 = 2000;

pub static UNREAD: LazyLock<Statements> = LazyLock::new(|| {
    Statements::of(include_str!("unread.sql"), "NOT EXISTS (SELECT FROM reader WHERE q.through - start > 500)")
});

/// A stretch of a log. It starts at the reader's mark, but from `earliest` to `latest`.
#[derive(Serialize)]
pub struct UnreadQuery<'a> {
    pub room: RoomId,
    pub reader: PersonId,
    pub name: &'a str,
    /// None for every line.
    pub line: Option<Line>,
    pub earliest: Seq,
    pub latest: Seq,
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
#[derive(Default, Deserialize)]
pub struct UnreadLine {
    pub line: Line,
    pub count: i64,
    pub mentions: i64,
    /// Of what is still to be shown, newest first.
    pub newest: Vec<Seq>,
    /// Of what is still to be shown, what is a human's or addressed to the reader, oldest first.
    pub important: Vec<Seq>,
}

impl Ledger {
    /// The main line first, then the threads that have something important.
    pub async fn unread(&self, query: &UnreadQuery<'_>) -> Result<Vec<UnreadLine>, Refusal> {
        self.unread.ask(query).await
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
