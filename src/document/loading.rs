//! Reads a board in the background, so that the window responds meanwhile.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::reading::{DocumentParts, SaveLocation};
use super::{Document, DocumentFile, OpenError, OpenRequest};
use crate::geometry::View;
use crate::jobs::{Job, JobPool, Priority, Progress};
use crate::library::Folders;
use crate::model::Id;
use crate::store::{Contents, Preview};

pub struct Loaded {
    pub document: Document,
    /// The view that the board was left at. An import has none.
    pub view: Option<View>,
    /// What the user should be told, such as what an import could not keep.
    pub warnings: Vec<String>,
    /// Hashes that identify the file, if it was imported.
    pub imported_from: Vec<Id>,
}

/// A board that is being read. Dropping the loader cancels that.
pub struct Loader {
    job: Job<Result<DocumentParts, OpenError>>,
    preview: Receiver<Preview>,
    folders: Folders,
    pool: JobPool,
}

impl Loader {
    pub fn start(request: OpenRequest, folders: &Folders, pool: &JobPool) -> Self {
        let (sender, preview) = mpsc::channel();
        let waker = pool.waker().clone();
        let job_folders = folders.clone();
        let job = pool.spawn(Priority::Interactive, move |progress| {
            request.read(&job_folders, &waker.clone(), progress, move |preview| {
                let _ = sender.send(preview);
                waker.wake();
            })
        });
        Self { job, preview, folders: folders.clone(), pool: pool.clone() }
    }

    pub fn progress(&self) -> &Progress {
        self.job.progress()
    }

    /// Returns what can be shown before the items have loaded, if that arrives within `timeout`.
    pub fn take_preview(&self, timeout: Duration) -> Option<Preview> {
        self.preview.recv_timeout(timeout).ok()
    }

    /// Returns the document if it loads within `timeout`.
    pub fn take_result(&self, timeout: Duration) -> Option<Result<Loaded, OpenError>> {
        let parts = self.job.wait(timeout)?.unwrap_or_else(|panicked| Err(panicked.into()));
        Some(parts.map(|parts| self.assemble(parts)))
    }

    fn assemble(&self, parts: DocumentParts) -> Loaded {
        let DocumentParts { board, contents, location, warnings, imported_from } = parts;
        let Contents { history, saved_log, recordings, draft, view, .. } = contents;
        let folders = &self.folders;
        let waker = self.pool.waker();
        let mut session = None;
        let file = match location {
            SaveLocation::Shared(joined, name) => {
                session = Some(*joined);
                DocumentFile::scratch(name, folders, waker)
            }
            SaveLocation::Own(path, access) => DocumentFile::opened(&path, access, saved_log, folders, waker),
            SaveLocation::InPlace(file, access) => {
                DocumentFile::in_place(*file, access, saved_log, folders, waker)
            }
            SaveLocation::New(name) => DocumentFile::unplaced_with_log(name, saved_log, folders, waker),
        };
        let mut document = Document::new(board, history, file, &self.pool).with_recordings(recordings);
        document.recover(draft);
        document.session = session;
        Loaded { document, view, warnings, imported_from }
    }
}
