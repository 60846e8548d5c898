//! Boards in and out of files of every kind, a file here for each. Opens no window.

pub mod json;
pub mod png;
mod source;
mod warnings;
mod xournal;

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Result, bail};

use crate::board::{Scene, Snapshot};
use crate::disk::Replacement;
use crate::geometry::View;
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    Inkfield,
    Json,
}

impl Output {
    /// The format that a file's extension names.
    pub fn named_by(path: &Path) -> Option<Self> {
        let known = [(store::EXTENSION, Self::Inkfield), ("json", Self::Json)];
        known.into_iter().find(|(extension, _)| has_extension(path, extension)).map(|(_, output)| output)
    }

    /// Writes what is on the board, and nothing of its history.
    pub fn write(self, path: &Path, scene: Scene, view: Option<View>, overwrite: bool) -> Result<()> {
        match self {
            Self::Inkfield => {
                store::write_whole(path, &Snapshot { scene, ..Snapshot::default() }, view, overwrite)
            }
            Self::Json => {
                let replacement = Replacement::beside(path)?;
                let mut out = BufWriter::new(replacement.file());
                json::write(&mut out, &scene.items(), Some(scene.layers()), view)?;
                out.flush()?;
                drop(out);
                Ok(replacement.finish(overwrite)?)
            }
        }
    }
}
