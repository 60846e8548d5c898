//! A snapshot of a board's items, searchable by area.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::index::Index;
use super::{Background, Backgrounds, Color, Item, ItemKind, Layers};
use crate::geometry::{Rect, polygon_contains};

/// What is on a board at one moment. It is cheap to copy, and safe to hand to another thread.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    index: Index,
    backgrounds: Backgrounds,
    pub(super) layers: Layers,
    /// Items that were created after this time are hidden. Playback uses it for what is yet to be drawn.
    pub until: Option<i64>,
}

impl Scene {
    pub fn new(items: impl IntoIterator<Item = Arc<Item>>, layers: Layers) -> Self {
        let mut backgrounds = Vec::new();
        let index = Index::packed(items.into_iter().inspect(|item| {
            if Backgrounds::includes(item) {
                backgrounds.push(item.clone());
            }
        }));
        Self { index, backgrounds: Backgrounds(Index::packed(backgrounds)), layers, until: None }
    }

    /// Makes a scene of `items` that keeps the layers and backgrounds of `whole`, so their colours stay.
    pub fn part_of(whole: &Self, items: impl IntoIterator<Item = Arc<Item>>) -> Self {
        Self { index: Index::packed(items), until: None, ..whole.clone() }
    }

    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    pub fn backgrounds(&self) -> &Backgrounds {
        &self.backgrounds
    }

    pub fn background_of(&self, item: &Item) -> Background {
        self.backgrounds.background_of(item, &self.layers)
    }

    /// Returns the colour under an item's centre, for when the item must be drawn in one set of colours.
    pub fn background_color(&self, item: &Item) -> Option<Color> {
        let Background { whole, parts } = self.background_of(item);
        let part = parts.iter().find(|(_, corners)| polygon_contains(corners, item.bounds.centre()));
        part.map(|(color, _)| *color).or(whole)
    }

    /// Returns the visible pages, in reading order.
    pub fn pages(&self) -> Vec<&Arc<Item>> {
        self.containers(ItemKind::Page)
    }

    /// Returns the visible frames, in reading order.
    pub fn frames(&self) -> Vec<&Arc<Item>> {
        self.containers(ItemKind::Frame)
    }

    /// Returns the visible pages or, if there are none, the visible frames.
    pub fn pages_or_frames(&self) -> Vec<&Arc<Item>> {
        let pages = self.pages();
        if pages.is_empty() { self.frames() } else { pages }
    }

    /// Returns the pages or frames in the order in which they are presented and printed.
    pub fn slides(&self) -> Vec<&Arc<Item>> {
        let mut slides = self.pages_or_frames();
        slides.sort_by_key(|slide| slide.figure().and_then(|figure| figure.slide()).unwrap_or(u32::MAX));
        slides
    }

    /// Returns what lies on a page or in a frame, including hidden items.
    pub fn contents_of(&self, container: &Item) -> Vec<&Arc<Item>> {
        let fits = |item: &Item| {
            if item.is_container() {
                container.layout_bounds().encloses(item.bounds)
            } else {
                item.bounds.size().cmple(container.bounds.size()).all()
            }
        };
        let mut items = self.intersecting(container.bounds);
        items.retain(|item| {
            item.id != container.id
                && item.kind() != ItemKind::Page
                && fits(item)
                && container.geometry().surrounds(item.bounds.centre())
        });
        items
    }

    /// Returns the bounds of every item, including hidden ones.
    pub fn bounds(&self) -> Rect {
        self.index.bounds()
    }

    /// Returns the bounds of the items on visible layers.
    pub fn visible_bounds(&self) -> Rect {
        if self.layers.all().iter().all(|layer| !layer.hidden) {
            return self.bounds();
        }
        let items = self.intersecting(Rect::EVERYTHING).into_iter();
        items.filter(|item| self.is_visible(item)).map(|item| item.bounds).collect()
    }

    pub fn is_visible(&self, item: &Item) -> bool {
        !self.layers.get(item.layer).hidden && self.until.is_none_or(|until| item.created <= until)
    }

    /// Returns whether neither the item nor its layer is locked or hidden.
    pub fn is_editable(&self, item: &Item) -> bool {
        !item.locked && self.layers.get(item.layer).is_editable()
    }

    /// Returns the items whose bounds meet `area`, including hidden ones, in no particular order.
    pub fn intersecting(&self, area: Rect) -> Vec<&Arc<Item>> {
        let mut items = Vec::new();
        self.any_in(area, |item| {
            items.push(item);
            false
        });
        items
    }

    /// Returns whether `predicate` holds for an item that meets `area`, and stops at the first such item.
    pub fn any_in<'a>(&'a self, area: Rect, mut predicate: impl FnMut(&'a Arc<Item>) -> bool) -> bool {
        let mut visit =
            |item| if predicate(item) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.index.search(area, &mut visit).is_break()
    }

    /// Returns every item from back to front, including hidden ones.
    pub fn items(&self) -> Vec<&Arc<Item>> {
        self.in_paint_order(self.intersecting(Rect::EVERYTHING))
    }

    /// Returns the visible items that meet any of `areas`, from back to front.
    pub fn visible_in(&self, areas: impl IntoIterator<Item = Rect>) -> Vec<&Arc<Item>> {
        let items = areas.into_iter().flat_map(|area| self.intersecting(area));
        self.in_paint_order(items.filter(|item| self.is_visible(item)))
    }

    /// Sorts `items` from back to front, and drops duplicates.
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

    pub(super) fn insert(&mut self, item: &Arc<Item>) {
        self.index.insert(item.clone());
        if Backgrounds::includes(item) {
            self.backgrounds.0.insert(item.clone());
        }
    }

    pub(super) fn remove(&mut self, item: &Arc<Item>) {
        self.index.remove(item);
        if Backgrounds::includes(item) {
            self.backgrounds.0.remove(item);
        }
    }

    fn containers(&self, kind: ItemKind) -> Vec<&Arc<Item>> {
        let mut containers = self.backgrounds.containers();
        containers.retain(|container| container.kind() == kind && self.is_visible(container));
        containers.sort_by(|a, b| a.bounds.min.y.total_cmp(&b.bounds.min.y).then(a.id.cmp(&b.id)));
        // A row is the topmost remaining container, and those that begin above its middle.
        let mut rest = &mut containers[..];
        while let Some(middle) = rest.first().map(|first| first.bounds.centre().y) {
            let (row, below) = rest.split_at_mut(rest.partition_point(|other| other.bounds.min.y <= middle));
            row.sort_by(|a, b| a.bounds.min.x.total_cmp(&b.bounds.min.x));
            rest = below;
        }
        containers
    }
}
