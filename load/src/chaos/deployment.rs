//! The processes of a fault test, and how each fault is done to them.

use std::{path::Path, time::Duration};

use anyhow::Result;
use futures_util::future::{join_all, try_join_all};
use nix::sys::signal::Signal;
use plenum::client::Client;
use serde::Serialize;
use tokio::time::sleep;

use super::{
    check::{Findings, Violation},
    faults::{Fault, Kind},
    history::Micros,
    proxy::{Break, Mode, Proxy},
    world::{World, wait_until},
};
use crate::hub::{Hub, Postgres};

/// How long a fault waits for something to hit, such as a commit.
const AIM_PATIENCE: Duration = Duration::from_secs(10);
pub const RECOVERY_PATIENCE: Duration = Duration::from_secs(60);

pub struct Deployment {
    // Before `postgres`, to be dropped first.
    pub hubs: Vec<Hub>,
    proxies: Vec<Proxy>,
    /// None for a hub that runs its own.
    pub postgres: Option<Postgres>,
}

/// A fault as it happened.
#[derive(Serialize)]
pub struct Blow {
    #[serde(flatten)]
    pub fault: Fault,
    pub start_micros: Micros,
    pub end_micros: Micros,
    /// The processes, connections, commits or clients that it really struck.
    pub hits: u64,
    /// For each node, from the end until it committed a write that began after the end.
    pub recovery_millis: Vec<Option<u64>>,
}

impl Deployment {
    /// The nodes start together, on an empty database.
    pub async fn start(binary: &Path, nodes: usize) -> Result<Self> {
        let postgres = Postgres::create(binary).await?;
        let proxies = try_join_all((0..nodes).map(|_| Proxy::start(postgres.socket()))).await?;
        let hubs = try_join_all(proxies.iter().map(|proxy| Hub::start_on(binary, postgres.url_through(proxy.address))));
        Ok(Self { hubs: hubs.await?, proxies, postgres: Some(postgres) })
    }

    pub async fn start_alone(binary: &Path) -> Result<Self> {
        Ok(Self { hubs: vec![Hub::start(binary).await?], proxies: Vec::new(), postgres: None })
    }

    pub fn client(&self, node: usize) -> Result<Client> {
        Ok(Client::new(&format!("http://{}", self.hubs[node].address()))?)
    }

    /// Starts the nodes that are not running, and tells the clients where all are.
    pub async fn revive(&mut self, world: &World) -> Result<()> {
        let revivals = self.hubs.iter_mut().zip(&world.nodes).map(async |(hub, node)| {
            if !hub.is_running() {
                node.address.set(None);
                hub.start_again().await?;
            }
            node.address.set(Some(hub.address()));
            anyhow::Ok(())
        });
        try_join_all(revivals).await.map(drop)
    }

    /// Causes the fault, heals it, and waits until every node takes writes.
    pub async fn strike(&mut self, fault: Fault, world: &World, findings: &mut Findings) -> Result<Blow> {
        let start_micros = world.now_micros();
        let mut failed = |node: usize, what: &str| {
            let (kind, secs) = (fault.kind, start_micros as f64 / 1e6);
            findings.report(Violation::NoRecovery, format_args!("after {kind} at {secs:.3} s, node {node} {what}"));
        };
        let hits = self.cause(&fault, world, &mut failed).await?;
        let end_micros = world.now_micros();
        let recoveries = self.hubs.iter_mut().zip(&world.nodes).map(async |(hub, node)| {
            let has_recovered = || node.committed_micros.get() > end_micros;
            wait_until(RECOVERY_PATIENCE, || has_recovered() || !hub.is_running()).await;
            has_recovered().then(|| (world.now_micros() - end_micros) / 1000)
        });
        let recovery_millis = join_all(recoveries).await;
        for (node, hub) in self.hubs.iter_mut().enumerate() {
            if !hub.is_running() {
                failed(node, "exited by itself");
            } else if recovery_millis[node].is_none() {
                failed(node, &format!("committed nothing for {RECOVERY_PATIENCE:?}"));
            }
        }
        self.revive(world).await?;
        Ok(Blow { fault, start_micros, end_micros, hits, recovery_millis })
    }

    async fn cause(&mut self, fault: &Fault, world: &World, failed: &mut impl FnMut(usize, &str)) -> Result<u64> {
        let either = |ways: &[Break]| ways[fault.variant % ways.len()];
        let mode = match fault.kind {
            Kind::HubKill => return self.end_hubs(fault, Signal::SIGKILL, world, failed).await,
            Kind::HubTerm => return self.end_hubs(fault, Signal::SIGTERM, world, failed).await,
            Kind::HubPause => return Ok(self.pause_hubs(fault).await),
            Kind::PostgresStop | Kind::PostgresKill => return self.crash_postgres(fault).await,
            Kind::ClientStall => return Ok(stall_clients(fault, world).await),
            Kind::LinkCut => Mode::BreakAll(Break::Cut),
            Kind::LinkStall => Mode::Stall,
            Kind::LinkHalfClose => Mode::BreakAll(either(&[Break::HalfCloseToHub, Break::HalfCloseToPostgres])),
            Kind::ReplyLost => Mode::LoseReplies(either(&[Break::Cut, Break::HalfCloseToHub, Break::Silence])),
            Kind::CommitLate => Mode::DelayWrites,
            Kind::ListenDrop => Mode::BreakListeners(either(&[Break::Cut, Break::Silence])),
        };
        let proxies = || fault.nodes.iter().filter_map(|&node| self.proxies.get(node));
        let set = |is_on| proxies().for_each(|proxy| proxy.set(if is_on { mode } else { Mode::Whole }));
        Ok(hold(fault, set, || proxies().map(Proxy::hits).sum()).await)
    }

    async fn end_hubs(
        &mut self,
        fault: &Fault,
        signal: Signal,
        world: &World,
        failed: &mut impl FnMut(usize, &str),
    ) -> Result<u64> {
        for &node in &fault.nodes {
            world.nodes[node].address.set(None);
            self.hubs[node].signal(signal);
        }
        for &node in &fault.nodes {
            if !self.hubs[node].exits().await {
                failed(node, "did not exit");
                self.hubs[node].signal(Signal::SIGKILL);
                self.hubs[node].exits().await;
            }
        }
        sleep(fault.length).await;
        let starts = self.hubs.iter_mut().enumerate().filter(|(node, _)| fault.nodes.contains(node));
        try_join_all(starts.map(async |(node, hub)| {
            hub.start_again().await.map(|()| world.nodes[node].address.set(Some(hub.address())))
        }))
        .await?;
        Ok(fault.nodes.len() as u64)
    }

    async fn pause_hubs(&mut self, fault: &Fault) -> u64 {
        fault.nodes.iter().for_each(|&node| self.hubs[node].signal(Signal::SIGSTOP));
        sleep(fault.length).await;
        fault.nodes.iter().for_each(|&node| self.hubs[node].signal(Signal::SIGCONT));
        fault.nodes.len() as u64
    }

    async fn crash_postgres(&mut self, fault: &Fault) -> Result<u64> {
        let is_kill = fault.kind == Kind::PostgresKill;
        let Some(postgres) = &mut self.postgres else {
            // The hub starts it again.
            return Ok(self.hubs[0].signal_postgres(if is_kill { Signal::SIGKILL } else { Signal::SIGQUIT }, is_kill));
        };
        match is_kill {
            true => postgres.kill().await,
            false => postgres.quit().await,
        }
        sleep(fault.length).await;
        postgres.start().await?;
        Ok(1)
    }
}

async fn stall_clients(fault: &Fault, world: &World) -> u64 {
    let set = |is_on: bool| world.stalled_third.set(is_on.then_some(fault.variant as u64 % 3));
    hold(fault, set, || world.clients_stalled.get()).await
}

/// Keeps a fault on for its length, counted from its first hit, and gives the number of hits.
async fn hold(fault: &Fault, set: impl Fn(bool), hits: impl Fn() -> u64) -> u64 {
    let before = hits();
    set(true);
    wait_until(AIM_PATIENCE, || hits() > before).await;
    sleep(fault.length).await;
    set(false);
    hits() - before
}
