//! What a search of boards finds.

use std::path::{Path, PathBuf};

use crate::geometry::Rect;
use crate::model::Id;
use crate::recognition::handwriting::{InkLine, InkMatch};
use crate::search::{Source, Spoken};

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub path: PathBuf,
    pub source: Source,
    /// The item that has the text, or `None` if the text is the board's name. For ink, it is a stroke of the line.
    pub item: Option<Id>,
    pub text: String,
    pub bounds: Rect,
    pub page: Option<u32>,
    pub spoken: Option<Spoken>,
    /// For handwriting that may say something else, this is above 0, and at most 1.
    pub doubt: f32,
}

impl Hit {
    pub fn in_ink(
        path: &Path,
        line: &InkLine,
        page: Option<u32>,
        InkMatch { text, bounds, doubt }: InkMatch,
    ) -> Self {
        let stroke = line.strokes.iter().find(|stroke| stroke.bounds.intersects(bounds));
        Self {
            path: path.into(),
            source: Source::Ink,
            item: stroke.map(|stroke| stroke.id),
            text,
            bounds,
            page,
            spoken: None,
            doubt,
        }
    }

    /// Puts the sure hits first, and otherwise keeps the order.
    pub fn rank(hits: &mut [Self]) {
        hits.sort_by(|a, b| a.doubt.total_cmp(&b.doubt));
    }
}
