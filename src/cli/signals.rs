//! Being told to stop.

use std::{future::pending, os::unix::process::parent_id, time::Duration};

use anyhow::Context;
use futures_util::future::select_all;
use tokio::signal::unix::{SignalKind, signal};

use crate::variable;

/// The process id of the `plenum up` that started this program.
pub const SUPERVISOR: &str = "PLENUM_SUPERVISOR";
const SUPERVISOR_CHECK: Duration = Duration::from_millis(500);

/// Takes the signals over at once. The future ends with the first of them, or with the death of a supervisor.
pub fn interruption() -> anyhow::Result<impl Future<Output = ()>> {
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()];
    let signals: Result<Vec<_>, _> = kinds.into_iter().map(signal).collect();
    let mut signals = signals.context("Cannot listen for signals")?;
    let supervisor = Some(parent_id()).filter(|id| variable(SUPERVISOR) == Some(id.to_string()));
    Ok(async move {
        tokio::select! {
            _ = select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))) => {}
            () = death_of(supervisor) => {}
        }
    })
}

async fn death_of(parent: Option<u32>) {
    let Some(parent) = parent else { return pending().await };
    while parent_id() == parent {
        tokio::time::sleep(SUPERVISOR_CHECK).await;
    }
}
