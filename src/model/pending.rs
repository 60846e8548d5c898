//! Edits that have not been applied to a board yet.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{BindTarget, Board, Change, Id, Item};

/// The new state of some of a board's items, in the order in which they were first edited.
#[derive(Clone, Debug, Default)]
pub struct PendingEdits(IndexMap<Id, Option<Arc<Item>>, FxBuildHasher>);

impl PendingEdits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, id: Id) -> bool {
        self.0.contains_key(&id)
    }

    /// Returns an item as it will be after these edits.
    pub fn get<'a>(&'a self, board: &'a Board, id: Id) -> Option<&'a Arc<Item>> {
        self.0.get(&id).map_or_else(|| board.get(id), Option::as_ref)
    }

    /// Returns `None` if an item has no edit, and `Some(None)` if it is removed.
    pub fn edit_of(&self, id: Id) -> Option<Option<&Arc<Item>>> {
        self.0.get(&id).map(Option::as_ref)
    }

    pub fn bind_target(&self, board: &Board, id: Id) -> Option<BindTarget> {
        BindTarget::of(self.get(board, id)?)
    }

    pub fn reserve(&mut self, additional: usize) {
        self.0.reserve(additional);
    }

    /// Adds `item`, or replaces the item that has its id.
    pub fn put(&mut self, item: Arc<Item>) {
        self.0.insert(item.id, Some(item));
    }

    pub fn remove(&mut self, id: Id) {
        self.0.insert(id, None);
    }

    /// Returns each edited item's id, with its new state unless it is removed.
    pub fn iter(&self) -> impl Iterator<Item = (Id, Option<&Arc<Item>>)> {
        self.0.iter().map(|(&id, item)| (id, item.as_ref()))
    }

    /// Returns what these edits would change on `board`.
    pub fn to_change(&self, board: &Board) -> Change {
        let mut change = Change::default();
        for (id, item) in self.iter() {
            change.record(board.get(id), item);
        }
        change
    }
}
