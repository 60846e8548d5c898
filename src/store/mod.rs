//! The `.inkfield` file and the thread that writes it. Saving never blocks a frame.
//! docs/format.md describes the file.

mod blobs;
mod content;
mod contents;
mod delta;
mod error;
mod file;
mod handle;
mod header;
mod lock;
mod log_rows;
mod overview;
mod read;
mod reader;
mod recordings;
mod rows;
mod saved_log;
mod schema;
mod side_files;
mod snapshot;
mod sql;
#[cfg(test)]
mod tests;
mod thumbnails;
mod version1;
mod version2;
mod vfs;
mod wal;
mod write;
mod writer;

pub use content::{ContentDecoder, StoredContent, data_of, properties_of};
pub use contents::{Contents, OpenNotice};
pub use delta::{decode_items, encode_items};
pub use error::StoreError;
pub use file::{Access, Loss, Refusal, is_writable, remove_board};
pub use handle::{Notice, SaveState, Store};
pub use header::MAGIC;
pub use overview::{Overview, OverviewTile};
pub use read::{Preview, check, open, prepare_to_move, read, salvage};
pub use recordings::RecordingEdit;
pub use saved_log::SavedLog;
pub use side_files::log_path;
pub use snapshot::{Snapshot, UndoReader};
pub use write::write_whole;
pub use writer::Destination;

pub const EXTENSION: &str = "inkfield";
