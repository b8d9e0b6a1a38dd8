//! Drives the real `plenum` program over real sockets, measures it, and checks its log.

mod agents;
mod audience;
mod chaos;
mod chart;
mod check;
mod crowd;
mod door;
mod drive;
mod hub;
mod journal;
mod meter;
mod peers;
mod report;
mod scenarios;
mod sender;
mod stats;
mod usage;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Context;
use clap::Parser;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};

/// Measures a Plenum hub, and checks its log against what it acknowledged.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit codes: 0 done, 1 could not run, 2 bad arguments, 3 the log is wrong, 4 `chaos` proved too little."
)]
struct Cli {
    #[command(subcommand)]
    scenario: scenarios::Scenario,
    /// Print the report as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Save the scenario's charts in this directory, as SVG
    #[arg(long, global = true, value_name = "DIR")]
    charts: Option<PathBuf>,
}

// One thread, to leave the other cores to what is measured.
#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    run(Cli::parse()).await.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

async fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    if cfg!(debug_assertions) {
        eprintln!("warning: a debug build's figures mean nothing; use `cargo run --release`");
    }
    if let Some(directory) = &cli.charts {
        std::fs::create_dir_all(directory).with_context(|| format!("cannot create --charts {directory:?}"))?;
    }
    // Every socket is an open file. Where this is refused, a connection that fails says so.
    let _ = getrlimit(Resource::RLIMIT_NOFILE).and_then(|(_, most)| setrlimit(Resource::RLIMIT_NOFILE, most, most));
    // A signal drops the scenario, which stops all that it started.
    let signal_number = tokio::select! {
        ended = cli.scenario.run(cli.json, cli.charts.as_deref()) => return ended,
        _ = interrupt.recv() => 2,
        _ = terminate.recv() => 15,
        _ = hangup.recv() => 1,
    };
    Ok(ExitCode::from(128 + signal_number))
}
