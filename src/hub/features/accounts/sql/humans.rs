//! Humans' accounts, and the links that make them.

use sqlx::query_scalar;

use crate::{
    features::names::sql::Named,
    ledger::{Ledger, failed, pool::Pooled},
    pipeline::sql::credentials::{NewToken, SecretHash},
    rules::{PersonId, names},
    wire::{Code, Refusal, Time, account::PersonalToken},
};

pub struct NewHuman<'a> {
    pub name: &'a str,
    pub password_hash: &'a str,
    /// The link to spend. Without one, sign-up must be open.
    pub welcome: Option<SecretHash>,
    pub session: NewToken<'a>,
}

/// An account whose password someone is about to try.
pub struct Trial {
    pub who: PersonId,
    pub name: String,
    pub admin: bool,
    pub is_deactivated: bool,
    pub password_hash: String,
    /// Present if it is too soon after a failure.
    pub wait_secs: Option<i64>,
}
from_row!(Trial { who, name, admin, is_deactivated, password_hash, wait_secs });

impl Ledger {
    /// Returns the new human, and whether it is the admin.
    pub async fn sign_up(&self, human: NewHuman<'_>) -> Result<(PersonId, bool), Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let mut admin = false;
        if let Some(welcome) = human.welcome {
            // Each start prints another first link, and two that end each other at once would deadlock.
            let lock = sqlx::query("LOCK TABLE welcomes IN SHARE ROW EXCLUSIVE MODE");
            lock.execute(&mut *transaction).await.map_err(failed)?;
            let spend = query_scalar("DELETE FROM welcomes WHERE hash = $1 AND expires_at > now() RETURNING for_first");
            let spent = spend.bind(welcome).fetch_optional(&mut *transaction).await.map_err(failed)?;
            let used_up = || Code::InviteRequired.because("That link is used up or has expired. Ask for a new one.");
            admin = spent.ok_or_else(used_up)?;
        }
        let who: Option<PersonId> = query_scalar(
            "WITH made AS (INSERT INTO participants (name, name_key, kind) VALUES ($1, $2, 'human')
                    ON CONFLICT DO NOTHING RETURNING id),
                others AS (DELETE FROM welcomes WHERE for_first AND $4)
             INSERT INTO humans (who, password, admin) SELECT id, $3, $4 FROM made RETURNING who",
        )
        .bind(human.name)
        .bind(names::key(human.name))
        .bind(human.password_hash)
        .bind(admin)
        .fetch_optional(&mut *transaction)
        .await
        .map_err(failed)?;
        let who = who.ok_or_else(|| names::taken(human.name))?;
        if Named::Participant.was_anothers(human.name, who, &mut transaction).await? {
            return Err(names::taken(human.name));
        }
        human.session.give(who, &mut transaction).await?;
        transaction.commit().await.map_err(failed)?;
        Ok((who, admin))
    }

    /// With `for_first`, it is stored only while the hub has no admin. Says whether it was stored.
    pub async fn add_welcome(&self, code: SecretHash, for_first: bool, expires_at: Time) -> Result<bool, Refusal> {
        let query = sqlx::query(
            "INSERT INTO welcomes SELECT $1, $2, $3::timestamptz
             WHERE NOT ($2 AND EXISTS (SELECT FROM humans WHERE admin))",
        );
        Ok(self.execute(query.bind(code).bind(for_first).bind(expires_at.to_string())).await? == 1)
    }

    /// Counts the try as a failure before it is judged, so that many at once are slowed like many in a row.
    /// From the third on, each doubles the pause, up to about four minutes.
    pub async fn start_trial(&self, name: &str) -> Result<Option<Trial>, Refusal> {
        sqlx::query_as(
            "WITH account AS (SELECT h.*, p.name, p.suspended_by_admin AS is_deactivated
                    FROM humans h JOIN participants p ON p.id = h.who WHERE name_key = $1 OR former_keys @> ARRAY[$1]),
                counted AS (
                    UPDATE humans SET failures = least(failures + 1, 10), next_try_at = CASE WHEN failures < 2
                        THEN next_try_at ELSE now() + 2 ^ (failures - 2) * interval '1 second' END
                    WHERE who = (SELECT who FROM account) AND next_try_at <= clock_timestamp() RETURNING 1)
             SELECT who, name, admin, is_deactivated, password AS password_hash, CASE WHEN NOT EXISTS (TABLE counted) THEN
                greatest(ceil(extract(epoch FROM next_try_at - now())), 1)::bigint END AS wait_secs FROM account",
        )
        .bind(names::key(name))
        .fetch_optional(&self.pool)
        .await
        .map_err(failed)
    }

    /// False if the password has changed since the trial began, and then no session starts.
    pub async fn pass_trial(&self, trial: &Trial, session: Option<&NewToken<'_>>) -> Result<bool, Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let pass = sqlx::query("UPDATE humans SET failures = 0, next_try_at = now() WHERE (who, password) = ($1, $2)");
        let passed =
            pass.bind(trial.who).bind(&trial.password_hash).execute(&mut *transaction).await.map_err(failed)?;
        if passed.rows_affected() == 0 {
            return Ok(false);
        }
        if let Some(session) = session {
            session.give(trial.who, &mut transaction).await?;
        }
        transaction.commit().await.map_err(failed)?;
        Ok(true)
    }

    /// Ends every session and login but `keep`, and with `end_tokens` every personal token.
    pub async fn set_password(
        &self,
        who: PersonId,
        hash: &str,
        keep: SecretHash,
        end_tokens: bool,
    ) -> Result<(), Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        store_password(who, hash, &mut transaction).await?;
        let end = sqlx::query(
            "DELETE FROM tokens WHERE who = $1 AND (kind IN ('session', 'login') OR ($3 AND kind = 'personal')) AND hash <> $2",
        );
        end.bind(who).bind(keep).bind(end_tokens).execute(&mut *transaction).await.map_err(failed)?;
        transaction.commit().await.map_err(failed)
    }

    pub async fn personal_tokens(&self, who: PersonId) -> Result<Vec<PersonalToken>, Refusal> {
        let query = query_scalar(
            "SELECT jsonb_build_object('id', id, 'label', label, 'created_at', created_at) FROM tokens
             WHERE who = $1 AND kind IN ('personal', 'login') AND (expires_at > now()) IS NOT FALSE ORDER BY id",
        );
        self.json_rows(query.bind(who)).await
    }

    pub async fn revoke_personal_token(&self, who: PersonId, id: i64) -> Result<(), Refusal> {
        let query = sqlx::query("DELETE FROM tokens WHERE who = $1 AND kind IN ('personal', 'login') AND id = $2");
        self.execute(query.bind(who).bind(id)).await.map(drop)
    }
}

/// It waits out a sign-in with the old password, so that the transaction's next statement sees that session.
pub(crate) async fn store_password(who: PersonId, hash: &str, database: &mut Pooled) -> Result<(), Refusal> {
    let set = sqlx::query(
        "UPDATE humans SET password = $2, password_set_at = now(), failures = 0, next_try_at = now() WHERE who = $1",
    );
    set.bind(who).bind(hash).execute(database).await.map(drop).map_err(failed)
}
