use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Backgrounds, BindTarget, Change, History, Id, Item, Layers, Route, Scene};

/// A change as the picture needs to know it.
#[derive(Clone, Debug)]
pub struct Damage {
    pub change: Arc<Change>,
    /// It only adds items in front of all others, so they can be painted over the old picture.
    pub on_top: bool,
    /// As they were just after it, for the colours of what it adds.
    pub backgrounds: Backgrounds,
    pub layers: Layers,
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
    /// The connectors that are bound to each item.
    attached: FxHashMap<Id, Vec<Id>>,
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
        let mut attached: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
        for item in by_id.values() {
            item.targets().for_each(|target| attached.entry(target).or_default().push(item.id));
        }
        Self { by_id, scene, attached, history, back, front, ..Self::default() }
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

    pub fn hull(&self, id: Id) -> Option<BindTarget> {
        BindTarget::of(self.get(id)?)
    }

    /// The connectors that are bound to any of `items`, each once, back to front.
    pub fn attached_to<'a>(&self, items: impl IntoIterator<Item = &'a Arc<Item>>) -> Vec<&Arc<Item>> {
        let ids = items.into_iter().filter_map(|item| self.attached.get(&item.id)).flatten();
        self.scene.in_paint_order(ids.filter_map(|&id| self.get(id)))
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
        self.staged.added.iter().for_each(|item| scene.remove(item));
        self.staged.removed.iter().for_each(|item| scene.insert(item));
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
        if let Some(fault) = change.added.iter().find_map(|item| item.validate().err()) {
            log::warn!("an edit was refused, since it would give an item {fault}");
            self.revert();
        } else if !change.is_empty() {
            self.staged.absorb(&change);
            self.write(Arc::new(change));
        }
    }

    /// Stages `item` in place of the one with its id, or as a new one.
    pub fn stage_item(&mut self, item: Item) {
        self.stage(Change { removed: Vec::from_iter(self.get(item.id).cloned()), ..Change::adding([item]) });
    }

    /// Makes one step of all that was staged, with connectors following what they are bound to.
    pub fn commit(&mut self) {
        self.stage(self.knock_on());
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

    /// What the staged change does to connectors. Seeing to it here means that no tool or command has to.
    fn knock_on(&self) -> Change {
        let altered = self.staged.added.iter().filter(|item| item.connector().is_some());
        let connectors = self.scene.in_paint_order(
            altered.filter_map(|item| self.get(item.id)).chain(self.attached_to(&self.staged.removed)),
        );
        if connectors.is_empty() {
            return Change::default();
        }
        let before: FxHashMap<Id, &Item> =
            self.staged.removed.iter().map(|item| (item.id, &**item)).collect();
        let old_hull = |id| before.get(&id).map_or_else(|| self.hull(id), |old| BindTarget::of(old));
        let is_new: rustc_hash::FxHashSet<Id> =
            self.staged.added.iter().map(|item| item.id).filter(|id| !before.contains_key(id)).collect();
        Change::altering(&connectors.into_iter().cloned().collect::<Vec<_>>(), |item| {
            let old = before.get(&item.id).copied().unwrap_or(item);
            let tied = item.clone().with_targets(|id| self.get(id).map(|_| id));
            let [was, is] =
                [old, item].map(|each| each.connector().map_or(Route::Straight, |connector| connector.route));
            let mut footings = old.footing(old_hull).into_iter().zip(tied.footing(|id| self.hull(id)));
            match footings.any(|pair| matches!(pair, (Some(was), Some(is)) if !was.abs_diff_eq(is, 1e-6))) {
                _ if is_new.contains(&item.id) => tied,
                true if !before.contains_key(&item.id) => tied.following(|id| self.hull(id)),
                slipped if slipped || was != is => tied.routed(|id| self.hull(id)),
                _ => tied,
            }
        })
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
                self.scene.remove(&old);
                for target in old.targets() {
                    let left = self
                        .attached
                        .remove(&target)
                        .into_iter()
                        .flatten()
                        .filter(|&id| id != old.id)
                        .collect::<Vec<_>>();
                    self.attached.extend((!left.is_empty()).then_some((target, left)));
                }
            }
        }
        let top_layer = self.scene.layers.all().iter().rfind(|layer| !layer.hidden).map(|layer| layer.id);
        let mut on_top = change.removed.is_empty() && change.layers.is_none();
        for item in &change.added {
            on_top &= item.order > self.front && Some(item.layer) == top_layer;
            (self.back, self.front) = (self.back.min(item.order), self.front.max(item.order));
            self.by_id.insert(item.id, item.clone());
            self.scene.insert(item);
            item.targets().for_each(|target| self.attached.entry(target).or_default().push(item.id));
        }
        self.revision += 1;
        self.damage.push(Damage {
            change,
            on_top,
            backgrounds: self.scene.backgrounds().clone(),
            layers: self.scene.layers.clone(),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::{contents, random_change};

    #[test]
    fn staged_changes_fold_into_one_step_that_undoes_and_redoes_exactly() {
        let (mut board, mut random) = (Board::default(), fastrand::Rng::with_seed(5));
        for _ in 0..300 {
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
    fn through_any_edit_bound_ends_stay_on_their_items() {
        let (mut board, mut random, mut checked) = (Board::default(), fastrand::Rng::with_seed(2), 0);
        for step in 0..400 {
            match step % 8 {
                0..=2 => {
                    let origin = glam::dvec2(random.f64(), random.f64()) * 3000.0;
                    let figure = crate::model::testing::random_figure(&board, &mut random, origin, 90.0);
                    board.apply(Change::adding([figure]));
                }
                3 => drop(board.undo()),
                _ => board.apply(random_change(&board, &mut random)),
            }
            for item in board.scene().items() {
                let Some(connector) = item.connector() else { continue };
                for (binding, end) in
                    connector.bindings.into_iter().zip(item.geometry().to_board(connector.ends().into()))
                {
                    let Some(binding) = binding else { continue };
                    assert!(
                        board.hull(binding.to).unwrap().bounds().inflated(5.01).contains(end),
                        "step {step}"
                    );
                    assert!(board.attached_to(board.get(binding.to)).contains(&item));
                    checked += 1;
                }
            }
        }
        assert!(checked > 1000);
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

impl Item {
    pub fn routed(&self, target_of: impl Fn(Id) -> Option<BindTarget>) -> Self {
        super::routing::route(self, target_of)
    }

    pub fn following(&self, target_of: impl Fn(Id) -> Option<BindTarget>) -> Self {
        super::routing::follow(self, target_of)
    }

    fn footing(&self, target_of: impl Fn(Id) -> Option<BindTarget>) -> [Option<glam::DVec2>; 2] {
        super::routing::relative_ends(self, target_of)
    }
}
