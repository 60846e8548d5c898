//! The laser's trail, which is never part of the board.

use std::collections::VecDeque;

use glam::DVec2;

/// How many seconds a point of the trail takes to fade.
const LIFETIME: f64 = 0.9;
const MAX_POINTS: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct LaserPoint {
    /// Its position on the board.
    pub position: DVec2,
    /// This fades from 1 to 0.
    pub strength: f64,
    /// Whether it is joined to the point before.
    pub continues: bool,
}

/// The points of the trail, oldest first.
#[derive(Debug, Default)]
pub struct LaserTrail(VecDeque<LaserPoint>);

impl LaserTrail {
    pub fn points(&self) -> Vec<LaserPoint> {
        self.0.iter().copied().collect()
    }

    pub fn move_to(&mut self, position: DVec2) {
        self.push(LaserPoint { position, strength: 1.0, continues: false });
    }

    pub fn line_to(&mut self, position: DVec2) {
        self.push(LaserPoint { position, strength: 1.0, continues: true });
    }

    /// Fades the trail. While the laser `is_on`, its newest point stays lit.
    pub fn step(&mut self, dt: f64, is_on: bool) {
        let fading = self.0.len().saturating_sub(usize::from(is_on));
        for point in self.0.iter_mut().take(fading) {
            point.strength -= dt / LIFETIME;
        }
        self.0.retain(|point| point.strength > 0.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn push(&mut self, point: LaserPoint) {
        self.0.drain(..self.0.len().saturating_sub(MAX_POINTS));
        self.0.push_back(point);
    }
}
