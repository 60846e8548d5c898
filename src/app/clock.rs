//! Whether, and how fast, the simulation runs.

use crate::motion::{FixedStep, Timeline};

const SLOW_MOTION_SPEEDS: [f64; 4] = [1.0, 0.5, 0.25, 0.1];

pub struct Clock {
    pub timeline: Timeline,
    pub is_paused: bool,
    /// Ticks run even at rest, as in a timed run.
    pub never_idles: bool,
    /// The debug overlay shows, which also keeps ticks running at rest.
    pub shows_overlay: bool,
    time_scale: f64,
    slow_motion: usize,
}

impl Clock {
    pub fn new(hz: u32, time_scale: f64, never_idles: bool, shows_overlay: bool) -> Self {
        let mut timeline = Timeline::new(FixedStep::new(hz));
        timeline.step.set_time_scale(time_scale);
        Self { timeline, is_paused: false, never_idles, shows_overlay, time_scale, slow_motion: 0 }
    }

    /// Returns how many simulated seconds pass in a real one.
    pub fn speed(&self) -> f64 {
        self.time_scale * SLOW_MOTION_SPEEDS[self.slow_motion]
    }

    pub fn is_slowed(&self) -> bool {
        self.slow_motion > 0
    }

    pub fn cycle_slow_motion(&mut self) {
        self.slow_motion = (self.slow_motion + 1) % SLOW_MOTION_SPEEDS.len();
        self.timeline.step.set_time_scale(self.speed());
    }

    /// Returns how far a frame is between the last two ticks. While paused, a frame shows the last
    /// tick's result, so that each single step can be seen whole.
    pub fn alpha(&self) -> f64 {
        if self.is_paused { 1.0 } else { self.timeline.step.alpha() }
    }
}
