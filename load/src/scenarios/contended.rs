//! All agents speaking in one room, beside the same number with a room each.

use std::fmt;

use anyhow::Result;
use clap::value_parser;
use serde::Serialize;

use crate::{
    chart::Chart,
    check::Verdict,
    door::Door,
    drive::{Op, Pace},
    hub::{SearchIndex, Target, TargetOptions},
    meter::{Figures, Meter, Timing},
    report::{self, Progress, met, row},
    sender::Senders,
};

pub const MIN_RATIO: f64 = 0.5;
const DECISIONS: &[Op] = &[Op::Send, Op::Hold];

#[derive(clap::Args, Serialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    target: TargetOptions,
    /// Agents, each with its own connection
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u32).range(2..=10_000))]
    clients: u32,
    /// How the sends reach the hub
    #[arg(long, default_value = "http")]
    door: Door,
    #[command(flatten)]
    #[serde(flatten)]
    timing: Timing,
}

#[derive(Serialize)]
pub struct Report {
    options: Options,
    one_room: Figures,
    a_room_each: Figures,
    ratio: f64,
    check: Verdict,
}

pub async fn run(options: Options) -> Result<Report> {
    let target = options.target.open().await?;
    let progress = Progress::new(2 * options.timing.total_secs());
    let measured = measure(&target, options.clients, options.door, options.timing, &progress).await;
    let (one_room, a_room_each, check) = measured.map_err(|error| target.explain(error))?;
    Ok(Report { options, ratio: one_room.per_sec.median / a_room_each.per_sec.median, one_room, a_room_each, check })
}

/// In one room, then in a room each, by turns.
pub async fn measure(
    target: &Target,
    clients: u32,
    door: Door,
    timing: Timing,
    progress: &Progress,
) -> Result<(Figures, Figures, Verdict)> {
    progress.say("setting up");
    let mut index = SearchIndex::of(target).await?;
    let side = async |label, rooms| {
        let senders = Senders::gather(&target.client, rooms, clients, door, false).await?;
        anyhow::Ok((Meter::new(label, DECISIONS, target, progress), senders))
    };
    let mut sides = [side("one room", 1).await?, side("a room each", clients).await?];
    for round in timing.rounds() {
        for (meter, senders) in &mut sides {
            if let Some(index) = &mut index {
                index.catch_up().await?;
            }
            meter.measure(&round, senders.run(Pace::ONE_AT_A_TIME, round.duration)).await?;
        }
    }
    progress.say("checking the log");
    let [(one_room, together), (a_room_each, apart)] = sides;
    let mut check = together.check().await?;
    check.absorb(apart.check().await?);
    Ok((one_room.finish()?, a_room_each.finish()?, check))
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.check.violations > 0
    }

    fn charts(&self) -> Vec<Chart> {
        let bars = [("one room", &self.one_room), ("a room each", &self.a_room_each)];
        let bars = bars.map(|(label, figures)| (label.to_owned(), figures.per_sec.median));
        vec![Chart::bars(
            "contended",
            "Decisions a second",
            vec![(format!("{} agents", self.options.clients), bars.into())],
        )]
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Options { clients, door, timing, .. } = self.options;
        writeln!(f, "{clients} agents in one room over {door}, {timing}\n")?;
        self.one_room.show(f, "decisions/s")?;
        row(f, "with a room each", format_args!("{:.0}", self.a_room_each.per_sec))?;
        let (ratio, verdict) = (self.ratio, met(self.ratio >= MIN_RATIO));
        row(f, "ratio", format_args!("{ratio:.2}  target at least {MIN_RATIO}: {verdict}"))?;
        row(f, "check", &self.check)
    }
}
