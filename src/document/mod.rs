//! One open board: its model, history, file, jobs and replay, which all live and die together.

#[allow(clippy::module_inception)]
mod document;
mod drafts;
mod file;
mod images;
mod jobs;
mod loading;
mod pending_ink;
mod prepared;
#[cfg(test)]
mod tests;

pub use document::{Document, DocumentId};
pub use drafts::Unfinished;
pub use file::{DocumentFile, FileEvent, SaveStatus};
pub use images::{ImageSource, LoadedImage, is_image_file};
pub use jobs::{DocumentJobs, JobError, JobResult};
pub use loading::{IfMissing, Loaded, Loader, OpenError};
pub use prepared::PreparedEdit;
