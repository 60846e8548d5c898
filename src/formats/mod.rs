//! Boards in and out of files of every kind, a file here for each. Opens no window.

pub mod excalidraw;
mod foreign_json;
mod import;
pub mod json;
mod outgoing;
mod pile;
mod plain;
pub mod png;
mod rnote;
mod source;
#[cfg(test)]
mod tests;
mod vocabulary;
mod warnings;
pub mod xournal;

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;

use crate::board::{Scene, Snapshot};
use crate::disk::Replacement;
use crate::geometry::View;
use crate::signal::Progress;
use crate::store;

pub use import::{Import, READABLE, is_plain_image, read, read_clipboard};
pub use source::is_own_format;

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    Inkfield,
    Json,
    Excalidraw,
    Xournal,
}

impl Output {
    /// The format that a file's extension names.
    pub fn named_by(path: &Path) -> Option<Self> {
        let known = [
            (store::EXTENSION, Self::Inkfield),
            ("json", Self::Json),
            ("excalidraw", Self::Excalidraw),
            ("xopp", Self::Xournal),
        ];
        known.into_iter().find(|(extension, _)| has_extension(path, extension)).map(|(_, output)| output)
    }

    /// Writes what is on the board, and nothing of its history.
    pub fn write(self, path: &Path, scene: Scene, view: Option<View>, overwrite: bool) -> Result<()> {
        match self {
            Self::Inkfield => {
                store::write_whole(path, &Snapshot { scene, ..Snapshot::default() }, view, overwrite)
            }
            _ => {
                let replacement = Replacement::beside(path)?;
                let mut out = BufWriter::new(replacement.file());
                let losses = match self {
                    Self::Excalidraw => excalidraw::write(&mut out, &scene, &Progress::default())?,
                    Self::Xournal => xournal::write(&mut out, &scene, &Progress::default())?,
                    _ => json::write(&mut out, &scene.items(), Some(scene.layers()), view)
                        .map(|()| Vec::new())?,
                };
                losses.iter().for_each(|loss| log::warn!("the export {loss}"));
                out.flush()?;
                drop(out);
                Ok(replacement.finish(overwrite)?)
            }
        }
    }
}
