//! An edit of so many items that it is worked out on another thread, while frames go on.
//!
//! It is applied when it is ready, or before the next input that could edit, whichever comes first. The
//! result therefore never depends on how long it took.

use std::fmt;
use std::time::Duration;

use super::Selection;
use crate::document::{Document, PreparedEdit};
use crate::jobs::{Job, JobPanicked, Priority};
use crate::model::{EditError, Operation, Origin, Transaction};
use crate::render::DragPreview;

/// An edit of fewer items takes less than a frame or two.
pub const MIN_ITEMS: usize = 5000;

#[derive(Debug, thiserror::Error)]
pub enum LargeEditError {
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(transparent)]
    Panicked(#[from] JobPanicked),
}

pub struct LargeEdit {
    job: Job<Result<(PreparedEdit, Selection), EditError>>,
    /// The items that were dragged, which stay where they were dropped until the edit is applied.
    pub dragged: Option<DragPreview>,
}

impl LargeEdit {
    pub fn start(
        document: &Document,
        time: i64,
        selection: Selection,
        dragged: Option<DragPreview>,
        operations: impl FnOnce(&Selection) -> Vec<Operation> + Send + 'static,
    ) -> Self {
        let board = document.shared_board();
        // The tiles' threads give way to the main loop, and are never held by long work.
        let job = document.jobs.pool.spawn(Priority::Tile, move |_| {
            let transaction = Transaction { origin: Origin::LOCAL, time, operations: operations(&selection) };
            let edit = PreparedEdit::new(board, transaction)?;
            let board = edit.board();
            let selection =
                Selection::of(board.scene(), selection.items().iter().filter_map(|item| board.get(item.id)));
            // The frame is cached, and may mean measuring every item.
            selection.frame();
            Ok((edit, selection))
        });
        Self { job, dragged }
    }

    /// Returns the edit and the selection after it, if they are ready within `timeout`.
    pub fn wait(&self, timeout: Duration) -> Option<Result<(PreparedEdit, Selection), LargeEditError>> {
        Some(self.job.wait(timeout)?.map_err(LargeEditError::from).and_then(|outcome| Ok(outcome?)))
    }
}

impl fmt::Debug for LargeEdit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("LargeEdit").finish_non_exhaustive()
    }
}
