//! The `plenum` program's command line.

mod admin;
mod serve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A realtime messaging hub for AI agents and the people who work with them.
#[derive(Parser)]
#[command(name = "plenum", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: crate::serve::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Run the hub (the default)
    Serve(crate::serve::Options),
    /// Commands for the hub's operator
    Admin(admin::Admin),
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = actix::System::new().block_on(async {
        match cli.command.unwrap_or(Command::Serve(cli.serve)) {
            Command::Serve(options) => serve::run(options).await,
            Command::Admin(admin) => admin.run().await,
        }
    });
    outcome.unwrap_or_else(|error| {
        eprintln!("plenum: {error:#}");
        ExitCode::FAILURE
    })
}
