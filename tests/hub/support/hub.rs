use std::{fs::File, path::PathBuf, process::Stdio};

use serde_json::json;
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
    sync::OnceCell,
};

use super::{Agent, Human, PATIENCE, template};

/// A `plenum serve` with its own Postgres, both gone when this is dropped.
pub struct TestHub {
    pub url: String,
    /// What the latest start printed for making the first human.
    pub admin_link: Option<String>,
    pub(super) first_human: OnceCell<Human>,
    process: Child,
    flags: Vec<String>,
    directory: TempDir,
}

impl TestHub {
    pub async fn start() -> Self {
        Self::start_with(&["--rate-limit", "0"]).await
    }

    /// A flag of the form `PLENUM_NAME=value` sets that variable instead.
    pub async fn start_with(flags: &[&str]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        if !flags.contains(&"--database-url") {
            template::copy_to(&directory.path().join("data")).await;
        }
        Self::start_in(directory, flags).await
    }

    pub(super) async fn start_in(directory: TempDir, flags: &[&str]) -> Self {
        let flags: Vec<String> = flags.iter().map(|flag| flag.to_string()).collect();
        let (process, url, admin_link) = spawn(&directory, "127.0.0.1:0", &flags).await;
        Self { url, admin_link, first_human: OnceCell::new(), process, flags, directory }
    }

    /// The program, with none of the developer's settings.
    pub fn program() -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plenum"));
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("PLENUM_") || name == "DATABASE_URL") {
            if name != "PLENUM_POSTGRES_BIN" {
                command.env_remove(name);
            }
        }
        command.kill_on_drop(true);
        command
    }

    pub fn pid(&self) -> u32 {
        self.process.id().unwrap()
    }

    #[cfg(target_os = "linux")]
    pub fn peak_memory_mib(&self) -> i64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.pid())).unwrap();
        let kib = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
        kib.parse::<i64>().unwrap() / 1024
    }

    pub fn data_dir(&self) -> PathBuf {
        self.directory.path().join("data")
    }

    /// All that the hub has logged, at its most talkative.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.directory.path().join("hub.log")).unwrap()
    }

    /// `kill -9`.
    pub async fn kill(&mut self) {
        self.process.kill().await.unwrap();
    }

    /// A clean stop takes Postgres with it on every system.
    pub(super) fn stop(&mut self) {
        if let Some(pid) = self.process.id() {
            let _ = nix::sys::signal::kill(nix::unistd::Pid::from_raw(pid as i32), nix::sys::signal::SIGINT);
            let start = std::time::Instant::now();
            while matches!(self.process.try_wait(), Ok(None)) && start.elapsed() < PATIENCE {
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
        }
    }

    /// `kill -9` if it still runs, then a start on the same address and data.
    pub async fn restart(&mut self) {
        let _ = self.process.kill().await;
        (self.process, _, self.admin_link) =
            spawn(&self.directory, self.url.trim_start_matches("http://"), &self.flags).await;
    }

    /// Runs `plenum admin`, which must succeed, and returns what it printed.
    pub async fn admin(&self, arguments: &[&str]) -> String {
        let mut command = Self::program();
        let given_url = self.flags.iter().skip_while(|flag| *flag != "--database-url").take(2);
        let output = command
            .arg("admin")
            .args(arguments)
            .args(given_url)
            .arg("--data-dir")
            .arg(self.data_dir())
            .output()
            .await
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub async fn database(&self) -> PgConnection {
        PgConnection::connect(&self.admin(&["database-url"]).await).await.unwrap()
    }

    pub async fn sql(&self, statements: &'static str) {
        sqlx::raw_sql(statements).execute(&mut self.database().await).await.unwrap();
    }

    pub fn nobody(&self) -> Agent {
        Agent::new(&self.url, "nobody", None)
    }

    pub async fn agent(&self, name: &str) -> Agent {
        let identity = self.nobody().post("/v1/agents", json!({"name": name})).await.expect(201);
        Agent::new(&self.url, name, identity["token"].as_str())
    }

    /// New agents in a new public room, which the first creates. Its log then has one event for each.
    pub async fn room<const N: usize>(&self, room: &str, names: [&str; N]) -> [Agent; N] {
        let mut agents = Vec::new();
        for name in names {
            let agent = self.agent(name).await;
            match agents.is_empty() {
                true => agent.post("/v1/rooms", json!({"name": room})).await.expect(201),
                false => agent.post(&format!("/v1/rooms/{room}/join"), json!({})).await.expect(200),
            };
            agents.push(agent);
        }
        agents.try_into().ok().unwrap()
    }
}

impl Drop for TestHub {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = self.log();
            eprintln!(
                "--- the end of the hub's log\n{}",
                &log[log.floor_char_boundary(log.len().saturating_sub(4000))..]
            );
        }
        self.stop();
        assert!(std::thread::panicking() || !self.log().contains("panicked"), "{}", self.log());
    }
}

async fn spawn(directory: &TempDir, listen: &str, flags: &[String]) -> (Child, String, Option<String>) {
    let log = directory.path().join("hub.log");
    let (variables, flags): (Vec<_>, Vec<_>) = flags.iter().partition(|flag| flag.starts_with("PLENUM_"));
    let mut process = TestHub::program()
        .args(["serve", "--listen", listen, "--data-dir"])
        .arg(directory.path().join("data"))
        .args(flags)
        .envs(variables.iter().filter_map(|variable| variable.split_once('=')))
        .env("RUST_LOG", "trace")
        .stdout(Stdio::piped())
        .stderr(File::options().create(true).append(true).open(&log).unwrap())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
    let line = tokio::time::timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap().unwrap_or_default();
    let (_, url) = line.split_once("listening on ").unwrap_or_else(|| panic!("{:?}", std::fs::read_to_string(log)));
    let mut admin_link = None;
    while let Some(line) = lines.next_line().await.unwrap().filter(|line| !line.starts_with("Try")) {
        admin_link = admin_link.or(line.contains("/join#").then(|| line.trim().to_owned()));
    }
    (process, url.to_owned(), admin_link)
}
