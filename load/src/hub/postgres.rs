//! A Postgres that the harness runs itself, so that several hubs can share it and it can be crashed.

use std::{
    env,
    fs::{self, File},
    net::SocketAddr,
    os::unix::{fs::chown, process::CommandExt},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use nix::{
    sys::signal::{Signal, kill},
    unistd::{Pid, User, geteuid},
};
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;

use super::Hub;
use crate::{drive::PATIENCE, usage::descendant_pids};

const LOOK_INTERVAL: Duration = Duration::from_millis(10);
/// As in the hub's private cluster, so that the figures compare. Postgres's defaults are durable.
const SETTINGS: [&str; 4] = ["listen_addresses=", "max_connections=128", "max_wal_size=2GB", "jit=off"];

/// Dropping it stops the server, then deletes its data.
pub struct Postgres {
    server: Option<Child>,
    programs: PathBuf,
    /// Postgres refuses to be root.
    user: Option<User>,
    /// Anyone on the machine can connect to a proxy in front of it.
    password: String,
    directory: TempDir,
}

impl Postgres {
    pub async fn create(hub_binary: &Path) -> Result<Self> {
        let directory = TempDir::with_prefix("plenum-load-").context("cannot create a directory; check TMPDIR")?;
        let nobody = || User::from_name("nobody")?.context("there is no user `nobody`: run as an ordinary user");
        let user = geteuid().is_root().then(nobody).transpose()?;
        let password = format!("{:032x}", rand::random::<u128>());
        let mut postgres = Self { server: None, programs: programs_of(hub_binary).await?, user, password, directory };
        postgres.initdb().await?;
        postgres.start().await?;
        Ok(postgres)
    }

    async fn initdb(&self) -> Result<()> {
        let password_file = self.path("password");
        fs::set_permissions(self.directory.path(), std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        fs::write(&password_file, &self.password)?;
        for path in [self.directory.path(), &password_file] {
            chown(path, self.user.as_ref().map(|user| user.uid.as_raw()), None)?;
        }
        let mut command = self.command("initdb");
        command.args(["--username=plenum", "--auth=password", "--encoding=UTF8", "--locale=C", "--data-checksums"]);
        command.arg("--pwfile").arg(password_file);
        let advice = if self.user.is_some() { "; as root, TMPDIR and Postgres must be open to `nobody`" } else { "" };
        let output = tokio::process::Command::from(command).kill_on_drop(true).output().await;
        let output = output.with_context(|| format!("cannot run initdb in {:?}{advice}", self.programs))?;
        ensure!(output.status.success(), "initdb failed{advice}: {}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(())
    }

    /// Returns when it takes connections.
    pub async fn start(&mut self) -> Result<()> {
        let began = Instant::now();
        while !self.is_ready() {
            // It refuses to start until the last process of a killed server is gone.
            if self.running_pid().is_none() {
                self.server = Some(self.spawn()?);
            }
            if began.elapsed() > PATIENCE {
                let log = fs::read_to_string(self.log_file()).unwrap_or_default();
                anyhow::bail!("Postgres did not start: {:?}", Vec::from_iter(log.lines().rev().take(5)));
            }
            tokio::time::sleep(LOOK_INTERVAL).await;
        }
        Ok(())
    }

    /// An immediate shutdown, which writes no checkpoint.
    pub async fn quit(&mut self) {
        self.signal(Signal::SIGQUIT);
        self.exit().await;
    }

    /// `kill -9` of every process, or without /proc of the first, which the others then follow.
    pub async fn kill(&mut self) {
        // While it is stopped it reaps no child, so their ids cannot pass to other processes.
        if let Some(pid) = self.signal(Signal::SIGSTOP) {
            for child in descendant_pids(pid) {
                let _ = kill(Pid::from_raw(child.cast_signed()), Signal::SIGKILL);
            }
        }
        self.signal(Signal::SIGKILL);
        self.exit().await;
    }

    pub fn socket(&self) -> PathBuf {
        self.path(".s.PGSQL.5432")
    }

    pub fn url(&self) -> String {
        let directory = self.directory.path().as_os_str().as_encoded_bytes();
        let host: String = url::form_urlencoded::byte_serialize(directory).collect();
        format!("postgres://plenum:{}@localhost:5432/postgres?host={host}", self.password)
    }

    pub fn url_through(&self, proxy: SocketAddr) -> String {
        format!("postgres://plenum:{}@{proxy}/postgres?sslmode=disable", self.password)
    }

    pub fn log_file(&self) -> PathBuf {
        self.path("postgres.log")
    }

    fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        let inherited = ["PATH", "LD_LIBRARY_PATH"].into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
        command.env_clear().envs(inherited).env("LC_ALL", "C").env("PGDATA", self.path("data"));
        command.current_dir("/").stdin(Stdio::null()).process_group(0);
        if let Some(user) = &self.user {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        // Stops it even if the harness is killed outright.
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call and allocates nothing.
        unsafe {
            command.pre_exec(|| Ok(nix::sys::prctl::set_pdeathsig(Signal::SIGQUIT)?));
        }
        command
    }

    fn spawn(&self) -> Result<Child> {
        let log = File::options().create(true).append(true).open(self.log_file())?;
        let mut command = self.command("postgres");
        command.arg("-k").arg(self.directory.path()).args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        command.stdout(log.try_clone()?).stderr(log).spawn().context("cannot run postgres")
    }

    /// A killed server leaves its file behind, still saying `ready`.
    fn is_ready(&mut self) -> bool {
        let file = fs::read_to_string(self.path("data/postmaster.pid")).unwrap_or_default();
        let is_its_own = self.running_pid().is_some_and(|pid| file.lines().next() == Some(&pid.to_string()));
        is_its_own && file.lines().any(|line| line.trim() == "ready")
    }

    fn running_pid(&mut self) -> Option<u32> {
        let server = self.server.as_mut()?;
        matches!(server.try_wait(), Ok(None)).then(|| server.id())
    }

    fn signal(&mut self, signal: Signal) -> Option<u32> {
        self.running_pid().filter(|pid| kill(Pid::from_raw(pid.cast_signed()), signal).is_ok())
    }

    async fn exit(&mut self) {
        while self.running_pid().is_some() {
            tokio::time::sleep(LOOK_INTERVAL).await;
        }
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.signal(Signal::SIGQUIT);
        let _ = self.server.as_mut().map(Child::wait);
    }
}

/// Those that the hub runs its private cluster with, which it has found or fetched.
async fn programs_of(hub_binary: &Path) -> Result<PathBuf> {
    let hub = Hub::start(hub_binary).await?;
    let mut database = PgConnection::connect(&hub.database_url().await?).await?;
    let directory = sqlx::query_scalar::<_, String>("SELECT setting FROM pg_config WHERE name = 'BINDIR'");
    Ok(directory.fetch_one(&mut database).await?.into())
}
