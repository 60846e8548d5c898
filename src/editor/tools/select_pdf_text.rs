//! Selecting the text of a PDF by a drag, a double click or a triple click.

use std::ops::Range;

use glam::DVec2;

use crate::editor::actions::pages;
use crate::editor::{EditorState, PdfSelection};
use crate::i18n::tr;
use crate::model::{Id, PdfPage};

/// A selection reaches at most this many pages from where it began, since each is read while the drag waits.
const MAX_PAGES: usize = 10;

#[derive(Debug)]
pub struct PdfTextSelecting {
    /// The page that the press was on. On a shared board, its index may change during the drag.
    anchor_page: Id,
    /// The range of that page's text that the press selected.
    anchor: Range<usize>,
    clicks: u32,
}

impl PdfTextSelecting {
    /// Returns `None`, and tells the user, if the page at `point` has no text.
    pub fn begin(state: &mut EditorState, point: DVec2, clicks: u32) -> Option<Self> {
        let Some((index, anchor)) = range_at(state, point, clicks) else {
            state.toast(tr!("toast-no-pdf-text"));
            return None;
        };
        let selecting = Self { anchor_page: state.scene().pages()[index].id, anchor, clicks };
        selecting.update(state, point);
        Some(selecting)
    }

    pub fn update(&self, state: &mut EditorState, point: DVec2) {
        let pages = state.scene().pages();
        let Some(anchor_page) = pages.iter().position(|page| page.id == self.anchor_page) else { return };
        let Some((page, range)) =
            range_at(state, point, self.clicks).filter(|(page, _)| page.abs_diff(anchor_page) <= MAX_PAGES)
        else {
            return;
        };
        let (first_page, start) = (anchor_page, self.anchor.start).min((page, range.start));
        let (last_page, end) = (anchor_page, self.anchor.end).max((page, range.end));
        let mut selection = PdfSelection::default();
        for (index, item) in pages.into_iter().enumerate().take(last_page + 1).skip(first_page) {
            if let Some(page) = PdfPage::of(item)
                && let Some(text) = page.text()
            {
                let from = if index == first_page { start } else { 0 };
                let to = if index == last_page { end } else { text.as_str().len() };
                selection.push(page, &text, from..to);
            }
        }
        state.pdf_selection = Some(selection).filter(|selection| !selection.spans.is_empty());
    }
}

/// Returns the index of the page that is nearest to `point`, and what so many clicks select there: nothing, a
/// word or a paragraph.
fn range_at(state: &EditorState, point: DVec2, clicks: u32) -> Option<(usize, Range<usize>)> {
    let pages = state.scene().pages();
    let index = pages::nearest(&pages, point)?;
    let page = PdfPage::of(pages[index])?;
    let text = page.text().filter(|text| !text.as_str().is_empty())?;
    let point = page.to_board.inverse().transform_point2(point);
    let range = match clicks {
        1 => text.offset_at(point)..text.offset_at(point),
        2 => text.word_at(point),
        _ => text.paragraph_at(point),
    };
    Some((index, range))
}
