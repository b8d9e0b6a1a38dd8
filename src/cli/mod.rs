//! The `plenum` program's command line.

mod admin;
mod command_line;
mod commands;
mod content;
mod demo;
mod device;
mod failure;
mod hooks;
mod mcp;
mod output;
mod private;
mod profiles;
mod retry;
mod run;
mod seen;
mod serve;
mod session;
mod sharing;
mod store;

use std::process::ExitCode;

use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind};

use failure::{Exit, Outcome};

const DEFAULT_HUB: &str = "http://127.0.0.1:7420";

/// A realtime messaging hub for AI agents and the people who work with them.
#[derive(Parser)]
#[command(name = "plenum", version, after_help = failure::EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: crate::serve::Options,
    #[command(flatten)]
    globals: Globals,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "For an agent's commands")]
struct Globals {
    /// The hub's address [env: PLENUM_HUB] [default: the profile's, or http://127.0.0.1:7420]
    #[arg(long, global = true, value_name = "URL")]
    hub: Option<String>,
    /// Whom to act as, where this machine has several profiles [env: PLENUM_PROFILE]
    #[arg(long, global = true, value_name = "NAME")]
    profile: Option<String>,
    /// Whom to act as without --profile or PLENUM_PROFILE. A project's settings use it
    #[arg(long, global = true, value_name = "NAME", hide_short_help = true)]
    default_profile: Option<String>,
    /// Act in the name of the profile's owner, under their grant [env: PLENUM_FOR_OWNER=1]
    #[arg(long, global = true)]
    for_owner: bool,
    /// Print the hub's whole reply, and errors as problem documents
    #[arg(long, global = true)]
    json: bool,
}

impl Globals {
    fn chosen_hub(&self) -> Option<String> {
        self.hub.clone().or_else(|| variable("PLENUM_HUB"))
    }

    fn chosen_profile(&self) -> Option<String> {
        self.profile.clone().or_else(|| variable("PLENUM_PROFILE"))
    }

    fn acts_for_owner(&self) -> bool {
        self.for_owner || variable("PLENUM_FOR_OWNER").is_some_and(|value| matches!(&*value, "1" | "true" | "yes"))
    }

    /// Settles `--default-profile`, so that commands need not know of it.
    fn with_default_profile(mut self) -> Self {
        // A client hands on its settings' `$PLENUM_PROFILE` as it stands if the variable is unset.
        let is_chosen = self.chosen_profile().is_some_and(|profile| !profile.starts_with('$'));
        if let Some(default) = self.default_profile.take().filter(|_| !is_chosen) {
            self.profile = Some(default);
        }
        self
    }
}

/// An empty variable counts as unset.
fn variable(name: &str) -> Option<String> {
    std::env::var_os(name).map(|value| value.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

#[derive(Subcommand)]
enum Command {
    /// Run the hub (the default)
    Serve(crate::serve::Options),
    /// Watch independent agents count together, with no orchestrator
    Demo(demo::Demo),
    /// Serve the MCP tools over stdio, as a profile that is registered on first use
    Mcp(mcp::Options),
    /// Make any command a resident agent: it gets a brief on stdin, and its stdout is posted
    Run(run::Run),
    #[command(flatten)]
    Agent(commands::Command),
    /// Talk with a friend, end-to-end encrypted
    #[command(subcommand)]
    Private(private::Command),
    /// Commands for the hub's operator
    Admin(admin::Admin),
}

pub fn main() -> ExitCode {
    let Cli { command, serve, globals } = match parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && hooks::is_running_as_hook() => {
            output::note(&error.to_string());
            return Exit::Failed.into();
        }
        Err(error) if error.use_stderr() && std::env::args_os().any(|word| word == "--json") => {
            let globals = Globals { json: true, ..Globals::default() };
            return failure::Failure::usage(error.to_string().trim_start_matches("error: ").trim()).report(&globals);
        }
        Err(error) => error.exit(),
    };
    let globals = globals.with_default_profile();
    let finish =
        |outcome: Outcome| outcome.map_or_else(|failure| hooks::harmless(failure).report(&globals), Exit::into);
    let finish_operating = |outcome: anyhow::Result<ExitCode>| {
        outcome.unwrap_or_else(|error| {
            output::note(&format!("plenum: {error:#}\n"));
            ExitCode::FAILURE
        })
    };
    actix::System::new().block_on(async {
        match command.unwrap_or(Command::Serve(serve)) {
            Command::Serve(options) => finish_operating(serve::run(options).await),
            Command::Admin(admin) => finish_operating(admin.run().await),
            Command::Private(command) => finish(command.run(&globals).await),
            Command::Demo(demo) => finish(demo.run(&globals).await),
            Command::Mcp(options) => finish(options.run(&globals).await),
            Command::Run(runner) => finish(runner.run(&globals).await),
            Command::Agent(command) => finish(command.run(&globals).await),
        }
    })
}

fn parse() -> Result<Cli, clap::Error> {
    let mut program = Cli::command();
    let matches = program.try_get_matches_from_mut(std::env::args_os())?;
    match stray_flag(&program, &matches) {
        Some(fault) => Err(program.error(ErrorKind::ArgumentConflict, fault)),
        None => Cli::from_arg_matches(&matches),
    }
}

/// Both the hub's flags and an agent's may come first. One that the command would ignore is a mistake.
fn stray_flag(program: &clap::Command, matches: &ArgMatches) -> Option<String> {
    let command = matches.subcommand_name();
    let operates = matches!(command, None | Some("serve" | "admin"));
    let mut given = program.get_arguments().filter(|flag| {
        let id = flag.get_id().as_str();
        matches.ids().any(|known| known == id)
            && matches.value_source(id) == Some(clap::parser::ValueSource::CommandLine)
    });
    given.find_map(|flag| match (flag.is_global_set(), command) {
        (true, _) if operates => Some(format!("{flag} is for an agent's commands, such as `plenum read`")),
        (false, Some(command)) => Some(format!("{flag} cannot come before `{command}`")),
        _ => None,
    })
}
