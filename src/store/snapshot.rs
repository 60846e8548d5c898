//! A board at one moment, together with how it came to be.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::error::Result;
use super::log_rows::LogRows;
use super::saved_log::SavedLog;
use crate::geometry::Rect;
use crate::history::{Entry, History};
use crate::model::{Board, Change, Id, Item, Layers, Scene};
use crate::recording::Recording;

/// An undo that has to read the file reads this much of the log, for the undos that are likely to follow.
const READ_AHEAD_BYTES: usize = 256 << 10;

/// All that a file holds of a board. It is cheap to make, and safe to hand to another thread.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub scene: Scene,
    pub history: History,
    pub saved_log: SavedLog,
    pub recordings: Arc<Vec<Recording>>,
}

impl Snapshot {
    /// Returns the entries from the one with this number on, oldest first. If part of the log has been
    /// lost, they begin after it.
    pub fn entries_from(&self, first: u64) -> Result<Vec<Entry>> {
        let saved = self.history.saved_numbers();
        let rows = self.saved_log.read(first.max(saved.start)..saved.end, usize::MAX)?;
        let mut entries = Vec::new();
        if !rows.rows.is_empty() {
            let mut past = Rewinder::new(self.scene.intersecting(Rect::EVERYTHING), self.scene.layers());
            for entry in self.history.recent().rev() {
                past.revert(&entry.change);
            }
            for row in 0..rows.rows.len() {
                entries.push(past.step_back(&rows, row)?);
            }
            entries.reverse();
        }
        entries.extend(self.history.recent().filter(|entry| entry.number >= first).cloned());
        Ok(entries)
    }
}

/// A board that is taken back through its log, one entry at a time.
pub(super) struct Rewinder {
    items: FxHashMap<Id, Arc<Item>>,
    layers: Layers,
}

impl Rewinder {
    pub fn new<'a>(items: impl IntoIterator<Item = &'a Arc<Item>>, layers: &Layers) -> Self {
        Self {
            items: items.into_iter().map(|item| (item.id, item.clone())).collect(),
            layers: layers.clone(),
        }
    }

    /// Decodes the row with this index, which must be the newest that is still in effect, and reverts it.
    pub fn step_back(&mut self, rows: &LogRows, index: usize) -> Result<Entry> {
        let entry = rows.decode(&rows.rows[index], |id| self.items.get(&id), &self.layers)?;
        self.revert(&entry.change);
        Ok(entry)
    }

    fn revert(&mut self, change: &Change) {
        for item in &change.added {
            self.items.remove(&item.id);
        }
        self.items.extend(change.removed.iter().map(|item| (item.id, item.clone())));
        if let Some([before, _]) = &change.layers {
            self.layers = before.clone();
        }
    }
}

/// Reads the entries that undo and redo need from the file.
#[derive(Default)]
pub struct UndoReader {
    rows: LogRows,
}

impl UndoReader {
    /// Returns an entry that left the board exactly as it is now, or `None` if the log has lost it.
    pub fn entry(
        &mut self,
        number: u64,
        board: &Board,
        history: &History,
        log: &SavedLog,
    ) -> Result<Option<Entry>> {
        if self.rows.get(number).is_none() {
            self.rows = log.read(history.numbers().start..number + 1, READ_AHEAD_BYTES)?;
        }
        let decode = |row| self.rows.decode(row, |id| board.get(id), board.scene().layers());
        self.rows.get(number).map(decode).transpose()
    }
}
