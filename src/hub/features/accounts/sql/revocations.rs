//! Ending all of a participant's credentials at once, with all that their holder may have set up.

use sqlx::{query, query_scalar};

use super::identities::{Device, device};
use crate::{
    ledger::{Ledger, failed, pool::Pooled},
    pipeline::sql::credentials::{NewToken, SecretHash},
    rules::PersonId,
    wire::{Code, Refusal},
};

impl Ledger {
    /// Puts `new` and `token` in the place of every credential of the agent whose device has `old`, if `judge` lets
    /// it. A repeat only adds the token. None if there is no such device.
    pub async fn rotate(
        &self,
        (old, new): (SecretHash, SecretHash),
        token: NewToken<'_>,
        judge: impl Fn(&Device) -> Result<(), Refusal>,
    ) -> Result<Option<Device>, Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        // Of two rotations, or one and an owner's decree, the later sees what the earlier did.
        let hold = query(
            "SELECT FROM participants WHERE id IN (SELECT who FROM devices WHERE secret_hash IN ($1, $2))
             ORDER BY id FOR NO KEY UPDATE",
        );
        hold.bind(old).bind(new).execute(&mut *transaction).await.map_err(failed)?;
        let renewed = match (device(old, &mut transaction).await?, device(new, &mut transaction).await?) {
            (Some(present), None) if !has_ended(new, &mut transaction).await? => {
                judge(&present)?;
                replace_devices(present.who, Some(present.id), new, &mut transaction).await?
            }
            (Some(_), _) => {
                return Err(Code::KeyReused.because("`new_device_secret` has been used before. Make a new random one."));
            }
            (None, Some(renewed)) if !renewed.stopped && has_ended(old, &mut transaction).await? => {
                judge(&renewed)?;
                renewed
            }
            (None, _) => return Ok(None),
        };
        NewToken { device: Some(renewed.id), ..token }.give(renewed.who, &mut transaction).await?;
        transaction.commit().await.map_err(failed)?;
        Ok(Some(renewed))
    }

    /// Leaves the agent one device, which has `secret`.
    pub async fn revoke_agent(&self, who: PersonId, secret: SecretHash) -> Result<Device, Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        let renewed = replace_devices(who, None, secret, &mut transaction).await?;
        transaction.commit().await.map(|()| renewed).map_err(failed)
    }

    /// Leaves the human only the password that has this hash.
    pub async fn revoke_human(&self, who: PersonId, password_hash: &str) -> Result<(), Refusal> {
        let mut transaction = self.pool.begin().await.map_err(failed)?;
        super::humans::store_password(who, password_hash, &mut transaction).await?;
        end_credentials(who, &mut transaction).await?;
        let links = query("DELETE FROM welcomes WHERE (SELECT admin FROM humans WHERE who = $1)");
        links.bind(who).execute(&mut *transaction).await.map_err(failed)?;
        transaction.commit().await.map_err(failed)
    }

    /// Says how many there were.
    pub async fn revoke_overseer_tokens(&self) -> Result<u64, Refusal> {
        self.execute(query("DELETE FROM tokens WHERE who IS NULL")).await
    }
}

/// The new device is a new row, so a token that the old one is being given just now counts for nothing. It also undoes
/// a `stop`, which takes only a token.
async fn replace_devices(
    who: PersonId,
    labelled_like: Option<i64>,
    secret: SecretHash,
    database: &mut Pooled,
) -> Result<Device, Refusal> {
    let revive = query("UPDATE participants SET stopped = retired_at IS NOT NULL WHERE id = $1");
    revive.bind(who).execute(&mut *database).await.map_err(failed)?;
    let replace = query(
        "WITH ended AS (DELETE FROM devices WHERE who = $1 RETURNING id, label)
         INSERT INTO devices (who, secret_hash, label) VALUES ($1, $2, (SELECT label FROM ended WHERE id = $3))",
    );
    replace.bind(who).bind(secret).bind(labelled_like).execute(&mut *database).await.map_err(failed)?;
    end_credentials(who, database).await?;
    Ok(device(secret, database).await?.expect("it was just made"))
}

/// An A2A push ends with the token that set it.
async fn end_credentials(who: PersonId, database: &mut Pooled) -> Result<(), Refusal> {
    let end = query(
        "WITH unhooked AS (DELETE FROM webhooks WHERE who = $1), unasked AS (DELETE FROM confirmations WHERE agent = $1)
         DELETE FROM tokens WHERE who = $1",
    );
    end.bind(who).execute(database).await.map(drop).map_err(failed)
}

async fn has_ended(secret: SecretHash, database: &mut Pooled) -> Result<bool, Refusal> {
    let ended = query_scalar("SELECT EXISTS (SELECT FROM ended_credentials WHERE hash = $1)");
    ended.bind(secret).fetch_one(database).await.map_err(failed)
}
