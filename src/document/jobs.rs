//! The background jobs that a document has started. Their results come back only to it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::images::ImageError;
use super::{ImageSource, InsertedPdf, LoadedImage, Password};
use crate::disk;
use crate::formats::ReadError;
use crate::formats::copied::MAX_COPIED_SIDE;
use crate::formats::export::{Export, ExportError, Output};
use crate::jobs::{Job, JobPanicked, JobPool, Priority, Progress};
use crate::playback::Player;
use crate::render::Raster;
use crate::store::{EXTENSION, StoreError};

pub struct SavedCopy {
    pub path: PathBuf,
    /// The copy holds the board as it was at this revision, unless it is of an earlier version.
    pub revision: Option<u64>,
    /// The user goes on working in the copy.
    pub takes_over: bool,
}

pub enum JobResult {
    Image(LoadedImage),
    Pdf(InsertedPdf),
    Exported {
        path: PathBuf,
        warnings: Vec<String>,
    },
    ExportCancelled,
    CopySaved(SavedCopy),
    TemplateSaved(PathBuf),
    /// A picture for the clipboard, unless there was nothing to draw.
    Picture(Option<Raster>),
    /// The same, as the text of an SVG.
    Svg(Option<String>),
    /// A replay or a history view of the board as it was at this revision.
    Replay {
        player: Box<Player>,
        revision: u64,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum JobError {
    /// A pasted image has no path.
    #[error("{cause}")]
    Image { path: Option<PathBuf>, cause: ImageError },
    #[error("{cause}")]
    Pdf { path: PathBuf, cause: ReadError },
    #[error("{cause}")]
    Write { path: PathBuf, cause: ExportError },
    #[error(transparent)]
    History(StoreError),
    #[error(transparent)]
    Panicked(#[from] JobPanicked),
}

type Outcome = Result<JobResult, JobError>;

pub struct DocumentJobs {
    pub pool: JobPool,
    /// Images and PDFs are placed in the order in which they were asked for, so only the first is polled.
    insertions: VecDeque<Job<Outcome>>,
    /// The export that is running, and the file that it writes.
    export: Option<(PathBuf, Job<Outcome>)>,
    /// Copies of the board, for a file or for the clipboard.
    copies: Vec<Job<Outcome>>,
    replay: Option<Job<Outcome>>,
}

impl DocumentJobs {
    pub(super) fn new(pool: JobPool) -> Self {
        Self { pool, insertions: VecDeque::new(), export: None, copies: Vec::new(), replay: None }
    }

    pub fn load_image(&mut self, source: ImageSource) {
        self.insertions.push_back(self.pool.spawn(Priority::Interactive, |_| {
            let path = source.path().map(Path::to_owned);
            source.load().map(JobResult::Image).map_err(|cause| JobError::Image { path, cause })
        }));
    }

    pub fn load_pdf(&mut self, path: PathBuf, password: Option<Password>) {
        self.insertions.push_back(self.pool.spawn(Priority::Interactive, move |progress| {
            let pdf = InsertedPdf::read(&path, password.as_ref(), progress);
            pdf.map(JobResult::Pdf).map_err(|cause| JobError::Pdf { path, cause })
        }));
    }

    /// Starts an export. Only one runs at a time, so the caller checks `running_export` first.
    pub fn export(&mut self, export: Export, output: Output, path: PathBuf, overwrite: bool) {
        let target = path.clone();
        let job = self.pool.spawn(Priority::Background, move |progress| {
            match export.write(output, &path, overwrite, progress) {
                Ok(warnings) => Ok(JobResult::Exported { path, warnings }),
                Err(_) if progress.is_cancelled() => Ok(JobResult::ExportCancelled),
                Err(cause) => Err(JobError::Write { path, cause }),
            }
        });
        self.export = Some((target, job));
    }

    /// Writes a copy of the board, without its history.
    pub fn save_copy(&mut self, export: Export, copy: SavedCopy, overwrite: bool) {
        self.copies.push(self.pool.spawn(Priority::Interactive, move |progress| {
            let output = Output::named_by(&copy.path).unwrap_or(Output::Inkfield);
            match export.write(output, &copy.path, overwrite, progress) {
                Ok(_) => Ok(JobResult::CopySaved(copy)),
                Err(cause) => Err(JobError::Write { path: copy.path, cause }),
            }
        }));
    }

    /// Writes the board into `folder` under a name that is like `name` and is not taken.
    pub fn save_template(&mut self, export: Export, folder: PathBuf, name: String) {
        self.copies.push(self.pool.spawn(Priority::Interactive, move |progress| {
            // If this fails, so will the write.
            let _ = std::fs::create_dir_all(&folder);
            let path = disk::unused_name(&folder, &name, EXTENSION);
            match export.write(Output::Inkfield, &path, false, progress) {
                Ok(_) => Ok(JobResult::TemplateSaved(path)),
                Err(cause) => Err(JobError::Write { path, cause }),
            }
        }));
    }

    pub fn copy_picture(&mut self, export: Export) {
        let draw =
            move |progress: &Progress| Ok(JobResult::Picture(export.picture(MAX_COPIED_SIDE, progress).ok()));
        self.copies.push(self.pool.spawn(Priority::Interactive, draw));
    }

    pub fn copy_svg(&mut self, export: Export) {
        let write = move |progress: &Progress| Ok(JobResult::Svg(export.svg(progress).ok()));
        self.copies.push(self.pool.spawn(Priority::Interactive, write));
    }

    /// Makes a player in the background, since that reads the board's whole log.
    pub fn prepare_replay(
        &mut self,
        prepare: impl FnOnce() -> Result<Player, StoreError> + Send + 'static,
        revision: u64,
    ) {
        let job = move |_: &Progress| {
            Ok(JobResult::Replay { player: Box::new(prepare().map_err(JobError::History)?), revision })
        };
        self.replay = Some(self.pool.spawn(Priority::Interactive, job));
    }

    pub fn is_preparing_replay(&self) -> bool {
        self.replay.is_some()
    }

    pub fn cancel_replay(&mut self) {
        self.replay = None;
    }

    pub fn running_export(&self) -> Option<(&Path, &Progress)> {
        self.export.as_ref().map(|(path, job)| (path.as_path(), job.progress()))
    }

    /// Returns whether a job is running that may still edit the board or write a copy of it.
    pub fn is_editing_or_copying(&self) -> bool {
        !self.insertions.is_empty() || !self.copies.is_empty()
    }

    /// Returns whether closing the document now would drop something that the user asked for.
    pub fn is_busy(&self) -> bool {
        self.is_editing_or_copying() || self.export.is_some()
    }

    /// Returns the results of the jobs that have finished. It waits up to `timeout` for each job but
    /// an export or a replay.
    pub fn take_results(&mut self, timeout: Duration) -> Vec<Outcome> {
        let mut results = Vec::new();
        while let Some(result) = self.insertions.front().and_then(|job| job.wait(timeout)) {
            self.insertions.pop_front();
            results.push(result);
        }
        self.copies.retain(|job| job.wait(timeout).map(|result| results.push(result)).is_none());
        if let Some(result) = Job::take_result(&mut self.replay) {
            results.push(result);
        }
        results.into_iter().map(|result| result?).chain(self.take_export(Duration::ZERO)).collect()
    }

    /// Returns the export's result if it finishes within `timeout`.
    pub fn take_export(&mut self, timeout: Duration) -> Option<Outcome> {
        let result = self.export.as_ref()?.1.wait(timeout)?;
        self.export = None;
        Some(result.unwrap_or_else(|panicked| Err(panicked.into())))
    }
}
