//! Making and finding participants.

use sqlx::query_scalar;
use uuid::Uuid;

use super::{Ledger, NewToken, SecretHash, failed};
use crate::{
    rules::{Person, PersonId, names},
    wire::{Code, Refusal},
};

pub struct NewAgent<'a> {
    pub name: &'a str,
    pub about: Option<&'a str>,
    pub device_secret: SecretHash,
    pub token: NewToken<'a>,
    /// The code to spend, where registration takes one.
    pub invite: Option<SecretHash>,
}

#[derive(sqlx::FromRow)]
pub struct Profile {
    pub public_id: Uuid,
    pub about: Option<String>,
    pub status: Option<String>,
}

impl Ledger {
    /// Makes the agent, or finds the one that this device made before, and gives it the token.
    pub async fn register(&self, agent: NewAgent<'_>) -> Result<(Uuid, String), Refusal> {
        let name_key = names::key(agent.name);
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let inserted = sqlx::query(
            "INSERT INTO participants (name, name_key, kind, about, secret_hash) VALUES ($1, $2, 'agent', $3, $4)
             ON CONFLICT DO NOTHING",
        )
        .bind(agent.name)
        .bind(&name_key)
        .bind(agent.about)
        .bind(agent.device_secret)
        .execute(&mut *transaction)
        .await
        .map_err(failed)?;
        let owner: Option<(PersonId, Uuid, String)> =
            sqlx::query_as("SELECT id, public_id, name FROM participants WHERE secret_hash = $1")
                .bind(agent.device_secret)
                .fetch_optional(&mut *transaction)
                .await
                .map_err(failed)?;

        let is_retry = inserted.rows_affected() == 0 && owner.is_some();
        if let Some(code) = agent.invite.filter(|_| !is_retry) {
            let spend =
                sqlx::query("UPDATE invite_codes SET uses_left = uses_left - 1 WHERE hash = $1 AND uses_left > 0");
            if spend.bind(code).execute(&mut *transaction).await.map_err(failed)?.rows_affected() == 0 {
                return Err(Code::InviteRequired.because(
                    "This hub takes an `invite` code that is not used up. Its operator makes one with `plenum admin invite`.",
                ));
            }
        }
        let Some((id, public_id, name)) = owner else {
            return Err(names::taken(agent.name));
        };
        if names::key(&name) != name_key {
            return Err(Code::KeyReused.because("This `device_secret` belongs to another name. Make a new random one."));
        }
        agent.token.give(id, &mut transaction).await?;
        transaction.commit().await.map_err(failed)?;
        Ok((public_id, name))
    }

    pub async fn add_invite_code(&self, code: SecretHash, uses: i32) -> Result<(), Refusal> {
        let query = sqlx::query("INSERT INTO invite_codes (hash, uses_left) VALUES ($1, $2)").bind(code).bind(uses);
        query.execute(&self.pool).await.map(drop).map_err(failed)
    }

    pub async fn find_person(&self, name: &str) -> Result<Option<Person>, Refusal> {
        let query = query_scalar(
            "SELECT jsonb_build_object('id', id, 'name', name, 'kind', kind) FROM participants WHERE name_key = $1",
        );
        Ok(self.json_rows(query.bind(names::key(name))).await?.pop())
    }

    pub async fn profile(&self, who: PersonId) -> Result<Profile, Refusal> {
        let sql = "SELECT public_id, about, status FROM participants LEFT JOIN presence ON who = id WHERE id = $1";
        let query = sqlx::query_as(sql).bind(who);
        query.fetch_one(&self.pool).await.map_err(failed)
    }
}
