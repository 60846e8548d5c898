//! The selected items, and how groups extend a selection.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::selection_frame::SelectionFrame;
use crate::geometry::Rect;
use crate::model::{Board, Id, Item, Scene};

/// The selected items, from back to front.
#[derive(Clone, Debug)]
pub struct Selection {
    items: Vec<Arc<Item>>,
    bounds: Rect,
    has_groups: bool,
    /// This is worked out when first needed, since a rotated frame means measuring every item again.
    frame: OnceLock<SelectionFrame>,
}

impl Default for Selection {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: Rect::EMPTY, has_groups: false, frame: OnceLock::new() }
    }
}

impl Selection {
    /// Selects those of `items` that can be edited.
    pub fn of<'a>(scene: &Scene, items: impl IntoIterator<Item = &'a Arc<Item>>) -> Self {
        let editable = items.into_iter().filter(|item| scene.is_editable(item));
        let items: Vec<_> = scene.in_paint_order(editable).into_iter().cloned().collect();
        Self {
            bounds: items.iter().map(|item| item.layout_bounds()).collect(),
            has_groups: items.iter().any(|item| !item.groups.is_empty()),
            items,
            frame: OnceLock::new(),
        }
    }

    /// Selects those of `items` that can be edited, and all that is grouped with them.
    pub fn with_groups<'a>(scene: &'a Scene, mut items: Vec<&'a Arc<Item>>) -> Self {
        items.retain(|item| scene.is_editable(item));
        Self::of(scene, with_group_members(scene, items))
    }

    pub fn items(&self) -> &[Arc<Item>] {
        &self.items
    }

    /// Returns the selected item, if there is exactly one.
    pub fn single(&self) -> Option<&Arc<Item>> {
        self.items.first().filter(|_| self.items.len() == 1)
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    pub fn frame(&self) -> SelectionFrame {
        *self.frame.get_or_init(|| SelectionFrame::around(&self.items, self.bounds))
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn has_groups(&self) -> bool {
        self.has_groups
    }

    pub fn contains(&self, id: Id) -> bool {
        self.items.iter().any(|item| item.id == id)
    }

    pub fn ids(&self) -> FxHashSet<Id> {
        self.items.iter().map(|item| item.id).collect()
    }

    /// Returns whether at least `count` things are selected, counting a group as one.
    pub fn has_at_least(&self, count: usize) -> bool {
        let mut seen = FxHashSet::default();
        self.items.iter().any(|item| seen.insert(top_level_id(item)) && seen.len() >= count)
    }

    /// Returns the selected items with everything that moves with them, from back to front: the contents
    /// of their frames, and the connectors that join two of them.
    pub fn with_contents(&self, scene: &Scene, board: &Board) -> Vec<Arc<Item>> {
        let containers = self.items.iter().filter(|item| item.is_container());
        let contents = containers.flat_map(|container| scene.contents_of(container));
        let mut items: Vec<_> =
            contents.filter(|item| !scene.layers().get(item.layer).locked).chain(&self.items).collect();
        let connectors = board.connectors_of(items.iter().copied());
        if connectors.is_empty() && items.len() == self.items.len() {
            return self.items.clone();
        }
        if !connectors.is_empty() {
            let ids: FxHashSet<Id> = items.iter().map(|item| item.id).collect();
            items.extend(
                connectors
                    .into_iter()
                    .filter(|item| item.targets().filter(|id| ids.contains(id)).count() == 2),
            );
        }
        scene.in_paint_order(items).into_iter().cloned().collect()
    }
}

/// Returns the id of what an item moves as part of: its outermost group, or else the item itself.
pub fn top_level_id(item: &Item) -> Id {
    item.groups.last().copied().unwrap_or(item.id)
}

/// Returns the bounds of each outermost group and each ungrouped item, in order of first appearance.
pub fn top_level_bounds<'a>(
    items: impl IntoIterator<Item = &'a Arc<Item>>,
) -> IndexMap<Id, Rect, FxBuildHasher> {
    let mut all = IndexMap::default();
    for item in items {
        let bounds = all.entry(top_level_id(item)).or_insert(Rect::EMPTY);
        *bounds = bounds.union(item.layout_bounds());
    }
    all
}

/// Returns `items` and the other members of their groups, possibly with duplicates.
pub fn with_group_members<'a>(scene: &'a Scene, mut items: Vec<&'a Arc<Item>>) -> Vec<&'a Arc<Item>> {
    let groups: FxHashSet<&Id> = items.iter().filter_map(|item| item.groups.last()).collect();
    if !groups.is_empty() {
        let is_member = |item: &&Arc<Item>| item.groups.last().is_some_and(|group| groups.contains(group));
        items.extend(scene.intersecting(Rect::EVERYTHING).into_iter().filter(is_member));
    }
    items
}
