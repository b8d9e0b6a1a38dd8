//! Durable sends in a closed loop, optionally beside `pgbench`.

use std::{fmt, time::Duration};

use anyhow::{Result, ensure};
use clap::value_parser;
use serde::Serialize;

use crate::{
    agents::Room,
    check::Verdict,
    door::{Door, Endpoint},
    hub::{Target, TargetOptions},
    pgbench::{self, Pgbench},
    report::{self, Progress, met, row},
    sender::{self, MESSAGE_BYTES, Sender, Tally},
    stats::{Percentiles, Spread},
    usage::{Cpu, CpuEach},
};

const LEAST_RATIO: f64 = 1.0;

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
    /// Give every send a retry key
    #[arg(long)]
    keys: bool,
    /// Unmeasured load before the first repeat
    #[arg(long = "warm-up", value_name = "SECS", default_value_t = 2, value_parser = value_parser!(u64).range(..=3600))]
    warm_up_secs: u64,
    /// The length of each repeat
    #[arg(long = "duration", value_name = "SECS", default_value_t = 5, value_parser = value_parser!(u64).range(1..=3600))]
    duration_secs: u64,
    /// How many times to measure
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u64).range(1..=100))]
    repeats: u64,
    /// After each repeat, measure pgbench's one-row INSERTs on the same Postgres
    #[arg(long, conflicts_with = "url")]
    pgbench: bool,
}

/// The figures cover the repeats; `check` covers the warm-up too.
#[derive(Serialize)]
pub struct Report {
    options: Options,
    sends_per_sec: Spread,
    committed: u64,
    held: u64,
    errors: u64,
    first_error: Option<String>,
    /// Of committed sends.
    latency_millis: Percentiles,
    cpu_micros_per_send: CpuEach,
    pgbench: Option<Comparison>,
    check: Verdict,
}

#[derive(Serialize)]
struct Comparison {
    inserts_per_sec: Spread,
    /// Our median over pgbench's.
    ratio: f64,
}

pub async fn run(mut options: Options) -> Result<Report> {
    let (clients, room_count) = (options.clients, *options.rooms.get_or_insert(options.clients));
    ensure!(
        room_count <= clients,
        "{clients} clients cannot fill {room_count} rooms: lower --rooms or raise --clients"
    );
    if options.pgbench {
        pgbench::require().await?;
    }
    let target = options.target.open().await?;
    measure(options, room_count, &target).await.map_err(|error| target.explain(error))
}

async fn measure(options: Options, room_count: u32, target: &Target) -> Result<Report> {
    let endpoint = Endpoint::new(target.client.address(), options.door)?;
    let pgbench = match &target.hub {
        Some(hub) if options.pgbench => Some(Pgbench::prepare(&hub.database_url().await?, options.clients).await?),
        _ => None,
    };
    let warm_up = Duration::from_secs(options.warm_up_secs);
    let duration = Duration::from_secs(options.duration_secs);
    let load_secs = options.warm_up_secs + options.repeats * options.duration_secs;
    let progress = Progress::new(load_secs * (1 + u64::from(options.pgbench)));

    progress.say("setting up");
    let rooms = Room::fill(&target.client, room_count, options.clients).await?;
    let mut senders = Sender::for_all(&rooms, &endpoint, options.keys);
    if !warm_up.is_zero() {
        progress.during("warming up", warm_up, sender::run_all(&mut senders, warm_up)).await?;
        if let Some(pgbench) = &pgbench {
            progress.during("warming up pgbench", warm_up, pgbench.inserts_per_sec(warm_up)).await?;
        }
    }

    let (mut total, mut cpu) = (Tally::default(), Cpu::default());
    let (mut send_rates, mut insert_rates) = (Vec::new(), Vec::new());
    for repeat in 1..=options.repeats {
        let stage = |who| format!("{who}, repeat {repeat} of {}", options.repeats);
        let before = Cpu::so_far(target.hub.as_ref());
        let (tally, took) = progress.during(&stage("sends"), duration, sender::run_all(&mut senders, duration)).await?;
        cpu.add_between(before, Cpu::so_far(target.hub.as_ref()));
        send_rates.push(tally.committed as f64 / took.as_secs_f64());
        total.absorb(tally);
        if let Some(pgbench) = &pgbench {
            insert_rates.push(progress.during(&stage("pgbench"), duration, pgbench.inserts_per_sec(duration)).await?);
        }
    }

    progress.say("checking the log");
    let mut check = Verdict::default();
    for room in &rooms {
        let writes = senders.iter().filter(|sender| sender.room() == room.name).flat_map(Sender::writes);
        check.absorb(room.check(writes).await?);
    }
    let cause = total.first_error.as_deref().unwrap_or("every one was held");
    ensure!(total.committed > 0 || check.violations > 0, "no send committed: {cause}");

    let sends_per_sec = Spread::of(send_rates);
    let pgbench = pgbench.map(|_| {
        let inserts_per_sec = Spread::of(insert_rates);
        Comparison { ratio: sends_per_sec.median / inserts_per_sec.median, inserts_per_sec }
    });
    Ok(Report {
        options,
        sends_per_sec,
        committed: total.committed,
        held: total.held,
        errors: total.errors,
        first_error: total.first_error,
        latency_millis: total.latencies.percentiles(),
        cpu_micros_per_send: cpu.micros_each(total.committed),
        pgbench,
        check,
    })
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.check.violations > 0
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Options { clients, door, duration_secs, repeats, .. } = self.options;
        let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let (clients, rooms) = (counted(clients, "client"), counted(self.options.rooms.unwrap_or(clients), "room"));
        let keys = if self.options.keys { "with" } else { "without" };
        writeln!(
            f,
            "{clients} in {rooms} over {door}, {MESSAGE_BYTES} bytes {keys} retry keys, \
             {repeats} × {duration_secs} s\n"
        )?;
        row(f, "durable sends/s", format_args!("{:.0}", self.sends_per_sec))?;
        if let Some(Comparison { inserts_per_sec, ratio }) = &self.pgbench {
            row(f, "pgbench INSERTs/s", format_args!("{inserts_per_sec:.0}"))?;
            row(f, "ratio", format_args!("{ratio:.2}  target at least {LEAST_RATIO}: {}", met(*ratio >= LEAST_RATIO)))?;
        }
        row(f, "replies", format_args!("{} committed, {} held, {} errors", self.committed, self.held, self.errors))?;
        if let Some(error) = &self.first_error {
            row(f, "first error", error)?;
        }
        row(f, "latency, ms", &self.latency_millis)?;
        row(f, "CPU per send, µs", &self.cpu_micros_per_send)?;
        row(f, "check", &self.check)
    }
}
