//! Writes a board, or part of one, in any format. A file appears only once it is complete.

mod captions;
mod ffmpeg;
mod framing;
mod html;
mod options;
mod page_ranges;
mod pagination;
mod pdf;
mod png;
mod print;
pub(super) mod svg;
mod timed;
mod video;
pub mod web;

use std::borrow::Cow;
use std::io::{BufWriter, Write};
use std::path::Path;

use super::source::check_text_length;
use super::{excalidraw, json, markup, xournal};
use crate::disk::{Replacement, stem_of};
use crate::geometry::{Rect, View};
use crate::jobs::Progress;
use crate::lesson::LessonFrames;
use crate::model::{Item, Scene};
use crate::recognition::handwriting::{HandwritingReader, InkLine, Word};
use crate::recording::{Caption, Recording, clock_time};
use crate::render::{Appearance, Raster};
use crate::store::{self, Snapshot};
use ffmpeg::Container;
use framing::PictureSource;
use pagination::Pagination;
use timed::TimedSource;

pub use super::error::ExportError;
pub use framing::MAX_SIDE;
pub use options::{Margins, Options, Output};
pub use page_ranges::{PageRangeError, PageRanges};
pub use print::{PrintLayout, PrinterPaper};
pub use timed::FRAME_RATES;

/// A scene to export, with the settings for it.
#[derive(Clone, Debug, Default)]
pub struct Export {
    pub scene: Scene,
    /// The whole board with its history, from which a video shows how the scene was made.
    pub board: Option<Snapshot>,
    /// The recording of `board` that a video, a web page or captions hold. Without one, they hold a silent replay.
    pub recording: Option<Recording>,
    /// The part of the board to show, edge to edge. Without it, all of the scene shows, with a margin.
    pub crop: Option<Rect>,
    /// The pages or slides to export. Without it, all of them are.
    pub pages: Option<PageRanges>,
    /// The view that an exported board opens at.
    pub view: Option<View>,
    pub options: Options,
    /// Whether a warning is an error, which leaves the file unwritten.
    pub is_strict: bool,
    /// What reads the handwriting for a PDF that is to be searchable.
    pub handwriting: Option<HandwritingReader>,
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
        let mut notes = Vec::new();
        let export = self.narrowed(output, &mut notes)?;
        // A cancellation stops a writer with an I/O error.
        let written = export.write_file(output, path, overwrite, notes, progress);
        written.map_err(|error| if progress.is_cancelled() { ExportError::Cancelled } else { error })
    }

    /// Returns an export of just a frame and what is in it, edge to edge.
    pub fn of_frame(self, frame: &Item) -> Self {
        let area = Rect::enclosing(frame.geometry().outline());
        let scene =
            Scene::new(self.scene.intersecting(area).into_iter().cloned(), self.scene.layers().clone());
        Self { scene, crop: Some(area), ..self }
    }

    /// Writes the PDF to print, and returns warnings about it. With no `paper`, it has the board's own pages.
    pub fn print(
        &self,
        out: &mut impl Write,
        paper: Option<(PrintLayout, PrinterPaper)>,
        chosen: Option<&PageRanges>,
    ) -> Result<Vec<String>, ExportError> {
        let mut notes = Vec::from_iter(self.hidden_warning(Output::Pdf));
        let source = self.source();
        let (pages, zoom) = match paper {
            Some((layout, paper)) => {
                let (sheets, zoom) = print::sheets(source, layout, paper)?;
                (print::only(sheets, chosen)?, zoom)
            }
            None => (pdf::pages(source, chosen, &mut notes)?, 1.0),
        };
        pdf::write_pages(out, source, &pages, zoom, &mut notes, &Progress::default())?;
        // Links mean nothing on paper.
        notes.retain(|note| !note.starts_with("left out a link"));
        Ok(notes)
    }

    /// Returns how many sheets of `paper` the scene takes at its own size.
    pub fn count_tiles(&self, paper: PrinterPaper) -> Result<usize, ExportError> {
        Ok(print::sheets(self.source(), PrintLayout::Tile, paper)?.0.len())
    }

    /// Returns a picture of the scene with no side over `max_side` pixels.
    pub fn picture(&self, max_side: f64, progress: &Progress) -> Result<Raster, ExportError> {
        let source = self.source();
        png::render(source, source.framing(max_side, &mut Vec::new())?, progress)
    }

    pub fn svg(&self, progress: &Progress) -> Result<String, ExportError> {
        let mut bytes = Vec::new();
        svg::write(&mut bytes, self.source(), &mut Vec::new(), progress)?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    /// Returns a picture of what `write` would make, or of a PDF's first page, and a caption for it.
    pub fn preview(
        &self,
        output: Output,
        max_side: f64,
        progress: &Progress,
    ) -> Result<(Raster, String), ExportError> {
        if self.recording.is_some() {
            return self.preview_recording(output, max_side);
        }
        let mut notes = Vec::new();
        let export = self.narrowed(output, &mut notes)?;
        let mut source = export.source();
        let first_page;
        if output == Output::Png {
            let size = source.framing(MAX_SIDE.into(), &mut notes)?.size;
            notes.insert(0, format!("{} × {} pixels", size.x, size.y));
        } else if output == Output::Pdf {
            let pages = pdf::pages(source, export.pages.as_ref(), &mut notes)?;
            notes.insert(0, format!("{} page{}", pages.len(), if pages.len() == 1 { "" } else { "s" }));
            first_page = Scene::part_of(source.scene, pages[0].items.iter().copied().cloned());
            source = PictureSource { scene: &first_page, crop: Some(pages[0].area), ..source };
        }
        let picture = png::render(source, source.framing(max_side, &mut Vec::new())?, progress)?;
        Ok((picture, notes.join("; ")))
    }

    /// Returns an export whose scene has only the chosen pages, and what is on and beside them. A PDF with
    /// a page for each needs no such step.
    fn narrowed(&self, output: Output, notes: &mut Vec<String>) -> Result<Cow<'_, Self>, ExportError> {
        if self.recording.is_some() {
            return Ok(Cow::Borrowed(self));
        }
        notes.extend(self.recordings_warning(output));
        notes.extend(self.hidden_warning(output));
        if self.pages.is_none() || (output == Output::Pdf && !self.options.one_page) {
            return Ok(Cow::Borrowed(self));
        }
        let pagination = Pagination::of(&self.scene, self.options.margins, self.pages.as_ref())?;
        notes.extend(pagination.left_out_warning());
        if output.is_picture() {
            notes.extend(pagination.cut_warning());
        }
        let items =
            self.scene.in_paint_order(pagination.pages.iter().flat_map(|page| page.items.iter().copied()));
        Ok(Cow::Owned(Self {
            scene: Scene::new(items.into_iter().cloned(), self.scene.layers().clone()),
            crop: Some(pagination.pages.iter().map(|page| page.area).collect()),
            pages: None,
            ..self.clone()
        }))
    }

    /// Returns a warning if `output` leaves out hidden items. The writers of other programs' formats have a
    /// warning of their own, and Inkfield's formats keep those items.
    fn hidden_warning(&self, output: Output) -> Option<String> {
        let has_hidden_layer = self.scene.layers().all().iter().any(|layer| layer.hidden);
        if !has_hidden_layer || !(output.is_picture() || output == Output::Markdown) {
            return None;
        }
        let items = self.scene.intersecting(Rect::EVERYTHING);
        match items.into_iter().filter(|item| !self.scene.is_visible(item)).count() {
            0 => None,
            1 => Some("1 item on a hidden layer is left out".into()),
            count => Some(format!("{count} items on hidden layers are left out")),
        }
    }

    /// Returns a warning if `output` is a copy of the board, which lacks the history that recordings need.
    fn recordings_warning(&self, output: Output) -> Option<String> {
        let has_recordings = self.board.as_ref().is_some_and(|board| !board.recordings.is_empty());
        let is_board = matches!(output, Output::Inkfield | Output::Json | Output::EditableSvg);
        (has_recordings && is_board).then(|| "the recordings are left out, as the history is".into())
    }

    fn check_strictness(&self, notes: &[String]) -> Result<(), ExportError> {
        if self.is_strict && !notes.is_empty() { Err(ExportError::Warnings(notes.into())) } else { Ok(()) }
    }

    fn source(&self) -> PictureSource<'_> {
        PictureSource {
            scene: &self.scene,
            board: self.board.as_ref(),
            crop: self.crop,
            options: self.options,
            words: &[],
        }
    }

    /// Returns the handwritten words, if the options ask for them. If they cannot be read, it adds a warning.
    fn words(&self, notes: &mut Vec<String>, progress: &Progress) -> Vec<Word> {
        let Some(reader) = self.handwriting.as_ref().filter(|_| self.options.searchable) else {
            return Vec::new();
        };
        let mut lines = reader.read(&self.scene, progress).unwrap_or_else(|cause| {
            notes.push(format!("the handwriting is not searchable, since {cause}"));
            Vec::new()
        });
        lines.sort_by(|a, b| a.bounds().min.y.total_cmp(&b.bounds().min.y));
        lines.iter().flat_map(InkLine::words).collect()
    }

    fn timed(&self, output: Output, notes: &mut Vec<String>) -> Result<TimedSource, ExportError> {
        TimedSource::new(self.source(), self.recording.as_ref(), output, notes)
    }

    fn captions(&self) -> Result<Vec<Caption>, ExportError> {
        let recording = self.recording.as_ref().ok_or(ExportError::NoRecording)?;
        recording.details.captions.as_ref().ok_or(ExportError::NoCaptions)?;
        Ok(recording.edited_captions().into_iter().map(|(_, caption)| caption).collect())
    }

    /// Returns the last frame of the recording, and a line about it.
    fn preview_recording(&self, output: Output, max_side: f64) -> Result<(Raster, String), ExportError> {
        if output == Output::Vtt {
            self.captions()?;
        }
        let TimedSource { lesson, size, appearance, .. } = self.timed(output, &mut Vec::new())?;
        let small = (size * max_side / size.x).round();
        let picture = LessonFrames::new(&lesson, Appearance { scale: 1.0, ..appearance }, small)
            .frame_at(lesson.seconds());
        let captions = if lesson.captions.is_empty() { "no captions" } else { "with captions" };
        Ok((picture, format!("{}, {captions}", clock_time(lesson.seconds()))))
    }

    fn write_file(
        &self,
        output: Output,
        path: &Path,
        overwrite: bool,
        mut notes: Vec<String>,
        progress: &Progress,
    ) -> Result<Vec<String>, ExportError> {
        if output == Output::Inkfield {
            self.check_strictness(&notes)?;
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
            Output::Excalidraw => notes.extend(excalidraw::write(&mut out, &self.scene, progress)?),
            Output::Xournal => notes.extend(xournal::write(&mut out, &self.scene, progress)?),
            Output::Markdown => notes.extend(markup::write_board(&mut out, &self.scene)?),
            Output::Png => png::write(&mut out, self.source(), &mut notes, progress)?,
            Output::Svg => svg::write(&mut out, self.source(), &mut notes, progress)?,
            Output::EditableSvg => {
                let mut json = Vec::new();
                json::write(&mut json, &self.scene.items(), Some(self.scene.layers()), None)?;
                let mut svg = Vec::new();
                svg::write_with_board(&mut svg, &json, progress)?;
                check_text_length(svg.len() as u64).map_err(ExportError::Unreadable)?;
                out.write_all(&svg)?
            }
            Output::Pdf => {
                let source = PictureSource { words: &self.words(&mut notes, progress), ..self.source() };
                pdf::write(&mut out, source, self.pages.as_ref(), &mut notes, progress)?
            }
            Output::Gif => {
                video::write_gif(&mut out, &self.timed(output, &mut notes)?, &mut notes, progress)?
            }
            Output::Mp4 | Output::Webm => {
                let container = if output == Output::Mp4 { Container::Mp4 } else { Container::Webm };
                video::write_video(
                    replacement.path(),
                    container,
                    &self.timed(output, &mut notes)?,
                    &mut notes,
                    progress,
                )?
            }
            Output::Html => {
                html::write(&mut out, &self.timed(output, &mut notes)?, &stem_of(path), progress)?
            }
            Output::Vtt => captions::write_vtt(&mut out, &self.captions()?, self.options.speed)?,
        }
        out.flush()?;
        drop(out);
        progress.checkpoint(1, 1)?;
        self.check_strictness(&notes)?;
        replacement.finish(overwrite)?;
        Ok(notes)
    }
}
