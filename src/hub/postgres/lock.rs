//! File locks. The kernel releases them when their holders die, so none is ever stale.

use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Read};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::home::Home;

const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// A hub that was killed a moment ago may still be exiting.
const HUB_EXIT_WAIT: Duration = Duration::from_secs(2);
const MAX_NOTE_BYTES: u64 = 4096;

pub fn open(path: &Path) -> Result<File> {
    let file = File::options().read(true).write(true).create(true).truncate(false).mode(0o600).open(path);
    file.with_context(|| format!("cannot open {}", path.display()))
}

/// Takes the exclusive lock, or returns false if others hold it for all of `patience`.
pub async fn acquire_within(file: &File, patience: Duration) -> Result<bool> {
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(true),
            Err(TryLockError::WouldBlock) if started.elapsed() >= patience => return Ok(false),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(POLL_INTERVAL).await,
            Err(TryLockError::Error(error)) => return Err(error).context("cannot lock a file; use a local disk"),
        }
    }
}

/// Leaves one line in a lock file, for whoever finds it locked.
pub fn write_note(file: &File, note: &str) -> Result<()> {
    file.set_len(0)
        .and_then(|()| file.write_all_at(format!("{note}\n").as_bytes(), 0))
        .context("cannot write to the data directory")
}

/// The note in a freshly opened lock file, if a whole one is there.
pub fn read_note(file: &File) -> Option<String> {
    let mut note = String::new();
    file.take(MAX_NOTE_BYTES).read_to_string(&mut note).ok()?;
    note.strip_suffix('\n').map(str::to_owned)
}

/// Held by the one hub that runs on a data directory. Once the cluster is ready, the file holds its URL.
pub struct HubLock(File);

impl HubLock {
    pub async fn acquire(home: &Home) -> Result<HubLock> {
        let file = open(&home.hub_lock_file())?;
        ensure!(
            acquire_within(&file, HUB_EXIT_WAIT).await?,
            "another hub is already running on {}; stop it, or give this one its own --data-dir",
            home.data_dir().display()
        );
        file.set_len(0).context("cannot write to the data directory")?;
        Ok(HubLock(file))
    }

    pub fn publish(&self, url: &str) -> Result<()> {
        write_note(&self.0, url)
    }

    pub fn published_url(home: &Home) -> Result<Option<String>> {
        let path = home.hub_lock_file();
        let file = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file.with_context(|| format!("cannot open {}; run this as the hub's user", path.display()))?,
        };
        match file.try_lock_shared() {
            Ok(()) => Ok(None),
            Err(TryLockError::WouldBlock) => Ok(read_note(&file)),
            Err(TryLockError::Error(error)) => Err(error).with_context(|| format!("cannot lock {}", path.display())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_url_shows_only_while_the_hub_that_published_it_lives() {
        let data_dir = tempfile::tempdir().unwrap();
        let home = Home::create(data_dir.path()).unwrap();
        let published = || HubLock::published_url(&home).unwrap();
        assert_eq!(published(), None);

        let first = HubLock::acquire(&home).await.unwrap();
        first.publish("postgres:///first").unwrap();
        assert_eq!(published().as_deref(), Some("postgres:///first"));

        drop(first);
        let _second = HubLock::acquire(&home).await.unwrap();
        assert_eq!(published(), None);
    }
}
