//! The laser's trail, which is never part of the board.

use std::collections::VecDeque;

use glam::DVec2;

/// Seconds that a point of the trail lasts.
const LIFE: f64 = 0.9;
const MAX_POINTS: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Spark {
    /// On the board.
    pub position: DVec2,
    /// From 1, when new, to 0.
    pub strength: f64,
    /// It is joined to the one before.
    pub continues: bool,
}

/// Oldest first.
#[derive(Debug, Default)]
pub struct Trail(VecDeque<Spark>);

impl Trail {
    pub fn sparks(&self) -> Vec<Spark> {
        self.0.iter().copied().collect()
    }

    pub(super) fn add(&mut self, position: DVec2, continues: bool) {
        self.0.drain(..self.0.len().saturating_sub(MAX_POINTS));
        self.0.push_back(Spark { position, strength: 1.0, continues });
    }

    /// While the laser `is_on`, its newest point stays lit.
    pub(super) fn step(&mut self, dt: f64, is_on: bool) {
        let fading = self.0.len().saturating_sub(usize::from(is_on));
        self.0.iter_mut().take(fading).for_each(|spark| spark.strength -= dt / LIFE);
        self.0.retain(|spark| spark.strength > 0.0);
    }

    pub(super) fn is_gone(&self) -> bool {
        self.0.is_empty()
    }
}
