//! Keeps an open board in step with the shared document, which is on another thread.
//!
//! That thread reports whole items. A report that was made before the thread heard of an edit to the same item
//! would undo that edit, so it is dropped and asked for again.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::crdt::{Details, Incoming, Outgoing};
use crate::geometry::Rect;
use crate::model::{Board, Change, Id, Item, Layer, Layers, PendingEdits, Scene};

#[derive(Default)]
pub struct Replica {
    last_edit: u64,
    /// The edits that the other thread may not have heard of yet, with their numbers.
    unconfirmed: VecDeque<(u64, Arc<Change>)>,
    /// The items whose reports have been dropped.
    outdated: FxHashSet<Id>,
    /// The items on hidden layers that the document has, because somebody put them there as the layer was being hidden.
    exposed: Vec<Arc<Item>>,
}

impl Replica {
    /// Returns what the others are told of a change that has led to `scene`. They get nothing of hidden layers.
    pub fn outgoing(&mut self, change: &Arc<Change>, scene: &Scene, name: &str) -> Outgoing {
        let after = scene.layers();
        let before = change.layers.as_ref().map_or(after, |[before, _]| before);
        let has_hidden = [before, after].iter().flat_map(|layers| layers.all()).any(|layer| layer.hidden);
        let shown = if has_hidden { Arc::new(shown_part(change, before, scene)) } else { change.clone() };
        self.next_edit(shown, change.layers.as_ref().map(|_| details_of(name, after)))
    }

    /// Returns the edit that takes back from the others what they have of hidden layers.
    pub fn withdrawal(&mut self) -> Option<Outgoing> {
        let removed = std::mem::take(&mut self.exposed);
        (!removed.is_empty()).then(|| self.next_edit(Arc::new(Change { removed, ..Change::default() }), None))
    }

    /// Returns the change that brings `board` up to date, apart from the items that the user `is_working_on`.
    pub fn incoming(
        &mut self,
        reports: impl IntoIterator<Item = Incoming>,
        board: &Board,
        is_working_on: &dyn Fn(Id) -> bool,
    ) -> Change {
        let mut edits = PendingEdits::default();
        let mut layers = None;
        for Incoming { includes, items, details } in reports {
            self.unconfirmed.retain(|(number, _)| *number > includes);
            layers = details.map(|details| details.layers).or(layers);
            if items.is_empty() {
                continue;
            }
            let edited: FxHashSet<Id> =
                self.unconfirmed.iter().flat_map(|(_, change)| change.items()).map(|item| item.id).collect();
            for (id, item) in items {
                // To the others, an item on a hidden layer has been removed.
                if board.get(id).is_some_and(|own| !board.scene().is_visible(own)) {
                    self.exposed.extend(item);
                    continue;
                }
                match item {
                    _ if edited.contains(&id) || is_working_on(id) => _ = self.outdated.insert(id),
                    Some(item) => edits.put(item),
                    None => edits.remove(id),
                }
            }
        }
        self.exposed.extend(
            edits.iter().filter_map(|(_, item)| item).filter(|item| !board.scene().is_visible(item)).cloned(),
        );
        let present = board.scene().layers();
        let layers = layers.filter(|layers| layers != present).map(|layers| [present.clone(), layers]);
        Change { layers, ..edits.to_change(board) }
    }

    /// Returns the items that must be reported again, and can be taken now.
    pub fn take_outdated(&mut self, is_working_on: &dyn Fn(Id) -> bool) -> Vec<Id> {
        self.outdated.extract_if(|&id| !is_working_on(id)).collect()
    }

    pub fn has_outdated(&self) -> bool {
        !self.outdated.is_empty()
    }

    fn next_edit(&mut self, change: Arc<Change>, details: Option<Details>) -> Outgoing {
        self.last_edit += 1;
        self.unconfirmed.push_back((self.last_edit, change.clone()));
        Outgoing { number: self.last_edit, change, details }
    }
}

pub fn details_of(name: &str, layers: &Layers) -> Details {
    let shown = layers.all().iter().filter(|layer| !layer.hidden);
    let shown = Vec::from_iter(shown.map(|layer| Layer { imported_from: Vec::new(), ..layer.clone() }));
    let nowhere_to_draw = |_| Layers::default().edited(|layer| layer.locked = true);
    Details { name: name.into(), layers: shown.try_into().unwrap_or_else(nowhere_to_draw) }
}

/// Hiding a layer removes its items for the others, and showing it adds them.
fn shown_part(change: &Change, before: &Layers, scene: &Scene) -> Change {
    let was_shown = |item: &&Arc<Item>| !before.get(item.layer).hidden;
    let mut removed = Vec::from_iter(change.removed.iter().filter(was_shown).cloned());
    let mut added = Vec::from_iter(change.added.iter().filter(|item| scene.is_visible(item)).cloned());
    if change.layers.is_some() {
        let edited: FxHashSet<Id> = change.added.iter().map(|item| item.id).collect();
        for item in scene.intersecting(Rect::EVERYTHING).into_iter().filter(|item| !edited.contains(&item.id))
        {
            match (was_shown(&item), scene.is_visible(item)) {
                (true, false) => removed.push(item.clone()),
                (false, true) => added.push(item.clone()),
                _ => {}
            }
        }
    }
    Change { removed, added, layers: None }
}
