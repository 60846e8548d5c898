//! The start of a board's file, which tells what the file is and whether it has changed.

use std::fs::File;
use std::io::{self, Read, Seek};

use super::error::{Damage, Result, StoreError};
use super::schema::{APPLICATION_ID, FORMAT_VERSION};

pub const MAGIC: &[u8] = b"SQLite format 3\0";
const HEADER_BYTES: usize = 100;
/// This covers the first two pages, even if they have the largest size that SQLite allows.
const START_BYTES: u64 = 128 << 10;

/// A file's size and first bytes. These hold the revision, so they differ between boards and versions.
#[derive(PartialEq)]
pub struct Fingerprint {
    pub size: u64,
    start: Vec<u8>,
}

impl Fingerprint {
    pub fn read(mut file: &File) -> io::Result<Self> {
        let mut start = Vec::new();
        file.rewind()?;
        file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut start)?;
        let length = (2 * page_size(&start) as u64).min(START_BYTES);
        file.take(length.saturating_sub(start.len() as u64)).read_to_end(&mut start)?;
        Ok(Self { size: file.metadata()?.len(), start })
    }

    pub fn page_size(&self) -> usize {
        page_size(&self.start)
    }

    /// Returns as much of page 1 or page 2 as the file has.
    pub fn page(&self, number: usize) -> &[u8] {
        self.start.chunks(self.page_size().max(HEADER_BYTES)).nth(number - 1).unwrap_or_default()
    }

    /// Checks that the file is a board, in a format that this build reads.
    pub fn check_format(&self) -> Result<()> {
        if self.size == 0 {
            return Err(StoreError::Empty);
        }
        if !self.start.starts_with(MAGIC) && !MAGIC.starts_with(&self.start) {
            return Err(StoreError::NotABoard);
        }
        if self.start.len() < HEADER_BYTES {
            return Err(StoreError::TruncatedHeader { size: self.size });
        }
        if self.word(68) != APPLICATION_ID {
            return Err(StoreError::OtherDatabase);
        }
        check_version(self.word(60))
    }

    /// Checks that the file is as long as its header says. It need not be while a write-ahead log holds the rest.
    pub fn check_length(&self) -> Result<()> {
        let expected = self.page_size() as u64 * u64::from(self.word(28) as u32);
        if self.size < expected {
            return Err(Damage::Truncated { size: self.size, expected }.into());
        }
        Ok(())
    }

    fn word(&self, offset: usize) -> i32 {
        self.start.as_chunks().0.get(offset / 4).copied().map_or(0, i32::from_be_bytes)
    }
}

fn page_size(header: &[u8]) -> usize {
    match header.get(16..18) {
        Some([0, 1]) => 1 << 16,
        Some(&[high, low]) => u16::from_be_bytes([high, low]).into(),
        _ => 0,
    }
}

pub fn check_version(version: i32) -> Result<()> {
    match version {
        1..=FORMAT_VERSION => Ok(()),
        ..1 => Err(StoreError::InvalidVersion(version)),
        _ => Err(StoreError::NewerVersion(version)),
    }
}
