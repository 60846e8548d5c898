//! Why a board cannot be opened.

use crate::formats::ReadError;
use crate::formats::export::ExportError;
use crate::jobs::JobPanicked;
use crate::sharing::SharingError;
use crate::store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Write(#[from] ExportError),
    #[error(transparent)]
    Sharing(#[from] SharingError),
    #[error(transparent)]
    Panicked(#[from] JobPanicked),
}
