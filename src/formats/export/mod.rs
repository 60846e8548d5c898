//! Writes a board, or part of one, in any format. A file appears only once it is complete.

mod framing;
mod options;
mod pdf;
mod png;
pub(super) mod svg;
mod video;

use std::io::{BufWriter, Write};
use std::path::Path;

use super::{excalidraw, json, xournal};
use crate::disk::Replacement;
use crate::geometry::{Rect, View};
use crate::jobs::Progress;
use crate::model::Scene;
use crate::render::Raster;
use crate::store;
use crate::store::Snapshot;
use framing::PictureSource;

pub use super::error::ExportError;
pub use framing::MAX_SIDE;
pub use options::{Options, Output};
pub use video::FRAME_RATES;

/// A scene to export, with the settings for it.
#[derive(Clone, Debug, Default)]
pub struct Export {
    pub scene: Scene,
    /// The whole board with its history, from which a video shows how the scene was made.
    pub board: Option<Snapshot>,
    /// The part of the board to show, edge to edge. Without it, all of the scene shows, with a margin.
    pub crop: Option<Rect>,
    /// The view that an exported board opens at.
    pub view: Option<View>,
    pub options: Options,
}

impl Export {
    /// Writes the scene to `path`, without its history. Returns warnings about the result.
    pub fn write(
        &self,
        output: Output,
        path: &Path,
        overwrite: bool,
        progress: &Progress,
    ) -> Result<Vec<String>, ExportError> {
        // A cancellation stops a writer with an I/O error.
        self.write_file(output, path, overwrite, progress)
            .map_err(|error| if progress.is_cancelled() { ExportError::Cancelled } else { error })
    }

    /// Returns a picture of the scene with no side over `max_side` pixels.
    pub fn picture(&self, max_side: f64, progress: &Progress) -> Result<Raster, ExportError> {
        let source = self.source();
        png::render(source, source.framing(max_side, &mut Vec::new())?, progress)
    }

    /// Returns a picture of what `write` would make, or of a PDF's first page, and a caption for it.
    pub fn preview(
        &self,
        output: Output,
        max_side: f64,
        progress: &Progress,
    ) -> Result<(Raster, String), ExportError> {
        let mut source = self.source();
        let mut notes = Vec::new();
        if output == Output::Png {
            let size = source.framing(MAX_SIDE.into(), &mut notes)?.size;
            if notes.is_empty() {
                notes.push(format!("{} × {} pixels", size.x, size.y));
            }
        } else if output == Output::Pdf {
            let areas = pdf::page_areas(source, &mut notes)?;
            notes.insert(0, format!("{} page{}", areas.len(), if areas.len() == 1 { "" } else { "s" }));
            source.crop = areas.first().copied();
        }
        let picture = png::render(source, source.framing(max_side, &mut Vec::new())?, progress)?;
        Ok((picture, notes.join("; ")))
    }

    fn source(&self) -> PictureSource<'_> {
        PictureSource {
            scene: &self.scene,
            board: self.board.as_ref(),
            crop: self.crop,
            options: self.options,
        }
    }

    fn write_file(
        &self,
        output: Output,
        path: &Path,
        overwrite: bool,
        progress: &Progress,
    ) -> Result<Vec<String>, ExportError> {
        let mut notes = Vec::new();
        if output == Output::Inkfield {
            let board = Snapshot { scene: self.scene.clone(), ..Snapshot::default() };
            store::write_whole(path, &board, self.view, overwrite).map_err(ExportError::Store)?;
            return Ok(notes);
        }
        let replacement = Replacement::beside(path)?;
        let mut out = BufWriter::new(replacement.file());
        match output {
            Output::Json | Output::Inkfield => {
                json::write(&mut out, &self.scene.items(), Some(self.scene.layers()), self.view)?
            }
            Output::Excalidraw => notes = excalidraw::write(&mut out, &self.scene, progress)?,
            Output::Xournal => notes = xournal::write(&mut out, &self.scene, progress)?,
            Output::Png => png::write(&mut out, self.source(), &mut notes, progress)?,
            Output::Svg => svg::write(&mut out, self.source(), &mut notes, progress)?,
            Output::EditableSvg => {
                let mut json = Vec::new();
                json::write(&mut json, &self.scene.items(), Some(self.scene.layers()), None)?;
                svg::write_with_board(&mut out, &json, progress)?
            }
            Output::Pdf => pdf::write(&mut out, self.source(), &mut notes, progress)?,
            Output::Gif => video::write_gif(&mut out, self.source(), &mut notes, progress)?,
            Output::Mp4 => video::write_mp4(replacement.path(), self.source(), &mut notes, progress)?,
        }
        out.flush()?;
        drop(out);
        progress.checkpoint(1, 1)?;
        replacement.finish(overwrite)?;
        Ok(notes)
    }
}
