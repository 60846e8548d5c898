//! The system's clipboard, on a thread of its own, since its owner may be slow to answer.

use std::sync::mpsc::{self, Sender};

use arboard::{Clipboard, ImageData};

use super::events::Mailbox;
use crate::app::{ClipboardContent, Event};
use crate::document::{DocumentId, is_image_file};
use crate::media;
use crate::render::Raster;

pub enum ClipboardRequest {
    Copy(String),
    CopyPicture(Raster),
    Paste(DocumentId),
}

pub fn start(mailbox: Mailbox) -> Sender<ClipboardRequest> {
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        let mut connection = None;
        for request in requests {
            if let Err(error) = handle(request, connect(&mut connection), &mailbox) {
                log::warn!("the clipboard cannot be used: {error}");
            }
        }
    });
    sender
}

/// Connects on first use, and stays connected, since on X11 a program serves what it has copied.
fn connect(connection: &mut Option<Clipboard>) -> Result<&mut Clipboard, arboard::Error> {
    match connection {
        Some(clipboard) => Ok(clipboard),
        None => Ok(connection.insert(Clipboard::new()?)),
    }
}

fn handle(
    request: ClipboardRequest,
    mut clipboard: Result<&mut Clipboard, arboard::Error>,
    mailbox: &Mailbox,
) -> Result<(), arboard::Error> {
    match request {
        ClipboardRequest::Copy(text) => clipboard?.set_text(text),
        ClipboardRequest::CopyPicture(picture) => {
            let (width, height) = (picture.size().width as usize, picture.size().height as usize);
            clipboard?.set_image(ImageData { width, height, bytes: picture.into_rgba().into() })
        }
        ClipboardRequest::Paste(document) => {
            // The document waits for an answer, so it gets one even if there is no clipboard.
            let content = clipboard.as_deref_mut().map_or(ClipboardContent::Text(String::new()), read);
            mailbox.send(Event::Pasted(document, content));
            clipboard.map(drop)
        }
    }
}

/// Returns what the clipboard holds. Text comes before a picture, since office programs offer both.
fn read(clipboard: &mut Clipboard) -> ClipboardContent {
    let mut files = clipboard.get().file_list().unwrap_or_default();
    files.retain(|file| is_image_file(file));
    if !files.is_empty() {
        return ClipboardContent::ImageFiles(files);
    }
    let text = clipboard.get_text().unwrap_or_default();
    let image = text.is_empty().then(|| clipboard.get_image().ok()).flatten();
    let png = image
        .and_then(|image| media::encode_png(&image.bytes, [image.width as u32, image.height as u32]).ok());
    png.map_or(ClipboardContent::Text(text), ClipboardContent::Image)
}
