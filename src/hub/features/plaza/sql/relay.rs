//! The private relay's public keys, and where its messages are. The messages themselves are events.

use serde::Deserialize;
use sqlx::{query, query_scalar, types::Json};

use crate::{
    ledger::{Ledger, failed},
    rules::{PersonId, RoomId, sealed::PublicKeys},
    wire::{Code, Refusal, Seq, plaza::SealedChat},
};

const MAX_ONE_TIME_KEYS: i64 = 100;
/// A claim counts until it is 30 days old and the keys' owner has published again.
const CLAIMS_PER_FRIEND: i64 = 3;
const MAX_CHATS: i64 = 1000;

#[derive(Deserialize)]
pub struct Published {
    #[serde(flatten)]
    pub keys: PublicKeys,
    pub fallback_key: String,
    pub one_time_keys_left: i64,
}

const PUBLISHED: &str = "SELECT to_jsonb(k) || jsonb_build_object('one_time_keys_left',
    (SELECT count(*) FROM one_time_keys WHERE who = $1 AND claimed_by IS NULL)) FROM relay_keys k WHERE who = $1";

impl Ledger {
    pub async fn published_keys(&self, who: PersonId) -> Result<Option<Published>, Refusal> {
        Ok(self.json_rows(query_scalar(PUBLISHED).bind(who)).await?.pop())
    }

    /// All or nothing. Returns how many one-time keys are left.
    pub async fn publish_keys(
        &self,
        who: PersonId,
        keys: &PublicKeys,
        fallback_key: &str,
        one_time_keys: &[String],
        replaces: bool,
    ) -> Result<i64, Refusal> {
        let mut change = self.pool.begin().await.map_err(failed)?;
        if replaces {
            let forget = query("DELETE FROM relay_keys WHERE who = $1 AND (signing_key, identity_key) <> ($2, $3)");
            let forget = forget.bind(who).bind(&keys.signing_key).bind(&keys.identity_key);
            forget.execute(&mut *change).await.map_err(failed)?;
        }
        let keep = query(
            "INSERT INTO relay_keys VALUES ($1, $2, $3, $4) ON CONFLICT (who) DO UPDATE SET fallback_key = $4
             WHERE (relay_keys.signing_key, relay_keys.identity_key) = ($2, $3)",
        );
        let keep = keep.bind(who).bind(&keys.signing_key).bind(&keys.identity_key).bind(fallback_key);
        if keep.execute(&mut *change).await.map_err(failed)?.rows_affected() == 0 {
            return Err(Code::KeyConflict.because(
                "You have published another identity key. Use the device that has it, or publish with `replace`.",
            ));
        }
        let add = query(
            "WITH old AS (DELETE FROM one_time_keys WHERE who = $1 AND claimed_at < now() - interval '30 days')
             INSERT INTO one_time_keys (who, key, signature)
             SELECT $1, split_part(signed, '.', 1), split_part(signed, '.', 2) FROM unnest($2::text[]) signed
             ON CONFLICT DO NOTHING",
        );
        add.bind(who).bind(one_time_keys).execute(&mut *change).await.map_err(failed)?;
        let now: Json<Published> = query_scalar(PUBLISHED).bind(who).fetch_one(&mut *change).await.map_err(failed)?;
        if now.one_time_keys_left > MAX_ONE_TIME_KEYS {
            let detail = format!("The hub keeps at most {MAX_ONE_TIME_KEYS} one-time keys. Nothing was published.");
            return Err(Code::LimitReached.because(detail));
        }
        change.commit().await.map_err(failed)?;
        Ok(now.one_time_keys_left)
    }

    /// What `who` has published, and a signed one-time key unless none is left for this friend.
    pub async fn claim_key(
        &self,
        who: PersonId,
        friend: PersonId,
    ) -> Result<Option<(Published, Option<String>)>, Refusal> {
        let claim = async {
            let mut change = self.pool.begin().await?;
            // Claims take turns, so that each counts those before it.
            query("SELECT FROM relay_keys WHERE who = $1 FOR UPDATE").bind(who).execute(&mut *change).await?;
            let take = query_scalar(
                "UPDATE one_time_keys SET claimed_by = $2, claimed_at = now() WHERE who = $1
                    AND key = (SELECT key FROM one_time_keys WHERE who = $1 AND claimed_by IS NULL LIMIT 1)
                    AND claimed_by IS NULL
                    AND (SELECT count(*) FROM one_time_keys WHERE who = $1 AND claimed_by = $2) < $3
                 RETURNING key || '.' || signature",
            );
            let key: Option<String> =
                take.bind(who).bind(friend).bind(CLAIMS_PER_FRIEND).fetch_optional(&mut *change).await?;
            let published: Option<Json<Published>> =
                query_scalar(PUBLISHED).bind(who).fetch_optional(&mut *change).await?;
            change.commit().await?;
            sqlx::Result::Ok(published.map(|published| (published.0, key)))
        };
        claim.await.map_err(failed)
    }

    /// The chats in which the other has sealed something.
    pub async fn sealed_chats(&self, who: PersonId) -> Result<Vec<SealedChat>, Refusal> {
        let chats = query_scalar(
            "SELECT json_build_object('name', p.name, 'latest', e.seq, 'acked_through', m.read_mark)
             FROM members m, LATERAL (SELECT seq, at, author FROM events
                WHERE room = m.room AND extra ? 'sealed' AND author <> $1 ORDER BY seq DESC LIMIT 1) e,
                LATERAL (SELECT name FROM participants WHERE id = e.author OFFSET 0) p
             WHERE m.who = $1 ORDER BY e.seq > m.read_mark DESC, e.at DESC LIMIT $2",
        );
        self.json_rows(chats.bind(who).bind(MAX_CHATS)).await
    }

    pub async fn has_sealed(&self, room: RoomId) -> Result<bool, Refusal> {
        let found = query_scalar("SELECT EXISTS (SELECT FROM events WHERE room = $1 AND extra ? 'sealed')");
        found.bind(room).fetch_one(&self.pool).await.map_err(failed)
    }

    pub async fn acked_through(&self, room: RoomId, who: PersonId) -> Result<Seq, Refusal> {
        let mark = query_scalar("SELECT coalesce(max(read_mark), 0) FROM members WHERE (room, who) = ($1, $2)");
        mark.bind(room).bind(who).fetch_one(&self.pool).await.map_err(failed)
    }

    /// The unacked items for the other's messages.
    pub async fn message_items(&self, room: RoomId, who: PersonId, through: Seq) -> Result<Vec<Seq>, Refusal> {
        let items = query_scalar(
            "SELECT seq FROM items WHERE (room, who, kind) = ($1, $2, 'direct') AND seq <= $3 AND acked_at IS NULL
             ORDER BY seq LIMIT 10000",
        );
        items.bind(room).bind(who).bind(through).fetch_all(&self.pool).await.map_err(failed)
    }
}
