//! Going to what a search has found, and highlighting it.

use std::ops::Range;

use glam::DVec2;

use super::pages;
use super::view::{font_size_of, legible_view};
use crate::editor::{Context, EditorState, PdfSelection, Selection};
use crate::geometry::{Rect, View};
use crate::media::pdf::PageText;
use crate::model::{Id, Item, ItemKind, PdfPage};
use crate::search::{Phrase, Query};
use crate::text::TextPaint;

/// Selects an item and flies to its text.
pub fn reveal(cx: &mut Context, id: Id) {
    let Some(item) = cx.item(id) else { return };
    let bounds = item.geometry().text_corners().map_or(item.bounds, Rect::enclosing);
    let view = legible_view(&cx.state.camera, bounds, font_size_of(item));
    cx.state.camera.fly_to(view);
    cx.select(id);
    cx.state.activate_selection();
}

/// Highlights `phrase` in an item, and selects the item. On a PDF's page it selects that `occurrence` instead.
pub fn show_phrase(cx: &mut Context, id: Id, phrase: &str, occurrence: usize) {
    let Some(item) = cx.item(id).cloned() else { return };
    let phrase = Phrase::new(phrase);
    cx.state.pdf_selection = None;
    if let Some(page) = PdfPage::of(&item)
        && let Some(text) = page.text()
    {
        let ranges = phrase.ranges_in(text.as_str());
        if let Some(view) = mark_in_pdf(cx.state, page, &text, &ranges, occurrence) {
            cx.state.camera.fly_to(view);
        }
        return;
    }
    reveal(cx, id);
    let view = mark_in_item(cx.state, &item, |text| phrase.ranges_in(text));
    // A table may be too large to read as a whole.
    if item.kind() == ItemKind::Table {
        cx.state.camera.fly_to(view);
    }
}

/// Highlights the words of `query` in an item, and goes to the first of them.
pub fn show_words(cx: &mut Context, id: Id, query: &str) {
    let Some(item) = cx.item(id).cloned() else { return };
    let query = Query::new(query);
    let view = match PdfPage::of(&item).and_then(|page| Some((page, page.text()?))) {
        Some((page, text)) => mark_in_pdf(cx.state, page, &text, &words_in(&text, &query), 0),
        None => None,
    };
    let view = view.unwrap_or_else(|| mark_in_item(cx.state, &item, |text| query.ranges_in(text)));
    cx.state.camera.jump_to(view);
}

pub fn show_ink(state: &mut EditorState, word: Rect) {
    let height = word.size().y;
    state.pdf_selection = None;
    state.selection = Selection::default();
    state.matches = vec![word.inflated(height / 8.0).corners()];
    let legible = legible_view(&state.camera, word.inflated(height), height);
    let page = state.scene().pages().into_iter().map(|page| page.bounds).find(|page| page.encloses(word));
    state.camera.fly_to(page.map_or(legible, |page| across_page(state, page, word, legible)));
}

/// Returns the ranges of a query's words, in the paragraphs that have all of them.
fn words_in(text: &PageText, query: &Query) -> Vec<Range<usize>> {
    let words: Vec<Phrase> = query.words().iter().map(|word| Phrase::new(word)).collect();
    let mut ranges = Vec::new();
    for Range { start, end } in text.paragraphs() {
        let found: Vec<_> = words.iter().map(|word| word.ranges_in(&text.as_str()[start..end])).collect();
        if found.iter().all(|ranges| !ranges.is_empty()) {
            ranges.extend(found.into_iter().flatten().map(|range| start + range.start..start + range.end));
        }
    }
    ranges.sort_by_key(|range| range.start);
    ranges
}

/// Highlights the ranges that `find` returns for each of an item's texts, and returns a view of the first.
fn mark_in_item(state: &mut EditorState, item: &Item, find: impl Fn(&str) -> Vec<Range<usize>>) -> View {
    let mut font_size = font_size_of(item);
    state.matches.clear();
    for slot in item.texts() {
        let ranges = find(&slot.content.text);
        if !ranges.is_empty() {
            let (block, placement) =
                item.geometry().typeset_in(slot.content, slot.area, TextPaint::default());
            let boxes = ranges.into_iter().flat_map(|range| block.boxes(range, Rect::EVERYTHING));
            state
                .matches
                .extend(boxes.map(|rect| rect.corners().map(|corner| placement.transform_point2(corner))));
            font_size = block.font_size();
        }
    }
    if matches!(item.kind(), ItemKind::Formula | ItemKind::Plot) {
        state.matches.push(item.bounds.corners());
    }
    let bounds = state.matches.first().copied().map_or(item.bounds, Rect::enclosing);
    legible_view(&state.camera, bounds, font_size)
}

/// Selects the one of a page's `ranges` that has the index `current`, highlights the others, and returns a view of it.
fn mark_in_pdf(
    state: &mut EditorState,
    page: PdfPage,
    text: &PageText,
    ranges: &[Range<usize>],
    current: usize,
) -> Option<View> {
    let others = ranges.iter().enumerate().filter(|(index, _)| *index != current);
    let spans = others.flat_map(|(_, range)| text.spans(range.clone()));
    state.matches = spans.map(|span| span.transformed(page.to_board).corners()).collect();
    let mut selection = PdfSelection::default();
    selection.push(page, text, ranges.get(current)?.clone());
    let font_size = selection.spans.first()?.font_size();
    let bounds = selection.bounds();
    state.selection = Selection::default();
    state.pdf_selection = Some(selection);
    let legible = legible_view(&state.camera, bounds, font_size);
    Some(across_page(state, page.item.bounds, bounds, legible))
}

/// Returns a view of `found` in which its page stays in place from side to side, if all of the page's width shows
/// at about the zoom of `legible`. Otherwise it returns that.
fn across_page(state: &EditorState, page: Rect, found: Rect, legible: View) -> View {
    pages::view_across(state, page, legible.zoom).map_or(legible, |view| {
        let middle = state.camera.viewport().y / 2.0 / view.zoom;
        View { origin: DVec2::new(view.origin.x, found.centre().y - middle), ..view }
    })
}
