//! Tells whether a write-ahead log (WAL) belongs to the board beside it. SQLite itself would apply any WAL.
//!
//! A WAL belongs to the file as it was when the WAL began, and as any part of a checkpoint leaves it.
//! So every WAL begins with a stamp: one commit that repeats pages 1 and 2 unchanged, and one that gives
//! page 1 a random schema cookie. The file's header and revision must then each appear in the WAL.
//! Earlier builds wrote no stamps, so their WALs can be compared only by revision.
//!
//! This relies on `board` being the first table, which puts its one row on page 2, and on `revision`
//! being its first column.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use rusqlite::{Connection, TransactionBehavior};

use super::header::Fingerprint;

const WAL_HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;
/// The lowest bit is set in addition if the checksums read big-endian words.
const WAL_MAGIC: u32 = 0x377f_0682;
/// No commit holds this many edits, whereas the random revisions of two boards lie much further apart.
const MAX_EDITS_IN_A_COMMIT: u64 = 1 << 32;

/// How well a WAL matches a board's file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Match {
    Certain,
    /// The revisions allow it, but the WAL has no stamp to confirm it.
    Likely,
    /// The revisions rule it out, unless a power cut tore the page that holds the file's revision.
    Unlikely,
    Impossible,
}

/// The page count, the head and length of the free list, and the schema cookie, from page 1.
type HeaderFields = [u8; 16];

/// What the complete commits in a WAL say about the file that they were made for.
#[derive(Default)]
pub struct WalSummary {
    page_size: usize,
    is_stamped: bool,
    headers: BTreeSet<HeaderFields>,
    revisions: BTreeSet<i64>,
}

impl WalSummary {
    /// Returns the summary of the WAL at `path`, or `None` if there is no WAL with a commit in it.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let Some(mut frames) = Frames::open(path)? else { return Ok(None) };
        let mut summary = Self { page_size: frames.page_size(), ..Self::default() };
        let mut first_pages = Vec::new();
        let mut has_commit = false;
        let mut header = None;
        let mut revision = None;
        while let Some(frame) = frames.next()? {
            match frame.page_number {
                1 => header = header_fields(frame.page),
                2 => revision = board_revision(frame.page),
                _ => {}
            }
            if !has_commit {
                first_pages.push(frame.page_number);
            }
            if frame.ends_commit {
                has_commit = true;
                summary.headers.extend(header);
                summary.revisions.extend(revision);
            }
        }
        // No edit changes both of these pages and no other.
        summary.is_stamped = first_pages == [1, 2];
        Ok(has_commit.then_some(summary))
    }

    pub fn compare(&self, file: &Fingerprint) -> Match {
        let knows_header = header_fields(file.page(1)).is_some_and(|fields| self.headers.contains(&fields));
        if self.page_size != file.page_size() || (self.is_stamped && !knows_header) {
            return Match::Impossible;
        }
        let (Some(revision), Some(&first)) = (board_revision(file.page(2)), self.revisions.first()) else {
            return Match::Likely;
        };
        let knows_revision = self.revisions.contains(&revision);
        let may_precede_log = revision < first && first.abs_diff(revision) < MAX_EDITS_IN_A_COMMIT;
        if self.is_stamped && knows_revision {
            Match::Certain
        } else if !self.is_stamped && (knows_revision || may_precede_log) {
            Match::Likely
        } else {
            Match::Unlikely
        }
    }
}

/// Writes a stamp, which must be done before the first commit that follows a checkpoint.
pub fn stamp(connection: &mut Connection) -> rusqlite::Result<()> {
    let version: i32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    transaction.pragma_update(None, "user_version", version)?;
    // SQLite skips a write that changes nothing, so the revision is changed and changed back.
    transaction
        .execute_batch("UPDATE board SET revision = ~revision; UPDATE board SET revision = ~revision")?;
    transaction.commit()?;
    connection.pragma_update(None, "schema_version", fastrand::i32(1..i32::MAX / 2))
}

/// Returns the WAL's header, or as much as it has. The header changes whenever a WAL begins again.
pub fn read_header(path: &Path) -> Vec<u8> {
    let mut header = Vec::new();
    let _ = File::open(path).and_then(|wal| wal.take(WAL_HEADER_BYTES as u64).read_to_end(&mut header));
    header
}

struct Frame<'a> {
    page_number: u32,
    ends_commit: bool,
    page: &'a [u8],
}

/// Reads a WAL's frames up to the first that is invalid, as SQLite does when it recovers a WAL.
struct Frames {
    wal: BufReader<File>,
    header: [u8; WAL_HEADER_BYTES],
    checksum: [u32; 2],
    frame: Vec<u8>,
}

impl Frames {
    /// Returns `None` if the WAL is missing or has no valid header.
    fn open(path: &Path) -> io::Result<Option<Self>> {
        let wal = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            wal => BufReader::with_capacity(1 << 16, wal?),
        };
        let mut frames = Self { wal, header: [0; WAL_HEADER_BYTES], checksum: [0; 2], frame: Vec::new() };
        if !fill(&mut frames.wal, &mut frames.header)? {
            return Ok(None);
        }
        frames.checksum = frames.checksum_after([0; 2], &frames.header[..24]);
        if word(&frames.header, 0) & !1 != WAL_MAGIC
            || !(512..=1 << 16).contains(&frames.page_size())
            || frames.checksum != [word(&frames.header, 24), word(&frames.header, 28)]
        {
            return Ok(None);
        }
        frames.frame.resize(FRAME_HEADER_BYTES + frames.page_size(), 0);
        Ok(Some(frames))
    }

    fn page_size(&self) -> usize {
        word(&self.header, 8) as usize
    }

    fn next(&mut self) -> io::Result<Option<Frame<'_>>> {
        if !fill(&mut self.wal, &mut self.frame)? {
            return Ok(None);
        }
        let (header, page) = self.frame.split_at(FRAME_HEADER_BYTES);
        self.checksum = self.checksum_after(self.checksum_after(self.checksum, &header[..8]), page);
        let has_same_salt = header[8..16] == self.header[16..24];
        let is_valid = has_same_salt && self.checksum == [word(header, 16), word(header, 20)];
        Ok(is_valid.then(|| Frame { page_number: word(header, 0), ends_commit: word(header, 4) != 0, page }))
    }

    fn checksum_after(&self, [mut first, mut second]: [u32; 2], bytes: &[u8]) -> [u32; 2] {
        let is_big_endian = self.header[3] & 1 == 1;
        let decode = |word| if is_big_endian { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) };
        for &[a, b] in bytes.as_chunks::<4>().0.as_chunks().0 {
            first = first.wrapping_add(decode(a)).wrapping_add(second);
            second = second.wrapping_add(decode(b)).wrapping_add(first);
        }
        [first, second]
    }
}

/// Fills `buffer`, and returns false if the file ends first.
fn fill(file: &mut impl Read, buffer: &mut [u8]) -> io::Result<bool> {
    match file.read_exact(buffer) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
        outcome => outcome.map(|()| true),
    }
}

fn word(bytes: &[u8], offset: usize) -> u32 {
    u32::from_be_bytes(bytes.as_chunks().0[offset / 4])
}

fn header_fields(page: &[u8]) -> Option<HeaderFields> {
    page.get(28..)?.first_chunk().copied()
}

/// Returns the integer in the first column of the only row of a table's leaf page.
fn board_revision(page: &[u8]) -> Option<i64> {
    const TABLE_LEAF: u8 = 13;
    let &[TABLE_LEAF, _, _, 0, 1, _, _, _, high, low, ..] = page else { return None };
    let cell = page.get(usize::from(u16::from_be_bytes([high, low]))..)?;
    let (_record_size, rest) = split_varint(cell)?;
    let (_row_id, record) = split_varint(rest)?;
    let (header_size, types) = split_varint(record)?;
    let size = match split_varint(types)?.0 {
        size @ 1..=4 => size,
        5 => 6,
        6 => 8,
        8 => return Some(0),
        9 => return Some(1),
        _ => return None,
    };
    let (&first, rest) = record.get(header_size..)?.get(..size)?.split_first()?;
    Some(rest.iter().fold(i64::from(first as i8), |value, &byte| value << 8 | i64::from(byte)))
}

/// Returns a variable-length integer of up to 8 bytes, and the bytes that follow it.
fn split_varint(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (digits, rest) = bytes.split_at(bytes.iter().take(8).position(|&byte| byte < 0x80)? + 1);
    Some((digits.iter().fold(0, |value, &byte| value << 7 | usize::from(byte & 0x7f)), rest))
}
