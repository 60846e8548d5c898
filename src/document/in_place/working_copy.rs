//! Opens a file to edit it in place, and recovers what a kill kept out of it.

use std::fs;
use std::path::{Path, PathBuf};

use super::InPlaceFile;
use super::record::{self, Checkpoint, hash_of};
use super::sync::{Version, kept_path};
use crate::disk::{self, Replacement};
use crate::document::OpenError;
use crate::formats::{self, EditableFormat, ReadError};
use crate::jobs::Progress;
use crate::library::Folders;
use crate::model::Scene;
use crate::store::{self, Access, Contents, Refusal, Snapshot, StoreError};

pub struct Opened {
    pub contents: Contents,
    /// The access to the working copy.
    pub access: Access,
    pub file: InPlaceFile,
    /// Where work that a kill kept out of the file has been put, because the file has changed since.
    pub kept: Option<PathBuf>,
}

pub fn open(path: &Path, folders: &Folders, progress: &Progress) -> Result<Opened, OpenError> {
    let path = path.canonicalize().map_err(ReadError::Io)?;
    let bytes = formats::read_editable_bytes(&path, progress)?;
    let (import, format) = EditableFormat::read(&bytes)?;
    let checkpoint = Checkpoint { hash: hash_of(&bytes), next_entry: 0 };
    let mut version = Version { checkpoint, format, warnings: import.warnings };
    let working_copy = folders.working_copy(&path);
    let mut kept = None;

    let leftover = if store::is_writable(&path) {
        open_leftover(&working_copy, progress)?
    } else {
        Some((Contents::default(), Access::View(Refusal::ReadOnly)))
    };
    if let Some((contents, access)) = leftover {
        if let Access::View(_) = access {
            let file = InPlaceFile::new(path, None, version, 0);
            return Ok(Opened { contents: import.contents, access, file, kept });
        }
        let next_entry = contents.history.numbers().end;
        let recorded = record::read(&working_copy);
        let is_ancestor = |old: &&Checkpoint| old.hash == checkpoint.hash && old.next_entry <= next_entry;
        if let Some(ancestor) = recorded.iter().rfind(is_ancestor) {
            version.checkpoint = *ancestor;
            let file = InPlaceFile::new(path, Some(working_copy), version, next_entry);
            return Ok(Opened { contents, access, file, kept });
        }
        if contents.draft.is_some() || next_entry > recorded.first().map_or(0, |oldest| oldest.next_entry) {
            kept = Some(keep(contents.into_board().scene(), &path, &version.format, progress)?);
        }
        drop(access);
        store::remove_board(&working_copy);
    }

    let view = import.contents.view;
    let board = Snapshot { scene: import.contents.into_board().scene().clone(), ..Snapshot::default() };
    record::write(&working_copy, &[checkpoint]).map_err(StoreError::from)?;
    store::write_whole(&working_copy, &board, view, false)?;
    let (contents, access) = store::open(&working_copy, progress, |_| {})?;
    Ok(Opened { contents, access, file: InPlaceFile::new(path, Some(working_copy), version, 0), kept })
}

/// Opens the working copy that another window is using, or that a kill has left.
fn open_leftover(path: &Path, progress: &Progress) -> Result<Option<(Contents, Access)>, StoreError> {
    if !path.exists() {
        return Ok(None);
    }
    match store::open(path, progress, |_| {}) {
        // Whatever is wrong with it must not keep the file from opening.
        Err(error) if !progress.is_cancelled() => {
            let aside = disk::unused_name(disk::folder_of(path), &disk::stem_of(path), "damaged");
            log::warn!("an unreadable working copy is kept as {}: {error}", aside.display());
            fs::rename(path, aside)?;
            Ok(None)
        }
        opened => opened.map(Some),
    }
}

fn keep(
    scene: &Scene,
    beside: &Path,
    format: &EditableFormat,
    progress: &Progress,
) -> Result<PathBuf, OpenError> {
    let path = kept_path(beside, format);
    Replacement::write(&path, &format.write(scene, progress)?).map_err(StoreError::from)?;
    Ok(path)
}
