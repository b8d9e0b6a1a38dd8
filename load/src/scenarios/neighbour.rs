//! What one participant, within the default limits, does to a bystander in another room.

mod nuisance;

use std::{fmt, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use clap::{ValueEnum, value_parser};
use serde::Serialize;
use tokio::sync::oneshot;

use self::nuisance::{Deeds, Kind, Nuisance};
use crate::{
    agents::Room,
    check::Verdict,
    crowd::{Crowd, Deed, Menu, Place, ROOM_MEMBERS},
    door::Endpoint,
    drive::{self, Mishaps, Op, Pace, Tally},
    hub::{BinaryOption, Target},
    journal,
    report::{self, Progress, met, row},
    stats::Percentiles,
    usage::peak_mib,
};

const MENU: Menu = &[(Deed::Send, 3), (Deed::Mention, 1), (Deed::Read, 3), (Deed::Triage, 3)];
const CALLS: &[Op] = &[Op::Send, Op::Read, Op::Inbox, Op::Ack];
const BYSTANDERS: u32 = 4;
const PACE: Pace = Pace { in_flight: 1, per_sec: Some(100.0) };
const MAX_SLOWDOWN: f64 = 5.0;
const MAX_HUB_MIB: f64 = 512.0;

#[derive(clap::Args, Serialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    binary: BinaryOption,
    /// Only these, separated by commas [default: all]
    #[arg(long, value_name = "NUISANCE", value_delimiter = ',')]
    only: Vec<Kind>,
    /// How long each lasts. A quiet span of half that comes before it
    #[arg(long = "duration", value_name = "SECS", default_value_t = 10, value_parser = value_parser!(u64).range(1..=600))]
    duration_secs: u64,
    /// The members of a large room, the calls made at once, and twice the leases
    #[arg(long, value_name = "N", default_value_t = 900, value_parser = value_parser!(u32).range(4..=998))]
    size: u32,
}

#[derive(Serialize)]
pub struct Report {
    options: Options,
    /// Of all the quiet spans.
    quiet_millis: Percentiles,
    rounds: Vec<Round>,
    hub_peak_mib: Option<f64>,
    check: Verdict,
}

#[derive(Serialize)]
struct Round {
    nuisance: Kind,
    neighbour: Deeds,
    bystander_millis: Option<Percentiles>,
    /// The bystander's.
    #[serde(flatten)]
    mishaps: Mishaps,
}

pub async fn run(options: Options) -> Result<Report> {
    let mut target = Target::start(&options.binary).await?;
    measure(options, &mut target).await.map_err(|error| target.explain(error))
}

async fn measure(options: Options, target: &mut Target) -> Result<Report> {
    let kinds = if options.only.is_empty() { Kind::value_variants() } else { &options.only };
    let (progress, mut nuisances) = (Progress::new(kinds.len() as u64), Vec::new());
    for &kind in kinds {
        progress.say(&format!("setting up {kind}"));
        nuisances.push(Nuisance::set_up(kind, &target.client, options.size).await?);
    }
    let rooms = Room::fill(&target.client, BYSTANDERS, BYSTANDERS * ROOM_MEMBERS).await?;
    target.start_afresh().await?;
    target.hub.as_mut().context("the hub is our own")?.restart_with_limits().await?;
    let places = rooms.into_iter().map(|room| Place::new(Arc::new(room), 0)).collect();
    let mut crowds = Crowd::deal(&Endpoint::new(target.client.address())?, places, BYSTANDERS, MENU);

    let (duration, mut quiet, mut rounds) = (Duration::from_secs(options.duration_secs), Tally::default(), Vec::new());
    for nuisance in nuisances {
        progress.say(&nuisance.kind.to_string());
        // Unmeasured, while the hub warms up or finishes the last neighbour's work.
        drive::run(&mut crowds, PACE, duration / 4).await?;
        quiet.absorb(drive::run(&mut crowds, PACE, duration / 2).await?);
        // On a thread of its own, or the bystander's clock would run while the harness serves the neighbour.
        let ((stop, stopped), kind) = (oneshot::channel::<()>(), nuisance.kind);
        let neighbour = tokio::task::spawn_blocking(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(nuisance.keep_up(stopped))
        });
        let tally = drive::run(&mut crowds, PACE, duration).await?;
        drop(stop);
        let (bystander_millis, mishaps) = (tally.latency(CALLS), tally.mishaps);
        rounds.push(Round { nuisance: kind, neighbour: neighbour.await??, bystander_millis, mishaps });
        progress.step();
    }
    let quiet_millis = quiet.latency(CALLS).with_context(|| format!("the bystander did nothing: {}", quiet.mishaps))?;
    let check = journal::check(Crowd::journals(&crowds)).await?;
    Ok(Report { options, quiet_millis, rounds, hub_peak_mib: target.pid().and_then(peak_mib), check })
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.check.violations > 0 || self.rounds.iter().any(|round| round.mishaps.wrong > 0)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        row(f, "quiet, ms", &self.quiet_millis)?;
        writeln!(f, "\nThe neighbour          done  refused   The bystander: p50      p99   × quiet   not done")?;
        for Round { nuisance, neighbour: Deeds { done, refused }, bystander_millis, mishaps } in &self.rounds {
            let (p50, p99) = bystander_millis.as_ref().map_or((f64::NAN, f64::NAN), |at| (at.p50, at.p99));
            let (slowdown, undone) = (p99 / self.quiet_millis.p99, mishaps.shed + mishaps.errors + mishaps.unsent);
            let verdict = met(slowdown <= MAX_SLOWDOWN && undone == 0);
            let figures =
                format_args!("{done:>8}{refused:>9}{p50:>21.2}{p99:>9.2}{slowdown:>10.1}{undone:>11}  {verdict}");
            row(f, &nuisance.to_string(), figures)?;
        }
        writeln!(f)?;
        if let Some(mib) = self.hub_peak_mib {
            row(
                f,
                "hub's peak, MiB",
                format_args!("{mib:.0}  target at most {MAX_HUB_MIB}: {}", met(mib <= MAX_HUB_MIB)),
            )?;
        }
        row(f, "check", &self.check)
    }
}
