//! The end of a run: the clients finish, and the final state is read from every node.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use nix::sys::signal::Signal;
use plenum::{
    client::Client,
    wire::{AskFilter, ListAsks, Read},
};
use tokio::{task::JoinSet, time::timeout};

use super::{
    check::{Findings, Violation},
    deployment::{Deployment, RECOVERY_PATIENCE},
    history::Seq,
    roles::Cast,
    text,
    world::{Phase, Place, World},
};
use crate::agents::call;

/// For asks to expire, and then for pollers and subscribers to get the rest. The checker names what is missing.
const PATIENCE: Duration = Duration::from_secs(20);

pub async fn settle(deployment: &mut Deployment, world: &World, mut cast: Cast, findings: &mut Findings) -> Result<()> {
    world.phase.set(Phase::Finishing);
    let stuck = join(&mut cast.workers, RECOVERY_PATIENCE).await?;
    if stuck > 0 {
        let what = format_args!("{stuck} clients were still retrying {RECOVERY_PATIENCE:?} after the last fault");
        findings.report(Violation::NoRecovery, what);
    }
    let nodes = (0..deployment.hubs.len()).map(|node| deployment.client(node)).collect::<Result<Vec<_>>>()?;
    let deadline = Instant::now() + PATIENCE;
    try_join_all(world.places.iter().map(|place| await_last_event(place, &nodes, deadline))).await?;
    world.phase.set(Phase::Draining);
    join(&mut cast.followers, PATIENCE).await?;

    for node in &nodes {
        read_logs(world, node).await?;
    }
    // A node may still have in memory what Postgres has lost.
    deployment.hubs[0].signal(Signal::SIGKILL);
    deployment.hubs[0].start_again().await?;
    read_logs(world, &deployment.client(0)?).await
}

/// Gives the number that had to be stopped.
async fn join(clients: &mut JoinSet<()>, patience: Duration) -> Result<usize> {
    let all = async {
        while clients.join_next().await.transpose().context("a client failed")?.is_some() {}
        anyhow::Ok(())
    };
    timeout(patience, all).await.unwrap_or(Ok(()))?;
    let stuck = clients.len();
    clients.shutdown().await;
    Ok(stuck)
}

fn as_member(node: &Client, place: &Place) -> Client {
    node.with_token(&place.room.members[0].token)
}

/// The last event of a room is the end of its last ask.
async fn await_last_event(place: &Place, nodes: &[Client], deadline: Instant) -> Result<()> {
    let (name, mut head) = (&place.room.name, 0);
    for node in nodes.iter().map(|node| as_member(node, place)) {
        for state in [AskFilter::Open, AskFilter::Owed] {
            let running = loop {
                let running = call(&node, &ListAsks::new().room(name).state(state)).await?.asks;
                if running.is_empty() || Instant::now() > deadline {
                    break running;
                }
                tokio::time::sleep(Duration::from_millis(100)).await;
            };
            place.history.borrow_mut().running_asks.extend(running.iter().map(|ask| ask.seq as Seq));
        }
        head = head.max(call(&node, &Read::new(name).limit(1)).await?.version);
    }
    place.final_head.set(head as Seq);
    Ok(())
}

async fn read_logs(world: &World, node: &Client) -> Result<()> {
    let reads = world.places.iter().map(async |place| {
        let (room, mut log) = (&place.room, Vec::new());
        let take = |page: Vec<_>| log.extend(page.iter().map(|event| text::entry(room, event)));
        room.read_pages(&as_member(node, place), Some(true), take).await?;
        place.history.borrow_mut().logs.push(log);
        anyhow::Ok(())
    });
    try_join_all(reads).await.map(drop)
}
