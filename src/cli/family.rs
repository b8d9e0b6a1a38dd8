//! A child process and all that it starts, which end together.

use std::{io, time::Duration};

use nix::{
    sys::signal::{Signal, kill, killpg},
    unistd::Pid,
};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
use tokio::process::{Child, Command};

use crate::retry::fresh_key;

/// One may start another while they are being killed.
const MAX_SWEEPS: usize = 5;

/// Coding agents run their commands in process groups of their own, so these are known by an inherited variable.
pub struct Family {
    pub child: Child,
    group: Pid,
    mark: String,
}

impl Family {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let variable = format!("PLENUM_FAMILY_{}", fresh_key());
        let child = command.env(&variable, "1").process_group(0).kill_on_drop(true).spawn()?;
        let group = Pid::from_raw(child.id().expect("it has not been waited for") as i32);
        Ok(Self { child, group, mark: format!("{variable}=1") })
    }

    /// Asks the child to end, and kills whatever is left after that or after `patience`.
    pub async fn end(mut self, patience: Duration) {
        if self.child.id().is_some() {
            let _ = kill(self.group, Signal::SIGTERM);
            let _ = tokio::time::timeout(patience, self.child.wait()).await;
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        // Once the child has been waited for, its number may be another's.
        if self.child.id().is_some() {
            let _ = killpg(self.group, Signal::SIGKILL);
        }
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
        for _ in 0..MAX_SWEEPS {
            let mut system = System::new();
            system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
            let marked = system.processes().values().filter(|it| it.environ().iter().any(|each| *each == *self.mark));
            if marked.filter(|process| process.kill()).count() == 0 {
                break;
            }
        }
    }
}
