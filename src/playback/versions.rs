//! Every state that a board passes through, in one scene, so that going to any of them edits nothing.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::{Change, Damage, Item, Layers, Lifetimes, Moment, Scene};

/// What differs between one state and the next.
#[derive(Debug)]
struct Difference {
    /// Where the versions that come or go end in `Versions::affected`.
    end: usize,
    /// It only adds visible items in front of all that came before.
    is_on_top: bool,
    layers: Layers,
}

#[derive(Debug)]
pub struct Versions {
    scene: Scene,
    lifetimes: Arc<Lifetimes>,
    affected: Vec<Arc<Item>>,
    /// The first stands for the state before any change.
    differences: Vec<Difference>,
}

impl Versions {
    pub fn new(
        initial: &[Arc<Item>],
        mut layers: Layers,
        changes: impl IntoIterator<Item = Arc<Change>>,
    ) -> Self {
        let mut lifetimes = Lifetimes::default();
        let mut versions: Vec<_> = initial.iter().map(|item| lifetimes.begin(item, 0)).collect();
        let mut living: FxHashMap<_, _> = versions.iter().map(|item| (item.id, item.clone())).collect();
        let mut affected = Vec::new();
        let mut differences = vec![Difference { end: 0, is_on_top: false, layers: layers.clone() }];
        // This is the greatest layer index and order key so far. It is not tracked through a change of layers.
        let mut front = initial.iter().map(|item| (layers.rank(item.layer), item.order.clone())).max();
        let mut is_front_known = true;
        for (step, change) in (1..).zip(changes) {
            if let Some([_, after]) = &change.layers {
                is_front_known &= layers.paints_like(after);
                layers = after.clone();
            }
            let mut is_on_top = is_front_known && change.removed.is_empty();
            for version in change.items().filter_map(|item| living.remove(&item.id)) {
                lifetimes.end(&version, step);
                affected.push(version);
            }
            for item in &change.added {
                let depth = Some((layers.rank(item.layer), item.order.clone()));
                is_on_top &= depth > front && !layers.get(item.layer).hidden;
                front = front.max(depth);
                let version = lifetimes.begin(item, step);
                living.insert(item.id, version.clone());
                affected.push(version.clone());
                versions.push(version);
            }
            differences.push(Difference { end: affected.len(), is_on_top, layers: layers.clone() });
        }
        Self { scene: Scene::new(versions, layers), lifetimes: Arc::new(lifetimes), affected, differences }
    }

    /// Returns the scene in which only the versions after `count` changes are visible.
    pub fn scene_after(&self, count: usize) -> Scene {
        self.scene.at(self.moment(count), self.differences[count].layers.clone())
    }

    /// Returns an ordinary scene of the board after `count` changes.
    pub fn board_after(&self, count: usize) -> Scene {
        let moment = self.moment(count);
        let items = self.scene.items().into_iter().filter(|version| moment.shows(version));
        Scene::new(items.cloned(), self.differences[count].layers.clone())
    }

    /// Describes going from one state to another. The only cost is listing the versions in between.
    pub fn damage(&self, from: usize, to: usize) -> Option<Damage> {
        let passed = &self.differences[from.min(to)..=from.max(to)];
        let [earlier, .., later] = passed else { return None };
        let layers = [from, to].map(|count| self.differences[count].layers.clone());
        let change = Change {
            removed: Vec::new(),
            added: self.affected[earlier.end..later.end].to_vec(),
            layers: Some(layers).filter(|[before, after]| before != after),
        };
        let on_top = to > from && passed[1..].iter().all(|difference| difference.is_on_top);
        Some(self.scene_after(to).damage_from(Arc::new(change), on_top))
    }

    fn moment(&self, step: usize) -> Moment {
        Moment { lifetimes: self.lifetimes.clone(), step }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Operation;
    use crate::model::testing::{contents, edit, random_board, random_operation};

    #[test]
    fn every_state_is_what_the_board_was() {
        let mut board = random_board(2, 20);
        let mut random = fastrand::Rng::with_seed(3);
        let mut states = vec![board.scene().clone()];
        let mut changes: Vec<Arc<Change>> = Vec::new();
        for step in 0..200 {
            let undo = changes
                .last()
                .filter(|_| step % 3 == 0)
                .map(|last| Operation::Restore(Arc::new(last.inverted())));
            let operation = undo.unwrap_or_else(|| random_operation(&board, &mut random));
            changes.push(edit(&mut board, operation));
            states.push(board.scene().clone());
        }
        let initial: Vec<_> = states[0].items().into_iter().cloned().collect();
        let versions = Versions::new(&initial, states[0].layers().clone(), changes);
        for (count, state) in states.iter().enumerate() {
            assert_eq!(contents(&versions.board_after(count)), contents(state));
            let everywhere = [crate::geometry::Rect::EVERYTHING];
            assert_eq!(versions.scene_after(count).visible_in(everywhere), state.visible_in(everywhere));
        }
    }
}
