//! One participant's pending asks and hidden entries, less what they have dismissed.

use serde::Deserialize;
use sqlx::{AssertSqlSafe, query, query_scalar};

use crate::{
    features::plaza::sql::directory::HIDDEN_ENTRIES,
    ledger::Ledger,
    rules::{PersonId, RoomId, directory::Section, word},
    wire::{Refusal, oversight::HiddenEntry},
};

const MAX_HIDDEN: i64 = 30;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum List {
    Owed,
    Missed,
    Returned,
    Awaited,
}

#[derive(Deserialize)]
pub struct ListRow {
    pub list: List,
    pub total: i64,
    /// Each a room and a number, newest first.
    pub ids: Vec<(RoomId, i64)>,
}

impl Ledger {
    /// The lists that have an ask in a room that `who` may read.
    pub async fn waiting_lists(&self, who: PersonId, limit: i64) -> Result<Vec<ListRow>, Refusal> {
        // Answered asks pile up, and sort first. A range always skips them in the index, and a list may not.
        let lists = query_scalar(
            "SELECT json_build_object('list', list, 'total', count(*), 'ids',
                (array_agg(json_build_array(room, number) ORDER BY since DESC, room, number DESC))[:$2])
             FROM (
                SELECT room, number, since, CASE state WHEN 'owed' THEN 'owed' ELSE 'missed' END AS list FROM asks a
                WHERE debtor = $1 AND state > 'answered' AND state IN ('owed', 'expired')
                    AND NOT EXISTS (SELECT FROM dismissals d WHERE (d.room, d.number) = (a.room, a.number))
                UNION ALL
                SELECT room, number, since, CASE WHEN state IN ('open', 'owed') THEN 'awaited' ELSE 'returned' END
                FROM asks WHERE creditor = $1 AND state > 'answered'
                    AND state IN ('open', 'owed', 'declined', 'failed', 'expired')
             ) mine
             WHERE (SELECT visibility = 'public' FROM rooms WHERE id = mine.room)
                OR EXISTS (SELECT FROM members m WHERE (m.room, m.who, m.standing) = (mine.room, $1, 'member'))
             GROUP BY list",
        );
        self.json_rows(lists.bind(who).bind(limit)).await
    }

    /// The newest that their author has not withdrawn or dismissed.
    pub async fn hidden_of(&self, author: PersonId) -> Result<Vec<HiddenEntry>, Refusal> {
        let sql = format!("{HIDDEN_ENTRIES} AND author = $1 AND listed AND NOT dismissed ORDER BY d.id DESC LIMIT $2");
        self.json_rows(query_scalar(AssertSqlSafe(sql)).bind(author).bind(MAX_HIDDEN)).await
    }

    /// Without `ids`, all that have expired on `debtor`. Their items are acked, as nothing else would show them again.
    pub async fn dismiss_expired(
        &self,
        debtor: PersonId,
        ids: Option<Vec<(RoomId, i64)>>,
        dismissed: bool,
    ) -> Result<(), Refusal> {
        let statement = query(
            "WITH meant AS (
                SELECT room, number, seq FROM asks WHERE debtor = $1 AND state = 'expired'
                    AND ($2 OR (room, number) IN (SELECT * FROM unnest($3::bigint[], $4::bigint[])))
             ), acked AS (
                UPDATE items SET acked_at = now()
                WHERE $5 AND who = $1 AND acked_at IS NULL AND (room, seq) IN (SELECT room, seq FROM meant)
             ), undone AS (
                DELETE FROM dismissals WHERE NOT $5 AND (room, number) IN (SELECT room, number FROM meant)
             )
             INSERT INTO dismissals SELECT room, number FROM meant WHERE $5 ORDER BY room, number ON CONFLICT DO NOTHING",
        );
        let statement = statement.bind(debtor).bind(ids.is_none());
        let (rooms, numbers): (Vec<_>, Vec<_>) = ids.into_iter().flatten().unzip();
        self.execute(statement.bind(rooms).bind(numbers).bind(dismissed)).await.map(drop)
    }

    pub async fn dismiss_hidden(
        &self,
        author: PersonId,
        entries: Vec<(Section, i64)>,
        dismissed: bool,
    ) -> Result<(), Refusal> {
        let (sections, ids): (Vec<_>, Vec<_>) = entries.into_iter().map(|(section, id)| (word(section), id)).unzip();
        let statement = query(
            "UPDATE directory SET dismissed = $4
             WHERE author = $1 AND hidden AND (section, id) IN (SELECT * FROM unnest($2::text[], $3::bigint[]))",
        );
        self.execute(statement.bind(author).bind(sections).bind(ids).bind(dismissed)).await.map(drop)
    }
}
