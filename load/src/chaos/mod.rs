//! The fault test: clients work against real nodes while things break, and then the whole history is checked.

mod check;
mod client;
mod deployment;
mod evidence;
mod faults;
mod history;
mod observed;
mod proxy;
mod roles;
mod settle;
mod summary;
mod text;
mod world;

use std::{rc::Rc, time::Duration};

use anyhow::{Context, Result};
use clap::{ValueEnum, value_parser};
use serde::Serialize;
use tokio::task::LocalSet;

use crate::{hub::BinaryOption, report::Progress};
use check::Findings;
use deployment::{Blow, Deployment};
use faults::Kind;
use summary::Report;
use world::World;

/// The history is in memory, so a run ends with the fault that takes it past this many attempts.
const MAX_OPERATIONS: u64 = 10_000_000;

#[derive(clap::Args, Serialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    binary: BinaryOption,
    /// Fixes the schedule of faults and the clients' choices, though not their timing
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Go on until this many operations were ok
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u64).range(..=5_000_000))]
    operations: u64,
    /// Go on until there were this many faults
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..=10_000))]
    faults: u64,
    /// Begin no fault after this time, even if those two are not reached
    #[arg(long = "duration", value_name = "SECS", value_parser = value_parser!(u64).range(1..=86_400))]
    duration_secs: Option<u64>,
    /// Most faults are far shorter. The calm before each is about a fifth of this
    #[arg(long = "longest-fault", value_name = "SECS", default_value_t = 6, value_parser = value_parser!(u64).range(1..=60))]
    longest_fault_secs: u64,
    /// Only these faults, separated by commas [default: all]
    #[arg(long, value_name = "FAULT", value_delimiter = ',')]
    only: Vec<Kind>,
    /// Further rooms with a sender and nobody else, which make the batches large
    #[arg(long, value_name = "N", default_value_t = 48, value_parser = value_parser!(u32).range(..=1000))]
    bulk_rooms: u32,
    /// Hubs on the one Postgres
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..=5))]
    nodes: u8,
    /// Instead one hub with its private Postgres, which takes no fault of the link between them. Linux only
    #[arg(long, conflicts_with = "nodes")]
    alone: bool,
}

impl Options {
    fn kinds(&self) -> Vec<Kind> {
        // A hub without peers need not listen.
        let is_wanted = |kind: &Kind| match self.only.as_slice() {
            [] if self.alone => !kind.is_of_link(),
            [] => self.nodes > 1 || *kind != Kind::ListenDrop,
            only => only.contains(kind),
        };
        Kind::value_variants().iter().copied().filter(is_wanted).collect()
    }

    fn is_over(&self, world: &World, faults: usize) -> bool {
        (world.operations_ok.get() >= self.operations && faults as u64 >= self.faults)
            || self.duration_secs.is_some_and(|secs| world.now_micros() >= secs * 1_000_000)
            || world.operations.get() >= MAX_OPERATIONS
    }
}

pub async fn run(mut options: Options) -> Result<Report> {
    if options.alone {
        options.nodes = 1;
    }
    LocalSet::new().run_until(run_locally(options)).await
}

async fn run_locally(options: Options) -> Result<Report> {
    let binary = options.binary.locate().await?;
    let progress = Progress::new(options.faults);
    progress.say("setting up");
    let mut deployment = match options.alone {
        true => Deployment::start_alone(&binary).await?,
        false => Deployment::start(&binary, options.nodes.into()).await?,
    };
    let rooms = roles::make_rooms(&deployment.client(0)?, options.bulk_rooms, options.nodes.into()).await?;
    let world = Rc::new(World::new(options.nodes.into(), rooms));

    let (mut timeline, mut findings) = (Vec::new(), Findings::default());
    let ended = exercise(&options, &mut deployment, &world, &mut timeline, &mut findings, &progress).await;
    let histories = Vec::from_iter(world.places.iter().map(|place| place.history.take()));
    let save = || evidence::save(options.seed, &histories, &timeline, &deployment);
    let secs = match ended {
        Ok(secs) => secs,
        Err(error) => {
            return Err(error).context(format!("the run broke off; its history is in {:?}\n{findings}", save()?));
        }
    };
    histories.iter().for_each(|history| check::check(history, &mut findings));
    let saved_in = (!findings.is_empty()).then(save).transpose()?;
    Ok(Report::new(options, secs, &histories, timeline, findings, saved_in))
}

/// Gives the seconds for which the clients worked.
async fn exercise(
    options: &Options,
    deployment: &mut Deployment,
    world: &Rc<World>,
    timeline: &mut Vec<Blow>,
    findings: &mut Findings,
    progress: &Progress,
) -> Result<f64> {
    deployment.revive(world).await?;
    let cast = roles::start(world, options.seed);
    let longest = Duration::from_secs(options.longest_fault_secs);
    for fault in faults::schedule(options.seed, options.kinds(), options.nodes.into(), longest) {
        tokio::time::sleep(fault.calm_before).await;
        if options.is_over(world, timeline.len()) || !findings.is_empty() {
            break;
        }
        progress.say(&format!("{} operations ok; {}", world.operations_ok.get(), fault.kind));
        timeline.push(deployment.strike(fault, world, findings).await?);
        progress.step();
    }
    let secs = world.now_micros() as f64 / 1e6;
    progress.say("settling, and reading the logs");
    settle::settle(deployment, world, cast, findings).await?;
    Ok(secs)
}
