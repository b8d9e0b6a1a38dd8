//! Being told to stop.

use anyhow::Context;
use futures_util::future::select_all;
use tokio::signal::unix::{SignalKind, signal};

/// Takes the signals over at once, and the future ends with the first of them.
pub fn interruption() -> anyhow::Result<impl Future<Output = ()>> {
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()];
    let signals: Result<Vec<_>, _> = kinds.into_iter().map(signal).collect();
    let mut signals = signals.context("Cannot listen for signals")?;
    Ok(async move { _ = select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await })
}
