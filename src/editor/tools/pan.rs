use std::time::Duration;

use glam::DVec2;

use crate::editor::workspace::Workspace;
use crate::motion::VelocityTracker;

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

    pub fn follow(&mut self, space: &mut Workspace, at: Duration, position: DVec2) {
        space.camera.drag_by(position - self.last);
        self.tracker.record(at, position);
        self.last = position;
    }

    pub fn release(&self, space: &mut Workspace, at: Duration) {
        space.camera.fling(self.tracker.velocity(at));
    }
}
