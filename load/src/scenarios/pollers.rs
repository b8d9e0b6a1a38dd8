//! Agents that keep no socket and no wait, and only look into their inbox now and then.

use std::{fmt, sync::Arc};

use anyhow::Result;
use clap::value_parser;
use serde::Serialize;

use crate::{
    agents::Room,
    chart::Chart,
    check::Verdict,
    crowd::{Crowd, Deed, Menu, Place, ROOM_MEMBERS},
    door::Endpoint,
    drive::{self, Op, Pace},
    hub::{Target, TargetOptions},
    journal,
    meter::{Figures, Meter, Timing},
    report::{self, Progress, row},
};

const MENU: Menu = &[(Deed::Poll, 98), (Deed::Mention, 2)];

#[derive(clap::Args, Serialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    target: TargetOptions,
    /// Agents, in rooms of ten
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u32).range(10..=1_000_000))]
    agents: u32,
    /// HTTP connections that the agents share
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u32).range(1..=10_000))]
    clients: u32,
    /// Start this many requests a second, and time each from when it was due [default: a closed loop]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rate: Option<u32>,
    #[command(flatten)]
    #[serde(flatten)]
    timing: Timing,
}

#[derive(Serialize)]
pub struct Report {
    options: Options,
    polls: Figures,
    check: Verdict,
}

pub async fn run(options: Options) -> Result<Report> {
    let mut target = options.target.open().await?;
    measure(options, &mut target).await.map_err(|error| target.explain(error))
}

async fn measure(options: Options, target: &mut Target) -> Result<Report> {
    let endpoint = Endpoint::new(target.client.address())?;
    let progress = Progress::new(options.timing.total_secs());
    progress.say("registering");
    let rooms = Room::fill(&target.client, options.agents / ROOM_MEMBERS, options.agents).await?;
    target.start_afresh().await?;
    let places = rooms.into_iter().map(|room| Place::new(Arc::new(room), 0)).collect();
    let mut crowds = Crowd::deal(&endpoint, places, options.clients, MENU);
    let pace = Pace { in_flight: 1, per_sec: options.rate.map(f64::from) };
    let meter = Meter::new("polls", &[Op::Inbox], target, &progress);
    let polls = meter.repeat(options.timing, async |duration| drive::run(&mut crowds, pace, duration).await).await?;
    progress.say("checking the log");
    Ok(Report { options, polls, check: journal::check(Crowd::journals(&crowds)).await? })
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.check.violations + self.polls.mishaps.wrong > 0
    }

    fn charts(&self) -> Vec<Chart> {
        vec![self.polls.latency_chart("pollers", &format!("{} offline agents", self.options.agents))]
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Options { agents, clients, timing, .. } = self.options;
        writeln!(f, "{agents} agents polling over {clients} connections, {timing}\n")?;
        self.polls.show(f, "polls/s")?;
        row(f, "check", &self.check)
    }
}
