//! One speaker, and many members of its room listening on sockets.

use std::{fmt, sync::Arc, time::Duration};

use anyhow::Result;
use clap::value_parser;
use plenum::client::Client;
use serde::Serialize;

use crate::{
    agents::{Agent, Room},
    audience::{Audience, open_all},
    chart::Chart,
    check::Verdict,
    door::{Door, Endpoint},
    drive::{Op, Tally},
    hub::{Target, TargetOptions},
    journal,
    meter::{Figures, Meter, Timing},
    report::{self, Progress, row},
    sender::Sender,
};

#[derive(clap::Args, Serialize)]
pub struct Options {
    #[command(flatten)]
    #[serde(skip)]
    target: TargetOptions,
    #[command(flatten)]
    #[serde(flatten)]
    size: Size,
    #[command(flatten)]
    #[serde(flatten)]
    timing: Timing,
}

#[derive(Clone, Copy, clap::Args, Serialize)]
pub struct Size {
    /// Listeners in the fan-out, each with its own socket
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = value_parser!(u32).range(1..20_000))]
    pub sockets: u32,
    /// Messages sent at once in the fan-out; the next go when every socket has these
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = value_parser!(u32).range(1..=1000))]
    pub burst: u32,
}

pub struct Fanout {
    audience: Audience,
    speaker: Sender,
    burst: u32,
}

impl Fanout {
    pub async fn gather(hub: &Client, Size { sockets, burst }: Size) -> Result<Self> {
        let endpoint = Endpoint::new(hub.address())?;
        let room = Arc::new(Room::fill(hub, 1, sockets + 1).await?.remove(0));
        let open = async |agent: &Agent| Ok((endpoint.socket(&agent.token).await?, &*room));
        let audience = Audience::subscribe(open_all(room.members[1..].iter().map(open)).await?).await?;
        Ok(Self { audience, speaker: Sender::new(&endpoint, room, 0, Door::Ws, false), burst })
    }

    pub async fn run(&mut self, duration: Duration) -> Result<Tally> {
        self.audience.broadcast(&mut self.speaker, self.burst, duration).await
    }

    pub async fn check(&self) -> Result<Verdict> {
        journal::check([(&*self.speaker.room, &self.speaker.journal)]).await
    }
}

#[derive(Serialize)]
pub struct Report {
    options: Options,
    deliveries: Figures,
    check: Verdict,
}

pub async fn run(options: Options) -> Result<Report> {
    let target = options.target.open().await?;
    measure(options, &target).await.map_err(|error| target.explain(error))
}

async fn measure(options: Options, target: &Target) -> Result<Report> {
    let progress = Progress::new(options.timing.total_secs());
    progress.say("filling the room");
    let mut fanout = Fanout::gather(&target.client, options.size).await?;
    let meter = Meter::new("fan-out", &[Op::Delivery], target, &progress);
    let deliveries = meter.repeat(options.timing, async |duration| fanout.run(duration).await).await?;
    progress.say("checking the log");
    Ok(Report { options, deliveries, check: fanout.check().await? })
}

impl report::Report for Report {
    fn log_is_wrong(&self) -> bool {
        self.check.violations + self.deliveries.mishaps.wrong > 0
    }

    fn charts(&self) -> Vec<Chart> {
        vec![self.deliveries.latency_chart("fanout", &format!("Fan-out to {} sockets", self.options.size.sockets))]
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Options { size: Size { sockets, burst }, timing, .. } = self.options;
        writeln!(f, "{sockets} sockets in one room, bursts of {burst}, {timing}\n")?;
        self.deliveries.show(f, "deliveries/s")?;
        row(f, "check", &self.check)
    }
}
