//! Dragging the board.

use std::time::Duration;

use glam::DVec2;

use crate::motion::{Camera, VelocityTracker};

#[derive(Debug)]
pub struct Panning {
    last: DVec2,
    tracker: VelocityTracker,
}

impl Panning {
    pub fn begin(at: Duration, position: DVec2) -> Self {
        let mut tracker = VelocityTracker::default();
        tracker.record(at, position);
        Self { last: position, tracker }
    }

    pub fn update(&mut self, camera: &mut Camera, at: Duration, position: DVec2) {
        camera.drag_by(position - self.last);
        self.tracker.record(at, position);
        self.last = position;
    }

    pub fn release(&self, camera: &mut Camera, at: Duration) {
        camera.fling(self.tracker.velocity(at));
    }
}
