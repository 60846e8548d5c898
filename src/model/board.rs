//! A board's items, by id and by area.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Change, Damage, Id, Item, Layers, Scene};

#[derive(Debug, Default)]
pub struct Board {
    by_id: FxHashMap<Id, Arc<Item>>,
    scene: Scene,
    /// The connectors that are bound to each item.
    connectors: FxHashMap<Id, Vec<Id>>,
}

impl Board {
    /// Of several items with the same id, the last is kept.
    pub fn new(items: Vec<Arc<Item>>, layers: Layers) -> Self {
        let by_id: FxHashMap<_, _> = items.into_iter().map(|item| (item.id, item)).collect();
        let mut connectors: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
        for item in by_id.values() {
            for target in item.targets() {
                connectors.entry(target).or_default().push(item.id);
            }
        }
        Self { scene: Scene::new(by_id.values().cloned(), layers), by_id, connectors }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn get(&self, id: Id) -> Option<&Arc<Item>> {
        self.by_id.get(&id)
    }

    pub fn item_count(&self) -> usize {
        self.by_id.len()
    }

    /// Returns the connectors that are bound to any of `items`, each once, from back to front.
    pub fn connectors_of<'a>(&self, items: impl IntoIterator<Item = &'a Arc<Item>>) -> Vec<&Arc<Item>> {
        let ids = items.into_iter().filter_map(|item| self.connectors.get(&item.id)).flatten();
        self.scene.in_paint_order(ids.filter_map(|&id| self.get(id)))
    }

    /// Keeps new items in front of, or behind, the orders of items that an undo may bring back.
    pub fn reserve_orders(&mut self, orders: RangeInclusive<i64>) {
        self.scene.reserve_orders(orders);
    }

    /// Makes a change that `Transaction::resolve` worked out for this board.
    pub fn apply(&mut self, change: Arc<Change>) -> Damage {
        for item in &change.removed {
            self.by_id.remove(&item.id);
            for target in item.targets() {
                let connectors = self.connectors.entry(target).or_default();
                connectors.retain(|&id| id != item.id);
                if connectors.is_empty() {
                    self.connectors.remove(&target);
                }
            }
        }
        for item in &change.added {
            self.by_id.insert(item.id, item.clone());
            for target in item.targets() {
                self.connectors.entry(target).or_default().push(item.id);
            }
        }
        self.scene.apply(change)
    }
}
