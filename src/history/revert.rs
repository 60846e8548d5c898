//! Goes back through several entries at once.

use super::Entry;
use crate::model::{Board, Change, PendingEdits};

/// Returns one change that undoes `entries`, which are oldest first and have led to `board`.
pub fn revert_all(board: &Board, entries: &[Entry]) -> Change {
    let mut edits = PendingEdits::default();
    for Entry { change, .. } in entries.iter().rev() {
        for item in &change.added {
            edits.remove(item.id);
        }
        for item in &change.removed {
            edits.put(item.clone());
        }
    }
    let present = board.scene().layers();
    let earliest = entries.iter().find_map(|entry| entry.change.layers.as_ref()).map(|[before, _]| before);
    let layers =
        earliest.filter(|earliest| *earliest != present).map(|earliest| [present.clone(), earliest.clone()]);
    Change { layers, ..edits.to_change(board) }
}
