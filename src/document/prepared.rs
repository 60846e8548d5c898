//! An edit that has been worked out ahead, on any thread, so that applying it takes no time.

use std::sync::Arc;

use crate::model::{Board, Damage, EditError, Transaction};

/// A transaction together with the board that it leads to.
pub struct PreparedEdit {
    pub(super) transaction: Transaction,
    pub(super) before: Arc<Board>,
    pub(super) after: Board,
    pub(super) damage: Damage,
}

impl PreparedEdit {
    /// Validates `transaction`, and applies it to a copy of `board`.
    pub fn new(board: Arc<Board>, transaction: Transaction) -> Result<Self, EditError> {
        let change = Arc::new(transaction.resolve(&board)?);
        let mut after = Board::clone(&board);
        let damage = after.apply(change);
        Ok(Self { transaction, before: board, after, damage })
    }

    /// Returns the board as it will be.
    pub fn board(&self) -> &Board {
        &self.after
    }
}
