//! Writing a board, or part of one, in any format. A file appears only once it is whole.

mod framing;
mod pdf;
mod png;
mod svg;
mod video;

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;

use super::{excalidraw, has_extension, json, xournal};
use crate::disk::Replacement;
use crate::geometry::{Rect, View};
use crate::jobs::Progress;
use crate::model::{Scene, Snapshot};
use crate::store;

pub use framing::LONGEST_SIDE;
pub use video::FRAME_RATES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    Inkfield,
    Json,
    Png,
    Svg,
    Pdf,
    Gif,
    Mp4,
    Excalidraw,
    Xournal,
}

impl Output {
    pub const ALL: [(Self, &str); 9] = [
        (Self::Png, "png"),
        (Self::Svg, "svg"),
        (Self::Pdf, "pdf"),
        (Self::Gif, "gif"),
        (Self::Mp4, "mp4"),
        (Self::Excalidraw, "excalidraw"),
        (Self::Xournal, "xopp"),
        (Self::Json, "json"),
        (Self::Inkfield, store::EXTENSION),
    ];

    /// The format that a file's extension names.
    pub fn named_by(path: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|(_, extension)| has_extension(path, extension)).map(|(output, _)| output)
    }

    pub fn extension(self) -> &'static str {
        Self::ALL.into_iter().find(|(output, _)| *output == self).map_or("", |(_, extension)| extension)
    }

    pub fn is_video(self) -> bool {
        matches!(self, Self::Gif | Self::Mp4)
    }
}

/// Each format uses those that mean something to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// Pixels to a board unit, unless there is a `width`.
    pub scale: f64,
    pub width: Option<u32>,
    pub transparent: bool,
    /// A PDF has one page for everything, even if there are frames or pages.
    pub one_page: bool,
    pub speed: f64,
    pub fps: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { scale: 1.0, width: None, transparent: false, one_page: false, speed: 1.0, fps: 25 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Export {
    pub scene: Scene,
    /// The part of the board to show, edge to edge. Without it, all of the scene shows, with a margin.
    pub crop: Option<Rect>,
    /// Where a board opens.
    pub view: Option<View>,
    pub options: Options,
}

impl Export {
    /// Writes nothing of the board's history. Answers what the user should know of the result.
    pub fn write(
        &self,
        output: Output,
        path: &Path,
        overwrite: bool,
        progress: &Progress,
    ) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        if output == Output::Inkfield {
            let board = Snapshot { scene: self.scene.clone(), ..Snapshot::default() };
            return Ok(store::write_whole(path, &board, self.view, overwrite).map(|()| notes)?);
        }
        let replacement = Replacement::beside(path)?;
        let mut out = BufWriter::new(replacement.file());
        match output {
            Output::Json | Output::Inkfield => {
                json::write(&mut out, &self.scene.items(), Some(self.scene.layers()), self.view)?
            }
            Output::Excalidraw => notes = excalidraw::write(&mut out, &self.scene, progress)?,
            Output::Xournal => notes = xournal::write(&mut out, &self.scene, progress)?,
            Output::Png => self.write_png(&mut out, &mut notes, progress)?,
            Output::Svg => self.write_svg(&mut out, &mut notes, progress)?,
            Output::Pdf => self.write_pdf(&mut out, &mut notes, progress)?,
            Output::Gif => self.write_gif(&mut out, &mut notes, progress)?,
            Output::Mp4 => self.write_mp4(replacement.path(), &mut notes, progress)?,
        }
        out.flush()?;
        drop(out);
        progress.checkpoint(1, 1)?;
        replacement.finish(overwrite)?;
        Ok(notes)
    }
}
