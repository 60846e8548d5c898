//! Boards in and out of files of every kind, a file here for each. Opens no window.

pub mod export;
pub mod json;
mod source;
mod warnings;
mod xournal;

use std::path::Path;

use anyhow::{Result, bail};

use crate::signal::Progress;
use crate::store::{self, Contents};
use source::Source;

pub use source::is_own_format;

/// The usual extensions of what `read` understands, for file dialogs.
pub const READABLE: [&str; 4] = [store::EXTENSION, "json", "xopp", "xoj"];

/// What a file held.
#[derive(Debug)]
pub struct Import {
    pub format: &'static str,
    pub contents: Contents,
    /// What could not be kept.
    pub warnings: Vec<String>,
}

/// Reads a board from any file that Inkfield understands, telling the format by its content.
pub fn read(path: &Path, progress: &Progress) -> Result<Import> {
    if is_own_format(path)? {
        return Ok(Import {
            format: "inkfield",
            contents: store::read(path, progress)?,
            warnings: Vec::new(),
        });
    }
    match Source::open(path, progress)? {
        Source::Json(text) => json::read(text),
        Source::Xml(text) => xournal::read(text),
        Source::Unknown if has_extension(path, store::EXTENSION) => bail!("it is not an Inkfield board"),
        Source::Unknown => bail!("it is not an Inkfield board, Inkfield's JSON or a Xournal++ file"),
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn is_plain_image(path: &Path) -> bool {
    crate::media::EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}
