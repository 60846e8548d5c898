//! Editing a JSON board or an `.inkfield.svg` in place.
//!
//! Such a file can only be written whole, which is too slow for every stroke. So each edit goes at once to
//! a hidden working copy, which is an ordinary board, and the file is written from that soon after.

mod file;
mod record;
mod sync;
mod working_copy;

pub use file::InPlaceFile;
pub use sync::{Problem, Reload};
pub use working_copy::{Opened, open};
