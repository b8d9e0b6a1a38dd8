//! How much a participant may keep in files, and freeing it.

use bytesize::ByteSize;
use sqlx::{PgExecutor, query, query_as, raw_sql};

use crate::{
    ledger::{Ledger, failed},
    rules::PersonId,
    wire::{Code, Refusal},
};

const DEFAULT_QUOTA_BYTES: i64 = 512 << 20;
/// Room for one message with the most and largest files.
const MAX_UNPOSTED_BYTES: i64 = 256 << 20;
const MAX_UNPOSTED_FILES: i64 = 1000;
/// Deleting writes about as much to the write-ahead log, for which a disk that is nearly full must have space.
const BYTES_PER_DELETION: i64 = 16 << 20;

/// One uploader's complete uploads.
pub struct Holdings {
    pub name: String,
    pub files: i64,
    pub bytes: i64,
    pub quota_bytes: i64,
    unposted_files: i64,
    unposted_bytes: i64,
}
from_row!(Holdings { name, files, bytes, quota_bytes, unposted_files, unposted_bytes });

/// $1 is the default quota.
macro_rules! holdings_where {
    ($rest:literal) => {
        query_as(concat!(
            "SELECT name, held.*, coalesce((SELECT bytes FROM file_quotas WHERE who IN (p.id, 0) ORDER BY who DESC LIMIT 1), $1) AS quota_bytes
             FROM participants p, LATERAL (SELECT count(size_bytes) AS files, coalesce(sum(size_bytes), 0)::bigint AS bytes,
                    count(size_bytes) FILTER (WHERE expires_at IS NOT NULL) AS unposted_files,
                    coalesce(sum(size_bytes) FILTER (WHERE expires_at IS NOT NULL), 0)::bigint AS unposted_bytes
                FROM attachments WHERE uploader = p.id) held WHERE ",
            $rest
        ))
        .bind(DEFAULT_QUOTA_BYTES)
    };
}

pub(super) async fn holdings(executor: impl PgExecutor<'_>, uploader: PersonId) -> Result<Holdings, Refusal> {
    holdings_where!("p.id = $2").bind(uploader).fetch_one(executor).await.map_err(failed)
}

pub fn size(bytes: i64) -> ByteSize {
    ByteSize(bytes.unsigned_abs())
}

impl Holdings {
    pub(super) fn check_space_for(&self, further_bytes: i64) -> Result<(), Refusal> {
        let Self { bytes, quota_bytes, unposted_files, unposted_bytes, .. } = *self;
        if unposted_files >= MAX_UNPOSTED_FILES || unposted_bytes + further_bytes > MAX_UNPOSTED_BYTES {
            return Err(Code::LimitReached.because(format!(
                "You may have {MAX_UNPOSTED_FILES} uploads or {} MiB that are not yet posted, and have {unposted_files} of \
                 {unposted_bytes} bytes in all. Post some, or wait: those in no held draft are dropped after a day.",
                MAX_UNPOSTED_BYTES >> 20,
            )));
        }
        if bytes + further_bytes > quota_bytes {
            return Err(Code::LimitReached.because(format!(
                "Your files take {} of your quota of {}, so this one does not fit. The hub's admin can raise it with \
                 `plenum admin quota`, or free some with `plenum admin delete-files`.",
                size(bytes),
                size(quota_bytes),
            )));
        }
        Ok(())
    }
}

impl Ledger {
    pub async fn holdings(&self, uploader: PersonId) -> Result<Holdings, Refusal> {
        holdings(&self.pool, uploader).await
    }

    /// Of those who have a file or a quota of their own.
    pub async fn largest_holdings(&self, limit: i64) -> Result<Vec<Holdings>, Refusal> {
        holdings_where!(
            "p.id IN (SELECT uploader FROM attachments UNION SELECT who FROM file_quotas) ORDER BY bytes DESC, name_key LIMIT $2"
        )
        .bind(limit)
        .fetch_all(&self.pool)
        .await
        .map_err(failed)
    }

    /// Without `who`, for all who have no quota of their own.
    pub async fn set_quota(&self, who: Option<PersonId>, bytes: i64) -> Result<(), Refusal> {
        let set = query("INSERT INTO file_quotas VALUES ($1, $2) ON CONFLICT (who) DO UPDATE SET bytes = $2");
        self.execute(set.bind(who.unwrap_or(0)).bind(bytes)).await.map(drop)
    }

    /// The posted files that do not fit in `kept_bytes` beside the newer ones, oldest first, each with its size.
    pub async fn oldest_files(&self, uploader: PersonId, kept_bytes: i64) -> Result<Vec<(String, i64)>, Refusal> {
        let files = query_as(
            "SELECT id, size_bytes FROM (
                SELECT id, size_bytes, number, sum(size_bytes) OVER (ORDER BY number DESC) AS with_newer
                FROM attachments WHERE uploader = $1 AND expires_at IS NULL) posted
             WHERE with_newer > $2 ORDER BY number",
        );
        files.bind(uploader).bind(kept_bytes).fetch_all(&self.pool).await.map_err(failed)
    }

    /// It adds no row, and makes the space of each lot usable before it goes on.
    pub async fn delete_files(&self, files: &[(String, i64)]) -> sqlx::Result<()> {
        let (mut connection, mut lot, mut lot_bytes) = (self.pool.acquire().await?, Vec::new(), 0);
        raw_sql("SET statement_timeout = 0").execute(&mut *connection).await?;
        for (place, (id, bytes)) in files.iter().enumerate() {
            lot.push(id.as_str());
            lot_bytes += bytes;
            if lot_bytes >= BYTES_PER_DELETION || place + 1 == files.len() {
                query("DELETE FROM attachments WHERE id = ANY($1)").bind(&lot).execute(&mut *connection).await?;
                raw_sql("VACUUM attachment_chunks").execute(&mut *connection).await?;
                // It lets the write-ahead log be reused. On your own Postgres the hub's role may lack the right.
                let _ = raw_sql("CHECKPOINT").execute(&mut *connection).await;
                (lot, lot_bytes) = (Vec::new(), 0);
            }
        }
        Ok(())
    }
}
