//! The `.inkfield` file and the thread that writes it. Saving never blocks a frame.
//! docs/format.md describes the file.

mod error;
mod file;
mod handle;
mod header;
mod lock;
mod overview;
mod read;
mod reader;
mod rows;
mod schema;
mod side_files;
#[cfg(test)]
mod tests;
mod vfs;
mod wal;
mod write;
mod writer;

pub use error::StoreError;
pub use file::{Access, Loss, Refusal};
pub use handle::{Notice, SaveState, Store};
pub use header::MAGIC;
pub use overview::{Overview, OverviewTile};
pub use read::{Contents, OpenNotice, Preview, check, open, read, salvage};
pub use write::{Entry, Snapshot, write_whole};
pub use writer::Destination;

pub const EXTENSION: &str = "inkfield";
