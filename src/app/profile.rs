//! What is remembered between launches: the settings, the recent boards, the tabs, the tools and the export.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::opening::Opening;
use crate::disk;
use crate::document::BoardSource;
use crate::editor::ToolSettings;
use crate::formats::export::{Options, Output};
use crate::jobs::{Job, JobPool, Priority};
use crate::library::{Folders, Library, LibraryState, StoredPath};
use crate::settings::{Setting, SettingsError, SettingsFile};
use crate::sharing::RelayAddress;

const MAX_RECENT_BOARDS: usize = 20;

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

/// What the export dialog was last set to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct RememberedExport {
    pub output: Output,
    /// A board with pages is usually handed out in another format than a sketch is.
    pub output_for_pages: Output,
    pub options: Options,
}

impl Default for RememberedExport {
    fn default() -> Self {
        Self {
            output: Output::Png,
            output_for_pages: Output::Pdf,
            options: Options { scale: 2.0, ..Options::default() },
        }
    }
}

/// The contents of `state.json`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedState {
    /// The recent boards, newest first.
    recent: Vec<StoredPath>,
    /// The boards that were open together, in the order of their tabs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tabs: Vec<StoredPath>,
    #[serde(rename = "kit")]
    pub tools: ToolSettings,
    pub export: RememberedExport,
    /// The microphone that the user has chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub microphone: Option<String>,
    /// The name that the other people on a shared board see, and the relay that boards are shared through.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relay: Option<RelayAddress>,
}

impl SavedState {
    /// Nothing in the file is precious, so a missing or bad one is treated as empty.
    pub fn load(folders: &Folders) -> Self {
        let bytes = std::fs::read(folders.state_file()).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Returns the recent boards that still exist, newest first.
    fn recent_boards(&self) -> Vec<PathBuf> {
        self.recent_paths().filter(|path| path.exists()).collect()
    }

    /// Removes what a kill left of any board that was being written to a new place.
    pub fn clean_up_after_moves(&self) {
        for path in self.recent_paths().filter(|path| !path.exists()) {
            disk::remove_abandoned_temporary_files(disk::folder_of(&path));
        }
    }

    fn last_tabs(&self) -> (Vec<PathBuf>, usize) {
        let Some(last) = self.recent_boards().into_iter().next() else { return (Vec::new(), 0) };
        let mut tabs: Vec<_> =
            self.tabs.iter().map(|path| path.0.clone()).filter(|path| path.exists()).collect();
        let active = tabs.iter().position(|path| *path == last).unwrap_or(tabs.len());
        if active == tabs.len() {
            tabs.push(last);
        }
        (tabs, active)
    }

    fn recent_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.recent.iter().map(|path| path.0.clone())
    }

    fn save(&self, folders: &Folders) -> io::Result<()> {
        disk::write(&folders.state_file(), &serde_json::to_vec(self)?)
    }

    /// Reads the file again before writing it, since another window may have changed it.
    fn update(
        folders: &Folders,
        board: Option<PathBuf>,
        tabs: Option<Vec<PathBuf>>,
        tools: ToolSettings,
    ) -> io::Result<()> {
        let old = Self::load(folders);
        let mut others = old.recent_boards();
        others.retain(|other| Some(other) != board.as_ref());
        let recent = board.iter().cloned().chain(others).take(MAX_RECENT_BOARDS).map(StoredPath).collect();
        let tabs = tabs.map_or(old.tabs, |tabs| tabs.into_iter().map(StoredPath).collect());
        Self { recent, tabs, tools, ..old }.save(folders)?;
        LibraryState::update(folders, |state| {
            if let Some(board) = &board {
                state.include(board, folders);
            }
        })
    }
}
