//! Menus and dialogs. At most one is open. It takes all input, and the simulation waits for it.

mod dialogs;
mod export;
mod file_browser;
mod find;
mod help;
mod menus;
mod modal;
mod settings;
mod slides;

pub use dialogs::Prompt;
pub use modal::Modal;
