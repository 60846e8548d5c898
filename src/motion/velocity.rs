use std::collections::VecDeque;
use std::time::Duration;

use glam::DVec2;

/// Only this much of a drag's end says how fast it was let go.
const MEMORY: Duration = Duration::from_millis(80);
/// A pointer that has not moved for this long was put down, not thrown.
const STOPPED: Duration = Duration::from_millis(50);
/// Positions that arrive in one burst say nothing about speed.
const SHORTEST: Duration = Duration::from_millis(4);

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
        self.recent.retain(|&(then, _)| at.saturating_sub(then) <= MEMORY);
        self.recent.push_back((at, position));
    }

    /// Pixels a second, for a release at `at`.
    pub fn velocity(&self, at: Duration) -> DVec2 {
        let (Some(&(start, from)), Some(&(end, to))) = (self.recent.front(), self.recent.back()) else {
            return DVec2::ZERO;
        };
        let span = end.saturating_sub(start);
        if span < SHORTEST || at.saturating_sub(end) > STOPPED {
            return DVec2::ZERO;
        }
        (to - from) / span.as_secs_f64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letting_go_while_moving_throws_and_after_a_pause_does_not() {
        let (mut tracker, ms) = (VelocityTracker::default(), Duration::from_millis);
        for step in 0..50 {
            tracker.record(ms(step * 8), DVec2::X * (step * 4) as f64);
        }
        assert!(tracker.velocity(ms(400)).distance(DVec2::X * 500.0) < 1e-9);
        assert_eq!(tracker.velocity(ms(500)), DVec2::ZERO);
    }
}
