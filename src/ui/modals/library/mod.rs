//! The library's dialog, and the menus and questions that open over it.

mod dialog;
mod entry;
mod grid;
mod header;
mod keys;
mod menus;
mod name_prompt;
mod selection;

pub use dialog::LibraryDialog;
pub use menus::{file_menu, folder_choice};
pub use name_prompt::NamePrompt;

/// A search shows no more results than this.
pub const MAX_RESULTS: usize = 200;
