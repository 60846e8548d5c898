//! Interleaves fixed steps with time-stamped input.

use std::time::Duration;

use super::FixedStep;

/// Advances the fixed step along the real clock, stopping at each input.
///
/// A frame advances to each input's time stamp in turn and then to the present. Steps and inputs therefore
/// interleave the same way at any frame rate. No steps are due for an instant that has already passed, so a
/// late input joins the next step.
#[derive(Clone, Debug)]
pub struct Timeline {
    pub step: FixedStep,
    reached: Duration,
}

impl Timeline {
    pub fn new(step: FixedStep) -> Self {
        Self { step, reached: Duration::ZERO }
    }

    /// Returns the number of steps due up to `instant`, during the frame that ends at `now`. Time that is
    /// further back than one frame may simulate is dropped.
    pub fn advance_to(&mut self, instant: Duration, now: Duration) -> u32 {
        let horizon = now.saturating_sub(self.step.max_frame_time());
        let stalled = self.move_to(instant.min(horizon));
        self.step.count_dropped(stalled);
        let elapsed = self.move_to(instant);
        self.step.advance(elapsed)
    }

    /// Skips idle time, in which steps would change nothing.
    pub fn skip_to(&mut self, instant: Duration) {
        let elapsed = self.move_to(instant);
        self.step.skip(elapsed);
    }

    /// Skips paused time. No steps become due for it, and alpha does not change.
    pub fn hold_until(&mut self, instant: Duration) {
        self.move_to(instant);
    }

    fn move_to(&mut self, instant: Duration) -> Duration {
        let elapsed = instant.saturating_sub(self.reached);
        self.reached += elapsed;
        elapsed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn inputs_inside_a_stall_do_not_raise_the_frames_limit() {
        let mut timeline = Timeline::new(FixedStep::new(120));
        let steps: u32 = (1..=20).map(|input| timeline.advance_to(MS * 100 * input, MS * 2000)).sum();
        assert_eq!((steps, timeline.step.dropped()), (30, MS * 1750));
    }

    #[test]
    fn resuming_causes_no_burst() {
        let mut timeline = Timeline::new(FixedStep::new(100));
        timeline.advance_to(MS * 5, MS * 5);
        timeline.hold_until(MS * 60_000);
        assert_eq!(timeline.step.alpha(), 0.5);
        assert_eq!(timeline.advance_to(MS * 60_005, MS * 60_005), 1);
        assert_eq!(timeline.step.dropped(), Duration::ZERO);
    }

    #[test]
    fn idle_time_keeps_the_steps_on_their_grid() {
        let mut timeline = Timeline::new(FixedStep::new(100));
        timeline.skip_to(MS * 9_007);
        assert_eq!(timeline.advance_to(MS * 9_009, MS * 9_010), 0);
        assert_eq!(timeline.advance_to(MS * 9_010, MS * 9_010), 1);
    }
}
