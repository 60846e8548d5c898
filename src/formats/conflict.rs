//! Recognises the markers that Git leaves in a file where a merge has failed.

use super::ReadError;

pub fn check(text: &str) -> Result<(), ReadError> {
    let mut lines = text.lines();
    match lines.position(|line| line.starts_with("<<<<<<<")) {
        Some(index) if lines.any(|line| line.starts_with("=======")) => {
            Err(ReadError::MergeConflict { line: index + 1 })
        }
        _ => Ok(()),
    }
}
