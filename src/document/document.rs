//! The document, through which every edit passes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::pending_ink::PendingInk;
use super::{DocumentFile, DocumentJobs, PreparedEdit, Reload};
use crate::geometry::Rect;
use crate::history::{Cause, Direction, Entry, History, revert_all};
use crate::jobs::JobPool;
use crate::lesson::Lesson;
use crate::model::{
    Board, Change, Damage, EditError, Id, Item, Layers, Operation, Origin, Transaction, reattached,
};
use crate::playback::Player;
use crate::recording::Recording;
use crate::settings::Paper;
use crate::sharing::{Person, Role, Session};
use crate::store::{RecordingEdit, Snapshot, StoreError, UndoReader};

/// Identifies a document for as long as the program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DocumentId(u64);

/// Why the history could not be gone back through.
#[derive(Debug, thiserror::Error)]
pub enum HistoryError {
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error("the board's file cannot be read: {0}")]
    Read(#[from] StoreError),
    #[error("the older part of the history has been lost")]
    Lost,
}

pub struct Document {
    id: DocumentId,
    board: Arc<Board>,
    history: History,
    recordings: Arc<Vec<Recording>>,
    undo_reader: UndoReader,
    pending_ink: PendingInk,
    revision: u64,
    damage: Vec<Damage>,
    pub file: DocumentFile,
    pub jobs: DocumentJobs,
    /// The replay or the history view that is showing in place of the board.
    pub replay: Option<Box<Player>>,
    /// The lesson that `replay` is playing, if it is one.
    pub lesson: Option<Arc<Lesson>>,
    /// This is set while the board is shared, or is one that has been joined.
    pub session: Option<Session>,
}

impl Document {
    pub fn new(board: Board, history: History, file: DocumentFile, pool: &JobPool) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: DocumentId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            board: Arc::new(board),
            history,
            recordings: Arc::default(),
            undo_reader: UndoReader::default(),
            pending_ink: PendingInk::default(),
            revision: 0,
            damage: Vec::new(),
            file,
            jobs: DocumentJobs::new(pool.clone()),
            replay: None,
            lesson: None,
            session: None,
        }
    }

    /// Makes an empty board, which has no pattern of its own unless one is given.
    pub fn empty(pattern: Option<Paper>, file: DocumentFile, pool: &JobPool) -> Self {
        let layers = Layers::default().edited(|layer| layer.pattern = pattern);
        Self::new(Board::new(Vec::new(), layers), History::default(), file, pool)
    }

    pub fn id(&self) -> DocumentId {
        self.id
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Returns the board for another thread to read. An edit that is made meanwhile has to copy it.
    pub fn shared_board(&self) -> Arc<Board> {
        self.board.clone()
    }

    /// Returns a number that goes up with every edit.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Returns the recordings, oldest first.
    pub fn recordings(&self) -> &[Recording] {
        &self.recordings
    }

    pub fn recording(&self, id: Id) -> Option<&Recording> {
        self.recordings.iter().find(|recording| recording.id == id)
    }

    pub fn playing_lesson(&self) -> Option<(&Lesson, &Player)> {
        self.lesson.as_deref().zip(self.replay.as_deref())
    }

    /// Returns whether the board is empty, and has no history and no recordings.
    pub fn is_untouched(&self) -> bool {
        self.board.item_count() == 0 && self.history.numbers().is_empty() && self.recordings.is_empty()
    }

    /// Returns whether the board can only be viewed, because of its file or of its host.
    pub fn is_read_only(&self) -> bool {
        self.file.refusal().is_some()
            || self.session.as_ref().is_some_and(|session| session.role() == Role::Viewer)
    }

    /// Returns the other people who are on the board.
    pub fn people(&self) -> &[Arc<Person>] {
        self.session.as_ref().map_or(&[], |session| session.people())
    }

    /// Returns whether the board is somebody else's, which has been joined.
    pub fn is_joined(&self) -> bool {
        self.session.as_ref().is_some_and(|session| !session.is_host())
    }

    /// Returns all that a file holds of the board.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            scene: self.board.scene().clone(),
            history: self.history.clone(),
            saved_log: self.file.saved_log().clone(),
            recordings: self.recordings.clone(),
        }
    }

    /// Validates a transaction and applies it as one step of its origin's history. The change goes to
    /// the model, the history, the file and the tiles, and is returned.
    pub fn apply(&mut self, transaction: Transaction) -> Result<Arc<Change>, EditError> {
        self.check_writable()?;
        self.apply_recovered(transaction)
    }

    /// Applies a transaction even if the file can only be viewed, for work that must not be dropped.
    pub fn apply_recovered(&mut self, transaction: Transaction) -> Result<Arc<Change>, EditError> {
        let change = Arc::new(transaction.resolve(&self.board)?);
        if change.layers.is_some() && self.is_joined() {
            return Err(EditError::HostOnly);
        }
        if !change.is_empty() {
            self.commit(transaction.origin, transaction.time, Cause::Edit, change.clone());
        }
        Ok(change)
    }

    /// Applies an edit that has been prepared. If the board has changed since then, the work is done again.
    pub fn apply_prepared(&mut self, edit: PreparedEdit) -> Result<Arc<Change>, EditError> {
        let PreparedEdit { transaction, before, after, damage } = edit;
        if !Arc::ptr_eq(&before, &self.board) {
            return self.apply(transaction);
        }
        self.check_writable()?;
        let change = damage.change.clone();
        if !change.is_empty() {
            self.board = Arc::new(after);
            self.record(transaction.origin, transaction.time, Cause::Edit, damage);
        }
        self.jobs.pool.drop_later((before, transaction));
        Ok(change)
    }

    /// Returns whether the local user has a step to undo or redo.
    pub fn can_step(&self, direction: Direction) -> bool {
        self.history.top(direction, Origin::LOCAL).is_some()
    }

    /// Undoes or redoes one of `origin`'s steps and returns the change, or `None` if there is no step.
    /// A step that other origins have overwritten completely is passed over.
    pub fn step(
        &mut self,
        direction: Direction,
        origin: Origin,
        time: i64,
    ) -> Result<Option<Arc<Change>>, HistoryError> {
        self.check_writable()?;
        while let Some(number) = self.history.top(direction, origin) {
            let Some(entry) = self.entry_on_top(number, origin)? else {
                self.history.pop(direction, origin, None);
                return Err(HistoryError::Lost);
            };
            let transaction =
                Transaction { origin, time, operations: self.history.revert(&entry, &self.board) };
            let change = Arc::new(transaction.resolve(&self.board)?);
            self.history.pop(direction, origin, entry.below.filter(|&below| below < number));
            if !change.is_empty() {
                self.commit(origin, time, Cause::Step(direction), change.clone());
                return Ok(Some(change));
            }
        }
        Ok(None)
    }

    /// Puts the board back as it was before the entry with this number, as an edit that can be undone.
    pub fn restore(&mut self, number: u64, time: i64) -> Result<Arc<Change>, HistoryError> {
        let entries = self.snapshot().entries_from(number)?;
        if entries.first().is_some_and(|oldest| oldest.number != number) {
            return Err(HistoryError::Lost);
        }
        let change = revert_all(&self.board, &entries);
        Ok(self.apply(Transaction {
            origin: Origin::LOCAL,
            time,
            operations: vec![Operation::Restore(Arc::new(change))],
        })?)
    }

    /// Keeps a file that is edited in place in step with the board, and returns what another program has
    /// written to it, unless the user `is_busy`.
    pub fn update_in_place(&mut self, is_busy: bool, now: Duration) -> Option<Reload> {
        self.file.in_place.as_mut()?.update(self.board.scene(), is_busy, now, &self.jobs.pool)
    }

    /// Writes any edits to a file that is edited in place and waits for that. Returns what `update_in_place` does.
    pub fn flush_in_place(&mut self, is_busy: bool) -> Option<Reload> {
        self.file.in_place.as_mut()?.flush(self.board.scene(), is_busy, &self.jobs.pool)
    }

    /// Makes the board what another program has written to its file, as an edit that can be undone.
    pub fn reload(&mut self, reload: Reload, time: i64) -> Result<Arc<Change>, EditError> {
        let [old, new] = [&*self.board, &reload.board];
        let layers = [old, new].map(|board| board.scene().layers().clone());
        let mut change = Change { layers: Some(layers), ..Change::default() };
        for item in new.scene().items() {
            change.record(old.get(item.id), Some(item));
        }
        let gone =
            old.scene().intersecting(Rect::EVERYTHING).into_iter().filter(|item| new.get(item.id).is_none());
        change.removed.extend(gone.cloned());
        let operations = vec![Operation::Restore(Arc::new(change))];
        let change = self.apply_recovered(Transaction { origin: Origin::LOCAL, time, operations })?;
        if let Some(file) = &mut self.file.in_place {
            file.accept(reload);
        }
        Ok(change)
    }

    /// Applies what the other people on a shared board have done, apart from their changes to the items that the user
    /// `is_working_on`. Returns whether there was anything.
    pub fn receive(&mut self, time: i64, is_working_on: &dyn Fn(Id) -> bool) -> bool {
        let change = self.session.as_mut().map(|session| session.take_change(&self.board, is_working_on));
        let Some(change) = change.filter(|change| !change.is_empty()).map(Arc::new) else { return false };
        self.commit(Origin::REMOTE, time, Cause::Edit, change.clone());
        // Only the host mends connectors, or several people would overwrite each other's mending.
        let mending = if self.is_joined() { None } else { self.mend_connectors(&change, time) };
        if let Some(session) = &mut self.session {
            session.note_scene(&change, self.board.scene());
            if let Some(mending) = &mending {
                session.publish(mending, self.board.scene());
            }
        }
        true
    }

    /// Changes the recordings, and saves the change. That is no step of the board's history.
    pub fn edit_recordings(&mut self, edit: RecordingEdit) {
        edit.apply(Arc::make_mut(&mut self.recordings));
        self.file.save_recording(edit);
    }

    /// Takes the recordings that the board's file holds already.
    pub(super) fn with_recordings(self, recordings: Vec<Recording>) -> Self {
        Self { recordings: Arc::new(recordings), ..self }
    }

    /// Forgets every entry, and the recordings that are played from them. It rewrites the file, so that nothing that
    /// was erased is left in it.
    pub fn clear_history(&mut self) -> Result<(), EditError> {
        self.check_writable()?;
        self.history = self.history.cleared();
        self.recordings = Arc::default();
        self.undo_reader = UndoReader::default();
        self.revision += 1;
        self.file.rewrite(self.snapshot());
        Ok(())
    }

    /// Adds the work that a crash kept out of the log: a draft, and items that waited behind a large edit.
    pub(super) fn recover(&mut self, draft: Option<Item>) {
        let mut items = match self.file.path().filter(|_| self.file.refusal().is_none()) {
            Some(path) => self.pending_ink.recover(path, self.history.numbers().end, self.file.folders()),
            None => Vec::new(),
        };
        items.retain(|item| self.board.get(item.id).is_none());
        for item in draft.map(Arc::new).into_iter().chain(items) {
            let time = item.created;
            let operation =
                if self.board.get(item.id).is_some() { Operation::Replace } else { Operation::Insert };
            let transaction =
                Transaction { origin: Origin::LOCAL, time, operations: vec![operation(vec![item])] };
            if let Err(error) = self.apply_recovered(transaction) {
                log::warn!("unfinished work could not be recovered: {error}");
            }
        }
    }

    /// Keeps new items safe while the file is behind, and frees old entries once it has caught up.
    pub fn follow_file(&mut self) {
        let pool = &self.jobs.pool;
        self.pending_ink.update(&self.file, pool, Duration::ZERO);
        if let Some(session) = self.session.as_mut().filter(|_| self.file.is_saved()) {
            session.note_saved();
        }
        let dropped = if self.file.is_saved() { self.history.trim() } else { Vec::new() };
        if !dropped.is_empty() {
            pool.drop_later(dropped);
        }
    }

    /// Returns the changes that the tiles have not been told about yet.
    pub fn take_damage(&mut self) -> Vec<Damage> {
        std::mem::take(&mut self.damage)
    }

    /// Closes the file once all that is queued has been written, and frees the board in the background.
    pub fn close(mut self) {
        let pool = &self.jobs.pool;
        self.pending_ink.update(&self.file, pool, Duration::MAX);
        self.file.close();
        pool.drop_later((self.board, self.history));
    }

    fn check_writable(&self) -> Result<(), EditError> {
        if self.is_read_only() { Err(EditError::ReadOnly) } else { Ok(()) }
    }

    fn entry_on_top(&mut self, number: u64, origin: Origin) -> Result<Option<Entry>, StoreError> {
        if let Some(entry) = self.history.recent_entry(number) {
            Ok(Some(entry.clone()))
        } else if self.history.is_undisturbed(number, origin) {
            self.undo_reader.entry(number, &self.board, &self.history, self.file.saved_log())
        } else {
            // An entry can be decoded only on the board that it left, so all later ones are gone through.
            Ok(self
                .snapshot()
                .entries_from(number)?
                .into_iter()
                .next()
                .filter(|entry| entry.number == number))
        }
    }

    /// Puts the connectors that other people's `change` has left off their items back on them. Returns that
    /// change, if there was any to make.
    fn mend_connectors(&mut self, change: &Change, time: i64) -> Option<Arc<Change>> {
        let mut mending = Change::default();
        for connector in reattached(change, &self.board) {
            mending.record(self.board.get(connector.id), Some(&Arc::new(connector)));
        }
        if mending.is_empty() {
            return None;
        }
        let mending = Arc::new(mending);
        self.commit(Origin::REMOTE, time, Cause::Edit, mending.clone());
        Some(mending)
    }

    fn commit(&mut self, origin: Origin, time: i64, cause: Cause, change: Arc<Change>) {
        let damage = Arc::make_mut(&mut self.board).apply(change);
        self.record(origin, time, cause, damage);
    }

    /// Passes a change that the board has had to the tiles, the history, the file and the other people.
    fn record(&mut self, origin: Origin, time: i64, cause: Cause, damage: Damage) {
        let change = damage.change.clone();
        self.damage.push(damage);
        self.revision += 1;
        if let Some(session) = self.session.as_mut().filter(|_| origin != Origin::REMOTE) {
            session.publish(&change, self.board.scene());
        }
        let entry = self.history.record(time, origin, cause, change);
        self.pending_ink.note(&entry);
        self.file.save(entry, self.history.stacks(Origin::LOCAL));
    }
}
