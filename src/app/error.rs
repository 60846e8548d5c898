//! The errors that end the program.

use std::path::PathBuf;

use super::input_log::LogError;
use crate::document::OpenError;

#[derive(Debug, thiserror::Error)]
pub enum AppError {
    #[error("cannot record to {}: {cause}", path.display())]
    Record { path: PathBuf, cause: LogError },
    #[error("cannot open {}: {cause}", path.display())]
    Open { path: PathBuf, cause: OpenError },
    #[error("the board was not saved, because {cause}; it went to {} instead", path.display())]
    Rescued { cause: String, path: PathBuf },
    #[error("the board's latest changes could not be saved anywhere, because {cause}")]
    NotSaved { cause: String },
}
