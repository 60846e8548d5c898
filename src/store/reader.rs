//! Gives a consistent view of a board and its WAL without writing anything, even beside a live writer.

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
use super::vfs::{self, WalUse};
use super::wal::{self, Match, WalSummary};
use crate::disk;

/// How many times a reader waits for a checkpoint to end, and how many times it starts again after one.
const MAX_ATTEMPTS: u32 = 40;
const RETRY_DELAY: Duration = Duration::from_millis(25);

/// What a reader found beside the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WalState {
    /// There is no WAL, or it has no commits.
    Empty,
    Applied,
    /// The WAL was written for another file, and was ignored.
    Foreign,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    Strict,
    /// A file that is cut short or has a broken schema is let through, so that it can be salvaged.
    Lenient,
}

/// Checks everything that can be checked in a board. It settles whether a doubtful WAL belongs.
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
) -> Result<(T, WalState)> {
    for _ in 0..MAX_ATTEMPTS {
        let reader = Reader::open(path)?;
        let outcome = reader.wal_state(verify).and_then(|state| {
            let wal = if state == WalState::Applied { WalUse::Apply } else { WalUse::Ignore };
            Ok((reader.read(wal, strictness, &mut read)?, state))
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
    wal_header: Vec<u8>,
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
        let wal_header = wal::read_header(&side_files::log_path(&path));
        Ok(Self { path, handle, modified, fingerprint, wal_header })
    }

    fn wal_state(&self, verify: Verify) -> Result<WalState> {
        let Some(summary) = WalSummary::read(&side_files::log_path(&self.path))? else {
            return Ok(WalState::Empty);
        };
        let is_intact = |wal| match self.read(wal, Strictness::Strict, verify) {
            Err(StoreError::Damaged(_)) => Ok(false),
            outcome => outcome.map(|()| true),
        };
        // In doubt, the revisions decide, unless only the other choice gives an intact board.
        let belongs = match summary.compare(&self.fingerprint) {
            Match::Certain => true,
            Match::Likely => is_intact(WalUse::Apply)? || !is_intact(WalUse::Ignore)?,
            Match::Unlikely => !is_intact(WalUse::Ignore)? && is_intact(WalUse::Apply)?,
            Match::Impossible => false,
        };
        Ok(if belongs { WalState::Applied } else { WalState::Foreign })
    }

    fn read<T>(
        &self,
        wal: WalUse,
        strictness: Strictness,
        read: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        let mut connection = vfs::open_read_only(&self.path, wal)?;
        if strictness == Strictness::Lenient {
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
            return read(&connection);
        }
        if wal == WalUse::Ignore {
            self.fingerprint.check_length()?;
        }
        let read_strictly = || {
            let transaction = connection.transaction()?;
            // The WAL may hold a newer header than the file does.
            check_version(transaction.pragma_query_value(None, "user_version", |row| row.get(0))?)?;
            read(&transaction)
        };
        read_strictly().map_err(StoreError::while_reading)
    }

    /// Returns whether nothing that was read has changed. Commits that were added to the WAL do no harm.
    fn is_unchanged(&self) -> bool {
        disk::leads_to(&self.path, &self.handle).unwrap_or(false)
            && self.handle.metadata().is_ok_and(|opened| opened.modified().ok() == self.modified)
            && Fingerprint::read(&self.handle).is_ok_and(|now| now == self.fingerprint)
            && wal::read_header(&side_files::log_path(&self.path)).starts_with(&self.wal_header)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        lock::unlock(&self.handle, lock::CHECKPOINT);
    }
}
