//! What the program starts with.

use std::path::PathBuf;

use glam::DVec2;

use super::RecordedLog;
use crate::library::Folders;

#[derive(Clone, Debug)]
pub struct Launch {
    pub file: Option<PathBuf>,
    /// The file is edited in place, even if its name does not ask for that.
    pub edits_in_place: bool,
    pub folders: Folders,
    pub update_hz: u32,
    pub time_scale: f64,
    pub debug: bool,
    pub never_idle: bool,
    pub record: Option<PathBuf>,
    pub replay: Option<RecordedLog>,
    pub desktop_is_dark: bool,
    /// The window's size in logical pixels.
    pub window: DVec2,
    pub id_seed: u64,
    /// The time of day at time stamp zero, in milliseconds since 1970.
    pub start_time: i64,
}
