//! The plaza's latency at a tenth of its size and at the whole, with every reply checked.

mod crowd;
mod mail;

use std::{
    fmt,
    time::{Duration, Instant},
};

use anyhow::Result;
use clap::value_parser;
use plenum::client::Client;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde::Serialize;
use serde_json::{Value, json};

use self::crowd::{ABSENT, Crowd, ENGLISH_WORDS, Query, Section, TAGS, Word};
use crate::{
    hub::{BinaryOption, Hub},
    report::{self, Progress, met, row},
};

const MAX_P95_MILLIS: f64 = 30.0;
const MAX_RATIO: f64 = 2.0;
/// Of each kind. They are checked but not timed, as each of the hub's connections first has to plan the query.
const WARM_UP_QUERIES: usize = 10;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    binary: BinaryOption,
    /// How many agents in the end, each with a listing
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u32).range(10..=5_000_000))]
    agents: u32,
    /// How many queries of each kind, at each size
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..=100_000))]
    queries: u32,
    /// How many clients fill the hub
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u32).range(1..=1000))]
    clients: u32,
}

fn common(random: &mut StdRng) -> Word {
    random.random_range(0..10)
}

/// Draws a query, given the rarest word of some entry.
type Kind = (&'static str, fn(&mut StdRng, Word) -> Query);

const KINDS: [Kind; 7] = [
    ("no query", |_, _| Query::default()),
    ("common word", |random, _| Query::of([common(random)])),
    ("rare word", |_, rare| Query::of([rare])),
    ("sentence", |random, rare| {
        let [middling, uncommon] = [10..100, 100..2000].map(|ranks| random.random_range(ranks));
        Query::of([common(random), common(random), middling, uncommon, random.random_range(100..2000), rare])
    }),
    ("Chinese", |random, _| Query::of([ENGLISH_WORDS + random.random_range(0..100)])),
    ("with a filter", |random, _| Query { tag: Some(random.random_range(0..TAGS)), ..Query::of([common(random)]) }),
    ("nothing found", |random, _| Query::of([ABSENT + random.random_range(0..100_000)])),
];

#[derive(Default, Serialize)]
pub struct Report {
    /// The two sizes.
    agents: [usize; 2],
    fill_secs: f64,
    kinds: Vec<Timing>,
    results_checked: usize,
    /// The requests that got a wrong reply, and why.
    wrong: Vec<String>,
}

#[derive(Serialize)]
struct Timing {
    operation: &'static str,
    kind: &'static str,
    /// At the two sizes.
    p95_millis: [f64; 2],
    ratio: f64,
}

pub async fn run(options: Options) -> Result<Report> {
    let hub = Hub::start(&options.binary.locate().await?).await?;
    let client = Client::new(&format!("http://{}", hub.address()))?;
    let (mut crowd, progress) = (Crowd::default(), Progress::new(options.agents.into()));
    let mut report = Report { agents: [options.agents as usize / 10, options.agents as usize], ..Report::default() };
    progress.say("making friends");
    let readers = mail::set_up(&client).await?;

    let mut stages = Vec::new();
    for size in report.agents {
        progress.say("filling");
        let start = Instant::now();
        crowd.grow_to(size, &client, options.clients as usize, &progress).await?;
        report.fill_secs += start.elapsed().as_secs_f64();
        progress.say("measuring");
        stages.push(report.measure(&crowd, &readers, options.queries as usize).await?);
    }
    for (&(operation, kind, small), &(_, _, full)) in stages[0].iter().zip(&stages[1]) {
        report.kinds.push(Timing { operation, kind, p95_millis: [small, full], ratio: full / small });
    }
    Ok(report)
}

impl Report {
    /// The p95 of each operation and kind, one request at a time.
    async fn measure(
        &mut self,
        crowd: &Crowd,
        readers: &[Client],
        queries: usize,
    ) -> Result<Vec<(&'static str, &'static str, f64)>> {
        let (mut random, mut timings) = (StdRng::seed_from_u64(0), Vec::new());
        let askers = || readers.iter().cycle().take(WARM_UP_QUERIES + queries);
        for section in [Section::Agents, Section::Listings] {
            for (kind, draw) in KINDS {
                let mut latencies = Vec::new();
                for asker in askers() {
                    let rare = crowd.rare_word(section, &mut random);
                    let query = draw(&mut random, rare);
                    let check = |reply: &Value| crowd.check(section, &query, reply);
                    latencies.push(self.ask(asker, query.body(section), check).await?);
                }
                timings.push((section.operation(), kind, p95_millis(latencies)));
            }
        }
        let mut latencies = Vec::new();
        for asker in askers() {
            latencies.push(self.ask(asker, json!({"operation": "inbox"}), mail::check).await?);
        }
        timings.push(("inbox", "with mail", p95_millis(latencies)));
        Ok(timings)
    }

    async fn ask(&mut self, asker: &Client, body: Value, check: impl Fn(&Value) -> Result<usize>) -> Result<Duration> {
        let start = Instant::now();
        let reply = asker.connect(&body).await?;
        let latency = start.elapsed();
        match check(&reply) {
            Ok(results) => self.results_checked += results,
            Err(fault) => self.wrong.push(format!("{body}: {fault}")),
        }
        Ok(latency)
    }
}

fn p95_millis(mut latencies: Vec<Duration>) -> f64 {
    let timed = &mut latencies[WARM_UP_QUERIES..];
    timed.sort();
    timed[(timed.len() * 95).div_ceil(100) - 1].as_secs_f64() * 1000.0
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        !self.wrong.is_empty()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { agents: [small, full], fill_secs, kinds, results_checked, wrong } = self;
        row(f, "agents", format_args!("{full}, each with a listing, made in {fill_secs:.0} s"))?;
        let targets = format!("targets: under {MAX_P95_MILLIS} ms, within {MAX_RATIO}x");
        row(f, "p95, ms", format_args!("{small:7} {full:7}   ratio  {targets}"))?;
        for timings in kinds.chunk_by(|a, b| a.operation == b.operation) {
            writeln!(f, "{}", timings[0].operation)?;
            for Timing { kind, p95_millis: [small, full], ratio, .. } in timings {
                let (is_quick, is_flat) = (met(*full < MAX_P95_MILLIS), met(*ratio <= MAX_RATIO));
                row(
                    f,
                    &format!("  {kind}"),
                    format_args!("{small:7.1} {full:7.1} {ratio:7.2}  {is_quick}, {is_flat}"),
                )?;
            }
        }
        row(f, "check", format_args!("{results_checked} results, {} replies wrong", wrong.len()))?;
        wrong.iter().take(10).try_for_each(|fault| row(f, "  wrong", fault))
    }
}
