//! What the hub posts to others' servers: webhooks, and A2A tasks' pushes.
//!
//! A commit does not write to the outbox, so that a send pays nothing for it. The commit is noted in memory, and queued
//! just after. What a crash between the two would lose is made up at start-up, when everything is queued, and in the
//! same way by a node that finds another gone.

mod client;
mod pushes;
mod queue;
mod webhooks;

use std::sync::Arc;

use ipnet::IpNet;

use self::{
    client::CheckedClient,
    pushes::{Pushes, Render},
    queue::Queue,
    webhooks::Webhooks,
};
use crate::{ledger::Ledger, wire::Refusal};

pub struct Outbox {
    /// Inner networks that the operator has opened to webhooks and pushes.
    pub allowed: Arc<[IpNet]>,
    pub webhooks: Arc<Queue<Webhooks>>,
    pub pushes: Arc<Queue<Pushes>>,
}

impl Outbox {
    pub async fn start(ledger: Ledger, has_peers: bool, allowed: Vec<IpNet>, render: Render) -> anyhow::Result<Self> {
        let allowed: Arc<[IpNet]> = allowed.into();
        let client = CheckedClient::new(allowed.clone())?;
        let webhooks = Queue::start(Webhooks { ledger: ledger.clone(), client: client.clone() }, has_peers).await?;
        let pushes = Queue::start(Pushes { ledger, client, render }, has_peers).await?;
        Ok(Self { allowed, webhooks, pushes })
    }

    pub(super) async fn mark_all_changed(&self) -> Result<(), Refusal> {
        self.webhooks.mark_all_changed().await?;
        self.pushes.mark_all_changed().await
    }
}
