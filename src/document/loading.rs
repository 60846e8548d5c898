//! Reads a board in the background, so that the window responds meanwhile.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::{Document, DocumentFile};
use crate::disk;
use crate::formats::{self, ReadError};
use crate::geometry::View;
use crate::i18n::tr;
use crate::jobs::{Job, JobPanicked, JobPool, Priority, Progress};
use crate::library::Folders;
use crate::model::Board;
use crate::store::{self, Access, Contents, OpenNotice, Preview, Snapshot, StoreError};

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Panicked(#[from] JobPanicked),
}

/// What to do about a board that does not exist.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IfMissing {
    Create,
    Fail,
}

pub struct Loaded {
    pub document: Document,
    /// The view that the board was left at. An import has none.
    pub view: Option<View>,
    /// What the user should be told, such as what an import could not keep.
    pub warnings: Vec<String>,
}

/// Where a board that has been read will be saved.
enum Home {
    Own(Access),
    /// It gets a new file with this name, as an import does.
    New(String),
}

/// What the job hands back.
struct Parts {
    board: Board,
    /// The items have been taken out of this.
    contents: Contents,
    home: Home,
    warnings: Vec<String>,
}

/// A board that is being read. Dropping the loader cancels that.
pub struct Loader {
    path: PathBuf,
    job: Job<Result<Parts, OpenError>>,
    preview: Receiver<Preview>,
    pool: JobPool,
}

impl Loader {
    pub fn start(path: PathBuf, if_missing: IfMissing, pool: &JobPool) -> Self {
        let (sender, preview) = mpsc::channel();
        let waker = pool.waker().clone();
        let source = path.clone();
        let job = pool.spawn(Priority::Interactive, move |progress| {
            load(&source, if_missing, progress, move |preview| {
                let _ = sender.send(preview);
                waker.wake();
            })
        });
        Self { path, job, preview, pool: pool.clone() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn progress(&self) -> &Progress {
        self.job.progress()
    }

    /// Returns what can be shown before the items have loaded, if that arrives within `timeout`.
    pub fn take_preview(&self, timeout: Duration) -> Option<Preview> {
        self.preview.recv_timeout(timeout).ok()
    }

    /// Returns the document if it loads within `timeout`.
    pub fn take_result(&self, timeout: Duration, folders: &Folders) -> Option<Result<Loaded, OpenError>> {
        let parts = self.job.wait(timeout)?.unwrap_or_else(|panicked| Err(panicked.into()));
        Some(parts.map(|parts| self.assemble(parts, folders)))
    }

    fn assemble(&self, parts: Parts, folders: &Folders) -> Loaded {
        let Parts { board, contents: Contents { history, saved_log, draft, view, .. }, home, warnings } =
            parts;
        let waker = self.pool.waker();
        let file = match home {
            Home::Own(access) => DocumentFile::opened(&self.path, access, saved_log, folders, waker),
            Home::New(name) => DocumentFile::unplaced_with_log(name, saved_log, folders, waker),
        };
        let mut document = Document::new(board, history, file, &self.pool);
        document.recover(draft);
        Loaded { document, view, warnings }
    }
}

fn load(
    path: &Path,
    if_missing: IfMissing,
    progress: &Progress,
    show: impl FnOnce(Preview),
) -> Result<Parts, OpenError> {
    let is_missing = formats::has_extension(path, store::EXTENSION) && path.symlink_metadata().is_err();
    if if_missing == IfMissing::Create && is_missing {
        // Losing a race to create the file is no failure: it is then opened like any other.
        store::write_whole(path, &Snapshot::default(), None, false)
            .or_else(|error| if path.exists() { Ok(()) } else { Err(error) })?;
    }
    let (mut contents, home, mut warnings) = if formats::is_own_format(path)? {
        open_board(path, progress, show)?
    } else {
        // An import has no preview, and nobody should wait for one.
        drop(show);
        let import = formats::read(path, progress)?;
        let warnings =
            import.warnings.into_iter().map(|warning| tr!("banner-import-warning", warning = warning));
        (Contents { view: None, ..import.contents }, Home::New(disk::stem_of(path)), warnings.collect())
    };
    if disk::stem_of(path).contains(&tr!("name-drawn-while-loading", name = "")) {
        warnings.push(tr!("banner-stand-in"));
    }
    let placeholders = contents.items.iter().filter(|item| item.is_placeholder()).count();
    if placeholders > 0 {
        warnings.push(tr!("banner-placeholders", count = placeholders));
    }
    Ok(Parts { board: contents.take_board(), contents, home, warnings })
}

/// Opens a board. Of a damaged one it opens what can be read as a new board, and leaves the file alone.
fn open_board(
    path: &Path,
    progress: &Progress,
    show: impl FnOnce(Preview),
) -> Result<(Contents, Home, Vec<String>), StoreError> {
    match store::open(path, progress, show) {
        Ok((contents, access)) => {
            let warnings = contents.notices.iter().map(describe).collect();
            Ok((contents, Home::Own(access), warnings))
        }
        Err(StoreError::Damaged(damage)) => {
            let Ok((contents, losses)) = store::salvage(path) else { return Err(damage.into()) };
            let cause = if losses.is_empty() { damage.to_string() } else { losses.join("; ") };
            let name = tr!("name-recovered", name = disk::stem_of(path));
            let warning = tr!("banner-damaged", path = disk::shown(path), cause = cause);
            Ok((contents, Home::New(name), vec![warning]))
        }
        Err(error) => Err(error),
    }
}

fn describe(notice: &OpenNotice) -> String {
    match notice {
        OpenNotice::StaleLogSetAside(path) => tr!("banner-stale-log", path = disk::shown(path)),
        OpenNotice::Partial => tr!("banner-partial"),
        OpenNotice::NotMigrated(cause) => tr!("banner-not-migrated", cause = cause),
    }
}
