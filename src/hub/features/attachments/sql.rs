//! Files, stored in chunks. No connection is kept between two chunks.

use serde::Deserialize;
use sqlx::{AssertSqlSafe, PgExecutor, query, query_scalar, types::Json};

use super::quota::{Holdings, holdings};
use crate::{
    ledger::{Ledger, failed},
    rules::{PersonId, RoomId},
    wire::{Attachment, Refusal},
};

/// The outer test of `expires_at` is made again on a row that was posted or renewed meanwhile.
pub(crate) const SWEEP: &str = "DELETE FROM attachments WHERE expires_at < now() AND id = ANY(ARRAY(
    SELECT id FROM attachments a WHERE expires_at < now() AND NOT EXISTS (
        SELECT FROM drafts d WHERE d.state = 'held' AND (d.room, d.author) = (a.room, a.uploader)
            AND d.attachments @> jsonb_build_array(jsonb_build_object('id', a.id)))
    LIMIT 4))";

const UNPOSTED_KEPT: &str = "interval '24 hours'";
const STORED: &str = "SELECT to_jsonb(a) || jsonb_build_object('posted', expires_at IS NULL, 'sha256',
    encode(sha256, 'base64')) FROM attachments a WHERE sha256 IS NOT NULL";

/// An upload whose last byte is stored.
#[derive(Deserialize)]
pub struct StoredFile {
    #[serde(flatten)]
    pub attachment: Attachment,
    pub room: RoomId,
    pub uploader: PersonId,
    pub posted: bool,
    /// In base64.
    pub sha256: String,
}

/// An upload under way.
pub struct NewFile {
    pub attachment: Attachment,
    pub room: RoomId,
    pub uploader: PersonId,
    pub key: Option<String>,
}

impl Ledger {
    pub async fn file(&self, id: &str) -> Result<Option<StoredFile>, Refusal> {
        Ok(self.json_rows(query_scalar(AssertSqlSafe(format!("{STORED} AND id = $1"))).bind(id)).await?.pop())
    }

    /// Those of `ids` that are this uploader's in this room. They are then safe from the sweep while a message commits.
    pub async fn claim_files(&self, room: RoomId, who: PersonId, ids: &[String]) -> Result<Vec<StoredFile>, Refusal> {
        const OWN: &str = "room = $1 AND uploader = $2 AND id = ANY($3)";
        let renew = format!(
            "UPDATE attachments SET expires_at = now() + interval '1 hour'
             WHERE {OWN} AND sha256 IS NOT NULL AND expires_at < now() + interval '30 minutes'"
        );
        query(AssertSqlSafe(renew)).bind(room).bind(who).bind(ids).execute(&self.pool).await.map_err(failed)?;
        self.json_rows(query_scalar(AssertSqlSafe(format!("{STORED} AND {OWN}"))).bind(room).bind(who).bind(ids)).await
    }

    /// What an earlier request with this key uploaded. It is then kept as long as a new upload would be.
    pub async fn file_by_key(&self, new: &NewFile) -> Result<Option<StoredFile>, Refusal> {
        renew_by_key(&self.pool, new).await
    }

    /// Unless it is finished, the sweep takes it, some time after any transfer must have ended.
    pub async fn begin_file(&self, new: &NewFile) -> Result<(), Refusal> {
        let insert = query(
            "INSERT INTO attachments (id, room, uploader, name, media_type, expires_at)
             VALUES ($1, $2, $3, $4, $5, now() + interval '1 hour')",
        );
        let Attachment { id, name, media_type, .. } = &new.attachment;
        let insert = insert.bind(id).bind(new.room).bind(new.uploader).bind(name).bind(media_type);
        insert.execute(&self.pool).await.map(drop).map_err(failed)
    }

    pub async fn add_chunk(&self, id: &str, start_byte: i64, bytes: &[u8]) -> Result<(), Refusal> {
        let insert = query("INSERT INTO attachment_chunks VALUES ($1, $2, $3)").bind(id).bind(start_byte).bind(bytes);
        insert.execute(&self.pool).await.map(drop).map_err(failed)
    }

    /// Completes the upload if `allow` does. If another with its key finished first, returns that one instead.
    pub async fn finish_file(
        &self,
        new: &NewFile,
        sha256: &[u8],
        allow: impl FnOnce(Holdings) -> Result<(), Refusal>,
    ) -> Result<Option<StoredFile>, Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        // One uploader's files finish in turn, so that neither a key nor the allowance can be raced.
        let lock = query("SELECT FROM participants WHERE id = $1 FOR NO KEY UPDATE").bind(new.uploader);
        lock.execute(&mut *transaction).await.map_err(failed)?;
        let earlier = renew_by_key(&mut *transaction, new).await?;
        if earlier.is_none() {
            allow(holdings(&mut *transaction, new.uploader).await?)?;
            let finish = query(AssertSqlSafe(format!(
                "UPDATE attachments SET size_bytes = $2, sha256 = $3, key = $4, expires_at = now() + {UNPOSTED_KEPT}
                 WHERE id = $1 RETURNING id"
            )));
            let finish = finish.bind(&new.attachment.id).bind(new.attachment.size_bytes).bind(sha256).bind(&new.key);
            finish.fetch_one(&mut *transaction).await.map_err(failed)?;
        }
        transaction.commit().await.map_err(failed)?;
        Ok(earlier)
    }

    /// Leaves a finished upload alone: a finish whose outcome was unknown may have committed.
    pub async fn abandon_file(&self, id: &str) -> Result<(), Refusal> {
        let delete = query("DELETE FROM attachments WHERE id = $1 AND sha256 IS NULL").bind(id);
        delete.execute(&self.pool).await.map(drop).map_err(failed)
    }

    /// Up to `max_bytes` from `offset`, ending with the chunk that holds it. None if the file has been swept.
    pub async fn read_chunk(&self, id: &str, offset: i64, max_bytes: i64) -> Result<Option<Vec<u8>>, Refusal> {
        let select = query_scalar(
            "SELECT substring(bytes FROM ($2 - start_byte + 1)::int FOR $3::int) FROM attachment_chunks
             WHERE attachment = $1 AND start_byte = (
                SELECT max(start_byte) FROM attachment_chunks WHERE attachment = $1 AND start_byte <= $2)",
        );
        select.bind(id).bind(offset).bind(max_bytes).fetch_optional(&self.pool).await.map_err(failed)
    }
}

async fn renew_by_key(executor: impl PgExecutor<'_>, new: &NewFile) -> Result<Option<StoredFile>, Refusal> {
    let Some(key) = &new.key else { return Ok(None) };
    let renew = query_scalar(AssertSqlSafe(format!(
        "WITH attachments AS (
            UPDATE attachments SET expires_at = CASE WHEN expires_at IS NOT NULL THEN now() + {UNPOSTED_KEPT} END
            WHERE (room, uploader, key) = ($1, $2, $3) RETURNING *) {STORED}"
    )));
    let found = renew.bind(new.room).bind(new.uploader).bind(key).fetch_optional(executor).await.map_err(failed)?;
    Ok(found.map(|Json(file)| file))
}
