//! The user's boards: where they are kept, listing and searching them, templates, and moving their files.
//!
//! The boards are ordinary files, and all that is known about their contents is in a cache.

mod folders;
mod hit;
mod index;
mod ink_index;
#[allow(clippy::module_inception)]
mod library;
mod listing;
mod operations;
mod scan;
mod shapes;
mod state;
mod stored_path;
mod summary;
mod templates;
#[cfg(test)]
mod tests;
mod thumbnail;

pub use folders::{Folders, hash_of_path};
pub use hit::Hit;
pub use library::{Library, LibraryError};
pub use listing::{BoardEntry, Listing};
pub use operations::{FileOperation, OperationError, check_name, entry_name, split_entry_name};
pub use scan::Stamp;
pub use shapes::{SHAPE_PICTURE_SIZE, ShapeEntry, ShapeFolder};
pub use state::{LibraryState, is_named_like_board, moved};
pub use stored_path::StoredPath;
pub use templates::{BuiltIn, Template};
pub use thumbnail::{THUMBNAIL_SIZE, ThumbnailKey, ThumbnailStyle};
