//! The group commit. A batch is whatever arrived during the last one; there is no timer.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use sqlx::{ConnectOptions, PgConnection};
use tokio::sync::mpsc;

use super::{
    Ledger, PLAN_ONCE, SESSION_SETTINGS,
    batch::{self, Chain, Revision, Share},
    health::QueryDeadline,
    log_failure,
};
use crate::rules::RoomId;

const MAX_SHARES: usize = 4096;
const MAX_BYTES: usize = 4 << 20;
/// All writes wait behind a batch, and giving one up costs its rooms only a fence.
const LINK_TIMEOUT: Duration = Duration::from_secs(5);
/// Keeps one locked room from holding up the rest.
const LOCK_TIMEOUT: &str = "SET lock_timeout = '2s'";

/// What became of a room's shares, up to the one that made `revision`.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    pub revision: Revision,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Durable,
    /// Nothing applied: the room was not as its actor believed.
    Lost,
    /// Postgres refuses this very share, and would again.
    Rejected,
    /// It may have applied, or may yet.
    Unknown,
}

pub type Report = Arc<dyn Fn(Verdict) + Send + Sync>;

type Arrivals = mpsc::UnboundedReceiver<(Share, Report)>;

pub struct Writer {
    /// Bounded by its callers: every share belongs to a command that holds part of the hub's budget.
    queue: mpsc::UnboundedSender<(Share, Report)>,
    unstarted: Mutex<Option<Arrivals>>,
}

impl Writer {
    pub fn new() -> Self {
        let (queue, arrivals) = mpsc::unbounded_channel();
        Self { queue, unstarted: Mutex::new(Some(arrivals)) }
    }

    /// On the calling thread. What was submitted before has waited.
    pub fn start(&self, ledger: Ledger) {
        if let Some(arrivals) = self.unstarted.lock().ok().and_then(|mut unstarted| unstarted.take()) {
            tokio::spawn(
                Link { deadline: ledger.pool.health.deadline(LINK_TIMEOUT), ledger, connection: None }.run(arrivals),
            );
        }
    }

    pub fn submit(&self, share: Share, report: Report) {
        if let Err(mpsc::error::SendError((share, report))) = self.queue.send((share, report)) {
            report(Verdict { revision: share.revision, fate: Fate::Unknown });
        }
    }
}

struct Link {
    ledger: Ledger,
    connection: Option<PgConnection>,
    deadline: QueryDeadline,
}

impl Link {
    async fn run(mut self, mut arrivals: Arrivals) {
        while let Some(first) = arrivals.recv().await {
            let mut rooms: BTreeMap<RoomId, (Vec<Share>, Report)> = BTreeMap::new();
            let (mut count, mut bytes, mut next) = (0, 0, Some(first));
            while let Some((share, report)) = next {
                count += 1;
                bytes += share.changes.size_bytes();
                let (chain, current_report) = rooms.entry(share.room).or_insert_with(|| (Vec::new(), report.clone()));
                // A break means that the room has reloaded since, and has given up on its earlier shares.
                if chain.last().is_some_and(|last| last.revision != share.expected) {
                    chain.clear();
                    *current_report = report;
                }
                chain.push(share);
                next = if count < MAX_SHARES && bytes < MAX_BYTES { arrivals.try_recv().ok() } else { None };
            }
            let chains: Vec<Chain> = rooms.values().map(|(chain, _)| chain.as_slice()).collect();
            let report = |chain: Chain, fate: Fate| {
                let last = batch::last(chain);
                rooms[&last.room].1(Verdict { revision: last.revision, fate });
            };
            let _timed = crate::metrics::Commit::of(count);
            self.commit_apart(chains, report).await;
        }
    }

    /// Commits the chains together, and halves whatever Postgres refuses until the fault stands alone.
    async fn commit_apart(&mut self, chains: Vec<Chain<'_>>, report: impl Fn(Chain, Fate)) {
        let mut groups = vec![chains];
        while let Some(mut group) = groups.pop() {
            let error = match self.commit(&group).await {
                Ok(won) => {
                    self.ledger.committed.notify_one();
                    for chain in group {
                        report(
                            chain,
                            if won.binary_search(&chain[0].room).is_ok() { Fate::Durable } else { Fate::Lost },
                        );
                    }
                    continue;
                }
                Err(error) => error,
            };
            log_failure(&error);
            match (Blame::of(&error), group.as_slice()) {
                (Blame::Link, _) => {
                    self.connection = None;
                    groups.drain(..).flatten().chain(group).for_each(|chain| report(chain, Fate::Unknown));
                }
                (Blame::Lock, &[chain]) => report(chain, Fate::Unknown),
                (Blame::Data, &[chain @ [_]]) => report(chain, Fate::Rejected),
                (Blame::Data, &[chain]) => {
                    let (earlier, later) = chain.split_at(chain.len() / 2);
                    groups.extend([vec![later], vec![earlier]]);
                }
                _ => groups.extend([group.split_off(group.len() / 2), group]),
            }
        }
    }

    async fn commit(&mut self, chains: &[Chain<'_>]) -> sqlx::Result<Vec<RoomId>> {
        // An outage that fell between two batches must not fail this one.
        if self.deadline.take_cut() {
            self.connection = None;
        }
        let attempt = async {
            let connection = match &mut self.connection {
                Some(connection) => connection,
                vacant => {
                    let mut connection = self.ledger.pool.connect_options().connect().await?;
                    for settings in [SESSION_SETTINGS, PLAN_ONCE, LOCK_TIMEOUT] {
                        sqlx::raw_sql(settings).execute(&mut connection).await?;
                    }
                    vacant.insert(connection)
                }
            };
            batch::commit(connection, chains).await
        };
        self.deadline.bound(attempt).await
    }
}

#[derive(PartialEq)]
pub(super) enum Blame {
    /// Something in the batch: a constraint, a trigger, a value.
    Data,
    /// Another transaction holds a row.
    Lock,
    /// The connection or the server.
    Link,
}

impl Blame {
    pub fn of(error: &sqlx::Error) -> Self {
        let code = error.as_database_error().and_then(|error| error.code()).unwrap_or_default();
        match code.get(..2) {
            Some("21" | "22" | "23" | "54" | "P0") => Blame::Data,
            Some("40" | "55") => Blame::Lock,
            _ => Blame::Link,
        }
    }
}
