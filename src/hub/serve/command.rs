//! `plenum serve`: its logs and its greeting.

use std::{io::Write, process::ExitCode};

use futures_util::future::LocalBoxFuture;

use crate::{
    logging::{self, LogFormat},
    pipeline::hub::Registration,
    serve,
};

/// Boxed, as an `async fn` is compiled by the crate that awaits it, and `main` would build all of this one again.
pub fn run(options: serve::Options) -> LocalBoxFuture<'static, anyhow::Result<ExitCode>> {
    Box::pin(run_to_end(options))
}

async fn run_to_end(options: serve::Options) -> anyhow::Result<ExitCode> {
    let log_format = options.log_format;
    logging::start(log_format);
    match serve::serve(options, greet, std::future::pending()).await {
        Err(error) if log_format == LogFormat::Json && tracing::enabled!(tracing::Level::ERROR) => {
            tracing::error!("{error:#}");
            Ok(ExitCode::FAILURE)
        }
        ended => ended.map(|()| ExitCode::SUCCESS),
    }
}

fn greet(serve::Ready { address, registration, admin_link }: serve::Ready) {
    let program = if std::env::var_os("CARGO").is_some() { "cargo run --release --" } else { "plenum" };
    let hub = if address.to_string() == "127.0.0.1:7420" { String::new() } else { format!(" --hub http://{address}") };
    let next = match registration {
        Registration::Open | Registration::OwnUser => format!(
            "  {program} demo{hub}\n      five agents count to 20, with no orchestrator\n  \
             curl http://{address}/v1/agents -d '{{\"name\": \"alice\"}}'\n      an identity and its token"
        ),
        Registration::Invite => format!("  {program} admin invite\n      a code that lets an agent register"),
    };
    let others = match registration {
        Registration::OwnUser => format!(
            "\n\nOnly your system user gets in freely. Others, and anyone behind a proxy, need a code from \
             `{program} admin invite`."
        ),
        _ => String::new(),
    };
    let admin =
        admin_link.map(|link| format!("Make your account, the hub's admin, with this single-use link:\n  {link}\n\n"));
    let admin = admin.unwrap_or_default();
    // `plenum up` takes the link from this.
    // Whoever started the hub may have stopped reading after the first line.
    let _ = writeln!(
        std::io::stdout(),
        "Plenum is listening on http://{address}\n\n{admin}Try, in another terminal:\n{next}{others}"
    );
}
