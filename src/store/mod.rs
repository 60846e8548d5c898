//! The `.inkfield` file and the thread that writes it. Saving never blocks a frame.
//! docs/format.md describes the file.

mod error;
mod file;
mod handle;
mod overview;
mod read;
mod rows;
mod schema;
#[cfg(test)]
mod tests;
mod write;
mod writer;

pub use error::{Damage, StoreError};
pub use file::{Access, Loss, MAGIC, Refusal};
pub use handle::{Notice, SaveState, Store};
pub use overview::{Overview, OverviewTile};
pub use read::{Contents, Preview, check, open, read, salvage};
pub use write::write_whole;
pub use writer::Destination;

pub const EXTENSION: &str = "inkfield";
