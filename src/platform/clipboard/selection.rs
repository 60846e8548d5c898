//! The clipboard of X11 and Wayland. Its owner lists formats by name, and makes each when a program asks for it.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use encoding_rs::{UTF_8, WINDOWS_1252};

use super::backend::Backend;
pub use super::backend::BackendResult;
use crate::app::ClipboardContent;
use crate::document::is_image_file;
use crate::formats::copied::{png_of_copied, svg_of_copied};
use crate::formats::markup::Clipping;
use crate::media;
use crate::render::Raster;

/// The format of copied items, which is a JSON board.
const OWN_FORMAT: &str = "application/x-inkfield+json";
pub const FILES_FORMAT: &str = "text/uri-list";
const HTML_FORMAT: &str = "text/html";
const UTF_8_FORMATS: [&str; 3] = ["UTF8_STRING", "text/plain;charset=utf-8", "text/plain"];
const LATIN_FORMATS: [&str; 2] = ["STRING", "TEXT"];
const IMAGE_FORMATS: [&str; 5] = ["image/png", "image/jpeg", "image/webp", "image/gif", "image/bmp"];

type MakeBytes = Box<dyn FnOnce() -> Option<Vec<u8>> + Send>;

/// One format of what was copied.
pub struct Offer {
    /// The names that the format goes by.
    pub names: &'static [&'static str],
    bytes: LazyLock<Option<Vec<u8>>, MakeBytes>,
}

impl Offer {
    fn new(names: &'static [&'static str], make: impl FnOnce() -> Option<Vec<u8>> + Send + 'static) -> Self {
        Self { names, bytes: LazyLock::new(Box::new(make)) }
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }
}

pub trait Selection: Send {
    /// Takes the clipboard, and answers for it until something else is copied.
    fn offer(&mut self, offers: Vec<Offer>) -> BackendResult<()>;

    fn formats(&mut self) -> BackendResult<Vec<String>>;

    /// Returns the bytes in one format. It stops once they are more than any image may have.
    fn read(&mut self, format: &str) -> BackendResult<Vec<u8>>;

    fn hand_over(&mut self) {}
}

impl<S: Selection> Backend for S {
    /// Items are offered as themselves, as pictures and as text.
    fn copy(&mut self, clipping: Clipping) -> BackendResult<()> {
        let mut offers = Vec::new();
        if let Some(items) = clipping.items().map(Arc::<str>::from) {
            let offer = |names, make: fn(&str) -> Option<Vec<u8>>| {
                let items = items.clone();
                Offer::new(names, move || make(&items))
            };
            offers.push(offer(&[OWN_FORMAT], |items| Some(items.into())));
            offers.push(offer(&["image/png"], png_of_copied));
            offers.push(offer(&["image/svg+xml"], svg_of_copied));
        }
        let Clipping { text, html } = clipping;
        offers.push(Offer::new(&UTF_8_FORMATS, || Some(text.into())));
        offers.extend(html.map(|html| Offer::new(&[HTML_FORMAT], || Some(html.into()))));
        self.offer(offers)
    }

    fn copy_picture(&mut self, picture: Raster) -> BackendResult<()> {
        let size = [picture.size().width as u32, picture.size().height as u32];
        let pixels = picture.into_rgba();
        self.offer(vec![Offer::new(&["image/png"], move || media::encode_png(&pixels, size).ok())])
    }

    /// Asks only for formats that the owner lists, since some answer any request with whatever they have.
    fn paste(&mut self) -> BackendResult<ClipboardContent> {
        let listed = self.formats()?;
        let mut read = |wanted: &[&str]| {
            let format =
                wanted.iter().find_map(|name| listed.iter().find(|listed| listed.eq_ignore_ascii_case(name)));
            format
                .map(|format| self.read(format))
                .transpose()
                .map(|bytes| bytes.filter(|bytes| !bytes.is_empty()))
        };
        let utf_8 = |bytes: Vec<u8>| UTF_8.decode(&bytes).0.into_owned();

        let html = read(&[HTML_FORMAT])?.map(utf_8);
        // Where there is HTML, it holds the items too, and the text is their words.
        if html.is_none()
            && let Some(items) = read(&[OWN_FORMAT])?
        {
            return Ok(ClipboardContent::Text(Clipping::plain(utf_8(items))));
        }
        let mut files = files_in(&read(&[FILES_FORMAT])?.unwrap_or_default());
        files.retain(|file| is_image_file(file));
        if !files.is_empty() {
            return Ok(ClipboardContent::ImageFiles(files));
        }
        let text = match read(&UTF_8_FORMATS)? {
            Some(bytes) => Some(utf_8(bytes)),
            None => read(&LATIN_FORMATS)?.map(|bytes| WINDOWS_1252.decode(&bytes).0.into_owned()),
        };
        if let Some(text) = text {
            return Ok(ClipboardContent::Text(Clipping { text, html }));
        }
        Ok(match read(&IMAGE_FORMATS)? {
            Some(image) => ClipboardContent::Image(image),
            None => ClipboardContent::Text(html.map(Clipping::of_html).unwrap_or_default()),
        })
    }

    fn hand_over(&mut self) {
        Selection::hand_over(self);
    }
}

/// Returns the files that a `text/uri-list` names.
pub fn files_in(list: &[u8]) -> Vec<PathBuf> {
    let file = |line: &[u8]| {
        let address = line.trim_ascii().strip_prefix(b"file://")?;
        let path = &address[address.iter().position(|&byte| byte == b'/')?..];
        Some(OsString::from_vec(percent_encoding::percent_decode(path).collect()).into())
    };
    list.split(|&byte| byte == b'\n').filter_map(file).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Selection for Vec<(&'static str, &'static [u8])> {
        fn offer(&mut self, _: Vec<Offer>) -> BackendResult<()> {
            Err("it is only read".into())
        }

        fn formats(&mut self) -> BackendResult<Vec<String>> {
            Ok(self.iter().map(|(name, _)| name.to_string()).collect())
        }

        fn read(&mut self, format: &str) -> BackendResult<Vec<u8>> {
            Ok(self.iter().find(|(name, _)| *name == format).unwrap().1.into())
        }
    }

    #[test]
    fn files_come_before_text_and_text_before_a_picture() {
        let folder = tempfile::tempdir().unwrap();
        let image = folder.path().join("a b.png");
        std::fs::write(&image, media::encode_png(&[0; 4], [1, 1]).unwrap()).unwrap();
        let files = format!(
            "# one\r\nfile://localhost{}/a%20b.png\r\nfile:///missing.png\r\n",
            folder.path().display()
        )
        .leak()
        .as_bytes();
        let mut offered: Vec<(_, &[u8])> =
            vec![("image/png", b"png"), ("STRING", b"caf\xe9"), ("text/uri-list", files)];
        for expected in [
            ClipboardContent::ImageFiles(vec![image]),
            ClipboardContent::Text(Clipping::plain("café")),
            ClipboardContent::Image(b"png".into()),
            ClipboardContent::Text(Clipping::default()),
        ] {
            assert_eq!(offered.paste().unwrap(), expected);
            offered.pop();
        }
    }
}
