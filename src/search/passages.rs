//! Collects the text that is on a board.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::query::normalize;
use crate::geometry::Rect;
use crate::ink::rounded;
use crate::jobs::Progress;
use crate::lesson::Track;
use crate::media::pdf::{self, PageText, SOFT_HYPHEN};
use crate::model::{Id, Item, PdfPage, Scene};
use crate::recording::{Caption, Recording};

/// Where a text comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// It was typed on the board.
    Text,
    Pdf,
    /// It was said in a recording.
    Speech,
    /// It was written by hand.
    Ink,
}

impl Source {
    /// The sources that have passages, in the order in which a search lists what it finds in them.
    pub const ALL: [Self; 3] = [Self::Text, Self::Pdf, Self::Speech];
}

/// When something was said.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spoken {
    /// The number of the recording, from 1.
    pub recording: u32,
    pub seconds: f64,
}

/// The text of one item, such as a note or a label, one paragraph on a page of a PDF, or one caption.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub source: Source,
    /// The item that has the text. For a PDF it is the page, and for speech the recording.
    pub item: Id,
    pub text: String,
    /// What a query is matched against.
    pub normalized: String,
    /// Where the text is on the board.
    pub bounds: Rect,
    /// The number of the page that it is on, from 1.
    pub page: Option<u32>,
    pub spoken: Option<Spoken>,
}

/// Returns all of the visible text on a board: what was typed, from the top down, then the text of PDFs,
/// page by page, and then the captions. Also returns the number of pages whose text cannot be read.
pub fn passages(scene: &Scene, recordings: &[Recording], progress: &Progress) -> (Vec<Passage>, usize) {
    let (printed, unreadable) = pdf_passages(scene, progress);
    let mut passages = typed_passages(scene);
    passages.extend(printed);
    passages.extend(
        recordings.iter().zip(1..).flat_map(|(recording, number)| spoken_passages(recording, number)),
    );
    (passages, unreadable)
}

/// Says which page of a board a place is on.
pub struct PageNumbers<'a> {
    scene: &'a Scene,
    numbers: FxHashMap<Id, u32>,
}

impl<'a> PageNumbers<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        Self { scene, numbers: scene.pages().into_iter().map(|page| page.id).zip(1..).collect() }
    }

    pub fn at(&self, point: DVec2) -> Option<u32> {
        let mut number = None;
        self.scene.any_in(Rect::around(point, 0.0), |item| {
            number = self.numbers.get(&item.id).copied();
            number.is_some()
        });
        number
    }
}

fn typed_passages(scene: &Scene) -> Vec<Passage> {
    let pages = PageNumbers::of(scene);
    let passage = |item: &Item| {
        let bounds = item.geometry().text_corners().map_or(item.bounds, Rect::enclosing);
        Passage {
            source: Source::Text,
            item: item.id,
            text: item.text().into(),
            normalized: normalize(item.text()),
            bounds,
            page: pages.at(bounds.centre()),
            spoken: None,
        }
    };
    items_with_text(scene).into_iter().map(passage).collect()
}

/// A caption's bounds are what the teacher saw as it was said.
fn spoken_passages(recording: &Recording, number: u32) -> Vec<Passage> {
    let captions = recording.edited_captions();
    let views =
        if captions.is_empty() { Vec::new() } else { Track::read(recording).unwrap_or_default().views() };
    let passage = |(_, caption): (usize, Caption)| {
        let recorded = recording.details.cuts.recorded_time(caption.start);
        let view = views.get(views.partition_point(|(from, _)| *from <= recorded).saturating_sub(1));
        Passage {
            source: Source::Speech,
            item: recording.id,
            normalized: normalize(&caption.text),
            text: caption.text,
            bounds: view.map_or(Rect::around(DVec2::ZERO, 0.0), |(_, area)| *area),
            page: None,
            spoken: Some(Spoken { recording: number, seconds: rounded(caption.start, 2) }),
        }
    };
    captions.into_iter().map(passage).collect()
}

fn pdf_passages(scene: &Scene, progress: &Progress) -> (Vec<Passage>, usize) {
    let mut passages = Vec::new();
    let mut unreadable = 0;
    for (page, number, text) in pdf_texts(scene, progress) {
        match text {
            Some(text) => {
                passages.extend(text.paragraphs().map(|range| pdf_passage(page, number, &text, range)))
            }
            None => unreadable += 1,
        }
    }
    (passages, unreadable)
}

fn pdf_passage(page: PdfPage, number: u32, text: &PageText, range: Range<usize>) -> Passage {
    let paragraph = &text.as_str()[range.clone()];
    let joined = paragraph.replace(SOFT_HYPHEN, "");
    // A word that was broken after "well-" is found as "well-known" too.
    let mut searched = joined.clone();
    for word in paragraph.split(' ').filter(|word| word.contains(SOFT_HYPHEN)) {
        searched.extend([" ", &word.replace(SOFT_HYPHEN, "-")]);
    }
    Passage {
        source: Source::Pdf,
        item: page.item.id,
        text: joined,
        normalized: normalize(&searched),
        bounds: text.bounds(range).transformed(page.to_board),
        page: Some(number),
        spoken: None,
    }
}

/// Returns each page that shows a PDF, in order, with its number on the board and its text if that can be read.
pub(super) fn pdf_texts<'a>(
    scene: &'a Scene,
    progress: &Progress,
) -> Vec<(PdfPage<'a>, u32, Option<Arc<PageText>>)> {
    let mut by_pdf: IndexMap<u128, Vec<(PdfPage, u32)>> = IndexMap::new();
    for (item, number) in scene.pages().into_iter().zip(1..) {
        if let Some(page) = PdfPage::of(item) {
            by_pdf.entry(page.pdf.hash()).or_default().push((page, number));
        }
    }
    let mut texts = Vec::new();
    for pages in by_pdf.values() {
        let indices: Vec<usize> = pages.iter().map(|(page, _)| page.index).collect();
        let read = pdf::page_texts(pages[0].0.pdf, &indices, progress);
        texts.extend(pages.iter().zip(read).map(|(&(page, number), text)| (page, number, text.ok())));
    }
    texts.sort_by_key(|(_, number, _)| *number);
    texts
}

pub(super) fn items_with_text(scene: &Scene) -> Vec<&Item> {
    let items = scene.intersecting(Rect::EVERYTHING).into_iter().map(|item| &**item);
    let mut items: Vec<_> = items.filter(|item| !item.text().is_empty() && scene.is_visible(item)).collect();
    items.sort_by(|a, b| {
        a.bounds.min.y.total_cmp(&b.bounds.min.y).then(a.bounds.min.x.total_cmp(&b.bounds.min.x))
    });
    items
}
