use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Item, Layers};

/// An edit that can be turned round. An item that is altered is both removed and added.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    pub removed: Vec<Arc<Item>>,
    pub added: Vec<Arc<Item>>,
    /// Before and after.
    pub layers: Option<[Layers; 2]>,
}

impl Change {
    pub fn adding(items: impl IntoIterator<Item = Item>) -> Self {
        Self { added: items.into_iter().map(Arc::new).collect(), ..Self::default() }
    }

    pub fn removing(items: Vec<Arc<Item>>) -> Self {
        Self { removed: items, ..Self::default() }
    }

    /// Swaps each item for what `alter` makes of it, leaving out those that come back the same.
    pub fn altering(items: &[Arc<Item>], mut alter: impl FnMut(&Item) -> Item) -> Self {
        let pairs = items.iter().map(|item| (item.clone(), Arc::new(alter(item))));
        let (removed, added) = pairs.filter(|(before, after)| before != after).unzip();
        Self { removed, added, layers: None }
    }

    pub fn is_empty(&self) -> bool {
        self.removed == self.added && self.layers.as_ref().is_none_or(|[before, after]| before == after)
    }

    pub fn inverted(&self) -> Self {
        Self {
            removed: self.added.clone(),
            added: self.removed.clone(),
            layers: self.layers.clone().map(|[before, after]| [after, before]),
        }
    }

    /// Becomes the one change that does this and then `later`.
    pub fn absorb(&mut self, later: &Self) {
        let mut gone: FxHashSet<_> = later.removed.iter().map(|item| item.id).collect();
        self.added.retain(|item| !gone.remove(&item.id));
        self.removed.extend(later.removed.iter().filter(|item| gone.contains(&item.id)).cloned());
        self.added.extend(later.added.iter().cloned());
        if let Some([before, after]) = later.layers.clone() {
            self.layers = Some([self.layers.take().map_or(before, |[first, _]| first), after]);
        }
    }

    pub fn items(&self) -> impl Iterator<Item = &Arc<Item>> {
        self.removed.iter().chain(&self.added)
    }

    /// Roughly what keeping this change costs. An altered item's points are shared, and cost nothing.
    pub fn bytes(&self) -> usize {
        let points = |item: &Arc<Item>| item.content_bytes();
        let pairs = self.removed.iter().zip(&self.added);
        let shared: usize = pairs
            .filter(|(before, after)| before.id == after.id && before.stroke().is_some())
            .map(|(item, _)| points(item))
            .sum();
        let whole: usize = self.items().map(|item| size_of::<Item>() + points(item)).sum();
        size_of::<Self>() + whole.saturating_sub(2 * shared)
    }
}
