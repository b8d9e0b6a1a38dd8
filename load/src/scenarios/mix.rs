//! A long run of everything that agents do, minute by minute, so that vacuum and checkpoints take part.

use std::{fmt, sync::Arc, time::Duration};

use anyhow::Result;
use clap::value_parser;
use serde::Serialize;

use crate::{
    agents::Room,
    audience::{Audience, open_all},
    chart::Chart,
    check::Verdict,
    crowd::{Crowd, Deed, Menu, Place, ROOM_MEMBERS},
    door::Endpoint,
    drive::{self, Mishaps, Op, Pace},
    hub::{SearchIndex, Target, TargetOptions},
    journal,
    meter::{Figures, Meter, Timing},
    report::{self, Progress, met, row},
    stats::Percentiles,
};

const MENU: Menu = &[
    (Deed::Send, 28),
    (Deed::Mention, 8),
    (Deed::Hold, 5),
    (Deed::Read, 30),
    (Deed::Triage, 25),
    (Deed::Ask, 3),
    (Deed::Search, 1),
];
const ALL: &[Op] = &[Op::Send, Op::Hold, Op::Read, Op::Inbox, Op::Ack, Op::Ask, Op::Answer, Op::Search];
const MAX_DRIFT: f64 = 0.2;
const MAX_MEMORY_GROWTH: f64 = 0.1;

#[derive(clap::Args, Serialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    target: TargetOptions,
    /// The first is the warm-up, and the last is held against the second
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u64).range(3..=240))]
    minutes: u64,
    /// The length of a minute, for a trial run
    #[arg(long, value_name = "SECS", default_value_t = 60, value_parser = value_parser!(u64).range(1..=60))]
    minute_secs: u64,
    /// Agents, in rooms of ten; one in each room listens on a socket
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(10..=100_000))]
    agents: u32,
    /// HTTP connections that the agents share
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u32).range(1..=10_000))]
    clients: u32,
    /// Start this many requests a second, and time each from when it was due [default: a closed loop]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rate: Option<u32>,
}

#[derive(Serialize)]
pub struct Report {
    options: Options,
    minutes: Vec<Minute>,
    last_over_second: Drift,
    /// Throughput and p99 are both no more than 20% worse.
    is_steady: bool,
    memory_is_flat: Option<bool>,
    delivered: u64,
    /// Of all minutes and all deliveries.
    #[serde(flatten)]
    mishaps: Mishaps,
    check: Verdict,
}

#[derive(Serialize)]
struct Minute {
    #[serde(flatten)]
    figures: Figures,
    search_backlog: Option<i64>,
}

#[derive(Serialize)]
struct Drift {
    throughput: f64,
    p99: f64,
    hub_memory: Option<f64>,
    postgres_memory: Option<f64>,
}

impl Minute {
    fn per_sec(&self) -> f64 {
        self.figures.per_sec.median
    }

    fn millis(&self, at: fn(&Percentiles) -> f64) -> f64 {
        self.figures.overall_millis.as_ref().map_or(f64::NAN, at)
    }

    fn hub_mib(&self) -> Option<f64> {
        Some(self.figures.pss_mib?.hub)
    }

    fn postgres_mib(&self) -> Option<f64> {
        self.figures.pss_mib?.postgres
    }
}

pub async fn run(options: Options) -> Result<Report> {
    let target = options.target.open().await?;
    measure(options, &target).await.map_err(|error| target.explain(error))
}

async fn measure(options: Options, target: &Target) -> Result<Report> {
    let (endpoint, mut index) = (Endpoint::new(target.client.address())?, SearchIndex::of(target).await?);
    let progress = Progress::new(options.minutes * options.minute_secs);
    progress.say("setting up");
    let rooms = Room::fill(&target.client, options.agents / ROOM_MEMBERS, options.agents).await?;
    let open = async |room| Ok((endpoint.socket(&(room as &Room).members[0].token).await?, room));
    let audience = Audience::subscribe(open_all(rooms.iter().map(open)).await?).await?;
    let places = rooms.into_iter().map(|room| Place::new(Arc::new(room), 0)).collect();
    let mut crowds = Crowd::deal(&endpoint, places, options.clients, MENU);

    let pace = Pace { in_flight: 1, per_sec: options.rate.map(f64::from) };
    let once = Timing { warm_up_secs: 0, duration_secs: options.minute_secs, repeats: 1 };
    let (mut minutes, mut mishaps) = (Vec::new(), Mishaps::default());
    for number in 1..=options.minutes {
        let load = async |duration: Duration| drive::run(&mut crowds, pace, duration).await;
        let figures = Meter::new(&format!("minute {number}"), ALL, target, &progress).repeat(once, load).await?;
        mishaps.absorb(figures.mishaps.clone());
        let search_backlog = match &mut index {
            Some(index) => Some(index.backlog().await?),
            None => None,
        };
        minutes.push(Minute { figures, search_backlog });
    }

    progress.say("checking the log");
    let check = journal::check(Crowd::journals(&crowds)).await?;
    let heard = audience.receive(check.events.saturating_sub(options.agents.into())).await?;
    let delivered = heard.count(&[Op::Delivery]);
    mishaps.absorb(heard.mishaps);

    let (second, last) = (&minutes[1], &minutes[minutes.len() - 1]);
    let growth = |mib: fn(&Minute) -> Option<f64>| Some(mib(last)? / mib(second)?);
    let drift = Drift {
        throughput: last.per_sec() / second.per_sec(),
        p99: last.millis(|at| at.p99) / second.millis(|at| at.p99),
        hub_memory: growth(Minute::hub_mib),
        postgres_memory: growth(Minute::postgres_mib),
    };
    let is_steady = drift.throughput >= 1.0 - MAX_DRIFT && drift.p99 <= 1.0 + MAX_DRIFT;
    let memory_is_flat =
        drift.hub_memory.map(|hub| hub.max(drift.postgres_memory.unwrap_or(hub)) <= 1.0 + MAX_MEMORY_GROWTH);
    Ok(Report { options, minutes, last_over_second: drift, is_steady, memory_is_flat, delivered, mishaps, check })
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.check.violations + self.mishaps.wrong > 0
    }

    fn charts(&self) -> Vec<Chart> {
        let series = |of: fn(&Minute) -> Option<f64>| self.minutes.iter().filter_map(of).collect();
        let throughput = [("requests", series(|minute| Some(minute.per_sec())))];
        let latency = [
            ("p50", series(|minute| Some(minute.millis(|at| at.p50)))),
            ("p99", series(|minute| Some(minute.millis(|at| at.p99)))),
        ];
        let memory = [("hub", series(Minute::hub_mib)), ("Postgres", series(Minute::postgres_mib))];
        let mut charts = vec![
            Chart::lines("mix-throughput", "The mix: requests a second", "minute", &throughput),
            Chart::lines("mix-latency", "The mix: latency, ms", "minute", &latency),
        ];
        charts.extend(self.memory_is_flat.map(|_| Chart::lines("mix-memory", "The mix: PSS, MiB", "minute", &memory)));
        charts
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Options { agents, clients, minutes, minute_secs, .. } = self.options;
        writeln!(f, "{agents} agents over {clients} connections, {minutes} × {minute_secs} s\n")?;
        writeln!(f, "minute  requests/s    p50 ms    p99 ms   hub MiB  Postgres MiB  search backlog")?;
        let shown = |value: Option<f64>, digits| value.map_or("-".into(), |value| format!("{value:.digits$}"));
        for (number, minute) in (1..).zip(&self.minutes) {
            let (rate, p50, p99) = (minute.per_sec(), minute.millis(|at| at.p50), minute.millis(|at| at.p99));
            let (hub, postgres) = (shown(minute.hub_mib(), 1), shown(minute.postgres_mib(), 1));
            let backlog = shown(minute.search_backlog.map(|messages| messages as f64), 0);
            writeln!(f, "{number:>6}{rate:>12.0}{p50:>10.2}{p99:>10.2}{hub:>10}{postgres:>14}{backlog:>16}")?;
        }
        writeln!(f, "\nThe last minute")?;
        self.minutes[self.minutes.len() - 1].figures.show(f, "requests/s")?;

        writeln!(f, "\nThe last minute over the second")?;
        let Drift { throughput, p99, hub_memory, postgres_memory } = self.last_over_second;
        let (percent, verdict) = (MAX_DRIFT * 100.0, met(self.is_steady));
        row(
            f,
            "speed",
            format_args!("throughput {throughput:.2}, p99 {p99:.2}  target at most {percent}% worse: {verdict}"),
        )?;
        if let Some(is_flat) = self.memory_is_flat {
            let (hub, postgres, percent) = (shown(hub_memory, 2), shown(postgres_memory, 2), MAX_MEMORY_GROWTH * 100.0);
            row(
                f,
                "memory",
                format_args!("hub {hub}, Postgres {postgres}  target flat, within {percent}%: {}", met(is_flat)),
            )?;
        }
        writeln!(f)?;
        row(f, "whole run", format_args!("{} deliveries, {}", self.delivered, self.mishaps))?;
        row(f, "check", &self.check)
    }
}
