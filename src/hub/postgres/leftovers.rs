//! Clears away what a killed hub left of its cluster.
//!
//! The postmaster gets a locked file as its standard input, and every backend inherits it. The lock is therefore free
//! exactly when all of them are gone. A process id cannot tell that: it may be a zombie's, or have been reused.

use std::fs::{self, File};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{
    home::{Home, ignore_missing},
    lock,
};

const LOCK_NAME: &str = "processes.lock";
const ORPHAN_WAIT: Duration = Duration::from_secs(1);
const EXIT_WAIT: Duration = Duration::from_secs(30);

/// The lock that the processes of one run of Postgres share. Its note is their postmaster's id.
pub struct ProcessLock(File);

impl ProcessLock {
    pub fn for_child(&self) -> Result<File> {
        Ok(self.0.try_clone()?)
    }

    pub fn record_postmaster(self, pid: u32) -> Result<()> {
        lock::write_note(&self.0, &pid.to_string())
    }
}

/// Ends any earlier run of Postgres and removes its pid file. The caller holds the hub's lock.
pub async fn clear(home: &Home) -> Result<ProcessLock> {
    let path = home.dir().join(LOCK_NAME);
    let file = lock::open(&path)?;
    let recorded = lock::read_note(&file).and_then(|note| parse_pid(note.as_bytes()));
    // A postmaster that someone started by hand has another id. It is left alone, and Postgres refuses a second one.
    let own_postmaster = || recorded.filter(|&pid| fs::read(home.pid_file()).is_ok_and(|s| parse_pid(&s) == Some(pid)));

    let mut gone = lock::acquire_within(&file, Duration::ZERO).await?;
    for shutdown in [Signal::SIGINT, Signal::SIGQUIT] {
        if gone {
            break;
        }
        if let Some(pid) = own_postmaster() {
            // It may have exited just now.
            let _ = kill(pid, shutdown);
        }
        gone = lock::acquire_within(&file, EXIT_WAIT).await?;
    }
    if !gone {
        bail!("Postgres processes of an earlier hub do not exit; end those that `lsof {}` lists", path.display());
    }

    if own_postmaster().is_some() {
        ignore_missing(fs::remove_file(home.pid_file())).context("cannot remove Postgres's stale pid file")?;
    }
    Ok(ProcessLock(file))
}

/// Ends the backends of a postmaster that has died. An idle one leaves by itself, but a busy one would first finish
/// its statement. Each is in a session of its own, so only its standard input gives it away, and only on Linux.
pub async fn kill_orphans(home: &Home) -> Result<()> {
    let path = home.dir().join(LOCK_NAME);
    for process in fs::read_dir("/proc").into_iter().flatten().flatten() {
        if let Some(pid) = parse_pid(process.file_name().as_encoded_bytes())
            && fs::read_link(process.path().join("fd/0")).is_ok_and(|input| input == path)
        {
            let _ = kill(pid, Signal::SIGKILL);
        }
    }
    lock::acquire_within(&lock::open(&path)?, ORPHAN_WAIT).await.map(drop)
}

/// The process id on the first line of `text`. Never zero or negative, which `kill` would take for a group.
pub fn parse_pid(text: &[u8]) -> Option<Pid> {
    let line = text.split(|&byte| byte == b'\n').next()?;
    str::from_utf8(line).ok()?.parse().ok().filter(|&pid| pid > 0).map(Pid::from_raw)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_single_process_is_ever_named() {
        assert_eq!(parse_pid(b"412\n/data/\xff\n"), Some(Pid::from_raw(412)));
        for text in ["", "0\n", "-412\n", "x\n412\n"] {
            assert_eq!(parse_pid(text.as_bytes()), None, "{text:?}");
        }
    }
}
