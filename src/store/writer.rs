//! The thread that owns a board's file.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use rusqlite::TransactionBehavior;

use super::error::{Result, StoreError};
use super::file::{BUSY_TIMEOUT, BoardFile, Loss, remove_side_files};
use super::overview::Overview;
use super::write;
use crate::geometry::View;
use crate::jobs::Waker;
use crate::model::{Entry, Item, Snapshot};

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
    /// Writes that are not on disk yet, and the serial number of the last.
    backlog: Vec<Write>,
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
        let outcome = commit(file, &self.backlog);
        file.refresh_fingerprint();
        self.is_checkpointed = false;
        match outcome {
            Ok(()) => {
                if let Some(cursor) = self.backlog.drain(..).filter_map(|write| write.cursor()).next_back() {
                    log::debug!("saved to step {cursor}");
                }
                self.report(Report::Saved(self.serial));
            }
            Err(error) => self.report(Report::Failed(error.while_writing().to_string())),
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

    /// Makes the file complete by itself. A reader in the way is not waited for; the next try will do.
    fn checkpoint(&mut self) {
        self.detect_loss();
        let Some(file) = self.file.as_mut().filter(|_| !self.is_checkpointed) else { return };
        let _ = file.connection.busy_timeout(Duration::ZERO);
        let blocked = file.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
        let _ = file.connection.busy_timeout(BUSY_TIMEOUT);
        file.refresh_fingerprint();
        self.is_checkpointed = blocked == Ok(false);
    }

    fn move_to(&mut self, to: &Destination, board: &Snapshot, view: Option<View>) -> Result<PathBuf> {
        // The old file should be complete, in case it stays or the move fails.
        self.save();
        write::write_whole(&to.path, board, view, to.overwrite)?;
        let file = BoardFile::connect(&to.path, false)?;
        file.lock_for_writing().map_err(|_| StoreError::NotWritable)?;
        file.enable_writes()?;
        let path = file.path().to_owned();
        self.backlog.clear();
        if let Some(old) = self.file.replace(file) {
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

fn commit(file: &mut BoardFile, writes: &[Write]) -> Result<()> {
    let transaction = file.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for write in writes {
        match write {
            Write::Entry(entry) => write::write_entry(&transaction, entry),
            Write::Draft { piece, first_point } => write::write_draft(&transaction, piece, *first_point),
            Write::ClearDraft => write::clear_draft(&transaction),
            Write::View(view) => write::write_view(&transaction, *view),
            Write::Overview(overview) => overview.write(&transaction),
        }?;
    }
    Ok(transaction.commit()?)
}

pub(super) fn remove_board(path: &Path) {
    match std::fs::remove_file(path) {
        Ok(()) => remove_side_files(path),
        Err(error) => log::warn!("{} could not be removed: {error}", path.display()),
    }
}
