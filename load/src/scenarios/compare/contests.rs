//! How each row is run.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};

use super::{Options, Row};
use crate::{
    check::Verdict,
    door::Door,
    drive::{Op, Pace, Tally},
    hub::{SearchIndex, Target},
    meter::{Figures, Meter},
    peers::{
        Found,
        nats::Nats,
        pgbench::Pgbench,
        postgres::{Inserter, Table},
        redis::Redis,
    },
    report::Progress,
    scenarios::{contended, fanout::Fanout},
    sender::Senders,
};

pub const BATCH_ROWS: usize = 512;

pub struct Contest {
    pub hub: Figures,
    pub peer: Figures,
    pub check: Verdict,
}

/// A contest, or how to install the peer that it lacks.
pub type Outcome = Result<Contest, String>;

pub struct Arena<'a> {
    options: &'a Options,
    target: &'a Target,
    progress: &'a Progress,
    database_url: String,
    index: SearchIndex,
    /// All that the latest peer acknowledged, in its warm-up too.
    peer_acknowledged: u64,
}

impl<'a> Arena<'a> {
    pub async fn new(options: &'a Options, target: &'a Target, progress: &'a Progress) -> Result<Self> {
        let database_url = target.hub.as_ref().context("the peers need the hub's own Postgres")?.database_url().await?;
        let index = SearchIndex::at(&database_url).await?;
        Ok(Self { options, target, progress, database_url, index, peer_acknowledged: 0 })
    }

    pub async fn hold(&mut self, row: Row) -> Result<Outcome> {
        let Options { clients, door, pipelines, in_flight, timing, ref programs, .. } = *self.options;
        self.progress.say("setting up");
        let contest = match row {
            Row::Http => return with(programs.pgbench(), |program| self.beside_pgbench(program)).await,
            Row::Ws => return with(programs.redis(), |program| self.beside_redis(program)).await,
            Row::Fanout => return with(programs.nats(), |program| self.beside_nats(program)).await,
            Row::Pipelined => self.beside_inserts(pipelines, Door::Ws, in_flight / pipelines, BATCH_ROWS).await?,
            Row::Single => self.beside_inserts(1, door, 1, 1).await?,
            Row::Contended => {
                let (hub, peer, check) = contended::measure(self.target, clients, door, timing, self.progress).await?;
                Contest { hub, peer, check }
            }
        };
        Ok(Ok(contest))
    }

    async fn beside_pgbench(&mut self, program: PathBuf) -> Result<Contest> {
        let (table, clients) = (Table::create(&self.database_url, "peer").await?, self.options.clients);
        let pgbench = Pgbench::inserting(&program, &table, clients)?;
        let contest = self.sends(clients, Door::Http, 1, "pgbench", async |time| pgbench.run(time).await).await?;
        self.confirm_stored(table.count_and_drop().await?).and(Ok(contest))
    }

    async fn beside_redis(&mut self, program: PathBuf) -> Result<Contest> {
        let clients = self.options.clients;
        let mut redis = Redis::start(&program, clients).await?;
        let contest = self.sends(clients, Door::Ws, 1, "Redis", async |time| redis.run(time).await).await?;
        self.confirm_stored(redis.stored().await?).and(Ok(contest))
    }

    async fn beside_inserts(&mut self, clients: u32, door: Door, in_flight: u32, batch_rows: usize) -> Result<Contest> {
        let table = Table::create(&self.database_url, "peer").await?;
        let mut inserter = Inserter::new(&table, batch_rows)?;
        let contest = self.sends(clients, door, in_flight, "INSERTs", async |time| inserter.run(time).await).await?;
        self.confirm_stored(table.count_and_drop().await?).and(Ok(contest))
    }

    async fn beside_nats(&mut self, program: PathBuf) -> Result<Contest> {
        let size = self.options.fanout;
        let mut fanout = Fanout::gather(&self.target.client, size).await?;
        let mut nats = Nats::start(&program, size.sockets).await?;
        let (ours, theirs) = (async |time| fanout.run(time).await, async |time| nats.run(size.burst, time).await);
        let (hub, peer) = self.by_turns(&[Op::Delivery], ours, "NATS", theirs).await?;
        Ok(Contest { hub, peer, check: fanout.check().await? })
    }

    async fn sends(
        &mut self,
        clients: u32,
        door: Door,
        in_flight: u32,
        peer_name: &str,
        peer: impl AsyncFnMut(Duration) -> Result<Tally>,
    ) -> Result<Contest> {
        let mut senders = Senders::gather(&self.target.client, clients, clients, door, false).await?;
        let ours = async |time| senders.run(Pace::closed(in_flight as usize), time).await;
        let (hub, peer) = self.by_turns(&[Op::Send], ours, peer_name, peer).await?;
        self.progress.say("checking the log");
        Ok(Contest { hub, peer, check: senders.check().await? })
    }

    /// A machine's speed drifts, so neither side gets all its repeats in a row.
    async fn by_turns(
        &mut self,
        counted: &'static [Op],
        mut hub: impl AsyncFnMut(Duration) -> Result<Tally>,
        peer_name: &str,
        mut peer: impl AsyncFnMut(Duration) -> Result<Tally>,
    ) -> Result<(Figures, Figures)> {
        let mut ours = Meter::new("the hub", counted, self.target, self.progress);
        let mut theirs = Meter::new(peer_name, counted, self.target, self.progress);
        self.peer_acknowledged = 0;
        self.index.catch_up().await?;
        for round in self.options.timing.rounds() {
            ours.measure(&round, hub(round.duration)).await?;
            // The hub's background work must not be charged to the peer.
            self.progress.say("waiting for the search index");
            self.index.catch_up().await?;
            let peers_turn = async {
                let tally = peer(round.duration).await?;
                let mishaps = &tally.mishaps;
                ensure!(mishaps.errors + mishaps.wrong == 0, "{peer_name} gave no fair figure: {mishaps}");
                self.peer_acknowledged += tally.count(counted);
                Ok(tally)
            };
            theirs.measure(&round, peers_turn).await?;
        }
        Ok((ours.finish()?, theirs.finish()?))
    }

    fn confirm_stored(&self, stored: u64) -> Result<()> {
        let counted = self.peer_acknowledged;
        ensure!(stored == counted, "the peer stored {stored} messages, but {counted} were counted");
        Ok(())
    }
}

async fn with<F: Future<Output = Result<Contest>>>(found: Found, hold: impl FnOnce(PathBuf) -> F) -> Result<Outcome> {
    match found {
        Ok(program) => hold(program).await.map(Ok),
        Err(advice) => Ok(Err(advice)),
    }
}
