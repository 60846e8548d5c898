//! The user's preferences and their file.

mod file;
mod statements;
mod values;

pub use file::{KeyLine, SettingsError, SettingsFile};
pub use values::{Eraser, PRESSURE_CURVES, Paper, Setting, Settings, Theme, Wheel};
