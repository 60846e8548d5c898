//! The part of a board's log that is no longer in memory.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};

use super::error::{Result, StoreError};
use super::log_rows::LogRows;
use super::reader::{Strictness, read_consistently};

#[derive(Debug, Default)]
pub(super) enum LogSource {
    #[default]
    Nothing,
    File(PathBuf),
    /// The file was lost, and these rows were read from it before it was closed.
    Memory(LogRows),
}

/// Says where the log is saved. Every clone follows the board when it moves to another file.
#[derive(Clone, Debug, Default)]
pub struct SavedLog(Arc<RwLock<LogSource>>);

impl SavedLog {
    /// Changes the source. It waits for reads that are under way, so the old file can then be deleted.
    pub(super) fn set(&self, source: LogSource) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = source;
    }

    /// Makes every read wait until the result is dropped.
    #[cfg(test)]
    pub(super) fn block(&self) -> impl Sized {
        self.0.write()
    }

    /// Reads as `LogRows::read` does. It never waits for the writer, and never writes.
    pub(super) fn read(&self, numbers: Range<u64>, max_bytes: usize) -> Result<LogRows> {
        match &*self.0.read().unwrap_or_else(PoisonError::into_inner) {
            LogSource::File(path) if !numbers.is_empty() => {
                let read = |connection: &_| LogRows::read(connection, numbers.clone(), max_bytes);
                // Opening the board settled which write-ahead log belongs to it.
                match read_consistently(path, Strictness::Strict, |_| Ok(()), read) {
                    Err(StoreError::Damaged(cause)) => {
                        log::warn!("the history in {} cannot be read: {cause}", path.display());
                        Ok(LogRows::default())
                    }
                    outcome => Ok(outcome?.0),
                }
            }
            LogSource::Memory(rows) => Ok(rows.slice(numbers)),
            LogSource::File(_) | LogSource::Nothing => Ok(LogRows::default()),
        }
    }
}
