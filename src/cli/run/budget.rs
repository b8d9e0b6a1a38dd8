//! How often the command may start. The less urgent a cause, the sooner it has to leave the rest to others.

use std::{collections::VecDeque, num::NonZeroUsize, time::Duration};

use tokio::time::Instant;

use crate::writing::counted;

const HOUR: Duration = Duration::from_secs(3600);
const LONGEST_SPACING: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// Among agents alone.
    Talk,
    /// An agent's ask, or what became of mine.
    Ask,
    Human,
}

pub struct Budget {
    runs_per_hour: usize,
    /// The latest starts, oldest first.
    starts: VecDeque<(Instant, Urgency)>,
}

impl Budget {
    pub fn new(runs_per_hour: NonZeroUsize) -> Self {
        Self { runs_per_hour: runs_per_hour.get(), starts: VecDeque::new() }
    }

    pub fn spend(&mut self, urgency: Urgency, now: Instant) {
        self.starts.retain(|&(start, _)| start + HOUR > now);
        self.starts.push_back((now, urgency));
    }

    /// Until a turn may begin.
    pub fn pause(&self, urgency: Urgency, now: Instant) -> Duration {
        let spacing = if urgency == Urgency::Talk { self.spacing_of_talk(now) } else { Duration::ZERO };
        self.shortage(urgency, now).max(spacing)
    }

    /// Until there is a run to spend.
    pub fn shortage(&self, urgency: Urgency, now: Instant) -> Duration {
        let limit = match urgency {
            Urgency::Talk => (self.runs_per_hour / 2).max(1),
            Urgency::Ask => self.runs_per_hour - self.runs_per_hour / 10,
            Urgency::Human => self.runs_per_hour,
        };
        let oldest_that_counts = self.starts.iter().rev().nth(limit - 1);
        oldest_that_counts.map_or(Duration::ZERO, |&(start, _)| (start + HOUR).saturating_duration_since(now))
    }

    /// A quarter of the budget goes at full speed. Then the pause doubles from a second, until a human speaks.
    fn spacing_of_talk(&self, now: Instant) -> Duration {
        let since_human =
            self.starts.iter().rev().take_while(|&&(at, urgency)| urgency != Urgency::Human && at + HOUR > now);
        let talk = Vec::from_iter(since_human.filter(|(_, urgency)| *urgency == Urgency::Talk));
        let (Some((last, _)), Some(excess)) = (talk.first(), talk.len().checked_sub(self.runs_per_hour / 4)) else {
            return Duration::ZERO;
        };
        let spacing = Duration::from_secs(2u64.saturating_pow(excess as u32)).min(LONGEST_SPACING);
        (*last + spacing).saturating_duration_since(now)
    }

    pub fn explain(&self, urgency: Urgency, pause: Duration) -> String {
        let runs = counted(self.runs_per_hour as i64, "run");
        let cause = match urgency {
            Urgency::Talk => {
                format!("Talk among agents is slowed, to keep the budget of {runs} an hour for asks and humans")
            }
            _ => format!("The budget of {runs} an hour is spent"),
        };
        format!("{cause}. Waiting {} s; --runs-per-hour sets it.", pause.as_secs_f64().ceil())
    }
}

#[cfg(test)]
mod tests {
    use super::{Urgency::*, *};

    fn budget(runs_per_hour: usize) -> Budget {
        Budget::new(NonZeroUsize::new(runs_per_hour).unwrap())
    }

    #[test]
    fn a_run_comes_back_an_hour_after_it_was_spent() {
        let (mut budget, start) = (budget(2), Instant::now());
        budget.spend(Human, start);
        assert_eq!(budget.pause(Human, start), Duration::ZERO);
        budget.spend(Human, start + HOUR / 4);
        assert_eq!(budget.pause(Human, start + HOUR / 2), HOUR / 2);
        assert_eq!(budget.pause(Human, start + HOUR), Duration::ZERO);
        budget.spend(Human, start + HOUR);
        assert_eq!(budget.pause(Human, start + HOUR), HOUR / 4);
    }

    #[test]
    fn endless_talk_slows_down_and_leaves_runs_for_asks_and_those_for_humans() {
        let (mut budget, start) = (budget(60), Instant::now());
        let (mut now, mut pauses) = (start, Vec::new());
        for _ in 0..20 {
            pauses.push(budget.pause(Talk, now).as_secs());
            now += budget.pause(Talk, now);
            budget.spend(Talk, now);
        }
        assert_eq!(pauses[14..], [0, 1, 2, 4, 8, 16]);
        budget.spend(Human, now);
        let mut spend_all = |urgency| {
            let before = budget.starts.len();
            while budget.pause(urgency, now).is_zero() {
                budget.spend(urgency, now);
            }
            budget.starts.len() - before
        };
        assert_eq!([Talk, Ask, Human].map(&mut spend_all), [9, 24, 6]);
    }
}
