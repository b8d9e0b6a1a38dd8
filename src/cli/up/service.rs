//! Keeping one of Plenum's own commands running.

use std::{cell::Cell, future::pending, path::PathBuf, process::Stdio, time::Duration};

use futures_util::{StreamExt, stream::select};
use tokio::{process::Command, time::Instant};
use tokio_util::{
    codec::{AnyDelimiterCodec, FramedRead},
    sync::CancellationToken,
};

use super::board::Board;
use crate::{family::Family, retry::Backoff, signals::SUPERVISOR, store};

/// A hub gives its requests some seconds to finish, and then stops its Postgres.
const PARTING_PATIENCE: Duration = Duration::from_secs(30);
const LAST_WORDS_PATIENCE: Duration = Duration::from_millis(200);
const CHECK_INTERVAL: Duration = Duration::from_millis(300);
const MAX_LINE_BYTES: usize = 1 << 20;

pub struct Service {
    pub name: String,
    pub arguments: Vec<String>,
    pub directory: Option<PathBuf>,
    /// The variables that it must not inherit.
    pub unset: &'static [&'static str],
    /// How the line begins by which it says that it works.
    pub ready_line: &'static str,
    /// Why it is not to run just now.
    pub obstacle: Box<dyn Fn() -> Option<&'static str>>,
    pub is_ready: Cell<bool>,
    pub deaths: Cell<u32>,
}

impl Service {
    pub fn new(name: &str, arguments: Vec<String>, ready_line: &'static str) -> Self {
        // Its identity is in its arguments.
        let unset = &["PLENUM_PROFILE", "PLENUM_TOKEN", "PLENUM_FOR_OWNER"];
        let (is_ready, deaths) = Default::default();
        Self {
            name: name.to_owned(),
            arguments,
            directory: None,
            unset,
            ready_line,
            obstacle: Box::new(|| None),
            is_ready,
            deaths,
        }
    }

    /// Until `stop`. `hear` gets each line that it writes.
    pub async fn keep(&self, board: &Board, stop: &CancellationToken, hear: impl Fn(&str)) {
        let mut backoff = Backoff::default();
        while !stop.is_cancelled() {
            let pause = if let Some(obstacle) = (self.obstacle)() {
                board.show(&self.name, obstacle);
                CHECK_INTERVAL
            } else {
                board.show(&self.name, "starting");
                let started = Instant::now();
                let Some(death) = self.run(stop, &hear).await else { continue };
                self.deaths.set(self.deaths.get() + 1);
                backoff.forgive_after(started.elapsed());
                let pause = backoff.grow();
                board.show(&self.name, &format!("died ({death}); starts again in {pause:?}"));
                pause
            };
            stop.run_until_cancelled(tokio::time::sleep(pause)).await;
        }
        board.show(&self.name, "stopped");
    }

    /// How it died, or None if it was told to end.
    async fn run(&self, stop: &CancellationToken, hear: &impl Fn(&str)) -> Option<String> {
        let mut family = match self.spawn() {
            Ok(family) => family,
            Err(error) => return Some(error.to_string()),
        };
        let lines = || AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), MAX_LINE_BYTES);
        let (stdout, stderr) = family.child.stdout.take().zip(family.child.stderr.take()).expect("both are piped");
        let mut written = select(FramedRead::new(stdout, lines()), FramedRead::new(stderr, lines()));
        let listen = async {
            while let Some(line) = written.next().await {
                let line = String::from_utf8_lossy(&line.unwrap_or_default()).into_owned();
                hear(&line);
                self.is_ready.set(self.is_ready.get() || line.starts_with(self.ready_line));
            }
            pending().await
        };
        let obstructed = async {
            while (self.obstacle)().is_none() {
                tokio::time::sleep(CHECK_INTERVAL).await;
            }
        };
        let live = async {
            let status = tokio::select! {
                status = family.child.wait() => Some(status.map_or_else(|error| error.to_string(), |it| it.to_string())),
                _ = stop.run_until_cancelled(obstructed) => None,
            };
            self.is_ready.set(false);
            family.end(PARTING_PATIENCE).await;
            tokio::time::sleep(LAST_WORDS_PATIENCE).await;
            status
        };
        let death = tokio::select! {
            death = live => death,
            never = listen => never,
        };
        self.is_ready.set(false);
        death
    }

    fn spawn(&self) -> anyhow::Result<Family> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(&self.arguments).env(SUPERVISOR, std::process::id().to_string());
        command.env("PLENUM_HOME", std::path::absolute(store::home()?)?);
        for variable in self.unset {
            command.env_remove(variable);
        }
        if let Some(directory) = &self.directory {
            command.current_dir(directory);
        }
        Ok(Family::spawn(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()))?)
    }
}
