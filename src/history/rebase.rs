//! Repeats a change on a board that other origins have edited since.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::merge::{is_unedited, merge_item, merge_layers};
use crate::geometry::Rect;
use crate::model::{Board, Change, Id, Operation, PendingEdits, routing};

/// Returns the operations that do as much of `change` as overwrites nobody else's work.
///
/// A field that has changed since is left as it is, and so is an item that has been removed. An item
/// that the change would remove stays if somebody has edited it.
pub fn rebase(change: &Change, board: &Board) -> Vec<Operation> {
    let before: FxHashMap<Id, _> = change.removed.iter().map(|item| (item.id, item)).collect();
    let remaining: FxHashSet<Id> = change.added.iter().map(|item| item.id).collect();
    let mut edits = PendingEdits::default();
    for item in change.removed.iter().filter(|item| !remaining.contains(&item.id)) {
        if board.get(item.id).is_some_and(|current| is_unedited(current, item)) {
            edits.remove(item.id);
        }
    }
    for after in &change.added {
        match (before.get(&after.id), board.get(after.id)) {
            (None, None) => edits.put(after.clone()),
            (Some(before), Some(current)) => edits.put(Arc::new(merge_item(current, before, after))),
            (None, Some(_)) | (Some(_), None) => {}
        }
    }

    // The items that a restored connector is bound to may have moved.
    let connectors = edits.iter().filter_map(|(_, item)| item).filter(|item| item.targets().next().is_some());
    let routed: Vec<_> =
        connectors.map(|item| routing::route(item, |id| edits.bind_target(board, id))).collect();
    for connector in routed {
        edits.put(Arc::new(connector));
    }

    let mut operations = Operation::from_edits(&edits, board);
    if let Some([before, after]) = &change.layers {
        let items = board.scene().intersecting(Rect::EVERYTHING).into_iter();
        let in_use = items.filter_map(|item| edits.get(board, item.id)).map(|item| item.layer).collect();
        operations.push(Operation::SetLayers(merge_layers(board.scene().layers(), before, after, &in_use)));
    }
    operations
}
