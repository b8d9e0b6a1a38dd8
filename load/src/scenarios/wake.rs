//! How soon a waiting agent is woken by a message that addresses it.

use std::{fmt, time::Instant};

use anyhow::{Result, ensure};
use clap::value_parser;
use plenum::wire::{Ack, CheckInbox, ListMembers, SendMessage, SetWake, Wake};
use serde::Serialize;
use tokio::task::JoinHandle;

use crate::{
    agents::{Agent, Room},
    hub::TargetOptions,
    report::{self, Progress, met, row},
    stats::{Latencies, Percentiles},
};

const MAX_P99_MILLIS: f64 = 10.0;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    target: TargetOptions,
    /// How many other agents of the same room wait meanwhile, each in a long poll
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(..=15_000))]
    others: u32,
    /// How many wakes to time
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(1..=100_000))]
    wakes: u32,
}

#[derive(Serialize)]
pub struct Report {
    others: u32,
    wakes: u32,
    /// From the start of the send, so the commit is included, until the addressee has its inbox.
    latency_millis: Percentiles,
}

type Waiting = JoinHandle<Result<(plenum::wire::Inbox, Instant), plenum::client::Error>>;

fn wait(agent: &Agent) -> Waiting {
    let client = agent.client.clone();
    tokio::spawn(async move { Ok((client.call(&CheckInbox::new().wait(300)).await?, Instant::now())) })
}

pub async fn run(options: Options) -> Result<Report> {
    let target = options.target.open().await?;
    let progress = Progress::new(options.wakes.into());
    progress.say("filling the room");
    let room = Room::fill(&target.client, 1, options.others + 2).await?.remove(0);
    let (sender, waiters) = (&room.members[0], &room.members[1..]);
    let mut waiting = Vec::new();
    for agent in waiters {
        agent.client.call(&SetWake::new(&room.name, Wake::Items)).await?;
        waiting.push(wait(agent));
    }
    until_all_wait(&room).await?;

    progress.say("waking");
    let mut latencies = Latencies::default();
    for turn in (0..waiters.len()).cycle().take(options.wakes as usize) {
        let agent = &waiters[turn];
        let began = Instant::now();
        let sent = sender.client.call(&SendMessage::new(&room.name, format!("@{} your turn", agent.name))).await?;
        let (inbox, woken) = (&mut waiting[turn]).await??;
        let seqs: Vec<_> = inbox.items.iter().map(|item| item.seq).collect();
        ensure!(Some(seqs) == sent.event.map(|event| vec![event.seq]), "{} was woken by something else", agent.name);
        latencies.record(woken - began);
        agent.client.call(&Ack::new().receipt(inbox.receipt)).await?;
        waiting[turn] = wait(agent);
        progress.step();
    }
    ensure!(!waiting.iter().any(JoinHandle::is_finished), "an agent that nobody addressed was woken");
    waiting.iter().for_each(JoinHandle::abort);
    Ok(Report { others: options.others, wakes: options.wakes, latency_millis: latencies.percentiles() })
}

async fn until_all_wait(room: &Room) -> Result<()> {
    for _ in 0..100 {
        let (mut connected, mut request) = (0, Some(ListMembers::new(&room.name).limit(500)));
        while let Some(this) = request {
            let page = room.members[0].client.call(&this).await?;
            connected += page.members.iter().filter(|member| member.connected).count();
            request = page.members.last().filter(|_| page.more).map(|last| this.after(&last.name));
        }
        if connected == room.members.len() - 1 {
            return Ok(());
        }
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    }
    anyhow::bail!("not every agent could wait; is the limit on open files (ulimit -n) too low?")
}

impl report::Report for Report {}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} mentions, with {} others waiting in the same room", self.wakes, self.others)?;
        row(f, "send to wake, ms", &self.latency_millis)?;
        row(f, "p99", format_args!("target under {MAX_P99_MILLIS}: {}", met(self.latency_millis.p99 < MAX_P99_MILLIS)))
    }
}
