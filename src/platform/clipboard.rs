//! The system's clipboard, on a thread of its own, since its owner may be slow to answer.

use std::sync::mpsc::{self, Sender};

use arboard::{Clipboard, ImageData};

use super::events::Mailbox;
use crate::app::Event;
use crate::formats;
use crate::media;
use crate::render::Raster;

pub enum Errand {
    Copy(String),
    CopyPicture(Raster),
    Paste,
}

pub fn start(mailbox: Mailbox) -> Sender<Errand> {
    let (errands, queue) = mpsc::channel();
    std::thread::spawn(move || {
        let mut system = None;
        for errand in queue {
            if let Err(error) = run(errand, &mut system, &mailbox) {
                log::warn!("the clipboard cannot be used: {error}");
            }
        }
    });
    errands
}

/// Connects on first use, and stays connected, since on X11 the copier serves what it copied.
fn run(errand: Errand, system: &mut Option<Clipboard>, mailbox: &Mailbox) -> Result<(), arboard::Error> {
    let clipboard = match system {
        Some(clipboard) => clipboard,
        None => system.insert(Clipboard::new()?),
    };
    match errand {
        Errand::Copy(text) => clipboard.set_text(text),
        Errand::CopyPicture(picture) => {
            let (width, height) = (picture.size().width as usize, picture.size().height as usize);
            clipboard.set_image(ImageData { width, height, bytes: picture.into_rgba().into() })
        }
        Errand::Paste => {
            pasted(clipboard).into_iter().for_each(|event| mailbox.send(event));
            Ok(())
        }
    }
}

/// Copied files count as dropped. Text comes before a picture, since office programs offer both.
fn pasted(clipboard: &mut Clipboard) -> Vec<Event> {
    let mut files = clipboard.get().file_list().unwrap_or_default();
    files.retain(|file| formats::is_plain_image(file));
    if !files.is_empty() {
        return files.into_iter().map(Event::Dropped).collect();
    }
    let text = clipboard.get_text().unwrap_or_default();
    let image = text.is_empty().then(|| clipboard.get_image().ok()).flatten();
    let png = image
        .and_then(|image| media::encode_png(&image.bytes, [image.width as u32, image.height as u32]).ok());
    vec![png.map_or(Event::Pasted(text), Event::PastedImage)]
}
