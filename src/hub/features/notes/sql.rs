//! Reading the versions of rooms' notes.

use serde::Deserialize;
use sqlx::query_scalar;

use crate::{
    ledger::Ledger,
    rules::{PersonId, RoomId},
    wire::{Notes, Refusal, Seq, Time},
};

#[derive(Deserialize)]
pub struct ChangedNotes {
    pub room: String,
    pub notes: Notes,
    pub earlier: String,
}

/// An event `e` as notes.
macro_rules! notes_json {
    () => {
        "jsonb_build_object('content', coalesce(e.content, ''), 'version', e.seq, 'at', e.at,
            'from', (SELECT name FROM participants WHERE id = e.author))"
    };
}

impl Ledger {
    pub async fn notes_at(&self, room: RoomId, version: Seq) -> Result<Notes, Refusal> {
        if version == 0 {
            return Ok(Notes::default());
        }
        Ok(self.notes_through(room, version, 1).await?.pop().unwrap_or_default())
    }

    /// Newest first.
    pub async fn notes_through(&self, room: RoomId, through: Seq, limit: i64) -> Result<Vec<Notes>, Refusal> {
        let query = query_scalar(concat!(
            "SELECT ",
            notes_json!(),
            " FROM events e WHERE room = $1 AND kind = 'notes' AND seq <= $2 ORDER BY seq DESC LIMIT $3"
        ));
        self.json_rows(query.bind(room).bind(through).bind(limit)).await
    }

    /// In the rooms that `who` is a member of, newest first.
    pub async fn notes_changed_since(
        &self,
        who: PersonId,
        only: Option<RoomId>,
        since: Time,
        limit: i64,
    ) -> Result<Vec<ChangedNotes>, Refusal> {
        let query = query_scalar(concat!(
            "SELECT jsonb_build_object('room', r.name, 'notes', ",
            notes_json!(),
            ", 'earlier', coalesce((SELECT content FROM events
                WHERE room = r.id AND kind = 'notes' AND at < $3::timestamptz ORDER BY seq DESC LIMIT 1), ''))
             FROM members m JOIN rooms r ON r.id = m.room JOIN events e ON (e.room, e.seq) = (r.id, r.notes_seq)
             WHERE who = $1 AND standing = 'member' AND r.id = coalesce($2, r.id) AND e.at >= $3::timestamptz
             ORDER BY e.at DESC LIMIT $4"
        ));
        self.json_rows(query.bind(who).bind(only).bind(since.to_string()).bind(limit)).await
    }
}
