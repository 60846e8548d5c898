//! Why a model cannot be downloaded or run.

use std::io;
use std::path::PathBuf;

use crate::audio::AudioError;
use crate::jobs::JobPanicked;

#[derive(Debug, thiserror::Error)]
pub enum RecognitionError {
    #[error("it was cancelled")]
    Cancelled,
    #[error("the {0} model is not installed; \"inkfield models install {0}\" downloads it")]
    NotInstalled(&'static str),
    #[error("{file} could not be downloaded ({cause}); trying again goes on from where it stopped")]
    Download { file: &'static str, cause: String },
    #[error("{0} arrived damaged, and has been deleted; try again")]
    Checksum(&'static str),
    #[error("another Inkfield is downloading it")]
    Busy,
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("the model is damaged, or of another kind: {0}")]
    Model(String),
    #[error("the recording cannot be read: {0}")]
    Recording(io::Error),
    #[error(transparent)]
    Panicked(#[from] JobPanicked),
    #[error(transparent)]
    Audio(#[from] AudioError),
}

impl RecognitionError {
    pub(super) fn model(cause: impl ToString) -> Self {
        Self::Model(cause.to_string())
    }

    /// Returns a function that adds `path` to an error.
    pub(super) fn in_file(path: impl Into<PathBuf>) -> impl Fn(io::Error) -> Self {
        let path = path.into();
        move |cause| Self::File { path: path.clone(), cause }
    }
}
