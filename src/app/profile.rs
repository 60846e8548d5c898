//! What is remembered between launches: the settings, the recent boards and the tools.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::disk;
use crate::editor::ToolSettings;
use crate::jobs::{Job, JobPool, Priority};
use crate::library::Folders;
use crate::settings::{Setting, SettingsError, SettingsFile};

const MAX_RECENT_BOARDS: usize = 20;

pub struct Profile {
    pub folders: Folders,
    /// A timed run or a replayed log leaves the user's settings and recent boards alone.
    pub is_read_only: bool,
    /// The recent boards, as they were when they were last listed.
    pub recent_boards: Vec<PathBuf>,
    pool: JobPool,
    /// The writes that are under way, oldest first.
    writes: Vec<Job<Result<(), SettingsError>>>,
}

impl Profile {
    pub fn new(folders: Folders, is_read_only: bool, pool: JobPool) -> Self {
        Self { folders, is_read_only, recent_boards: Vec::new(), pool, writes: Vec::new() }
    }

    pub fn save_setting(&mut self, setting: Setting) {
        let path = self.folders.settings_file();
        self.write(move || SettingsFile::save(&path, setting));
    }

    /// Records a board as the most recent, and the tools as they are.
    pub fn remember(&mut self, board: Option<PathBuf>, tools: &ToolSettings) {
        let folders = self.folders.clone();
        let tools = tools.clone();
        self.write(move || {
            if let Err(error) = SavedState::update(&folders, board, tools) {
                log::warn!("the list of recent boards was not saved: {error}");
            }
            Ok(())
        });
    }

    /// Returns the errors of the writes that have finished, after waiting up to `timeout` for each.
    pub fn take_errors(&mut self, timeout: Duration) -> Vec<SettingsError> {
        let mut errors = Vec::new();
        self.writes.retain(|job| {
            let Some(result) = job.wait(timeout) else { return true };
            errors.extend(result.ok().and_then(Result::err));
            false
        });
        errors
    }

    fn write(&mut self, write: impl FnOnce() -> Result<(), SettingsError> + Send + 'static) {
        if !self.is_read_only {
            self.writes.push(self.pool.spawn(Priority::Sequential, |_| write()));
        }
    }
}

/// The contents of `state.json`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedState {
    /// The recent boards, newest first.
    recent: Vec<StoredPath>,
    #[serde(rename = "kit")]
    pub tools: ToolSettings,
}

/// JSON has no way to write a name that is not Unicode, except as its bytes.
#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum StoredPath {
    Text(String),
    Raw(OsString),
}

impl SavedState {
    /// Nothing in the file is precious, so a missing or bad one is treated as empty.
    pub fn load(folders: &Folders) -> Self {
        let bytes = std::fs::read(folders.state_file()).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Returns the recent boards that still exist, newest first.
    pub fn recent_boards(&self) -> Vec<PathBuf> {
        self.recent_paths().filter(|path| path.exists()).collect()
    }

    /// Removes what a kill left of any board that was being written to a new place.
    pub fn clean_up_after_moves(&self) {
        for path in self.recent_paths().filter(|path| !path.exists()) {
            disk::remove_abandoned_temporary_files(disk::folder_of(&path));
        }
    }

    fn recent_paths(&self) -> impl Iterator<Item = PathBuf> {
        let to_path = |stored: &StoredPath| match stored {
            StoredPath::Text(text) => PathBuf::from(text),
            StoredPath::Raw(raw) => PathBuf::from(raw),
        };
        self.recent.iter().map(to_path)
    }

    /// Reads the file again before writing it, since another window may have changed it.
    fn update(folders: &Folders, board: Option<PathBuf>, tools: ToolSettings) -> io::Result<()> {
        let mut others = Self::load(folders).recent_boards();
        others.retain(|other| Some(other) != board.as_ref());
        let to_stored = |path: PathBuf| {
            path.into_os_string().into_string().map_or_else(StoredPath::Raw, StoredPath::Text)
        };
        let recent = board.into_iter().chain(others).take(MAX_RECENT_BOARDS).map(to_stored).collect();
        disk::write(&folders.state_file(), &serde_json::to_vec(&Self { recent, tools })?)
    }
}
