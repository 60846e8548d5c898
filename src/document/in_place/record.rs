//! Says which version of a file its working copy descends from, so that work can be recovered after a kill.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::disk;
use crate::model::Id;

/// A version of the file, and the point in the working copy's history at which the two were the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub hash: Id,
    /// The number of the first entry that the file does not have.
    pub next_entry: u64,
}

pub fn hash_of(bytes: &[u8]) -> Id {
    Id(xxhash_rust::xxh3::xxh3_128(bytes))
}

/// Returns one checkpoint, or two if the program ended while it was replacing the file.
pub fn read(working_copy: &Path) -> Vec<Checkpoint> {
    serde_json::from_slice(&fs::read(path_of(working_copy)).unwrap_or_default()).unwrap_or_default()
}

pub fn write(working_copy: &Path, checkpoints: &[Checkpoint]) -> io::Result<()> {
    disk::write(&path_of(working_copy), &serde_json::to_vec(checkpoints)?)
}

pub fn remove(working_copy: &Path) {
    let _ = fs::remove_file(path_of(working_copy));
}

fn path_of(working_copy: &Path) -> PathBuf {
    working_copy.with_extension("json")
}
