//! Checking every room's stored state against its log.

use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, query_scalar, types::Json};

use super::{Ledger, events::EVENT_JSON, rooms};
use crate::{
    rules::{Ask, Entry, PersonId, Refold, RoomId},
    wire::Event,
};

pub struct Audit {
    pub room_name: String,
    pub events: i64,
    pub asks: usize,
    pub differences: Vec<String>,
}

impl Ledger {
    pub async fn room_ids(&self) -> sqlx::Result<Vec<RoomId>> {
        query_scalar("SELECT id FROM rooms ORDER BY id").fetch_all(&self.pool).await
    }

    /// Reads one snapshot, so it is safe while the hub runs.
    pub async fn audit(&self, room: RoomId) -> sqlx::Result<Audit> {
        let begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL statement_timeout = 0";
        let mut snapshot = self.pool.begin_with(begin).await?;
        let (stored, _) = rooms::load(&mut *snapshot, room).await?;
        let asks: Vec<Json<Ask>> =
            query_scalar("SELECT to_jsonb(a) FROM asks a WHERE room = $1").bind(room).fetch_all(&mut *snapshot).await?;
        let ids: Vec<(String, PersonId)> =
            sqlx::query_as("SELECT name, id FROM members JOIN participants ON id = who WHERE room = $1")
                .bind(room)
                .fetch_all(&mut *snapshot)
                .await?;

        let mut refold = Refold::new(ids.into_iter().collect());
        let sql = format!("SELECT {EVENT_JSON}, author, speech FROM events e WHERE room = $1 ORDER BY seq");
        let mut rows = sqlx::query_as::<_, (Json<Event>, _, _)>(AssertSqlSafe(sql)).bind(room).fetch(&mut *snapshot);
        let mut events = 0;
        while let Some((event, author, speech)) = rows.try_next().await? {
            refold.push(&Entry::new(event.0, author, speech));
            events += 1;
        }
        Ok(Audit {
            room_name: stored.name().to_owned(),
            events,
            asks: asks.len(),
            differences: refold.differences(&stored, asks.into_iter().map(|ask| ask.0)),
        })
    }
}
