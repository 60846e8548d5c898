//! The steps that one origin can undo and redo.

use std::collections::VecDeque;
use std::sync::Arc;

use super::rebase::rebase;
use crate::model::{Board, Change, Operation};

/// This holds about 30,000 handwritten words. The newest step is kept whatever its size.
const MAX_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

/// Steps are numbered from the first that the board ever had.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    steps: VecDeque<Arc<Change>>,
    first: u64,
    /// How many of `steps` are in effect.
    done: usize,
    bytes: usize,
    /// Another origin has edited the board since the steps with lower numbers were made.
    first_unshared: u64,
}

impl History {
    /// Resumes from `steps` numbered from `first`, of which those before `cursor` are in effect.
    pub fn resume(first: u64, cursor: u64, steps: Vec<Change>) -> Option<Self> {
        let done = usize::try_from(cursor.checked_sub(first)?).ok().filter(|&done| done <= steps.len())?;
        let bytes = steps.iter().map(Change::bytes).sum();
        Some(Self { steps: steps.into_iter().map(Arc::new).collect(), first, done, bytes, first_unshared: 0 })
    }

    pub fn first(&self) -> u64 {
        self.first
    }

    /// Returns the number that the next step will have.
    pub fn cursor(&self) -> u64 {
        self.first + self.done as u64
    }

    pub fn steps(&self) -> impl Iterator<Item = (u64, &Change)> {
        (self.first..).zip(self.steps.iter().map(Arc::as_ref))
    }

    pub fn can(&self, direction: Direction) -> bool {
        self.next_index(direction).is_some()
    }

    /// Adds a step, in place of any that could have been redone.
    pub fn record(&mut self, change: Arc<Change>) {
        self.first_unshared = self.first_unshared.min(self.cursor());
        self.bytes -= self.steps.drain(self.done..).map(|step| step.bytes()).sum::<usize>();
        self.bytes += change.bytes();
        while self.bytes > MAX_BYTES
            && let Some(oldest) = self.steps.pop_front()
        {
            self.bytes -= oldest.bytes();
            self.first += 1;
        }
        self.steps.push_back(change);
        self.done = self.steps.len();
    }

    /// Notes that another origin has edited the board, so the steps so far no longer fit it exactly.
    pub fn note_foreign_edit(&mut self) {
        self.first_unshared = self.first + self.steps.len() as u64;
    }

    /// Moves past one step, and returns the operations that undo or redo it on `board`.
    pub fn step(&mut self, direction: Direction, board: &Board) -> Option<Vec<Operation>> {
        let index = self.next_index(direction)?;
        let change = match direction {
            Direction::Undo => Arc::new(self.steps[index].inverted()),
            Direction::Redo => self.steps[index].clone(),
        };
        self.done = index + usize::from(direction == Direction::Redo);
        let is_exact = self.first + index as u64 >= self.first_unshared;
        Some(if is_exact { vec![Operation::Restore(change)] } else { rebase(&change, board) })
    }

    fn next_index(&self, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Undo => self.done.checked_sub(1),
            Direction::Redo => (self.done < self.steps.len()).then_some(self.done),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::model::testing::scribble;

    fn history_of(steps: usize, points: usize) -> History {
        let stroke = scribble(&mut fastrand::Rng::with_seed(1), DVec2::ZERO, 99.0, points);
        let change = Arc::new(Change { added: vec![stroke.into()], ..Change::default() });
        let mut history = History::default();
        for _ in 0..steps {
            history.record(change.clone());
        }
        history
    }

    #[test]
    fn ten_thousand_ordinary_steps_are_all_kept() {
        let history = history_of(10_000, 300);
        assert_eq!((history.first(), history.cursor()), (0, 10_000));
    }

    #[test]
    fn the_oldest_steps_go_when_the_cap_is_reached() {
        let history = history_of(2000, 20_000);
        assert!(history.first() > 0 && history.cursor() == 2000);
        assert!((MAX_BYTES / 2..=MAX_BYTES).contains(&history.steps().map(|(_, step)| step.bytes()).sum()));
    }
}
