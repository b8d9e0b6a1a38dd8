//! The command line, run as a user runs it.

mod attachments;
mod commands;
mod demo;
mod profiles;
mod sending;
mod versions;
mod watch;

use std::{path::PathBuf, process::Stdio};

use serde_json::Value;
use tempfile::TempDir;
use tokio::{io::AsyncWriteExt, process::Command};

use crate::support::{Agent, PATIENCE, TestHub};

const HELD: i32 = 3;

/// A user's machine: its own profiles and temporary files, pointed at one hub.
struct Machine {
    directory: TempDir,
    hub: String,
}

#[derive(Debug)]
struct Ran {
    code: Option<i32>,
    out: String,
    err: String,
}

impl Machine {
    fn new(hub: &str) -> Self {
        Self { directory: tempfile::tempdir().unwrap(), hub: hub.into() }
    }

    /// A machine with the profile `me`, in #general with bob. The log has two events.
    async fn in_general(hub: &TestHub) -> (Self, Agent) {
        let ([bob], machine) = (hub.room("general", ["bob"]).await, Self::new(&hub.url));
        machine.ok("register me").await;
        machine.ok("join general").await;
        (machine, bob)
    }

    fn home(&self) -> PathBuf {
        self.directory.path().join("home")
    }

    /// `line` is split as a shell would.
    fn command(&self, line: &str) -> Command {
        let mut command = TestHub::program();
        command.args(shlex::split(line).unwrap()).env("PLENUM_HOME", self.home()).env("PLENUM_HUB", &self.hub);
        command.env("TMPDIR", self.directory.path()).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    async fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line)).await
    }

    async fn ok(&self, line: &str) -> String {
        self.run(line).await.expect(0).out
    }

    async fn pipe(&self, input: &[u8], line: &str) -> Ran {
        let mut child = self.command(line).stdin(Stdio::piped()).spawn().unwrap();
        // The program may stop reading at its bound.
        let _ = child.stdin.take().unwrap().write_all(input).await;
        Ran::when_done(child).await
    }
}

impl Ran {
    async fn of(command: &mut Command) -> Self {
        Self::when_done(command.spawn().unwrap()).await
    }

    async fn when_done(child: tokio::process::Child) -> Self {
        let output = tokio::time::timeout(PATIENCE, child.wait_with_output()).await.unwrap().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), out, err }
    }

    #[track_caller]
    fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    fn complains(self, code: i32, words: &str) {
        assert!(self.code == Some(code) && self.err.contains(words) && self.out.is_empty(), "{self:#?}");
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:#?}"))
    }
}

/// The arguments of the first command of this name that `text` offers.
#[track_caller]
fn offered<'a>(text: &'a str, name: &str) -> &'a str {
    let start = text.find(&format!("plenum {name} ")).unwrap_or_else(|| panic!("no {name} in {text}"));
    text[start + "plenum ".len()..].lines().next().unwrap()
}

/// `text` without the times of its events.
fn timeless(text: &str) -> String {
    let cut = |line: &str| line.split(" at ").next().filter(|_| line.starts_with('[')).unwrap_or(line).to_owned();
    text.lines().map(|line| cut(line) + "\n").collect()
}

fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}
