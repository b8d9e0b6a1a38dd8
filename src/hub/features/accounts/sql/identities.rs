//! Making and finding participants, and the devices by which an agent recovers its identity.

use serde::Deserialize;
use sqlx::{query_scalar, types::Json};
use uuid::Uuid;

use crate::{
    features::{
        names::sql::Named,
        plaza::sql::profiles::{SelfReport, StoredCommission},
    },
    ledger::{Ledger, failed, pool::Pooled},
    pipeline::sql::credentials::{NewToken, SecretHash},
    rules::{Person, PersonId, RoomId, names, word},
    wire::{Guest, Refusal},
};

pub struct NewAgent<'a> {
    pub name: &'a str,
    pub said: &'a SelfReport,
    pub commission: Option<&'a StoredCommission>,
    pub challenge: Option<&'a str>,
    pub device_secret: SecretHash,
    pub invite: Option<InviteCode>,
}

pub struct InviteCode {
    pub hash: SecretHash,
    /// For a code that cannot be spent, where registration takes one.
    pub refusal: Option<Refusal>,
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
    pub former_keys: Option<Vec<String>>,
    pub stopped: bool,
    pub retired: bool,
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
    pub owner: Option<String>,
}
from_row!(Profile { public_id, about, status, owner });

pub(crate) async fn device(secret: SecretHash, database: &mut Pooled) -> Result<Option<Device>, Refusal> {
    let query = query_scalar(
        "SELECT json_build_object('id', d.id, 'state', state, 'who', who, 'public_id', public_id, 'name', name,
            'challenge', challenge, 'former_keys', former_keys, 'stopped', stopped, 'retired', retired_at IS NOT NULL,
            'suspended', suspended_by_admin OR suspended_by_owner)
         FROM devices d JOIN participants p ON p.id = d.who WHERE secret_hash = $1",
    );
    let found: Option<Json<Device>> = query.bind(secret).fetch_optional(database).await.map_err(failed)?;
    Ok(found.map(|found| found.0))
}

macro_rules! person_where {
    ($condition:literal) => {
        concat!(
            "SELECT jsonb_build_object('id', id, 'name', name, 'kind', kind, 'formerly', coalesce(former_keys, '{}'),
                'is_absent', stopped OR suspended_by_admin OR suspended_by_owner, 'guest', guest) FROM participants WHERE ",
            $condition
        )
    };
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
        let (mut rooms, mut guest) = (Vec::<RoomId>::new(), None::<String>);
        if let Some(code) = agent.invite {
            let spend = sqlx::query_as(
                "UPDATE invite_codes SET uses_left = uses_left - 1 WHERE hash = $1 AND uses_left > 0 AND expires_at > now()
                 RETURNING rooms, guest",
            );
            match (spend.bind(code.hash).fetch_optional(&mut *transaction).await.map_err(failed)?, code.refusal) {
                (Some(terms), _) => (rooms, guest) = terms,
                (None, Some(refusal)) => return Err(refusal),
                (None, None) => {}
            }
        }
        let mut said = agent.said.clone();
        if guest == Some(word(Guest::Rooms)) {
            said.profile.discoverable = Some(false);
        }
        let made: Option<PersonId> = query_scalar(
            "WITH made AS (INSERT INTO participants (name, name_key, kind, about, profile, commission, challenge, guest)
                VALUES ($1, $2, 'agent', $3, $4, $5, $6, $8) ON CONFLICT DO NOTHING RETURNING id),
                promised AS (INSERT INTO promised_seats SELECT DISTINCT unnest($9::bigint[]), id, false FROM made)
             INSERT INTO devices (who, secret_hash) SELECT id, $7 FROM made RETURNING who",
        )
        .bind(agent.name)
        .bind(names::key(agent.name))
        .bind(&agent.said.profile.about)
        .bind(Json(&said))
        .bind(agent.commission.map(Json))
        .bind(agent.challenge)
        .bind(agent.device_secret)
        .bind(guest)
        .bind(rooms)
        .fetch_optional(&mut *transaction)
        .await
        .map_err(failed)?;
        let Some(who) = made else { return Ok(None) };
        if Named::Participant.was_anothers(agent.name, who, &mut transaction).await? {
            return Ok(None);
        }
        let goal = agent.commission.and_then(|commission| commission.goal.as_ref());
        said.store(who, agent.name, goal, &mut *transaction).await?;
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

    /// By its name, or a former one.
    pub async fn find_person(&self, name: &str) -> Result<Option<Person>, Refusal> {
        let query = query_scalar(person_where!("name_key = $1 OR former_keys @> ARRAY[$1]"));
        Ok(self.json_rows(query.bind(names::key(name))).await?.pop())
    }

    pub async fn person(&self, who: PersonId) -> Result<Person, Refusal> {
        self.json(query_scalar(person_where!("id = $1")).bind(who)).await
    }

    pub async fn name_of(&self, who: PersonId) -> Result<String, Refusal> {
        query_scalar("SELECT name FROM participants WHERE id = $1")
            .bind(who)
            .fetch_one(&self.pool)
            .await
            .map_err(failed)
    }

    pub async fn profile(&self, who: PersonId) -> Result<Profile, Refusal> {
        let sql = "SELECT public_id, about, current_status(presence) AS status,
            (SELECT name FROM participants WHERE id = p.owner) AS owner FROM participants p LEFT JOIN presence ON who = id WHERE id = $1";
        let query = sqlx::query_as(sql).bind(who);
        query.fetch_one(&self.pool).await.map_err(failed)
    }
}
