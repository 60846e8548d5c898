//! The system's clipboard, on a thread of its own, since its owner may be slow to answer.

use std::sync::mpsc::{self, Sender};

use arboard::{Clipboard, ImageData};

use super::events::Mailbox;
use crate::app::{ClipboardContent, Event};
use crate::document::{DocumentId, is_image_file};
use crate::formats::markup::Clipping;
use crate::media;
use crate::render::Raster;

/// The format of copied items, which is a JSON board.
#[cfg(target_os = "linux")]
const OWN_FORMAT: &str = "application/x-inkfield+json";

pub enum ClipboardRequest {
    Copy(Clipping),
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
        #[cfg(target_os = "linux")]
        ClipboardRequest::Copy(clipping) if offer_items(&clipping) => Ok(()),
        ClipboardRequest::Copy(Clipping { text, html: Some(html) }) => clipboard?.set_html(html, Some(text)),
        ClipboardRequest::Copy(Clipping { text, html: None }) => clipboard?.set_text(text),
        ClipboardRequest::CopyPicture(picture) => {
            let (width, height) = (picture.size().width as usize, picture.size().height as usize);
            clipboard?.set_image(ImageData { width, height, bytes: picture.into_rgba().into() })
        }
        ClipboardRequest::Paste(document) => {
            // The document waits for an answer, so it gets one even if there is no clipboard.
            let content = clipboard.as_deref_mut().map_or(ClipboardContent::Text(Clipping::default()), read);
            mailbox.send(Event::Pasted(document, content));
            clipboard.map(drop)
        }
    }
}

/// Offers copied items as themselves, as pictures and as text. Returns false if it has not.
#[cfg(target_os = "linux")]
fn offer_items(clipping: &Clipping) -> bool {
    use std::sync::Arc;

    use super::x11::{Offer, offer_on_clipboard};
    use crate::formats::copied::{png_of_copied, svg_of_copied};

    let Some(items) = clipping.items().map(Arc::<str>::from) else { return false };
    let offer = |names, source: Arc<str>, make: fn(&str) -> Option<Vec<u8>>| -> Offer {
        (names, Box::new(move || make(&source)))
    };
    let as_is = |text: &str| Some(text.into());
    let mut offers = vec![
        offer(&[OWN_FORMAT], items.clone(), as_is),
        offer(&["image/png"], items.clone(), png_of_copied),
        offer(&["image/svg+xml"], items, svg_of_copied),
        offer(
            &["UTF8_STRING", "text/plain;charset=utf-8", "text/plain"],
            clipping.text.as_str().into(),
            as_is,
        ),
    ];
    offers.extend(clipping.html.as_deref().map(|html| offer(&["text/html"], html.into(), as_is)));
    offer_on_clipboard(offers).inspect_err(|error| log::warn!("only text can be copied: {error}")).is_ok()
}

/// Returns what the clipboard holds. Text comes before a picture, since office programs offer both.
fn read(clipboard: &mut Clipboard) -> ClipboardContent {
    #[cfg(target_os = "linux")]
    match read_listed_formats(clipboard) {
        Ok(Some(content)) => return content,
        Ok(None) => {}
        Err(error) => return ClipboardContent::Unreadable(error.to_string()),
    }
    let content =
        read_files(clipboard).or_else(|| read_text(clipboard, true)).or_else(|| read_pixels(clipboard));
    content.unwrap_or(ClipboardContent::Text(Clipping::default()))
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
    // Where there is HTML, it holds the items too, and the text is their words.
    if is_listed(OWN_FORMAT) && !is_listed("text/html") {
        return Ok(Some(ClipboardContent::Text(Clipping::plain(String::from_utf8_lossy(
            &reader.read(OWN_FORMAT)?,
        )))));
    }
    let files = is_listed("text/uri-list").then(|| read_files(clipboard)).flatten();
    if let Some(content) = files.or_else(|| {
        TEXT_FORMATS.into_iter().any(is_listed).then(|| read_text(clipboard, is_listed("text/html")))?
    }) {
        return Ok(Some(content));
    }
    Ok(Some(match IMAGE_FORMATS.into_iter().find(|format| is_listed(format)) {
        Some(format) => ClipboardContent::Image(reader.read(format)?),
        None => {
            let html = is_listed("text/html").then(|| clipboard.get().html().ok()).flatten();
            ClipboardContent::Text(html.map(Clipping::of_html).unwrap_or_default())
        }
    }))
}

fn read_files(clipboard: &mut Clipboard) -> Option<ClipboardContent> {
    let mut files = clipboard.get().file_list().ok()?;
    files.retain(|file| is_image_file(file));
    (!files.is_empty()).then_some(ClipboardContent::ImageFiles(files))
}

fn read_text(clipboard: &mut Clipboard, may_have_html: bool) -> Option<ClipboardContent> {
    let text = clipboard.get_text().ok().filter(|text| !text.is_empty())?;
    let html = may_have_html.then(|| clipboard.get().html().ok()).flatten();
    Some(ClipboardContent::Text(Clipping { text, html }))
}

fn read_pixels(clipboard: &mut Clipboard) -> Option<ClipboardContent> {
    let image = clipboard.get_image().ok()?;
    media::encode_png(&image.bytes, [image.width as u32, image.height as u32])
        .ok()
        .map(ClipboardContent::Image)
}
