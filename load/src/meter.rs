//! Warm-up and repeats, and the figures that come of them.

use std::{collections::BTreeMap, fmt, time::Duration};

use anyhow::{Result, ensure};
use clap::value_parser;
use serde::Serialize;

use crate::{
    chart::Chart,
    drive::{Mishaps, Op, Tally},
    hub::Target,
    report::{Progress, row},
    stats::{Percentiles, Spread},
    usage::{Cpu, CpuEach, Footprint},
};

#[derive(Clone, Copy, clap::Args, Serialize)]
pub struct Timing {
    /// Unmeasured load before the first repeat
    #[arg(long = "warm-up", value_name = "SECS", default_value_t = 1, value_parser = value_parser!(u64).range(..=3600))]
    pub warm_up_secs: u64,
    /// The length of each repeat
    #[arg(long = "duration", value_name = "SECS", default_value_t = 5, value_parser = value_parser!(u64).range(1..=3600))]
    pub duration_secs: u64,
    /// How many times to measure
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u64).range(1..=100))]
    pub repeats: u64,
}

pub struct Round {
    /// None for the warm-up.
    repeat: Option<u64>,
    pub duration: Duration,
}

impl Round {
    pub fn is_warm_up(&self) -> bool {
        self.repeat.is_none()
    }
}

impl Timing {
    pub fn total_secs(self) -> u64 {
        self.warm_up_secs + self.repeats * self.duration_secs
    }

    pub fn rounds(self) -> impl Iterator<Item = Round> {
        let round = |repeat, secs| Round { repeat, duration: Duration::from_secs(secs) };
        let warm_up = (self.warm_up_secs > 0).then(|| round(None, self.warm_up_secs));
        warm_up.into_iter().chain((1..=self.repeats).map(move |repeat| round(Some(repeat), self.duration_secs)))
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} × {} s", self.repeats, self.duration_secs)
    }
}

/// Measures one kind of load, round by round.
pub struct Meter<'a> {
    label: &'a str,
    /// What counts towards the rate.
    counted: &'static [Op],
    hub_pid: Option<u32>,
    progress: &'a Progress,
    total: Tally,
    cpu: Cpu,
    rates: Vec<f64>,
    latencies: Vec<Percentiles>,
    memory: Option<Footprint>,
}

impl<'a> Meter<'a> {
    pub fn new(label: &'a str, counted: &'static [Op], target: &Target, progress: &'a Progress) -> Self {
        let (total, cpu, rates, latencies) = Default::default();
        Self { label, counted, hub_pid: target.pid(), progress, total, cpu, rates, latencies, memory: None }
    }

    pub async fn measure(&mut self, round: &Round, load: impl Future<Output = Result<Tally>>) -> Result<()> {
        let stage = round.repeat.map_or("warming up".into(), |repeat| format!("repeat {repeat}"));
        let before = Cpu::so_far(self.hub_pid);
        let tally = self.progress.during(&format!("{}, {stage}", self.label), round.duration, load).await?;
        if round.is_warm_up() {
            // A wrong reply is wrong at any time.
            if tally.mishaps.wrong > 0 {
                self.total.mishaps.absorb(tally.mishaps);
            }
            return Ok(());
        }
        self.cpu.add_between(before, Cpu::so_far(self.hub_pid));
        self.memory = Footprint::of(self.hub_pid);
        self.rates.push(tally.per_sec(self.counted));
        self.latencies.extend(tally.latency(self.counted));
        self.total.absorb(tally);
        Ok(())
    }

    /// All the rounds, with nothing between them.
    pub async fn repeat(
        mut self,
        timing: Timing,
        mut load: impl AsyncFnMut(Duration) -> Result<Tally>,
    ) -> Result<Figures> {
        for round in timing.rounds() {
            self.measure(&round, load(round.duration)).await?;
        }
        self.finish()
    }

    pub fn finish(self) -> Result<Figures> {
        let Self { total, label, .. } = self;
        let count = total.count(self.counted);
        ensure!(count > 0 || total.mishaps.wrong > 0, "{label}: nothing was done: {}", total.mishaps);
        let p50s: Vec<_> = self.latencies.iter().map(|latency| latency.p50).collect();
        Ok(Figures {
            per_sec: Spread::of(self.rates),
            p50_millis: (!p50s.is_empty()).then(|| Spread::of(p50s)),
            done: total.done.iter().map(|(op, (count, _))| (*op, *count)).collect(),
            latency_millis: total.done.keys().filter_map(|op| Some((*op, total.latency(&[*op])?))).collect(),
            overall_millis: total.latency(self.counted),
            mishaps: total.mishaps,
            cpu_micros_each: self.cpu.micros_each(count),
            pss_mib: self.memory,
        })
    }
}

#[derive(Serialize)]
pub struct Figures {
    pub per_sec: Spread,
    pub p50_millis: Option<Spread>,
    pub done: BTreeMap<Op, u64>,
    #[serde(flatten)]
    pub mishaps: Mishaps,
    pub latency_millis: BTreeMap<Op, Percentiles>,
    /// Of all that counts towards the rate.
    pub overall_millis: Option<Percentiles>,
    pub cpu_micros_each: CpuEach,
    /// At the end of the last repeat.
    pub pss_mib: Option<Footprint>,
}

impl Figures {
    /// `rate` names what is counted.
    pub fn show(&self, f: &mut fmt::Formatter, rate: &str) -> fmt::Result {
        row(f, rate, format_args!("{:.0}", self.per_sec))?;
        for (op, latency) in &self.latency_millis {
            row(f, &format!("{op}, ms"), format_args!("{latency}  of {}", self.done[op]))?;
        }
        row(f, "not done", &self.mishaps)?;
        row(f, "CPU for each, µs", &self.cpu_micros_each)?;
        self.pss_mib.map_or(Ok(()), |memory| row(f, "PSS, MiB", memory))
    }

    pub fn latency_chart(&self, name: &str, title: &str) -> Chart {
        let bars = self.latency_millis.iter().map(|(op, at)| {
            let marks = [("p50", at.p50), ("p90", at.p90), ("p99", at.p99), ("p99.9", at.p99_9), ("max", at.max)];
            (op.to_string(), marks.map(|(mark, millis)| (mark.to_owned(), millis)).into())
        });
        Chart::bars(name, &format!("{title}: latency, ms"), bars.collect())
    }
}
