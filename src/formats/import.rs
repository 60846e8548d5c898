//! The result of reading a file.

use crate::store::Contents;

/// The board that a file held.
#[derive(Debug)]
pub struct Import {
    /// The name of the file's format, as `inkfield info` prints it.
    pub format: &'static str,
    pub contents: Contents,
    /// One line for each kind of thing that could not be kept.
    pub warnings: Vec<String>,
}
