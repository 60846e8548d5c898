//! The matches that the find bar steps through.

use super::passages::{items_with_text, pdf_texts};
use super::phrase::{FoldedText, Phrase};
use crate::geometry::Rect;
use crate::jobs::Progress;
use crate::model::{Id, Item, Scene};
use crate::recognition::handwriting::InkMatch;
use crate::recording::{Caption, Recording};

/// The text of a board's PDFs, which takes too long to read for each letter that is typed.
#[derive(Debug, Default)]
pub struct PdfIndex {
    pages: Vec<(Match, FoldedText)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    /// The item that has the text. For a PDF it is the page, and for speech the recording.
    pub item: Id,
    /// Which of the page's matches it is, from 0, or which of the captions. Any other item counts as one match.
    pub occurrence: usize,
    /// Where on the board the item's top is.
    pub top: f64,
    /// For speech, when it was said.
    pub seconds: Option<f64>,
    /// For handwriting, where the words are. Such a match has no item.
    pub ink: Option<Rect>,
}

impl Match {
    /// Returns the first match in an item.
    fn in_item(item: &Item) -> Self {
        Self { item: item.id, occurrence: 0, top: item.bounds.min.y, seconds: None, ink: None }
    }
}

impl PdfIndex {
    pub fn read(scene: &Scene, progress: &Progress) -> Self {
        let pages = pdf_texts(scene, progress)
            .into_iter()
            .filter_map(|(page, _, text)| Some((Match::in_item(page.item), FoldedText::new(text?.as_str()))));
        Self { pages: pages.collect() }
    }
}

/// Returns where `phrase` is in the visible items, in `pdfs` and for sure in `ink`, from the top down. Then come the
/// other matches in `ink`, the likeliest first, and those in `recordings`.
pub fn find(
    scene: &Scene,
    pdfs: Option<&PdfIndex>,
    ink: &[InkMatch],
    recordings: &[Recording],
    phrase: &Phrase,
) -> Vec<Match> {
    let typed =
        items_with_text(scene).into_iter().filter(|item| phrase.count_in(&FoldedText::new(item.text())) > 0);
    let mut matches: Vec<Match> = typed.map(Match::in_item).collect();
    for (first, text) in pdfs.into_iter().flat_map(|index| &index.pages) {
        matches.extend((0..phrase.count_in(text)).map(|occurrence| Match { occurrence, ..*first }));
    }
    let written = |found: &InkMatch, top| Match {
        item: Id(0),
        occurrence: 0,
        top,
        seconds: None,
        ink: Some(found.bounds),
    };
    let (sure, mut unsure): (Vec<_>, Vec<_>) = ink.iter().partition(|found| found.doubt == 0.0);
    matches.extend(sure.into_iter().map(|found| written(found, found.bounds.min.y)));
    matches.sort_by(|a, b| a.top.total_cmp(&b.top));
    unsure.sort_by(|a, b| a.doubt.total_cmp(&b.doubt));
    matches.extend(unsure.into_iter().map(|found| written(found, f64::INFINITY)));
    for recording in recordings {
        let said = recording
            .edited_captions()
            .into_iter()
            .filter(|(_, caption)| phrase.count_in(&FoldedText::new(&caption.text)) > 0);
        let spoken = |(occurrence, caption): (usize, Caption)| Match {
            item: recording.id,
            occurrence,
            top: f64::INFINITY,
            seconds: Some(caption.start),
            ink: None,
        };
        matches.extend(said.map(spoken));
    }
    matches
}
