//! A `plenum serve` on loopback and a temporary data directory.

use std::{
    fs::{self, File},
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    process::{Child, Command},
};

use crate::usage::descendant_pids;

/// A first start may have to install Postgres.
const START_TIMEOUT: Duration = Duration::from_secs(600);
/// Longer than the hub gives its Postgres.
const STOP_TIMEOUT: Duration = Duration::from_secs(60);
const GREETING_BYTES: u64 = 4096;
const LOG_TAIL_BYTES: usize = 2000;

/// Dropping it stops the hub and its Postgres, then deletes their data.
pub struct Hub {
    // Before `home`, to be dropped first.
    process: Process,
    home: Home,
}

impl Hub {
    pub async fn start(binary: &Path) -> Result<Self> {
        Self::start_with(binary, None).await
    }

    /// A node on a Postgres that the harness runs.
    pub async fn start_on(binary: &Path, database_url: String) -> Result<Self> {
        Self::start_with(binary, Some(database_url)).await
    }

    async fn start_with(binary: &Path, outside_url: Option<String>) -> Result<Self> {
        let directory = TempDir::with_prefix("plenum-load-").context("cannot create a directory; check TMPDIR")?;
        let home = Home { binary: binary.to_owned(), directory, outside_url, has_rate_limits: false };
        Ok(Self { process: Process::start(&home, (Ipv4Addr::LOCALHOST, 0).into()).await?, home })
    }

    /// A clean stop, then a start on the same address and data.
    pub async fn restart(&mut self) -> Result<()> {
        self.process.stop();
        self.process = Process::start(&self.home, self.address()).await?;
        Ok(())
    }

    /// The same, with the limits that a hub has by default.
    pub async fn restart_with_limits(&mut self) -> Result<()> {
        self.home.has_rate_limits = true;
        self.restart().await
    }

    /// Signals the first process of the hub's own Postgres, or all of them. Gives their number.
    pub fn signal_postgres(&mut self, signal: Signal, all: bool) -> u64 {
        // While they are stopped they reap no child, so no id can pass to another process.
        self.signal(Signal::SIGSTOP);
        let send = |pid: u32, signal| kill(Pid::from_raw(pid.cast_signed()), signal).is_ok();
        let mut pids = descendant_pids(self.pid());
        pids.truncate(1);
        if all && pids.iter().any(|&postmaster| send(postmaster, Signal::SIGSTOP)) {
            pids = descendant_pids(self.pid());
        }
        let signalled = pids.into_iter().rev().filter(|&pid| send(pid, signal)).count();
        self.signal(Signal::SIGCONT);
        signalled as u64
    }

    /// On a new port, since another program may have taken the old one.
    pub async fn start_again(&mut self) -> Result<()> {
        self.process.stop();
        self.process = Process::start(&self.home, (Ipv4Addr::LOCALHOST, 0).into()).await?;
        Ok(())
    }

    pub fn signal(&mut self, signal: Signal) {
        self.process.signal(signal);
    }

    pub fn is_running(&mut self) -> bool {
        self.process.is_running()
    }

    /// False if it is still running after the time that a stop may take.
    pub async fn exits(&mut self) -> bool {
        tokio::time::timeout(STOP_TIMEOUT, self.process.child.wait()).await.is_ok()
    }

    pub fn log_file(&self) -> PathBuf {
        self.home.log_file()
    }

    pub fn address(&self) -> SocketAddr {
        self.process.address
    }

    pub fn pid(&self) -> u32 {
        self.process.pid
    }

    /// From the latest spawn until the hub said that it was listening.
    pub fn time_to_ready(&self) -> Duration {
        self.process.time_to_ready
    }

    pub async fn database_url(&self) -> Result<String> {
        let output = self.home.command(&["admin", "database-url"]).output().await?;
        ensure!(output.status.success(), "no database URL: {}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(String::from_utf8(output.stdout)?.trim().to_owned())
    }

    pub fn log_tail(&self) -> String {
        self.home.log_tail()
    }
}

struct Home {
    binary: PathBuf,
    directory: TempDir,
    /// Without it, the hub runs its own Postgres.
    outside_url: Option<String>,
    has_rate_limits: bool,
}

impl Home {
    /// The program without the user's settings: a `DATABASE_URL` must never draw the load to real data.
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        let is_setting =
            |name: &str| name == "DATABASE_URL" || (name.starts_with("PLENUM_") && name != "PLENUM_POSTGRES_BIN");
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_setting)) {
            command.env_remove(name);
        }
        command.args(arguments).arg("--data-dir").arg(self.directory.path().join("data"));
        command.envs(self.outside_url.iter().map(|url| ("PLENUM_DATABASE_URL", url)));
        command.stdin(Stdio::null()).kill_on_drop(true);
        command
    }

    fn log_file(&self) -> PathBuf {
        self.directory.path().join("hub.log")
    }

    fn log_tail(&self) -> String {
        let log = fs::read(self.log_file()).unwrap_or_default();
        String::from_utf8_lossy(&log[log.len().saturating_sub(LOG_TAIL_BYTES)..]).trim().to_owned()
    }
}

struct Process {
    child: Child,
    pid: u32,
    address: SocketAddr,
    time_to_ready: Duration,
    owns_postgres: bool,
}

impl Process {
    async fn start(home: &Home, address: SocketAddr) -> Result<Self> {
        let mut command = home.command(&["serve", "--sign-up", "--listen", &address.to_string()]);
        if !home.has_rate_limits {
            command.args(["--rate-limit", "0"]);
        }
        let log = File::options().create(true).append(true).open(home.log_file())?;
        let owns_postgres = home.outside_url.is_none();
        // In its own group, Ctrl-C reaches it only through us, once the load has stopped.
        command.process_group(0).stdout(Stdio::piped()).stderr(log);
        // Stops the hub even if the harness is killed outright.
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call and allocates nothing.
        unsafe {
            let signal = if owns_postgres { Signal::SIGTERM } else { Signal::SIGKILL };
            command.pre_exec(move || Ok(nix::sys::prctl::set_pdeathsig(signal)?));
        }
        let spawned = Instant::now();
        let mut child = command.spawn().with_context(|| {
            format!("cannot run {}; build it with `cargo build`, or pass --hub-binary", home.binary.display())
        })?;
        let (stdout, pid) = child.stdout.take().zip(child.id()).expect("a new child has its pipe and its id");
        let mut process = Self { child, pid, address, time_to_ready: Duration::ZERO, owns_postgres };

        let mut greeting = String::new();
        let mut stdout = BufReader::new(stdout.take(GREETING_BYTES));
        let _ = tokio::time::timeout(START_TIMEOUT, stdout.read_line(&mut greeting)).await;
        process.time_to_ready = spawned.elapsed();
        match greeting.split_once("listening on http://").and_then(|(_, address)| address.trim().parse().ok()) {
            Some(address) => process.address = address,
            None => {
                process.stop();
                let log = home.log_tail();
                let cause = if log.is_empty() { "it logged nothing; is it the `plenum` program?" } else { &log };
                bail!("{} did not become ready: {cause}", home.binary.display())
            }
        }
        Ok(process)
    }

    /// Blocks until the hub has exited, which it does after its Postgres. One that has none is killed outright: it
    /// may be paused, or its link to the database may pass through this very thread.
    fn stop(&mut self) {
        for signal in self.owns_postgres.then_some(Signal::SIGINT).into_iter().chain([Signal::SIGKILL]) {
            if self.signal(signal) {
                let deadline = Instant::now() + STOP_TIMEOUT;
                while self.is_running() && Instant::now() < deadline {
                    std::thread::sleep(Duration::from_millis(5));
                }
            }
        }
    }

    fn signal(&mut self, signal: Signal) -> bool {
        // Until the child is reaped, its id cannot pass to another process.
        self.is_running() && kill(Pid::from_raw(self.pid.cast_signed()), signal).is_ok()
    }

    fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}
