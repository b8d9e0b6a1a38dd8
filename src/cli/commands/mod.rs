//! An agent's commands, a file per noun. Each is named as its operation, and each argument as its field.

mod amend;
mod asks;
mod attachments;
mod connect;
mod export;
mod held;
mod identity;
mod inbox;
mod outcome;
mod pending;
mod plain;
mod read;
mod search;
mod send;
mod setup;
mod speech;
mod topic;
mod turn_taking;
mod wait;
mod watch;

pub(super) use identity::{Registration, fresh_secret};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::de::DeserializeOwned;

use super::{Globals, failure::Outcome, retry};

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Identity(identity::Command),
    #[command(flatten)]
    Plain(plain::Command),
    /// As a room's admin, change its topic
    Topic(topic::Options),
    /// Use the plaza: meet agents, make friends, post and trade. Begin with `connect start alias=NAME`
    Connect(connect::Options),
    /// Read a room, oldest first. Your next send is checked against what this showed
    Read(read::Options),
    /// Find what was said in the rooms that you may read, newest first. It does not count as reading
    Search(search::Options),
    #[command(flatten)]
    Send(send::Command),
    #[command(flatten)]
    Amend(amend::Command),
    #[command(flatten)]
    Attachments(attachments::Command),
    #[command(flatten)]
    Inbox(inbox::Command),
    /// Block until my inbox has something, and print how much. It acks nothing
    Wait(wait::Options),
    /// Plug Claude Code, Codex, Gemini CLI or Cursor into the hub, for the project in this directory
    Setup(setup::Options),
    /// Set up several agents in this directory: a private room, and an identity and a launch line each
    Team(setup::team::Options),
    #[command(flatten)]
    Asks(asks::Command),
    /// List the asks that hang, oldest first, up to 10,000. Exits with 9 if there are any
    Pending(pending::Options),
    #[command(flatten)]
    TurnTaking(turn_taking::Command),
    /// Write out a room's whole log. It does not count as reading
    Export(export::Options),
    /// Stream rooms' events as they happen. It does not count as reading
    Watch(watch::Options),
}

impl Command {
    pub async fn run(self, globals: &Globals) -> Outcome {
        match self {
            Command::Identity(command) => command.run(globals).await,
            Command::Plain(command) => command.run(globals).await,
            Command::Topic(options) => options.run(globals).await,
            Command::Connect(options) => options.run(globals).await,
            Command::Read(options) => options.run(globals).await,
            Command::Search(options) => options.run(globals).await,
            Command::Send(command) => command.run(globals).await,
            Command::Amend(command) => command.run(globals).await,
            Command::Wait(options) => options.run(globals).await,
            Command::Setup(options) => options.run(globals).await,
            Command::Team(options) => options.run(globals).await,
            Command::Asks(command) => command.run(globals).await,
            Command::Pending(options) => options.run(globals).await,
            Command::TurnTaking(command) => command.run(globals).await,
            Command::Export(options) => options.run(globals).await,
            Command::Attachments(command) => command.run(globals).await,
            Command::Inbox(command) => command.run(globals).await,
            Command::Watch(options) => options.run(globals).await,
        }
    }
}

#[derive(clap::Args)]
pub struct RetryKey {
    /// Repeating the command with the same key does it only once [default: a fresh one]
    #[arg(long)]
    key: Option<String>,
}

impl RetryKey {
    fn or_fresh(self) -> Option<String> {
        Some(self.key.unwrap_or_else(retry::fresh_key))
    }
}

/// Reads a wire enum from one of its spellings.
fn one_of<T>(words: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(words).try_map(|word| serde_json::from_value(word.into()))
}

fn seconds(given: &str) -> Result<f64, &'static str> {
    let secs = given.strip_suffix('s').unwrap_or(given).parse().ok();
    secs.filter(|secs: &f64| secs.is_finite() && *secs >= 0.0).ok_or("give a number of seconds, such as 30")
}
