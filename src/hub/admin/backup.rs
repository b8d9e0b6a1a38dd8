//! `plenum admin backup` and `restore`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use indicatif::{HumanBytes, ProgressBar, ProgressFinish, ProgressStyle};

use super::database::Database;
use crate::{
    ledger::backup::{self, Restoring},
    serve::Storage,
    signals::interruption,
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Backup {
    /// A new file, such as plenum.sql.gz
    file: PathBuf,
    #[command(flatten)]
    storage: Storage,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Restore {
    /// What `plenum admin backup` wrote
    file: PathBuf,
    #[command(flatten)]
    how: Restoring,
    #[command(flatten)]
    storage: Storage,
}

impl Backup {
    pub async fn run(self) -> Result<()> {
        let database = Database::existing(&self.storage).await?;
        let (interrupted, progress) = (interruption()?, progress(ProgressBar::no_length(), "{spinner} {bytes}")?);
        let size_bytes = tokio::select! {
            written = backup::back_up(&database.url, &self.file, &progress) => written?,
            () = interrupted => bail!("interrupted, so no backup was written"),
        };
        drop(progress);
        println!("Wrote {} to {}", HumanBytes(size_bytes), self.file.display());
        Ok(())
    }
}

impl Restore {
    pub async fn run(self) -> Result<()> {
        let backup = backup::Backup::open(&self.file)?;
        let database = Database::existing_or_new(&self.storage).await?;
        let progress = progress(ProgressBar::new(backup.sql_bytes), "{wide_bar} {bytes}/{total_bytes}")?;
        let has_replaced = backup::restore(&database.url, backup, self.how, &progress).await?;
        drop(progress);
        let endings = match has_replaced {
            true => "What the replaced data had revoked or redacted stays so.",
            false => "Whatever was revoked or redacted since it was made is back.",
        };
        println!("Restored {}. {endings}", self.file.display());
        Ok(())
    }
}

fn progress(bar: ProgressBar, template: &str) -> Result<ProgressBar> {
    Ok(bar.with_style(ProgressStyle::with_template(template)?).with_finish(ProgressFinish::AndClear))
}
