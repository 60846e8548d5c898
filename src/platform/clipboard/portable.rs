//! The clipboard of Windows and macOS, through `arboard`.

use arboard::{Clipboard, ImageData};

use super::backend::{Backend, BackendResult};
use crate::app::ClipboardContent;
use crate::document::is_image_file;
use crate::formats::markup::Clipping;
use crate::media;
use crate::render::Raster;

pub struct PortableClipboard;

impl Backend for PortableClipboard {
    fn copy(&mut self, Clipping { text, html }: Clipping) -> BackendResult<()> {
        let mut clipboard = Clipboard::new()?;
        Ok(match html {
            Some(html) => clipboard.set_html(html, Some(text)),
            None => clipboard.set_text(text),
        }?)
    }

    fn copy_picture(&mut self, picture: Raster) -> BackendResult<()> {
        let size = picture.size();
        let image = ImageData {
            width: size.width as usize,
            height: size.height as usize,
            bytes: picture.into_rgba().into(),
        };
        Ok(Clipboard::new()?.set_image(image)?)
    }

    fn paste(&mut self) -> BackendResult<ClipboardContent> {
        let mut clipboard = Clipboard::new()?;
        let mut files = clipboard.get().file_list().unwrap_or_default();
        files.retain(|file| is_image_file(file));
        if !files.is_empty() {
            return Ok(ClipboardContent::ImageFiles(files));
        }
        let text = clipboard.get_text().unwrap_or_default();
        if text.is_empty()
            && let Ok(image) = clipboard.get_image()
        {
            return Ok(ClipboardContent::Image(media::encode_png(
                &image.bytes,
                [image.width as u32, image.height as u32],
            )?));
        }
        Ok(ClipboardContent::Text(Clipping { text, html: clipboard.get().html().ok() }))
    }
}
