//! Showing an author its drafts.

use serde::Deserialize;
use sqlx::query_scalar;

use crate::{
    ledger::Ledger,
    rules::{Draft, PersonId, RoomId},
    wire::Refusal,
};

#[derive(Deserialize)]
pub struct StoredDraft {
    pub room: RoomId,
    pub room_name: String,
    #[serde(flatten)]
    pub draft: Draft,
}

impl Ledger {
    /// With its text, also when that has become an event's.
    pub async fn draft(&self, who: PersonId, room: RoomId, number: i64) -> Result<Option<StoredDraft>, Refusal> {
        let query = query_scalar(
            "SELECT to_jsonb(d) || jsonb_build_object('room_name', r.name, 'content', coalesce(d.content, e.content))
             FROM drafts d JOIN rooms r ON r.id = d.room LEFT JOIN current_events e ON (e.room, e.seq) = (d.room, d.seq)
             WHERE d.author = $1 AND d.room = $2 AND number = $3",
        );
        Ok(self.json_rows(query.bind(who).bind(room).bind(number)).await?.pop())
    }

    pub async fn open_drafts(&self, who: PersonId, offset: i64, limit: i64) -> Result<Vec<StoredDraft>, Refusal> {
        let query = query_scalar(
            "SELECT to_jsonb(d) || jsonb_build_object('room_name', r.name)
             FROM (SELECT * FROM drafts WHERE author = $1 AND state = 'held'
                   ORDER BY changed_at, room, number OFFSET $2 LIMIT $3) d
             JOIN rooms r ON r.id = d.room ORDER BY changed_at, room, number",
        );
        self.json_rows(query.bind(who).bind(offset).bind(limit)).await
    }
}
