//! Twice the load that the hub can take: it should shed the excess and keep its goodput.

use std::fmt;

use anyhow::Result;
use clap::value_parser;
use serde::Serialize;

use super::sends::in_flight_each;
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

const MIN_GOODPUT_RATIO: f64 = 0.8;
/// More than the hub accepts from one socket, so that it is the hub that says no.
const MAX_IN_FLIGHT_EACH: usize = 16_384;

#[derive(clap::Args, Serialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    target: TargetOptions,
    /// Agents, each with its own socket and room
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u32).range(1..=1024))]
    clients: u32,
    /// Unanswered sends while the peak is measured, shared evenly by all clients
    #[arg(long, value_name = "N", default_value_t = 1024, value_parser = value_parser!(u32).range(1..=1_000_000))]
    in_flight: u32,
    #[command(flatten)]
    #[serde(flatten)]
    timing: Timing,
}

#[derive(Serialize)]
pub struct Report {
    options: Options,
    peak: Figures,
    overloaded: Figures,
    intended_per_sec: f64,
    /// Lower than intended if the hub stopped reading, or the harness could not keep up.
    offered_per_sec: f64,
    /// Of the sends offered.
    shed_share: f64,
    goodput_over_peak: f64,
    check: Verdict,
}

pub async fn run(options: Options) -> Result<Report> {
    let closed = Pace::closed(in_flight_each(options.in_flight, options.clients)?);
    let target = options.target.open().await?;
    measure(options, closed, &target).await.map_err(|error| target.explain(error))
}

async fn measure(options: Options, closed: Pace, target: &Target) -> Result<Report> {
    let Options { clients, timing, .. } = options;
    let progress = Progress::new(2 * timing.total_secs());
    progress.say("setting up");
    let mut index = SearchIndex::of(target).await?;
    let mut senders = Senders::gather(&target.client, clients, clients, Door::Ws, false).await?;
    let mut measure_at = async |label, pace| {
        if let Some(index) = &mut index {
            progress.say("waiting for the search index");
            index.catch_up().await?;
        }
        let meter = Meter::new(label, &[Op::Send], target, &progress);
        meter.repeat(timing, async |duration| senders.run(pace, duration).await).await
    };
    let peak = measure_at("peak", closed).await?;
    let intended_per_sec = (2.0 * peak.per_sec.median).max(1.0);
    let overloaded =
        measure_at("overload", Pace { in_flight: MAX_IN_FLIGHT_EACH, per_sec: Some(intended_per_sec) }).await?;

    progress.say("checking the log");
    let offered = (overloaded.done.values().sum::<u64>() + overloaded.mishaps.shed + overloaded.mishaps.errors) as f64;
    Ok(Report {
        options,
        intended_per_sec,
        offered_per_sec: offered / (timing.repeats * timing.duration_secs) as f64,
        shed_share: overloaded.mishaps.shed as f64 / offered,
        goodput_over_peak: overloaded.per_sec.median / peak.per_sec.median,
        peak,
        overloaded,
        check: senders.check().await?,
    })
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.check.violations > 0
    }

    fn charts(&self) -> Vec<Chart> {
        let bars = [
            ("committed under overload", self.overloaded.per_sec.median),
            ("committed at the peak", self.peak.per_sec.median),
            ("offered", self.offered_per_sec),
            ("shed with 503", self.offered_per_sec * self.shed_share),
        ];
        let bars = bars.map(|(label, per_sec)| (label.to_owned(), per_sec)).into();
        vec![Chart::bars("overload", "At twice the peak load", vec![("Sends a second".into(), bars)])]
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { intended_per_sec: intended, offered_per_sec: offered, goodput_over_peak: kept, .. } = *self;
        writeln!(f, "{} sockets at twice their peak, {}\n", self.options.clients, self.options.timing)?;
        row(f, "peak sends/s", format_args!("{:.0}", self.peak.per_sec))?;
        row(f, "offered/s", format_args!("{offered:.0} of {intended:.0} intended"))?;
        self.overloaded.show(f, "goodput, sends/s")?;
        let sheds = met(self.shed_share > 0.0 && self.overloaded.mishaps.errors == 0);
        row(
            f,
            "shed with 503",
            format_args!("{:.1}%  target some, and no other error: {sheds}", self.shed_share * 100.0),
        )?;
        let keeps = met(kept >= MIN_GOODPUT_RATIO);
        row(f, "goodput over peak", format_args!("{kept:.2}  target at least {MIN_GOODPUT_RATIO}: {keeps}"))?;
        row(f, "check", &self.check)
    }
}
