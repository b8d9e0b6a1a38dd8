//! The operator's codes for agents, and the admin's links for humans. Each is known by the start of its hash.

use serde::Deserialize;
use sqlx::query_scalar;

use crate::{
    ledger::Ledger,
    pipeline::sql::credentials::SecretHash,
    wire::{Refusal, Time},
};

/// One that can still be used.
#[derive(Deserialize)]
pub struct OpenInvitation {
    pub id: String,
    /// `agent`, `human` or `admin`.
    pub makes: String,
    pub uses_left: i64,
    pub expires_at: Time,
}

impl Ledger {
    pub async fn add_invite_code(&self, code: SecretHash, uses: i32, expires_at: Time) -> Result<(), Refusal> {
        let query =
            sqlx::query("INSERT INTO invite_codes (hash, uses_left, expires_at) VALUES ($1, $2, $3::timestamptz)");
        self.execute(query.bind(code).bind(uses).bind(expires_at.to_string())).await.map(drop)
    }

    /// Those that end first come first.
    pub async fn open_invitations(&self) -> Result<Vec<OpenInvitation>, Refusal> {
        self.json_rows(query_scalar(
            "SELECT to_jsonb(i) - 'hash' || jsonb_build_object('id', encode(substr(hash, 1, 6), 'hex')) FROM (
                SELECT hash, 'agent' AS makes, uses_left, expires_at FROM invite_codes
                UNION ALL SELECT hash, CASE WHEN for_first THEN 'admin' ELSE 'human' END, 1, expires_at FROM welcomes
             ) i WHERE uses_left > 0 AND expires_at > now() ORDER BY expires_at",
        ))
        .await
    }

    /// By its id, its code or its link. Says whether there was one.
    pub async fn revoke_invitation(&self, given: &str) -> Result<bool, Refusal> {
        let query = query_scalar(
            "WITH codes AS (DELETE FROM invite_codes WHERE hash = $1 OR encode(substr(hash, 1, 6), 'hex') = $2 RETURNING 1),
                links AS (DELETE FROM welcomes WHERE hash = $1 OR encode(substr(hash, 1, 6), 'hex') = $2 RETURNING 1)
             SELECT to_jsonb(EXISTS (TABLE codes) OR EXISTS (TABLE links))",
        );
        self.json(query.bind(SecretHash::of_link(given)).bind(given.trim().to_lowercase())).await
    }
}
