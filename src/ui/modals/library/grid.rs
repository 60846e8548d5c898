//! Where the library's entries go. Only those in view are laid out, so their number does not matter.

use std::ops::Range;

use glam::{DVec2, dvec2};

use crate::geometry::Rect;
use crate::library::THUMBNAIL_SIZE;
use crate::ui::action::LibrarySection;
use crate::ui::panel::PanelContent;
use crate::ui::theme::{SPACE_L, SPACE_S};

pub const CARD_SIZE: DVec2 = dvec2(THUMBNAIL_SIZE.x + 2.0 * SPACE_S, THUMBNAIL_SIZE.y + 60.0);
const RESULT_HEIGHT: f64 = 52.0;

/// The rectangles are from the panel's top left, before it is scrolled.
#[derive(Clone, Copy)]
pub struct Grid {
    pub columns: usize,
    cell: DVec2,
    /// The part of the panel that scrolls.
    viewport: Rect,
}

impl Grid {
    pub fn new(panel: &PanelContent, section: LibrarySection) -> Self {
        let viewport = Rect { min: dvec2(SPACE_L, panel.header), max: panel.size - dvec2(SPACE_L, 0.0) };
        let width = viewport.size().x;
        if section == LibrarySection::Search {
            return Self { columns: 1, cell: dvec2(width, RESULT_HEIGHT), viewport };
        }
        let columns = (width / CARD_SIZE.x).round().max(1.0);
        Self { columns: columns as usize, cell: CARD_SIZE.with_x((width / columns).floor()), viewport }
    }

    pub fn rect(self, index: usize) -> Rect {
        let place = dvec2((index % self.columns) as f64, (index / self.columns) as f64);
        Rect::at(self.viewport.min + place * self.cell, self.cell)
    }

    /// Returns the height of the whole panel with `count` entries in it.
    pub fn content_height(self, count: usize) -> f64 {
        self.viewport.min.y + count.div_ceil(self.columns) as f64 * self.cell.y + SPACE_S
    }

    pub fn entries_per_page(self) -> usize {
        ((self.viewport.size().y / self.cell.y) as usize).max(1) * self.columns
    }

    /// Returns the indexes of the entries that show, of `count` in all.
    pub fn visible(self, scroll: f64, count: usize) -> Range<usize> {
        let first_row = (scroll / self.cell.y).floor() as usize;
        let end_row = ((scroll + self.viewport.size().y) / self.cell.y).ceil() as usize;
        (first_row * self.columns).min(count)..(end_row * self.columns).min(count)
    }

    /// Returns the scroll position nearest to `scroll` at which all of an entry shows.
    pub fn scroll_to_show(self, index: usize, scroll: f64) -> f64 {
        let rect = self.rect(index);
        scroll.max(rect.max.y + SPACE_S - self.viewport.max.y).min(rect.min.y - self.viewport.min.y)
    }
}
