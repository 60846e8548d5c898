use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Change, History, Id, Item, Layers, Scene};

/// A change as the picture needs to know it.
#[derive(Clone, Debug)]
pub struct Damage {
    pub change: Arc<Change>,
    /// It only adds items in front of all others, so they can be painted over the old picture.
    pub on_top: bool,
}

/// A finished step, an undo or a redo, as the file needs to know it.
#[derive(Clone, Debug)]
pub struct Entry {
    /// What happened to the board.
    pub change: Arc<Change>,
    /// It is the history's newest step, and replaces any that could have been redone.
    pub is_new_step: bool,
    pub first_step: u64,
    pub cursor: u64,
}

/// All that a file holds of a board.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub scene: Scene,
    pub history: History,
}

/// A board that is being edited. One private path changes it, and reports to the picture and file.
#[derive(Debug, Default)]
pub struct Board {
    by_id: FxHashMap<Id, Arc<Item>>,
    scene: Scene,
    history: History,
    /// The gesture under way: in effect, but not yet a step.
    staged: Change,
    /// No item has had an order outside these.
    back: f64,
    front: f64,
    revision: u64,
    damage: Vec<Damage>,
    journal: Vec<Entry>,
}

impl Board {
    /// Of items with the same id, the last is kept.
    pub fn new(items: Vec<Arc<Item>>, layers: Layers, history: History) -> Self {
        let remembered = history.steps().flat_map(|(_, step)| step.items());
        let orders = items.iter().chain(remembered).map(|item| item.order);
        let (back, front) =
            orders.fold((0.0, 0.0), |(back, front), order| (order.min(back), order.max(front)));
        let by_id: FxHashMap<_, _> = items.into_iter().map(|item| (item.id, item)).collect();
        let scene = Scene::new(by_id.values().cloned(), layers);
        Self { by_id, scene, history, back, front, ..Self::default() }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn get(&self, id: Id) -> Option<&Arc<Item>> {
        self.by_id.get(&id)
    }

    pub fn item_count(&self) -> usize {
        self.by_id.len()
    }

    /// Whether it holds nothing, and remembers nothing.
    pub fn is_untouched(&self) -> bool {
        self.by_id.is_empty() && self.history.steps().next().is_none()
    }

    /// Goes up whenever anything changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// An order in front of every item. So is any greater one.
    pub fn next_order(&self) -> f64 {
        self.front + 1.0
    }

    /// An order behind every item. So is any lesser one.
    pub fn order_behind_all(&self) -> f64 {
        self.back - 1.0
    }

    /// The board as of its last finished step.
    pub fn snapshot(&self) -> Snapshot {
        let mut scene = self.scene.clone();
        self.staged.added.iter().for_each(|item| scene.index.remove(item));
        self.staged.removed.iter().for_each(|item| scene.index.insert(item.clone()));
        if let Some([before, _]) = &self.staged.layers {
            scene.layers = before.clone();
        }
        Snapshot { scene, history: self.history.clone() }
    }

    /// Makes a change as one step.
    pub fn apply(&mut self, change: Change) {
        self.stage(change);
        self.commit();
    }

    /// Makes a change that joins the others since the last `commit` in one step. If it would add an
    /// item that no file could hold, the whole step is taken back.
    pub fn stage(&mut self, change: Change) {
        if let Some(fault) = change.added.iter().find_map(|item| item.fault()) {
            log::warn!("an edit was refused, since it would give an item {fault}");
            self.revert();
        } else if !change.is_empty() {
            self.staged.absorb(&change);
            self.write(Arc::new(change));
        }
    }

    pub fn commit(&mut self) {
        let step = Arc::new(std::mem::take(&mut self.staged));
        if !step.is_empty() {
            self.history.record(step.clone());
            self.log(step, true);
        }
    }

    /// Takes back all that was staged.
    pub fn revert(&mut self) {
        let staged = std::mem::take(&mut self.staged);
        if !staged.is_empty() {
            self.write(Arc::new(staged.inverted()));
        }
    }

    /// Answers what was done to the board.
    pub fn undo(&mut self) -> Option<Arc<Change>> {
        self.travel(History::step_back)
    }

    pub fn redo(&mut self) -> Option<Arc<Change>> {
        self.travel(History::step_forward)
    }

    pub fn take_damage(&mut self) -> Vec<Damage> {
        std::mem::take(&mut self.damage)
    }

    pub fn take_journal(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.journal)
    }

    fn travel(&mut self, step: fn(&mut History) -> Option<Arc<Change>>) -> Option<Arc<Change>> {
        self.commit();
        let change = step(&mut self.history)?;
        self.write(change.clone());
        self.log(change.clone(), false);
        Some(change)
    }

    fn log(&mut self, change: Arc<Change>, is_new_step: bool) {
        let (first_step, cursor) = (self.history.first(), self.history.cursor());
        self.journal.push(Entry { change, is_new_step, first_step, cursor });
    }

    fn write(&mut self, change: Arc<Change>) {
        if let Some([_, after]) = &change.layers {
            self.scene.layers = after.clone();
        }
        for item in change.items() {
            if let Some(old) = self.by_id.remove(&item.id) {
                self.scene.index.remove(&old);
            }
        }
        let top_layer = self.scene.layers.all().iter().rfind(|layer| !layer.hidden).map(|layer| layer.id);
        let mut on_top = change.removed.is_empty() && change.layers.is_none();
        for item in &change.added {
            on_top &= item.order > self.front && Some(item.layer) == top_layer;
            (self.back, self.front) = (self.back.min(item.order), self.front.max(item.order));
            self.by_id.insert(item.id, item.clone());
            self.scene.index.insert(item.clone());
        }
        self.revision += 1;
        self.damage.push(Damage { change, on_top });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{contents, random_change};

    #[test]
    fn staged_changes_fold_into_one_step_that_undoes_and_redoes_exactly() {
        let (mut board, mut random) = (Board::default(), fastrand::Rng::with_seed(5));
        for _ in 0..200 {
            let (before, cursor) = (contents(board.scene()), board.history().cursor());
            for _ in 0..random.usize(1..6) {
                board.stage(random_change(&board, &mut random));
            }
            assert_eq!(contents(&board.snapshot().scene), before);
            if random.f64() < 0.2 {
                board.revert();
                assert_eq!(contents(board.scene()), before);
            }
            let after = contents(board.scene());
            board.commit();
            if after != before {
                assert_eq!(board.history().cursor(), cursor + 1);
                board.undo();
                assert_eq!(contents(board.scene()), before);
                board.redo();
                assert_eq!(contents(board.scene()), after);
            }
        }
        assert!(board.item_count() > 20);
    }

    #[test]
    fn an_edit_that_no_file_could_hold_is_refused() {
        let (mut board, mut random) = (Board::default(), fastrand::Rng::with_seed(5));
        board.apply(random_change(&board, &mut random));
        let (before, items) = (contents(board.scene()), board.by_id.values().cloned().collect::<Vec<_>>());
        for scale in [0.0, 1e30, f64::NAN] {
            let transform = glam::DAffine2::from_scale(glam::DVec2::splat(scale));
            board.apply(Change::altering(&items, |item| item.transformed(transform)));
        }
        assert_eq!((contents(board.scene()), board.history().cursor()), (before, 1));
    }
}
