//! The user's preferences and their file.

mod file;
mod statements;
mod values;

#[cfg(test)]
pub use file::KeyLine;
pub use file::{SettingsError, SettingsFile};
pub use values::{Eraser, LanguageChoice, PRESSURE_CURVES, Paper, Scale, Setting, Settings, Theme, Wheel};
