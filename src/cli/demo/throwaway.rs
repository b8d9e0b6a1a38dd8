//! A hub that lasts as long as the demo. It runs in this process, so it cannot be left behind.

use std::{
    ffi::OsStr,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use clap::{Args, FromArgMatches};
use tokio::sync::oneshot;

use crate::{
    cli::{
        failure::{Exit, Failure, Outcome},
        session::client_for,
    },
    client::Client,
    serve,
    signals::interruption,
};

const REMOVAL_PATIENCE: Duration = Duration::from_secs(5);

pub async fn with_hub(play: impl AsyncFnOnce(Client) -> Outcome) -> Outcome {
    // Taken over before there is anything to clean up.
    let interrupted = interruption()?;

    let directory = tempfile::Builder::new().prefix("plenum-demo-").tempdir();
    let directory = directory.context("Cannot make a temporary directory; TMPDIR picks another place")?;
    let (ready, address) = oneshot::channel();
    let hub = serve::serve(options(directory.path())?, |serve::Ready { address, .. }| _ = ready.send(address));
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

/// None of the user's settings apply: a `DATABASE_URL` would put the demo in a database that matters.
fn options(directory: &Path) -> anyhow::Result<serve::Options> {
    let parser = serve::Options::augment_args(clap::Command::new("serve")).mut_args(|flag| flag.env(None));
    let words = ["serve", "--listen", "127.0.0.1:0", "--rate-limit", "0", "--database-url", "", "--data-dir"];
    let words = words.into_iter().map(OsStr::new).chain([directory.as_os_str()]);
    Ok(serve::Options::from_arg_matches(&parser.try_get_matches_from(words)?)?)
}
