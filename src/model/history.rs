use std::collections::VecDeque;
use std::sync::Arc;

use super::Change;

/// About 30,000 handwritten words. The newest step is kept whatever its size.
const MAX_BYTES: usize = 64 << 20;

/// The steps that can be undone and redone. They are numbered from the board's first ever.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    steps: VecDeque<Arc<Change>>,
    first: u64,
    /// How many of `steps` are in effect.
    done: usize,
    bytes: usize,
}

impl History {
    /// Resumes from `steps` numbered from `first`, of which those before `cursor` are in effect.
    pub fn resume(first: u64, cursor: u64, steps: Vec<Change>) -> Option<Self> {
        let done = usize::try_from(cursor.checked_sub(first)?).ok().filter(|&done| done <= steps.len())?;
        let bytes = steps.iter().map(Change::bytes).sum();
        Some(Self { steps: steps.into_iter().map(Arc::new).collect(), first, done, bytes })
    }

    pub fn first(&self) -> u64 {
        self.first
    }

    /// The number that the next step will have.
    pub fn cursor(&self) -> u64 {
        self.first + self.done as u64
    }

    pub fn steps(&self) -> impl Iterator<Item = (u64, &Change)> {
        (self.first..).zip(self.steps.iter().map(Arc::as_ref))
    }

    pub fn can_undo(&self) -> bool {
        self.done > 0
    }

    pub fn can_redo(&self) -> bool {
        self.done < self.steps.len()
    }

    pub(super) fn record(&mut self, change: Arc<Change>) {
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

    pub(super) fn step_back(&mut self) -> Option<Arc<Change>> {
        self.done = self.done.checked_sub(1)?;
        Some(Arc::new(self.steps[self.done].inverted()))
    }

    pub(super) fn step_forward(&mut self) -> Option<Arc<Change>> {
        let change = self.steps.get(self.done)?.clone();
        self.done += 1;
        Some(change)
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::model::testing::scribble;

    fn history_of(steps: usize, points: usize) -> History {
        let change =
            Arc::new(Change::adding([scribble(&mut fastrand::Rng::with_seed(1), DVec2::ZERO, 99.0, points)]));
        let mut history = History::default();
        (0..steps).for_each(|_| history.record(change.clone()));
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
