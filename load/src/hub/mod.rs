//! The hub under load: one started for the run, or one that already runs.

mod binary;
mod index;
mod postgres;
mod process;

use anyhow::{Result, anyhow};
use plenum::client::Client;

pub use binary::BinaryOption;
pub use index::SearchIndex;
pub use postgres::Postgres;
pub use process::Hub;

#[derive(clap::Args)]
pub struct TargetOptions {
    #[command(flatten)]
    binary: BinaryOption,
    /// Use this running hub instead of starting one. The run's agents, rooms and messages stay in it for good
    #[arg(long, conflicts_with = "hub_binary")]
    url: Option<String>,
    /// The process of the hub at --url, if it is on this machine, for its CPU time and memory
    #[arg(long, value_name = "PID", requires = "url")]
    hub_pid: Option<u32>,
}

pub struct Target {
    /// With no identity.
    pub client: Client,
    /// None for a hub given by `--url`.
    pub hub: Option<Hub>,
    given_pid: Option<u32>,
}

impl TargetOptions {
    pub async fn open(&self) -> Result<Target> {
        if let Some(url) = &self.url {
            return Ok(Target { client: Client::new(url)?, hub: None, given_pid: self.hub_pid });
        }
        Target::start(&self.binary).await
    }
}

impl Target {
    pub async fn start(binary: &BinaryOption) -> Result<Self> {
        let hub = Hub::start(&binary.locate().await?).await?;
        Ok(Self { client: Client::new(&format!("http://{}", hub.address()))?, hub: Some(hub), given_pid: None })
    }

    pub fn pid(&self) -> Option<u32> {
        self.hub.as_ref().map(Hub::pid).or(self.given_pid)
    }

    /// Lets the search index catch up, then restarts the hub. Does nothing to a hub given by `--url`.
    pub async fn start_afresh(&mut self) -> Result<()> {
        let Some(hub) = &mut self.hub else { return Ok(()) };
        SearchIndex::at(&hub.database_url().await?).await?.catch_up().await?;
        hub.restart().await
    }

    /// Adds the end of the hub's log, which is about to be deleted.
    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        match self.hub.as_ref().map(Hub::log_tail) {
            Some(log) if !log.is_empty() => anyhow!("{error:#}\nThe hub's log ends:\n{log}"),
            _ => error,
        }
    }
}
