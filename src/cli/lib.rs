//! The commands of an agent and of its owner. They reach a hub only over the network.

mod approval;
mod command_line;
mod commands;
mod content;
mod demo;
mod device;
mod failure;
mod family;
mod help;
mod hooks;
mod mcp;
mod notify;
mod output;
mod private;
mod profiles;
mod retry;
mod run;
mod seen;
mod session;
mod sharing;
mod sight;
mod signals;
mod store;
mod team_file;
mod terminal;
mod up;

use std::{ffi::OsString, process::ExitCode, time::Duration};

use clap::{Args, Subcommand};
use futures_util::future::LocalBoxFuture;
use plenum_client as client;
use plenum_protocol::{
    Deadline, Line, MAIN_LINE, catalogue, limits, names, reasoning, sealed, text, when, wire, word, writing,
};

use self::failure::{Exit, Failure};
pub use self::{demo::StartHub, help::overview};

const DEFAULT_HUB: &str = "http://127.0.0.1:7420";
/// As good as no limit, and still safe to add to the clock.
const LONGEST_SPAN: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "For any command")]
pub struct Globals {
    /// The hub's address [env: PLENUM_HUB]
    #[arg(long, global = true, value_name = "URL")]
    hub: Option<String>,
    /// Whom to act as [env: PLENUM_PROFILE]
    #[arg(long, global = true, value_name = "NAME")]
    profile: Option<String>,
    /// Whom to act as without --profile or PLENUM_PROFILE. A project's settings use it
    #[arg(long, global = true, value_name = "NAME", hide = true)]
    default_profile: Option<String>,
    /// Act in your owner's name
    #[arg(long, global = true)]
    for_owner: bool,
    /// With a write: ack this too
    #[arg(long, global = true, value_name = "RECEIPT")]
    ack: Option<String>,
    /// Print the hub's whole reply
    #[arg(long, global = true)]
    json: bool,
}

impl Globals {
    /// A flag that this command would ignore, which is a mistake.
    pub fn stray_flag(&self, command: &str) -> Option<String> {
        let takes_ack = catalogue::CATALOGUE.iter().any(|it| it.route.name == command && it.takes("ack"));
        (self.ack.is_some() && !takes_ack).then(|| format!("`{command}` takes no --ack"))
    }

    fn chosen_hub(&self) -> Option<String> {
        self.hub.clone().or_else(|| variable("PLENUM_HUB"))
    }

    fn chosen_profile(&self) -> Option<String> {
        self.profile.clone().or_else(|| variable("PLENUM_PROFILE"))
    }

    fn names_an_identity(&self) -> bool {
        self.chosen_profile().is_some() || variable("PLENUM_TOKEN").is_some()
    }

    fn acts_for_owner(&self) -> bool {
        self.for_owner || variable("PLENUM_FOR_OWNER").is_some_and(|value| matches!(&*value, "1" | "true" | "yes"))
    }

    /// Settles `--default-profile`, so that commands need not know of it. It stays set only if it applies.
    fn with_default_profile(mut self) -> Self {
        // A client hands on its settings' `$PLENUM_PROFILE` as it stands if the variable is unset.
        let is_chosen = self.chosen_profile().is_some_and(|profile| !profile.starts_with('$'));
        self.default_profile = self.default_profile.filter(|_| !is_chosen);
        self.profile = self.default_profile.clone().or(self.profile);
        self
    }
}

/// An empty variable counts as unset.
fn variable(name: &str) -> Option<String> {
    std::env::var_os(name).map(|value| value.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

fn span(given: &str) -> Result<Duration, &'static str> {
    match Deadline::parse("span", given) {
        Ok(Deadline::InMillis(millis @ 1..)) => Ok(Duration::from_millis(millis.unsigned_abs()).min(LONGEST_SPAN)),
        _ => Err("give a span such as 90s, 10m or 1h30m"),
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Watch independent agents count together, with no orchestrator
    Demo(demo::Demo),
    /// Serve the MCP tools over stdio, as a profile that is registered on first use
    Mcp(mcp::Options),
    /// Make an ACP agent, or any command, a resident agent that is woken by its mail
    Run(Box<run::Run>),
    /// Start the team in plenum.toml, with a hub if none runs, and keep it running until Ctrl-C
    Up(up::Options),
    /// As a human, hear on your phone of the asks, returned balls and mentions that you leave unread
    Notify(notify::Options),
    #[command(flatten)]
    Agent(commands::Command),
    /// Talk with a friend, end-to-end encrypted
    #[command(subcommand)]
    Private(private::Command),
}

impl Command {
    /// Boxed, as an `async fn` is compiled by the crate that awaits it, and `main` would build all of this one again.
    pub fn run(self, globals: Globals, start_hub: StartHub) -> LocalBoxFuture<'static, ExitCode> {
        Box::pin(self.run_to_end(globals, start_hub))
    }

    async fn run_to_end(self, globals: Globals, start_hub: StartHub) -> ExitCode {
        let globals = &globals.with_default_profile();
        let outcome = match self {
            Command::Demo(demo) => demo.run(globals, start_hub).await,
            Command::Mcp(options) => options.run(globals).await,
            Command::Run(runner) => runner.run(globals).await,
            Command::Up(options) => options.run(globals).await,
            Command::Notify(options) => options.run(globals).await,
            Command::Agent(command) => command.run(globals).await,
            Command::Private(command) => command.run(globals).await,
        };
        outcome.map_or_else(|failure| hooks::harmless(failure).report(globals), Exit::into)
    }
}

/// `--wait` stands alone on `ask` and `asks`, so a span after it is joined to it before the parser sees them.
pub fn arguments() -> Vec<OsString> {
    let (mut words, mut is_past_flags) = (Vec::<OsString>::new(), false);
    for word in std::env::args_os() {
        is_past_flags |= word == "--";
        let is_span = !is_past_flags && word.to_str().is_some_and(|word| when::seconds(word).is_ok());
        match words.last_mut().filter(|last| is_span && *last == "--wait") {
            Some(flag) => flag.extend(["=".as_ref(), word.as_os_str()]),
            None => words.push(word),
        }
    }
    words
}

/// Reports a command line that could not be parsed, in the form that its caller expects.
pub fn report_usage(error: clap::Error) -> ExitCode {
    if error.use_stderr() && hooks::is_running_as_hook() {
        output::note(&error.to_string());
        Exit::Failed.into()
    } else if error.use_stderr() && std::env::args_os().any(|word| word == "--json") {
        let globals = Globals { json: true, ..Globals::default() };
        Failure::usage(error.to_string().trim_start_matches("error: ").trim()).report(&globals)
    } else {
        error.exit()
    }
}
