//! Opening a board's file: what it is, who may write it, and whether it is still where it was.

use std::fmt;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::error::{Damage, Result, StoreError};
use super::schema::{APPLICATION_ID, FORMAT_VERSION};
use crate::disk;

pub const MAGIC: &[u8] = b"SQLite format 3\0";
/// How long to wait for another program that is in the middle of using the file.
pub const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
/// The start of the file holds the revision, so any other board or version of this one differs there.
const FINGERPRINTED_BYTES: u64 = 16 << 10;

/// Elsewhere a lock on the whole file would shut out SQLite itself.
const CAN_LOCK: bool = cfg!(target_os = "linux");

/// Why a board that can be read cannot be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    ReadOnly,
    InUse,
}

pub enum Access {
    Write(Box<BoardFile>),
    View(Refusal),
}

/// How a board's file was lost while it was open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    DeletedOrMoved,
    Replaced,
}

impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::DeletedOrMoved => "deleted or moved",
            Self::Replaced => "replaced",
        })
    }
}

/// A connection to a board's file, which changes no byte of it until `enable_writes` is called.
pub struct BoardFile {
    pub(super) connection: Connection,
    /// Holds the lock. Closing any descriptor of a file drops SQLite's own locks on it, so this one
    /// is declared after the connection, and no other is opened while they last.
    handle: File,
    path: PathBuf,
    fingerprint: (u64, Vec<u8>),
}

impl BoardFile {
    /// Connects to read, alongside any writer. `salvaging` lets a file that is cut short through.
    pub(super) fn connect(path: &Path, salvaging: bool) -> Result<Self> {
        let path = fs::canonicalize(path)?;
        let handle = File::open(&path)?;
        let fingerprint = fingerprint(&handle)?;
        let log_size = fs::metadata(side_file(&path, "-wal")).ok().map(|log| log.len());
        check_header(&fingerprint.1, fingerprint.0, salvaging || log_size.is_some())?;

        // Reading a WAL file makes side files, and only a connection that may write removes them.
        let connection = match (is_writable(&path), log_size) {
            (true, _) => {
                Connection::open_with_flags(&path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE)
            }
            (false, Some(_)) => Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY),
            (false, None) => Connection::open_with_flags(
                immutable_uri(&path),
                OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
            ),
        }?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, log_size > Some(0))?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, salvaging)?;
        Ok(Self { connection, handle, path, fingerprint })
    }

    /// Becomes the file's one writer. The lock dies with the process, so none is ever left behind.
    pub(super) fn lock_for_writing(&self) -> Result<(), Refusal> {
        if !is_writable(&self.path) {
            return Err(Refusal::ReadOnly);
        }
        // A file system with no locks is no reason to refuse.
        if CAN_LOCK && matches!(self.handle.try_lock(), Err(TryLockError::WouldBlock)) {
            Err(Refusal::InUse)
        } else {
            Ok(())
        }
    }

    /// Marks the file as verified, so that closing may checkpoint the log and leave one file.
    pub(super) fn enable_writes(&self) -> Result<()> {
        self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        Ok(self.connection.pragma_update(None, "synchronous", "FULL")?)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns how the file was lost, if its name no longer leads to what was written.
    pub(super) fn loss(&self) -> Option<Loss> {
        let named = match fs::metadata(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Some(Loss::DeletedOrMoved),
            named => named.ok()?,
        };
        let same = disk::identity(&named) == disk::identity(&self.handle.metadata().ok()?)
            && fingerprint(&self.handle).ok()? == self.fingerprint;
        (!same).then_some(Loss::Replaced)
    }

    /// Records the file's present state. It must be called after each write through this connection.
    pub(super) fn refresh_fingerprint(&mut self) {
        if let Ok(fingerprint) = fingerprint(&self.handle) {
            self.fingerprint = fingerprint;
        }
    }

    /// Lets go of a lost file. Our log must not be folded into, or left beside, what is there now.
    pub(super) fn abandon(self) {
        let _ = self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        let path = self.path.clone();
        drop(self);
        if !is_in_use(&path) {
            remove_side_files(&path);
        }
    }
}

pub(super) fn is_in_use(path: &Path) -> bool {
    CAN_LOCK
        && File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

pub(super) fn remove_side_files(path: &Path) {
    for suffix in ["-wal", "-shm"] {
        let _ = fs::remove_file(side_file(path, suffix));
    }
}

fn side_file(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn fingerprint(mut file: &File) -> io::Result<(u64, Vec<u8>)> {
    let mut start = Vec::new();
    file.rewind()?;
    file.take(FINGERPRINTED_BYTES).read_to_end(&mut start)?;
    Ok((file.metadata()?.len(), start))
}

/// Saving needs the folder too, for the log. Root could write anyway, but is held to the marks.
fn is_writable(path: &Path) -> bool {
    [path, disk::folder_of(path)].into_iter().all(|path| {
        fs::metadata(path).is_ok_and(|metadata| !metadata.permissions().readonly())
            && system_allows_writing(path)
    })
}

#[cfg(unix)]
fn system_allows_writing(path: &Path) -> bool {
    let Ok(name) = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()) else { return false };
    // SAFETY: `name` is a terminated string that outlives the call.
    unsafe { libc::access(name.as_ptr(), libc::W_OK) == 0 }
}

#[cfg(not(unix))]
fn system_allows_writing(_: &Path) -> bool {
    true
}

fn immutable_uri(path: &Path) -> String {
    let escape = |&byte: &u8| if byte == b'/' { "/".into() } else { format!("%{byte:02x}") };
    format!("file:{}?immutable=1", path.as_os_str().as_encoded_bytes().iter().map(escape).collect::<String>())
}

fn check_header(start: &[u8], size: u64, may_be_short: bool) -> Result<()> {
    if size == 0 {
        return Err(StoreError::Empty);
    }
    if !start.starts_with(MAGIC) && !MAGIC.starts_with(start) {
        return Err(StoreError::NotABoard);
    }
    let header = start.first_chunk::<100>().ok_or(StoreError::TruncatedHeader { size })?;
    let word = |offset: usize| i32::from_be_bytes(header.as_chunks().0[offset / 4]);
    if word(68) != APPLICATION_ID {
        return Err(StoreError::OtherDatabase);
    }
    check_version(word(60))?;
    let expected = u64::from(u16::from_be_bytes([header[16], header[17]])) * u64::from(word(28) as u32);
    if size < expected && !may_be_short {
        return Err(Damage::Truncated { size, expected }.into());
    }
    Ok(())
}

pub(super) fn check_version(version: i32) -> Result<()> {
    match version {
        1..=FORMAT_VERSION => Ok(()),
        ..1 => Err(StoreError::InvalidVersion(version)),
        _ => Err(StoreError::NewerVersion(version)),
    }
}
