//! Pointer velocity, for flings.

use std::collections::VecDeque;
use std::time::Duration;

use glam::DVec2;

/// The velocity is measured over this much time at the end of a drag.
const SAMPLE_WINDOW: Duration = Duration::from_millis(80);
/// A pointer that has not moved for this long has stopped, so releasing it starts no fling.
const STOP_TIMEOUT: Duration = Duration::from_millis(50);
/// Positions that span less time than this arrived in one burst, and give no usable speed.
const MIN_SPAN: Duration = Duration::from_millis(4);

/// Estimates a pointer's velocity from its time-stamped positions.
#[derive(Clone, Debug, Default)]
pub struct VelocityTracker {
    recent: VecDeque<(Duration, DVec2)>,
}

impl VelocityTracker {
    pub fn record(&mut self, at: Duration, position: DVec2) {
        if self.recent.back().is_some_and(|&(_, last)| last == position) {
            return;
        }
        self.recent.retain(|&(then, _)| at.saturating_sub(then) <= SAMPLE_WINDOW);
        self.recent.push_back((at, position));
    }

    /// Returns the velocity in pixels per second for a release at time `at`.
    pub fn velocity(&self, at: Duration) -> DVec2 {
        let (Some(&(start, from)), Some(&(end, to))) = (self.recent.front(), self.recent.back()) else {
            return DVec2::ZERO;
        };
        let span = end.saturating_sub(start);
        if span < MIN_SPAN || at.saturating_sub(end) > STOP_TIMEOUT {
            return DVec2::ZERO;
        }
        (to - from) / span.as_secs_f64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_while_moving_has_velocity_and_one_after_a_pause_has_none() {
        let mut tracker = VelocityTracker::default();
        let ms = Duration::from_millis;
        for step in 0..50 {
            tracker.record(ms(step * 8), DVec2::X * (step * 4) as f64);
        }
        assert!(tracker.velocity(ms(400)).distance(DVec2::X * 500.0) < 1e-9);
        assert_eq!(tracker.velocity(ms(500)), DVec2::ZERO);
    }
}
