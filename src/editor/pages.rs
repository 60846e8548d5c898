//! Pages in a column, and slides.

use std::sync::Arc;
use std::time::Duration;

use glam::{DVec2, dvec2};

use super::{Editor, Paging};
use crate::geometry::{Rect, View};
use crate::model::{Change, Figure, Frame, Item, Page, StyleProperty};

/// In pixels: round a page that fills the window, leaving room for the bars above and below it.
const PAGE_MARGIN: DVec2 = dvec2(24.0, 68.0);

impl Editor {
    /// The pages, or else the frames, from the top down, and which of them is in view or about to be.
    pub fn pages_or_frames(&self) -> Option<(Vec<&Arc<Item>>, usize)> {
        let (pages_or_frames, camera) = (self.space.board.scene().pages_or_frames(), &self.space.camera);
        let middle = camera.settling_view().unwrap_or(camera.view()).to_board(camera.viewport() / 2.0);
        let gap = |leaf: usize| {
            middle.distance(middle.clamp(pages_or_frames[leaf].bounds.min, pages_or_frames[leaf].bounds.max))
        };
        let nearest = (0..pages_or_frames.len()).min_by(|&a, &b| gap(a).total_cmp(&gap(b)))?;
        Some((pages_or_frames, nearest))
    }

    /// For a board with no view of its own: all of it, or the first page of a long document.
    pub fn opening_view(&self) -> Option<View> {
        match self.space.board.scene().pages()[..] {
            [first, _, _, ..] => Some(self.space.camera.framing(first.bounds, PAGE_MARGIN)),
            _ => self.view_of_all(),
        }
    }

    pub(super) fn page_in_view(&self) -> Option<(Arc<Item>, Page)> {
        let (pages_or_frames, nearest) = self.pages_or_frames()?;
        let Figure::Page(page) = pages_or_frames[nearest].figure()? else { return None };
        Some((pages_or_frames[nearest].clone(), page.clone()))
    }

    /// Counting from 0. A number past the end means the last.
    pub(super) fn go_to_page(&mut self, number: usize) {
        if let Some(bounds) = self
            .pages_or_frames()
            .map(|(pages_or_frames, _)| pages_or_frames[number.min(pages_or_frames.len() - 1)].bounds)
        {
            self.fly_to_page(bounds);
        }
    }

    pub(super) fn page(&mut self, at: Duration, paging: Paging) {
        let (number, current) =
            (self.pages_or_frames().map_or(0, |(_, nearest)| nearest), self.page_in_view());
        match (paging, current) {
            (Paging::Previous, _) => self.go_to_page(number.saturating_sub(1)),
            (Paging::Next, _) => self.go_to_page(number + 1),
            (Paging::Add, _) => self.add_page(None, at),
            (Paging::AddA4, _) => self.add_page(Some(Page::A4), at),
            (Paging::AddLetter, _) => self.add_page(Some(Page::LETTER), at),
            (Paging::AddWide, _) => self.add_page(Some(Page::WIDE), at),
            (Paging::Rule(ruling), Some((item, _))) => self
                .space
                .board
                .apply(Change::altering(&[item], |item| item.restyled(StyleProperty::Ruling(ruling)))),
            (Paging::Delete, Some((item, _))) => {
                let leaving =
                    self.space.board.scene().contents_of(&item).into_iter().chain([&item]).cloned().collect();
                self.space.board.stage(Change::removing(leaving));
                self.shift_pages_below(item.bounds, -(item.bounds.size().y + Page::GAP));
                self.space.board.commit();
                self.say("Deleted the page and what was on it. Undo brings them back.");
            }
            (Paging::Rule(_) | Paging::Delete, None) => {}
        }
        self.space.refresh_selection();
    }

    /// Swaps a slide with the one after it.
    pub(super) fn postpone_slide(&mut self, number: usize) {
        let mut slides: Vec<_> = self.space.board.scene().slides().into_iter().cloned().collect();
        if number + 1 < slides.len() {
            slides.swap(number, number + 1);
            let mut places = 0..;
            self.space.board.apply(Change::altering(&slides, |slide| {
                slide.edited(|figure| {
                    if let Figure::Page(Page { slide, .. }) | Figure::Frame(Frame { slide, .. }) = figure {
                        *slide = places.next();
                    }
                })
            }));
            self.space.refresh_selection();
        }
    }

    fn add_page(&mut self, size: Option<DVec2>, at: Duration) {
        let (current, visible) = (self.page_in_view(), self.space.camera.visible());
        let like = current.as_ref().map(|(_, page)| page.clone()).unwrap_or_default();
        let page = Page { size: size.unwrap_or(like.size), asset: None, asset_page: 0, ..like };
        let corner = match &current {
            Some((item, _)) => dvec2(item.bounds.min.x, item.bounds.max.y + Page::GAP),
            None => Rect::centred(visible.centre(), page.size).min.round(),
        };
        current
            .into_iter()
            .for_each(|(item, _)| self.shift_pages_below(item.bounds, page.size.y + Page::GAP));
        let (layer, order) =
            (self.space.board.scene().layers().all()[0].id, self.space.board.order_behind_all());
        let item = Item { layer, order, locked: true, ..self.space.new_item(corner, Figure::Page(page), at) };
        self.fly_to_page(item.bounds);
        self.space.board.apply(Change::adding([item]));
    }

    /// Stages a move of all that is further down the column, with the notes in its margins.
    fn shift_pages_below(&mut self, page: Rect, by: f64) {
        let (scene, margin) = (self.space.board.scene(), page.size().x);
        let column = Rect {
            min: dvec2(page.min.x - margin, page.max.y + Page::GAP / 2.0),
            max: dvec2(page.max.x + margin, f64::INFINITY),
        };
        let below =
            scene.intersecting(column).into_iter().filter(|item| item.bounds.centre().y > column.min.y);
        let moving: Vec<_> = scene.in_paint_order(below).into_iter().cloned().collect();
        self.space.board.stage(Change::altering(&moving, |item| item.translated(DVec2::Y * by)));
    }

    fn fly_to_page(&mut self, bounds: Rect) {
        self.space.camera.fly_to(self.space.camera.framing(bounds, PAGE_MARGIN));
    }
}
