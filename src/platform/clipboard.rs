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
    #[cfg(target_os = "linux")]
    match read_listed_formats(clipboard) {
        Ok(Some(content)) => return content,
        Ok(None) => {}
        Err(error) => return ClipboardContent::Unreadable(error.to_string()),
    }
    let content = read_files(clipboard).or_else(|| read_text(clipboard)).or_else(|| read_pixels(clipboard));
    content.unwrap_or(ClipboardContent::Text(String::new()))
}

/// Asks only for formats that the owner lists, since some answer any request with whatever they have.
#[cfg(target_os = "linux")]
fn read_listed_formats(clipboard: &mut Clipboard) -> Result<Option<ClipboardContent>, super::x11::X11Error> {
    const TEXT_FORMATS: [&str; 5] =
        ["UTF8_STRING", "STRING", "TEXT", "text/plain", "text/plain;charset=utf-8"];
    const IMAGE_FORMATS: [&str; 5] = ["image/png", "image/jpeg", "image/webp", "image/gif", "image/bmp"];

    let reader = super::x11::ClipboardReader::connect()?;
    let Some(formats) = reader.formats()? else { return Ok(None) };
    let is_listed = |format: &str| formats.iter().any(|listed| listed.eq_ignore_ascii_case(format));
    let files = is_listed("text/uri-list").then(|| read_files(clipboard)).flatten();
    if let Some(content) =
        files.or_else(|| TEXT_FORMATS.into_iter().any(is_listed).then(|| read_text(clipboard))?)
    {
        return Ok(Some(content));
    }
    Ok(Some(match IMAGE_FORMATS.into_iter().find(|format| is_listed(format)) {
        Some(format) => ClipboardContent::Image(reader.read(format)?),
        None => ClipboardContent::Text(String::new()),
    }))
}

fn read_files(clipboard: &mut Clipboard) -> Option<ClipboardContent> {
    let mut files = clipboard.get().file_list().ok()?;
    files.retain(|file| is_image_file(file));
    (!files.is_empty()).then_some(ClipboardContent::ImageFiles(files))
}

fn read_text(clipboard: &mut Clipboard) -> Option<ClipboardContent> {
    clipboard.get_text().ok().filter(|text| !text.is_empty()).map(ClipboardContent::Text)
}

fn read_pixels(clipboard: &mut Clipboard) -> Option<ClipboardContent> {
    let image = clipboard.get_image().ok()?;
    media::encode_png(&image.bytes, [image.width as u32, image.height as u32])
        .ok()
        .map(ClipboardContent::Image)
}
