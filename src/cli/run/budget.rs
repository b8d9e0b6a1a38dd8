//! How often the command may start.

use std::{collections::VecDeque, num::NonZeroUsize, time::Duration};

use tokio::time::Instant;

use super::log;
use crate::writing::counted;

const HOUR: Duration = Duration::from_secs(3600);

pub struct Budget {
    runs_per_hour: usize,
    /// The latest starts, oldest first.
    starts: VecDeque<Instant>,
}

impl Budget {
    pub fn new(runs_per_hour: NonZeroUsize) -> Self {
        Self { runs_per_hour: runs_per_hour.get(), starts: VecDeque::new() }
    }

    /// Returns when a run is allowed.
    pub async fn wait(&self) {
        let pause = self.pause(Instant::now());
        if !pause.is_zero() {
            let (runs, minutes) = (counted(self.runs_per_hour as i64, "run"), pause.as_secs().div_ceil(60));
            log(&format!("The budget of {runs} an hour is spent. Waiting {minutes} min; --runs-per-hour sets it."));
            tokio::time::sleep(pause).await;
        }
    }

    pub fn spend(&mut self, now: Instant) {
        self.starts.retain(|&start| start + HOUR > now);
        self.starts.push_back(now);
    }

    fn pause(&self, now: Instant) -> Duration {
        let oldest_that_counts = self.starts.iter().rev().nth(self.runs_per_hour - 1);
        oldest_that_counts.map_or(Duration::ZERO, |&start| (start + HOUR).saturating_duration_since(now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_comes_back_an_hour_after_it_was_spent() {
        let (mut budget, start) = (Budget::new(NonZeroUsize::new(2).unwrap()), Instant::now());
        budget.spend(start);
        assert_eq!(budget.pause(start), Duration::ZERO);
        budget.spend(start + HOUR / 4);
        assert_eq!(budget.pause(start + HOUR / 2), HOUR / 2);
        assert_eq!(budget.pause(start + HOUR), Duration::ZERO);
        budget.spend(start + HOUR);
        assert_eq!(budget.pause(start + HOUR), HOUR / 4);
    }
}
