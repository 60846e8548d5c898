use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::frame::Frame;
use crate::geometry::Rect;
use crate::model::{Board, Id, Item, Scene};

/// The selected items, back to front.
#[derive(Clone, Debug)]
pub struct Selection {
    items: Vec<Arc<Item>>,
    bounds: Rect,
    /// Worked out when first needed, since a turned one means measuring every item again.
    frame: OnceLock<Frame>,
}

impl Default for Selection {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: Rect::EMPTY, frame: OnceLock::new() }
    }
}

impl Selection {
    /// Exactly those of `items` that can be edited.
    pub fn of<'a>(scene: &Scene, items: impl IntoIterator<Item = &'a Arc<Item>>) -> Self {
        let editable = items.into_iter().filter(|item| is_editable(scene, item));
        let items: Vec<_> = scene.in_paint_order(editable).into_iter().cloned().collect();
        Self {
            bounds: items.iter().map(|item| item.layout_bounds()).collect(),
            items,
            frame: OnceLock::new(),
        }
    }

    /// The same, with all that is grouped with them.
    pub fn with_groups<'a>(scene: &'a Scene, mut items: Vec<&'a Arc<Item>>) -> Self {
        items.retain(|item| is_editable(scene, item));
        Self::of(scene, grouped_with(scene, items))
    }

    /// The same items as they are now, less any that have gone or been locked.
    pub fn refreshed(&self, board: &Board) -> Self {
        Self::of(board.scene(), self.items.iter().filter_map(|item| board.get(item.id)))
    }

    pub fn items(&self) -> &[Arc<Item>] {
        &self.items
    }

    /// The item, if there is just one.
    pub fn sole(&self) -> Option<&Arc<Item>> {
        self.items.first().filter(|_| self.items.len() == 1)
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    pub fn frame(&self) -> Frame {
        *self.frame.get_or_init(|| Frame::round(&self.items, self.bounds))
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn contains(&self, id: Id) -> bool {
        self.items.iter().any(|item| item.id == id)
    }

    pub fn ids(&self) -> FxHashSet<Id> {
        self.items.iter().map(|item| item.id).collect()
    }

    pub fn units(&self) -> Vec<(Id, Rect)> {
        units(&self.items)
    }

    /// Whether there are at least `count` units, without finding them all.
    pub fn has_units(&self, count: usize) -> bool {
        let mut seen = FxHashSet::default();
        self.items.iter().any(|item| seen.insert(unit_of(item)) && seen.len() >= count)
    }
}

pub fn is_editable(scene: &Scene, item: &Item) -> bool {
    !item.locked && scene.layers().get(item.layer).is_editable()
}

/// What moves as one: an item's outermost group, or else the item.
pub fn unit_of(item: &Item) -> Id {
    item.groups.last().copied().unwrap_or(item.id)
}

/// Each unit among `items` with its bounds, in order of first appearance.
pub fn units<'a>(items: impl IntoIterator<Item = &'a Arc<Item>>) -> Vec<(Id, Rect)> {
    let (mut units, mut places) = (Vec::new(), FxHashMap::default());
    for item in items {
        let place = *places.entry(unit_of(item)).or_insert_with(|| {
            units.push((unit_of(item), Rect::EMPTY));
            units.len() - 1
        });
        units[place].1 = units[place].1.union(item.layout_bounds());
    }
    units
}

/// `items` and the other members of their groups, perhaps with repeats.
pub fn grouped_with<'a>(scene: &'a Scene, mut items: Vec<&'a Arc<Item>>) -> Vec<&'a Arc<Item>> {
    let groups: FxHashSet<&Id> = items.iter().filter_map(|item| item.groups.last()).collect();
    if !groups.is_empty() {
        let is_member = |item: &&Arc<Item>| item.groups.last().is_some_and(|group| groups.contains(group));
        items.extend(scene.intersecting(Rect::EVERYTHING).into_iter().filter(is_member));
    }
    items
}
