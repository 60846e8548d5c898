//! What the library does to files and folders. Each operation gives back the one that undoes it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Folders, LibraryState, StoredPath, scan};
use crate::disk;
use crate::formats::export::Output;
use crate::formats::has_extension;
use crate::jobs::Progress;
use crate::store::{self, StoreError};

#[derive(Clone, Debug, PartialEq)]
pub enum FileOperation {
    /// Moves or renames a board or a folder.
    Move {
        from: PathBuf,
        to: PathBuf,
    },
    /// Copies a board, with its history.
    Duplicate {
        from: PathBuf,
        to: PathBuf,
    },
    /// Moves a board or a folder to the system's trash.
    Trash(PathBuf),
    /// Brings back from the trash what was last at this path.
    Restore(PathBuf),
    CreateFolder(PathBuf),
    /// Removes a folder that is empty.
    RemoveFolder(PathBuf),
    SetPinned(PathBuf, bool),
    /// Starts or stops listing the boards of a folder that is outside the default one.
    SetListed(PathBuf, bool),
}

/// Each message is written to follow the name of the board or the folder.
#[derive(Debug, thiserror::Error)]
pub enum OperationError {
    #[error("that name is taken")]
    NameTaken,
    #[error("that name is too long")]
    NameTooLong,
    #[error("a name cannot be empty, or begin with a full stop")]
    HiddenName,
    #[error("a name cannot have {0:?} in it")]
    ForbiddenCharacter(char),
    #[error("it is no longer in the trash")]
    NotInTrash,
    #[error("the system's trash refused it: {0}")]
    Trash(String),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for OperationError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::AlreadyExists { Self::NameTaken } else { Self::Io(error) }
    }
}

impl From<trash::Error> for OperationError {
    fn from(error: trash::Error) -> Self {
        match error {
            trash::Error::RestoreCollision { .. } => Self::NameTaken,
            trash::Error::Unknown { description } | trash::Error::Os { description, .. } => {
                Self::Trash(description)
            }
            error => {
                Self::Trash(std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string))
            }
        }
    }
}

impl FileOperation {
    /// Returns the board or the folder that it acts on.
    pub fn subject(&self) -> &Path {
        match self {
            Self::Move { from: path, .. }
            | Self::Duplicate { from: path, .. }
            | Self::Trash(path)
            | Self::Restore(path)
            | Self::CreateFolder(path)
            | Self::RemoveFolder(path)
            | Self::SetPinned(path, _)
            | Self::SetListed(path, _) => path,
        }
    }

    /// Does it, and returns the operation that undoes it.
    pub fn run(self, folders: &Folders) -> Result<Self, OperationError> {
        Ok(match self {
            Self::Move { from, to } => {
                prepare_to_move(&from, folders)?;
                disk::move_to_unused(&from, &to)?;
                LibraryState::update(folders, |state| {
                    state.follow_move(&from, &to);
                    if to.is_file() {
                        state.include(&to, folders);
                    }
                })?;
                Self::Move { from: to, to: from }
            }
            Self::Duplicate { from, to } => {
                duplicate(&from, &to)?;
                LibraryState::update(folders, |state| state.include(&to, folders))?;
                Self::Trash(to)
            }
            Self::Trash(path) => {
                prepare_to_move(&path, folders)?;
                trash::delete(&path)?;
                Self::Restore(path)
            }
            Self::Restore(path) => {
                restore(&path)?;
                Self::Trash(path)
            }
            Self::CreateFolder(path) => {
                fs::create_dir_all(disk::folder_of(&path))?;
                fs::create_dir(&path)?;
                Self::RemoveFolder(path)
            }
            Self::RemoveFolder(path) => {
                fs::remove_dir(&path)?;
                Self::CreateFolder(path)
            }
            Self::SetPinned(path, is_pinned) => {
                LibraryState::update(folders, |state| set_member(&mut state.pinned, &path, is_pinned))?;
                Self::SetPinned(path, !is_pinned)
            }
            Self::SetListed(path, is_listed) => {
                LibraryState::update(folders, |state| set_member(&mut state.folders, &path, is_listed))?;
                Self::SetListed(path, !is_listed)
            }
        })
    }
}

/// Returns the name that the library shows for a board or a folder.
pub fn entry_name(path: &Path) -> String {
    split_entry_name(path).0
}

/// Returns the `entry_name` of a path, and what follows that in its file's name.
pub fn split_entry_name(path: &Path) -> (String, String) {
    let whole = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    let length = if Output::named_by(path).is_some() { disk::stem_of(path).len() } else { whole.len() };
    (whole[..length].into(), whole[length..].into())
}

/// Checks that what the user has typed is the name of one file, which the library will show.
pub fn check_name(name: &str) -> Result<(), OperationError> {
    let is_forbidden = |character: &char| {
        character.is_control()
            || std::path::is_separator(*character)
            || (cfg!(windows) && r#"<>:"|?*"#.contains(*character))
    };
    if let Some(character) = name.chars().find(is_forbidden) {
        return Err(OperationError::ForbiddenCharacter(character));
    }
    if name.is_empty() || name.starts_with('.') { Err(OperationError::HiddenName) } else { Ok(()) }
}

fn set_member(paths: &mut std::collections::BTreeSet<StoredPath>, path: &Path, is_member: bool) {
    if is_member {
        paths.insert(StoredPath(path.into()));
    } else {
        paths.remove(&StoredPath(path.into()));
    }
}

/// Prepares a board, or each board in a folder. Fails if any is open in another window.
fn prepare_to_move(path: &Path, folders: &Folders) -> Result<(), OperationError> {
    fs::symlink_metadata(path)?;
    for board in scan::walk(path, usize::MAX).map(|(inner, _)| inner).chain([path.to_owned()]) {
        // A file that is edited in place is locked through its working copy.
        let locked =
            if has_extension(&board, store::EXTENSION) { board } else { folders.working_copy(&board) };
        store::prepare_to_move(&locked)?;
    }
    Ok(())
}

fn duplicate(from: &Path, to: &Path) -> Result<(), OperationError> {
    if !has_extension(from, store::EXTENSION) {
        return Ok(disk::copy_to_unused(from, to)?);
    }
    // A board that is open has its newest edits in another file, so copying the bytes would not do.
    let contents = store::read(from, &Progress::default())?;
    let view = contents.view;
    Ok(store::write_whole(to, &contents.into_snapshot(), view, false)?)
}

#[cfg(not(target_os = "macos"))]
fn restore(path: &Path) -> Result<(), OperationError> {
    let trashed = trash::os_limited::list()?.into_iter().filter(|item| item.original_path() == path);
    let newest = trashed.max_by_key(|item| item.time_deleted).ok_or(OperationError::NotInTrash)?;
    Ok(trash::os_limited::restore_all([newest])?)
}

#[cfg(target_os = "macos")]
fn restore(_: &Path) -> Result<(), OperationError> {
    Err(OperationError::Trash("only the Finder can put it back".into()))
}
