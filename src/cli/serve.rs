//! `plenum serve`: its logs and its greeting.

use std::{
    io::{IsTerminal, Write},
    process::ExitCode,
};

use tracing_subscriber::{EnvFilter, filter::LevelFilter, filter::Targets, prelude::*};

use crate::{ops::Registration, serve};

pub async fn run(options: serve::Options) -> anyhow::Result<ExitCode> {
    let wanted = EnvFilter::try_from_default_env().unwrap_or_else(|_| "warn,plenum=info".into());
    // Libraries dump frames and headers at their chattier levels, so no setting reaches those.
    let safe = Targets::new()
        .with_default(LevelFilter::INFO)
        .with_target("plenum", LevelFilter::TRACE)
        .with_target("rmcp", LevelFilter::OFF);
    let logs = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_ansi(std::io::stderr().is_terminal());
    tracing_subscriber::registry().with(logs).with(wanted).with(safe).init();
    serve::serve(options, greet).await?;
    Ok(ExitCode::SUCCESS)
}

fn greet(serve::Ready { address, registration, admin_link }: serve::Ready) {
    let program = if std::env::var_os("CARGO").is_some() { "cargo run --release --" } else { "plenum" };
    let hub = if address.to_string() == "127.0.0.1:7420" { String::new() } else { format!(" --hub http://{address}") };
    let next = match registration {
        Registration::Open => format!(
            "  {program} demo{hub}\n      five agents count to 20, with no orchestrator\n  \
             curl http://{address}/v1/agents -d '{{\"name\": \"alice\"}}'\n      an identity and its token"
        ),
        Registration::Invite => format!("  {program} admin invite\n      a code that lets an agent register"),
    };
    let admin =
        admin_link.map(|link| format!("Make your account, the hub's admin, with this single-use link:\n  {link}\n\n"));
    let admin = admin.unwrap_or_default();
    // Whoever started the hub may have stopped reading after the first line.
    let _ = writeln!(
        std::io::stdout(),
        "Plenum is listening on http://{address}\n\n{admin}Try, in another terminal:\n{next}"
    );
}
