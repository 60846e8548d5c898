//! A snapshot of a board's items, searchable by area.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::index::Index;
use super::{Background, BackgroundColor, Backgrounds, Change, Item, ItemKind, Layers, Moment};
use crate::geometry::{Rect, polygon_contains};

/// A change to at least this many items, and to an eighth of the scene, rebuilds the index.
const BULK_CHANGE: usize = 1000;

/// A change to a scene, with what the renderer needs to bring its tiles up to date.
#[derive(Clone, Debug)]
pub struct Damage {
    pub change: Arc<Change>,
    /// The change only adds items in front of all others, so they can be painted over the old picture.
    pub on_top: bool,
    /// The bounds of everything that the change removes or adds.
    pub bounds: Rect,
    /// The backgrounds and layers just after the change, which decide the colours of what it adds.
    pub backgrounds: Backgrounds,
    pub layers: Layers,
}

/// What is on a board at one moment. It is cheap to copy, and safe to hand to another thread.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    index: Index,
    backgrounds: Backgrounds,
    layers: Layers,
    item_count: usize,
    /// No item has had an order key whose whole part is outside these.
    back: i64,
    front: i64,
    /// In playback a scene holds every version of its items, and hides those that this does not show.
    moment: Option<Moment>,
}

impl Scene {
    pub fn new(items: impl IntoIterator<Item = Arc<Item>>, layers: Layers) -> Self {
        let mut scene = Self { layers, ..Self::default() };
        let mut backgrounds = Vec::new();
        let index = Index::packed(items.into_iter().inspect(|item| {
            scene.item_count += 1;
            scene.reserve_orders(item.order.whole()..=item.order.whole());
            if Backgrounds::includes(item) {
                backgrounds.push(item.clone());
            }
        }));
        Self { index, backgrounds: Backgrounds { index: Index::packed(backgrounds), moment: None }, ..scene }
    }

    /// Makes a scene of `items` that keeps the layers and backgrounds of `whole`, so their colours stay.
    pub fn part_of(whole: &Self, items: impl IntoIterator<Item = Arc<Item>>) -> Self {
        Self { index: Index::packed(items), ..whole.clone() }
    }

    /// Returns a scene of only `items`, which must be in this one. For many items it is quicker than `part_of`.
    pub fn only(&self, items: &[Arc<Item>]) -> Self {
        if items.len() < self.bulk_size() {
            return Self::part_of(self, items.iter().cloned());
        }
        let wanted: FxHashSet<*const Item> = items.iter().map(Arc::as_ptr).collect();
        Self { index: self.index.filtered(&|item| wanted.contains(&Arc::as_ptr(item))), ..self.clone() }
    }

    /// Returns this scene, which holds every version of its items, with only those of one moment showing.
    pub fn at(&self, moment: Moment, layers: Layers) -> Self {
        let backgrounds = Backgrounds { moment: Some(moment.clone()), ..self.backgrounds.clone() };
        Self { backgrounds, layers, moment: Some(moment), ..self.clone() }
    }

    /// Makes a change whose removed items are in this scene.
    pub fn apply(&mut self, change: Arc<Change>) -> Damage {
        if let Some([_, after]) = &change.layers {
            self.layers = after.clone();
        }
        let top_layer = self.layers.all().iter().rfind(|layer| !layer.hidden).map(|layer| layer.id);
        let mut on_top = change.removed.is_empty() && change.layers.is_none();
        for item in &change.added {
            on_top &= item.order.whole() > self.front && Some(item.layer) == top_layer && !item.clips();
            self.reserve_orders(item.order.whole()..=item.order.whole());
        }
        if change.items().count() >= self.bulk_size() {
            self.rebuild(&change);
        } else {
            for item in &change.removed {
                self.remove(item);
            }
            for item in &change.added {
                self.insert(item);
            }
        }
        self.damage_from(change, on_top)
    }

    /// Describes a change that led to this scene.
    pub fn damage_from(&self, change: Arc<Change>, on_top: bool) -> Damage {
        let bounds = change.items().map(|item| item.affected_area()).collect();
        Damage { change, on_top, bounds, backgrounds: self.backgrounds.clone(), layers: self.layers.clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.item_count == 0
    }

    /// Returns a range that holds the whole part of every order key that has been used.
    pub fn used_orders(&self) -> RangeInclusive<i64> {
        self.back..=self.front
    }

    pub fn reserve_orders(&mut self, orders: RangeInclusive<i64>) {
        self.back = self.back.min(*orders.start());
        self.front = self.front.max(*orders.end());
    }

    /// Returns an order in front of every item. So is any greater one.
    pub fn order_in_front(&self) -> i64 {
        self.front + 1
    }

    /// Returns an order behind every item. So is any lesser one.
    pub fn order_behind(&self) -> i64 {
        self.back - 1
    }

    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    pub fn background_of(&self, item: &Item) -> Background {
        self.backgrounds.background_of(item, &self.layers)
    }

    /// Returns the colour under an item's centre, for when the item must be drawn in one set of colours.
    pub fn background_color(&self, item: &Item) -> Option<BackgroundColor> {
        let Background { whole, parts, .. } = self.background_of(item);
        let part = parts.iter().find(|(_, corners)| polygon_contains(corners, item.bounds.centre()));
        part.map(|(color, _)| color.clone()).or(whole)
    }

    /// Returns the visible pages, in the one order in which they are listed, presented and exported. That is
    /// reading order, unless they have been numbered.
    pub fn pages(&self) -> Vec<&Arc<Item>> {
        self.in_order(ItemKind::Page)
    }

    /// Returns the visible frames, ordered as pages are.
    pub fn frames(&self) -> Vec<&Arc<Item>> {
        self.in_order(ItemKind::Frame)
    }

    /// Returns the pages or, if there are none, the frames.
    pub fn slides(&self) -> Vec<&Arc<Item>> {
        let pages = self.pages();
        if pages.is_empty() { self.frames() } else { pages }
    }

    /// Returns the slides in reading order, whatever their numbers.
    pub fn slides_by_position(&self) -> Vec<&Arc<Item>> {
        let pages = self.containers(ItemKind::Page);
        if pages.is_empty() { self.containers(ItemKind::Frame) } else { pages }
    }

    /// Returns what lies on a page or in a frame, including hidden items.
    pub fn contents_of(&self, container: &Item) -> Vec<&Arc<Item>> {
        let mut items = self.intersecting(container.bounds);
        items.retain(|item| container.holds(item));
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
        !self.layers.get(item.layer).hidden && self.moment.as_ref().is_none_or(|moment| moment.shows(item))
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
            items.into_iter().map(|item| (self.layers.rank(item.layer), item.order.whole(), item)).collect();
        keyed.sort_unstable_by(|a, b| {
            (a.0, a.1).cmp(&(b.0, b.1)).then_with(|| (&a.2.order, a.2.id).cmp(&(&b.2.order, b.2.id)))
        });
        keyed.dedup_by(|a, b| Arc::ptr_eq(a.2, b.2));
        keyed.into_iter().map(|(_, _, item)| item).collect()
    }

    fn bulk_size(&self) -> usize {
        BULK_CHANGE.max(self.item_count / 8)
    }

    fn rebuild(&mut self, change: &Change) {
        let removed: FxHashSet<*const Item> = change.removed.iter().map(Arc::as_ptr).collect();
        let is_kept = |item: &Arc<Item>| !removed.contains(&Arc::as_ptr(item));
        if change.added.is_empty() {
            self.item_count -= removed.len();
            self.index = self.index.filtered(&is_kept);
            self.backgrounds.index = self.backgrounds.index.filtered(&is_kept);
            return;
        }
        let kept = self.intersecting(Rect::EVERYTHING).into_iter().filter(|item| is_kept(item));
        let rebuilt = Self::new(kept.chain(&change.added).cloned(), self.layers.clone());
        *self = Self { back: self.back, front: self.front, ..rebuilt };
    }

    fn insert(&mut self, item: &Arc<Item>) {
        self.item_count += 1;
        self.index.insert(item.clone());
        if Backgrounds::includes(item) {
            self.backgrounds.index.insert(item.clone());
        }
    }

    fn remove(&mut self, item: &Arc<Item>) {
        self.item_count -= 1;
        self.index.remove(item);
        if Backgrounds::includes(item) {
            self.backgrounds.index.remove(item);
        }
    }

    fn in_order(&self, kind: ItemKind) -> Vec<&Arc<Item>> {
        let mut slides = self.containers(kind);
        slides.sort_by_key(|slide| slide.figure().and_then(|figure| figure.slide()).unwrap_or(u32::MAX));
        slides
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
