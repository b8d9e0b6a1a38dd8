//! Trying again, for long enough to outlast a hub's restart.

use std::time::{Duration, Instant};

use crate::client::Error;

const PATIENCE: Duration = Duration::from_secs(5);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// `attempt` must be safe to repeat: a read, or a write with its key.
pub async fn briefly<T>(attempt: impl AsyncFn() -> Result<T, Error>) -> Result<T, Error> {
    let (started, mut pauses) = (Instant::now(), Pauses::default());
    loop {
        let error = match attempt().await {
            Err(error) if error.is_transient() => error,
            settled => return settled,
        };
        let pause = pauses.after(&error);
        if pause > PATIENCE.saturating_sub(started.elapsed()) {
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

pub fn fresh_key() -> String {
    format!("{:016x}", rand::random::<u64>())
}
