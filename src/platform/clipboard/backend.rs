//! What each system's clipboard has to do.

use crate::app::ClipboardContent;
use crate::document::DocumentId;
use crate::formats::markup::Clipping;
use crate::render::Raster;

pub type BackendResult<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub enum ClipboardRequest {
    Copy(Clipping),
    CopyPicture(Raster),
    Paste(DocumentId),
}

pub trait Backend: Send {
    fn copy(&mut self, clipping: Clipping) -> BackendResult<()>;

    fn copy_picture(&mut self, picture: Raster) -> BackendResult<()>;

    /// Returns what the clipboard holds. Text comes before a picture, since office programs offer both.
    fn paste(&mut self) -> BackendResult<ClipboardContent>;

    /// Makes what was copied outlive the program, where the system does not see to that.
    fn hand_over(&mut self) {}
}
