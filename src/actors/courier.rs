//! Delivers webhooks.
//!
//! A commit does not write to the outbox, so that webhooks cost a send nothing. A wake does, just after.
//! What a crash between the two would lose is made up at start-up, when every webhook's inbox is looked at,
//! and in the same way by a node that finds another gone.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use dashmap::DashSet;
use ipnet::IpNet;
use reqwest::{
    StatusCode,
    dns::{Name, Resolve, Resolving},
};
use serde_json::json;
use tokio::sync::{Notify, Semaphore};

use super::pushes::{Pushes, Render};
use crate::{
    ledger::{Attempt, Delivery, InboxQuery, Ledger},
    rules::{PersonId, address},
    wire::{Refusal, Time},
};

/// The pauses between attempts, about 19 hours in all. After the last, the webhook is switched off.
pub(super) const BACK_OFF_SECS: [i32; 10] = [1, 5, 30, 120, 600, 1800, 3600, 7200, 18_000, 36_000];
pub(super) const ATTEMPT_SECS: i32 = 10;
pub(super) const ATTEMPTS_AT_ONCE: usize = 64;
pub(super) const TICK: Duration = Duration::from_millis(250);
/// Gathers the wakes of a busy room into one write.
pub(super) const PAUSE: Duration = Duration::from_millis(20);

pub struct Courier {
    ledger: Ledger,
    http: reqwest::Client,
    /// Inner networks that the operator has opened to webhooks.
    pub allowed: Arc<[IpNet]>,
    pub pushes: Arc<Pushes>,
    /// Anyone may then have set a webhook on another node, so `owners` rules nobody out.
    has_peers: bool,
    owners: DashSet<PersonId>,
    stirred: DashSet<PersonId>,
    news: Notify,
}

impl Courier {
    pub async fn start(
        ledger: Ledger,
        has_peers: bool,
        allowed: Vec<IpNet>,
        render_push: Render,
    ) -> anyhow::Result<Arc<Self>> {
        let allowed: Arc<[IpNet]> = allowed.into();
        let client = || {
            reqwest::Client::builder()
                .dns_resolver(CheckedResolver(allowed.clone()))
                // A proxy or a redirect would dial an address that was never checked.
                .no_proxy()
                .redirect(reqwest::redirect::Policy::none())
                .pool_max_idle_per_host(0)
                .timeout(Duration::from_secs(ATTEMPT_SECS as u64))
                .user_agent(concat!("plenum/", env!("CARGO_PKG_VERSION")))
        };
        // A system without root certificates can still run a hub; only its https deliveries fail.
        let http = client().build().or_else(|_| client().tls_certs_only([]).build())?;
        let owners = DashSet::from_iter(ledger.webhook_owners().await?);
        let pushes = Pushes::start(ledger.clone(), has_peers, http.clone(), allowed.clone(), render_push).await?;
        let courier = Arc::new(Self {
            ledger,
            http,
            allowed,
            pushes,
            has_peers,
            stirred: owners.clone(),
            owners,
            news: Notify::new(),
        });
        tokio::spawn(courier.clone().deliver_forever());
        Ok(courier)
    }

    /// `who` is setting a webhook.
    pub fn adopt(&self, who: PersonId) {
        self.owners.insert(who);
        self.news.notify_one();
    }

    pub(super) fn stir(&self, who: PersonId) {
        if (self.has_peers || self.owners.contains(&who)) && self.stirred.insert(who) {
            self.news.notify_one();
        }
    }

    pub(super) async fn stir_all(&self) -> Result<(), Refusal> {
        self.ledger.webhook_owners().await?.into_iter().for_each(|who| self.stir(who));
        self.ledger.rooms_with_pushes().await?.into_iter().for_each(|room| self.pushes.stir(room));
        Ok(())
    }

    async fn deliver_forever(self: Arc<Self>) {
        let places = Arc::new(Semaphore::new(ATTEMPTS_AT_ONCE));
        loop {
            if self.owners.is_empty() && !self.has_peers {
                self.news.notified().await;
            }
            self.queue_stirred().await;
            let free = places.available_permits();
            let due = self.ledger.take_due_hints(free, ATTEMPT_SECS * 2).await.unwrap_or_default();
            let is_backlogged = due.len() == free;
            for delivery in due {
                let (courier, place) = (self.clone(), places.clone().try_acquire_owned());
                tokio::spawn(async move {
                    // If the ledger is away, the hint falls due again by itself.
                    let _ = courier.attempt(delivery).await;
                    drop(place);
                });
            }
            tokio::time::sleep(PAUSE).await;
            if !is_backlogged {
                let _ = tokio::time::timeout(TICK, self.news.notified()).await;
            }
        }
    }

    async fn queue_stirred(&self) {
        let mut stirred = Vec::new();
        self.stirred.retain(|&who| {
            stirred.push(who);
            false
        });
        if !stirred.is_empty() && self.ledger.queue_hints(&stirred).await.is_err() {
            stirred.into_iter().for_each(|who| self.stir(who));
        }
    }

    async fn attempt(&self, delivery: Delivery) -> Result<(), Refusal> {
        let inbox = self.ledger.inbox(delivery.who, InboxQuery::default()).await?;
        let failed = |error: String| Attempt::Failed {
            error,
            retry_in_secs: BACK_OFF_SECS.get(delivery.failures as usize).copied(),
        };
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

    async fn post(&self, delivery: &Delivery) -> anyhow::Result<StatusCode> {
        // An address in the URL is dialled without the resolver, and the operator's list may have changed.
        let url = address::check_url(&delivery.url, &self.allowed)?;
        let (id, now) = (format!("msg_{}", delivery.hint.simple()), Time::now());
        let body = json!({"type": "inbox", "timestamp": now, "data": {"name": delivery.name}}).to_string();
        let secs = now.unix_millis() / 1000;
        let signature = standardwebhooks::Webhook::new(&delivery.secret)?.sign(&id, secs, body.as_bytes())?;
        let request = self.http.post(url).header("content-type", "application/json").body(body);
        let request =
            request.header("webhook-id", id).header("webhook-timestamp", secs).header("webhook-signature", signature);
        Ok(request.send().await?.status())
    }
}

/// Checks the very addresses that will be dialled, so a name cannot change its answer after the check.
struct CheckedResolver(Arc<[IpNet]>);

impl Resolve for CheckedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let allowed = self.0.clone();
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let callable: Vec<SocketAddr> = found.filter(|found| address::may_call(found.ip(), &allowed)).collect();
            if callable.is_empty() { Err(address::REFUSED.into()) } else { Ok(Box::new(callable.into_iter()) as _) }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_name_resolves_only_to_what_may_be_called() {
        let resolve = async |allowed: &[&str]| {
            let resolver =
                CheckedResolver(allowed.iter().map(|network| address::parse_network(network).unwrap()).collect());
            let found = resolver.resolve("localhost".parse().unwrap()).await.map_err(|error| error.to_string())?;
            Ok(found.map(|found| found.ip().to_string()).collect::<std::collections::BTreeSet<_>>())
        };
        assert_eq!(resolve(&[]).await, Err(address::REFUSED.to_owned()));
        assert_eq!(resolve(&["127.0.0.1"]).await, Ok(["127.0.0.1".to_owned()].into()));
    }
}
