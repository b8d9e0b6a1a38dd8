//! Finding what a redaction has to change. Nothing is locked meanwhile.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use sqlx::{AssertSqlSafe, PgConnection, query_as, query_scalar};

use super::{fingerprint, scan};
use crate::{
    ledger::Ledger,
    rules::{RoomId, names},
    wire::Seq,
    writing::quoted,
};

const LEAKY_EVENTS: &str = "SELECT room, r.name AS room_name, seq, (extract(epoch FROM at) * 1000)::bigint AS at_millis
    FROM events JOIN rooms r ON r.id = room";

pub struct Leak {
    /// None if all of the texts go.
    pub(super) secrets: Option<Vec<String>>,
    pub events: Vec<LeakyEvent>,
    /// Each one's room and number.
    pub drafts: Vec<(RoomId, i64)>,
    pub files: Vec<String>,
}

pub struct LeakyEvent {
    pub(super) room: RoomId,
    pub(super) at_millis: i64,
    pub room_name: String,
    pub seq: Seq,
}
from_row!(LeakyEvent { room, at_millis, room_name, seq });

/// Where some secrets are.
#[derive(Default)]
pub struct Sightings {
    pub secrets: BTreeSet<String>,
    pub tables: BTreeSet<String>,
}

impl Ledger {
    pub async fn leak_in(&self, room: &str, seq: Seq) -> Result<Leak> {
        let found = self.find_room(&names::key(room)).await?;
        let room = found.with_context(|| format!("there is no room {}", quoted(room)))?;
        let leak = Leak::in_event(&mut *self.pool.acquire().await?, room.id, seq).await?;
        ensure!(!leak.events.is_empty(), "#{} has no event {seq} with any text", room.name);
        Ok(leak)
    }

    pub async fn leak_of(&self, secrets: BTreeSet<String>) -> Result<Leak> {
        let mut reading = self.begin_untimed().await?;
        let leak = Leak::of_secrets(&mut reading, secrets).await?;
        reading.commit().await?;
        Ok(leak)
    }

    /// Reads the whole database.
    pub async fn look_for(&self, secrets: &BTreeSet<String>) -> Result<Sightings> {
        let (mut reading, mut seen) = (self.begin_untimed().await?, Sightings::default());
        let look = |table: &str, text: &str| {
            for secret in secrets.iter().filter(|secret| text.contains(secret.as_str())) {
                seen.secrets.insert(secret.clone());
                seen.tables.insert(table.to_owned());
            }
        };
        scan::every_text(&mut reading, look).await?;
        reading.commit().await?;
        Ok(seen)
    }

    pub async fn has_redacted(&self, secret: &str) -> Result<bool> {
        Ok(fingerprint::load(&mut *self.pool.acquire().await?).await?.iter().any(|known| known.is_of(secret)))
    }
}

impl Leak {
    /// An event with its corrections, their files, and the drafts that were or would be the same.
    pub(super) async fn in_event(database: &mut PgConnection, room: RoomId, seq: Seq) -> Result<Self> {
        let sql = format!(
            "WITH first AS (SELECT coalesce((SELECT original FROM search_revisions WHERE (room, seq) = ($1, $2)), $2))
             {LEAKY_EVENTS} WHERE room = $1 AND (content IS NOT NULL OR extra ?| '{{topic, attachments}}') AND seq IN (
                TABLE first UNION SELECT seq FROM search_revisions WHERE room = $1 AND original = (TABLE first))
             ORDER BY seq"
        );
        let events: Vec<LeakyEvent> =
            query_as(AssertSqlSafe(sql)).bind(room).bind(seq).fetch_all(&mut *database).await?;
        let seqs = Vec::from_iter(events.iter().map(|event| event.seq));
        let files = query_scalar(
            "SELECT DISTINCT file ->> 'id' FROM events, jsonb_array_elements(extra -> 'attachments') file
             WHERE room = $1 AND seq = ANY($2)",
        );
        let files: Vec<String> = files.bind(room).bind(&seqs).fetch_all(&mut *database).await?;
        let drafts = query_as(
            "SELECT room, number FROM drafts WHERE room = $1
                AND (seq = ANY($2) OR content IN (SELECT content FROM events WHERE room = $1 AND seq = ANY($2)))",
        );
        let drafts = drafts.bind(room).bind(&seqs).fetch_all(database).await?;
        Ok(Self { secrets: None, events, drafts, files })
    }

    /// Reads every event, draft and file.
    pub(super) async fn of_secrets(database: &mut PgConnection, secrets: BTreeSet<String>) -> Result<Self> {
        // One may be part of another.
        let mut secrets = Vec::from_iter(secrets);
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        let files = query_scalar(
            "SELECT id FROM attachments, LATERAL (SELECT string_agg(bytes, '' ORDER BY start_byte) AS whole
                FROM attachment_chunks WHERE attachment = id) file
             WHERE has_any(concat_ws(' ', name, media_type), $1)
                OR EXISTS (SELECT FROM unnest($1) secret WHERE position(convert_to(secret, 'UTF8') IN whole) > 0)",
        );
        let files: Vec<String> = files.bind(&secrets).fetch_all(&mut *database).await?;
        let sql = format!(
            "{LEAKY_EVENTS} WHERE has_any(content, $1) OR (extra IS NOT NULL AND (
                has_any(extra ->> 'topic', $1) OR has_any(extra ->> 'condition', $1)
                OR has_any(extra ->> 'choice', $1) OR redacted(extra -> 'choices', $1) <> extra -> 'choices'
                OR without_files(extra -> 'attachments', $2) <> extra -> 'attachments'))
             ORDER BY room, seq"
        );
        let events = query_as(AssertSqlSafe(sql)).bind(&secrets).bind(&files).fetch_all(&mut *database).await?;
        let drafts = query_as(
            "SELECT room, number FROM drafts WHERE has_any(content, $1) OR has_any(intent #>> '{ask, condition}', $1)
                OR has_any(choice, $1) OR redacted(intent #> '{ask, choices}', $1) <> intent #> '{ask, choices}'
                OR without_files(attachments, $2) <> attachments",
        );
        let drafts = drafts.bind(&secrets).bind(&files).fetch_all(database).await?;
        Ok(Self { secrets: Some(secrets), events, drafts, files })
    }
}
