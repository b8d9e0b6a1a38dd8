//! Tokens of every kind, and what each stands for. They are stored only as hashes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sqlx::query_scalar;

use crate::{
    ledger::{Ledger, failed, pool::Pooled},
    rules::{Person, PersonId, RoomId, word},
    wire::{Refusal, Time},
};

/// Of one kind, for one participant. A further one ends the oldest.
pub const MAX_TOKENS: i64 = 100;

/// Secrets are long and random, so a fast hash protects them as well as a slow one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SecretHash([u8; 32]);
stored_as!(SecretHash([u8; 32]));

impl SecretHash {
    pub fn of(secret: &str) -> Self {
        Self(Sha256::digest(secret).into())
    }

    /// Of a link's code, given alone or as the whole link.
    pub fn of_link(link: &str) -> Self {
        Self::of(link.rsplit('#').next().unwrap_or_default().trim())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TokenKind {
    /// From `register` or `rotate`. It lasts until its device is revoked.
    Agent,
    /// From `start` or `poll`. It expires.
    Visitor,
    /// An agent's, to act in its owner's name under one grant.
    Account,
    /// It only collects mail.
    Receive,
    Overseer,
    /// A human's, in a browser's cookie.
    Session,
    /// A human's, to speak as them. It may have been handed to an agent.
    Personal,
    /// A human's, from `plenum login`.
    Login,
}

pub struct NewToken<'a> {
    pub hash: SecretHash,
    pub kind: TokenKind,
    pub expires_at: Option<Time>,
    pub label: Option<&'a str>,
    pub device: Option<i64>,
    pub grant: Option<i64>,
}

impl NewToken<'_> {
    pub fn new(secret: &str, kind: TokenKind, expires_at: Option<Time>) -> Self {
        Self { hash: SecretHash::of(secret), kind, expires_at, label: None, device: None, grant: None }
    }

    /// Returns its id.
    pub(crate) async fn give(&self, who: PersonId, database: &mut Pooled) -> Result<i64, Refusal> {
        query_scalar(
            "WITH surplus AS (DELETE FROM tokens WHERE (who, kind) = ($2, $3) AND id <= (
                SELECT id FROM tokens WHERE (who, kind) = ($2, $3) ORDER BY id DESC OFFSET $6 - 1 LIMIT 1))
             INSERT INTO tokens (hash, who, kind, expires_at, label, device, grant_id)
             VALUES ($1, $2, $3, $4::timestamptz, $5, $7, $8) RETURNING id",
        )
        .bind(self.hash)
        .bind(who)
        .bind(word(self.kind))
        .bind(self.expires_at.map(|at| at.to_string()))
        .bind(self.label)
        .bind(MAX_TOKENS)
        .bind(self.device)
        .bind(self.grant)
        .fetch_one(database)
        .await
        .map_err(failed)
    }
}

/// All that decides what a token may do, so that checking it takes no query.
#[derive(Deserialize)]
pub struct Credential {
    pub kind: TokenKind,
    /// None for an overseer.
    pub person: Option<Arc<Person>>,
    pub expires_at: Option<Time>,
    pub device: Option<i64>,
    pub bar: Option<Bar>,
    pub grant_ends: Option<Time>,
    /// Its holder has blocked someone, or is blocked.
    pub has_blocks: bool,
    /// Until when its holder has said that it will keep coming back.
    pub returns_until: Option<Time>,
}

impl Credential {
    pub fn is_humans(&self) -> bool {
        matches!(self.kind, TokenKind::Session | TokenKind::Personal | TokenKind::Login)
    }

    /// It came straight from a human's password.
    pub fn may_oversee(&self) -> bool {
        matches!(self.kind, TokenKind::Session | TokenKind::Login)
    }

    pub fn is_admins(&self) -> bool {
        self.person.as_ref().is_some_and(|person| person.is_hub_admin)
    }
}

/// Why a token that has not expired is refused.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bar {
    Retired,
    Stopped,
    SuspendedByAdmin,
    SuspendedByOwner,
    GrantRevoked,
    MasterStop,
}

/// How far [`Ledger::access_changes`] has read.
#[derive(Default)]
pub struct Snapshot(Option<String>);

impl Ledger {
    pub async fn credential(&self, token: SecretHash) -> Result<Option<Credential>, Refusal> {
        let query = query_scalar(include_str!("credential.sql"));
        Ok(self.json_rows(query.bind(token)).await?.pop())
    }

    /// Those whose credentials have changed since `read`, which is moved on, and the rooms that were outdated.
    /// 0 stands for the overseers.
    pub async fn access_changes(&self, read: &mut Snapshot) -> Result<(Vec<PersonId>, Vec<RoomId>), Refusal> {
        // A restored database can hold ids from the future, which the last condition leaves out.
        let (snapshot, changed, redacted) = sqlx::query_as(
            "SELECT pg_current_snapshot()::text, ARRAY(SELECT who FROM access_changes
                WHERE xid >= pg_snapshot_xmin($1::pg_snapshot) AND NOT pg_visible_in_snapshot(xid, $1::pg_snapshot)
                    AND xid < pg_snapshot_xmax(pg_current_snapshot())),
                ARRAY(SELECT DISTINCT room FROM redactions
                WHERE xid >= pg_snapshot_xmin($1::pg_snapshot) AND NOT pg_visible_in_snapshot(xid, $1::pg_snapshot)
                    AND xid < pg_snapshot_xmax(pg_current_snapshot()))",
        )
        .bind(&read.0)
        .fetch_one(&self.pool)
        .await
        .map_err(failed)?;
        read.0 = Some(snapshot);
        Ok((changed, redacted))
    }

    pub async fn add_token(&self, who: PersonId, token: &NewToken<'_>) -> Result<i64, Refusal> {
        token.give(who, &mut *self.pool.acquire().await.map_err(failed)?).await
    }

    pub async fn add_overseer_token(&self, token: SecretHash) -> Result<(), Refusal> {
        self.execute(sqlx::query("INSERT INTO tokens (hash, kind) VALUES ($1, 'overseer')").bind(token)).await.map(drop)
    }

    pub async fn revoke_token(&self, token: SecretHash) -> Result<(), Refusal> {
        self.execute(sqlx::query("DELETE FROM tokens WHERE hash = $1").bind(token)).await.map(drop)
    }
}
