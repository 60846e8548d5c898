//! The pages of a board that show a page of a PDF.

use std::sync::Arc;

use glam::DAffine2;

use super::Item;
use crate::media::Asset;
use crate::media::pdf::{self, PageText};

#[derive(Clone, Copy, Debug)]
pub struct PdfPage<'a> {
    pub item: &'a Item,
    pub pdf: &'a Asset,
    /// Which page of the PDF it shows, from 0.
    pub index: usize,
    /// Maps the unit square, in which `media` measures a page, to the board.
    pub to_board: DAffine2,
}

impl<'a> PdfPage<'a> {
    pub fn of(item: &'a Item) -> Option<Self> {
        let page = item.page()?;
        let to_board = item.placement * DAffine2::from_scale(page.size);
        Some(Self { item, pdf: page.pdf()?, index: page.asset_page, to_board })
    }

    /// Returns its text, which is read now unless it is cached.
    pub fn text(self) -> Option<Arc<PageText>> {
        pdf::page_text(self.pdf, self.index).ok()
    }

    /// Returns what identifies the PDF's page, wherever on the board it is shown.
    pub fn source(self) -> (u128, usize) {
        (self.pdf.hash(), self.index)
    }
}
