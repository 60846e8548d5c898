//! A board's items, by id and by area.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Damage, Id, Item, Layers, Scene};

/// An item that is hashed by its id. A set of these takes a quarter of the memory of a map from ids.
#[derive(Clone, Debug)]
struct ById(Arc<Item>);

impl Borrow<Id> for ById {
    fn borrow(&self) -> &Id {
        &self.0.id
    }
}

impl Hash for ById {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.id.hash(state);
    }
}

impl PartialEq for ById {
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

impl Eq for ById {}

#[derive(Clone, Debug, Default)]
pub struct Board {
    by_id: FxHashSet<ById>,
    scene: Scene,
    /// The connectors that are bound to each item.
    connectors: FxHashMap<Id, FxHashSet<Id>>,
}

impl Board {
    /// Of several items with the same id, the last is kept.
    pub fn new(mut items: Vec<Arc<Item>>, layers: Layers) -> Self {
        #[expect(clippy::mutable_key_type, reason = "only the id is hashed, and that never changes")]
        let mut by_id = FxHashSet::with_capacity_and_hasher(items.len(), Default::default());
        items.reverse();
        items.retain(|item| by_id.insert(ById(item.clone())));
        let mut connectors: FxHashMap<Id, FxHashSet<Id>> = FxHashMap::default();
        for item in &items {
            for target in item.targets() {
                connectors.entry(target).or_default().insert(item.id);
            }
        }
        Self { scene: Scene::new(items, layers), by_id, connectors }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn get(&self, id: Id) -> Option<&Arc<Item>> {
        self.by_id.get(&id).map(|ById(item)| item)
    }

    pub fn item_count(&self) -> usize {
        self.by_id.len()
    }

    /// Returns the connectors that are bound to any of `items`, each once, from back to front.
    pub fn connectors_of<'a>(&self, items: impl IntoIterator<Item = &'a Arc<Item>>) -> Vec<&Arc<Item>> {
        let ids = items.into_iter().filter_map(|item| self.connectors.get(&item.id)).flatten();
        self.scene.in_paint_order(ids.filter_map(|&id| self.get(id)))
    }

    /// Returns every connector that is bound to anything, from back to front.
    pub(super) fn bound_connectors(&self) -> Vec<&Arc<Item>> {
        self.scene.in_paint_order(self.connectors.values().flatten().filter_map(|&id| self.get(id)))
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
                connectors.remove(&item.id);
                if connectors.is_empty() {
                    self.connectors.remove(&target);
                }
            }
        }
        for item in &change.added {
            self.by_id.replace(ById(item.clone()));
            for target in item.targets() {
                self.connectors.entry(target).or_default().insert(item.id);
            }
        }
        self.scene.apply(change)
    }
}
