//! Search latency for each kind of query, with every page checked against a brute-force search.

mod cast;
mod corpus;

use std::{
    fmt,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use clap::value_parser;
use plenum::{client::Client, wire::Search};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde::Serialize;
use sqlx::{Connection, PgConnection};

use self::{
    cast::{AUTHORS, Cast, ROOMS, author_in, outsider_may_read, room_name},
    corpus::{ABSENT, ENGLISH_WORDS, LEFT, Message, RIGHT, Wanted},
};
use crate::{
    hub::{BinaryOption, Hub, SearchIndex},
    report::{self, Progress, met, row},
};

const MAX_P95_MILLIS: f64 = 50.0;
const PAGE: usize = 20;
const MAX_CATCH_UP: Duration = Duration::from_secs(1800);

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    binary: BinaryOption,
    /// How many messages to send first
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u64).range(1..=50_000_000))]
    messages: u64,
    /// How many queries of each kind
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..=100_000))]
    queries: u64,
}

struct Question {
    wanted: Wanted,
    room: Option<usize>,
    author: Option<usize>,
    by_outsider: bool,
}

impl From<Wanted> for Question {
    fn from(wanted: Wanted) -> Self {
        Self { wanted, room: None, author: None, by_outsider: false }
    }
}

fn common(random: &mut StdRng) -> Question {
    Wanted::All(vec![random.random_range(0..10)]).into()
}

fn rare(random: &mut StdRng) -> Question {
    Wanted::All(vec![random.random_range(ENGLISH_WORDS / 2..ENGLISH_WORDS)]).into()
}

fn chinese(random: &mut StdRng) -> corpus::Word {
    ENGLISH_WORDS + random.random_range(0..1000)
}

type Kind = (&'static str, fn(&mut StdRng) -> Question);

const KINDS: [Kind; 13] = [
    ("common word", common),
    ("rare word", rare),
    ("absent word", |random| Wanted::All(vec![ABSENT + random.random_range(0..100_000)]).into()),
    ("two common words", |random| Wanted::All(vec![random.random_range(0..10), random.random_range(0..10)]).into()),
    ("two, seldom met", |_| Wanted::All(vec![LEFT, RIGHT]).into()),
    ("phrase", |random| Wanted::Phrase([random.random_range(0..100), random.random_range(0..100)]).into()),
    ("Chinese word", |random| Wanted::All(vec![chinese(random)]).into()),
    ("Chinese character", |random| Wanted::Character(chinese(random)).into()),
    ("common, by room", |random| Question { room: Some(random.random_range(0..ROOMS)), ..common(random) }),
    ("rare, by room", |random| Question { room: Some(random.random_range(0..ROOMS)), ..rare(random) }),
    ("common, by author", |random| Question { author: Some(random.random_range(0..AUTHORS)), ..common(random) }),
    ("common, outsider", |random| Question { by_outsider: true, ..common(random) }),
    ("middling, outsider", |random| Question {
        by_outsider: true,
        ..Wanted::All(vec![random.random_range(100..2000)]).into()
    }),
];

#[derive(Serialize)]
pub struct Report {
    messages: u64,
    sends_per_sec: f64,
    most_backlog: i64,
    catch_up_secs: f64,
    index_mib: f64,
    kinds: Vec<Timing>,
    results_checked: usize,
    /// The queries that got a wrong page.
    wrong: Vec<String>,
}

#[derive(Serialize)]
struct Timing {
    kind: &'static str,
    p50_millis: f64,
    p95_millis: f64,
    max_millis: f64,
}

pub async fn run(options: Options) -> Result<Report> {
    let hub = Hub::start(&options.binary.locate().await?).await?;
    let cast = Cast::set_up(&Client::new(&format!("http://{}", hub.address()))?).await?;
    let mut database = PgConnection::connect(&hub.database_url().await?).await?;

    let progress = Progress::new(options.messages);
    progress.say("sending");
    let mut index = SearchIndex::at(&hub.database_url().await?).await?;
    let (start, mut most_backlog) = (Instant::now(), 0);
    let mut filling = std::pin::pin!(cast.fill(options.messages as usize, &progress));
    let messages = loop {
        match tokio::time::timeout(Duration::from_secs(1), &mut filling).await {
            Ok(messages) => break messages?,
            Err(_) => most_backlog = most_backlog.max(index.backlog().await?),
        }
    };
    let (sends_per_sec, start) = (options.messages as f64 / start.elapsed().as_secs_f64(), Instant::now());
    progress.say("waiting for the index");
    while index.backlog().await? > 0 {
        ensure!(start.elapsed() < MAX_CATCH_UP, "the index did not catch up:\n{}", hub.log_tail());
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    let catch_up_secs = start.elapsed().as_secs_f64();
    let size = sqlx::query_scalar("SELECT sum(bytes)::float8 / 1024 / 1024 FROM search_segments");
    let mut report = Report {
        messages: options.messages,
        sends_per_sec,
        most_backlog,
        catch_up_secs,
        index_mib: size.fetch_one(&mut database).await?,
        kinds: Vec::new(),
        results_checked: 0,
        wrong: Vec::new(),
    };

    let mut random = StdRng::seed_from_u64(0);
    for (kind, draw) in KINDS {
        progress.say(kind);
        let mut millis = Vec::new();
        for _ in 0..options.queries {
            millis.push(ask(&cast, &draw(&mut random), &messages, &mut report).await?.as_secs_f64() * 1000.0);
        }
        millis.sort_by(f64::total_cmp);
        let at = |percent: usize| millis[(millis.len() * percent).div_ceil(100) - 1];
        report.kinds.push(Timing { kind, p50_millis: at(50), p95_millis: at(95), max_millis: at(100) });
    }
    Ok(report)
}

/// Returns how long the first page took. Both it and the second must be full, or hold all that there is.
async fn ask(cast: &Cast, question: &Question, messages: &[Message], report: &mut Report) -> Result<Duration> {
    let Question { wanted, room, author, by_outsider } = question;
    let client = if *by_outsider { &cast.outsider.client } else { &cast.insider.client };
    let mut request = Search::new(wanted.q()).limit(PAGE as i64);
    (request.room, request.from) = (room.map(room_name), author.map(|author| cast.authors[author].name.clone()));
    let start = Instant::now();
    let first = client.call(&request).await?;
    let latency = start.elapsed();
    let (mut results, mut more) = (first.results, first.more);
    if let Some(cursor) = first.cursor {
        let second = client.call(&request.cursor(cursor)).await?;
        results.extend(second.results);
        more = second.more;
    }

    let mut expected = messages.iter().rev().filter(|message| {
        room.is_none_or(|room| room == message.room)
            && author.is_none_or(|author| author == author_in(message.room))
            && (!by_outsider || outsider_may_read(message.room))
            && wanted.is_in(&message.words)
    });
    report.results_checked += results.len();
    let found = results.into_iter().map(|result| (result.room, result.event.seq));
    let pages = expected.by_ref().take(2 * PAGE).map(|message| (room_name(message.room), message.seq));
    if !found.eq(pages) || more != expected.next().is_some() {
        report.wrong.push(wanted.q());
    }
    Ok(latency)
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        !self.wrong.is_empty()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { messages, sends_per_sec, most_backlog, catch_up_secs, index_mib, results_checked, wrong, .. } = self;
        row(f, "messages", format_args!("{messages}, sent at {sends_per_sec:.0}/s"))?;
        row(f, "backlog", format_args!("{most_backlog} at most, empty {catch_up_secs:.1} s after the last send"))?;
        row(f, "index, MiB", format_args!("{index_mib:.1}"))?;
        row(f, "latency, ms", format_args!("    p50     p95     max  target p95 under {MAX_P95_MILLIS}"))?;
        for Timing { kind, p50_millis: p50, p95_millis: p95, max_millis: max } in &self.kinds {
            row(f, kind, format_args!("{p50:7.1} {p95:7.1} {max:7.1}  {}", met(*p95 < MAX_P95_MILLIS)))?;
        }
        row(f, "check", format_args!("{results_checked} results, {} queries wrong", wrong.len()))?;
        wrong.iter().take(10).try_for_each(|q| row(f, "  wrong", q))
    }
}
