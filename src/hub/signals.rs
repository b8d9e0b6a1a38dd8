//! Being told to stop.

use std::task::Poll;

use anyhow::Context;
use tokio::signal::unix::{Signal, SignalKind, signal};

pub struct Signals(Vec<(SignalKind, Signal)>);

impl Signals {
    /// From now on these no longer end the process.
    pub fn take_over(kinds: &[SignalKind]) -> anyhow::Result<Self> {
        let listen = |&kind| Ok((kind, signal(kind).context("Cannot listen for signals")?));
        kinds.iter().map(listen).collect::<anyhow::Result<_>>().map(Self)
    }

    pub async fn next(&mut self) -> SignalKind {
        std::future::poll_fn(|waker| {
            let came = self.0.iter_mut().find_map(|(kind, signal)| signal.poll_recv(waker).is_ready().then_some(*kind));
            came.map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }
}

/// For a command in a terminal. Takes the signals over at once, and the future ends with the first of them.
pub fn interruption() -> anyhow::Result<impl Future<Output = ()>> {
    let mut signals = Signals::take_over(&[SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()])?;
    Ok(async move { _ = signals.next().await })
}
