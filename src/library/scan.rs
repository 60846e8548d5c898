//! Finds the library's files, without opening any.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{fs, io};

use walkdir::WalkDir;

use super::state::is_named_like_board;
use super::{Folders, LibraryState, StoredPath};
use crate::{disk, store};

/// Another folder is searched only this deep, since it may be the whole of the user's home.
const OTHER_FOLDER_DEPTH: usize = 2;

/// The size of a file and when it was written. These change with its contents, and not when it is moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub size: i64,
    /// The time in nanoseconds since 1970.
    pub modified: i64,
}

impl Stamp {
    /// Returns the stamp of a file, together with the log in which an open board has its newest edits.
    pub fn of(path: &Path) -> io::Result<Self> {
        let own = Self::of_one(path)?;
        Ok(match Self::of_one(&store::log_path(path)) {
            Ok(log) if log.size > 0 => {
                Self { size: own.size + log.size, modified: own.modified.max(log.modified) }
            }
            _ => own,
        })
    }

    fn of_one(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let modified = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Ok(Self { size: metadata.len() as i64, modified: modified.as_nanos() as i64 })
    }

    pub fn milliseconds(self) -> i64 {
        self.modified / 1_000_000
    }
}

#[derive(Default)]
pub struct Scan {
    /// The boards and the templates.
    pub files: BTreeMap<PathBuf, Stamp>,
    /// Every folder in the default folder, and elsewhere those that lead to a board.
    pub folders: BTreeSet<PathBuf>,
}

impl Scan {
    pub fn of(folders: &Folders, state: &LibraryState) -> Self {
        let mut scan = Self::default();
        for (path, is_folder) in walk(&folders.default_folder(), usize::MAX) {
            if is_folder {
                scan.folders.insert(path);
            } else {
                scan.add_file(path);
            }
        }
        for (path, _) in walk(&folders.templates(), 1) {
            scan.add_file(path);
        }
        for StoredPath(root) in &state.folders {
            let boards = walk(root, OTHER_FOLDER_DEPTH).filter(|(_, is_folder)| !is_folder);
            let edited = state.files.iter().filter(|file| disk::folder_of(&file.0) == root);
            for path in boards.map(|(path, _)| path).chain(edited.map(|file| file.0.clone())) {
                if scan.add_file(path.clone()) {
                    let parents = path.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
                    scan.folders.extend(parents.map(Path::to_owned));
                }
            }
        }
        for StoredPath(path) in state.files.iter().filter(|file| folders.is_in_default_folder(&file.0)) {
            scan.add_file(path.clone());
        }
        scan
    }

    /// Returns false if there is no such file.
    fn add_file(&mut self, path: PathBuf) -> bool {
        Stamp::of(&path).map(|stamp| self.files.insert(path, stamp)).is_ok()
    }
}

/// Returns the boards and the folders in `root`, each with whether it is a folder. Hidden ones are left out.
pub fn walk(root: &Path, depth: usize) -> impl Iterator<Item = (PathBuf, bool)> + use<> {
    let entries = WalkDir::new(root).max_depth(depth).follow_links(true).into_iter();
    entries
        .filter_entry(|entry| entry.depth() == 0 || !entry.is_hidden())
        .flatten()
        .filter(|entry| {
            entry.depth() > 0 && (entry.file_type().is_dir() || is_named_like_board(entry.path()))
        })
        .map(|entry| (entry.path().to_owned(), entry.file_type().is_dir()))
}
