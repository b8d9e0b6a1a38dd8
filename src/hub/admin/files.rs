//! `plenum admin files`, `quota` and `delete-files`.

use std::io::Write;

use anyhow::{Context, Result};
use bytesize::ByteSize;

use super::database::Database;
use crate::{
    features::attachments::quota::{Holdings, size},
    ledger::Ledger,
    rules::Person,
    serve::Storage,
    writing::{counted, quoted},
};

const MAX_LISTED: i64 = 100;

#[derive(clap::Args)]
#[group(skip)]
pub struct Quota {
    /// Such as 2GiB
    #[arg(value_parser = bytes)]
    size: i64,
    /// A participant [default: all who have no quota of their own]
    name: Option<String>,
    #[command(flatten)]
    storage: Storage,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct DeleteFiles {
    /// The participant who posted them
    name: String,
    /// Keep the newest files up to this size, such as 100MiB, or 0
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    keep: i64,
    /// Only say how much would be deleted
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    storage: Storage,
}

/// A bare number could be meant as megabytes, and taken as bytes it would delete everything.
fn bytes(given: &str) -> Result<i64, &'static str> {
    let given = given.trim();
    let has_unit = given == "0" || given.ends_with(char::is_alphabetic);
    let size = given.parse::<ByteSize>().ok().filter(|_| has_unit).and_then(|size| size.as_u64().try_into().ok());
    size.ok_or("give a size with its unit, such as 500MiB or 2GB")
}

async fn person(ledger: &Ledger, name: &str) -> Result<Person> {
    ledger.find_person(name).await?.with_context(|| format!("nobody is named {}", quoted(name)))
}

pub async fn list(storage: &Storage) -> Result<()> {
    let database = Database::existing(storage).await?;
    let largest = Ledger::open(&database.url).await?.largest_holdings(MAX_LISTED).await?;
    if largest.is_empty() {
        eprintln!("Nobody has any files.");
    }
    for Holdings { name, files, bytes, quota_bytes, .. } in largest {
        // A reader that has gone wants no more.
        let _ = writeln!(
            std::io::stdout(),
            "{name}: {} of {} in {}",
            size(bytes),
            size(quota_bytes),
            counted(files, "file")
        );
    }
    Ok(())
}

impl Quota {
    pub async fn run(self) -> Result<()> {
        let database = Database::existing(&self.storage).await?;
        let ledger = Ledger::open(&database.url).await?;
        let person = match &self.name {
            Some(name) => Some(person(&ledger, name).await?),
            None => None,
        };
        ledger.set_quota(person.as_ref().map(|person| person.id), self.size).await?;
        let who = person.map_or("Each participant with no quota of its own".to_owned(), |person| person.name);
        println!("{who} may keep {} of files.", size(self.size));
        Ok(())
    }
}

impl DeleteFiles {
    pub async fn run(self) -> Result<()> {
        let database = Database::existing(&self.storage).await?;
        let ledger = Ledger::open(&database.url).await?;
        let uploader = person(&ledger, &self.name).await?;
        let files = ledger.oldest_files(uploader.id, self.keep).await?;
        if !self.dry_run {
            ledger
                .delete_files(&files)
                .await
                .context("some files may have been deleted; run this again for the rest")?;
        }
        let (verb, bytes) =
            (if self.dry_run { "Would delete" } else { "Deleted" }, files.iter().map(|file| file.1).sum());
        println!("{verb} {} of {}, {} in all.", counted(files.len() as i64, "file"), uploader.name, size(bytes));
        Ok(())
    }
}
