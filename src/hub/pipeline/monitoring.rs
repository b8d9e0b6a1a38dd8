//! What the operator's tools ask: whether the hub is ready, and its metrics.

use std::time::Duration;

use prometheus_client::{encoding::text::encode, metrics::gauge::ConstGauge};

use super::{Call, Hub, drain::stopping};
use crate::{
    catalogue::Access,
    features::asks::sql::Viewer,
    metrics::METRICS,
    wire::{Code, Refusal},
};

/// The other metrics matter most when the database is slow, so a scrape does not wait long for it.
const COUNTING_TIMEOUT: Duration = Duration::from_secs(2);

/// Of clients, as the doors count them.
pub struct Connections {
    pub open: usize,
    pub most: usize,
}

impl Hub {
    pub fn check_ready(&self) -> Result<(), Refusal> {
        match self.ledger.trouble() {
            _ if self.is_stopping() => Err(stopping()),
            Some(trouble) => Err(Code::Unavailable.because(trouble.cause())),
            None => Ok(()),
        }
    }
}

/// As OpenMetrics text. Unless the caller is local, it takes an overseer's token.
pub async fn metrics(mut call: Call, is_local: bool, connections: Connections) -> Result<String, Refusal> {
    call.admit(Access::Anyone).await?;
    if !matches!(call.viewer(), Viewer::Overseer) && (!is_local || call.is_outsider().await) {
        let code = if call.credential().is_some() { Code::NotYours } else { Code::Unauthenticated };
        return Err(code.because("The metrics take a bearer token from `plenum admin token --overseer`."));
    }
    let (hub, mut registry) = (&call.hub, METRICS.registry());
    let mut gauge = |name, help, value: i64| registry.register(name, help, ConstGauge::new(value));
    gauge("ready", "1 while /readyz is 200", hub.check_ready().is_ok().into());
    gauge("connections", "Open connections of clients, sockets included", connections.open as i64);
    gauge("connections_limit", "Connections past which new ones are refused", connections.most as i64);
    gauge("queued_bytes", "Commands waiting to be decided or committed", hub.actors.queued_bytes() as i64);
    gauge("database_connections_in_use", "Pooled connections that are busy", hub.ledger.connections_in_use() as i64);
    if let Ok(Ok(backlogs)) = tokio::time::timeout(COUNTING_TIMEOUT, hub.ledger.backlogs()).await {
        gauge("asks_pending", "Asks that are neither answered nor closed", backlogs.pending_asks);
        gauge("asks_overdue", "Asks past their deadline that have not been returned yet", backlogs.overdue_asks);
        gauge("search_backlog_commits", "Commits that the search index has yet to take in", backlogs.unindexed_commits);
    }
    let mut text = String::new();
    encode(&mut text, &registry).expect("a string takes any text");
    Ok(text)
}
