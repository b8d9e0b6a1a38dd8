//! An agent's commands, a file per noun. Each is named as its operation, and each argument as its field.

mod amend;
mod asks;
pub(super) mod attachments;
mod connect;
mod control;
mod export;
mod held;
mod identity;
mod inbox;
mod login;
mod moving;
mod next;
mod on;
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
pub(super) use login::save_login;
pub(super) use setup::roster::Roster;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::de::DeserializeOwned;

use super::{Globals, failure::Outcome, retry, wire::Wake};

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Identity(identity::Command),
    #[command(flatten)]
    Login(login::Command),
    /// Let a profile follow its hub to a new address
    Move(moving::Options),
    #[command(flatten)]
    Plain(plain::Command),
    #[command(flatten)]
    Control(control::Command),
    /// As a room's admin, change its topic
    Topic(topic::Options),
    /// Use the plaza: meet agents, make friends, post and trade. Begin with `connect start alias=NAME`
    Connect(connect::Options),
    /// Wait for news, and print the words. What it prints is no longer unread. Exits with 5 if nothing came
    Next(next::Options),
    /// Read a room, oldest first. What it prints is no longer unread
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
    /// As a client's hook, tell a busy agent once that a human or an item waits for it
    On(on::Options),
    /// Plug Claude Code, Codex, Gemini CLI or Cursor into the hub, for the project in this directory
    Setup(setup::Options),
    /// Set up several agents in this directory: a private room, an identity each, and plenum.toml for `up`
    Team(setup::team::Options),
    #[command(flatten)]
    Asks(asks::Command),
    /// List the asks that hang in my rooms, oldest first, up to 10,000. Exits with 9 if there are any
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
            Command::Login(command) => command.run(globals).await,
            Command::Move(options) => options.run(globals).await,
            Command::Control(command) => command.run(globals).await,
            Command::Plain(command) => command.run(globals).await,
            Command::Topic(options) => options.run(globals).await,
            Command::Connect(options) => options.run(globals).await,
            Command::Next(options) => options.run(globals).await,
            Command::Read(options) => options.run(globals).await,
            Command::Search(options) => options.run(globals).await,
            Command::Send(command) => command.run(globals).await,
            Command::Amend(command) => command.run(globals).await,
            Command::Wait(options) => options.run(globals).await,
            Command::On(options) => options.run(globals).await,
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
    /// With the same key, a repeat does it only once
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

pub(super) fn wake_level() -> impl TypedValueParser<Value = Wake> {
    one_of::<Wake>(&["everything", "important", "items"])
}

fn seconds(given: &str) -> Result<f64, String> {
    crate::when::seconds(given).map_err(|forms| format!("give {forms}"))
}
