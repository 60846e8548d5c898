//! The thread that owns a board's file.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use anyhow::{Result, bail};
use rusqlite::TransactionBehavior;

use super::file::{BoardFile, PATIENCE, remove_side_files};
use super::overview::Overview;
use super::write;
use crate::geometry::View;
use crate::jobs::Waker;
use crate::model::{Entry, Item, Snapshot};

/// After this long without a write, the log is folded into the file.
const IDLE: Duration = Duration::from_millis(200);
/// How often a failed write is tried again, and the file checked for having gone.
const PATROL: Duration = Duration::from_secs(1);

pub enum Write {
    Entry(Entry),
    Draft { piece: Box<Item>, first_point: usize },
    ClearDraft,
    View(View),
    Overview(Overview),
}

/// Where a board is to live from now on.
#[derive(Clone, Debug)]
pub struct Destination {
    pub path: PathBuf,
    pub overwrite: bool,
    /// Delete the old file once the new one is safe.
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
    /// Try everything once more, then answer.
    Flush(Sender<()>),
}

pub enum Report {
    /// Everything up to this serial number is on disk.
    Saved(u64),
    Failed(String),
    /// The file is no longer ours, and nothing is saved until the board is moved.
    Lost(&'static str),
    Moved(PathBuf),
    NotMoved(PathBuf, String),
}

pub struct Writer {
    file: Option<BoardFile>,
    /// Writes that are not on disk yet, and the serial number of the last.
    backlog: Vec<Write>,
    serial: u64,
    log_is_folded: bool,
    reports: Sender<Report>,
    waker: Waker,
}

impl Writer {
    pub fn new(file: Option<BoardFile>, reports: Sender<Report>, waker: Waker) -> Self {
        Self { file, backlog: Vec::new(), serial: 0, log_is_folded: false, reports, waker }
    }

    pub fn run(mut self, jobs: &Receiver<Job>) {
        loop {
            let wait = if self.log_is_folded || !self.backlog.is_empty() { PATROL } else { IDLE };
            match jobs.recv_timeout(wait) {
                // What piled up during the last sync shares the next one.
                Ok(job) => std::iter::once(job).chain(jobs.try_iter()).for_each(|job| self.take(job)),
                Err(RecvTimeoutError::Timeout) => self.fold_log(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
            self.save();
        }
        self.save();
    }

    fn take(&mut self, job: Job) {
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
                Err(error) => self.report(Report::NotMoved(to.path, cause(&error))),
            },
            Job::Flush(done) => {
                self.save();
                let _ = done.send(());
            }
        }
    }

    fn save(&mut self) {
        self.notice_loss();
        let Some(file) = &mut self.file else {
            // Only a move can save the board now, and that brings all of it.
            return self.backlog.clear();
        };
        if self.backlog.is_empty() {
            return;
        }
        let outcome = commit(file, &self.backlog);
        file.refresh_fingerprint();
        self.log_is_folded = false;
        match outcome {
            Ok(()) => {
                if let Some(cursor) = self.backlog.drain(..).filter_map(|write| write.cursor()).next_back() {
                    log::debug!("saved to step {cursor}");
                }
                self.report(Report::Saved(self.serial));
            }
            Err(error) => self.report(Report::Failed(cause(&error))),
        }
    }

    fn notice_loss(&mut self) {
        if let Some(how) = self.file.as_ref().and_then(BoardFile::loss) {
            self.file.take().into_iter().for_each(BoardFile::abandon);
            self.report(Report::Lost(how));
        }
    }

    /// Makes the file complete by itself. A reader in the way is not waited for; the next try will do.
    fn fold_log(&mut self) {
        self.notice_loss();
        let Some(file) = self.file.as_mut().filter(|_| !self.log_is_folded) else { return };
        let _ = file.connection.busy_timeout(Duration::ZERO);
        let blocked = file.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
        let _ = file.connection.busy_timeout(PATIENCE);
        file.refresh_fingerprint();
        self.log_is_folded = blocked == Ok(false);
    }

    fn move_to(&mut self, to: &Destination, board: &Snapshot, view: Option<View>) -> Result<PathBuf> {
        // The old file should be complete, in case it stays or the move fails.
        self.save();
        write::write_whole(&to.path, board, view, to.overwrite)?;
        let file = BoardFile::connect(&to.path, false)?;
        if file.claim().is_err() {
            bail!("it is read-only, or another window opened it first");
        }
        file.trust()?;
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
    writes.iter().try_for_each(|each| match each {
        Write::Entry(entry) => write::write_entry(&transaction, entry),
        Write::Draft { piece, first_point } => write::write_draft(&transaction, piece, *first_point),
        Write::ClearDraft => write::clear_draft(&transaction),
        Write::View(view) => write::write_view(&transaction, *view),
        Write::Overview(overview) => overview.write(&transaction),
    })?;
    Ok(transaction.commit()?)
}

/// An error in a few words that fit a banner.
fn cause(error: &anyhow::Error) -> String {
    match error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) {
        Some(rusqlite::ErrorCode::DiskFull) => "the disk is full".into(),
        Some(rusqlite::ErrorCode::SystemIoFailure) => "the disk refused the write".into(),
        _ => error.to_string(),
    }
}

pub(super) fn remove_board(path: &Path) {
    match std::fs::remove_file(path) {
        Ok(()) => remove_side_files(path),
        Err(error) => log::warn!("{} could not be removed: {error}", path.display()),
    }
}
