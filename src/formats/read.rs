//! Detects a file's format from its content, and calls that format's reader.

use std::io::{BufRead, Read};
use std::path::Path;

use rustc_hash::FxHashMap;

use super::content_warnings::content_warnings;
use super::foreign_json::{self, Object};
use super::source::{
    Source, check_text_size, is_own_format, read_available_text, read_media, read_whole_text,
};
use super::{
    Import, ReadError, canvas, conflict, drawio, embedded, excalidraw, has_extension, json, mermaid,
    obsidian, plain, rnote, tldraw, xournal,
};
use crate::jobs::Progress;
use crate::{media, store};

/// The usual extensions of the files that `read` understands, for file dialogs.
pub const READABLE: [&str; 22] = [
    store::EXTENSION,
    "json",
    "excalidraw",
    "excalidrawlib",
    "md",
    "tldr",
    "drawio",
    "xml",
    "canvas",
    "xopp",
    "xoj",
    "rnote",
    "mmd",
    "mermaid",
    "pdf",
    "png",
    "jpg",
    "jpeg",
    "webp",
    "gif",
    "bmp",
    "svg",
];

/// Reads a board from any file that Inkfield understands.
pub fn read(path: &Path, progress: &Progress) -> Result<Import, ReadError> {
    let import = read_by_content(path, progress).map(|mut import| {
        import.warnings.extend(content_warnings(&import.contents.items));
        import
    });
    // A reader may have taken a cancellation for damage, and kept what came before it.
    progress.checkpoint(1, 1).map_err(|_| ReadError::Cancelled)?;
    if let Err(ReadError::InvalidJson(_) | ReadError::InvalidXml(_) | ReadError::UnknownXml) = import
        && let Ok(Source::Json(text) | Source::Xml(text)) = Source::open(path, progress)
        && let Ok(text) = read_whole_text(path, text)
    {
        conflict::check(&text)?;
    }
    import
}

/// Reads a file that must be a PDF. The `password` is for one that has been refused because it needs that.
pub fn read_pdf(path: &Path, password: Option<&str>, progress: &Progress) -> Result<Import, ReadError> {
    if !matches!(Source::open(path, progress)?, Source::Pdf) {
        return Err(ReadError::NotPdf);
    }
    let bytes = read_media(path, progress)?;
    match password {
        Some(password) => plain::protected_pdf(bytes, password),
        None => plain::pdf(&bytes),
    }
}

pub fn read_shape_library(path: &Path, progress: &Progress) -> Result<excalidraw::Library, ReadError> {
    let Source::Json(text) = Source::open(path, progress)? else { return Err(ReadError::NotALibrary) };
    let text = read_whole_text(path, text)?;
    excalidraw::read_library(&Object::parse(&text).map_err(ReadError::InvalidJson)?, progress)
}

/// Returns the items that Inkfield or Excalidraw has copied, or `None` for any other text.
pub fn read_clipboard(text: &str) -> Option<Import> {
    let json = Some(text.trim_start_matches('\u{feff}').trim_start()).filter(|text| text.starts_with('{'))?;
    read_json(json.as_bytes(), None, &Progress::default())
        .ok()
        .filter(|import| [json::FORMAT, excalidraw::FORMAT].contains(&import.format))
}

/// Reads what tldraw or draw.io has copied. Returns `None` for anything else.
pub fn read_foreign_clipboard(text: &str, html: Option<&str>) -> Option<Result<Import, ReadError>> {
    tldraw::read_clipboard(html.unwrap_or(text)).or_else(|| drawio::read_clipboard(text))
}

/// Returns whether the file is an image with no scene embedded in it.
pub fn is_plain_image(path: &Path) -> bool {
    let progress = Progress::default();
    let bytes = match Source::open(path, &progress) {
        Ok(Source::Bitmap) => read_media(path, &progress).ok(),
        Ok(Source::Svg(text)) => {
            let has_no_board = |svg: &String| matches!(embedded::find(svg), Ok(None));
            read_whole_text(path, text).ok().filter(has_no_board).map(String::into_bytes)
        }
        _ => None,
    };
    bytes.is_some_and(|bytes| {
        excalidraw::Payload::find(&bytes).is_none() && drawio::Payload::find(&bytes).is_none()
    })
}

fn read_by_content(path: &Path, progress: &Progress) -> Result<Import, ReadError> {
    if is_own_format(path)? {
        return Ok(Import {
            format: "inkfield",
            contents: store::read(path, progress).map_err(ReadError::Store)?,
            warnings: Vec::new(),
        });
    }
    match Source::open(path, progress)? {
        Source::Json(text) => read_json(text, Some(path), progress),
        Source::Xml(mut text) => {
            if drawio::is_diagram(text.fill_buf()?) {
                drawio::read(&read_whole_text(path, text)?, progress)
            } else {
                xournal::read(text, path, progress)
            }
        }
        Source::Svg(text) => read_svg(&read_whole_text(path, text)?, progress),
        Source::Bitmap => read_image(&read_media(path, progress)?, progress),
        Source::Pdf => plain::pdf(&read_media(path, progress)?),
        Source::Other(_) | Source::Unknown if has_extension(path, store::EXTENSION) => {
            Err(ReadError::NotABoard)
        }
        Source::Other(mut text) => {
            if obsidian::is_note(&String::from_utf8_lossy(text.fill_buf()?)) {
                return obsidian::read(&read_whole_text(path, text)?, path, progress);
            }
            // A character past the limit is enough to refuse it.
            let text = read_available_text(text.take(mermaid::MAX_BYTES as u64 + 8)).unwrap_or_default();
            let is_named = mermaid::EXTENSIONS.iter().any(|extension| has_extension(path, extension));
            if is_named || mermaid::is_diagram(&text) {
                Ok(mermaid::read(&text)?)
            } else {
                Err(ReadError::UnknownFormat)
            }
        }
        Source::Unknown => Err(ReadError::UnknownFormat),
    }
}

/// Reads a board from Inkfield's or another program's JSON. `path` is that of the file, if the text is all of one.
fn read_json(mut text: impl BufRead, path: Option<&Path>, progress: &Progress) -> Result<Import, ReadError> {
    // Inkfield's own JSON can be too large to hold, so it is streamed.
    if json::starts_like_board(text.fill_buf()?) {
        return json::read(text);
    }
    path.map_or(Ok(()), check_text_size)?;
    let text = read_available_text(text)?;
    let (repaired, truncation) = match Object::parse(&text) {
        Ok(document) => {
            return read_document(&document, path, progress).unwrap_or_else(|| json::read(text.as_bytes()));
        }
        Err(error) if foreign_json::is_truncated(&text, &error) => {
            (foreign_json::close_truncated(&text), ReadError::TruncatedJson { line: error.line() })
        }
        Err(error) => return Err(ReadError::InvalidJson(error)),
    };
    match Object::parse(&repaired).ok().and_then(|document| read_document(&document, path, progress)) {
        Some(Ok(mut import)) if !import.contents.items.is_empty() => {
            import.warnings.insert(0, format!("kept only what came before the damage: {truncation}"));
            Ok(import)
        }
        _ => Err(truncation),
    }
}

/// Reads another program's document. Returns `None` if it is not one.
fn read_document(
    document: &Object,
    path: Option<&Path>,
    progress: &Progress,
) -> Option<Result<Import, ReadError>> {
    if excalidraw::is_excalidraw(document) {
        Some(excalidraw::read(document, FxHashMap::default(), progress))
    } else if let Some(records) = tldraw::records_of(document) {
        Some(tldraw::read(&records, progress))
    } else if let Some(path) =
        path.filter(|path| canvas::is_canvas(document) || has_extension(path, "canvas"))
    {
        Some(canvas::read(document, path, progress))
    } else {
        rnote::Snapshot::find(document).map(|snapshot| snapshot.read(progress))
    }
}

fn read_svg(svg: &str, progress: &Progress) -> Result<Import, ReadError> {
    conflict::check(svg)?;
    let Some(board) = embedded::find(svg)? else {
        // The text has been decoded, so a declaration of another encoding no longer holds.
        let is_utf8 = media::declared_encoding(svg.as_bytes()) == encoding_rs::UTF_8;
        let svg = svg.split_once("?>").filter(|_| !is_utf8).map_or(svg, |(_, rest)| rest);
        return read_image(svg.as_bytes(), progress);
    };
    let import = json::read(board.as_bytes()).map_err(|cause| ReadError::EmbeddedBoard(Box::new(cause)))?;
    Ok(Import { format: "inkfield-svg", ..import })
}

/// Returns the scene that is embedded in an image if there is one, and otherwise the image itself.
fn read_image(bytes: &[u8], progress: &Progress) -> Result<Import, ReadError> {
    let (name, drawing) = if let Some(payload) = excalidraw::Payload::find(bytes) {
        ("Excalidraw scene", payload.unpack().and_then(|scene| read_json(scene.as_bytes(), None, progress)))
    } else if let Some(payload) = drawio::Payload::find(bytes) {
        ("draw.io diagram", payload.unpack().and_then(|xml| drawio::read(&xml, progress)))
    } else {
        return plain::image(bytes);
    };
    drawing.or_else(|cause| {
        let Ok(mut import) = plain::image(bytes) else {
            return Err(ReadError::EmbeddedScene(Box::new(cause)));
        };
        import.warnings.push(format!("kept only the picture, not the {name} in it: {cause}"));
        Ok(import)
    })
}
