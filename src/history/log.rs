//! The log of every change, and each origin's undo and redo stacks within it.
//!
//! The log only grows. An undo is a new entry that reverts an earlier one, and a redo is a new entry
//! that reverts the undo. A stack is a chain of entries, each of which names the one below it.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::rebase::rebase;
use crate::model::{Board, Change, Operation, Origin};

/// Entries that have been saved stay in memory up to about this size, and older ones are read from the file.
const CACHE_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

/// Why an entry was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Edit,
    Step(Direction),
}

/// One change to the board.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub number: u64,
    /// When it was made, in milliseconds since 1970, or 0 if that is unknown.
    pub time: i64,
    pub origin: Origin,
    pub cause: Cause,
    /// The entry below it in the stack that it was put on.
    pub below: Option<u64>,
    pub change: Arc<Change>,
}

/// The entries that one origin's next undo and next redo would revert.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stacks {
    pub undo: Option<u64>,
    pub redo: Option<u64>,
    /// No other origin has made an entry with this number or a higher one.
    pub alone_since: u64,
}

impl Stacks {
    fn top_mut(&mut self, direction: Direction) -> &mut Option<u64> {
        match direction {
            Direction::Undo => &mut self.undo,
            Direction::Redo => &mut self.redo,
        }
    }
}

/// The newest part of the log, and the stacks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// The numbers of the entries that are only in the file. `recent` follows on from them.
    saved: Range<u64>,
    recent: VecDeque<Entry>,
    recent_bytes: usize,
    stacks: FxHashMap<Origin, Stacks>,
}

impl History {
    /// Resumes from a file that holds the entries with the numbers `saved`.
    pub fn resume(saved: Range<u64>, local: Stacks) -> Self {
        Self { saved, stacks: FxHashMap::from_iter([(Origin::LOCAL, local)]), ..Self::default() }
    }

    /// Returns the numbers of all the entries.
    pub fn numbers(&self) -> Range<u64> {
        self.saved.start..self.saved.end + self.recent.len() as u64
    }

    /// Returns the numbers of the entries that are not in memory.
    pub fn saved_numbers(&self) -> Range<u64> {
        self.saved.clone()
    }

    /// Returns the entries that are in memory, oldest first.
    pub fn recent(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.recent.iter()
    }

    pub fn recent_entry(&self, number: u64) -> Option<&Entry> {
        self.recent.get(usize::try_from(number.checked_sub(self.saved.end)?).ok()?)
    }

    pub fn stacks(&self, origin: Origin) -> Stacks {
        self.stacks.get(&origin).copied().unwrap_or_default()
    }

    /// Returns the number of the entry that a step would revert.
    pub fn top(&self, direction: Direction, origin: Origin) -> Option<u64> {
        self.stacks(origin).top_mut(direction).filter(|number| self.numbers().contains(number))
    }

    /// Returns whether the board is exactly as the entry on top of one of `origin`'s stacks left it.
    pub fn is_undisturbed(&self, number: u64, origin: Origin) -> bool {
        number >= self.stacks(origin).alone_since
    }

    /// Returns the operations that revert the entry on top of a stack, as far as other origins' work allows.
    pub fn revert(&self, entry: &Entry, board: &Board) -> Vec<Operation> {
        let inverse = entry.change.inverted();
        if self.is_undisturbed(entry.number, entry.origin) {
            vec![Operation::Restore(Arc::new(inverse))]
        } else {
            rebase(&inverse, board)
        }
    }

    /// Takes the top off a stack, which leaves `below` on top.
    pub fn pop(&mut self, direction: Direction, origin: Origin, below: Option<u64>) {
        *self.stacks.entry(origin).or_default().top_mut(direction) = below;
    }

    /// Adds an entry, and puts it on the stack that it belongs on. An edit leaves nothing to redo.
    pub fn record(&mut self, time: i64, origin: Origin, cause: Cause, change: Arc<Change>) -> Entry {
        let number = self.numbers().end;
        for (_, stacks) in self.stacks.iter_mut().filter(|(other, _)| **other != origin) {
            stacks.alone_since = number + 1;
        }
        let stacks = self.stacks.entry(origin).or_default();
        let below = match cause {
            Cause::Edit => {
                stacks.redo = None;
                stacks.undo.replace(number)
            }
            Cause::Step(Direction::Undo) => stacks.redo.replace(number),
            Cause::Step(Direction::Redo) => stacks.undo.replace(number),
        };
        self.recent_bytes += change.bytes();
        let entry = Entry { number, time, origin, cause, below, change };
        self.recent.push_back(entry.clone());
        entry
    }

    /// Drops old entries from memory, and returns them. Every entry must have been saved. The newest
    /// stays whatever its size, since it is the likeliest to be undone.
    pub fn trim(&mut self) -> Vec<Entry> {
        let mut dropped = Vec::new();
        while self.recent_bytes > CACHE_BYTES
            && self.recent.len() > 1
            && let Some(oldest) = self.recent.pop_front()
        {
            self.recent_bytes -= oldest.change.bytes();
            self.saved.end += 1;
            dropped.push(oldest);
        }
        dropped
    }

    /// Returns a history with no entries, whose numbers follow on from these.
    pub fn cleared(&self) -> Self {
        let next = self.numbers().end;
        Self { saved: next..next, ..Self::default() }
    }
}
