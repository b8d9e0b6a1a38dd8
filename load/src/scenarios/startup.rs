//! What a hub costs before it does any work: time to ready, and idle memory.

use std::{fmt, time::Duration};

use anyhow::Result;
use clap::value_parser;
use serde::Serialize;

use crate::{
    hub::{BinaryOption, Hub},
    report::{self, Progress, met, row},
    stats::Spread,
    usage::Memory,
};

const MAX_READY_SECS: f64 = 3.0;
const MAX_IDLE_MIB: f64 = 150.0;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    binary: BinaryOption,
    /// How many times to measure, each on a new data directory
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u64).range(1..=100))]
    repeats: u64,
    /// How long the hub idles after its first start before its memory is read
    #[arg(long = "idle", value_name = "SECS", default_value_t = 2, value_parser = value_parser!(u64).range(..=3600))]
    idle_secs: u64,
}

#[derive(Serialize)]
pub struct Report {
    first_start_secs: Spread,
    restart_secs: Spread,
    /// None without Linux's /proc.
    idle_pss_mib: Option<IdleMemory>,
}

#[derive(Serialize)]
struct IdleMemory {
    total: Spread,
    hub: Spread,
    postgres: Spread,
}

pub async fn run(options: Options) -> Result<Report> {
    let binary = options.binary.locate().await?;
    let progress = Progress::new(options.repeats);
    let (mut first_starts, mut restarts, mut memories) = (Vec::new(), Vec::new(), Vec::new());
    for repeat in 1..=options.repeats {
        progress.say(&format!("repeat {repeat} of {}", options.repeats));
        let mut hub = Hub::start(&binary).await?;
        first_starts.push(hub.time_to_ready().as_secs_f64());
        tokio::time::sleep(Duration::from_secs(options.idle_secs)).await;
        if cfg!(target_os = "linux") {
            memories.push(Memory::of(&hub)?);
        }
        hub.restart().await?;
        restarts.push(hub.time_to_ready().as_secs_f64());
        progress.step();
    }
    let spread = |part: fn(&Memory) -> f64| Spread::of(memories.iter().map(part).collect());
    let idle_pss_mib = (!memories.is_empty()).then(|| IdleMemory {
        total: spread(|memory| memory.hub_mib + memory.postgres_mib),
        hub: spread(|memory| memory.hub_mib),
        postgres: spread(|memory| memory.postgres_mib),
    });
    Ok(Report { first_start_secs: Spread::of(first_starts), restart_secs: Spread::of(restarts), idle_pss_mib })
}

impl report::Report for Report {}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The worst repeat is what is held against a target.
        let under = |spread: &Spread, limit: f64| format!("target under {limit}: {}", met(spread.max < limit));
        for (label, secs) in [("first start, s", &self.first_start_secs), ("restart, s", &self.restart_secs)] {
            row(f, label, format_args!("{secs:.2}  {}", under(secs, MAX_READY_SECS)))?;
        }
        let Some(IdleMemory { total, hub, postgres }) = &self.idle_pss_mib else {
            return row(f, "idle memory", "measured on Linux only");
        };
        row(f, "idle PSS, MiB", format_args!("{total:.1}  {}", under(total, MAX_IDLE_MIB)))?;
        row(f, "  hub", format_args!("{hub:.1}"))?;
        row(f, "  Postgres", format_args!("{postgres:.1}"))
    }
}
