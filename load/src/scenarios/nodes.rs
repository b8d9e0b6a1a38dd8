//! Two hubs on one Postgres, beside one hub on a Postgres of the same kind.

use std::{fmt, path::Path, sync::Arc};

use anyhow::{Context, Result};
use clap::value_parser;
use futures_util::future::try_join_all;
use plenum::client::Client;
use serde::Serialize;

use crate::{
    agents::Room,
    chart::Chart,
    check::Verdict,
    door::{Door, Endpoint},
    drive::{self, Mishaps, Op, Pace, Tally},
    hub::{BinaryOption, Hub, Postgres, SearchIndex},
    journal,
    meter::Timing,
    report::{self, Progress, row},
    sender::Sender,
    stats::{Percentiles, Spread},
};

const DECISIONS: &[Op] = &[Op::Send, Op::Hold];

#[derive(clap::Args, Serialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    binary: BinaryOption,
    /// Agents, each with its own connection, dealt evenly to the nodes
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u32).range(2..=10_000))]
    clients: u32,
    /// How the sends reach the hubs
    #[arg(long, default_value = "http")]
    door: Door,
    #[command(flatten)]
    #[serde(flatten)]
    timing: Timing,
}

#[derive(Serialize)]
pub struct Report {
    options: Options,
    a_room_each: Pair,
    one_room: Pair,
    check: Verdict,
}

#[derive(Serialize)]
struct Pair {
    one_node: Figures,
    two_nodes: Figures,
    ratio: f64,
}

#[derive(Serialize)]
struct Figures {
    per_sec: Spread,
    latency_millis: Percentiles,
    #[serde(flatten)]
    mishaps: Mishaps,
    nodes: Vec<Share>,
}

#[derive(Serialize)]
struct Share {
    decisions: u64,
    commits: u64,
    latency_millis: Option<Percentiles>,
}

struct Deployment {
    // Before `postgres`, to be dropped first.
    hubs: Vec<Hub>,
    postgres: Postgres,
}

impl Deployment {
    async fn start(binary: &Path, nodes: usize) -> Result<Self> {
        let postgres = Postgres::create(binary).await?;
        Ok(Self { hubs: try_join_all((0..nodes).map(|_| Hub::start_on(binary, postgres.url()))).await?, postgres })
    }
}

/// One load on one deployment. Both lists have an entry for each node.
struct Side {
    senders: Vec<Vec<Sender>>,
    tallies: Vec<Tally>,
    rates: Vec<f64>,
}

impl Side {
    async fn gather(deployment: &Deployment, rooms: u32, options: &Options) -> Result<Self> {
        let addresses = Vec::from_iter(deployment.hubs.iter().map(|hub| format!("http://{}", hub.address())));
        let rooms = Room::fill(&Client::new(&addresses[0])?, rooms, options.clients).await?.into_iter().map(Arc::new);
        let members = rooms.flat_map(|room| (0..room.members.len()).map(move |member| (room.clone(), member)));
        let (mut senders, tallies): (Vec<Vec<_>>, _) = addresses.iter().map(|_| Default::default()).unzip();
        for ((room, member), node) in members.zip((0..addresses.len()).cycle()) {
            senders[node].push(Sender::new(&Endpoint::new(&addresses[node])?, room, member, options.door, false));
        }
        Ok(Self { senders, tallies, rates: Vec::new() })
    }

    fn note(&mut self, round: Vec<Tally>) {
        self.rates.push(round.iter().map(|tally| tally.per_sec(DECISIONS)).sum());
        self.tallies.iter_mut().zip(round).for_each(|(total, tally)| total.absorb(tally));
    }

    async fn finish(self, check: &mut Verdict) -> Result<Figures> {
        let journals = self.senders.iter().flatten().map(|sender| (&*sender.room, &sender.journal));
        check.absorb(journal::check(journals).await?);
        let share = |tally: &Tally| Share {
            decisions: tally.count(DECISIONS),
            commits: tally.count(&[Op::Send]),
            latency_millis: tally.latency(DECISIONS),
        };
        let (nodes, mut all) = (self.tallies.iter().map(share).collect(), Tally::default());
        self.tallies.into_iter().for_each(|tally| all.absorb(tally));
        let latency_millis = all.latency(DECISIONS).with_context(|| format!("nothing was done: {}", all.mishaps))?;
        Ok(Figures { per_sec: Spread::of(self.rates), latency_millis, mishaps: all.mishaps, nodes })
    }
}

pub async fn run(options: Options) -> Result<Report> {
    let binary = options.binary.locate().await?;
    let progress = Progress::new(4 * options.timing.total_secs());
    progress.say("setting up");
    let clusters = [Deployment::start(&binary, 1).await?, Deployment::start(&binary, 2).await?];
    let mut check = Verdict::default();
    let a_room_each = measure(&clusters, options.clients, &options, &progress, &mut check).await?;
    let one_room = measure(&clusters, 1, &options, &progress, &mut check).await?;
    Ok(Report { options, a_room_each, one_room, check })
}

/// On each deployment by turns, while the other is idle.
async fn measure(
    clusters: &[Deployment; 2],
    rooms: u32,
    options: &Options,
    progress: &Progress,
    check: &mut Verdict,
) -> Result<Pair> {
    let mut sides =
        [Side::gather(&clusters[0], rooms, options).await?, Side::gather(&clusters[1], rooms, options).await?];
    for round in options.timing.rounds() {
        for side in &mut sides {
            for deployment in clusters {
                SearchIndex::at(&deployment.postgres.url()).await?.catch_up().await?;
            }
            let stage = format!("rooms: {rooms}, nodes: {}", side.senders.len());
            let loads = side.senders.iter_mut().map(|senders| drive::run(senders, Pace::ONE_AT_A_TIME, round.duration));
            let tallies = progress.during(&stage, round.duration, try_join_all(loads)).await?;
            if !round.is_warm_up() {
                side.note(tallies);
            }
        }
    }
    progress.say("checking the log");
    let [one_node, two_nodes] = sides;
    let (one_node, two_nodes) = (one_node.finish(check).await?, two_nodes.finish(check).await?);
    Ok(Pair { ratio: two_nodes.per_sec.median / one_node.per_sec.median, one_node, two_nodes })
}

impl Report {
    fn pairs(&self) -> [(&str, &Pair); 2] {
        [("a room each", &self.a_room_each), ("one room", &self.one_room)]
    }
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.check.violations > 0
    }

    fn charts(&self) -> Vec<Chart> {
        let groups = self.pairs().map(|(label, pair)| {
            let bars = [("one node", &pair.one_node), ("two nodes", &pair.two_nodes)];
            (label.to_owned(), bars.map(|(label, figures)| (label.to_owned(), figures.per_sec.median)).into())
        });
        vec![Chart::bars("nodes", "Decisions a second", groups.into())]
    }
}

impl Figures {
    fn show(&self, f: &mut fmt::Formatter, label: &str) -> fmt::Result {
        row(f, label, format_args!("{:.0} decisions/s", self.per_sec))?;
        row(f, "  latency, ms", &self.latency_millis)?;
        row(f, "  not done", &self.mishaps)?;
        let percent =
            |node: &Share, of: fn(&Share) -> u64| 100 * of(node) / self.nodes.iter().map(of).sum::<u64>().max(1);
        for (number, node) in self.nodes.iter().enumerate().filter(|_| self.nodes.len() > 1) {
            let (decisions, commits) = (percent(node, |node| node.decisions), percent(node, |node| node.commits));
            let latency = node.latency_millis.as_ref().map_or("none".into(), Percentiles::to_string);
            let share = format_args!("{decisions}% of decisions, {commits}% of commits; ms: {latency}");
            row(f, &format!("  node {number}"), share)?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Options { clients, door, timing, .. } = self.options;
        writeln!(f, "{clients} agents over {door}, {timing}\n")?;
        for (label, pair) in self.pairs() {
            writeln!(f, "In {label}")?;
            pair.one_node.show(f, "one node")?;
            pair.two_nodes.show(f, "two nodes")?;
            row(f, "ratio", format_args!("{:.2}\n", pair.ratio))?;
        }
        row(f, "check", &self.check)
    }
}
