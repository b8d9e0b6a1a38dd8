//! The private Postgres cluster, seen through the `plenum` binary.

use std::fs::{self, File, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, getpgid};
use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection, PgConnection};
use tempfile::{NamedTempFile, tempdir};

use crate::support::TestHub;

/// Long enough for a first start that has to install Postgres.
const PATIENCE: Duration = Duration::from_secs(300);

fn plenum(args: &[&str], data_dir: &Path) -> Command {
    let mut command = TestHub::program().into_std();
    command.args(args).arg("--data-dir").arg(data_dir).stdin(Stdio::null());
    command
}

fn serve(data_dir: &Path) -> Command {
    plenum(&["serve", "--listen", "127.0.0.1:0"], data_dir)
}

fn running_url(data_dir: &Path) -> Option<String> {
    let output = plenum(&["admin", "database-url"], data_dir).output().unwrap();
    Some(String::from_utf8(output.stdout).unwrap().trim().to_owned()).filter(|url| url.starts_with("postgres://"))
}

#[track_caller]
fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

struct Hub {
    process: Child,
    stderr: NamedTempFile,
    /// Yields once if the hub gets ready, and closes when it exits.
    ready: mpsc::Receiver<()>,
}

impl Hub {
    fn spawn(command: &mut Command) -> Hub {
        let stderr = NamedTempFile::new().unwrap();
        let mut process = command.stdout(Stdio::piped()).stderr(stderr.reopen().unwrap()).spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).split(b'\n').map_while(Result::ok);
        let (announce, ready) = mpsc::channel();
        thread::spawn(move || {
            for _ in lines.filter(|line| String::from_utf8_lossy(line).contains("listening on http://")) {
                let _ = announce.send(());
            }
        });
        Hub { process, stderr, ready }
    }

    #[track_caller]
    fn start(command: &mut Command) -> Hub {
        let hub = Hub::spawn(command);
        assert!(hub.ready.recv_timeout(PATIENCE).is_ok(), "the hub did not start: {}", hub.errors());
        hub
    }

    /// The error with which the hub declines to start.
    #[track_caller]
    fn refusal(command: &mut Command) -> String {
        let mut hub = Hub::spawn(command);
        assert!(hub.ready.recv_timeout(PATIENCE).is_err(), "the hub started");
        assert_eq!(hub.exit_code(), Some(1), "{}", hub.errors());
        hub.errors()
    }

    fn errors(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.stderr.path()).unwrap()).into_owned()
    }

    fn pid(&self) -> Pid {
        Pid::from_raw(self.process.id().cast_signed())
    }

    fn exit_code(&mut self) -> Option<i32> {
        wait_until("the hub exits", || self.process.try_wait().unwrap().is_some());
        self.process.wait().unwrap().code()
    }

    #[track_caller]
    fn stop(mut self) {
        kill(self.pid(), Signal::SIGTERM).unwrap();
        assert_eq!(self.exit_code(), Some(0), "{}", self.errors());
    }

    fn kill_9(mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        if let Ok(None) = self.process.try_wait() {
            let _ = kill(self.pid(), Signal::SIGTERM);
            let _ = self.process.wait();
        }
    }
}

fn connect_options(data_dir: &Path) -> PgConnectOptions {
    running_url(data_dir).expect("a hub is running").parse().unwrap()
}

async fn connect(data_dir: &Path) -> PgConnection {
    PgConnection::connect_with(&connect_options(data_dir)).await.unwrap()
}

async fn setting(database: &mut PgConnection, name: &str) -> String {
    sqlx::query_scalar("SELECT current_setting($1)").bind(name).fetch_one(database).await.unwrap()
}

/// Commits one more row, and returns how many there are.
async fn add_row(data_dir: &Path) -> i64 {
    let mut database = connect(data_dir).await;
    let add = "CREATE TABLE IF NOT EXISTS kept (n int); INSERT INTO kept VALUES (1)";
    sqlx::raw_sql(add).execute(&mut database).await.unwrap();
    sqlx::query_scalar("SELECT count(*) FROM kept").fetch_one(&mut database).await.unwrap()
}

fn pid_file(data_dir: &Path) -> PathBuf {
    data_dir.join("postgres/data/postmaster.pid")
}

fn postmaster(data_dir: &Path) -> Pid {
    Pid::from_raw(
        BufReader::new(File::open(pid_file(data_dir)).unwrap()).lines().next().unwrap().unwrap().parse().unwrap(),
    )
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().mode() & 0o777
}

#[tokio::test]
async fn is_private_and_durable_whatever_the_environment_says() {
    let dir = tempdir().unwrap();
    let disturbances = [("PGDATA", "/nowhere"), ("PGPORT", "1"), ("PGUSER", "other"), ("LC_ALL", "xx_XX.KOI8-R")];
    let hub = Hub::start(serve(dir.path()).envs(disturbances).env("PGSSLMODE", "require"));

    let mut database = connect(dir.path()).await;
    for name in ["fsync", "synchronous_commit", "full_page_writes"] {
        assert_eq!(setting(&mut database, name).await, "on", "{name}");
    }
    assert_eq!(setting(&mut database, "listen_addresses").await, "");
    assert_eq!(setting(&mut database, "server_encoding").await, "UTF8");
    let collation = sqlx::query_scalar("SELECT datcollate::text FROM pg_database WHERE datname = current_database()");
    assert_eq!(collation.fetch_one(&mut database).await.ok(), Some("C".to_owned()));
    assert_eq!(mode(&dir.path().join("postgres")), 0o700);
    assert_ne!(getpgid(Some(postmaster(dir.path()))), getpgid(Some(hub.pid())), "Ctrl-C would reach Postgres");

    hub.stop();
    assert!(!pid_file(dir.path()).exists(), "Postgres did not shut down with the hub");
    assert_eq!(running_url(dir.path()), None);
}

#[tokio::test]
async fn the_log_holds_no_text_of_a_failed_query() {
    let dir = tempdir().unwrap();
    let hub = Hub::start(&mut serve(dir.path()));
    let mut database = connect(dir.path()).await;
    let failure = sqlx::query("SELECT $1::text::int").bind("private words").execute(&mut database).await.unwrap_err();
    assert!(failure.to_string().contains("private words"));
    hub.stop();

    let log = fs::read_to_string(dir.path().join("postgres/postgres.log")).unwrap();
    assert!(log.contains("database system is shut down") && !log.contains("private words"), "{log}");
}

#[tokio::test]
async fn a_second_hub_refuses_and_leaves_the_first_alone() {
    let dir = tempdir().unwrap();
    let _first = Hub::start(&mut serve(dir.path()));
    let error = Hub::refusal(&mut serve(dir.path()));
    assert!(error.contains("another hub is already running"), "{error}");
    assert_eq!(add_row(dir.path()).await, 1);
}

#[cfg(target_os = "linux")]
#[test]
fn kill_9_ends_the_cluster() {
    let dir = tempdir().unwrap();
    Hub::start(&mut serve(dir.path())).kill_9();
    wait_until("Postgres shuts down", || !pid_file(dir.path()).exists());
    assert_eq!(running_url(dir.path()), None);
}

#[tokio::test]
async fn a_restart_right_after_kill_9_keeps_the_data() {
    let dir = tempdir().unwrap();
    for round in 1..=6 {
        let hub = Hub::start(&mut serve(dir.path()));
        assert_eq!(add_row(dir.path()).await, round);
        if round == 6 {
            return hub.stop();
        }
        // Killing Postgres too leaves a stale pid file, orphaned backends and a log to replay.
        if round % 2 == 0 {
            kill(postmaster(dir.path()), Signal::SIGKILL).unwrap();
        }
        hub.kill_9();
    }
}

#[tokio::test]
async fn an_interrupted_first_start_leaves_no_half_cluster() {
    let dir = tempdir().unwrap();
    let hub = Hub::spawn(&mut serve(dir.path()));
    let entries = || fs::read_dir(dir.path().join("postgres")).into_iter().flatten().flatten();
    wait_until("initdb is at work", || entries().any(|entry| entry.path().join("PG_VERSION").exists()));
    hub.kill_9();

    let _hub = Hub::start(&mut serve(dir.path()));
    assert_eq!(add_row(dir.path()).await, 1);
}

#[test]
fn a_cluster_of_another_major_version_says_what_to_do() {
    let dir = tempdir().unwrap();
    Hub::start(&mut serve(dir.path())).stop();
    let version_file = dir.path().join("postgres/data/PG_VERSION");
    let version = fs::read_to_string(&version_file).unwrap();
    // Naming the binaries keeps the hub from trying to fetch the other version.
    let launch = fs::read_to_string(dir.path().join("postgres/data/postmaster.opts")).unwrap();
    let bin_dir = Path::new(launch.split(" \"").next().unwrap()).parent().unwrap();

    fs::write(&version_file, "99\n").unwrap();
    let error = Hub::refusal(serve(dir.path()).env("PLENUM_POSTGRES_BIN", bin_dir));
    for part in ["made by Postgres 99", &format!("holds Postgres {}", version.trim()), "Install Postgres 99"] {
        assert!(error.contains(part), "{error}");
    }

    fs::write(&version_file, version).unwrap();
    Hub::start(&mut serve(dir.path())).stop();
}

#[test]
fn a_failed_start_shows_the_end_of_the_log() {
    let dir = tempdir().unwrap();
    Hub::start(&mut serve(dir.path())).stop();
    fs::write(dir.path().join("postgres/data/postgresql.auto.conf"), "work_mem = 'plenty'\n").unwrap();
    let error = Hub::refusal(&mut serve(dir.path()));
    assert!(error.contains("Postgres failed to start") && error.contains("plenty"), "{error}");
}

#[test]
fn without_binaries_it_gives_the_install_command() {
    let (dir, no_binaries) = (tempdir().unwrap(), tempdir().unwrap());
    let error = Hub::refusal(serve(dir.path()).env("PLENUM_POSTGRES_BIN", no_binaries.path()));
    assert!(error.contains("no `postgres` program") && error.contains("Install Postgres with `"), "{error}");
}

/// The real programs, of which one asks the real loader for a library that no system has.
#[cfg(target_os = "linux")]
#[test]
fn a_missing_library_is_named_with_what_to_install() {
    let dir = tempdir().unwrap();
    let hub = Hub::start(&mut serve(dir.path()));
    let options = fs::read_to_string(dir.path().join("postgres/data/postmaster.opts")).unwrap();
    let installed = Path::new(options.split(' ').next().unwrap()).parent().unwrap();
    hub.stop();
    for (broken, needed, missing) in [("postgres", "libxml2.so", "libxml2.no"), ("initdb", "libc.so.6", "libc.no.6")] {
        let (data, binaries) = (tempdir().unwrap(), tempdir().unwrap());
        for program in ["postgres", "initdb"] {
            fs::copy(installed.join(program), binaries.path().join(program)).unwrap();
        }
        let rename = format!("s/{needed}/{missing}/g");
        assert!(
            Command::new("sed").args(["-i", &rename]).arg(binaries.path().join(broken)).status().unwrap().success()
        );
        let mut command = serve(data.path());
        command.env("PLENUM_POSTGRES_BIN", binaries.path()).env("LD_LIBRARY_PATH", installed.join("../lib"));
        let error = Hub::refusal(&mut command);
        assert!(error.contains(&format!("its `{broken}` needs {missing}")), "{error}");
        assert!(error.contains("Install the package") && error.contains("Install Postgres with `"), "{error}");
    }
}

#[tokio::test]
async fn works_below_a_private_directory_and_leaves_it_private() {
    let home = tempdir().unwrap();
    fs::set_permissions(&home, Permissions::from_mode(0o700)).unwrap();
    let data_dir = home.path().join(".local/share/plenum");
    let _hub = Hub::start(&mut serve(&data_dir));
    assert_eq!(add_row(&data_dir).await, 1);
    assert_eq!(mode(home.path()), 0o700);
}

#[tokio::test]
async fn works_in_awkward_long_and_relative_paths() {
    let dir = tempdir().unwrap();
    for name in ["a b+ż&%41'$x", "a,b \"c\"\nd", &"long".repeat(50)] {
        let hub = Hub::start(serve(Path::new(name)).current_dir(&dir));
        let data_dir = dir.path().join(name);
        assert_eq!(add_row(&data_dir).await, 1, "{name}");

        let options = connect_options(&data_dir);
        let guard = options.get_socket().unwrap().parent().unwrap();
        assert_eq!(mode(guard), 0o700);
        hub.stop();
        assert!(guard.starts_with(data_dir.canonicalize().unwrap()) || !guard.exists(), "{guard:?} was left behind");
    }
}

/// Makes the hub see what a default Docker container allows: no `unshare`, and no `CAP_DAC_READ_SEARCH`.
#[cfg(target_os = "linux")]
fn as_in_a_container(command: &mut Command) -> &mut Command {
    use nix::errno::Errno;
    use nix::libc::{self, BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, c_ulong, prctl, sock_filter, sock_fprog};

    const CAP_DAC_READ_SEARCH: c_ulong = 2;
    let step = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    let mut filter = [
        step(BPF_LD | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JEQ, libc::SYS_unshare as u32, 1),
        step(BPF_RET, libc::SECCOMP_RET_ERRNO | libc::EPERM as u32, 0),
        step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
    ];
    let confine = move || {
        let program = sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
        nix::sys::prctl::set_no_new_privs()?;
        // SAFETY: `program` outlives the call. An ordinary user has no capability to drop, and that call fails.
        Errno::result(unsafe {
            prctl(libc::PR_CAPBSET_DROP, CAP_DAC_READ_SEARCH);
            prctl(libc::PR_SET_SECCOMP, c_ulong::from(libc::SECCOMP_MODE_FILTER), &program)
        })?;
        Ok(())
    };
    // SAFETY: `confine` only makes system calls.
    unsafe { command.pre_exec(confine) }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_cluster_moves_into_a_container_and_back() {
    let home = tempdir().unwrap();
    fs::set_permissions(&home, Permissions::from_mode(0o700)).unwrap();
    let data_dir = home.path().join("plenum");

    let hub = Hub::start(as_in_a_container(&mut serve(&data_dir)));
    assert_eq!(add_row(&data_dir).await, 1);
    assert_ne!(fs::metadata(pid_file(&data_dir)).unwrap().uid(), 0);
    hub.kill_9();
    wait_until("Postgres shuts down", || !pid_file(&data_dir).exists());

    let hub = Hub::start(&mut serve(&data_dir));
    assert_eq!(add_row(&data_dir).await, 2);
    hub.stop();

    let _hub = Hub::start(as_in_a_container(&mut serve(&data_dir)));
    assert_eq!(add_row(&data_dir).await, 3);
    assert_eq!(mode(home.path()), 0o700);
}
