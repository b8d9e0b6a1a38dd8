//! A test starts in one line: `let hub = TestHub::start().await`.

mod agent;
mod asks;
mod hub;
mod human;
mod json;
mod nodes;
mod plaza;
mod socket;
mod template;

use std::time::{Duration, Instant};

pub use agent::{Agent, Reply};
pub use asks::{time, until_after};
pub use hub::TestHub;
pub use human::{Human, PASSWORD};
pub use json::{assert_has, column, list, text, timeless};
pub use nodes::Nodes;
pub use socket::RawSocket;

/// Long enough for a busy machine. It only ends a test that has already failed.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Polls until `check` gives something.
pub async fn eventually<T>(what: &str, mut check: impl AsyncFnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = check().await {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "never happened: {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}
