//! Tells a participant's server that something waits in its inbox.

use reqwest::StatusCode;
use serde_json::json;

use super::{
    client::CheckedClient,
    queue::{Kind, back_off_secs},
};
use crate::{
    features::{
        inbox::sql::inbox::InboxQuery,
        webhook::sql::{Attempt, DueWebhook},
    },
    ledger::Ledger,
    rules::PersonId,
    wire::{Refusal, Time},
};

pub struct Webhooks {
    pub(super) ledger: Ledger,
    pub(super) client: CheckedClient,
}

impl Kind for Webhooks {
    type Subject = PersonId;
    type Due = DueWebhook;

    async fn subjects(&self) -> Result<Vec<PersonId>, Refusal> {
        self.ledger.webhook_owners().await
    }

    async fn enqueue(&self, owners: &[PersonId]) -> Result<(), Refusal> {
        self.ledger.queue_webhooks(owners).await
    }

    async fn take_due(&self, limit: usize, lease_secs: i32) -> Result<Vec<DueWebhook>, Refusal> {
        self.ledger.take_due_webhooks(limit, lease_secs).await
    }

    async fn attempt(&self, delivery: DueWebhook) -> Result<(), Refusal> {
        let inbox = self.ledger.inbox(delivery.who, InboxQuery::default()).await?;
        let failed = |error: String| Attempt::Failed { error, retry_in_secs: back_off_secs(delivery.failures) };
        let attempt = match inbox.wakes() {
            false => Attempt::Needless,
            true => match self.post(&delivery).await {
                Ok(status) if status.is_success() => Attempt::Delivered,
                Ok(StatusCode::GONE) => Attempt::Failed { error: "HTTP 410 Gone".into(), retry_in_secs: None },
                Ok(status) => failed(format!("HTTP {status}")),
                Err(error) => failed(error.root_cause().to_string()),
            },
        };
        self.ledger.record_attempt(&delivery, attempt).await
    }
}

impl Webhooks {
    async fn post(&self, delivery: &DueWebhook) -> anyhow::Result<StatusCode> {
        let (id, now) = (format!("msg_{}", delivery.hint.simple()), Time::now());
        let body = json!({"type": "inbox", "timestamp": now, "data": {"name": delivery.name}}).to_string();
        let secs = now.unix_millis() / 1000;
        let signature = standardwebhooks::Webhook::new(&delivery.secret)?.sign(&id, secs, body.as_bytes())?;
        let request = self.client.post(&delivery.url)?.header("content-type", "application/json").body(body);
        let request =
            request.header("webhook-id", id).header("webhook-timestamp", secs).header("webhook-signature", signature);
        Ok(request.send().await?.status())
    }
}
