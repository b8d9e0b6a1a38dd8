//! What the hub is measured beside: finding each program, and running it on loopback for the length of a run.

pub mod nats;
pub mod pgbench;
pub mod postgres;
pub mod redis;

use std::{
    fs::{self, File},
    net::{Ipv4Addr, TcpListener},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::drive::PATIENCE;

#[derive(clap::Args)]
pub struct Programs {
    /// [default: on PATH, or where Debian puts it]
    #[arg(long, value_name = "PATH")]
    pgbench: Option<PathBuf>,
    /// [default: on PATH]
    #[arg(long, value_name = "PATH")]
    redis_server: Option<PathBuf>,
    /// [default: on PATH, or where Debian puts it]
    #[arg(long, value_name = "PATH")]
    nats_server: Option<PathBuf>,
}

/// A program's path, or how to install it.
pub type Found = Result<PathBuf, String>;

impl Programs {
    pub fn pgbench(&self) -> Found {
        find("pgbench", self.pgbench.as_deref(), "postgresql", "postgresql")
    }

    pub fn redis(&self) -> Found {
        find("redis-server", self.redis_server.as_deref(), "redis-server", "redis")
    }

    pub fn nats(&self) -> Found {
        find("nats-server", self.nats_server.as_deref(), "nats-server", "nats-server")
    }
}

fn find(name: &str, given: Option<&Path>, apt_package: &str, brew_package: &str) -> Found {
    let candidates = given.map_or_else(|| usual_places(name), |path| vec![path.to_owned()]);
    let runs = |path: &PathBuf| Command::new(path).arg("--version").output().is_ok_and(|ran| ran.status.success());
    candidates.into_iter().find(runs).ok_or_else(|| {
        format!(
            "no working {name}: `apt install {apt_package}` (Debian, Ubuntu), `brew install {brew_package}` (macOS), \
             or give its path in --{name}"
        )
    })
}

fn usual_places(name: &str) -> Vec<PathBuf> {
    let postgres = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten().map(|at| at.path().join("bin"));
    let off_path = postgres.chain(["/usr/sbin".into()]).map(|place| place.join(name));
    which::which_all(name).into_iter().flatten().chain(off_path).collect()
}

/// Dropping it kills the server, then deletes its data.
struct Server {
    child: Child,
    authority: String,
    directory: TempDir,
}

impl Server {
    /// `configure` is given a free port and a directory. The server is up once it has logged `ready`.
    async fn start(
        program: &Path,
        ready: &str,
        configure: impl FnOnce(&mut Command, u16, &Path) -> Result<()>,
    ) -> Result<Self> {
        let directory = TempDir::with_prefix("plenum-load-").context("cannot create a directory; check TMPDIR")?;
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let mut command = Command::new(program);
        configure(&mut command, address.port(), directory.path())?;
        let log = File::create(directory.path().join("log"))?;
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        // Stops it even if the harness is killed outright.
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call and allocates nothing.
        unsafe {
            let end_with_parent = || Ok(nix::sys::prctl::set_pdeathsig(nix::sys::signal::Signal::SIGKILL)?);
            std::os::unix::process::CommandExt::pre_exec(&mut command, end_with_parent);
        }
        let child = command.spawn().with_context(|| format!("cannot run {program:?}"))?;
        let (mut server, began) = (Self { child, authority: address.to_string(), directory }, Instant::now());
        loop {
            let log = fs::read_to_string(server.directory.path().join("log"))?;
            if log.contains(ready) {
                return Ok(server);
            }
            let may_yet = server.child.try_wait()?.is_none() && began.elapsed() < PATIENCE;
            ensure!(may_yet, "{program:?} did not become ready:\n{}", log.trim());
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
