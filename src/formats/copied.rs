//! Pictures of copied items, for other programs to paste.

use super::export::{Export, Options};
use super::json;
use crate::jobs::Progress;
use crate::media;

/// The longest side of a picture for the clipboard, in pixels.
pub const MAX_COPIED_SIDE: f64 = 4096.0;

/// Returns an export of `items`. That is a JSON board, which stays whole whatever becomes of the board that it was copied from.
fn export_of(items: &str) -> Option<Export> {
    let scene = json::read(items.as_bytes()).ok()?.contents.into_board().scene().clone();
    Some(Export { scene, options: Options { scale: 2.0, ..Options::default() }, ..Export::default() })
}

pub fn png_of_copied(items: &str) -> Option<Vec<u8>> {
    let picture = export_of(items)?.picture(MAX_COPIED_SIDE, &Progress::default()).ok()?;
    let size = [picture.size().width as u32, picture.size().height as u32];
    media::encode_png(&picture.into_rgba(), size).ok()
}

pub fn svg_of_copied(items: &str) -> Option<Vec<u8>> {
    Export { options: Options::default(), ..export_of(items)? }
        .svg(&Progress::default())
        .ok()
        .map(String::into_bytes)
}
