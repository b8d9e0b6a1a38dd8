//! The private Postgres cluster that a hub runs in its data directory when it is given no database URL.

mod account;
mod binaries;
mod fetch;
mod home;
mod initdb;
mod leftovers;
mod libraries;
mod lock;
mod log;
mod postmaster;
#[cfg(target_os = "linux")]
mod root;
mod settings;
mod socket;
mod tools;

use std::convert::Infallible;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::metrics::METRICS;
use account::Account;
use home::Home;
use lock::HubLock;
use postmaster::{Launch, Postmaster};
use socket::Socket;
pub use tools::{exists, pg_dump};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);
const RETRY_PAUSE: Duration = Duration::from_secs(1);

/// A running cluster. Dropping it stops Postgres and blocks until it has exited.
pub struct Cluster {
    // Dropped in this order: Postgres stops before its socket goes, and both before another hub may start.
    postmaster: Postmaster,
    launch: Launch,
    _lock: HubLock,
}

impl Cluster {
    /// Starts the cluster of `data_dir`, creating it on first use, and returns once it accepts connections.
    pub async fn start(data_dir: &Path) -> Result<Cluster> {
        let home = Home::create(data_dir)?;
        let lock = HubLock::acquire(&home).await?;
        leftovers::clear(&home).await?;

        let existing_major = home.cluster_major()?;
        let binaries = binaries::find(&home, existing_major).await?;
        let account = Account::choose(&home, &binaries)?;
        match existing_major {
            Some(_) => account.take_ownership(&home.cluster_dir())?,
            None => initdb::create(&home, &binaries, account).await?,
        }

        let socket = Socket::create(&home, account)?;
        let launch = Launch { home, binaries, account, socket };
        let postmaster = Postmaster::start(&launch).await?;
        lock.publish(launch.socket.url())?;
        Ok(Cluster { postmaster, launch, _lock: lock })
    }

    /// A `postgres://` URL that both sqlx and libpq's tools accept.
    pub fn url(&self) -> &str {
        self.launch.socket.url()
    }

    /// Starts Postgres again whenever it dies, for as long as this is polled.
    pub async fn keep_running(&mut self) -> Infallible {
        loop {
            while self.postmaster.is_running() {
                tokio::time::sleep(WATCH_INTERVAL).await;
            }
            METRICS.postgres_restarts.inc();
            tracing::error!("Postgres has died, and is started again; see {}", self.launch.home.log_file().display());
            let mut has_failed = false;
            while let Err(error) = self.restart().await {
                if !std::mem::replace(&mut has_failed, true) {
                    tracing::error!("{error:#}\nThe hub goes on trying.");
                }
                tokio::time::sleep(RETRY_PAUSE).await;
            }
        }
    }

    async fn restart(&mut self) -> Result<()> {
        leftovers::kill_orphans(&self.launch.home).await?;
        self.postmaster = Postmaster::start(&self.launch).await?;
        Ok(())
    }

    /// Shuts Postgres down, ending its open sessions, and waits for it to exit.
    pub async fn stop(self) {
        // The task fails only when the runtime is closing, which drops the cluster too.
        let _ = tokio::task::spawn_blocking(move || drop(self)).await;
    }
}

/// The URL of the cluster that a live hub runs on `data_dir`, or `None` if no hub is ready there.
pub fn running_url(data_dir: &Path) -> Result<Option<String>> {
    HubLock::published_url(&Home::of(data_dir))
}
