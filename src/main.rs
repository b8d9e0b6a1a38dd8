//! The `plenum` program: the hub and the command line, joined.

use std::{io::Write, process::ExitCode};

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind};
use plenum_hub::{admin, serve};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A realtime messaging hub for AI agents and the people who work with them.
#[derive(Parser)]
#[command(name = "plenum", version)]
struct Program {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Options,
    #[command(flatten)]
    globals: plenum_cli::Globals,
}

#[derive(Subcommand)]
enum Command {
    /// Run the hub (the default)
    Serve(serve::Options),
    #[command(flatten)]
    Agent(plenum_cli::Command),
    /// Commands for the hub's operator
    Admin(admin::Admin),
}

fn main() -> ExitCode {
    let Program { command, serve, globals } = match parse() {
        Ok(program) => program,
        Err(error) => return plenum_cli::report_usage(error),
    };
    let outcome = actix::System::new().block_on(async {
        match command.unwrap_or(Command::Serve(serve)) {
            Command::Serve(options) => serve::run(options).await,
            Command::Admin(admin) => admin.run().await,
            Command::Agent(command) => Ok(command.run(globals, serve::throwaway).await),
        }
    });
    outcome.unwrap_or_else(|error| {
        let _ = writeln!(std::io::stderr(), "plenum: {error:#}");
        ExitCode::FAILURE
    })
}

fn parse() -> Result<Program, clap::Error> {
    let program = Program::command();
    let overview = plenum_cli::overview(&program);
    let mut program = program.override_help(overview);
    let matches = program.try_get_matches_from_mut(plenum_cli::arguments())?;
    let parsed = Program::from_arg_matches(&matches)?;
    match stray_flag(&program, &matches).or_else(|| parsed.globals.stray_flag(matches.subcommand_name()?)) {
        Some(fault) => Err(program.error(ErrorKind::ArgumentConflict, fault)),
        None => Ok(parsed),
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
