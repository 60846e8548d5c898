use std::ops::ControlFlow;
use std::sync::Arc;

use super::index::Index;
use super::{Beneath, Color, Figure, Grounds, Item, Layers, Sort};
use crate::geometry::{Rect, polygon_contains};

/// What is on a board at one moment. Cheap to copy, and safe to hand to another thread.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    index: Index,
    grounds: Grounds,
    pub(super) layers: Layers,
    /// Items made after this do not show. Playback uses it to hide what is yet to be drawn.
    pub until: Option<i64>,
}

impl Scene {
    pub fn new(items: impl IntoIterator<Item = Arc<Item>>, layers: Layers) -> Self {
        let mut grounds = Vec::new();
        let index = Index::packed(
            items.into_iter().inspect(|item| grounds.extend(Grounds::admits(item).then(|| item.clone()))),
        );
        Self { index, grounds: Grounds(Index::packed(grounds)), layers, until: None }
    }

    /// Some of another scene's items, which go on taking their colours from the paper there.
    pub fn part_of(whole: &Self, items: impl IntoIterator<Item = Arc<Item>>) -> Self {
        Self { index: Index::packed(items), until: None, ..whole.clone() }
    }

    pub fn grounds(&self) -> &Grounds {
        &self.grounds
    }

    pub fn beneath(&self, item: &Item) -> Beneath {
        self.grounds.beneath(item, &self.layers)
    }

    /// The colour of the paper under an item's middle, for where it must have one look throughout.
    pub fn color_under(&self, item: &Item) -> Option<Color> {
        let Beneath { whole, parts } = self.beneath(item);
        parts
            .iter()
            .find(|(_, corners)| polygon_contains(corners, item.bounds.centre()))
            .map(|(color, _)| *color)
            .or(whole)
    }

    /// The pages that show, from the top down.
    pub fn pages(&self) -> Vec<&Arc<Item>> {
        self.sheets(Sort::Page)
    }

    /// The pages that show or else the frames, in reading order.
    pub fn leaves(&self) -> Vec<&Arc<Item>> {
        let pages = self.pages();
        if pages.is_empty() { self.frames() } else { pages }
    }

    /// The leaves, in the order in which they are presented and printed.
    pub fn slides(&self) -> Vec<&Arc<Item>> {
        let mut slides = self.leaves();
        slides.sort_by_key(|slide| match slide.figure() {
            Some(Figure::Page(page)) => page.slide.unwrap_or(u32::MAX),
            Some(Figure::Frame(frame)) => frame.slide.unwrap_or(u32::MAX),
            _ => u32::MAX,
        });
        slides
    }

    /// The frames that show, in reading order.
    pub fn frames(&self) -> Vec<&Arc<Item>> {
        self.sheets(Sort::Frame)
    }

    fn sheets(&self, sort: Sort) -> Vec<&Arc<Item>> {
        let mut sheets = self.grounds.sheets();
        sheets.retain(|sheet| sheet.sort() == sort && self.shows(sheet));
        sheets.sort_by(|a, b| a.bounds.min.y.total_cmp(&b.bounds.min.y).then(a.id.cmp(&b.id)));
        // Those that begin above the middle of the first one left make a row with it.
        let mut rest = &mut sheets[..];
        while let Some(middle) = rest.first().map(|first| first.bounds.centre().y) {
            let (row, below) = rest.split_at_mut(rest.partition_point(|sheet| sheet.bounds.min.y <= middle));
            row.sort_by(|a, b| a.bounds.min.x.total_cmp(&b.bounds.min.x));
            rest = below;
        }
        sheets
    }

    /// What lies on a page or in a frame, hidden or not.
    pub fn carried_by(&self, sheet: &Item) -> Vec<&Arc<Item>> {
        let mut items = self.meeting(sheet.bounds);
        let is_smaller = |item: &Item| {
            if item.is_sheet() {
                sheet.edges().encloses(item.bounds)
            } else {
                item.bounds.size().cmple(sheet.bounds.size()).all()
            }
        };
        items.retain(|item| {
            item.id != sheet.id
                && item.sort() != Sort::Page
                && is_smaller(item)
                && sheet.surrounds(item.bounds.centre())
        });
        items
    }

    pub(super) fn insert(&mut self, item: &Arc<Item>) {
        self.index.insert(item.clone());
        if Grounds::admits(item) {
            self.grounds.0.insert(item.clone());
        }
    }

    pub(super) fn remove(&mut self, item: &Arc<Item>) {
        self.index.remove(item);
        if Grounds::admits(item) {
            self.grounds.0.remove(item);
        }
    }

    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// Of everything, hidden or not.
    pub fn bounds(&self) -> Rect {
        self.index.bounds()
    }

    /// Of what is on layers that show.
    pub fn shown_bounds(&self) -> Rect {
        if self.layers.all().iter().all(|layer| !layer.hidden) {
            return self.bounds();
        }
        self.meeting(Rect::EVERYTHING)
            .iter()
            .filter(|item| self.shows(item))
            .map(|item| item.bounds)
            .collect()
    }

    pub fn shows(&self, item: &Item) -> bool {
        !self.layers.get(item.layer).hidden && self.until.is_none_or(|until| item.created <= until)
    }

    /// The items whose bounds meet `area`, hidden or not, in no useful order.
    pub fn meeting(&self, area: Rect) -> Vec<&Arc<Item>> {
        let mut items = Vec::new();
        self.any_in(area, |item| {
            items.push(item);
            false
        });
        items
    }

    /// Whether `wanted` holds for an item that meets `area`. Stops at the first that does.
    pub fn any_in<'a>(&'a self, area: Rect, mut wanted: impl FnMut(&'a Arc<Item>) -> bool) -> bool {
        let mut visit = |item| if wanted(item) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.index.search(area, &mut visit).is_break()
    }

    /// Every item, hidden or not, back to front.
    pub fn items(&self) -> Vec<&Arc<Item>> {
        self.in_paint_order(self.meeting(Rect::EVERYTHING))
    }

    /// The items that show in any of `areas`, back to front.
    pub fn shown_in(&self, areas: impl IntoIterator<Item = Rect>) -> Vec<&Arc<Item>> {
        self.in_paint_order(
            areas.into_iter().flat_map(|area| self.meeting(area)).filter(|item| self.shows(item)),
        )
    }

    /// Sorts back to front, and drops repeats.
    pub fn in_paint_order<'a>(&self, items: impl IntoIterator<Item = &'a Arc<Item>>) -> Vec<&'a Arc<Item>> {
        // Keys beside the references keep the sort from chasing a pointer at every comparison.
        let mut keyed: Vec<_> =
            items.into_iter().map(|item| (self.layers.rank(item.layer), item.order, item)).collect();
        keyed.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then_with(|| a.2.id.cmp(&b.2.id))
        });
        keyed.dedup_by(|a, b| Arc::ptr_eq(a.2, b.2));
        keyed.into_iter().map(|(_, _, item)| item).collect()
    }
}
