//! Decides when a file that is edited in place is checked, written and reloaded.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::record;
use super::sync::{Outcome, Problem, Reload, SyncJob, Version};
use crate::jobs::{Job, JobPool, Priority};
use crate::library::Stamp;
use crate::model::Scene;

/// How often the file is checked for another program's changes.
const CHECK_INTERVAL: Duration = Duration::from_millis(500);
/// The file is written this long after an edit, so that quick edits are written together.
const WRITE_DELAY: Duration = Duration::from_millis(200);

pub struct InPlaceFile {
    path: PathBuf,
    /// There is none if the board can only be viewed.
    working_copy: Option<PathBuf>,
    base: Version,
    /// The number that the board's next edit will have.
    next_entry: u64,
    /// The file's stamp and `next_entry` when the last job began. No job is needed until either changes.
    tried: Option<(Option<Stamp>, u64)>,
    job: Option<Job<Result<Outcome, Problem>>>,
    next_check: Duration,
    write_due: Option<Duration>,
    problem: Option<Problem>,
    kept: Option<PathBuf>,
}

impl InPlaceFile {
    pub(super) fn new(path: PathBuf, working_copy: Option<PathBuf>, base: Version, next_entry: u64) -> Self {
        Self {
            path,
            working_copy,
            base,
            next_entry,
            tried: None,
            job: None,
            next_check: Duration::ZERO,
            write_due: None,
            problem: None,
            kept: None,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns why the file does not follow the board, or would not follow an edit.
    pub fn problem(&self) -> Option<Problem> {
        self.problem.clone().or_else(|| self.base.warnings.first().cloned().map(Problem::PartlyRead))
    }

    /// Returns whether the file has every edit.
    pub fn is_written(&self) -> bool {
        self.base.checkpoint.next_entry == self.next_entry || self.working_copy.is_none()
    }

    pub fn is_writing(&self) -> bool {
        self.job.is_some() && !self.is_written()
    }

    /// Returns when `update` next has something to do. A job wakes the program when it finishes.
    pub fn deadline(&self) -> Option<Duration> {
        self.job.is_none().then(|| self.write_due.map_or(self.next_check, |due| due.min(self.next_check)))
    }

    pub fn note_edit(&mut self, next_entry: u64) {
        self.next_entry = next_entry;
    }

    /// Starts and collects jobs, and returns what another program has written, if the board is to become that.
    /// While `is_busy`, the user is in the middle of something that a reload would cut short.
    pub fn update(&mut self, scene: &Scene, is_busy: bool, now: Duration, pool: &JobPool) -> Option<Reload> {
        let reload = self.collect(is_busy, Duration::ZERO);
        if self.job.is_some() || reload.is_some() {
            return reload;
        }
        let has_new_edits = self.tried.is_none_or(|(_, next_entry)| next_entry != self.next_entry);
        if has_new_edits && !self.is_written() {
            self.write_due.get_or_insert(now + WRITE_DELAY);
        }
        let is_check_due = now >= self.next_check;
        if is_check_due {
            self.next_check = now + CHECK_INTERVAL;
        }
        // Even a look at the file can be slow, and must not hold up a stroke.
        let needs_job = || {
            let may_work_now = matches!(self.problem, Some(Problem::NotWritten(_)));
            may_work_now || self.tried != Some((Stamp::of(&self.path).ok(), self.next_entry))
        };
        if self.write_due.map_or_else(|| is_check_due && !is_busy && needs_job(), |due| now >= due) {
            self.start(scene, pool);
        }
        None
    }

    /// Writes any edits now and waits for that. Returns the same as `update`.
    pub fn flush(&mut self, scene: &Scene, is_busy: bool, pool: &JobPool) -> Option<Reload> {
        let reload = self.collect(is_busy, Duration::MAX);
        if reload.is_some() || self.is_written() {
            return reload;
        }
        self.start(scene, pool);
        self.collect(is_busy, Duration::MAX)
    }

    /// Notes that the board has become what `reload` holds.
    pub fn accept(&mut self, reload: Reload) {
        self.base = reload.version;
        self.base.checkpoint.next_entry = self.next_entry;
        self.kept = None;
        // The job that this starts records the new version.
        self.tried = None;
        self.next_check = Duration::ZERO;
    }

    /// Removes what is kept beside the working copy, which the caller has deleted.
    pub fn clean_up(mut self) {
        self.collect(true, Duration::MAX);
        if let Some(working_copy) = &self.working_copy {
            record::remove(working_copy);
        }
    }

    fn start(&mut self, scene: &Scene, pool: &JobPool) {
        self.tried = Some((Stamp::of(&self.path).ok(), self.next_entry));
        self.write_due = None;
        let job = SyncJob {
            path: self.path.clone(),
            working_copy: self.working_copy.clone(),
            base: self.base.clone(),
            edited: (!self.is_written()).then(|| scene.clone()),
            next_entry: self.next_entry,
            kept: self.kept.clone(),
        };
        self.job = Some(pool.spawn(Priority::Background, move |progress| job.run(progress)));
    }

    fn collect(&mut self, is_busy: bool, timeout: Duration) -> Option<Reload> {
        let result = self.job.as_ref()?.wait(timeout)?;
        self.job = None;
        let result = result.unwrap_or_else(|panicked| Err(Problem::NotWritten(panicked.to_string())));
        self.problem = result.as_ref().err().cloned();
        match result.ok()? {
            Outcome::InStep(checkpoint, stamp) => {
                self.base.checkpoint = checkpoint;
                self.tried = Some((stamp, checkpoint.next_entry));
            }
            Outcome::Changed(reload)
                if !is_busy && reload.version.checkpoint.next_entry == self.next_entry =>
            {
                return Some(*reload);
            }
            // The user has gone on editing, and that must be kept as well.
            Outcome::Changed(reload) => {
                self.kept = reload.kept.or(self.kept.take());
                self.tried = None;
            }
            Outcome::Interrupted => self.tried = None,
        }
        None
    }
}
