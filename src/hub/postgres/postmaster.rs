//! One run of the Postgres server.

use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use anyhow::{Context, Result, bail};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{
    account::Account,
    binaries::Binaries,
    home::Home,
    leftovers, log,
    settings::{PORT, SERVER_SETTINGS},
    socket::Socket,
};

const POLL_INTERVAL: Duration = Duration::from_millis(2);
const SLOW_START: Duration = Duration::from_secs(5);
const LOG_END_WAIT: Duration = Duration::from_secs(2);
/// Fast shutdown, then immediate shutdown, then force. None of them loses a committed transaction.
const SHUTDOWN_STEPS: [(Signal, Duration); 3] = [
    (Signal::SIGINT, Duration::from_secs(30)),
    (Signal::SIGQUIT, Duration::from_secs(10)),
    (Signal::SIGKILL, Duration::from_secs(5)),
];

/// All that is set up once, and from which the server can be started any number of times.
pub struct Launch {
    pub home: Home,
    pub binaries: Binaries,
    pub account: Account,
    pub socket: Socket,
}

impl Launch {
    fn command(&self) -> Command {
        let mut command = self.account.command(&self.binaries.postgres());
        command.arg("-D").arg(self.home.cluster_dir()).arg("-k").arg(self.socket.dir());
        command.args(["-p", &PORT.to_string()]).args(SERVER_SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        command
    }
}

/// Dropping it stops the server and blocks until it has exited.
pub struct Postmaster {
    child: Child,
    /// Yields the last of the server's output once all its processes have closed it.
    log_tail: mpsc::Receiver<Vec<u8>>,
}

impl Postmaster {
    /// Returns once the server accepts connections. Crash recovery takes as long as it takes, so there is no deadline.
    pub async fn start(launch: &Launch) -> Result<Postmaster> {
        let home = &launch.home;
        let lock = leftovers::clear(home).await?;
        let mut command = launch.command();
        command.stdin(lock.for_child()?).stdout(Stdio::null());
        let mut postmaster = Postmaster::spawn(command, home)
            .with_context(|| format!("cannot run {}", launch.binaries.postgres().display()))?;
        lock.record_postmaster(postmaster.child.id())?;

        let mut notice_at = Some(Instant::now() + SLOW_START);
        while !fs::read(home.pid_file()).is_ok_and(|pid_file| reports_ready(&pid_file, postmaster.pid())) {
            if let Some(status) = postmaster.child.try_wait()? {
                let tail = log::printable(&postmaster.log_tail.recv_timeout(LOG_END_WAIT).unwrap_or_default());
                bail!("Postgres failed to start ({status}). The end of {}:\n{tail}", home.log_file().display());
            }
            if notice_at.take_if(|at| *at <= Instant::now()).is_some() {
                tracing::info!("Postgres is still starting or recovering; see {}", home.log_file().display());
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        Ok(postmaster)
    }

    /// The parent-death signal follows the spawning thread, so the server is spawned by the thread that keeps its log:
    /// that one lives as long as the server does, whichever thread calls this.
    fn spawn(mut command: Command, home: &Home) -> Result<Postmaster> {
        let (output, server_end) = io::pipe()?;
        command.stderr(server_end);
        let (send_child, child) = mpsc::sync_channel(1);
        let (send_tail, log_tail) = mpsc::sync_channel(1);
        let log_file = home.log_file();
        thread::Builder::new().name("postgres-log".into()).spawn(move || {
            let _ = send_child.send(command.spawn());
            // Closes the hub's copies of the pipe and the lock.
            drop(command);
            let _ = send_tail.send(log::record(output, &log_file));
        })?;
        Ok(Postmaster { child: child.recv()??, log_tail })
    }

    fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id().cast_signed())
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Postmaster {
    fn drop(&mut self) {
        for (signal, patience) in SHUTDOWN_STEPS {
            // Until the child is reaped, its id cannot pass to another process.
            if self.is_running() && kill(self.pid(), signal).is_ok() {
                let deadline = Instant::now() + patience;
                while self.is_running() && Instant::now() < deadline {
                    thread::sleep(POLL_INTERVAL);
                }
            }
        }
        let _ = self.log_tail.recv_timeout(LOG_END_WAIT);
    }
}

/// Reads `postmaster.pid` as `pg_ctl` does. Unlike trial connections, that leaves no failures in the log.
fn reports_ready(pid_file: &[u8], pid: Pid) -> bool {
    let status = pid_file.split(|&byte| byte == b'\n').nth(7);
    leftovers::parse_pid(pid_file) == Some(pid) && status.is_some_and(|status| status.trim_ascii() == b"ready")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_servers_own_word_counts_as_ready() {
        let pid_file = |status| format!("41\n/data\n1700000000\n5432\n/socket\n\n  7  9\n{status}\n").into_bytes();
        assert!(reports_ready(&pid_file("ready   "), Pid::from_raw(41)));
        assert!(!reports_ready(&pid_file("ready   "), Pid::from_raw(42)));
        assert!(!reports_ready(&pid_file("starting"), Pid::from_raw(41)));
        assert!(!reports_ready(b"41\n/data\n", Pid::from_raw(41)));
    }
}
