//! What the user has chosen about the library. Unlike the index, this cannot be worked out from the boards.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::{Folders, StoredPath};
use crate::disk;
use crate::formats::export::Output;

/// The contents of `library.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LibraryState {
    /// The other folders that boards have been opened from or saved in.
    pub folders: BTreeSet<StoredPath>,
    /// The files that have been edited in place, and whose names do not show that they are boards.
    pub files: BTreeSet<StoredPath>,
    pub pinned: BTreeSet<StoredPath>,
}

/// The part of `state.json` that a new library starts from.
#[derive(Default, Deserialize)]
struct RecentBoards {
    recent: Vec<StoredPath>,
}

impl LibraryState {
    pub fn load(folders: &Folders) -> Self {
        let read = |path| fs::read(path).unwrap_or_default();
        serde_json::from_slice(&read(file(folders))).unwrap_or_else(|_| {
            let boards: RecentBoards =
                serde_json::from_slice(&read(folders.state_file())).unwrap_or_default();
            let mut state = Self::default();
            for StoredPath(board) in &boards.recent {
                state.include(board, folders);
            }
            state
        })
    }

    /// Changes the file. It is read again first, since another window may have changed it.
    pub fn update(folders: &Folders, change: impl FnOnce(&mut Self)) -> io::Result<()> {
        static UPDATING: Mutex<()> = Mutex::new(());
        let _guard = UPDATING.lock().unwrap_or_else(PoisonError::into_inner);
        let before = Self::load(folders);
        let mut after = before.clone();
        change(&mut after);
        // A state that was made from the recent boards must be written before that list forgets them.
        if after == before && (after == Self::default() || file(folders).exists()) {
            return Ok(());
        }
        disk::write(&file(folders), &serde_json::to_vec_pretty(&after)?)
    }

    /// Makes a board part of the library, with the others in its folder.
    pub fn include(&mut self, board: &Path, folders: &Folders) {
        if !is_named_like_board(board) {
            self.files.insert(StoredPath(board.into()));
        }
        if !folders.is_in_default_folder(board) && !board.starts_with(folders.templates()) {
            self.folders.insert(StoredPath(disk::folder_of(board).into()));
        }
    }

    /// Follows a board or a folder to its new path.
    pub fn follow_move(&mut self, from: &Path, to: &Path) {
        for paths in [&mut self.folders, &mut self.files, &mut self.pinned] {
            let follow = |StoredPath(path)| StoredPath(moved(&path, from, to).unwrap_or(path));
            *paths = std::mem::take(paths).into_iter().map(follow).collect();
        }
    }
}

/// Returns where `path` is once `from` has been moved to `to`, or `None` if that does not move it.
pub fn moved(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    Some(to.components().chain(path.strip_prefix(from).ok()?.components()).collect())
}

/// Returns whether the name alone shows that a file is a board, which a JSON file's does not.
pub fn is_named_like_board(path: &Path) -> bool {
    matches!(Output::named_by(path), Some(Output::Inkfield | Output::EditableSvg))
}

fn file(folders: &Folders) -> PathBuf {
    folders.data.join("library.json")
}
