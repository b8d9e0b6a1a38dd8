//! The hub's end.

use std::time::Duration;

use tokio::{
    signal::unix::SignalKind,
    time::{sleep, timeout},
};

use crate::{doors, ledger::Ledger, pipeline::Hub, signals::Signals};

/// What is under way may take this long: well within the 30 s that Kubernetes gives a pod.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(5);
const LAST_STEP_TIMEOUT: Duration = Duration::from_secs(1);

/// Not SIGHUP, which `nohup` relies on staying ignored.
pub fn signals() -> anyhow::Result<Signals> {
    Signals::take_over(&[SignalKind::interrupt(), SignalKind::terminate()])
}

/// Waits for a signal or `dismissed`, and then does all that must be done while the server's workers still run: actors
/// and pooled connections die with their threads. Says whether the hub has drained, as only SIGTERM asks it to.
pub async fn wind_down(mut signals: Signals, dismissed: impl Future<Output = ()>, hub: &Hub, ledger: &Ledger) -> bool {
    let should_drain = tokio::select! {
        signal = signals.next() => signal == SignalKind::terminate(),
        () = dismissed => false,
    };
    let has_drained = should_drain
        && tokio::select! {
            () = drain(hub) => true,
            _ = signals.next() => false,
        };
    let _ = timeout(LAST_STEP_TIMEOUT, hub.save_activity()).await;
    let _ = timeout(LAST_STEP_TIMEOUT, ledger.close()).await;
    has_drained
}

async fn drain(hub: &Hub) {
    hub.begin_to_stop();
    tracing::info!("stopping once what is under way is answered; a second signal stops at once");
    let quiet = async {
        while doors::any_under_way() || hub.has_writes_queued() {
            sleep(POLL_INTERVAL).await;
        }
    };
    if timeout(DRAIN_TIMEOUT, quiet).await.is_err() {
        tracing::warn!("cutting off what is still under way after {DRAIN_TIMEOUT:?}");
    }
}
