//! What the unit tests of every module share.

use proptest::test_runner::{Config, RngSeed};

/// Configures a property test to try the same `cases` inputs on every run, and to write no files.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
