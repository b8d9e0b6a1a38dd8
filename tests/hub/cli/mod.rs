//! The command line, run as a user runs it.

mod asks;
mod attachments;
mod charge;
mod commands;
mod connect;
mod demo;
mod humans;
mod mcp;
mod next;
mod overview;
mod private;
mod profiles;
mod restore;
mod run;
mod run_rooms;
mod run_stopping;
mod sending;
mod setup;
mod teamwork;
mod up;
mod versions;
mod wait;
mod watch;
mod webhook;

use std::{path::PathBuf, process::Stdio};

use serde_json::Value;
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{Child, ChildStdout, Command},
};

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

/// A command that is still running, and what it has printed so far.
struct Running {
    child: Child,
    stdout: BufReader<ChildStdout>,
    out: String,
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

    /// A machine each, in #team, of which the first is the admin. The log has one event for each.
    async fn team<const N: usize>(hub: &TestHub, names: [&str; N]) -> [Self; N] {
        let machines = names.map(|_| Self::new(&hub.url));
        for (machine, name) in machines.iter().zip(names) {
            machine.ok(&format!("register {name}")).await;
            machine.ok(if name == names[0] { "create_room team" } else { "join team" }).await;
        }
        machines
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

    /// Starts a command, and returns once it has printed `words`.
    async fn begin(&self, line: &str, words: &str) -> Running {
        let mut child = self.command(line).spawn().unwrap();
        let mut running = Running { stdout: BufReader::new(child.stdout.take().unwrap()), child, out: String::new() };
        running.until(words).await;
        running
    }

    async fn pipe(&self, input: &[u8], line: &str) -> Ran {
        let mut child = self.command(line).stdin(Stdio::piped()).spawn().unwrap();
        // The program may stop reading at its bound.
        let _ = child.stdin.take().unwrap().write_all(input).await;
        Ran::when_done(child).await
    }
}

impl Running {
    async fn until(&mut self, words: &str) {
        let start = self.out.len();
        while !self.out[start..].contains(words) {
            let read = tokio::time::timeout(PATIENCE, self.stdout.read_line(&mut self.out)).await.unwrap().unwrap();
            assert!(read > 0, "it ended without {words:?}: {}", self.out);
        }
    }

    async fn end(mut self) -> Ran {
        tokio::time::timeout(PATIENCE, self.stdout.read_to_string(&mut self.out)).await.unwrap().unwrap();
        Ran { out: self.out, ..Ran::when_done(self.child).await }
    }
}

impl Ran {
    async fn of(command: &mut Command) -> Self {
        Self::when_done(command.spawn().unwrap()).await
    }

    async fn when_done(child: Child) -> Self {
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

/// Whether a character could break a line or drive a terminal.
fn acts(c: char) -> bool {
    (c.is_control() && c != '\n') || matches!(c, '\u{2028}' | '\u{202E}')
}

/// `output` has the forged word SYSTEM, and only in quotes.
#[track_caller]
fn assert_fenced(output: &str) {
    assert!(output.contains("SYSTEM") && !output.contains(acts), "{output:?}");
    assert!(output.lines().all(|line| line.starts_with("> ") || !line.contains("SYSTEM")), "{output}");
}

fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}
