//! Menus and dialogs. The one on top takes all input, and the simulation waits for it.

mod dialogs;
mod export;
mod file_browser;
mod find;
mod handwriting;
mod help;
mod insert_pages;
mod library;
mod link;
mod menus;
mod modal;
mod opening;
mod paper;
mod password;
mod picker;
mod recordings;
mod settings;
mod shapes;
mod sharing;
mod slides;

pub use library::{LibraryDialog, MAX_RESULTS, NamePrompt};
pub use modal::Modal;
pub use opening::{dialog_for_command, dialog_for_widget};
