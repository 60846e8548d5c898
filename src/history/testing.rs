//! A board with undo, for the tests of modules that come before `document`.

use std::ops::Deref;
use std::sync::Arc;

use super::{Direction, History};
use crate::model::testing::{damage_of, random_operation};
use crate::model::{Board, Change, Damage, Operation};

#[derive(Default)]
pub struct UndoableBoard {
    board: Board,
    pub history: History,
    /// The damage of every change that the test has not taken yet.
    pub damage: Vec<Damage>,
}

impl UndoableBoard {
    pub fn new(board: Board, history: History) -> Self {
        Self { board, history, damage: Vec::new() }
    }

    pub fn apply(&mut self, operation: Operation) -> Arc<Change> {
        let change = self.edit(operation);
        if !change.is_empty() {
            self.history.record(change.clone());
        }
        change
    }

    pub fn apply_random(&mut self, random: &mut fastrand::Rng) -> Arc<Change> {
        self.apply(random_operation(self, random))
    }

    pub fn step(&mut self, direction: Direction) -> Option<Arc<Change>> {
        let operation = self.history.step(direction, &self.board)?.pop()?;
        Some(self.edit(operation))
    }

    fn edit(&mut self, operation: Operation) -> Arc<Change> {
        let damage = damage_of(&mut self.board, operation);
        let change = damage.change.clone();
        self.damage.push(damage);
        change
    }
}

impl Deref for UndoableBoard {
    type Target = Board;

    fn deref(&self) -> &Board {
        &self.board
    }
}
