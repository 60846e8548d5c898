//! A private copy of the board that is moved back and forth through a script.

use std::sync::Arc;

use super::Script;
use crate::model::{Board, Change, Damage, Item, Layers, OrderKey, PendingEdits, Scene};

#[derive(Debug)]
pub struct Playhead {
    board: Board,
    /// How many of the script's steps are in effect.
    count: usize,
    /// No item that is showing has a greater layer index and order key.
    front: Option<(usize, OrderKey)>,
}

impl Playhead {
    /// Starts on `board`, which must be what the first `count` steps lead to.
    pub fn new(board: Board, count: usize) -> Self {
        let scene = board.scene();
        let front = scene.items().last().map(|item| depth(scene, item));
        Self { board, count, front }
    }

    pub fn scene(&self) -> &Scene {
        self.board.scene()
    }

    /// Moves to just after the first `count` steps. The cost is that of the steps in between.
    pub fn seek(&mut self, script: &Script, count: usize) -> Option<Damage> {
        let change = self.change_to(script, count);
        self.count = count;
        if change.is_empty() {
            return None;
        }
        let mut damage = self.board.apply(Arc::new(change));
        let scene = self.board.scene();
        if damage.change.layers.is_some() || scene.is_empty() {
            self.front = scene.items().last().map(|item| depth(scene, item));
        }
        // The scene's own test allows only its top layer, and so would repaint a lower one at every stroke.
        damage.on_top = damage.change.removed.is_empty() && damage.change.layers.is_none();
        for item in &damage.change.added {
            let depth = Some(depth(scene, item));
            damage.on_top &= depth > self.front && scene.is_visible(item);
            self.front = self.front.take().max(depth);
        }
        Some(damage)
    }

    /// Returns the scene just after the first `count` steps, without moving there.
    pub fn scene_after(&self, script: &Script, count: usize) -> Scene {
        let mut scene = self.scene().clone();
        scene.apply(Arc::new(self.change_to(script, count)));
        scene
    }

    fn change_to(&self, script: &Script, count: usize) -> Change {
        let passed =
            script.steps[self.count.min(count)..self.count.max(count)].iter().map(|step| &*step.change);
        if count < self.count { reverting(&self.board, passed) } else { applying(&self.board, passed) }
    }
}

/// Returns one change that undoes `changes`, which are oldest first and have led to `board`.
pub fn reverting<'a>(board: &Board, changes: impl DoubleEndedIterator<Item = &'a Change>) -> Change {
    combine(
        board,
        changes
            .rev()
            .map(|change| (&change.added, &change.removed, change.layers.as_ref().map(|[before, _]| before))),
    )
}

fn applying<'a>(board: &Board, changes: impl Iterator<Item = &'a Change>) -> Change {
    combine(
        board,
        changes
            .map(|change| (&change.removed, &change.added, change.layers.as_ref().map(|[_, after]| after))),
    )
}

/// Each step is the items that leave, the items that enter, and any new layers.
fn combine<'a>(
    board: &Board,
    steps: impl Iterator<Item = (&'a Vec<Arc<Item>>, &'a Vec<Arc<Item>>, Option<&'a Layers>)>,
) -> Change {
    let mut edits = PendingEdits::default();
    let mut new_layers = None;
    for (leaving, entering, layers) in steps {
        for item in leaving {
            edits.remove(item.id);
        }
        for item in entering {
            edits.put(item.clone());
        }
        new_layers = layers.or(new_layers);
    }
    let old_layers = board.scene().layers();
    let layers = new_layers.filter(|new| *new != old_layers).map(|new| [old_layers.clone(), new.clone()]);
    Change { layers, ..edits.to_change(board) }
}

fn depth(scene: &Scene, item: &Item) -> (usize, OrderKey) {
    (scene.layers().rank(item.layer), item.order.clone())
}
