//! Webhooks and their outbox.

use sqlx::query_scalar;
use uuid::Uuid;

use crate::{
    ledger::{Ledger, failed},
    rules::PersonId,
    wire::{Refusal, Webhook},
};

/// A hint that has been taken from the outbox for one attempt.
pub struct DueWebhook {
    pub who: PersonId,
    pub name: String,
    pub url: String,
    pub secret: String,
    pub hint: Uuid,
    pub failures: i32,
    /// How often it had been queued when it was taken. If the column has moved on, more came during the attempt.
    times_queued: i64,
}
from_row!(DueWebhook { who, name, url, secret, hint, failures, times_queued });

pub enum Attempt {
    Delivered,
    /// The inbox has been dealt with meanwhile.
    Needless,
    /// Without a time to try again, the webhook is switched off.
    Failed {
        error: String,
        retry_in_secs: Option<i32>,
    },
}

impl Ledger {
    pub async fn webhook(&self, who: PersonId) -> Result<Option<Webhook>, Refusal> {
        let query = query_scalar("SELECT to_jsonb(w) - 'secret' FROM webhooks w WHERE who = $1");
        Ok(self.json_rows(query.bind(who)).await?.pop())
    }

    /// Returns the secret in force. The same URL keeps its secret, so that a retry changes nothing.
    /// It queues a first hint, which goes out if something is already waiting.
    pub async fn set_webhook(&self, who: PersonId, url: &str, new_secret: &str) -> Result<String, Refusal> {
        let query = query_scalar(
            "INSERT INTO webhooks AS w (who, url, secret, hint, due_at) VALUES ($1, $2, $3, gen_random_uuid(), now())
             ON CONFLICT (who) DO UPDATE SET url = $2, secret = CASE w.url WHEN $2 THEN w.secret ELSE $3 END,
                active = true, failures = 0, last_error = NULL, hint = excluded.hint,
                due_at = greatest(now(), w.delivered_at + interval '1 second')
             RETURNING secret",
        );
        query.bind(who).bind(url).bind(new_secret).fetch_one(&self.pool).await.map_err(failed)
    }

    pub async fn delete_webhook(&self, who: PersonId) -> Result<(), Refusal> {
        sqlx::query("DELETE FROM webhooks WHERE who = $1").bind(who).execute(&self.pool).await.map(drop).map_err(failed)
    }

    pub async fn webhook_owners(&self) -> Result<Vec<PersonId>, Refusal> {
        query_scalar("SELECT who FROM webhooks WHERE active").fetch_all(&self.pool).await.map_err(failed)
    }

    /// A hint that is already waiting keeps its time, so news never cuts a back-off short.
    pub async fn queue_webhooks(&self, owners: &[PersonId]) -> Result<(), Refusal> {
        let query = sqlx::query(
            "UPDATE webhooks SET stirs = stirs + 1, hint = coalesce(hint, gen_random_uuid()),
                due_at = coalesce(due_at, greatest(now(), delivered_at + interval '1 second'))
             WHERE who = ANY($1) AND active",
        );
        query.bind(owners).execute(&self.pool).await.map(drop).map_err(failed)
    }

    /// Each falls due again after `lease_secs`, in case the hub dies before it records the attempt.
    pub async fn take_due_webhooks(&self, limit: usize, lease_secs: i32) -> Result<Vec<DueWebhook>, Refusal> {
        let query = sqlx::query_as(
            "UPDATE webhooks SET due_at = now() + $2 * interval '1 second' FROM participants
             WHERE id = who AND who = ANY(ARRAY(
                SELECT who FROM webhooks WHERE due_at <= now()
                    AND NOT (SELECT suspended_by_admin OR suspended_by_owner FROM participants WHERE id = who)
                ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED))
             RETURNING who, name, url, secret, hint, failures, stirs AS times_queued",
        );
        query.bind(limit as i64).bind(lease_secs).fetch_all(&self.pool).await.map_err(failed)
    }

    pub async fn record_attempt(&self, delivery: &DueWebhook, attempt: Attempt) -> Result<(), Refusal> {
        let query = match attempt {
            Attempt::Failed { error, retry_in_secs } => sqlx::query(
                "UPDATE webhooks SET failures = failures + 1, last_error = $1, active = $2 IS NOT NULL,
                    due_at = now() + $2 * interval '1 second'
                 WHERE who = $3 AND hint = $4",
            )
            .bind(error)
            .bind(retry_in_secs),
            done => sqlx::query(
                "UPDATE webhooks SET delivered_at = CASE WHEN $1 THEN now() ELSE delivered_at END,
                    failures = CASE WHEN $1 THEN 0 ELSE failures END,
                    last_error = CASE WHEN NOT $1 THEN last_error END,
                    hint = CASE WHEN stirs <> $2 THEN gen_random_uuid() END,
                    due_at = CASE WHEN stirs <> $2 THEN now() + interval '1 second' END
                 WHERE who = $3 AND hint = $4",
            )
            .bind(matches!(done, Attempt::Delivered))
            .bind(delivery.times_queued),
        };
        query.bind(delivery.who).bind(delivery.hint).execute(&self.pool).await.map(drop).map_err(failed)
    }
}
