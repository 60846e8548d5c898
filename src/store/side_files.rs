//! The files that SQLite keeps beside an open board: its write-ahead log (WAL), and that WAL's shared index.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::disk;

pub const WAL_SUFFIX: &str = "-wal";
const INDEX_SUFFIX: &str = "-shm";
/// How much of a long name begins the name of its WAL, so that a person can tell that they belong together.
const SHORT_NAME_BYTES: usize = 64;

/// Returns the path of a board's WAL, which is `NAME-wal` unless that name would be too long.
pub fn log_path(board: &Path) -> PathBuf {
    if !has_long_name(board) {
        return with_suffix(board, WAL_SUFFIX);
    }
    let name = board.file_name().unwrap_or_default();
    let text = name.to_string_lossy();
    let start = &text[..text.floor_char_boundary(SHORT_NAME_BYTES)];
    board.with_file_name(format!("{start}~{:016x}.wal", xxh3_64(name.as_encoded_bytes())))
}

/// Returns whether the board's name leaves no room for SQLite's suffixes.
pub fn has_long_name(board: &Path) -> bool {
    disk::is_name_too_long(&with_suffix(board, WAL_SUFFIX))
}

/// Returns whether a write in SQLite's rollback mode was interrupted. Only other programs set that mode.
pub fn has_rollback_journal(board: &Path) -> bool {
    fs::metadata(with_suffix(board, "-journal")).is_ok_and(|journal| journal.len() > 0)
}

/// Returns the size of the board's WAL in bytes, or `None` if it has none.
pub fn wal_size(board: &Path) -> Option<u64> {
    fs::metadata(log_path(board)).ok().map(|wal| wal.len())
}

/// Returns an unused path for a WAL that does not belong to the board.
pub fn stale_wal_path(board: &Path) -> PathBuf {
    disk::unused_name(disk::folder_of(board), &format!("{} (stale)", disk::stem_of(board)), "wal")
}

/// Moves the board's WAL to `target`, where SQLite will not find it.
pub fn set_wal_aside(board: &Path, target: &Path) -> io::Result<()> {
    let wal = log_path(board);
    match fs::rename(&wal, target) {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(_) => {
            let copy = disk::Replacement::beside(target)?;
            io::copy(&mut fs::File::open(&wal)?, &mut copy.file())?;
            copy.finish(true)?;
            fs::remove_file(wal)?;
        }
    }
    remove_index(board);
    Ok(())
}

pub fn remove(board: &Path) {
    let _ = fs::remove_file(log_path(board));
    remove_index(board);
}

pub fn remove_index(board: &Path) {
    let _ = fs::remove_file(with_suffix(board, INDEX_SUFFIX));
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
