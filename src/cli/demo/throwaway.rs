//! A hub that lasts as long as the demo. It runs in this process, so it cannot be left behind.

use std::{
    net::SocketAddr,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use futures_util::future::LocalBoxFuture;
use tokio::sync::oneshot;

use crate::{
    client::Client,
    failure::{Exit, Failure, Outcome},
    profiles::client_for,
    signals::interruption,
};

const REMOVAL_PATIENCE: Duration = Duration::from_secs(5);

/// Runs a hub with its data in a directory, and reports its address.
pub type StartHub = fn(PathBuf, Box<dyn FnOnce(SocketAddr)>) -> LocalBoxFuture<'static, anyhow::Result<()>>;

pub async fn with_hub(start_hub: StartHub, play: impl AsyncFnOnce(Client) -> Outcome) -> Outcome {
    // Taken over before there is anything to clean up.
    let interrupted = interruption()?;

    let directory = tempfile::Builder::new().prefix("plenum-demo-").tempdir();
    let directory = directory.context("Cannot make a temporary directory; TMPDIR picks another place")?;
    let (ready, address) = oneshot::channel();
    let hub = start_hub(directory.path().into(), Box::new(|address| _ = ready.send(address)));
    let show = async {
        let address = address.await.context("The throwaway hub did not start")?;
        play(client_for(Some(&address.to_string()))?).await
    };
    // Dropping the hub stops its Postgres, before the directory goes.
    let outcome = tokio::select! {
        biased;
        () = interrupted => Ok(Exit::Interrupted),
        ended = hub => ended.map(|()| Exit::Interrupted).map_err(Failure::from),
        outcome = show => outcome,
    };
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
