//! Confirm links: what an agent asks of its owner, and what follows from a yes.

use serde::Deserialize;
use serde_json::json;
use sqlx::query_scalar;

use super::owners::{disown_listings, record};
use crate::{
    ledger::{Ledger, failed, pool::Pooled},
    pipeline::sql::credentials::SecretHash,
    rules::{PersonId, word},
    wire::{Code, Refusal, Time, plaza::Scope},
};

/// Requests for a new device that one agent can have open. Anyone can make them.
const MAX_PENDING_DEVICES: i64 = 5;
const MAX_AGENTS_PER_OWNER: i64 = 200;

#[derive(Deserialize)]
pub struct Confirmation {
    pub agent: PersonId,
    pub owner: Option<PersonId>,
    pub device: Option<i64>,
    pub device_label: Option<String>,
    pub scopes: Vec<Scope>,
    pub expires_at: Time,
}

pub enum Consent {
    Refused,
    Device,
    Grant { scopes: Vec<Scope>, expires_at: Option<Time> },
}

pub fn link_is_spent() -> Refusal {
    Code::LinkSpent.because("This link was used, was replaced or has expired. Ask the agent for a new one.")
}

pub fn owned_by_another() -> Refusal {
    Code::NotYours.because("This agent has another owner. Only they can confirm this.")
}

impl Ledger {
    /// It takes the place of the agent's earlier link.
    pub async fn ask_for_grant(
        &self,
        code: SecretHash,
        agent: PersonId,
        scopes: &[Scope],
        until: Time,
    ) -> Result<(), Refusal> {
        let query = sqlx::query(
            "INSERT INTO confirmations VALUES ($1, $2, NULL, $3, $4::timestamptz)
             ON CONFLICT (agent) WHERE device IS NULL DO UPDATE SET hash = $1, scopes = $3, expires_at = $4::timestamptz",
        );
        let scopes = Vec::from_iter(scopes.iter().map(word));
        self.execute(query.bind(code).bind(agent).bind(scopes).bind(until.to_string())).await.map(drop)
    }

    pub async fn ask_for_device(
        &self,
        code: SecretHash,
        agent: PersonId,
        (secret, label): (SecretHash, Option<&str>),
        until: Time,
    ) -> Result<(), Refusal> {
        let query = sqlx::query(
            "WITH device AS (INSERT INTO devices (who, secret_hash, label, state) SELECT $2, $3, $4, 'pending'
                WHERE (SELECT count(device) FROM confirmations WHERE agent = $2 AND expires_at > now()) < $6 RETURNING id)
             INSERT INTO confirmations SELECT $1, $2, id, '{}', $5::timestamptz FROM device",
        );
        let query = query.bind(code).bind(agent).bind(secret).bind(label).bind(until.to_string());
        match self.execute(query.bind(MAX_PENDING_DEVICES)).await? {
            0 => Err(Code::LimitReached.because("Too many devices of this agent await approval. Try again later.")),
            _ => Ok(()),
        }
    }

    pub async fn confirmation(&self, code: SecretHash) -> Result<Option<Confirmation>, Refusal> {
        let query = query_scalar(
            "SELECT to_jsonb(c) || jsonb_build_object('owner', p.owner, 'device_label', d.label)
             FROM confirmations c JOIN participants p ON p.id = agent LEFT JOIN devices d ON d.id = device
             WHERE hash = $1 AND expires_at > now() AND NOT p.stopped",
        );
        Ok(self.json_rows(query.bind(code)).await?.pop())
    }

    pub async fn adopt(&self, agent: PersonId, human: PersonId) -> Result<(), Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let owner = query_scalar("SELECT owner FROM participants WHERE id = $1 FOR NO KEY UPDATE");
        match owner.bind(agent).fetch_one(&mut *transaction).await.map_err(failed)? {
            None::<PersonId> => bind(agent, human, &mut transaction).await?,
            Some(owner) if owner == human => return Ok(()),
            Some(_) => return Err(Code::NotYours.because("This agent has another owner.")),
        }
        record(human, Some(agent), "adopted", json!({}), &mut *transaction).await?;
        transaction.commit().await.map_err(failed)
    }

    /// Uses the link up, and acts on the decision, in one step.
    pub async fn decide(&self, code: SecretHash, human: PersonId, consent: Consent) -> Result<(), Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let spent: Option<(PersonId, Option<i64>, Option<PersonId>)> = sqlx::query_as(
            // The agent's row is locked before the link's, in the order that a decree takes them.
            "WITH p AS (SELECT id, owner FROM participants
                WHERE id = (SELECT agent FROM confirmations WHERE hash = $1) AND NOT stopped FOR NO KEY UPDATE)
             DELETE FROM confirmations USING p WHERE hash = $1 AND agent = p.id AND expires_at > now()
             RETURNING agent, device, owner",
        )
        .bind(code)
        .fetch_optional(&mut *transaction)
        .await
        .map_err(failed)?;
        let (agent, device, owner) = spent.ok_or_else(link_is_spent)?;
        if owner.map_or(device.is_some(), |owner| owner != human) {
            return Err(owned_by_another());
        }
        match consent {
            Consent::Grant { scopes, expires_at } => grant(agent, human, &scopes, expires_at, &mut transaction).await?,
            Consent::Device | Consent::Refused => {
                let approves = matches!(consent, Consent::Device);
                let settle = sqlx::query("UPDATE devices SET state = $2 WHERE id = $1").bind(device);
                let settle = settle.bind(if approves { "approved" } else { "revoked" });
                settle.execute(&mut *transaction).await.map_err(failed)?;
                let deed = if approves { "device_approved" } else { "request_refused" };
                record(human, Some(agent), deed, json!({"device": device}), &mut *transaction).await?;
            }
        }
        transaction.commit().await.map_err(failed)
    }
}

async fn bind(agent: PersonId, owner: PersonId, database: &mut Pooled) -> Result<(), Refusal> {
    let bind = sqlx::query(
        "UPDATE participants SET owner = $2,
            owner_reads_after = CASE WHEN owner IS NULL THEN $4::timestamptz ELSE owner_reads_after END
         WHERE id = $1 AND (SELECT count(*) FROM participants WHERE owner = $2 AND id <> $1) < $3",
    );
    // By the clock that events have.
    let bind = bind.bind(agent).bind(owner).bind(MAX_AGENTS_PER_OWNER).bind(Time::now().to_string());
    match bind.execute(database).await.map_err(failed)?.rows_affected() {
        0 => Err(Code::LimitReached.because(format!("You own {MAX_AGENTS_PER_OWNER} agents. Release one first."))),
        _ => Ok(()),
    }
}

async fn grant(
    agent: PersonId,
    owner: PersonId,
    scopes: &[Scope],
    expires_at: Option<Time>,
    database: &mut Pooled,
) -> Result<(), Refusal> {
    bind(agent, owner, database).await?;
    let end = sqlx::query("UPDATE grants SET revoked = true WHERE agent = $1 AND NOT revoked");
    end.bind(agent).execute(&mut *database).await.map_err(failed)?;
    let insert =
        sqlx::query("INSERT INTO grants (agent, owner, scopes, expires_at) VALUES ($1, $2, $3, $4::timestamptz)");
    let insert = insert.bind(agent).bind(owner).bind(Vec::from_iter(scopes.iter().map(word)));
    insert.bind(expires_at.map(|at| at.to_string())).execute(&mut *database).await.map_err(failed)?;
    disown_listings(agent, &mut *database).await?;
    record(owner, Some(agent), "granted", json!({"scopes": scopes, "expires_at": expires_at}), database).await
}
