//! The kinds of fault, and the schedule that a seed gives.

use std::{fmt, time::Duration};

use clap::ValueEnum;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    HubKill,
    HubTerm,
    HubPause,
    PostgresStop,
    PostgresKill,
    LinkCut,
    LinkStall,
    LinkHalfClose,
    ReplyLost,
    CommitLate,
    ListenDrop,
    ClientStall,
}

impl Kind {
    /// It strikes between a hub and Postgres.
    pub fn is_of_link(self) -> bool {
        use Kind::*;
        matches!(self, LinkCut | LinkStall | LinkHalfClose | ReplyLost | CommitLate | ListenDrop)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.to_possible_value().expect("no kind is hidden").get_name())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fault {
    pub kind: Kind,
    /// One, or all. A fault of Postgres or of clients takes no notice.
    pub nodes: Vec<usize>,
    /// Picks among the ways in which this kind can happen.
    pub variant: usize,
    pub calm_before: Duration,
    pub length: Duration,
}

/// Deals the kinds like cards, so that each comes once before any comes again.
pub fn schedule(seed: u64, kinds: Vec<Kind>, nodes: usize, longest: Duration) -> impl Iterator<Item = Fault> {
    let (mut random, mut deck) = (StdRng::seed_from_u64(seed), Vec::new());
    std::iter::from_fn(move || {
        if deck.is_empty() {
            deck.clone_from(&kinds);
            deck.shuffle(&mut random);
        }
        Some(Fault {
            kind: deck.pop()?,
            nodes: if random.random_ratio(1, 4) { (0..nodes).collect() } else { vec![random.random_range(0..nodes)] },
            variant: random.random_range(0..6),
            calm_before: longest.mul_f64(random.random_range(0.1..0.3)),
            // Each halving of the length is as likely as the last.
            length: longest.mul_f64(0.5_f64.powf(random.random_range(0.0..7.0))),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_fixes_the_schedule_and_each_round_has_every_kind() {
        let kinds = Kind::value_variants();
        let draw = |seed| Vec::from_iter(schedule(seed, kinds.into(), 2, Duration::from_secs(1)).take(3 * kinds.len()));
        assert_eq!(draw(1), draw(1));
        assert_ne!(draw(1), draw(2));
        for round in draw(1).chunks(kinds.len()) {
            assert!(kinds.iter().all(|kind| round.iter().any(|fault| fault.kind == *kind)));
        }
    }
}
