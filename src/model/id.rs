//! Identifiers.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Identifies an item, layer or group. New ids are random, so that boards can be merged without renaming anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Id(pub u128);

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.to_string()
    }
}

/// Reads 32 hexadecimal digits as a number, and takes the hash of any other text.
impl From<String> for Id {
    fn from(text: String) -> Self {
        let number = u128::from_str_radix(&text, 16).ok().filter(|_| text.len() == 32);
        Self(number.unwrap_or_else(|| xxhash_rust::xxh3::xxh3_128(text.as_bytes())))
    }
}

/// Makes ids from a seed, so that a replay makes the same ones.
#[derive(Clone, Debug)]
pub struct IdSource(fastrand::Rng);

impl IdSource {
    pub fn seeded(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn random() -> Self {
        Self(fastrand::Rng::new())
    }

    pub fn next(&mut self) -> Id {
        Id(self.0.u128(..))
    }
}
