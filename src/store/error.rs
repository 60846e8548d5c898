//! The ways in which reading or writing a board's file can fail.

use std::io;

use rusqlite::ErrorCode;
use rusqlite::types::FromSqlError;

use super::schema::FORMAT_VERSION;
use crate::model::{Id, InvalidItem};

pub(super) type Result<T, E = StoreError> = std::result::Result<T, E>;

/// Why a board could not be read or written. Each message is written to follow the file's name.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("it is empty")]
    Empty,
    #[error("it is not an Inkfield board")]
    NotABoard,
    #[error("it is another program's database, not an Inkfield board")]
    OtherDatabase,
    #[error("it is cut short, after {size} bytes")]
    TruncatedHeader { size: u64 },
    #[error(
        "it needs a newer Inkfield: its format is version {0}, and this one reads up to {FORMAT_VERSION}"
    )]
    NewerVersion(i32),
    #[error("its format version, {0}, is one that no Inkfield wrote")]
    InvalidVersion(i32),
    #[error("it is damaged (\"inkfield convert --salvage\" rescues what can be read): {0}")]
    Damaged(Damage),
    #[error("no item in it can be read")]
    NothingToSalvage,
    #[error("it is open in another window")]
    InUse,
    #[error("it is read-only, or another window opened it first")]
    NotWritable,
    #[error("another program keeps changing it")]
    KeepsChanging,
    #[error("the disk is full")]
    DiskFull,
    #[error("the disk refused the write")]
    WriteFailed,
    #[error("{0}")]
    Io(io::Error),
    #[error("{0}")]
    Database(rusqlite::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

/// What is wrong with a damaged board. Salvaging may get past it.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("it is cut short, at {size} of {expected} bytes")]
    Truncated { size: u64, expected: u64 },
    /// SQLite's structure or a column's value is wrong, as the text describes.
    #[error("{0}")]
    Malformed(String),
    #[error("a stroke's points or an image do not match their checksum")]
    BlobChecksum,
    #[error("a stroke's points or an image are missing")]
    MissingBlob,
    #[error("a stroke's points are malformed")]
    MalformedPoints,
    #[error("an item does not match its checksum")]
    ItemChecksum,
    #[error("an item has {0}")]
    InvalidItem(InvalidItem),
    #[error("two items have the id {0}")]
    DuplicateId(Id),
    #[error("the bounds of item {0} are wrong")]
    WrongBounds(Id),
    #[error("its layers are malformed: {0}")]
    MalformedLayers(serde_json::Error),
    #[error("it has {found} of its {expected} items")]
    ItemCount { found: usize, expected: usize },
    #[error("an entry of its history is malformed")]
    MalformedEntry,
    #[error("its history has a gap")]
    HistoryGap,
    #[error("its history does not lead to its items")]
    HistoryMismatch,
    #[error("a recording is malformed")]
    MalformedRecording,
    #[error("an unfinished stroke is too long")]
    DraftTooLong,
}

impl StoreError {
    /// Returns the error as a reader reports it: a failure that is not the system's means damage.
    pub(super) fn while_reading(self) -> Self {
        use ErrorCode::{CannotOpen, DatabaseBusy, ReadOnly, SystemIoFailure};
        match self.sqlite_code() {
            Some(CannotOpen | DatabaseBusy | ReadOnly | SystemIoFailure) => self,
            _ if matches!(self, Self::Database(_) | Self::Json(_)) => Damage::malformed(self).into(),
            _ => self,
        }
    }

    /// Returns the error as a writer reports it.
    pub(super) fn while_writing(self) -> Self {
        if self.sqlite_code() == Some(ErrorCode::SystemIoFailure) { Self::WriteFailed } else { self }
    }

    pub(super) fn sqlite_code(&self) -> Option<ErrorCode> {
        if let Self::Database(error) = self { error.sqlite_error_code() } else { None }
    }
}

impl Damage {
    pub(super) fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }
}

impl From<Damage> for StoreError {
    fn from(damage: Damage) -> Self {
        Self::Damaged(damage)
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::StorageFull { Self::DiskFull } else { Self::Io(error) }
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        if error.sqlite_error_code() == Some(ErrorCode::DiskFull) {
            Self::DiskFull
        } else {
            Self::Database(error)
        }
    }
}

impl From<FromSqlError> for StoreError {
    fn from(error: FromSqlError) -> Self {
        Damage::malformed(error).into()
    }
}

impl From<std::array::TryFromSliceError> for StoreError {
    fn from(error: std::array::TryFromSliceError) -> Self {
        Damage::malformed(error).into()
    }
}
