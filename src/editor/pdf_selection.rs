//! The text that is selected in a PDF.

use std::ops::Range;

use crate::geometry::Rect;
use crate::media::pdf::{PageText, SOFT_HYPHEN, TextSpan};
use crate::model::PdfPage;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PdfSelection {
    /// The text to copy, in which each paragraph is one line and broken words are whole.
    pub text: String,
    /// Its place on each line, on the board.
    pub spans: Vec<TextSpan>,
}

impl PdfSelection {
    /// Adds a range of a page's text at the end.
    pub fn push(&mut self, page: PdfPage, text: &PageText, range: Range<usize>) {
        self.text.extend(text.as_str()[range.clone()].chars().filter(|&character| character != SOFT_HYPHEN));
        self.spans.extend(text.spans(range).into_iter().map(|span| span.transformed(page.to_board)));
    }

    pub fn bounds(&self) -> Rect {
        Rect::enclosing(self.spans.iter().flat_map(|span| span.corners()))
    }
}
