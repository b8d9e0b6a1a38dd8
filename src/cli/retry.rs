//! Trying again, for long enough to outlast a hub's restart.

use std::time::{Duration, Instant};

use crate::client::Error;

const PATIENCE: Duration = Duration::from_secs(5);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// `attempt` must be safe to repeat: a read, or a write with its key.
pub async fn briefly<T>(attempt: impl AsyncFn() -> Result<T, Error>) -> Result<T, Error> {
    within(PATIENCE, attempt).await
}

pub async fn within<T>(patience: Duration, attempt: impl AsyncFn() -> Result<T, Error>) -> Result<T, Error> {
    let (started, mut pauses) = (Instant::now(), Pauses::default());
    loop {
        let error = match attempt().await {
            Err(error) if error.is_transient() => error,
            settled => return settled,
        };
        let pause = pauses.after(&error);
        if pause > patience.saturating_sub(started.elapsed()) {
            return Err(error);
        }
        tokio::time::sleep(pause).await;
    }
}

/// Growing pauses, spread so that agents do not all come back at once.
#[derive(Default)]
pub struct Pauses(Duration);

impl Pauses {
    pub fn after(&mut self, error: &Error) -> Duration {
        self.0 = (self.0 * 2).clamp(FIRST_PAUSE, LONGEST_PAUSE);
        let asked_secs = match error {
            Error::Refused(problem) => problem.retry_after_secs.unwrap_or(0),
            _ => 0,
        };
        rand::random_range(self.0 / 2..=self.0).max(Duration::from_secs(asked_secs))
    }
}

/// For what may stay broken for long: from a second, doubling up to a minute.
#[derive(Default)]
pub struct Backoff(Duration);

impl Backoff {
    const LONGEST: Duration = Duration::from_secs(60);

    pub fn grow(&mut self) -> Duration {
        self.0 = (self.0 * 2).clamp(Duration::from_secs(1), Self::LONGEST);
        self.0
    }

    /// What lasted that long had been mended.
    pub fn forgive_after(&mut self, lasted: Duration) {
        if lasted > Self::LONGEST {
            *self = Self::default();
        }
    }
}

pub fn fresh_key() -> String {
    format!("{:016x}", rand::random::<u64>())
}
