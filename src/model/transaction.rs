//! Transactions, which are the only way to edit a board.

use std::sync::Arc;

use glam::DAffine2;
use rustc_hash::FxHashSet;

use super::{Board, Change, Id, InvalidItem, Item, Layers, PendingEdits, rerouting};

/// A change is saved in one row, and SQLite allows a row 1,000 MB.
const MAX_CHANGE_BYTES: usize = 900_000_000;

/// Who made a transaction. Each origin undoes only its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin(pub u64);

impl Origin {
    /// The person who is using this program.
    pub const LOCAL: Self = Self(0);
    /// All of the other people on a shared board. They undo their own steps in their own programs.
    pub const REMOTE: Self = Self(1);
}

#[derive(Clone, Debug)]
pub enum Operation {
    /// Adds items with ids that the board does not have.
    Insert(Vec<Arc<Item>>),
    /// Replaces the items that have the same ids.
    Replace(Vec<Arc<Item>>),
    Remove(Vec<Id>),
    /// Moves, rotates or resizes items. A connector that leaves all of its targets behind is unbound.
    Transform(Vec<Id>, DAffine2),
    SetLayers(Layers),
    /// Makes exactly this change, as an undo does. A transaction that holds one reroutes no connectors.
    Restore(Arc<Change>),
    /// Has the transaction route connectors without regard to other items, as when old input logs were recorded.
    IgnoreObstacles,
}

impl Operation {
    pub fn insert(items: impl IntoIterator<Item = Item>) -> Self {
        Self::Insert(items.into_iter().map(Arc::new).collect())
    }

    pub fn replace(items: impl IntoIterator<Item = Item>) -> Self {
        Self::Replace(items.into_iter().map(Arc::new).collect())
    }

    pub fn remove<'a>(items: impl IntoIterator<Item = &'a Arc<Item>>) -> Self {
        Self::Remove(items.into_iter().map(|item| item.id).collect())
    }

    pub fn transform(items: &[Arc<Item>], transform: DAffine2) -> Self {
        Self::Transform(items.iter().map(|item| item.id).collect(), transform)
    }

    /// Returns the operations that make `edits` on `board`.
    pub fn from_edits(edits: &PendingEdits, board: &Board) -> Vec<Self> {
        let mut inserted = Vec::new();
        let mut replaced = Vec::new();
        let mut removed = Vec::new();
        for (id, item) in edits.iter() {
            match (board.get(id), item) {
                (None, Some(item)) => inserted.push(item.clone()),
                (Some(_), Some(item)) => replaced.push(item.clone()),
                (Some(_), None) => removed.push(id),
                (None, None) => {}
            }
        }
        vec![Self::Remove(removed), Self::Replace(replaced), Self::Insert(inserted)]
    }
}

/// Why a transaction was refused. None of a refused transaction takes effect.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum EditError {
    #[error("it would give an item {0}")]
    InvalidItem(InvalidItem),
    #[error("there is no item {0}")]
    NoSuchItem(Id),
    #[error("there is an item {0} already")]
    DuplicateId(Id),
    #[error("it changes more than {} MB at once", MAX_CHANGE_BYTES / 1_000_000)]
    TooLarge,
    #[error("the board can only be viewed")]
    ReadOnly,
    #[error("only the host of a shared board can change its layers or its background")]
    HostOnly,
}

/// Operations that take effect together, and are undone together.
#[derive(Clone, Debug)]
pub struct Transaction {
    pub origin: Origin,
    /// When it was made, in milliseconds since 1970.
    pub time: i64,
    pub operations: Vec<Operation>,
}

impl Transaction {
    /// Validates the transaction, and returns the change that it would make to `board`.
    ///
    /// The change also reroutes the connectors whose items it moves, and unbinds those whose items it
    /// removes, so no tool or command has to.
    pub fn resolve(&self, board: &Board) -> Result<Change, EditError> {
        let mut edits = PendingEdits::default();
        let mut layers = board.scene().layers();
        for operation in &self.operations {
            match operation {
                Operation::Insert(items) => {
                    for item in items {
                        if edits.get(board, item.id).is_some() {
                            return Err(EditError::DuplicateId(item.id));
                        }
                        put_valid(&mut edits, item.clone())?;
                    }
                }
                Operation::Replace(items) => {
                    for item in items {
                        existing(&edits, board, item.id)?;
                        put_valid(&mut edits, item.clone())?;
                    }
                }
                Operation::Remove(ids) => {
                    for &id in ids {
                        existing(&edits, board, id)?;
                        edits.remove(id);
                    }
                }
                Operation::Transform(ids, transform) => {
                    let items: Vec<_> =
                        ids.iter().map(|&id| existing(&edits, board, id)).collect::<Result<_, _>>()?;
                    for item in transform_together(&items, *transform) {
                        put_valid(&mut edits, Arc::new(item))?;
                    }
                }
                Operation::SetLayers(new) => layers = new,
                Operation::IgnoreObstacles => {}
                Operation::Restore(change) => {
                    for item in &change.removed {
                        edits.remove(item.id);
                    }
                    for item in &change.added {
                        put_valid(&mut edits, item.clone())?;
                    }
                    layers = change.layers.as_ref().map_or(layers, |[_, after]| after);
                }
            }
        }
        if !self.operations.iter().any(|operation| matches!(operation, Operation::Restore(_))) {
            self.reroute(&mut edits, board)?;
        }
        let old_layers = board.scene().layers();
        let layers = (layers != old_layers).then(|| [old_layers.clone(), layers.clone()]);
        let change = Change { layers, ..edits.to_change(board) };
        if change.bytes() > MAX_CHANGE_BYTES { Err(EditError::TooLarge) } else { Ok(change) }
    }

    /// Adds the connectors that `edits` affect to them. Each stage sees the results of those before it.
    fn reroute(&self, edits: &mut PendingEdits, board: &Board) -> Result<(), EditError> {
        let mut run = |stage: fn(&PendingEdits, &Board) -> Vec<Item>| {
            stage(edits, board).into_iter().try_for_each(|connector| put_valid(edits, Arc::new(connector)))
        };
        run(rerouting::rebound_to_groups)?;
        run(rerouting::with_ends_on_items)?;
        if !self.operations.iter().any(|operation| matches!(operation, Operation::IgnoreObstacles)) {
            run(rerouting::out_of_the_way)?;
        }
        Ok(())
    }
}

/// Returns `items` after `transform`. A connector stays bound only if one of its targets is among them.
pub fn transform_together(items: &[Arc<Item>], transform: DAffine2) -> impl Iterator<Item = Item> {
    let targets: FxHashSet<Id> = items.iter().flat_map(|item| item.targets()).collect();
    let ids = items.iter().filter(|item| item.connector().is_none()).map(|item| item.id);
    let moving_targets: FxHashSet<Id> = ids.filter(|id| targets.contains(id)).collect();
    items.iter().map(move |item| {
        let stays_bound = item.targets().any(|id| moving_targets.contains(&id));
        item.transformed(transform).with_targets(|id| stays_bound.then_some(id))
    })
}

fn existing(edits: &PendingEdits, board: &Board, id: Id) -> Result<Arc<Item>, EditError> {
    edits.get(board, id).cloned().ok_or(EditError::NoSuchItem(id))
}

fn put_valid(edits: &mut PendingEdits, item: Arc<Item>) -> Result<(), EditError> {
    item.validate().map_err(EditError::InvalidItem)?;
    edits.put(item);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::model::BindTarget;
    use glam::{DVec2, dvec2};
    use proptest::prelude::*;

    use super::*;
    use crate::model::testing::{contents, edit, random_board, random_figure, random_operation};
    use crate::testing::seeded;

    fn resolve(board: &Board, operations: Vec<Operation>) -> Result<Change, EditError> {
        Transaction { origin: Origin::LOCAL, time: 0, operations }.resolve(board)
    }

    proptest! {
        #![proptest_config(seeded(8))]

        #[test]
        fn restoring_the_inverse_of_a_change_gives_the_board_back(seed: u64) {
            let mut board = Board::default();
            let mut random = fastrand::Rng::with_seed(seed);
            for _ in 0..100 {
                let before = contents(board.scene());
                let operation = random_operation(&board, &mut random);
                let change = edit(&mut board, operation);
                let after = contents(board.scene());
                edit(&mut board, Operation::Restore(Arc::new(change.inverted())));
                prop_assert_eq!(contents(board.scene()), before);
                edit(&mut board, Operation::Restore(change));
                prop_assert_eq!(contents(board.scene()), after);
            }
        }
    }

    #[test]
    fn through_any_edit_bound_ends_stay_on_their_items() {
        let mut board = Board::default();
        let mut random = fastrand::Rng::with_seed(2);
        let mut last_change = Arc::<Change>::default();
        let mut checked = 0;
        for step in 0..400 {
            let operation = match step % 8 {
                0..=2 => {
                    let origin = dvec2(random.f64(), random.f64()) * 3000.0;
                    Operation::insert([random_figure(&board, &mut random, origin, 90.0)])
                }
                3 => Operation::Restore(Arc::new(last_change.inverted())),
                _ => random_operation(&board, &mut random),
            };
            last_change = edit(&mut board, operation);
            for item in board.scene().items() {
                let Some(connector) = item.connector() else { continue };
                for (binding, end) in
                    connector.bindings.into_iter().zip(item.geometry().to_board(connector.ends().into()))
                {
                    let Some(binding) = binding else { continue };
                    let target = board.get(binding.to).unwrap();
                    assert!(
                        BindTarget::of(target).unwrap().bounds().inflated(5.01).contains(end),
                        "step {step}"
                    );
                    assert!(board.connectors_of([target]).contains(&item));
                    checked += 1;
                }
            }
        }
        assert!(checked > 1000);
    }

    #[test]
    fn a_transaction_is_refused_with_its_cause() {
        let board = random_board(5, 10);
        let items: Vec<_> = board.scene().items().into_iter().cloned().collect();
        for scale in [0.0, 1e30, f64::NAN] {
            let operation = Operation::transform(&items, DAffine2::from_scale(DVec2::splat(scale)));
            assert!(matches!(resolve(&board, vec![operation]), Err(EditError::InvalidItem(_))), "{scale}");
        }
        let id = items[0].id;
        assert_eq!(resolve(&board, vec![Operation::Insert(items.clone())]), Err(EditError::DuplicateId(id)));
        let removed_first = vec![Operation::Remove(vec![id]), Operation::Replace(items)];
        assert_eq!(resolve(&board, removed_first), Err(EditError::NoSuchItem(id)));
    }
}
