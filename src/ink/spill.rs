//! The temporary file that holds the points of a huge board, so that only those in view are read.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::disk;

/// Bytes are written in batches of this size.
const BATCH_BYTES: usize = 1 << 20;

/// A list of bytes that only grows. What the disk will not take stays in memory.
#[derive(Debug)]
pub struct SpillFile(Mutex<State>);

#[derive(Debug)]
struct State {
    file: File,
    written: usize,
    /// The bytes that follow those in the file.
    unwritten: Vec<u8>,
    has_failed: bool,
}

impl SpillFile {
    pub fn new() -> io::Result<Self> {
        let file = disk::overflow_file()?;
        Ok(Self(Mutex::new(State { file, written: 0, unwritten: Vec::new(), has_failed: false })))
    }

    /// Adds `bytes` and returns their offset, or `None` if the file can take no more.
    pub fn append(&self, bytes: &[u8]) -> Option<u32> {
        let State { file, written, unwritten, has_failed } = &mut *self.lock();
        let offset = u32::try_from(*written + unwritten.len()).ok().filter(|_| !*has_failed)?;
        unwritten.extend_from_slice(bytes);
        if unwritten.len() >= BATCH_BYTES {
            match file.seek(SeekFrom::Start(*written as u64)).and_then(|_| file.write_all(unwritten)) {
                Ok(()) => *written += unwritten.drain(..).len(),
                Err(_) => *has_failed = true,
            }
        }
        Some(offset)
    }

    /// Returns the bytes that one call of `append` added.
    pub fn read(&self, offset: u32, length: usize) -> io::Result<Vec<u8>> {
        let State { file, written, unwritten, .. } = &mut *self.lock();
        if let Some(start) = (offset as usize).checked_sub(*written) {
            return Ok(unwritten[start..start + length].to_vec());
        }
        let mut bytes = vec![0; length];
        file.seek(SeekFrom::Start(offset.into()))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
