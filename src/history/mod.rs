//! The timed log of all edits, and undo and redo for each origin, which leave other origins' edits alone.

mod log;
mod merge;
mod rebase;

pub use log::{Cause, Direction, Entry, History, Stacks};
