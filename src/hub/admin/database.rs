//! The database, for a command that also works while no hub runs.

use anyhow::{Result, ensure};

use crate::{
    postgres::{self, Cluster},
    serve::Storage,
};

pub struct Database {
    pub url: String,
    /// Started for this command alone, and stopped when it is dropped.
    _cluster: Option<Cluster>,
}

impl Database {
    /// That of a hub which runs, or has run.
    pub async fn existing(storage: &Storage) -> Result<Self> {
        if let Ok(url) = storage.running_url() {
            return Ok(Self { url, _cluster: None });
        }
        let directory = storage.directory()?;
        ensure!(
            postgres::exists(&directory)?,
            "there is no hub's data in {}: pass its --data-dir or --database-url",
            directory.display()
        );
        Self::existing_or_new(storage).await
    }

    pub async fn existing_or_new(storage: &Storage) -> Result<Self> {
        if let Ok(url) = storage.running_url() {
            return Ok(Self { url, _cluster: None });
        }
        let cluster = Cluster::start(&storage.directory()?).await?;
        Ok(Self { url: cluster.url().to_owned(), _cluster: Some(cluster) })
    }
}
