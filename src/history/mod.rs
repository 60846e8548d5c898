//! Undo and redo for one origin, which leave other origins' edits alone.

mod merge;
mod rebase;
mod stack;
#[cfg(test)]
pub mod testing;

pub use stack::{Direction, History};
