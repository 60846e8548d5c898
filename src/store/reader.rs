//! Gives a consistent view of a board and its log without writing anything, even beside a live writer.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use rusqlite::Connection;
use rusqlite::config::DbConfig;

use super::error::{Result, StoreError};
use super::header::{Fingerprint, check_version};
use super::lock::{self, Mode};
use super::side_files;
use super::vfs::{self, LogUse};
use super::wal::{self, LogSummary, Match};
use crate::disk;

/// How many times a reader waits for a checkpoint to end, and how many times it starts again after one.
const MAX_ATTEMPTS: u32 = 40;
const RETRY_DELAY: Duration = Duration::from_millis(25);

/// What a reader found beside the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LogState {
    /// There is no log, or it has no commits.
    Empty,
    Applied,
    /// The log was written for another file, and was ignored.
    Foreign,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    Strict,
    /// A file that is cut short or has a broken schema is let through, so that it can be salvaged.
    Lenient,
}

/// Checks everything that can be checked in a board. It settles whether a doubtful log belongs.
pub type Verify = fn(&Connection) -> Result<()>;

/// Calls `read` with the board as it was at one moment, and returns its result.
///
/// A writer postpones checkpoints while this runs. If the file changes regardless, because the writer
/// closes or is another program, then `read` is called again.
pub fn read_consistently<T>(
    path: &Path,
    strictness: Strictness,
    verify: Verify,
    mut read: impl FnMut(&Connection) -> Result<T>,
) -> Result<(T, LogState)> {
    for _ in 0..MAX_ATTEMPTS {
        let reader = Reader::open(path)?;
        let outcome = reader.log_state(verify).and_then(|state| {
            let log = if state == LogState::Applied { LogUse::Apply } else { LogUse::Ignore };
            Ok((reader.read(log, strictness, &mut read)?, state))
        });
        if reader.is_unchanged() {
            return outcome;
        }
        drop(reader);
        thread::sleep(RETRY_DELAY);
    }
    Err(StoreError::KeepsChanging)
}

/// One attempt at reading, with the state in which it found the file.
struct Reader {
    path: PathBuf,
    handle: File,
    modified: Option<SystemTime>,
    fingerprint: Fingerprint,
    log_header: Vec<u8>,
}

impl Reader {
    fn open(path: &Path) -> Result<Self> {
        let path = fs::canonicalize(path)?;
        let handle = File::open(&path)?;
        for _ in 0..MAX_ATTEMPTS {
            if lock::try_lock(&handle, lock::CHECKPOINT, Mode::Shared) {
                break;
            }
            thread::sleep(RETRY_DELAY);
        }
        let modified = handle.metadata()?.modified().ok();
        let fingerprint = Fingerprint::read(&handle)?;
        fingerprint.check_format()?;
        let log_header = wal::read_header(&side_files::log_path(&path));
        Ok(Self { path, handle, modified, fingerprint, log_header })
    }

    fn log_state(&self, verify: Verify) -> Result<LogState> {
        let Some(summary) = LogSummary::read(&side_files::log_path(&self.path))? else {
            return Ok(LogState::Empty);
        };
        let is_intact = |log| match self.read(log, Strictness::Strict, verify) {
            Err(StoreError::Damaged(_)) => Ok(false),
            outcome => outcome.map(|()| true),
        };
        // In doubt, the revisions decide, unless only the other choice gives an intact board.
        let belongs = match summary.compare(&self.fingerprint) {
            Match::Certain => true,
            Match::Likely => is_intact(LogUse::Apply)? || !is_intact(LogUse::Ignore)?,
            Match::Unlikely => !is_intact(LogUse::Ignore)? && is_intact(LogUse::Apply)?,
            Match::Impossible => false,
        };
        Ok(if belongs { LogState::Applied } else { LogState::Foreign })
    }

    fn read<T>(
        &self,
        log: LogUse,
        strictness: Strictness,
        read: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        let mut connection = vfs::open_read_only(&self.path, log)?;
        if strictness == Strictness::Lenient {
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
            return read(&connection);
        }
        if log == LogUse::Ignore {
            self.fingerprint.check_length()?;
        }
        let read_strictly = || {
            let transaction = connection.transaction()?;
            // The log may hold a newer header than the file does.
            check_version(transaction.pragma_query_value(None, "user_version", |row| row.get(0))?)?;
            read(&transaction)
        };
        read_strictly().map_err(StoreError::while_reading)
    }

    /// Returns whether nothing that was read has changed. Commits that were added to the log do no harm.
    fn is_unchanged(&self) -> bool {
        disk::leads_to(&self.path, &self.handle).unwrap_or(false)
            && self.handle.metadata().is_ok_and(|opened| opened.modified().ok() == self.modified)
            && Fingerprint::read(&self.handle).is_ok_and(|now| now == self.fingerprint)
            && wal::read_header(&side_files::log_path(&self.path)).starts_with(&self.log_header)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        lock::unlock(&self.handle, lock::CHECKPOINT);
    }
}
