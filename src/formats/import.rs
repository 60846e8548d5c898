//! Tells a file's format by its content, and hands it to that format's reader.

use std::io::BufRead;
use std::path::Path;

use anyhow::{Result, anyhow, bail};

use super::excalidraw::{self, Payload};
use super::foreign_json::{self, Object};
use super::source::{Source, is_own_format, media_bytes, surviving_text};
use super::{has_extension, json, plain, rnote, xournal};
use crate::jobs::Progress;
use crate::store::{self, Contents};

/// The usual extensions of what `read` understands, for file dialogs.
pub const READABLE: [&str; 15] = [
    store::EXTENSION,
    "json",
    "excalidraw",
    "excalidrawlib",
    "xopp",
    "xoj",
    "rnote",
    "pdf",
    "png",
    "jpg",
    "jpeg",
    "webp",
    "gif",
    "bmp",
    "svg",
];

/// What a file held.
#[derive(Debug)]
pub struct Import {
    pub format: &'static str,
    pub contents: Contents,
    /// What could not be kept.
    pub warnings: Vec<String>,
}

/// Reads a board from any file that Inkfield understands.
pub fn read(path: &Path, progress: &Progress) -> Result<Import> {
    let import = read_by_content(path, progress);
    // To a reader that keeps what came before any damage, a cancellation looks like damage.
    progress.checkpoint(1, 1)?;
    import
}

/// What Inkfield or Excalidraw has copied. None for any other text.
pub fn read_clipboard(text: &str) -> Option<Import> {
    let json = Some(text.trim_start_matches('\u{feff}').trim_start()).filter(|text| text.starts_with('{'))?;
    read_json(json.as_bytes(), &Progress::default()).ok().filter(|import| import.format != rnote::FORMAT)
}

/// Whether the file is an image with no scene embedded in it.
pub fn is_plain_image(path: &Path) -> bool {
    let progress = Progress::default();
    let bytes = match Source::open(path, &progress) {
        Ok(Source::Bitmap) => media_bytes(path, &progress).ok(),
        Ok(Source::Svg(text)) => surviving_text(text).ok().map(String::into_bytes),
        _ => None,
    };
    bytes.is_some_and(|bytes| Payload::within(&bytes).is_none())
}

fn read_by_content(path: &Path, progress: &Progress) -> Result<Import> {
    if is_own_format(path)? {
        return Ok(Import {
            format: "inkfield",
            contents: store::read(path, progress)?,
            warnings: Vec::new(),
        });
    }
    match Source::open(path, progress)? {
        Source::Json(text) => read_json(text, progress),
        Source::Xml(text) => xournal::read(text, path, progress),
        Source::Svg(text) => read_image(surviving_text(text)?.as_bytes(), progress),
        Source::Bitmap => read_image(&media_bytes(path, progress)?, progress),
        Source::Pdf => plain::pdf(&media_bytes(path, progress)?),
        Source::Unknown if has_extension(path, store::EXTENSION) => bail!("it is not an Inkfield board"),
        Source::Unknown => {
            bail!("it is not an Inkfield, Excalidraw, Xournal++ or Rnote file, a PDF or an image")
        }
    }
}

fn read_json(mut text: impl BufRead, progress: &Progress) -> Result<Import> {
    // Inkfield's own JSON can be too large to hold, so it is streamed.
    if json::begins_a_board(text.fill_buf()?) {
        return json::read(text);
    }
    let text = surviving_text(text)?;
    let (document, cut) = match Object::parse(&text) {
        Ok(document) => {
            return read_document(&document, progress).unwrap_or_else(|| json::read(text.as_bytes()));
        }
        Err(error) if foreign_json::is_cut_short(&text, &error) => {
            (foreign_json::closed_early(&text), anyhow!("it is cut short, at line {}", error.line()))
        }
        Err(error) => bail!("its JSON is not valid: {error}"),
    };
    match Object::parse(&document).ok().and_then(|document| read_document(&document, progress)) {
        Some(Ok(mut import)) if !import.contents.items.is_empty() => {
            import.warnings.insert(0, format!("kept only what came before the damage: {cut}"));
            Ok(import)
        }
        _ => Err(cut),
    }
}

/// None if it is no other program's.
fn read_document(document: &Object, progress: &Progress) -> Option<Result<Import>> {
    if excalidraw::owns(document) {
        Some(excalidraw::read(document, progress))
    } else {
        rnote::Snapshot::within(document).map(|snapshot| snapshot.read(progress))
    }
}

/// The scene that an image was exported from if it holds one, and otherwise the image itself.
fn read_image(bytes: &[u8], progress: &Progress) -> Result<Import> {
    let Some(payload) = Payload::within(bytes) else { return plain::image(bytes) };
    payload.unpack().and_then(|scene| read_json(scene.as_bytes(), progress)).or_else(|cause| {
        let Ok(mut import) = plain::image(bytes) else {
            return Err(cause.context("the Excalidraw scene in it cannot be read"));
        };
        import.warnings.push(format!("kept only the picture, not the Excalidraw scene in it: {cause}"));
        Ok(import)
    })
}
