//! The document, through which every edit passes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use super::{DocumentFile, DocumentJobs};
use crate::history::{Direction, History};
use crate::jobs::JobPool;
use crate::model::{Board, Change, Damage, EditError, Origin, Transaction};
use crate::playback::Player;
use crate::store::{Entry, Snapshot};

/// Identifies a document for as long as the program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DocumentId(u64);

pub struct Document {
    id: DocumentId,
    board: Board,
    local_history: History,
    /// The histories of other origins, which are not saved.
    other_histories: FxHashMap<Origin, History>,
    revision: u64,
    damage: Vec<Damage>,
    pub file: DocumentFile,
    pub jobs: DocumentJobs,
    /// The replay that is showing in place of the board.
    pub replay: Option<Box<Player>>,
}

impl Document {
    pub fn new(mut board: Board, history: History, file: DocumentFile, pool: &JobPool) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        for item in history.steps().flat_map(|(_, step)| step.items()) {
            board.reserve_orders(item.order..=item.order);
        }
        Self {
            id: DocumentId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            board,
            local_history: history,
            other_histories: FxHashMap::default(),
            revision: 0,
            damage: Vec::new(),
            file,
            jobs: DocumentJobs::new(pool.clone()),
            replay: None,
        }
    }

    pub fn empty(file: DocumentFile, pool: &JobPool) -> Self {
        Self::new(Board::default(), History::default(), file, pool)
    }

    pub fn id(&self) -> DocumentId {
        self.id
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Returns a number that goes up with every edit.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Returns whether the board is empty and has no history.
    pub fn is_untouched(&self) -> bool {
        self.board.item_count() == 0 && self.local_history.steps().next().is_none()
    }

    /// Returns all that a file holds of the board.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { scene: self.board.scene().clone(), history: self.local_history.clone() }
    }

    /// Validates a transaction and applies it as one step of its origin's history. The change goes to
    /// the model, the history, the file and the tiles, and is returned.
    pub fn apply(&mut self, transaction: Transaction) -> Result<Arc<Change>, EditError> {
        self.check_writable()?;
        self.apply_recovered(transaction)
    }

    /// Does the same even if the file can only be viewed, for work that must not be dropped.
    pub fn apply_recovered(&mut self, transaction: Transaction) -> Result<Arc<Change>, EditError> {
        let change = Arc::new(transaction.resolve(&self.board)?);
        if !change.is_empty() {
            self.history_mut(transaction.origin).record(change.clone());
            self.commit(&transaction, change.clone(), transaction.origin == Origin::LOCAL);
        }
        Ok(change)
    }

    /// Returns whether the local user has a step to undo or redo.
    pub fn can_step(&self, direction: Direction) -> bool {
        self.local_history.can(direction)
    }

    /// Undoes or redoes one of `origin`'s steps and returns the change, or `None` if there is no step.
    /// A step that other origins have overwritten completely is passed over.
    pub fn step(
        &mut self,
        direction: Direction,
        origin: Origin,
        time: i64,
    ) -> Result<Option<Arc<Change>>, EditError> {
        self.check_writable()?;
        loop {
            let history = if origin == Origin::LOCAL {
                &mut self.local_history
            } else {
                self.other_histories.entry(origin).or_default()
            };
            let Some(operations) = history.step(direction, &self.board) else { return Ok(None) };
            let transaction = Transaction { origin, time, operations };
            let change = Arc::new(transaction.resolve(&self.board)?);
            if !change.is_empty() {
                self.commit(&transaction, change.clone(), false);
                return Ok(Some(change));
            }
        }
    }

    /// Returns the changes that the tiles have not been told about yet.
    pub fn take_damage(&mut self) -> Vec<Damage> {
        std::mem::take(&mut self.damage)
    }

    /// Closes the file once all that is queued has been written, and frees the board in the background.
    pub fn close(self, pool: &JobPool) {
        self.file.close();
        pool.drop_later((self.board, self.local_history));
    }

    fn check_writable(&self) -> Result<(), EditError> {
        if self.file.refusal().is_some() { Err(EditError::ReadOnly) } else { Ok(()) }
    }

    fn history_mut(&mut self, origin: Origin) -> &mut History {
        if origin == Origin::LOCAL {
            &mut self.local_history
        } else {
            self.other_histories.entry(origin).or_default()
        }
    }

    fn commit(&mut self, transaction: &Transaction, change: Arc<Change>, is_new_step: bool) {
        log::trace!("{:?} edited the board at {}", transaction.origin, transaction.time);
        let others = self.other_histories.iter_mut().map(|(&origin, history)| (origin, history));
        for (origin, history) in others.chain([(Origin::LOCAL, &mut self.local_history)]) {
            if origin != transaction.origin {
                history.note_foreign_edit();
            }
        }
        self.damage.push(self.board.apply(change.clone()));
        self.revision += 1;
        let history = &self.local_history;
        self.file.save(Entry { change, is_new_step, first_step: history.first(), cursor: history.cursor() });
    }
}
