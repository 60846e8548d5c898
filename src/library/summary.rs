//! What the index keeps of one board.

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::time::UNIX_EPOCH;

use glam::dvec2;

use crate::formats;
use crate::geometry::Rect;
use crate::jobs::{JobPanicked, Progress};
use crate::model::{Id, ItemKind};
use crate::recognition::handwriting::{HandwritingReader, InkLine, Scope};
use crate::recognition::{self, ModelFolder, RecognitionError};
use crate::search::{self, PageNumbers, Passage};
use crate::store::{self, Contents};

#[derive(Default)]
pub struct Summary {
    pub items: usize,
    /// It has no items and no history.
    pub is_untouched: bool,
    /// When it was last edited, in milliseconds since 1970. Its file also changes when only the view does.
    pub last_edit: Option<i64>,
    pub passages: Vec<Passage>,
    /// All that is on the board, unless it is empty.
    pub bounds: Option<Rect>,
    /// Hashes of the files that were imported into it and have been written on since.
    pub sources: BTreeSet<Id>,
    /// It has a recording that has not been transcribed.
    pub lacks_captions: bool,
    pub has_ink: bool,
    /// The lines of handwriting that have been read, each with the number of its page.
    pub ink_lines: Vec<(InkLine, Option<u32>)>,
    /// The hash of the model, if that has read them all.
    pub ink_model: Option<u64>,
    pub ink_error: Option<RecognitionError>,
    /// Why it cannot be read.
    pub error: Option<String>,
}

/// The models that a board is read with.
#[derive(Clone, Copy, Default)]
pub struct Recognisers<'a> {
    /// With this, any recording that has no captions is transcribed.
    pub speech: Option<&'a ModelFolder>,
    pub handwriting: Option<(&'a HandwritingReader, Scope)>,
}

impl Summary {
    pub fn read(path: &Path, recognisers: Recognisers, progress: &Progress) -> Self {
        let read = || {
            formats::read(path, progress)
                .map(|import| Self::of(import.contents, created(path), recognisers, progress))
        };
        match panic::catch_unwind(AssertUnwindSafe(read)) {
            Ok(Ok(summary)) => summary,
            Ok(Err(error)) => Self { error: Some(error.to_string()), ..Self::default() },
            Err(_) => Self { error: Some(JobPanicked.to_string()), ..Self::default() },
        }
    }

    fn of(
        mut contents: Contents,
        created: Option<i64>,
        recognisers: Recognisers,
        progress: &Progress,
    ) -> Self {
        let has_history = contents.history.numbers().end > 0;
        let last_edit = contents.last_edit().or(created.filter(|_| !has_history));
        let mut recordings = std::mem::take(&mut contents.recordings);
        if let Some(Err(error)) =
            recognisers.speech.map(|models| recognition::add_captions(&mut recordings, models, progress))
        {
            log::warn!("a recording was not transcribed: {error}");
        }
        let board = contents.into_board();
        let scene = board.scene();
        let mut sources = BTreeSet::new();
        if has_history {
            sources.extend(scene.layers().all().iter().flat_map(|layer| &layer.imported_from));
        }
        // A board names no source if a command converted it, or an older Inkfield imported it.
        let is_written_on = |page: Rect| {
            let with_margins = Rect::centred(page.centre(), page.size() * dvec2(3.0, 1.0));
            scene.any_in(with_margins, |item| item.kind() != ItemKind::Page)
        };
        let written_on = scene.pages().into_iter().filter(|page| is_written_on(page.bounds));
        sources.extend(written_on.filter_map(|page| Some(Id(page.asset()?.hash()))));
        let (passages, _unreadable_pages) = search::passages(scene, &recordings, progress);
        let pages = PageNumbers::of(scene);
        let mut ink_lines = Vec::new();
        let mut ink_error = None;
        let ink_model = recognisers.handwriting.and_then(|(reader, scope)| {
            let read = reader.read_each(scene, scope, progress, |line| {
                let page = pages.at(line.bounds().centre());
                ink_lines.push((line, page));
            });
            read.map_err(|error| ink_error = Some(error)).ok()?.then(|| reader.model_hash())
        });
        Self {
            has_ink: scene.any_in(Rect::EVERYTHING, |item| item.stroke().is_some()),
            ink_lines,
            ink_model,
            ink_error,
            items: board.item_count(),
            is_untouched: board.item_count() == 0 && !has_history && recordings.is_empty(),
            lacks_captions: recordings.iter().any(|recording| recording.details.captions.is_none()),
            last_edit,
            passages,
            bounds: Some(scene.bounds()).filter(|bounds| !bounds.is_empty()),
            sources,
            error: None,
        }
    }
}

/// Returns when a board's file was made, which is the time of its last edit if it has no history.
fn created(path: &Path) -> Option<i64> {
    let time =
        path.metadata().ok().filter(|_| formats::has_extension(path, store::EXTENSION))?.created().ok()?;
    Some(time.duration_since(UNIX_EPOCH).ok()?.as_millis() as i64).filter(|&time| time > 0)
}
