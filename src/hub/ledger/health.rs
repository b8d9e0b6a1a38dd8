//! Whether the database is there and takes writes, and the end of all waits on it when it is not.

use std::{
    io::ErrorKind,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};

use sqlx::{ConnectOptions, Executor, PgConnection, postgres::PgConnectOptions};
use tokio::{sync::watch, time::timeout};

const PROBE_INTERVAL: Duration = Duration::from_millis(500);
/// While all is well with the hub's own Postgres.
const CALM_PROBE_INTERVAL: Duration = Duration::from_secs(1);
/// A probe takes no lock and writes nothing, so this much silence means a dead link and not a busy server.
const PROBE_TIMEOUT: Duration = Duration::from_secs(3);
const DISK_FULL: &str = "53100";
/// Spills over a mebibyte to a temporary file. A write to a table would use up the last of the write-ahead log.
const TAKE_SPACE: &str = "SET work_mem = '64kB'; SELECT count(*) FROM generate_series(1, 100000)";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    DiskFull,
    Away,
    ReadOnly,
}

impl Trouble {
    pub fn cause(self) -> &'static str {
        match self {
            Trouble::DiskFull => "The database's disk is full.",
            Trouble::Away => "The database does not answer.",
            Trouble::ReadOnly => "The database is read-only. It may be a standby.",
        }
    }
}

#[derive(Debug)]
pub struct Health {
    is_away: AtomicBool,
    is_read_only: AtomicBool,
    is_full: AtomicBool,
    /// When all connections were last given up.
    cuts: watch::Sender<Instant>,
}

impl Health {
    pub fn new() -> Arc<Self> {
        let [is_away, is_read_only, is_full] = [false; 3].map(AtomicBool::new);
        Arc::new(Self { is_away, is_read_only, is_full, cuts: watch::Sender::new(Instant::now()) })
    }

    /// A full disk comes first, as it can be the reason why Postgres is away.
    pub fn trouble(&self) -> Option<Trouble> {
        [(&self.is_full, Trouble::DiskFull), (&self.is_away, Trouble::Away), (&self.is_read_only, Trouble::ReadOnly)]
            .into_iter()
            .find_map(|(flag, trouble)| flag.load(SeqCst).then_some(trouble))
    }

    /// Whether a connection of this age has been given up.
    pub fn has_cut(&self, age: Duration) -> bool {
        self.cuts.borrow().elapsed() < age
    }

    pub fn deadline(self: &Arc<Self>, patience: Duration) -> QueryDeadline {
        QueryDeadline { health: self.clone(), cuts: self.cuts.subscribe(), patience, has_given_up: false }
    }

    /// On a connection of its own, so that a busy pool is not taken for a dead server.
    pub async fn probe_forever(&self, options: &PgConnectOptions) {
        let (mut connection, mut reported) = (None, None);
        loop {
            let probe = timeout(PROBE_TIMEOUT, ask_if_read_only(options, connection.take())).await;
            let mut failure = None;
            match probe.unwrap_or_else(|_| Err(timed_out())) {
                Ok((open, is_read_only)) => {
                    // The address may now lead to another server, so connections to the read-only one must go.
                    if self.is_read_only.swap(is_read_only, SeqCst) && !is_read_only {
                        self.cuts.send_replace(Instant::now());
                    }
                    self.is_away.store(false, SeqCst);
                    connection = if is_read_only { None } else { self.look_for_space(open).await };
                }
                Err(error) => {
                    self.is_away.store(true, SeqCst);
                    self.cuts.send_replace(Instant::now());
                    failure = Some(error.to_string());
                }
            }
            let trouble = self.trouble();
            match (std::mem::replace(&mut reported, trouble) == trouble, trouble) {
                (true, _) => {}
                (false, Some(trouble)) => tracing::error!(cause = trouble.cause(), error = failure, "not ready"),
                (false, None) => tracing::info!("the database is back"),
            }
            let is_calm = trouble.is_none() && super::is_alone();
            tokio::time::sleep(if is_calm { CALM_PROBE_INTERVAL } else { PROBE_INTERVAL }).await;
        }
    }

    async fn look_for_space(&self, mut connection: PgConnection) -> Option<PgConnection> {
        if self.is_full.load(SeqCst) {
            let taken = timeout(PROBE_TIMEOUT, connection.execute(TAKE_SPACE)).await.ok()?;
            // Any other refusal, such as for `temp_file_limit`, leaves it to the next write to find out.
            let is_full = taken.is_err_and(|error| error.as_database_error().is_none() || is_disk_full(&error));
            self.is_full.store(is_full, SeqCst);
        }
        Some(connection)
    }
}

/// Bounds the waits on one connection.
#[derive(Debug)]
pub struct QueryDeadline {
    health: Arc<Health>,
    cuts: watch::Receiver<Instant>,
    patience: Duration,
    /// A wait was abandoned, so the connection is of no more use.
    pub has_given_up: bool,
}

impl QueryDeadline {
    /// Whether the database has been away since the last call, for a caller that can then connect anew.
    pub fn take_cut(&mut self) -> bool {
        self.cuts.borrow_and_update().has_changed()
    }

    /// Fails if `work` outlasts the patience, or if the database has been away since the last call or goes away now.
    pub async fn bound<T>(&mut self, work: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
        // This error is not logged: the probe says once what would otherwise be said for each request.
        let mut error = sqlx::Error::PoolClosed;
        if !self.health.is_away.load(SeqCst) && self.cuts.has_changed().is_ok_and(|was_cut| !was_cut) {
            tokio::select! {
                biased;
                result = work => {
                    if result.as_ref().is_err_and(is_disk_full) {
                        self.health.is_full.store(true, SeqCst);
                    }
                    return result;
                }
                _ = self.cuts.changed() => {}
                () = tokio::time::sleep(self.patience) => error = timed_out(),
            }
        }
        self.cuts.mark_unchanged();
        self.has_given_up = true;
        Err(error)
    }
}

/// A connection that has broken is replaced at once: only a server that takes no new one is away.
async fn ask_if_read_only(
    options: &PgConnectOptions,
    last: Option<PgConnection>,
) -> sqlx::Result<(PgConnection, bool)> {
    let ask = || sqlx::query_scalar("SELECT current_setting('transaction_read_only')::boolean");
    if let Some(mut last) = last
        && let Ok(is_read_only) = ask().fetch_one(&mut last).await
    {
        return Ok((last, is_read_only));
    }
    let mut fresh = options.connect().await?;
    let is_read_only = ask().fetch_one(&mut fresh).await?;
    Ok((fresh, is_read_only))
}

fn is_disk_full(error: &sqlx::Error) -> bool {
    error.as_database_error().and_then(|error| error.code()).is_some_and(|code| code == DISK_FULL)
}

pub fn timed_out() -> sqlx::Error {
    sqlx::Error::Io(ErrorKind::TimedOut.into())
}
