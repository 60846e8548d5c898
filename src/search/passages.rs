//! Collects the text that is on a board.

use glam::DAffine2;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::query::normalize;
use crate::geometry::Rect;
use crate::jobs::Progress;
use crate::media::pdf::{self, Paragraph, SOFT_HYPHEN};
use crate::media::{Asset, Format};
use crate::model::{Figure, Id, Item, Page, Scene};

/// Where a text comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// It was typed on the board.
    Text,
    Pdf,
}

/// The text of one item, such as a note or a label, or one paragraph on a page of a PDF.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub source: Source,
    /// The item that has the text. For a PDF it is the page.
    pub item: Id,
    pub text: String,
    /// What a query is matched against.
    pub normalized: String,
    /// Where the text is on the board.
    pub bounds: Rect,
    /// The number of the page that it is on, from 1.
    pub page: Option<u32>,
}

/// Returns the visible items whose text contains `phrase`, from the top down.
pub fn find(scene: &Scene, phrase: &str) -> Vec<Id> {
    let phrase = normalize(phrase);
    if phrase.is_empty() {
        return Vec::new();
    }
    let found = items_with_text(scene).into_iter().filter(|item| normalize(item.text()).contains(&phrase));
    found.map(|item| item.id).collect()
}

/// Returns all of the visible text on a board: what was typed, from the top down, and then the text of PDFs,
/// page by page. Also returns the number of pages whose text cannot be read.
pub fn passages(scene: &Scene, progress: &Progress) -> (Vec<Passage>, usize) {
    let (printed, unreadable) = pdf_passages(scene, progress);
    let mut passages = typed_passages(scene);
    passages.extend(printed);
    (passages, unreadable)
}

fn typed_passages(scene: &Scene) -> Vec<Passage> {
    let page_numbers: FxHashMap<Id, u32> = scene.pages().into_iter().map(|page| page.id).zip(1..).collect();
    let page_at = |point| {
        let mut number = None;
        scene.any_in(Rect::around(point, 0.0), |item| {
            number = page_numbers.get(&item.id).copied();
            number.is_some()
        });
        number
    };
    let passage = |item: &Item| {
        let bounds = item.geometry().text_corners().map_or(item.bounds, Rect::enclosing);
        Passage {
            source: Source::Text,
            item: item.id,
            text: item.text().into(),
            normalized: normalize(item.text()),
            bounds,
            page: page_at(bounds.centre()),
        }
    };
    items_with_text(scene).into_iter().map(passage).collect()
}

/// A page of the board that shows a page of a PDF.
struct PdfPage<'a> {
    item: &'a Item,
    page: &'a Page,
    /// Its number on the board, from 1.
    number: u32,
}

impl PdfPage<'_> {
    fn passage(&self, Paragraph { text, bounds }: &Paragraph) -> Passage {
        let joined = text.replace(SOFT_HYPHEN, "");
        // A word that was broken after "well-" is found as "well-known" too.
        let mut searched = joined.clone();
        for word in text.split(' ').filter(|word| word.contains(SOFT_HYPHEN)) {
            searched.extend([" ", &word.replace(SOFT_HYPHEN, "-")]);
        }
        Passage {
            source: Source::Pdf,
            item: self.item.id,
            text: joined,
            normalized: normalize(&searched),
            bounds: bounds.transformed(self.item.placement * DAffine2::from_scale(self.page.size)),
            page: Some(self.number),
        }
    }
}

fn pdf_passages(scene: &Scene, progress: &Progress) -> (Vec<Passage>, usize) {
    let mut pdfs: IndexMap<u128, (&Asset, Vec<PdfPage>)> = IndexMap::new();
    for (item, number) in scene.pages().into_iter().zip(1..) {
        if let Some(Figure::Page(page)) = item.figure()
            && let Some(asset) = page.asset.as_ref().filter(|asset| asset.format() == Format::Pdf)
        {
            pdfs.entry(asset.hash()).or_insert((asset, Vec::new())).1.push(PdfPage { item, page, number });
        }
    }
    let mut passages = Vec::new();
    let mut unreadable = 0;
    for (asset, pages) in pdfs.values() {
        let indices: Vec<usize> = pages.iter().map(|shown| shown.page.asset_page).collect();
        for (page, text) in pages.iter().zip(pdf::page_texts(asset, &indices, progress)) {
            match text {
                Ok(paragraphs) => passages.extend(paragraphs.iter().map(|paragraph| page.passage(paragraph))),
                Err(_) => unreadable += 1,
            }
        }
    }
    passages.sort_by_key(|passage| passage.page);
    (passages, unreadable)
}

fn items_with_text(scene: &Scene) -> Vec<&Item> {
    let items = scene.intersecting(Rect::EVERYTHING).into_iter().map(|item| &**item);
    let mut items: Vec<_> = items.filter(|item| !item.text().is_empty() && scene.is_visible(item)).collect();
    items.sort_by(|a, b| {
        a.bounds.min.y.total_cmp(&b.bounds.min.y).then(a.bounds.min.x.total_cmp(&b.bounds.min.x))
    });
    items
}
