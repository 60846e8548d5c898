//! The registry of everything that a user can ask for by name. Keys, menus, the palette, tooltips,
//! the help and the keys page all read it.

mod command;
mod conditions;
mod host;
mod keymap;
mod registry;
#[cfg(test)]
mod tests;

pub use command::{Command, Section};
pub use host::{
    DebugControl, FilePurpose, HandwritingPurpose, Host, PanelKind, PasteMode, SharingControl, TabControl,
    TeachingControl,
};
pub use keymap::Keymap;
pub use registry::*;
