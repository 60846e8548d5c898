//! One open board: its model, history, file, jobs and replay, which all live and die together.

#[allow(clippy::module_inception)]
mod document;
mod drafts;
mod error;
mod file;
mod images;
mod in_place;
mod inserted_pdf;
mod jobs;
mod loading;
mod password;
mod pending_ink;
mod prepared;
mod reading;
#[cfg(test)]
mod tests;

pub use document::{Document, DocumentId};
pub use drafts::Unfinished;
pub use error::OpenError;
pub use file::{DocumentFile, FileEvent, SaveStatus};
pub use images::{ImageSource, LoadedImage, is_image_file};
pub use in_place::{Problem, Reload};
pub use inserted_pdf::InsertedPdf;
pub use jobs::{DocumentJobs, JobError, JobResult, SavedCopy};
pub use loading::{Loaded, Loader};
pub use password::Password;
pub use prepared::PreparedEdit;
pub use reading::{BoardSource, IfMissing, OpenRequest};
