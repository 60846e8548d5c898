//! The fixed-timestep accumulator.

use std::time::Duration;

/// The longest frame that is simulated in full. A longer one is a stall, and the excess is dropped.
const MAX_FRAME_TIME: Duration = Duration::from_millis(250);
/// The most steps in one frame. It applies only when a high rate is also sped up, since `MAX_FRAME_TIME` is
/// otherwise the tighter limit.
const MAX_STEPS: u128 = 1000;
/// The time scale is kept in millionths.
const FULL_SPEED: u128 = 1_000_000;
/// The length of one step in the accumulator's units, which are nanoseconds times hertz times time scale.
/// Converting to them needs no division, so nothing is lost to rounding.
const STEP: u128 = 1_000_000_000 * FULL_SPEED;

/// Turns elapsed real time into a whole number of equal simulation steps.
#[derive(Clone, Debug)]
pub struct FixedStep {
    hz: u32,
    speed: u128,
    accumulator: u128,
    dropped: Duration,
}

impl FixedStep {
    pub fn new(hz: u32) -> Self {
        Self { hz: hz.max(1), speed: FULL_SPEED, accumulator: 0, dropped: Duration::ZERO }
    }

    /// Returns the simulated seconds in one step, which do not depend on the time scale.
    pub fn seconds(&self) -> f64 {
        1.0 / f64::from(self.hz)
    }

    pub fn hz(&self) -> u32 {
        self.hz
    }

    pub fn set_time_scale(&mut self, scale: f64) {
        self.speed = ((scale * FULL_SPEED as f64).round() as u128).max(1);
    }

    /// Adds `elapsed` real time and returns the number of steps that are due.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        let simulated = elapsed.min(self.max_frame_time());
        self.count_dropped(elapsed - simulated);
        self.accumulate(simulated) as u32
    }

    /// Skips time in which steps would have changed nothing. Later steps fall at the same instants as they
    /// otherwise would, so results do not depend on whether the loop slept.
    pub fn skip(&mut self, elapsed: Duration) {
        self.accumulate(elapsed);
    }

    /// Returns the most real time that one frame simulates.
    pub fn max_frame_time(&self) -> Duration {
        let capped = MAX_STEPS * STEP / self.units_per_nanosecond();
        Duration::from_nanos(capped.min(MAX_FRAME_TIME.as_nanos()) as u64)
    }

    /// Returns the fraction of the way from the last step to the next, in `[0, 1)`.
    pub fn alpha(&self) -> f64 {
        self.accumulator as f64 / STEP as f64
    }

    pub fn dropped(&self) -> Duration {
        self.dropped
    }

    pub fn count_dropped(&mut self, time: Duration) {
        self.dropped += time;
    }

    fn units_per_nanosecond(&self) -> u128 {
        u128::from(self.hz) * self.speed
    }

    fn accumulate(&mut self, elapsed: Duration) -> u128 {
        let total = self.accumulator + elapsed.as_nanos() * self.units_per_nanosecond();
        self.accumulator = total % STEP;
        total / STEP
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn a_twentieth_of_a_second_is_three_steps_at_60_hz() {
        let mut step = FixedStep::new(60);
        assert_eq!((step.advance(ms(50)), step.alpha()), (3, 0.0));
    }

    #[test]
    fn the_remainder_carries_from_frame_to_frame() {
        let mut step = FixedStep::new(60);
        assert_eq!([10, 20, 40].map(|frame| step.advance(ms(frame))), [0, 1, 3]);
        assert_eq!(step.alpha(), 0.2);
    }

    #[test]
    fn a_stall_simulates_a_quarter_second_and_counts_the_rest_as_dropped() {
        let mut step = FixedStep::new(60);
        assert_eq!((step.advance(ms(7000)), step.dropped()), (15, ms(6750)));
    }

    proptest! {
        #![proptest_config(seeded(2))]

        #[test]
        fn a_week_of_uneven_frames_does_not_drift(frames in vec(1..250_000_000u64, 500..1000)) {
            let mut step = FixedStep::new(120);
            let mut remaining = Duration::from_secs(7 * 86_400);
            let mut steps = 0;
            for nanoseconds in frames.into_iter().cycle() {
                let frame = Duration::from_nanos(nanoseconds).min(remaining);
                remaining -= frame;
                steps += step.advance(frame);
                prop_assert!((0.0..1.0).contains(&step.alpha()));
                if remaining.is_zero() {
                    break;
                }
            }
            prop_assert_eq!((steps, step.alpha()), (120 * 7 * 86_400, 0.0));
        }
    }

    #[test]
    fn an_update_slower_than_its_step_does_not_spiral() {
        let mut step = FixedStep::new(60);
        let mut frame = ms(17);
        for _ in 0..100 {
            frame = ms(1) + ms(40) * step.advance(frame);
            assert!(frame <= ms(601));
        }
        assert!(step.dropped() > Duration::ZERO);
    }

    #[test]
    fn steps_are_capped_however_fast_time_runs() {
        let mut step = FixedStep::new(10_000);
        step.set_time_scale(10.0);
        assert_eq!((step.advance(ms(100)), step.dropped()), (1000, ms(90)));
    }

    #[test]
    fn slow_motion_takes_fewer_steps_of_the_same_size() {
        let mut step = FixedStep::new(120);
        step.set_time_scale(0.1);
        assert_eq!((step.advance(ms(250)), step.seconds()), (3, 1.0 / 120.0));
    }
}
