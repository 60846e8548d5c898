//! A board's file as its one writer holds it: locking, connecting, committing and checkpointing.

use std::fmt;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use super::error::{Result, StoreError};
use super::header::Fingerprint;
use super::lock::{self, Mode};
use super::{side_files, vfs, wal};
use crate::disk;

/// How long to wait for another program that is in the middle of using the file.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
/// A WAL that grows past this is checkpointed without waiting for a pause in the writing.
const MAX_WAL_BYTES: u64 = 4 << 20;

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

/// Where SQLite keeps the index of the WAL.
#[derive(Clone, Copy, PartialEq)]
enum WalIndex {
    /// It is in a mapped file, through which other programs can share the board.
    Shared,
    /// It is in this process's memory, and SQLite locks other programs out.
    Private,
}

/// A board's file, locked for writing. No byte of it changes until it is connected.
pub struct BoardFile {
    /// Connecting can fail on a full disk, and is then tried again by each write.
    connection: Option<Connection>,
    /// This holds the locks.
    handle: File,
    path: PathBuf,
    fingerprint: Fingerprint,
    /// The path to which a foreign WAL must still be moved before SQLite may see the file.
    stale_wal: Option<PathBuf>,
    is_wal_stamped: bool,
}

impl BoardFile {
    /// Becomes the one writer of the file at `path`, or returns why that is refused.
    pub(super) fn lock(path: &Path) -> Result<Access> {
        let path = fs::canonicalize(path)?;
        if !is_writable(&path) {
            return Ok(Access::View(Refusal::ReadOnly));
        }
        let handle = match File::options().read(true).write(true).open(&path) {
            Err(error) if is_denied(&error) => return Ok(Access::View(Refusal::ReadOnly)),
            handle => handle?,
        };
        if !lock::try_lock_writer(&handle) {
            return Ok(Access::View(Refusal::InUse));
        }
        let fingerprint = Fingerprint::read(&handle)?;
        let file =
            Self { connection: None, handle, path, fingerprint, stale_wal: None, is_wal_stamped: false };
        Ok(Access::Write(Box::new(file)))
    }

    /// Becomes the writer of a file that has just been installed.
    pub(super) fn adopt(path: &Path) -> Result<Self> {
        let mut file = Self::relock(path)?;
        if side_files::wal_size(file.path()) > Some(0) {
            // A new file has no WAL of its own yet.
            file.reject_wal();
        }
        if let Err(error) = file.connection() {
            log::warn!("{} cannot be written yet: {error}", path.display());
        }
        Ok(file)
    }

    /// Becomes the writer of a file that this program has just closed.
    pub(super) fn relock(path: &Path) -> Result<Self> {
        if let Access::Write(file) = Self::lock(path)? { Ok(*file) } else { Err(StoreError::NotWritable) }
    }

    /// Closes the file, renames a new one over it, and becomes the writer of that.
    pub(super) fn replace(mut self, replacement: disk::Replacement) -> Result<Self> {
        // Closing a connection empties the WAL, so that none is left beside the new file.
        self.connection()?;
        let path = self.path.clone();
        drop(self);
        install(replacement.atomic(), true)?;
        Self::adopt(&path)
    }

    /// Reads through the writer's own connection, unless another program has overwritten the file.
    pub(super) fn read_if_intact<T>(&mut self, read: impl FnOnce(&Connection) -> Result<T>) -> Option<T> {
        let is_intact = Fingerprint::read(&self.handle).ok()? == self.fingerprint;
        read(self.connection.as_ref().filter(|_| is_intact)?).ok()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Marks the WAL as foreign, and returns the path to which connecting will move it.
    pub(super) fn reject_wal(&mut self) -> PathBuf {
        self.stale_wal.insert(side_files::stale_wal_path(&self.path)).clone()
    }

    /// Undoes a write that was interrupted in SQLite's rollback mode, which a reader cannot do.
    pub(super) fn recover_rollback_journal(&mut self) -> Result<()> {
        if side_files::has_rollback_journal(&self.path) && side_files::wal_size(&self.path).is_none() {
            self.fingerprint.check_format()?;
            self.connection()?;
        }
        Ok(())
    }

    /// Returns the connection, making it if need be. This applies the WAL, so the board must have been
    /// verified first. Changes must go through `write`, which stamps the WAL.
    pub(super) fn connection(&mut self) -> Result<&mut Connection> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.connect()?,
        };
        Ok(self.connection.insert(connection))
    }

    /// Runs `change` in a transaction, which is on the disk when this returns `Ok`.
    pub(super) fn write(&mut self, change: impl FnOnce(&Connection) -> Result<()>) -> Result<()> {
        let outcome = self.stamp_wal().and_then(|()| {
            let connection = self.connection()?;
            connection.pragma_update(None, "synchronous", "FULL")?;
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            change(&transaction)?;
            Ok(transaction.commit()?)
        });
        self.refresh_fingerprint();
        outcome.map_err(StoreError::while_writing)
    }

    pub(super) fn has_large_wal(&self) -> bool {
        side_files::wal_size(&self.path) > Some(MAX_WAL_BYTES)
    }

    /// Moves the WAL's commits into the file, so that it is complete by itself, and returns whether that
    /// worked. It does not wait for a reader that is in the way.
    pub(super) fn checkpoint(&mut self) -> bool {
        if self.connection().is_err() || !lock::try_lock(&self.handle, lock::CHECKPOINT, Mode::Exclusive) {
            return false;
        }
        let is_done = self.connection.as_ref().is_some_and(|connection| {
            let _ = connection.busy_timeout(Duration::ZERO);
            let is_blocked = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
            let _ = connection.busy_timeout(BUSY_TIMEOUT);
            is_blocked == Ok(false)
        });
        lock::unlock(&self.handle, lock::CHECKPOINT);
        // Even a checkpoint that was blocked may let the next commit begin a new WAL.
        self.is_wal_stamped = false;
        self.refresh_fingerprint();
        is_done
    }

    /// Returns how the file was lost, if its name no longer leads to what was written.
    pub(super) fn loss(&self) -> Option<Loss> {
        let has_name = match disk::leads_to(&self.path, &self.handle) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Some(Loss::DeletedOrMoved),
            has_name => has_name.ok()?,
        };
        let same = has_name && Fingerprint::read(&self.handle).ok()? == self.fingerprint;
        (!same).then_some(Loss::Replaced)
    }

    /// Closes a lost file. Its WAL must not be checkpointed into, or left beside, what is there now.
    pub(super) fn abandon(self) {
        let Some(connection) = &self.connection else { return };
        let _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        let path = self.path.clone();
        drop(self);
        if !lock::is_in_use(&path) {
            side_files::remove(&path);
        }
    }

    fn connect(&mut self) -> Result<Connection> {
        if let Some(target) = &self.stale_wal {
            side_files::set_wal_aside(&self.path, target)?;
            self.stale_wal = None;
        }
        let is_wal_new = self.create_wal()?;
        let is_remote = lock::is_remote(&self.handle) || is_windows_share(&self.path);
        let outcome = if is_remote || side_files::has_long_name(&self.path) {
            self.connect_with(WalIndex::Private)
        } else {
            // A shared index needs room on the disk, and a file system that can map it.
            self.connect_with(WalIndex::Shared).or_else(|error| match error.sqlite_code() {
                Some(ErrorCode::DatabaseBusy) => Err(error),
                _ => self.connect_with(WalIndex::Private),
            })
        };
        if outcome.is_err() && is_wal_new {
            side_files::remove(&self.path);
        }
        self.refresh_fingerprint();
        outcome
    }

    /// Creates the WAL unless it exists, and returns whether it did so. SQLite would not say why that
    /// failed, nor give a WAL with a shortened name the board's permissions.
    fn create_wal(&self) -> Result<bool> {
        let wal = match File::create_new(side_files::log_path(&self.path)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(false),
            wal => wal?,
        };
        let _ = wal.set_permissions(self.handle.metadata()?.permissions());
        Ok(true)
    }

    fn connect_with(&self, index: WalIndex) -> Result<Connection> {
        let connection = vfs::open_read_write(&self.path)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        if index == WalIndex::Private {
            connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
        }
        // An automatic checkpoint would neither wait for readers nor be followed by a stamp.
        connection.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0",
        )?;
        // An index that another user left behind can be read, and fails only when a write begins.
        connection.execute_batch("BEGIN IMMEDIATE; COMMIT")?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        match index {
            // SQLite's own lock there is dropped as soon as this process closes any descriptor of the file.
            WalIndex::Shared => _ = lock::try_lock(&self.handle, lock::SQLITE_SHARED, Mode::Shared),
            WalIndex::Private => side_files::remove_index(&self.path),
        }
        Ok(connection)
    }

    fn stamp_wal(&mut self) -> Result<()> {
        if !self.is_wal_stamped {
            let connection = self.connection()?;
            // The commit that follows syncs the stamp along with itself.
            connection.pragma_update(None, "synchronous", "NORMAL")?;
            wal::stamp(connection)?;
            self.is_wal_stamped = true;
        }
        Ok(())
    }

    fn refresh_fingerprint(&mut self) {
        if let Ok(fingerprint) = Fingerprint::read(&self.handle) {
            self.fingerprint = fingerprint;
        }
    }
}

impl Drop for BoardFile {
    /// Closes the connection, which checkpoints the WAL and removes it, and only then admits another writer.
    fn drop(&mut self) {
        lock::unlock(&self.handle, lock::SQLITE_SHARED);
        // Readers that start now wait for the checkpoint. Those under way notice it, and start again.
        lock::try_lock(&self.handle, lock::CHECKPOINT, Mode::Exclusive);
        self.connection = None;
        lock::unlock(&self.handle, lock::CHECKPOINT);
        lock::unlock_writer(&self.handle);
    }
}

/// Moves a complete new board into place, and clears away any WAL that an earlier board left there.
pub(super) fn install(replacement: disk::Replacement, overwrite: bool) -> Result<()> {
    let path = replacement.target().to_owned();
    let replaces_board = path.exists();
    let old_wal_size = side_files::wal_size(&path);
    let old_wal_header = wal::read_header(&side_files::log_path(&path));
    // The WAL stays until the new file is in place, since the old one needs it if this fails.
    replacement.finish(overwrite)?;
    if let Some(size) = old_wal_size
        && let Ok(Access::Write(file)) = BoardFile::lock(&path)
        && wal::read_header(&side_files::log_path(&path)) == old_wal_header
    {
        if replaces_board || size == 0 {
            side_files::remove(file.path());
        } else if let Err(error) = side_files::set_wal_aside(&path, &side_files::stale_wal_path(&path)) {
            log::warn!("the stale log beside {} could not be moved: {error}", path.display());
        }
    }
    Ok(())
}

/// Deletes a board that is closed.
pub fn remove_board(path: &Path) {
    match fs::remove_file(path) {
        Ok(()) => side_files::remove(path),
        Err(error) => log::warn!("{} could not be removed: {error}", path.display()),
    }
}

/// Returns whether a canonical path is on a network share. Windows resolves mapped drives to this form too.
fn is_windows_share(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().starts_with(br"\\?\UNC\")
}

fn is_denied(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem)
}

/// Returns whether the board and its folder, which holds the WAL, may be written. Root could write
/// anyway, but is held to the permissions too.
pub fn is_writable(path: &Path) -> bool {
    [path, disk::folder_of(path)].into_iter().all(|path| {
        fs::metadata(path).is_ok_and(|metadata| !is_marked_read_only(&metadata, std::env::consts::OS))
            && system_allows_writing(path)
    })
}

/// Returns whether a read-only mark forbids writing. Windows uses the mark on folders for other purposes.
pub(super) fn is_marked_read_only(metadata: &fs::Metadata, system: &str) -> bool {
    metadata.permissions().readonly() && !(system == "windows" && metadata.is_dir())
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
