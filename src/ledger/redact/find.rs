//! Finding what a redaction has to change. Nothing is locked meanwhile.

use anyhow::{Context, Result, ensure};
use sqlx::{AssertSqlSafe, query_as, query_scalar};

use crate::{
    ledger::Ledger,
    rules::{RoomId, names, text::quoted},
    wire::Seq,
};

const LEAKY_EVENTS: &str = "SELECT room, r.name AS room_name, seq, (extract(epoch FROM at) * 1000)::bigint AS at_millis
    FROM events JOIN rooms r ON r.id = room";

pub struct Leak {
    /// None if all of the texts go.
    pub(super) secret: Option<String>,
    pub events: Vec<LeakyEvent>,
    /// Each one's room and number.
    pub drafts: Vec<(RoomId, i64)>,
    pub files: Vec<String>,
}

#[derive(sqlx::FromRow)]
pub struct LeakyEvent {
    pub(super) room: RoomId,
    pub(super) at_millis: i64,
    pub room_name: String,
    pub seq: Seq,
}

impl Ledger {
    /// An event with its corrections, their files, and the drafts that were or would be the same.
    pub async fn leak_in(&self, room: &str, seq: Seq) -> Result<Leak> {
        let found = self.find_room(&names::key(room)).await?;
        let room = found.with_context(|| format!("there is no room {}", quoted(room)))?;
        let sql = format!(
            "WITH first AS (SELECT coalesce((SELECT original FROM search_revisions WHERE (room, seq) = ($1, $2)), $2))
             {LEAKY_EVENTS} WHERE room = $1 AND (content IS NOT NULL OR extra ?| '{{topic, attachments}}') AND seq IN (
                TABLE first UNION SELECT seq FROM search_revisions WHERE room = $1 AND original = (TABLE first))
             ORDER BY seq"
        );
        let events: Vec<LeakyEvent> =
            query_as(AssertSqlSafe(sql)).bind(room.id).bind(seq).fetch_all(&self.pool).await?;
        ensure!(!events.is_empty(), "#{} has no event {seq} with any text", room.name);
        let seqs = Vec::from_iter(events.iter().map(|event| event.seq));
        let files = query_scalar(
            "SELECT DISTINCT file ->> 'id' FROM events, jsonb_array_elements(extra -> 'attachments') file
             WHERE room = $1 AND seq = ANY($2)",
        );
        let files: Vec<String> = files.bind(room.id).bind(&seqs).fetch_all(&self.pool).await?;
        let drafts = query_as(
            "SELECT room, number FROM drafts WHERE room = $1
                AND (seq = ANY($2) OR content IN (SELECT content FROM events WHERE room = $1 AND seq = ANY($2)))",
        );
        let drafts = drafts.bind(room.id).bind(&seqs).fetch_all(&self.pool).await?;
        Ok(Leak { secret: None, events, drafts, files })
    }

    /// Reads every event, draft and file.
    pub async fn leak_of(&self, secret: &str) -> Result<Leak> {
        let mut scan = self.begin_untimed().await?;
        let files = query_scalar(
            "SELECT id FROM attachments WHERE strpos(name, $1) > 0 OR position(convert_to($1, 'UTF8') IN (
                SELECT string_agg(bytes, '' ORDER BY start_byte) FROM attachment_chunks WHERE attachment = id)) > 0",
        );
        let files: Vec<String> = files.bind(secret).fetch_all(&mut *scan).await?;
        let sql = format!(
            "{LEAKY_EVENTS} WHERE strpos(content, $1) > 0 OR (extra IS NOT NULL AND (
                strpos(extra ->> 'topic', $1) > 0 OR strpos(extra ->> 'condition', $1) > 0
                OR without_files(extra -> 'attachments', $2) <> extra -> 'attachments'))
             ORDER BY room, seq"
        );
        let events = query_as(AssertSqlSafe(sql)).bind(secret).bind(&files).fetch_all(&mut *scan).await?;
        let drafts = query_as(
            "SELECT room, number FROM drafts WHERE strpos(content, $1) > 0 OR strpos(intent #>> '{ask, condition}', $1) > 0
                OR without_files(attachments, $2) <> attachments",
        );
        let drafts = drafts.bind(secret).bind(&files).fetch_all(&mut *scan).await?;
        scan.commit().await?;
        Ok(Leak { secret: Some(secret.to_owned()), events, drafts, files })
    }

    /// The tables that still have `secret` in any text, such as a profile or a listing.
    pub async fn tables_with(&self, secret: &str) -> Result<Vec<String>> {
        let mut scan = self.begin_untimed().await?;
        let tables = query_scalar(
            "SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = current_schema()
                AND tablename NOT IN ('attachment_chunks', 'search_shelves') ORDER BY 1",
        );
        let tables: Vec<String> = tables.fetch_all(&mut *scan).await?;
        let (as_json, mut found) = (serde_json::to_string(secret)?, Vec::new());
        for table in tables {
            let sql = format!("SELECT EXISTS (SELECT FROM {table} t WHERE strpos(to_jsonb(t)::text, $1) > 0)");
            let has_it = query_scalar(AssertSqlSafe(sql)).bind(&as_json[1..as_json.len() - 1]);
            let has_it: bool = has_it.fetch_one(&mut *scan).await?;
            found.extend(has_it.then_some(table));
        }
        scan.commit().await?;
        Ok(found)
    }
}
