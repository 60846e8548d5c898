//! The thread that owns a board's file.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use rusqlite::Connection;

use super::error::{Result, StoreError};
use super::file::{Access, BoardFile, Loss, remove_board};
use super::overview::Overview;
use super::{Entry, Snapshot};
use super::{side_files, write};
use crate::geometry::View;
use crate::jobs::Waker;
use crate::model::Item;

/// After this long without a write, the log is checkpointed into the file.
const CHECKPOINT_DELAY: Duration = Duration::from_millis(200);
/// How often a failed write is tried again, and the file checked for having gone.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub enum Write {
    Entry(Entry),
    Draft { piece: Box<Item>, first_point: usize },
    ClearDraft,
    View(View),
    Overview(Overview),
}

/// The file to which a board is to be saved from now on.
#[derive(Clone, Debug)]
pub struct Destination {
    pub path: PathBuf,
    pub overwrite: bool,
    /// Whether to delete the old file once the new one is safe.
    pub remove_old: bool,
}

pub enum Job {
    /// A write and its serial number.
    Write(Write, u64),
    Move {
        to: Destination,
        board: Snapshot,
        view: Option<View>,
        serial: u64,
    },
    /// A request to try every pending write once more, and then reply.
    Flush(Sender<()>),
}

pub enum Report {
    /// Everything up to this serial number is on disk.
    Saved(u64),
    Failed(String),
    /// The file is no longer ours, and nothing is saved until the board is moved.
    Lost(Loss),
    Moved(PathBuf),
    NotMoved(PathBuf, String),
}

pub struct Writer {
    file: Option<BoardFile>,
    /// The writes that are not on disk yet.
    backlog: Vec<Write>,
    /// The serial number of the last write in the backlog.
    serial: u64,
    is_checkpointed: bool,
    reports: Sender<Report>,
    waker: Waker,
}

impl Writer {
    pub fn new(file: Option<BoardFile>, reports: Sender<Report>, waker: Waker) -> Self {
        Self { file, backlog: Vec::new(), serial: 0, is_checkpointed: false, reports, waker }
    }

    pub fn run(mut self, jobs: &Receiver<Job>) {
        loop {
            let wait = if self.is_checkpointed || !self.backlog.is_empty() {
                RETRY_INTERVAL
            } else {
                CHECKPOINT_DELAY
            };
            match jobs.recv_timeout(wait) {
                // Jobs that arrived during the last sync share the next one.
                Ok(job) => {
                    for job in std::iter::once(job).chain(jobs.try_iter()) {
                        self.handle(job);
                    }
                }
                Err(RecvTimeoutError::Timeout) => self.checkpoint(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
            self.save();
        }
        self.save();
    }

    fn handle(&mut self, job: Job) {
        match job {
            Job::Write(write, serial) => {
                self.backlog.push(write);
                self.serial = serial;
            }
            Job::Move { to, board, view, serial } => match self.move_to(&to, &board, view) {
                Ok(path) => {
                    self.report(Report::Moved(path));
                    self.report(Report::Saved(serial));
                }
                Err(error) => self.report(Report::NotMoved(to.path, error.while_writing().to_string())),
            },
            Job::Flush(done) => {
                self.save();
                let _ = done.send(());
            }
        }
    }

    fn save(&mut self) {
        self.detect_loss();
        let Some(file) = &mut self.file else {
            // Only a move can save the board now, and that brings all of it.
            return self.backlog.clear();
        };
        if self.backlog.is_empty() {
            return;
        }
        let outcome = file.write(|connection| apply(connection, &self.backlog));
        let has_large_log = file.has_large_log();
        self.is_checkpointed = false;
        match outcome {
            Ok(()) => {
                if let Some(cursor) = self.backlog.drain(..).filter_map(|write| write.cursor()).next_back() {
                    log::debug!("saved to step {cursor}");
                }
                self.report(Report::Saved(self.serial));
                if has_large_log {
                    self.checkpoint();
                }
            }
            Err(error) => self.report(Report::Failed(error.to_string())),
        }
    }

    fn detect_loss(&mut self) {
        if let Some(loss) = self.file.as_ref().and_then(BoardFile::loss)
            && let Some(file) = self.file.take()
        {
            file.abandon();
            self.report(Report::Lost(loss));
        }
    }

    fn checkpoint(&mut self) {
        self.detect_loss();
        if let Some(file) = &mut self.file
            && !self.is_checkpointed
        {
            self.is_checkpointed = file.checkpoint();
        }
    }

    fn move_to(&mut self, to: &Destination, board: &Snapshot, view: Option<View>) -> Result<PathBuf> {
        // The old file should be complete, in case it stays or the move fails.
        self.save();
        write::write_whole(&to.path, board, view, to.overwrite)?;
        let Access::Write(mut file) = BoardFile::lock(&to.path)? else { return Err(StoreError::NotWritable) };
        if side_files::log_size(file.path()) > Some(0) {
            // A new file has no log of its own yet.
            file.reject_log();
        }
        if let Err(error) = file.connection() {
            log::warn!("{} cannot be written yet: {error}", to.path.display());
        }
        let path = file.path().to_owned();
        self.backlog.clear();
        if let Some(old) = self.file.replace(*file) {
            let old_path = old.path().to_owned();
            if old.loss().is_some() {
                old.abandon();
            } else if to.remove_old {
                drop(old);
                remove_board(&old_path);
            }
        }
        Ok(path)
    }

    fn report(&self, report: Report) {
        let _ = self.reports.send(report);
        self.waker.wake();
    }
}

impl Write {
    fn cursor(&self) -> Option<u64> {
        if let Self::Entry(entry) = self { Some(entry.cursor) } else { None }
    }
}

fn apply(connection: &Connection, writes: &[Write]) -> Result<()> {
    for write in writes {
        match write {
            Write::Entry(entry) => write::write_entry(connection, entry)?,
            Write::Draft { piece, first_point } => write::write_draft(connection, piece, *first_point)?,
            Write::ClearDraft => write::clear_draft(connection)?,
            Write::View(view) => write::write_view(connection, *view)?,
            Write::Overview(overview) => overview.write(connection)?,
        }
    }
    Ok(())
}
