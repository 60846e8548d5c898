//! The board as the user sees it: the document's items, with the gesture in progress drawn over them.

use std::sync::Arc;

use crate::document::Document;
use crate::model::{Board, Change, Damage, Id, Item, Operation, PendingEdits, Scene};

/// The document does not change until a gesture ends. Until then its edits are here, in a copy of the
/// scene that shares nearly all of its memory with the document's.
#[derive(Debug)]
pub struct Preview {
    scene: Scene,
    edits: PendingEdits,
    damage: Vec<Damage>,
}

impl Preview {
    pub fn new(board: &Board) -> Self {
        Self { scene: board.scene().clone(), edits: PendingEdits::default(), damage: Vec::new() }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn edits(&self) -> &PendingEdits {
        &self.edits
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub fn get<'a>(&'a self, board: &'a Board, id: Id) -> Option<&'a Arc<Item>> {
        self.edits.get(board, id)
    }

    /// Hides the items with the ids of `removed`, and shows `added` in place of any with the same ids.
    pub fn edit(&mut self, board: &Board, removed: &[Arc<Item>], added: Vec<Arc<Item>>) {
        let mut change = Change::default();
        for id in removed.iter().map(|item| item.id) {
            change.record(self.edits.get(board, id), None);
            self.edits.remove(id);
        }
        for item in added {
            let shown = self.edits.get(board, item.id);
            if shown != Some(&item) {
                change.record(shown, Some(&item));
                self.edits.put(item);
            }
        }
        if !change.is_empty() {
            self.damage.push(self.scene.apply(Arc::new(change)));
        }
    }

    /// Hides items that are exactly those that it shows, which saves looking each one up.
    pub fn hide(&mut self, items: &[Arc<Item>]) {
        debug_assert!(
            items.iter().all(|item| self.scene.any_in(item.bounds, |shown| Arc::ptr_eq(shown, item)))
        );
        self.edits.reserve(items.len());
        for item in items {
            self.edits.remove(item.id);
        }
        if !items.is_empty() {
            self.damage
                .push(self.scene.apply(Arc::new(Change { removed: items.to_vec(), ..Change::default() })));
        }
    }

    /// Returns the operations that would make the document look like the preview.
    pub fn operations(&self, board: &Board) -> Vec<Operation> {
        Operation::from_edits(&self.edits, board)
    }

    /// Drops the edits, and shows the document as it is now. Only what looks different is damaged.
    pub fn reset(&mut self, document: &mut Document) {
        let applied = document.take_damage();
        let board = document.board();
        let old_scene = std::mem::replace(&mut self.scene, board.scene().clone());
        self.scene.reserve_orders(old_scene.used_orders());
        let mut shown = std::mem::take(&mut self.edits);
        if shown.is_empty() {
            return self.damage.extend(applied);
        }
        // Where the preview had no edit, it showed the item as it was before its first change.
        for Damage { change, .. } in &applied {
            for item in &change.removed {
                if !shown.contains(item.id) {
                    shown.put(item.clone());
                }
            }
            for item in &change.added {
                if !shown.contains(item.id) {
                    shown.remove(item.id);
                }
            }
        }
        let layers =
            Some([old_scene.layers().clone(), self.scene.layers().clone()]).filter(|[old, new]| old != new);
        let change = Change { layers, ..shown.to_change(board).inverted() };
        if !change.is_empty() {
            self.damage.push(self.scene.damage_from(Arc::new(change), false));
        }
    }

    /// Shows the document as it is now, quickly, when its latest change covers every item that has an edit.
    /// Returns what is no longer shown, which may be slow to free.
    pub fn follow(&mut self, document: &mut Document) -> impl Send + use<> {
        self.damage.extend(document.take_damage());
        let old_scene = std::mem::replace(&mut self.scene, document.board().scene().clone());
        self.scene.reserve_orders(old_scene.used_orders());
        (old_scene, std::mem::take(&mut self.edits))
    }

    /// Shows the document's latest changes and keeps the edits. Returns those changes.
    pub fn catch_up(&mut self, document: &mut Document) -> Vec<Arc<Change>> {
        let applied = document.take_damage();
        let changes = Vec::from_iter(applied.iter().map(|damage| damage.change.clone()));
        if self.edits.is_empty() {
            let used_orders = self.scene.used_orders();
            self.scene = document.board().scene().clone();
            self.scene.reserve_orders(used_orders);
            self.damage.extend(applied);
            return changes;
        }
        for change in &changes {
            let unedited = |items: &[Arc<Item>]| {
                items.iter().filter(|item| !self.edits.contains(item.id)).cloned().collect()
            };
            let shown = Change {
                removed: unedited(&change.removed),
                added: unedited(&change.added),
                layers: change.layers.clone(),
            };
            self.damage.push(self.scene.apply(Arc::new(shown)));
        }
        changes
    }

    pub fn take_damage(&mut self) -> Vec<Damage> {
        std::mem::take(&mut self.damage)
    }
}
