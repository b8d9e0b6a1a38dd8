//! Latency and start-up on a large hub, by turns with a hub of a tenth of its size.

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
    hub::{BinaryOption, Target},
    journal,
    meter::{Figures, Meter, Timing},
    report::{self, Progress, met, row},
    sender::Sender,
    stats::Spread,
};

const MAX_RATIO: f64 = 1.5;
const GROWTH: u32 = 10;
const MENU: Menu = &[(Deed::Send, 4), (Deed::Mention, 1), (Deed::Read, 5), (Deed::Poll, 5), (Deed::Hold, 5)];
const TIMED: &[Op] = &[Op::Send, Op::Read, Op::Inbox, Op::Hold];
const ROOMS_FILLED_AT_ONCE: usize = 16;
const IN_FLIGHT_EACH: usize = 128;

#[derive(clap::Args, Serialize)]
#[command(mut_arg("warm_up_secs", |warm_up| warm_up.default_value("10")))]
#[command(mut_arg("duration_secs", |duration| duration.default_value("2")))]
#[command(mut_arg("repeats", |repeats| repeats.default_value("20")))]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    binary: BinaryOption,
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
    start_up_secs: Spread,
    requests: Figures,
}

/// A hub of one size.
struct Side {
    target: Target,
    agents: u32,
    events: u64,
    fillers: Vec<Sender>,
    crowds: Vec<Crowd>,
    start_ups: Vec<f64>,
}

pub async fn run(options: Options) -> Result<Report> {
    let Options { agents, events, .. } = options;
    ensure!(agents.is_multiple_of(ROOM_MEMBERS * GROWTH), "--agents must be a multiple of {}", ROOM_MEMBERS * GROWTH);
    ensure!(events >= 2 * u64::from(agents), "each agent's joining is an event: give --events at least twice --agents");
    // The large one first, so that the disk has time to recover from its filling.
    let full = Side::start(&options, 1).await?;
    let mut sides = [Side::start(&options, GROWTH).await?, full];
    let progress = Progress::new(2 * options.timing.total_secs());
    progress.say("waiting for the search index, then restarting");
    for _ in 0..options.timing.repeats {
        for side in &mut sides {
            side.target.start_afresh().await.map_err(|error| side.target.explain(error))?;
            side.start_ups.extend(side.target.hub.as_ref().map(|hub| hub.time_to_ready().as_secs_f64()));
        }
    }
    let [at_a_tenth, at_full] = probe(&mut sides, &options, &progress).await?;

    progress.say("checking the log");
    let ([tenth, full], mut check) = (sides, Verdict::default());
    let (tenth, full) = (tenth.finish(at_a_tenth, &mut check).await?, full.finish(at_full, &mut check).await?);
    let ratios = pairs(&tenth, &full).into_iter().map(|(name, tenth, full)| (name, full / tenth)).collect();
    Ok(Report { options, tenth, full, ratios, check })
}

/// By short turns, as a machine's speed can drift by more than the target in the time that filling takes.
async fn probe(sides: &mut [Side; 2], options: &Options, progress: &Progress) -> Result<[Figures; 2]> {
    let [tenth, full] = [("a tenth", &sides[0]), ("full size", &sides[1])];
    let mut meters = [tenth, full].map(|(label, side)| Meter::new(label, TIMED, &side.target, progress));
    let pace = Pace { in_flight: 1, per_sec: Some(options.rate.into()) };
    for round in options.timing.rounds() {
        for (side, meter) in sides.iter_mut().zip(&mut meters) {
            let load = drive::run(&mut side.crowds, pace, round.duration);
            meter.measure(&round, load).await.map_err(|error| side.target.explain(error))?;
        }
    }
    let [tenth, full] = meters;
    Ok([tenth.finish()?, full.finish()?])
}

impl Side {
    /// With the full number of rooms divided by `shrinkage`.
    async fn start(options: &Options, shrinkage: u32) -> Result<Self> {
        let target = Target::start(&options.binary).await?;
        let endpoint = Endpoint::new(target.client.address())?;
        let all_rooms = options.agents / ROOM_MEMBERS;
        let (rooms, events_each) = (all_rooms / shrinkage, options.events / u64::from(all_rooms));
        let messages = events_each - u64::from(ROOM_MEMBERS);
        let fillers = fill(&target, &endpoint, rooms, messages).await.map_err(|error| target.explain(error))?;
        let stride = if options.all_active { 1 } else { (GROWTH / shrinkage) as usize };
        let active = fillers.iter().step_by(stride).map(|filler| Place::new(filler.room.clone(), messages)).collect();
        let crowds = Crowd::deal(&endpoint, active, options.clients, MENU);
        let (agents, events) = (rooms * ROOM_MEMBERS, u64::from(rooms) * events_each);
        Ok(Self { target, agents, events, fillers, crowds, start_ups: Vec::new() })
    }

    async fn finish(self, requests: Figures, check: &mut Verdict) -> Result<Stage> {
        let filled = self.fillers.iter().map(|filler| (&*filler.room, &filler.journal));
        check.absorb(journal::check(filled.chain(Crowd::journals(&self.crowds))).await?);
        Ok(Stage { agents: self.agents, events: self.events, start_up_secs: Spread::of(self.start_ups), requests })
    }
}

async fn fill(target: &Target, endpoint: &Endpoint, rooms: u32, messages_each: u64) -> Result<Vec<Sender>> {
    let progress = Progress::new(rooms.into());
    progress.say("registering");
    let rooms = Room::fill(&target.client, rooms, rooms * ROOM_MEMBERS).await?;
    progress.say("filling the rooms");
    let fill_one = async |room| {
        let mut filler = Sender::new(endpoint, Arc::new(room), 0, Door::Ws, false);
        let mut link = drive::connect(&mut filler).await?;
        drive::burst(&mut filler, &mut link, messages_each, IN_FLIGHT_EACH).await?;
        progress.step();
        anyhow::Ok(filler)
    };
    stream::iter(rooms).map(fill_one).buffer_unordered(ROOMS_FILLED_AT_ONCE).try_collect().await
}

/// Each figure's name, and its value at a tenth and at full size.
fn pairs(tenth: &Stage, full: &Stage) -> Vec<(String, f64, f64)> {
    let p99 = |stage: &Stage, op| Some(stage.requests.latency_millis.get(op)?.p99);
    let start_up = |stage: &Stage| Some(stage.start_up_secs.median * 1000.0);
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
            row(f, "start-up, s", start_up_secs)?;
            writeln!(f)?;
        }
        row(f, "ms", format_args!("  a tenth      full   ratio  target at most {MAX_RATIO}"))?;
        for (name, tenth, full) in pairs(&self.tenth, &self.full) {
            let ratio = full / tenth;
            row(f, &name, format_args!("{tenth:>9.2}{full:>10.2}{ratio:>8.2}  {}", met(ratio <= MAX_RATIO)))?;
        }
        row(f, "check", &self.check)
    }
}
