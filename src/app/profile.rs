//! Writes what is remembered between launches, in the background and in order.

use std::path::PathBuf;
use std::time::Duration;

use super::opening::Opening;
use super::saved_state::{RememberedExport, SavedState};
use crate::document::BoardSource;
use crate::editor::ToolSettings;
use crate::jobs::{Job, JobPool, Priority};
use crate::library::{Folders, Library, LibraryState};
use crate::settings::{Setting, SettingsError, SettingsFile};
use crate::sharing::RelayAddress;

pub struct Profile {
    pub folders: Folders,
    /// A timed run or a replayed log leaves the user's settings and recent boards alone.
    pub is_read_only: bool,
    pub library: Library,
    /// The tabs for the next launch. A window that was opened for one file leaves those of the last alone.
    tabs: Option<Vec<PathBuf>>,
    pool: JobPool,
    /// The writes that are under way, oldest first.
    writes: Vec<Job<Result<(), SettingsError>>>,
}

impl Profile {
    pub fn new(folders: Folders, is_read_only: bool, pool: JobPool) -> Self {
        Self {
            library: Library::new(folders.clone()),
            folders,
            is_read_only,
            tabs: None,
            pool,
            writes: Vec::new(),
        }
    }

    /// Returns the boards to open at a launch with no file, and the index of the one to show. From then on,
    /// this window's tabs are the ones for the next launch.
    pub fn restore_tabs(&mut self, saved: &SavedState) -> (Vec<Opening>, usize) {
        let (paths, active) = saved.last_tabs();
        self.tabs = Some(Vec::new());
        self.set_tabs(paths.clone());
        let opening = |path| Opening::new(BoardSource::InPlace(path));
        (paths.into_iter().map(opening).collect(), active)
    }

    /// Sets the tabs that `remember` records. One board needs no record, since it is the most recent.
    pub fn set_tabs(&mut self, tabs: Vec<PathBuf>) {
        if tabs.len() > 1 {
            self.tabs = Some(tabs);
        } else if let Some(recorded) = &mut self.tabs {
            recorded.clear();
        }
    }

    /// Keeps the pin of a board that the user is giving another name.
    pub fn follow_move(&mut self, from: PathBuf, to: PathBuf) {
        let folders = self.folders.clone();
        self.write(move || {
            if let Err(error) = LibraryState::update(&folders, |state| state.follow_move(&from, &to)) {
                log::warn!("the board's pin was not saved: {error}");
            }
            Ok(())
        });
    }

    pub fn save_setting(&mut self, setting: Setting) {
        let path = self.folders.settings_file();
        self.write(move || SettingsFile::save(&path, setting));
    }

    pub fn remember_export(&mut self, export: RememberedExport) {
        self.change_state(move |state| state.export = export);
    }

    pub fn remember_name(&mut self, name: String) {
        self.change_state(|state| state.name = Some(name));
    }

    pub fn remember_relay(&mut self, relay: Option<RelayAddress>) {
        self.change_state(|state| state.relay = relay);
    }

    pub fn remember_microphone(&mut self, device: Option<String>) {
        self.change_state(|state| state.microphone = device);
    }

    /// Records a board as the most recent and as part of the library, and the tabs and tools as they are.
    pub fn remember(&mut self, board: Option<PathBuf>, tools: &ToolSettings) {
        let folders = self.folders.clone();
        let tabs = self.tabs.clone();
        let tools = tools.clone();
        self.write(move || {
            if let Err(error) = SavedState::update(&folders, board, tabs, tools) {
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

    fn change_state(&mut self, change: impl FnOnce(&mut SavedState) + Send + 'static) {
        let folders = self.folders.clone();
        self.write(move || {
            let mut state = SavedState::load(&folders);
            change(&mut state);
            if let Err(error) = state.save(&folders) {
                log::warn!("a choice was not saved for the next launch: {error}");
            }
            Ok(())
        });
    }

    fn write(&mut self, write: impl FnOnce() -> Result<(), SettingsError> + Send + 'static) {
        if !self.is_read_only {
            self.writes.push(self.pool.spawn(Priority::Sequential, |_| write()));
        }
    }
}
