//! What the platform and the program say to each other.

use std::path::PathBuf;
use std::time::Duration;

use glam::DVec2;

use super::DesktopPreferences;
use super::print_job::{PrintJob, PrintReport};
use crate::commands::FilePurpose;
use crate::document::DocumentId;
use crate::formats::markup::Clipping;
use crate::input::{Input, KeyPress};
use crate::render::Raster;

/// What the platform tells the program.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Input(Input),
    /// This becomes an `Input` once the keymap has said which chord it stands for.
    Key(KeyPress),
    /// The name of the device that the next samples come from.
    Device(String),
    /// `pixels` is the size in device pixels, and there are `scale` of those to a logical pixel.
    Resized {
        pixels: DVec2,
        scale: f64,
    },
    Minimised(bool),
    DesktopChanged(DesktopPreferences),
    ScreenReader(accesskit::ActionRequest),
    CloseRequested,
    /// The audience window has been closed, or else could not be shown for this reason.
    AudienceClosed(Option<String>),
    Dropped(PathBuf),
    /// The answer to `Request::Paste`. Every request gets one.
    Pasted(DocumentId, ClipboardContent),
    /// The system's file dialog has closed. It has already asked about replacing a file.
    Chosen(FilePurpose, Option<PathBuf>),
    /// No file manager could be started, for this reason.
    NoFileManager(String),
    /// No program could be started for a URL, for this reason.
    UrlNotOpened(String),
    Printing(PrintReport),
    Audio(AudioEvent),
    /// The system has no file dialog to show for this request.
    NoFileDialog(FilePurpose, PathBuf),
}

#[derive(Clone, Debug, PartialEq)]
pub enum AudioEvent {
    /// The answer to `Request::ListMicrophones`.
    Microphones(Vec<String>),
    /// The microphone could not be opened, or has stopped, for this reason.
    MicrophoneFailed(String),
    SpeakerFailed(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ClipboardContent {
    /// This is empty if the clipboard is.
    Text(Clipping),
    /// The bytes of an image file.
    Image(Vec<u8>),
    ImageFiles(Vec<PathBuf>),
    /// The clipboard could not be read, for this reason.
    Unreadable(String),
}

/// What the program asks of the platform.
pub enum Request {
    /// Shows a file dialog that starts from this folder or suggested file.
    ChooseFile(FilePurpose, PathBuf),
    Copy(Clipping),
    CopyPicture(Raster),
    /// Reads the clipboard for this document.
    Paste(DocumentId),
    ShowInFileManager(PathBuf),
    /// Hands a URL to whichever program the system has for it.
    OpenUrl(String),
    Print(Box<PrintJob>),
    ListMicrophones,
    ToggleFullScreen,
    /// Goes full screen for a slideshow, or back to however the window was before it.
    HoldFullScreen(bool),
}

/// When the next frame is needed, if no event comes first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wake {
    NextFrame,
    At(Duration),
    OnEvent,
}
