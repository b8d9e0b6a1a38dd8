//! A hub that lasts as long as the demo. It runs in this process, so it cannot be left behind.

use std::{
    net::SocketAddr,
    path::{Path, PathBuf},
    pin::pin,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use futures_util::future::LocalBoxFuture;
use tokio::sync::oneshot;

use crate::{
    client::Client,
    failure::{Exit, Outcome},
    profiles::client_for,
    signals::interruption,
};

const REMOVAL_PATIENCE: Duration = Duration::from_secs(5);

/// Runs a hub with its data in a directory, and reports its address. It stops when the receiver's sender goes.
pub type StartHub =
    fn(PathBuf, oneshot::Sender<SocketAddr>, oneshot::Receiver<()>) -> LocalBoxFuture<'static, anyhow::Result<()>>;

pub async fn with_hub(start_hub: StartHub, play: impl AsyncFnOnce(Client) -> Outcome) -> Outcome {
    // Taken over before there is anything to clean up.
    let mut interrupted = pin!(interruption()?);

    let directory = tempfile::Builder::new().prefix("plenum-demo-").tempdir();
    let directory = directory.context("Cannot make a temporary directory; TMPDIR picks another place")?;
    let ((ready, address), (dismiss, dismissed)) = (oneshot::channel(), oneshot::channel());
    let mut hub = start_hub(directory.path().into(), ready, dismissed);
    // The hub is dropped with this block, which ends its Postgres before the directory goes.
    let outcome = async move {
        let address = tokio::select! {
            biased;
            () = &mut interrupted => return Ok(Exit::Interrupted),
            ended = &mut hub => return Ok(ended.map(|()| Exit::Interrupted)?),
            address = address => address.context("The throwaway hub did not start")?,
        };
        let outcome = tokio::select! {
            biased;
            () = interrupted => Ok(Exit::Interrupted),
            ended = &mut hub => return Ok(ended.map(|()| Exit::Interrupted)?),
            outcome = async { play(client_for(Some(&address.to_string()))?).await } => outcome,
        };
        // A worker that is dropped in the middle of a query panics.
        drop(dismiss);
        hub.await?;
        outcome
    }
    .await;
    remove(&directory.keep()).await?;
    outcome
}

/// The helpers of an interrupted `initdb` may go on writing for a moment.
async fn remove(directory: &Path) -> anyhow::Result<()> {
    let started = Instant::now();
    while let Err(error) = std::fs::remove_dir_all(directory) {
        ensure!(started.elapsed() < REMOVAL_PATIENCE, "Cannot remove {}: {error}", directory.display());
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    Ok(())
}
