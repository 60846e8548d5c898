//! The job that brings a board and its file into step, in whichever direction is needed.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::record::{self, Checkpoint, hash_of};
use crate::disk::{self, Replacement};
use crate::formats::EditableFormat;
use crate::i18n::tr;
use crate::jobs::Progress;
use crate::library::Stamp;
use crate::model::{Board, Id, Scene};
use crate::store;

/// The version of the file that the board was last read from or written to.
#[derive(Clone, Debug)]
pub struct Version {
    pub checkpoint: Checkpoint,
    pub format: EditableFormat,
    /// What could not be read of it. Writing the board over it would lose that.
    pub warnings: Vec<String>,
}

/// Why a board and its file cannot be kept in step.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error("it has been deleted or moved")]
    Missing,
    #[error("{0}")]
    Unreadable(String),
    #[error("writing it would lose a part: reading it {0}")]
    PartlyRead(String),
    #[error("{0}")]
    NotWritten(String),
}

/// What another program has written to the file.
pub struct Reload {
    pub board: Board,
    /// Where the user's own version has been put, if that had changed too.
    pub kept: Option<PathBuf>,
    pub(super) version: Version,
}

pub enum Outcome {
    /// The file had this stamp once it held the board.
    InStep(Checkpoint, Option<Stamp>),
    Changed(Box<Reload>),
    /// The file changed while the job ran, and nothing was done.
    Interrupted,
}

pub struct SyncJob {
    pub path: PathBuf,
    /// There is none if the board can only be viewed.
    pub working_copy: Option<PathBuf>,
    pub base: Version,
    /// The board, if it has been edited since `base`.
    pub edited: Option<Scene>,
    pub next_entry: u64,
    /// Where an earlier run put the user's version, if its reload was never applied.
    pub kept: Option<PathBuf>,
}

impl SyncJob {
    pub fn run(self, progress: &Progress) -> Result<Outcome, Problem> {
        let write = |scene| self.base.format.write(scene, progress);
        let ours = self.edited.as_ref().map(write).transpose().map_err(not_written)?;
        let base_hash = self.base.checkpoint.hash;
        // Edits that undo each other change nothing.
        let ours = ours.map(HashedBytes::new).filter(|ours| ours.hash != base_hash);
        let stamp = Stamp::of(&self.path);
        let theirs = match stamp.as_ref().map_err(io::Error::kind) {
            Err(io::ErrorKind::NotFound) => None,
            Err(kind) => return Err(Problem::Unreadable(kind.to_string())),
            Ok(_) => Some(HashedBytes::new(std::fs::read(&self.path).map_err(unreadable)?)),
        };
        match (theirs, ours) {
            (None, None) => Err(Problem::Missing),
            (None, Some(ours)) => self.write(&ours, stamp.ok()),
            (Some(theirs), Some(ours)) if theirs.hash == base_hash => self.write(&ours, stamp.ok()),
            (Some(theirs), None) if theirs.hash == base_hash => Ok(self.in_step(&theirs, stamp.ok())),
            (Some(theirs), Some(ours)) if theirs.bytes == ours.bytes => Ok(self.in_step(&theirs, stamp.ok())),
            (Some(theirs), ours) => self.reload(&theirs, ours),
        }
    }

    /// Replaces the file, unless it no longer has the stamp that it was checked with.
    fn write(&self, ours: &HashedBytes, checked: Option<Stamp>) -> Result<Outcome, Problem> {
        if let Some(warning) = self.base.warnings.first() {
            return Err(Problem::PartlyRead(warning.clone()));
        } else if checked.is_some() && !store::is_writable(&self.path) {
            return Err(Problem::NotWritten("it is read-only".into()));
        }
        let replacement = Replacement::beside(&self.path).map_err(not_written)?;
        replacement
            .file()
            .write_all(&ours.bytes)
            .and_then(|()| replacement.file().sync_all())
            .map_err(not_written)?;
        let written = Stamp::of(replacement.path()).ok();
        self.record(&[self.base.checkpoint, self.checkpoint(ours)]);
        if Stamp::of(&self.path).ok() != checked {
            return Ok(Outcome::Interrupted);
        }
        replacement.finish(true).map_err(not_written)?;
        Ok(self.in_step(ours, written))
    }

    fn in_step(&self, contents: &HashedBytes, stamp: Option<Stamp>) -> Outcome {
        let checkpoint = self.checkpoint(contents);
        self.record(&[checkpoint]);
        Outcome::InStep(checkpoint, stamp)
    }

    fn reload(self, theirs: &HashedBytes, ours: Option<HashedBytes>) -> Result<Outcome, Problem> {
        let (import, format) = EditableFormat::read(&theirs.bytes).map_err(unreadable)?;
        let keep = |ours: HashedBytes| {
            let path = self.kept.clone().unwrap_or_else(|| kept_path(&self.path, &self.base.format));
            Replacement::write(&path, &ours.bytes).map(|()| path)
        };
        let kept = ours.map(keep).transpose().map_err(not_written)?;
        let version = Version { checkpoint: self.checkpoint(theirs), format, warnings: import.warnings };
        Ok(Outcome::Changed(Box::new(Reload { board: import.contents.into_board(), kept, version })))
    }

    fn checkpoint(&self, contents: &HashedBytes) -> Checkpoint {
        Checkpoint { hash: contents.hash, next_entry: self.next_entry }
    }

    /// Without the record a kill would leave a needless copy, which is no reason not to save.
    fn record(&self, checkpoints: &[Checkpoint]) {
        if let Some(Err(error)) = self.working_copy.as_ref().map(|path| record::write(path, checkpoints)) {
            log::warn!("the version of {} was not recorded: {error}", self.path.display());
        }
    }
}

/// The contents of one version of the file.
struct HashedBytes {
    bytes: Vec<u8>,
    hash: Id,
}

impl HashedBytes {
    fn new(bytes: Vec<u8>) -> Self {
        Self { hash: hash_of(&bytes), bytes }
    }
}

/// Returns an unused path beside a file, for the user's version of it.
pub fn kept_path(path: &Path, format: &EditableFormat) -> PathBuf {
    disk::unused_name(
        disk::folder_of(path),
        &tr!("name-kept", name = disk::stem_of(path)),
        format.extension(),
    )
}

fn unreadable(cause: impl ToString) -> Problem {
    Problem::Unreadable(cause.to_string())
}

fn not_written(cause: impl ToString) -> Problem {
    Problem::NotWritten(cause.to_string())
}
