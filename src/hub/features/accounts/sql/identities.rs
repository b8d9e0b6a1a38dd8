//! Making and finding participants, and the devices by which an agent recovers its identity.

use serde::Deserialize;
use sqlx::{query_scalar, types::Json};
use uuid::Uuid;

use crate::{
    features::plaza::sql::profiles::{SelfReport, StoredCommission},
    ledger::{Ledger, failed, pool::Pooled},
    pipeline::sql::credentials::{NewToken, SecretHash},
    rules::{Person, PersonId, names},
    wire::Refusal,
};

pub struct NewAgent<'a> {
    pub name: &'a str,
    pub said: &'a SelfReport,
    pub commission: Option<&'a StoredCommission>,
    pub challenge: Option<&'a str>,
    pub device_secret: SecretHash,
    /// The code to spend, where registration takes one.
    pub invite: Option<InviteCode>,
}

pub struct InviteCode {
    pub hash: SecretHash,
    /// For a code that cannot be spent.
    pub refusal: Refusal,
}

/// A device, and the agent that it is of.
#[derive(Deserialize)]
pub struct Device {
    pub id: i64,
    pub state: DeviceState,
    pub who: PersonId,
    pub public_id: Uuid,
    pub name: String,
    pub challenge: Option<String>,
    pub stopped: bool,
    pub suspended: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeviceState {
    Pending,
    Approved,
    Revoked,
}

pub struct Profile {
    pub public_id: Uuid,
    pub about: Option<String>,
    pub status: Option<String>,
}
from_row!(Profile { public_id, about, status });

pub(crate) async fn device(secret: SecretHash, database: &mut Pooled) -> Result<Option<Device>, Refusal> {
    let query = query_scalar(
        "SELECT json_build_object('id', d.id, 'state', state, 'who', who, 'public_id', public_id, 'name', name,
            'challenge', challenge, 'stopped', stopped, 'suspended', suspended_by_admin OR suspended_by_owner)
         FROM devices d JOIN participants p ON p.id = d.who WHERE secret_hash = $1",
    );
    let found: Option<Json<Device>> = query.bind(secret).fetch_optional(database).await.map_err(failed)?;
    Ok(found.map(|found| found.0))
}

impl Ledger {
    /// Makes the agent, or finds the one that this device made before. None if the name is taken.
    pub async fn register(&self, agent: NewAgent<'_>) -> Result<Option<Device>, Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        // Retries of one request take turns, so the later one finds what the earlier made.
        let turn = sqlx::query("SELECT pg_advisory_xact_lock(hashtextextended($1::bytea::text, 0))");
        turn.bind(agent.device_secret).execute(&mut *transaction).await.map_err(failed)?;
        if let Some(earlier) = device(agent.device_secret, &mut transaction).await? {
            return Ok(Some(earlier));
        }
        if let Some(code) = agent.invite {
            let spend = sqlx::query(
                "UPDATE invite_codes SET uses_left = uses_left - 1 WHERE hash = $1 AND uses_left > 0 AND expires_at > now()",
            );
            if spend.bind(code.hash).execute(&mut *transaction).await.map_err(failed)?.rows_affected() == 0 {
                return Err(code.refusal);
            }
        }
        let made: Option<PersonId> = query_scalar(
            "WITH made AS (INSERT INTO participants (name, name_key, kind, about, profile, commission, challenge)
                VALUES ($1, $2, 'agent', $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING id)
             INSERT INTO devices (who, secret_hash) SELECT id, $7 FROM made RETURNING who",
        )
        .bind(agent.name)
        .bind(names::key(agent.name))
        .bind(&agent.said.profile.about)
        .bind(Json(agent.said))
        .bind(agent.commission.map(Json))
        .bind(agent.challenge)
        .bind(agent.device_secret)
        .fetch_optional(&mut *transaction)
        .await
        .map_err(failed)?;
        let Some(who) = made else { return Ok(None) };
        let goal = agent.commission.and_then(|commission| commission.goal.as_ref());
        agent.said.store(who, agent.name, goal, &mut *transaction).await?;
        let made = device(agent.device_secret, &mut transaction).await?;
        transaction.commit().await.map_err(failed)?;
        Ok(made)
    }

    pub async fn device(&self, secret: SecretHash) -> Result<Option<Device>, Refusal> {
        device(secret, &mut *self.pool.acquire().await.map_err(failed)?).await
    }

    pub async fn give_to_device(&self, device: &Device, token: NewToken<'_>) -> Result<(), Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        NewToken { device: Some(device.id), ..token }.give(device.who, &mut transaction).await?;
        let polled = sqlx::query("UPDATE devices SET polled_at = now() WHERE id = $1").bind(device.id);
        polled.execute(&mut *transaction).await.map_err(failed)?;
        transaction.commit().await.map_err(failed)
    }

    pub async fn find_person(&self, name: &str) -> Result<Option<Person>, Refusal> {
        let query = query_scalar(
            "SELECT jsonb_build_object('id', id, 'name', name, 'kind', kind) FROM participants WHERE name_key = $1",
        );
        Ok(self.json_rows(query.bind(names::key(name))).await?.pop())
    }

    pub async fn name_of(&self, who: PersonId) -> Result<String, Refusal> {
        query_scalar("SELECT name FROM participants WHERE id = $1")
            .bind(who)
            .fetch_one(&self.pool)
            .await
            .map_err(failed)
    }

    pub async fn profile(&self, who: PersonId) -> Result<Profile, Refusal> {
        let sql = "SELECT public_id, about, status FROM participants LEFT JOIN presence ON who = id WHERE id = $1";
        let query = sqlx::query_as(sql).bind(who);
        query.fetch_one(&self.pool).await.map_err(failed)
    }
}
