//! What waiting asks cost, and how soon a crowd of deadlines is met.

use std::{collections::HashMap, fmt, time::Duration};

use anyhow::{Result, ensure};
use clap::value_parser;
use futures_util::{StreamExt, TryStreamExt, future::try_join_all, stream};
use plenum::{
    client::Client,
    wire::{AskFilter, CheckInbox, EventKind, ItemKind, ListAsks, PostAsk, SendStatus, Time},
};
use serde::Serialize;

use crate::{
    agents::Room,
    hub::{Target, TargetOptions},
    report::{self, Progress, met, row},
    usage::Footprint,
};

const MAX_RETURN_SECS: f64 = 3.0;
const ROOMS_AT_ONCE: usize = 32;
const ASKS_AT_ONCE: usize = 100;
/// Time for a restart between the last ask and the first deadline.
const RESTART_MILLIS: i64 = 5000;
const PATIENCE_MILLIS: i64 = 120_000;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    target: TargetOptions,
    /// How many rooms the asks are spread over
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=100_000))]
    rooms: u32,
    /// How many asks stay open
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u32).range(..=10_000_000))]
    open: u32,
    /// How many more fall due within one second
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    due: u32,
}

#[derive(Serialize)]
pub struct Report {
    rooms: u32,
    open: u32,
    due: u32,
    /// Of the hub alone, after a restart if it was started for the run. None where /proc does not show it.
    pss_mib_without_asks: Option<f64>,
    pss_mib_with_asks: Option<f64>,
    /// From the first deadline until none is owed.
    all_returned_secs: f64,
    /// From an ask's deadline to the time on its `expire` event.
    most_late_secs: f64,
    /// Those with one `expire` event, not before the deadline, and one ball in the asker's inbox.
    returned_once: u32,
}

pub async fn run(options: Options) -> Result<Report> {
    let mut target = options.target.open().await?;
    let client = target.client.clone();
    let progress = Progress::new(5);
    progress.say("making rooms");
    let rooms = Room::fill(&client, options.rooms, options.rooms * 2).await?;
    let pss_mib_without_asks = memory_at_rest(&mut target).await?;
    progress.step();

    progress.say("asking");
    let asking_began = Time::now().unix_millis();
    ask_all(&rooms, options.open, |room, _| PostAsk::new(&room.name, "Who can take this?", "30 days")).await?;
    let millis_per_ask = (Time::now().unix_millis() - asking_began) as f64 / f64::from(options.open.max(1));
    let pss_mib_with_asks = memory_at_rest(&mut target).await?;
    progress.step();

    progress.say("asking with one deadline");
    let asking_millis =
        (f64::from(options.due) * millis_per_ask.clamp(0.2, 2.0) * 2.0) as i64 + 2 * i64::from(options.rooms);
    let first_deadline = Time::now().unix_millis() + asking_millis + RESTART_MILLIS;
    ask_all(&rooms, options.due, |room, number| {
        let deadline = Time::from_unix_millis(first_deadline + i64::from(number) * 1000 / i64::from(options.due));
        PostAsk::new(&room.name, "Is it done?", deadline.to_string()).to([room.members[1].name.clone()])
    })
    .await?;
    // The hard case: no room is loaded when the deadlines come.
    if let Some(hub) = &mut target.hub {
        hub.restart().await?;
    }
    let millis_left = first_deadline - Time::now().unix_millis();
    ensure!(millis_left > 0, "the set-up ran past the first deadline; is the machine busy?");
    progress.step();

    progress.say("waiting for the deadlines");
    tokio::time::sleep(Duration::from_millis(millis_left as u64 + 1000)).await;
    match target.hub {
        Some(_) => until_none_owed(&client, ListAsks::new(), first_deadline).await?,
        // Others may owe something there.
        None => {
            for room in &rooms {
                until_none_owed(&client, ListAsks::new().room(&room.name), first_deadline).await?;
            }
        }
    }
    let all_returned_secs = (Time::now().unix_millis() - first_deadline) as f64 / 1000.0;
    progress.step();

    progress.say("checking the logs");
    let checks: Vec<(u32, i64)> = stream::iter(&rooms).map(check).buffer_unordered(8).try_collect().await?;
    Ok(Report {
        rooms: options.rooms,
        open: options.open,
        due: options.due,
        pss_mib_without_asks,
        pss_mib_with_asks,
        all_returned_secs,
        most_late_secs: checks.iter().map(|(_, late_millis)| *late_millis).max().unwrap_or(0) as f64 / 1000.0,
        returned_once: checks.iter().map(|(once, _)| once).sum(),
    })
}

async fn until_none_owed(client: &Client, asks: ListAsks, first_deadline: i64) -> Result<()> {
    let owed = asks.state(AskFilter::Owed).limit(1);
    while !client.call(&owed).await?.asks.is_empty() {
        ensure!(Time::now().unix_millis() < first_deadline + PATIENCE_MILLIS, "some asks never expired");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    Ok(())
}

async fn memory_at_rest(target: &mut Target) -> Result<Option<f64>> {
    if target.pid().is_none() {
        return Ok(None);
    }
    // The search indexer's working memory is no cost of an ask, so it gets to finish first.
    target.start_afresh().await?;
    tokio::time::sleep(Duration::from_secs(2)).await;
    Ok(Footprint::of(target.pid()).map(|memory| memory.hub))
}

/// Deals `count` asks round the rooms, each made by the room's first member.
async fn ask_all(rooms: &[Room], count: u32, request: impl Fn(&Room, u32) -> PostAsk) -> Result<()> {
    let in_room = async |(first, room): (u32, &Room)| {
        let (socket, _) = room.members[0].client.socket().await?;
        let requests: Vec<_> = (first..count).step_by(rooms.len()).map(|number| request(room, number)).collect();
        for some in requests.chunks(ASKS_AT_ONCE) {
            let replies = try_join_all(some.iter().map(|request| socket.call(request))).await?;
            ensure!(replies.iter().all(|sent| sent.status == SendStatus::Committed), "an ask was held");
        }
        Ok(())
    };
    stream::iter((0..count).zip(rooms)).map(in_room).buffer_unordered(ROOMS_AT_ONCE).try_collect().await
}

/// How many of the room's asks were returned exactly once, and the longest delay.
async fn check(room: &Room) -> Result<(u32, i64)> {
    let log = room.log().await?;
    let deadlines: HashMap<_, _> =
        log.iter().filter_map(|event| Some((event.asks.first()?, event.deadline?))).collect();
    let mut delays: HashMap<_, Vec<i64>> = HashMap::new();
    for event in log.iter().filter(|event| event.kind == EventKind::Expire) {
        let deadline = event.ask.as_ref().and_then(|ask| deadlines.get(ask)).map_or(i64::MAX, |at| at.unix_millis());
        delays.entry(&event.ask).or_default().push(event.at.unix_millis() - deadline);
    }
    let once = delays.values().filter(|delays| matches!(delays[..], [delay] if delay >= 0)).count() as i64;
    // The inbox counts up to 10,000 past its offset.
    let skipped = (once - 1).max(0);
    let inbox = room.members[0].client.call(&CheckInbox::new().kind(ItemKind::Ball).offset(skipped).limit(1)).await?;
    Ok((if inbox.totals.items == once { once as u32 } else { 0 }, delays.into_values().flatten().max().unwrap_or(0)))
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.returned_once != self.due
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} asks open and {} falling due in one second, in {} rooms", self.open, self.due, self.rooms)?;
        if let Some((without, with)) = self.pss_mib_without_asks.zip(self.pss_mib_with_asks) {
            row(f, "hub's PSS, MiB", format_args!("{without:.1} without the open asks, {with:.1} with them"))?;
        }
        let (secs, verdict) = (self.all_returned_secs, met(self.all_returned_secs <= MAX_RETURN_SECS));
        row(
            f,
            "all returned, s",
            format_args!("{secs:.2} after the first deadline  target {MAX_RETURN_SECS}: {verdict}"),
        )?;
        row(f, "latest expiry, s", format_args!("{:.2} after its own deadline", self.most_late_secs))?;
        row(f, "returned once", format_args!("{} of {}", self.returned_once, self.due))
    }
}
