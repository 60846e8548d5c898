//! The job that brings a board and its file into step, in whichever direction is needed.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::record::{self, Checkpoint, hash_of};
use crate::disk::{self, Replacement};
use crate::formats::EditableFormat;
use crate::i18n::tr;
use crate::jobs::Progress;
use crate::library::Stamp;
use crate::model::{Board, Scene};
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
        // Edits that undo each other change nothing.
        let ours = ours.filter(|bytes| hash_of(bytes) != self.base.checkpoint.hash);
        let stamp = Stamp::of(&self.path);
        let theirs = match stamp.as_ref().map_err(io::Error::kind) {
            Err(io::ErrorKind::NotFound) => None,
            Err(kind) => return Err(Problem::Unreadable(kind.to_string())),
            Ok(_) => Some(std::fs::read(&self.path).map_err(unreadable)?),
        };
        let is_base = theirs.as_deref().map(hash_of) == Some(self.base.checkpoint.hash);
        match (theirs, ours) {
            (None, None) => Err(Problem::Missing),
            (Some(theirs), ours) if !is_base && Some(&theirs) != ours.as_ref() => self.reload(&theirs, ours),
            (Some(theirs), ours) if !is_base || ours.is_none() => Ok(self.in_step(&theirs, stamp.ok())),
            (_, ours) => self.write(&ours.unwrap_or_default(), stamp.ok()),
        }
    }

    /// Replaces the file, unless it no longer has the stamp that it was checked with.
    fn write(&self, bytes: &[u8], checked: Option<Stamp>) -> Result<Outcome, Problem> {
        if let Some(warning) = self.base.warnings.first() {
            return Err(Problem::PartlyRead(warning.clone()));
        } else if checked.is_some() && !store::is_writable(&self.path) {
            return Err(Problem::NotWritten("it is read-only".into()));
        }
        let replacement = Replacement::beside(&self.path).map_err(not_written)?;
        replacement
            .file()
            .write_all(bytes)
            .and_then(|()| replacement.file().sync_all())
            .map_err(not_written)?;
        let written = Stamp::of(replacement.path()).ok();
        self.record(&[
            self.base.checkpoint,
            Checkpoint { hash: hash_of(bytes), next_entry: self.next_entry },
        ]);
        if Stamp::of(&self.path).ok() != checked {
            return Ok(Outcome::Interrupted);
        }
        replacement.finish(true).map_err(not_written)?;
        Ok(self.in_step(bytes, written))
    }

    fn in_step(&self, bytes: &[u8], stamp: Option<Stamp>) -> Outcome {
        let checkpoint = Checkpoint { hash: hash_of(bytes), next_entry: self.next_entry };
        self.record(&[checkpoint]);
        Outcome::InStep(checkpoint, stamp)
    }

    fn reload(self, theirs: &[u8], ours: Option<Vec<u8>>) -> Result<Outcome, Problem> {
        let (import, format) = EditableFormat::read(theirs).map_err(unreadable)?;
        let keep = |bytes: Vec<u8>| {
            let path = self.kept.clone().unwrap_or_else(|| kept_path(&self.path, &self.base.format));
            Replacement::write(&path, &bytes).map(|()| path)
        };
        let kept = ours.map(keep).transpose().map_err(not_written)?;
        let checkpoint = Checkpoint { hash: hash_of(theirs), next_entry: self.next_entry };
        let version = Version { checkpoint, format, warnings: import.warnings };
        Ok(Outcome::Changed(Box::new(Reload { board: import.contents.into_board(), kept, version })))
    }

    /// Without the record a kill would leave a needless copy, which is no reason not to save.
    fn record(&self, checkpoints: &[Checkpoint]) {
        if let Some(Err(error)) = self.working_copy.as_ref().map(|path| record::write(path, checkpoints)) {
            log::warn!("the version of {} was not recorded: {error}", self.path.display());
        }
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
