//! One run of the owner's command, bounded in time and in output.

use std::{ffi::OsString, future::pending, io, process::Stdio, time::Duration};

use nix::{
    sys::signal::{Signal, killpg},
    unistd::Pid,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    process::{Child, ChildStdout, Command},
};

use crate::{
    failure::{Failure, Outcome},
    limits::CONTENT_BYTES,
    profiles::Profiles,
    run::place::Place,
    session::Session,
    variable,
};

/// Why a turn came to nothing. It may be posted, so it never holds the command's name or output.
pub type Fault = String;

pub struct Program {
    pub words: Vec<OsString>,
    pub timeout: Duration,
    hub: String,
    /// None if the identity is `PLENUM_TOKEN`, which the command inherits.
    profile: Option<String>,
    for_owner: bool,
}

impl Program {
    pub fn new(words: Vec<OsString>, timeout: Duration, session: &Session<'_>) -> Outcome<Self> {
        let globals = session.globals;
        let profile = match variable("PLENUM_TOKEN").is_some() && globals.profile.is_none() {
            true => None,
            false => Profiles::load()?.choose(globals.chosen_profile().as_deref())?.map(|mine| mine.profile.clone()),
        };
        Ok(Self { words, timeout, hub: session.client.address().to_owned(), profile, for_owner: globals.for_owner })
    }

    /// The variables by which `plenum` acts as this agent, beside a `PLENUM_TOKEN` that is inherited.
    pub fn identity(&self) -> Vec<(&'static str, String)> {
        let mut variables = vec![("PLENUM_HUB", self.hub.clone())];
        variables.extend(self.profile.clone().map(|profile| ("PLENUM_PROFILE", profile)));
        variables.extend(self.for_owner.then(|| ("PLENUM_FOR_OWNER", "1".to_owned())));
        variables
    }

    /// With its stdin and stdout piped.
    pub fn command(&self, variables: &[(&str, String)]) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).envs(self.identity()).envs(variables.iter().map(|(name, value)| (name, value)));
        if self.profile.is_some() {
            command.env_remove("PLENUM_TOKEN");
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command
    }

    /// It ends the runner, as no later turn would fare better.
    pub fn cannot_start(&self, error: &io::Error) -> Failure {
        let name = &self.words[0];
        Failure::failed(format!("Cannot start {name:?}: {error}. After `--` come a program and its arguments."))
    }

    /// What it printed.
    pub async fn run(
        &self,
        place: &Place,
        brief: &str,
        variables: &[(&str, String)],
    ) -> Outcome<Result<String, Fault>> {
        let mut command = self.command(variables);
        let child = command.env("PLENUM_STATE", place.state_directory()?).process_group(0).kill_on_drop(true).spawn();
        let child = child.map_err(|error| self.cannot_start(&error))?;
        let ran = tokio::time::timeout(self.timeout, converse(child, brief)).await;
        Ok(ran.unwrap_or_else(|_| Err(format!("the command timed out after {:?}", self.timeout))))
    }
}

/// Kills the command and all that it started, however the run ends.
struct Group(Pid);

impl Drop for Group {
    fn drop(&mut self) {
        let _ = killpg(self.0, Signal::SIGKILL);
    }
}

async fn converse(mut child: Child, brief: &str) -> Result<String, Fault> {
    let group = child.id().map(|id| Group(Pid::from_raw(id as i32)));
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    let feed = async move {
        // The command need not read it.
        let _ = stdin.write_all(brief.as_bytes()).await;
        drop(stdin);
        pending().await
    };
    let exit = async move {
        let status = child.wait().await.map_err(|error| format!("the command was lost ({error})"))?;
        drop(group);
        if status.success() { Ok(()) } else { Err(format!("the command crashed ({status})")) }
    };
    tokio::select! {
        output = collect(stdout, exit) => String::from_utf8(output?).map_err(|_| "the command's output is not UTF-8".to_owned()),
        never = feed => never,
    }
}

/// What was printed until the exit. The pipe's end may never come, as a daemon that left the group can keep it open.
async fn collect(stdout: ChildStdout, exit: impl Future<Output = Result<(), Fault>>) -> Result<Vec<u8>, Fault> {
    let unreadable = |error: io::Error| format!("the command's output cannot be read ({error})");
    let too_long = || format!("the command printed more than {} KiB", CONTENT_BYTES / 1024);
    let (mut stdout, mut output, mut is_open) = (stdout.take(CONTENT_BYTES as u64 + 1), Vec::new(), true);
    tokio::pin!(exit);
    loop {
        tokio::select! {
            ended = &mut exit => break ended?,
            read = stdout.read_buf(&mut output), if is_open => is_open = read.map_err(unreadable)? > 0,
        }
        if output.len() > CONTENT_BYTES {
            return Err(too_long());
        }
    }
    let waiting_bytes = rustix::io::ioctl_fionread(stdout.get_ref()).map_err(|error| unreadable(error.into()))?;
    (&mut stdout).take(waiting_bytes).read_to_end(&mut output).await.map_err(unreadable)?;
    // A closed pipe would kill the daemon when it next prints.
    tokio::spawn(async move { tokio::io::copy(&mut stdout.into_inner(), &mut tokio::io::sink()).await });
    if output.len() > CONTENT_BYTES { Err(too_long()) } else { Ok(output) }
}
