//! Durable sends: one at a time or pipelined, in a closed or an open loop.

use std::fmt;

use anyhow::{Result, ensure};
use clap::value_parser;
use serde::Serialize;

use crate::{
    chart::Chart,
    check::Verdict,
    door::Door,
    drive::{Op, Pace},
    hub::{Target, TargetOptions},
    journal::MESSAGE_BYTES,
    meter::{Figures, Meter, Timing},
    report::{self, Progress, row},
    sender::Senders,
};

#[derive(clap::Args, Serialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    target: TargetOptions,
    /// Agents, each with its own connection
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u32).range(1..=10_000))]
    clients: u32,
    /// Agents that share a room hold each other's sends [default: one for each client]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rooms: Option<u32>,
    /// How the sends reach the hub
    #[arg(long, default_value = "http")]
    door: Door,
    /// Unanswered sends, shared evenly by all clients; more than one each needs --door ws [default: one each]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    in_flight: Option<u32>,
    /// Give every send a retry key
    #[arg(long)]
    keys: bool,
    /// Start this many sends a second, and time each from when it was due [default: a closed loop]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rate: Option<u32>,
    #[command(flatten)]
    #[serde(flatten)]
    timing: Timing,
}

/// The figures cover the repeats; `check` covers the warm-up too.
#[derive(Serialize)]
pub struct Report {
    options: Options,
    sends: Figures,
    check: Verdict,
}

/// Each client's part of `--in-flight`.
pub fn in_flight_each(in_flight: u32, clients: u32) -> Result<usize> {
    ensure!(
        in_flight.is_multiple_of(clients),
        "{clients} clients cannot share --in-flight {in_flight}: give a multiple"
    );
    Ok((in_flight / clients) as usize)
}

pub async fn run(mut options: Options) -> Result<Report> {
    let (clients, rooms) = (options.clients, *options.rooms.get_or_insert(options.clients));
    ensure!(rooms <= clients, "{clients} clients cannot fill {rooms} rooms: lower --rooms or raise --clients");
    let in_flight = in_flight_each(*options.in_flight.get_or_insert(clients), clients)?;
    ensure!(in_flight == 1 || matches!(options.door, Door::Ws), "HTTP takes one send at a time: add --door ws");
    let target = options.target.open().await?;
    let pace = Pace { in_flight, per_sec: options.rate.map(f64::from) };
    measure(options, rooms, pace, &target).await.map_err(|error| target.explain(error))
}

async fn measure(options: Options, rooms: u32, pace: Pace, target: &Target) -> Result<Report> {
    let progress = Progress::new(options.timing.total_secs());
    progress.say("setting up");
    let mut senders = Senders::gather(&target.client, rooms, options.clients, options.door, options.keys).await?;
    let meter = Meter::new("sends", &[Op::Send], target, &progress);
    let sends = meter.repeat(options.timing, async |duration| senders.run(pace, duration).await).await?;
    progress.say("checking the log");
    Ok(Report { options, sends, check: senders.check().await? })
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.check.violations > 0
    }

    fn charts(&self) -> Vec<Chart> {
        vec![self.sends.latency_chart("sends", &format!("Sends over {}", self.options.door))]
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Options { clients, rooms, door, in_flight, rate, timing, .. } = self.options;
        let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let in_flight = in_flight.unwrap_or(clients);
        let (clients, rooms) = (counted(clients, "client"), counted(rooms.unwrap_or(clients), "room"));
        let keys = if self.options.keys { "with" } else { "without" };
        let pace = rate.map_or("closed loop".into(), |rate| format!("open loop at {rate}/s"));
        writeln!(
            f,
            "{clients} in {rooms} over {door}, {in_flight} in flight, {pace}, {MESSAGE_BYTES} bytes {keys} retry keys, \
             {timing}\n"
        )?;
        self.sends.show(f, "durable sends/s")?;
        row(f, "check", &self.check)
    }
}
