//! Latency and start-up on a large hub, beside the same hub when it was a tenth of the size.

use std::{collections::BTreeMap, fmt, sync::Arc};

use anyhow::{Result, ensure};
use clap::value_parser;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Serialize;

use crate::{
    agents::Room,
    chart::Chart,
    check::Verdict,
    crowd::{Crowd, Deed, Menu, Place, ROOM_MEMBERS},
    door::{Door, Endpoint},
    drive::{self, Op, Pace},
    hub::{Target, TargetOptions},
    journal,
    meter::{Figures, Meter, Timing},
    report::{self, Progress, met, row},
    sender::Sender,
    stats::Spread,
};

const MOST_RATIO: f64 = 1.5;
const GROWTH: u32 = 10;
const MENU: Menu = &[(Deed::Send, 4), (Deed::Mention, 1), (Deed::Read, 5), (Deed::Poll, 5), (Deed::Hold, 5)];
const TIMED: &[Op] = &[Op::Send, Op::Read, Op::Inbox, Op::Hold];
const ROOMS_FILLED_AT_ONCE: usize = 16;
const IN_FLIGHT_EACH: usize = 128;

#[derive(clap::Args, Serialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    target: TargetOptions,
    /// Events at full size, rounded down to the same number in each room
    #[arg(long, value_name = "N", default_value_t = 5_000_000, value_parser = value_parser!(u64).range(..=100_000_000))]
    events: u64,
    /// Agents at full size, in rooms of ten; a multiple of 100
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u32).range(100..=1_000_000))]
    agents: u32,
    /// Requests a second while latency is measured
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    rate: u32,
    /// HTTP connections that carry them
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = value_parser!(u32).range(1..=10_000))]
    clients: u32,
    /// At full size, use every room [default: every tenth, so that as many are active at both sizes]
    #[arg(long)]
    all_active: bool,
    #[command(flatten)]
    #[serde(flatten)]
    timing: Timing,
}

#[derive(Serialize)]
pub struct Report {
    options: Options,
    tenth: Stage,
    full: Stage,
    /// Full size over a tenth.
    ratios: BTreeMap<String, f64>,
    check: Verdict,
}

#[derive(Serialize)]
struct Stage {
    agents: u32,
    events: u64,
    /// None for a hub given by `--url`.
    start_up_secs: Option<Spread>,
    requests: Figures,
}

struct World {
    endpoint: Endpoint,
    messages_in_each_room: u64,
    places: Vec<Place>,
    fillers: Vec<Sender>,
}

pub async fn run(options: Options) -> Result<Report> {
    let Options { agents, events, .. } = options;
    ensure!(agents.is_multiple_of(ROOM_MEMBERS * GROWTH), "--agents must be a multiple of {}", ROOM_MEMBERS * GROWTH);
    ensure!(events >= 2 * u64::from(agents), "each agent's joining is an event: give --events at least twice --agents");
    let mut target = options.target.open().await?;
    measure(options, &mut target).await.map_err(|error| target.explain(error))
}

async fn measure(options: Options, target: &mut Target) -> Result<Report> {
    let rooms = options.agents / ROOM_MEMBERS;
    let mut world = World {
        endpoint: Endpoint::new(target.client.address())?,
        messages_in_each_room: options.events / u64::from(rooms) - u64::from(ROOM_MEMBERS),
        places: Vec::new(),
        fillers: Vec::new(),
    };
    world.grow(target, rooms / GROWTH).await?;
    let tenth = world.probe(target, &options, 1).await?;
    world.grow(target, rooms - rooms / GROWTH).await?;
    let full = world.probe(target, &options, if options.all_active { 1 } else { GROWTH as usize }).await?;

    let progress = Progress::new(1);
    progress.say("checking the log");
    let filled = world.fillers.iter().map(|filler| (&*filler.room, &filler.journal));
    let check = journal::check(filled.chain(world.places.iter().map(|place| (&*place.room, &place.journal)))).await?;
    let ratios = pairs(&tenth, &full).into_iter().map(|(name, tenth, full)| (name, full / tenth)).collect();
    Ok(Report { options, tenth, full, ratios, check })
}

impl World {
    async fn grow(&mut self, target: &Target, rooms: u32) -> Result<()> {
        let (progress, messages) = (Progress::new(rooms.into()), self.messages_in_each_room);
        progress.say("registering");
        let rooms = Room::fill(&target.client, rooms, rooms * ROOM_MEMBERS).await?;
        progress.say("filling the rooms");
        let fill = async |room| {
            let mut filler = Sender::new(&self.endpoint, Arc::new(room), 0, Door::Ws, false);
            let mut link = drive::connect(&mut filler).await?;
            drive::burst(&mut filler, &mut link, messages, IN_FLIGHT_EACH).await?;
            progress.step();
            anyhow::Ok(filler)
        };
        let fillers: Vec<_> =
            stream::iter(rooms).map(fill).buffer_unordered(ROOMS_FILLED_AT_ONCE).try_collect().await?;
        self.places.extend(fillers.iter().map(|filler| Place::new(filler.room.clone(), messages)));
        self.fillers.extend(fillers);
        Ok(())
    }

    /// Uses one room in every `stride`.
    async fn probe(&mut self, target: &mut Target, options: &Options, stride: usize) -> Result<Stage> {
        let (progress, rooms) = (Progress::new(options.timing.total_secs()), self.places.len());
        progress.say("waiting for the search index, then restarting");
        let mut start_ups = Vec::new();
        for _ in 0..options.timing.repeats {
            target.start_afresh().await?;
            start_ups.extend(target.hub.as_ref().map(|hub| hub.time_to_ready().as_secs_f64()));
        }
        let mut turns = (0..stride).cycle();
        let active = self.places.extract_if(.., |_| turns.next() == Some(0)).collect();
        let mut crowds = Crowd::deal(&self.endpoint, active, options.clients, MENU);
        let pace = Pace { in_flight: 1, per_sec: Some(options.rate.into()) };
        let load = async |duration| drive::run(&mut crowds, pace, duration).await;
        let requests = Meter::new("requests", TIMED, target, &progress).repeat(options.timing, load).await?;
        self.places.extend(crowds.into_iter().flat_map(|crowd| crowd.places));
        Ok(Stage {
            agents: rooms as u32 * ROOM_MEMBERS,
            events: rooms as u64 * (self.messages_in_each_room + u64::from(ROOM_MEMBERS)),
            start_up_secs: (!start_ups.is_empty()).then(|| Spread::of(start_ups)),
            requests,
        })
    }
}

/// Each figure's name, and its value at a tenth and at full size.
fn pairs(tenth: &Stage, full: &Stage) -> Vec<(String, f64, f64)> {
    let p99 = |stage: &Stage, op| Some(stage.requests.latency_millis.get(op)?.p99);
    let start_up = |stage: &Stage| Some(stage.start_up_secs.as_ref()?.median * 1000.0);
    let latencies = TIMED.iter().map(|op| (format!("{op} p99"), p99(tenth, op), p99(full, op)));
    let all = latencies.chain([("start-up".into(), start_up(tenth), start_up(full))]);
    all.filter_map(|(name, tenth, full)| Some((name, tenth?, full?))).collect()
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.check.violations + self.tenth.requests.mishaps.wrong + self.full.requests.mishaps.wrong > 0
    }

    fn charts(&self) -> Vec<Chart> {
        let bar = |stage: &Stage, millis| (format!("{} events", crate::chart::figure(stage.events as f64)), millis);
        let group = |(name, tenth, full)| (name, vec![bar(&self.full, full), bar(&self.tenth, tenth)]);
        vec![Chart::bars(
            "scale",
            "At ten times the size, ms",
            pairs(&self.tenth, &self.full).into_iter().map(group).collect(),
        )]
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Stage { agents, events, start_up_secs, requests } in [&self.tenth, &self.full] {
            writeln!(f, "{events} events and {agents} agents, {}", self.options.timing)?;
            requests.show(f, "requests/s")?;
            start_up_secs.iter().try_for_each(|secs| row(f, "start-up, s", secs))?;
            writeln!(f)?;
        }
        row(f, "ms", format_args!("  a tenth      full   ratio  target at most {MOST_RATIO}"))?;
        for (name, tenth, full) in pairs(&self.tenth, &self.full) {
            let ratio = full / tenth;
            row(f, &name, format_args!("{tenth:>9.2}{full:>10.2}{ratio:>8.2}  {}", met(ratio <= MOST_RATIO)))?;
        }
        row(f, "check", &self.check)
    }
}
