//! The difference between two states of a board.

use std::sync::Arc;

use super::{Item, Layers};

/// What a transaction did, in a form that can be inverted. An edited item is both removed and added.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    pub removed: Vec<Arc<Item>>,
    pub added: Vec<Arc<Item>>,
    /// The layers before and after, if they changed.
    pub layers: Option<[Layers; 2]>,
}

impl Change {
    pub fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.added.is_empty() && self.layers.is_none()
    }

    pub fn inverted(&self) -> Self {
        Self {
            removed: self.added.clone(),
            added: self.removed.clone(),
            layers: self.layers.clone().map(|[before, after]| [after, before]),
        }
    }

    /// Returns the removed items, followed by the added ones.
    pub fn items(&self) -> impl Iterator<Item = &Arc<Item>> {
        self.removed.iter().chain(&self.added)
    }

    /// Records that an item went from `before` to `after`, unless they are the same.
    pub fn record(&mut self, before: Option<&Arc<Item>>, after: Option<&Arc<Item>>) {
        let is_same = match (before, after) {
            (Some(before), Some(after)) => Arc::ptr_eq(before, after) || before == after,
            _ => false,
        };
        if !is_same {
            self.removed.extend(before.cloned());
            self.added.extend(after.cloned());
        }
    }

    /// Estimates the memory that keeping this change takes. An edited stroke shares its points.
    pub fn bytes(&self) -> usize {
        let pairs = self.removed.iter().zip(&self.added);
        let edited_strokes =
            pairs.filter(|(before, after)| before.id == after.id && before.stroke().is_some());
        let shared: usize = edited_strokes.map(|(item, _)| item.content_bytes()).sum();
        let whole: usize = self.items().map(|item| size_of::<Item>() + item.content_bytes()).sum();
        size_of::<Self>() + whole.saturating_sub(2 * shared)
    }
}
