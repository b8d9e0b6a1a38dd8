//! A hub for a demo.

use std::{ffi::OsStr, net::SocketAddr, path::PathBuf};

use clap::{Args, FromArgMatches};
use futures_util::{FutureExt, future::LocalBoxFuture};
use tokio::sync::oneshot;

use crate::serve;

/// It runs until `dismissed` is sent or dropped. Dropping the future also ends the hub and its Postgres, but abruptly.
pub fn throwaway(
    directory: PathBuf,
    ready: oneshot::Sender<SocketAddr>,
    dismissed: oneshot::Receiver<()>,
) -> LocalBoxFuture<'static, anyhow::Result<()>> {
    async move { serve::serve(options(&directory)?, |hub| _ = ready.send(hub.address), dismissed.map(drop)).await }
        .boxed_local()
}

/// None of the user's settings apply: a `DATABASE_URL` would put the demo in a database that matters.
fn options(directory: &std::path::Path) -> anyhow::Result<serve::Options> {
    let parser = serve::Options::augment_args(clap::Command::new("serve")).mut_args(|flag| flag.env(None));
    let words = ["serve", "--listen", "127.0.0.1:0", "--rate-limit", "0", "--database-url", "", "--data-dir"];
    let words = words.into_iter().map(OsStr::new).chain([directory.as_os_str()]);
    Ok(serve::Options::from_arg_matches(&parser.try_get_matches_from(words)?)?)
}
