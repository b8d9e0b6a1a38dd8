//! The hub under load: one started for the run, or one that already runs.

mod binary;
mod process;

use anyhow::{Result, anyhow};
use plenum::client::Client;

pub use binary::BinaryOption;
pub use process::Hub;

#[derive(clap::Args)]
pub struct TargetOptions {
    #[command(flatten)]
    binary: BinaryOption,
    /// Use this running hub instead of starting one. The run's agents, rooms and messages stay in it for good
    #[arg(long, conflicts_with = "hub_binary")]
    url: Option<String>,
}

pub struct Target {
    /// With no identity.
    pub client: Client,
    /// None for a hub given by `--url`.
    pub hub: Option<Hub>,
}

impl TargetOptions {
    pub async fn open(&self) -> Result<Target> {
        if let Some(url) = &self.url {
            return Ok(Target { client: Client::new(url)?, hub: None });
        }
        let hub = Hub::start(&self.binary.locate().await?).await?;
        Ok(Target { client: Client::new(&format!("http://{}", hub.address()))?, hub: Some(hub) })
    }
}

impl Target {
    /// Adds the end of the hub's log, which is about to be deleted.
    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        match self.hub.as_ref().map(Hub::log_tail) {
            Some(log) if !log.is_empty() => anyhow!("{error:#}\nThe hub's log ends:\n{log}"),
            _ => error,
        }
    }
}
