//! The memory that an agent takes while it is connected and nothing happens.

use std::{fmt, sync::Arc, time::Duration};

use anyhow::Result;
use clap::value_parser;
use serde::Serialize;

use crate::{
    agents::{Agent, Room},
    audience::{Audience, open_all},
    chart::Chart,
    check::Verdict,
    door::{Door, Endpoint},
    drive::{self, Mishaps, Op},
    hub::{Target, TargetOptions},
    journal,
    report::{self, Progress, met, row},
    sender::Sender,
    usage::Footprint,
};

const MAX_KIB: f64 = 16.0;
const ROOM_MEMBERS: u32 = 50;

#[derive(clap::Args, Serialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    target: TargetOptions,
    /// Agents, each with its own socket
    #[arg(long, value_name = "N", default_value_t = 15_000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    agents: u32,
    /// How long the hub is left alone before each reading of its memory
    #[arg(long = "settle", value_name = "SECS", default_value_t = 5, value_parser = value_parser!(u64).range(..=3600))]
    settle_secs: u64,
}

#[derive(Serialize)]
pub struct Report {
    options: Options,
    /// None where /proc does not show the hub.
    memory: Option<Growth>,
    /// Of one message in each room, sent at the end to show that every socket was alive.
    delivered: u64,
    #[serde(flatten)]
    mishaps: Mishaps,
    check: Verdict,
}

#[derive(Serialize)]
struct Growth {
    pss_mib_before: Footprint,
    pss_mib_connected: Footprint,
    pss_mib_subscribed: Footprint,
    kib_each_connected: f64,
    kib_each_subscribed: f64,
}

pub async fn run(options: Options) -> Result<Report> {
    let mut target = options.target.open().await?;
    measure(options, &mut target).await.map_err(|error| target.explain(error))
}

async fn measure(options: Options, target: &mut Target) -> Result<Report> {
    let endpoint = &Endpoint::new(target.client.address())?;
    let progress = Progress::new(3 * options.settle_secs);
    progress.say("registering");
    let rooms = Room::fill(&target.client, options.agents.div_ceil(ROOM_MEMBERS), options.agents).await?;
    let rooms: Vec<_> = rooms.into_iter().map(Arc::new).collect();
    // Else the sockets would fill memory that the set-up has freed, and seem to take less.
    target.start_afresh().await?;
    let settled = async || {
        let pause = Duration::from_secs(options.settle_secs);
        progress.during("settling", pause, tokio::time::sleep(pause)).await;
        Footprint::of(target.pid())
    };
    let before = settled().await;

    progress.say("connecting");
    let members = rooms.iter().flat_map(|room| room.members.iter().map(move |agent| (agent, &**room)));
    let open = async |(agent, room): (&Agent, _)| Ok((endpoint.socket(&agent.token).await?, room));
    let sockets = open_all(members.map(open)).await?;
    let connected = settled().await;
    progress.say("subscribing");
    let audience = Audience::subscribe(sockets).await?;
    let subscribed = settled().await;

    progress.say("checking the sockets and the log");
    let speaker = |room: &Arc<Room>| Sender::new(endpoint, room.clone(), 0, Door::Http, false);
    let mut speakers: Vec<_> = rooms.iter().map(speaker).collect();
    for speaker in &mut speakers {
        let mut link = drive::connect(speaker).await?;
        drive::burst(speaker, &mut link, 1, 1).await?;
    }
    let heard = audience.receive(options.agents.into()).await?;
    let check = journal::check(speakers.iter().map(|speaker| (&*speaker.room, &speaker.journal))).await?;

    let memory = before.zip(connected).zip(subscribed).map(|((before, connected), subscribed)| {
        let kib_each = |now: Footprint| (now.hub - before.hub) * 1024.0 / f64::from(options.agents);
        Growth {
            pss_mib_before: before,
            pss_mib_connected: connected,
            pss_mib_subscribed: subscribed,
            kib_each_connected: kib_each(connected),
            kib_each_subscribed: kib_each(subscribed),
        }
    });
    Ok(Report { options, memory, delivered: heard.count(&[Op::Delivery]), mishaps: heard.mishaps, check })
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.check.violations + self.mishaps.wrong > 0
    }

    fn charts(&self) -> Vec<Chart> {
        let chart = |memory: &Growth| {
            let bars = [("connected", memory.kib_each_connected), ("and subscribed", memory.kib_each_subscribed)];
            let bars = bars.map(|(label, kib)| (label.to_owned(), kib.max(0.0))).into();
            Chart::bars(
                "idle",
                "Memory for each idle agent, KiB",
                vec![(format!("{} agents", self.options.agents), bars)],
            )
        };
        self.memory.iter().map(chart).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} idle agents, in rooms of up to {ROOM_MEMBERS}\n", self.options.agents)?;
        if let Some(memory) = &self.memory {
            let (kib, verdict) = (memory.kib_each_connected, met(memory.kib_each_connected <= MAX_KIB));
            row(f, "KiB for each", format_args!("{kib:.1}  target at most {MAX_KIB}: {verdict}"))?;
            row(f, "  and subscribed", format_args!("{:.1}", memory.kib_each_subscribed))?;
            row(f, "PSS before, MiB", memory.pss_mib_before)?;
            row(f, "  connected", memory.pss_mib_connected)?;
            row(f, "  and subscribed", memory.pss_mib_subscribed)?;
        } else {
            row(f, "memory", "unknown: it needs Linux, and with --url also --hub-pid")?;
        }
        row(f, "sockets alive", format_args!("{}; {}", self.delivered, self.mishaps))?;
        row(f, "check", &self.check)
    }
}
