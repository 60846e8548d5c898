//! Keeps the index in step with the files, and answers from it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::ErrorCode;
use rustc_hash::FxHashMap;

use super::index::{self, Index, IndexedBoard};
use super::scan::Scan;
use super::summary::{Recognisers, Summary};
use super::{Folders, Hit, LibraryState, Listing, Stamp, ThumbnailKey, ThumbnailStyle, thumbnail};
use crate::jobs::Progress;
use crate::model::Id;
use crate::recognition::handwriting::{HandwritingReader, Lattice, LatticeCache, Scope};
use crate::recognition::{Model, ModelFolder, RecognitionError};
use crate::render::Picture;
use crate::search::Query;
use crate::{formats, store};

/// The boards that are read go into the index this many at a time.
const BOARDS_PER_TRANSACTION: usize = 64;

#[derive(Debug, thiserror::Error)]
#[error("the library's index cannot be used: {0}")]
pub struct LibraryError(#[from] rusqlite::Error);

/// A handle to the library, which is cheap to clone. Its methods read files, so a window calls them from jobs.
#[derive(Clone)]
pub struct Library {
    folders: Folders,
    /// The index is opened when it is first needed.
    index: Arc<Mutex<Option<Index>>>,
    /// The models that recordings without captions are transcribed with, if they are to be.
    models: Option<ModelFolder>,
}

/// The files that are on the disk, beside what the index has of them and what the user has chosen.
struct Survey {
    scan: Scan,
    indexed: FxHashMap<PathBuf, IndexedBoard>,
    state: LibraryState,
}

impl Library {
    pub fn new(folders: Folders) -> Self {
        Self { folders, index: Arc::default(), models: None }
    }

    /// Returns a library that transcribes recordings for its index, if the model is installed. The window has no need
    /// of this, since it saves a board's captions in the board.
    pub fn transcribing(self) -> Self {
        Self { models: Some(self.folders.models.clone()).filter(|models| models.has(Model::SPEECH)), ..self }
    }

    /// Returns the boards that have a recording whose speech is not in the index.
    pub fn boards_lacking_captions(&self) -> Result<Vec<PathBuf>, LibraryError> {
        let boards = self.with_index(|index| index.boards())?.into_iter();
        Ok(boards.filter(|(_, board)| board.lacks_captions).map(|(path, _)| path).collect())
    }

    /// Returns a reader that keeps what it reads in the index, or else says that its model is not installed.
    pub fn handwriting_reader(&self) -> Result<HandwritingReader, RecognitionError> {
        HandwritingReader::new(&self.folders.models, Arc::new(self.clone()))
    }

    /// Returns the boards with ink that this model, or with `None` any model, has not read all of, newest first.
    pub fn boards_with_unread_ink(
        &self,
        reader: Option<&HandwritingReader>,
    ) -> Result<Vec<PathBuf>, LibraryError> {
        let is_read = |model: u64| reader.is_none_or(|reader| reader.model_hash() == model);
        let mut boards = Vec::from_iter(self.with_index(|index| index.boards())?);
        boards.retain(|(path, board)| {
            board.has_ink
                && !board.ink_model.is_some_and(is_read)
                && !path.starts_with(self.folders.templates())
        });
        boards.sort_by_key(|(_, board)| std::cmp::Reverse(board.modified));
        Ok(boards.into_iter().map(|(path, _)| path).collect())
    }

    /// Reads a board again, with all of its handwriting.
    pub fn read_ink(
        &self,
        path: &Path,
        reader: &HandwritingReader,
        progress: &Progress,
    ) -> Result<(), RecognitionError> {
        let Ok(stamp) = Stamp::of(path) else {
            let _ = self.with_index(|index| index.remove(&[path.into()]));
            return Ok(());
        };
        let summary = Summary::read(
            path,
            Recognisers { speech: self.models.as_ref(), handwriting: Some((reader, Scope::All)) },
            progress,
        );
        if progress.is_cancelled() {
            return Err(RecognitionError::Cancelled);
        }
        if let Some(error) = summary.ink_error {
            return Err(error);
        }
        // A failure replaces the index, and the board is then read afresh with all the others.
        let _ = self
            .with_index(|index| index.insert(&[(path.into(), stamp, summary)], &self.folders.templates()));
        Ok(())
    }

    /// Does what `update_index` does, and then lists all of the boards.
    pub fn refresh(&self, max_reads: usize, progress: &Progress) -> Result<Listing, LibraryError> {
        retry_once(|| {
            let mut survey = self.survey()?;
            if self.read_changed(&survey, max_reads, progress)? > 0 {
                survey.indexed = self.with_index(|index| index.boards())?;
            }
            Ok(Listing::new(survey.scan, &survey.indexed, &survey.state, &self.folders))
        })
    }

    /// Looks for files that have been added, changed, moved or removed, and reads the newest `max_reads` of
    /// those that need it.
    pub fn update_index(&self, max_reads: usize, progress: &Progress) -> Result<(), LibraryError> {
        retry_once(|| self.read_changed(&self.survey()?, max_reads, progress)).map(drop)
    }

    /// Searches what the index has read.
    pub fn search(&self, query: &Query, limit: Option<u32>) -> Result<Vec<Hit>, LibraryError> {
        self.with_index(|index| index.search(query, limit)).or_else(|_| {
            self.update_index(usize::MAX, &Progress::default())?;
            self.with_index(|index| index.search(query, limit))
        })
    }

    /// Returns the boards in which a file that has any of these hashes has been written on.
    pub fn boards_imported_from(
        &self,
        hashes: &[Id],
        progress: &Progress,
    ) -> Result<Vec<PathBuf>, LibraryError> {
        self.update_index(usize::MAX, progress)?;
        let found = |index: &mut Index| hashes.iter().map(|&hash| index.boards_from(hash)).collect();
        let boards: Vec<Vec<PathBuf>> = self.with_index(found)?;
        Ok(boards.concat())
    }

    /// Returns a small picture of a board, or `None` if the board cannot be read.
    pub fn thumbnail(
        &self,
        key: &ThumbnailKey,
        style: ThumbnailStyle,
        progress: &Progress,
    ) -> Option<Picture> {
        let (path, stamp) = match key {
            ThumbnailKey::File(path, stamp) => (path, *stamp),
            ThumbnailKey::BuiltIn(template) => {
                return Some(
                    thumbnail::draw(&template.scene(), template.thumbnail_area(), style).to_picture(),
                );
            }
        };
        progress.checkpoint(0, 1).ok()?;
        let kept = self.with_index(|index| index.thumbnail(path, stamp, style)).ok().flatten();
        if let Some(picture) = kept.as_deref().and_then(thumbnail::decode) {
            return Some(picture);
        }
        let board = formats::read(path, progress).ok()?.contents.into_board();
        let raster = thumbnail::draw(board.scene(), None, style);
        let picture = raster.to_picture();
        if let Some(png) = thumbnail::encode(raster) {
            let _ = self.with_index(|index| index.set_thumbnail(path, stamp, style, &png));
        }
        Some(picture)
    }

    /// Finds the files, and takes those that have gone out of the index.
    fn survey(&self) -> Result<Survey, LibraryError> {
        let mut state = LibraryState::load(&self.folders);
        let scan = Scan::of(&self.folders, &state);
        let indexed = self.with_index(|index| index.boards())?;
        let gone: Vec<PathBuf> =
            indexed.keys().filter(|path| !scan.files.contains_key(*path)).cloned().collect();
        if !gone.is_empty() {
            self.follow_moves(&gone, &scan, &indexed);
            state = LibraryState::load(&self.folders);
            self.with_index(|index| index.remove(&gone))?;
        }
        Ok(Survey { scan, indexed, state })
    }

    /// Reads the newest `max_reads` of the files that have changed, and returns how many it set out to read.
    fn read_changed(
        &self,
        survey: &Survey,
        max_reads: usize,
        progress: &Progress,
    ) -> Result<usize, LibraryError> {
        let is_unread = |(path, stamp): &(&PathBuf, &Stamp)| {
            let is_behind = |board: &IndexedBoard| {
                board.stamp != **stamp || (board.lacks_captions && self.models.is_some())
            };
            survey.indexed.get(*path).is_none_or(is_behind)
        };
        let mut unread: Vec<_> = survey.scan.files.iter().filter(is_unread).collect();
        unread.sort_by_key(|(_, stamp)| std::cmp::Reverse(stamp.modified));
        unread.truncate(max_reads);
        // Text must not wait for the model, so only the handwriting that it has seen before is taken in here.
        let reader = self.handwriting_reader().ok();
        let recognisers = Recognisers {
            speech: self.models.as_ref(),
            handwriting: reader.as_ref().map(|reader| (reader, Scope::Cached)),
        };
        for batch in unread.chunks(BOARDS_PER_TRANSACTION) {
            let read = |&(path, stamp): &(&PathBuf, &Stamp)| {
                (path.clone(), *stamp, Summary::read(path, recognisers, progress))
            };
            let boards: Vec<_> = batch.iter().take_while(|_| !progress.is_cancelled()).map(read).collect();
            // A reading that was cancelled looks like damage.
            if progress.is_cancelled() {
                break;
            }
            self.with_index(|index| index.insert(&boards, &self.folders.templates()))?;
        }
        Ok(unread.len())
    }

    /// Keeps the pins of boards that another program has moved, which are known by their stamps.
    fn follow_moves(&self, gone: &[PathBuf], scan: &Scan, indexed: &FxHashMap<PathBuf, IndexedBoard>) {
        let new = scan.files.iter().filter(|(path, _)| !indexed.contains_key(*path));
        let new: FxHashMap<Stamp, &PathBuf> = new.map(|(path, stamp)| (*stamp, path)).collect();
        let follow = |state: &mut LibraryState| {
            for pinned in state.pinned.clone().iter().filter(|pinned| gone.contains(&pinned.0)) {
                if let Some(to) = new.get(&indexed[&pinned.0].stamp) {
                    state.follow_move(&pinned.0, to);
                }
            }
        };
        if let Err(error) = LibraryState::update(&self.folders, follow) {
            log::warn!("the pins of boards that have moved were not saved: {error}");
        }
    }

    /// Runs `use_index`. If that fails, the index is replaced by an empty one for the next call.
    fn with_index<T>(
        &self,
        use_index: impl FnOnce(&mut Index) -> rusqlite::Result<T>,
    ) -> Result<T, LibraryError> {
        let path = self.folders.cache.join(index::FILE_NAME);
        let mut slot = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = match &mut *slot {
            Some(index) => use_index(index),
            None => open_index(&path).and_then(|index| use_index(slot.insert(index))),
        };
        if let Err(error) = &outcome {
            log::info!("making the library's index afresh: {error}");
            *slot = None;
            *slot = replace_index(&path, error).ok();
        }
        Ok(outcome?)
    }
}

impl LatticeCache for Library {
    fn get(&self, key: Id) -> Option<Lattice> {
        self.with_index(|index| index.lattice(key)).ok()?
    }

    fn put(&self, key: Id, lattice: &Lattice) {
        let _ = self.with_index(|index| index.add_lattice(key, lattice));
    }
}

/// A failure replaces the index, so a second try works.
fn retry_once<T>(attempt: impl Fn() -> Result<T, LibraryError>) -> Result<T, LibraryError> {
    attempt().or_else(|_| attempt())
}

fn open_index(path: &Path) -> rusqlite::Result<Index> {
    // If this fails, so will opening the index.
    let _ = path.parent().map(fs::create_dir_all);
    for old in index::OLD_FILE_NAMES.map(|name| path.with_file_name(name)) {
        if old.exists() {
            store::remove_board(&old);
        }
    }
    Index::open(path)
}

/// Deletes a damaged index and makes another. Where the disk is at fault, the new one is kept in memory.
fn replace_index(path: &Path, error: &rusqlite::Error) -> rusqlite::Result<Index> {
    use ErrorCode::{CannotOpen, DatabaseBusy, DiskFull, ReadOnly, SystemIoFailure};
    if let Some(CannotOpen | DatabaseBusy | DiskFull | ReadOnly | SystemIoFailure) = error.sqlite_error_code()
    {
        return Index::in_memory();
    }
    store::remove_board(path);
    open_index(path).or_else(|_| Index::in_memory())
}
