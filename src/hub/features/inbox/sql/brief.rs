//! What a participant's brief is made from.

use serde::Deserialize;

use crate::{
    features::asks::sql::StoredAsk,
    ledger::{Ledger, events::current_event_json},
    rules::{Lease, PersonId, RoomId},
    wire::{Refusal, RoomBrief, RoomNotes, Said},
    writing::shorten,
};

#[derive(Deserialize)]
pub struct Situation {
    pub asks: Vec<BriefAsk>,
    pub leases: Vec<Counted<OwnLease>>,
    pub rooms: Vec<Counted<RoomBrief>>,
    pub notes: Vec<RoomNotes>,
}

/// An entry, with the length of the whole list that it comes from.
#[derive(Deserialize)]
pub struct Counted<T> {
    pub total: i64,
    #[serde(flatten)]
    pub entry: T,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Concern {
    Owe,
    Ball,
    Answered,
    Open,
    Awaited,
}

#[derive(Deserialize)]
pub struct BriefAsk {
    pub concern: Concern,
    pub total: i64,
    #[serde(flatten)]
    pub stored: StoredAsk,
}

#[derive(Deserialize)]
pub struct OwnLease {
    pub room: RoomId,
    pub room_name: String,
    #[serde(flatten)]
    pub lease: Lease,
}

impl Ledger {
    /// At most `limit` of each kind, with each text read up to `text_chars`.
    pub async fn situation(&self, who: PersonId, limit: i64, text_chars: i32) -> Result<Situation, Refusal> {
        self.json(sqlx::query_scalar(include_str!("brief.sql")).bind(who).bind(limit).bind(text_chars)).await
    }

    /// The newest of `who`'s speech in its rooms, from among each room's last 2,000 events.
    pub async fn last_said(&self, who: PersonId, limit: i64, text_bytes: usize) -> Result<Vec<Said>, Refusal> {
        let sql = format!(
            "SELECT jsonb_build_object('room', e.room_name, 'event', {}) FROM (
                SELECT e.*, r.name AS room_name FROM members m JOIN rooms r ON r.id = m.room, LATERAL (
                    SELECT * FROM current_events WHERE room = r.id AND author = $1 AND speech
                    AND kind NOT IN ('correction', 'retraction') AND seq > r.head - 2000
                        - coalesce((SELECT sum(base - kept)::bigint FROM gaps WHERE room = r.id AND base > r.head - 2000), 0)
                    ORDER BY seq DESC LIMIT $2) e
                WHERE m.who = $1 AND m.standing = 'member' ORDER BY e.at DESC, e.seq DESC LIMIT $2
             ) e ORDER BY e.at DESC, e.seq DESC",
            current_event_json()
        );
        let mut said: Vec<Said> =
            self.json_rows(sqlx::query_scalar(sqlx::AssertSqlSafe(sql)).bind(who).bind(limit)).await?;
        said.iter_mut().for_each(|said| shorten(&mut said.event, text_bytes));
        Ok(said)
    }
}
