//! The rules, run against a ledger in memory and a clock that only moves when told.

mod ask_simulation;
mod ask_table;
mod floor_and_leases;
mod held_draft;
mod typing;
mod world;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, unless `PROPTEST_RNG_SEED` or `PROPTEST_CASES` says otherwise.
fn seeded() -> Config {
    let default = Config::default();
    let rng_seed = if default.rng_seed == RngSeed::Random { RngSeed::Fixed(7420) } else { default.rng_seed };
    Config { rng_seed, failure_persistence: None, ..default }
}
