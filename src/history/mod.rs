//! The timed log of all edits, and undo and redo for each origin, which leave other origins' edits alone.

mod log;
mod merge;
mod rebase;
mod revert;

pub use log::{Cause, Direction, Entry, History, Stacks};
pub use revert::revert_all;
