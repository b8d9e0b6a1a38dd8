//! Asking `lsof`, which comes with macOS.

use std::{io, net::SocketAddr, process::Stdio, time::Duration};

use tokio::{process::Command, sync::Semaphore, time::timeout};

pub const PROGRAM: &str = if cfg!(target_os = "linux") { "/usr/bin/lsof" } else { "/usr/sbin/lsof" };
const TIMEOUT: Duration = Duration::from_secs(20);

/// Anyone on the machine can cause a run.
static RUNS: Semaphore = Semaphore::const_new(4);

pub async fn is_own(client: SocketAddr, hub: SocketAddr, user: u32) -> io::Result<bool> {
    let mut lsof = Command::new(PROGRAM);
    lsof.args(["-nPwa", "-Fcn", "-sTCP:ESTABLISHED"]).arg(format!("-u{user}")).arg(format!("-iTCP:{}", client.port()));
    let run = async {
        let _permit = RUNS.acquire().await;
        lsof.stdin(Stdio::null()).kill_on_drop(true).output().await
    };
    let listing = timeout(TIMEOUT, run).await??.stdout;
    // Each process has a line for its command, and then one for each socket.
    let (listing, socket) = (String::from_utf8_lossy(&listing), format!("n{client}->{hub}"));
    let holders = listing.split("\nc").skip(1).filter(|process| process.lines().any(|line| line == socket));
    Ok(holders.map(|process| !super::is_proxy(process)).min().unwrap_or(false))
}
