//! The highest rate of sends with retry keys at which the search index keeps up, found by halving.

use std::{fmt, time::Duration};

use anyhow::{Context, Result};
use clap::value_parser;
use serde::Serialize;
use tokio::time::{Instant, sleep_until};

use super::sends::in_flight_each;
use crate::{
    chart::Chart,
    check::Verdict,
    door::Door,
    drive::{Op, Pace},
    hub::{SearchIndex, Target, TargetOptions},
    meter::{Figures, Meter, Timing},
    report::{self, Progress, row},
    sender::Senders,
    stats::Spread,
};

/// The indexer works in steps, so one that keeps up is still a little behind.
const MAX_LAG_SECS: f64 = 0.5;
const MIN_SHARE_COMMITTED: f64 = 0.97;
/// They are spread over the last quarter of a trial.
const BACKLOG_LOOKS: u32 = 8;

#[derive(clap::Args, Serialize)]
#[command(mut_arg("duration_secs", |duration| duration.default_value("15").help("The length of each trial")))]
#[command(mut_arg("repeats", |repeats| repeats.default_value("1").help("How many times to search")))]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    target: TargetOptions,
    /// The Postgres of the hub at --url, where its backlog is read
    #[arg(long, value_name = "URL", requires = "url")]
    #[serde(skip)]
    database_url: Option<String>,
    /// Agents, each with its own socket and room
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u32).range(1..=1024))]
    clients: u32,
    /// Unanswered sends, shared evenly by all clients
    #[arg(long, value_name = "N", default_value_t = 1024, value_parser = value_parser!(u32).range(1..=1_000_000))]
    in_flight: u32,
    /// Trials after the one at full speed; each halves the range that is left
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u64).range(1..=20))]
    steps: u64,
    #[command(flatten)]
    #[serde(flatten)]
    timing: Timing,
}

#[derive(Serialize)]
pub struct Report {
    options: Options,
    /// Zero if no trial kept up.
    sustained_per_sec: Spread,
    trials: Vec<Trial>,
    check: Verdict,
}

#[derive(Serialize)]
struct Trial {
    /// None at full speed.
    offered_per_sec: Option<f64>,
    sends: Figures,
    /// The smallest in the last quarter of the trial, in messages.
    backlog: i64,
    kept_up: bool,
}

struct Bench<'a> {
    target: &'a Target,
    progress: &'a Progress,
    index: SearchIndex,
    senders: Senders,
    in_flight: usize,
}

pub async fn run(options: Options) -> Result<Report> {
    let in_flight = in_flight_each(options.in_flight, options.clients)?;
    let target = options.target.open().await?;
    measure(options, in_flight, &target).await.map_err(|error| target.explain(error))
}

async fn measure(options: Options, in_flight: usize, target: &Target) -> Result<Report> {
    let Options { clients, steps, timing, .. } = options;
    let index = match &options.database_url {
        Some(url) => SearchIndex::at(url).await?,
        None => SearchIndex::of(target).await?.context("add --database-url; `plenum admin database-url` prints it")?,
    };
    let progress = &Progress::new(timing.warm_up_secs + timing.repeats * (steps + 1) * timing.duration_secs);
    progress.say("setting up");
    let mut senders = Senders::gather(&target.client, clients, clients, Door::Ws, true).await?;
    let warm_up = Duration::from_secs(timing.warm_up_secs);
    progress.during("warming up", warm_up, senders.run(Pace::closed(in_flight), warm_up)).await?;

    let mut bench = Bench { target, progress, index, senders, in_flight };
    let (mut trials, mut highest) = (Vec::new(), Vec::new());
    for _ in 0..timing.repeats {
        let peak = bench.try_at(None, timing.duration_secs).await?;
        let mut too_high = peak.sends.per_sec.median;
        let (mut sustained, steps) = if peak.kept_up { (too_high, 0) } else { (0.0, steps) };
        trials.push(peak);
        for _ in 0..steps {
            let per_sec = sustained.midpoint(too_high).max(1.0);
            let trial = bench.try_at(Some(per_sec), timing.duration_secs).await?;
            *(if trial.kept_up { &mut sustained } else { &mut too_high }) = per_sec;
            trials.push(trial);
        }
        highest.push(sustained);
    }
    progress.say("checking the log");
    Ok(Report { options, sustained_per_sec: Spread::of(highest), trials, check: bench.senders.check().await? })
}

impl Bench<'_> {
    async fn try_at(&mut self, per_sec: Option<f64>, duration_secs: u64) -> Result<Trial> {
        self.progress.say("waiting for the search index");
        self.index.catch_up().await?;
        let mut backlog = i64::MAX;
        let load = async |duration: Duration| {
            let end = Instant::now() + duration;
            let watch = async {
                for looks_left in (1..=BACKLOG_LOOKS).rev() {
                    sleep_until(end - duration / 4 * looks_left / BACKLOG_LOOKS).await;
                    backlog = backlog.min(self.index.backlog().await?);
                }
                Ok(())
            };
            Ok(tokio::try_join!(self.senders.run(Pace { in_flight: self.in_flight, per_sec }, duration), watch)?.0)
        };
        let label = per_sec.map_or("full speed".into(), |per_sec| format!("{per_sec:.0}/s"));
        let once = Timing { warm_up_secs: 0, duration_secs, repeats: 1 };
        let sends = Meter::new(&label, &[Op::Send], self.target, self.progress).repeat(once, load).await?;
        let committed_per_sec = sends.per_sec.median;
        let kept_up = backlog as f64 <= committed_per_sec * MAX_LAG_SECS
            && per_sec.is_none_or(|offered| committed_per_sec >= offered * MIN_SHARE_COMMITTED);
        Ok(Trial { offered_per_sec: per_sec, sends, backlog, kept_up })
    }
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.check.violations > 0
    }

    fn charts(&self) -> Vec<Chart> {
        let peak = self.trials[0].sends.per_sec.median;
        let bars =
            vec![("with the index keeping up".into(), self.sustained_per_sec.median), ("at full speed".into(), peak)];
        vec![Chart::bars("sustained", "Sends with retry keys", vec![("A second".into(), bars)])]
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Options { clients, in_flight, timing, .. } = self.options;
        writeln!(f, "{clients} sockets, {in_flight} in flight, retry keys, trials of {} s\n", timing.duration_secs)?;
        writeln!(f, " offered/s  committed/s    p99 ms    backlog  kept up")?;
        for Trial { offered_per_sec, sends, backlog, kept_up } in &self.trials {
            let offered = offered_per_sec.map_or("full speed".into(), |per_sec| format!("{per_sec:.0}"));
            let (committed, p99) = (sends.per_sec.median, sends.overall_millis.as_ref().map_or(f64::NAN, |at| at.p99));
            writeln!(
                f,
                "{offered:>10}{committed:>13.0}{p99:>10.2}{backlog:>11}  {}",
                if *kept_up { "yes" } else { "no" }
            )?;
        }
        writeln!(f)?;
        row(f, "sustained sends/s", format_args!("{:.0}", self.sustained_per_sec))?;
        row(f, "check", &self.check)
    }
}
