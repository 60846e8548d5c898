//! `state.json`, which holds the recent boards, the tabs, the tools and the last choices in dialogs.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::disk;
use crate::editor::ToolSettings;
use crate::formats::export::{Options, Output};
use crate::library::{Folders, LibraryState, StoredPath};
use crate::sharing::RelayAddress;

const MAX_RECENT_BOARDS: usize = 20;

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

    /// Returns the boards that were open, and the index of the one that showed.
    pub fn last_tabs(&self) -> (Vec<PathBuf>, usize) {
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

    pub fn save(&self, folders: &Folders) -> io::Result<()> {
        disk::write(&folders.state_file(), &serde_json::to_vec(self)?)
    }

    /// Reads the file again before writing it, since another window may have changed it.
    pub fn update(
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
