//! Removing a leaked secret: the one exception to append-only.
//!
//! Previews, asks, snapshots and pushes are all read from the event, so its only copies are drafts, a room's topic, the
//! directory and the search index. A secret also goes from all else that people write: see [`records`].

mod find;
mod fingerprint;
mod records;
mod scan;

use std::collections::BTreeSet;

use anyhow::Result;
use sqlx::{PgConnection, query, query_as, query_scalar};

pub use find::Leak;
pub use fingerprint::MIN_SECRET_BYTES;

use super::{Ledger, pool::Checkout};
use crate::{
    features::{plaza::sql::posts::list_posts_anew, search::sql as search},
    rules::{RoomId, search::Position},
    wire::Seq,
};

impl Ledger {
    /// All or nothing. Running hubs find out by their poll of `redactions`.
    pub async fn redact(&self, leak: &Leak) -> Result<()> {
        let mut transaction = self.begin_untimed().await?;
        let place =
            |event: &find::LeakyEvent| Position { at_millis: event.at_millis, room: event.room, seq: event.seq };
        // First, as it may take a while, and sends wait once the rooms are locked.
        search::forget(&mut transaction, &Vec::from_iter(leak.events.iter().map(place))).await?;
        remove(&mut transaction, leak).await?;
        let refresh = query(
            "UPDATE redacted_events gone SET digest = digest_of_texts(content, extra)
             FROM rooms r JOIN events e ON e.room = r.id WHERE (r.public_id, e.seq, e.at) = (gone.room, gone.seq, gone.at)",
        );
        refresh.execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    async fn begin_untimed(&self) -> sqlx::Result<Checkout> {
        self.pool.begin_with("BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL statement_timeout = 0").await
    }
}

/// For a database that has just been loaded: removes whatever it has that `redacted_secrets` and `redacted_events` name,
/// and the texts and files of `drafts`.
pub(crate) async fn redact_again(database: &mut PgConnection, drafts: Vec<(RoomId, i64)>) -> Result<()> {
    let (known, mut secrets, mut events) = (fingerprint::load(database).await?, BTreeSet::new(), 0);
    if !known.is_empty() {
        scan::every_text(database, |_, text| secrets.extend(fingerprint::recognise(&known, text).map(Into::into)))
            .await?;
    }
    if !secrets.is_empty() {
        let leak = Leak::of_secrets(database, secrets).await?;
        events += leak.events.len();
        remove(database, &leak).await?;
    }
    const REVIVED: &str = "SELECT r.id, e.seq FROM redacted_events gone JOIN rooms r ON r.public_id = gone.room
        JOIN events e ON (e.room, e.seq, e.at) = (r.id, gone.seq, gone.at)
        WHERE digest_of_texts(content, extra) <> digest ORDER BY 1, 2";
    let (revived, mut done): (Vec<(RoomId, Seq)>, _) =
        (query_as(REVIVED).fetch_all(&mut *database).await?, BTreeSet::new());
    for (room, seq) in revived {
        if !done.contains(&(room, seq)) {
            let leak = Leak::in_event(database, room, seq).await?;
            done.extend(leak.events.iter().map(|event| (room, event.seq)));
            remove(database, &leak).await?;
        }
    }
    let (rooms, numbers): (Vec<RoomId>, Vec<i64>) = drafts.iter().copied().unzip();
    let files = query_scalar(
        "SELECT a.id FROM unnest($1::bigint[], $2::bigint[]) gone (room, number) JOIN drafts USING (room, number),
            jsonb_array_elements(attachments) file JOIN attachments a ON a.id = file ->> 'id' WHERE expires_at IS NOT NULL",
    );
    let files = files.bind(rooms).bind(numbers).fetch_all(&mut *database).await?;
    remove(database, &Leak { secrets: None, events: Vec::new(), drafts, files }).await?;
    if events + done.len() > 0 {
        query("CALL reindex_search()").execute(database).await?;
    }
    Ok(())
}

/// From everything but the search index.
async fn remove(database: &mut PgConnection, leak: &Leak) -> Result<()> {
    let events: (Vec<RoomId>, Vec<Seq>) = leak.events.iter().map(|event| (event.room, event.seq)).unzip();
    let drafts: (Vec<RoomId>, Vec<i64>) = leak.drafts.iter().copied().unzip();
    let mut rooms = [events.0.as_slice(), &drafts.0].concat();
    if let Some(secrets) = &leak.secrets {
        rooms.extend(records::rooms_with(database, secrets).await?);
    }
    query("SELECT outdate_rooms($1)").bind(&rooms).execute(&mut *database).await?;
    announce(database, &events).await?;
    for (sql, (rooms, numbers)) in [(include_str!("events.sql"), &events), (include_str!("drafts.sql"), &drafts)] {
        query(sql).bind(rooms).bind(numbers).bind(&leak.secrets).bind(&leak.files).execute(&mut *database).await?;
    }
    query("DELETE FROM attachments WHERE id = ANY($1)").bind(&leak.files).execute(&mut *database).await?;
    if let Some(secrets) = &leak.secrets {
        records::rewrite(database, secrets).await?;
        fingerprint::keep(database, secrets).await?;
    }
    // A secret is known by its fingerprint instead.
    let remember = query(
        "INSERT INTO redacted_events SELECT public_id, seq, at, digest_of_texts(content, extra)
         FROM unnest($1::bigint[], $2::bigint[]) leaky (room, seq) JOIN events USING (room, seq) JOIN rooms ON id = room
         WHERE $3 ON CONFLICT (room, seq, at) DO UPDATE SET digest = excluded.digest",
    );
    remember.bind(&events.0).bind(&events.1).bind(leak.secrets.is_none()).execute(&mut *database).await?;
    Ok(list_posts_anew(database, &rooms).await?)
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
