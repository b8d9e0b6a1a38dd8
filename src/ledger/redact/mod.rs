//! Removing a leaked secret: the one exception to append-only.
//!
//! Previews, asks, snapshots and pushes are all read from the event, so its only copies are drafts, a room's topic, the
//! directory and the search index.

mod find;

use anyhow::Result;
use sqlx::{PgConnection, query};

pub use find::Leak;

use super::{Ledger, Revision, pool::Checkout, posts::list_posts_anew, search};
use crate::{
    rules::{RoomId, search::Place},
    wire::Seq,
};

impl Ledger {
    /// All or nothing. Running hubs find out by their poll of `redactions`.
    pub async fn redact(&self, leak: &Leak) -> Result<()> {
        let mut transaction = self.begin_untimed().await?;
        let place = |event: &find::LeakyEvent| Place { at_millis: event.at_millis, room: event.room, seq: event.seq };
        // First, as it may take a while, and sends wait once the rooms are locked.
        search::forget(&mut transaction, &Vec::from_iter(leak.events.iter().map(place))).await?;
        let events: (Vec<RoomId>, Vec<Seq>) = leak.events.iter().map(|event| (event.room, event.seq)).unzip();
        let drafts: (Vec<RoomId>, Vec<i64>) = leak.drafts.iter().copied().unzip();
        let rooms = [events.0.as_slice(), &drafts.0].concat();

        take_over(&mut transaction, &rooms).await?;
        announce(&mut transaction, &events).await?;
        for (sql, (rooms, numbers)) in [(include_str!("events.sql"), &events), (include_str!("drafts.sql"), &drafts)] {
            let rewrite = query(sql).bind(rooms).bind(numbers).bind(&leak.secret).bind(&leak.files);
            rewrite.execute(&mut *transaction).await?;
        }
        query("DELETE FROM attachments WHERE id = ANY($1)").bind(&leak.files).execute(&mut *transaction).await?;
        list_posts_anew(&mut transaction, &events.0).await?;
        Ok(transaction.commit().await?)
    }

    async fn begin_untimed(&self) -> sqlx::Result<Checkout> {
        self.pool.begin_with("BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL statement_timeout = 0").await
    }
}

/// With a new revision, nothing that an actor decided from its old cache can commit.
async fn take_over(database: &mut PgConnection, rooms: &[RoomId]) -> sqlx::Result<()> {
    let swap = query(
        "WITH swapped AS (
            UPDATE rooms SET revision = $2
            WHERE id = ANY(ARRAY(SELECT id FROM rooms WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE)) RETURNING id)
         INSERT INTO redactions (room, seq) SELECT id, 0 FROM swapped
         ON CONFLICT (room, seq) DO UPDATE SET xid = excluded.xid",
    );
    swap.bind(rooms).bind(rand::random::<Revision>()).execute(database).await.map(drop)
}

/// A notice is no speech, so of a room's tally only the head moves.
async fn announce(database: &mut PgConnection, (rooms, seqs): &(Vec<RoomId>, Vec<Seq>)) -> sqlx::Result<()> {
    let append = query(
        "WITH notices AS (
            SELECT room, seq, line, head + row_number() OVER (PARTITION BY room ORDER BY seq) AS notice
            FROM unnest($1::bigint[], $2::bigint[]) leaky (room, seq) JOIN events USING (room, seq) JOIN rooms ON id = room
         ), appended AS (
            INSERT INTO events (room, seq, at, line, speech, kind, extra)
            SELECT room, notice, date_trunc('milliseconds', clock_timestamp()), line, false, 'redaction',
                jsonb_build_object('of', seq) FROM notices
         ), moved AS (
            UPDATE rooms SET head = last FROM (SELECT room, max(notice) AS last FROM notices GROUP BY room) ends
            WHERE id = room
         )
         INSERT INTO redactions (room, seq, notice) SELECT room, seq, notice FROM notices
         ON CONFLICT (room, seq) DO UPDATE SET notice = excluded.notice, xid = excluded.xid",
    );
    append.bind(rooms).bind(seqs).execute(database).await.map(drop)
}
