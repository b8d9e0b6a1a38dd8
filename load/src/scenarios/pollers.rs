//! Agents that keep no socket and no wait, and only look into their inbox now and then.

use std::{fmt, sync::Arc};

use anyhow::Result;
use clap::value_parser;
use futures_util::{StreamExt, TryStreamExt, stream};
use plenum::wire::CheckInbox;
use serde::Serialize;

use crate::{
    agents::{Agent, Room, call},
    chart::Chart,
    check::Verdict,
    crowd::{Crowd, Deed, Menu, Place, ROOM_MEMBERS},
    door::Endpoint,
    drive::{self, Op, Pace},
    hub::{Target, TargetOptions},
    journal,
    meter::{Figures, Meter, Timing},
    peers::{Programs, pgbench::Pgbench},
    report::{self, Progress, row},
};

const QUIET: Menu = &[(Deed::Poll, 1)];
const LIVELY: Menu = &[(Deed::Triage, 98), (Deed::Mention, 2)];
const CALLS_AT_ONCE: usize = 32;

#[derive(clap::Args, Serialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    target: TargetOptions,
    #[command(flatten)]
    #[serde(skip)]
    programs: Programs,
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
    /// While nothing is said.
    empty_polls: Figures,
    /// By turns with those. None without `pgbench`, or with `--url`.
    selects: Option<Figures>,
    /// With mentions, and acks of them.
    polls: Figures,
    check: Verdict,
}

pub async fn run(options: Options) -> Result<Report> {
    let mut target = options.target.open().await?;
    measure(options, &mut target).await.map_err(|error| target.explain(error))
}

async fn measure(options: Options, target: &mut Target) -> Result<Report> {
    let endpoint = Endpoint::new(target.client.address())?;
    let progress = Progress::new(3 * options.timing.total_secs());
    progress.say("registering");
    let rooms = Room::fill(&target.client, options.agents / ROOM_MEMBERS, options.agents).await?;
    target.start_afresh().await?;
    progress.say("polling once for each agent");
    let poll = async |agent: &Agent| call(&agent.client, &CheckInbox::new()).await.map(drop);
    let agents = stream::iter(rooms.iter().flat_map(|room| &room.members));
    agents.map(poll).buffer_unordered(CALLS_AT_ONCE).try_collect::<()>().await?;
    let pgbench = match target.hub.as_ref().zip(options.programs.pgbench().ok()) {
        Some((hub, program)) => {
            Some(Pgbench::selecting(&program, &hub.database_url().await?, options.agents, options.clients)?)
        }
        None => None,
    };

    let places = rooms.into_iter().map(|room| Place::new(Arc::new(room), 0)).collect();
    let mut crowds = Crowd::deal(&endpoint, places, options.clients, QUIET);
    let pace = Pace { in_flight: 1, per_sec: options.rate.map(f64::from) };
    let [mut empty, mut selects, meter] =
        ["empty polls", "pgbench", "polls"].map(|label| Meter::new(label, &[Op::Inbox], target, &progress));
    for round in options.timing.rounds() {
        empty.measure(&round, drive::run(&mut crowds, pace, round.duration)).await?;
        if let Some(pgbench) = &pgbench {
            selects.measure(&round, pgbench.run(round.duration)).await?;
        }
    }
    let (empty_polls, selects) = (empty.finish()?, pgbench.map(|_| selects.finish()).transpose()?);
    crowds.iter_mut().for_each(|crowd| crowd.menu = LIVELY);
    let polls = meter.repeat(options.timing, async |duration| drive::run(&mut crowds, pace, duration).await).await?;
    progress.say("checking the log");
    Ok(Report { options, empty_polls, selects, polls, check: journal::check(Crowd::journals(&crowds)).await? })
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.check.violations + self.empty_polls.mishaps.wrong + self.polls.mishaps.wrong > 0
    }

    fn charts(&self) -> Vec<Chart> {
        vec![self.polls.latency_chart("pollers", &format!("{} offline agents", self.options.agents))]
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Options { agents, clients, timing, .. } = self.options;
        writeln!(f, "{agents} agents polling over {clients} connections, {timing}\n")?;
        self.empty_polls.show(f, "empty polls/s")?;
        if let Some(selects) = &self.selects {
            let ratio = self.empty_polls.per_sec.median / selects.per_sec.median;
            row(f, "pgbench SELECTs/s", format_args!("{:.0}  ratio {ratio:.2}", selects.per_sec))?;
        }
        writeln!(f, "\nOne request in 50 is a mention, and its addressee acks it")?;
        self.polls.show(f, "polls/s")?;
        row(f, "check", &self.check)
    }
}
