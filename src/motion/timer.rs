//! Timers, animations and state machines that count simulated seconds.

use super::Interpolated;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timer {
    duration: f64,
    elapsed: f64,
}

impl Timer {
    pub fn new(seconds: f64) -> Self {
        Self { duration: seconds, elapsed: 0.0 }
    }

    pub fn step(&mut self, dt: f64) {
        self.elapsed += dt;
    }

    /// Returns the elapsed fraction of the duration, from 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.is_done() { 1.0 } else { self.elapsed / self.duration }
    }

    pub fn is_done(&self) -> bool {
        self.elapsed >= self.duration
    }
}

/// A value that goes from 0 to 1, once or in a loop, and can be read between ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Animation {
    period: f64,
    /// The number of cycles so far. It keeps counting past 1, so that interpolation never runs backwards
    /// when a loop restarts.
    cycles: Interpolated<f64>,
    looping: bool,
}

impl Animation {
    pub fn once(seconds: f64) -> Self {
        Self { period: seconds, cycles: Interpolated::new(0.0), looping: false }
    }

    pub fn looping(seconds: f64) -> Self {
        Self { looping: true, ..Self::once(seconds) }
    }

    pub fn step(&mut self, dt: f64) {
        self.cycles.push(self.cycles.current() + dt / self.period);
    }

    pub fn at(&self, alpha: f64) -> f64 {
        let cycles = self.cycles.at(alpha);
        if self.looping { cycles.fract() } else { cycles.min(1.0) }
    }

    pub fn is_done(&self) -> bool {
        !self.looping && self.cycles.at(0.0) >= 1.0
    }
}

/// A state machine's state, and how long it has been in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TimedState<S> {
    pub state: S,
    seconds: f64,
}

impl<S> TimedState<S> {
    pub fn new(state: S) -> Self {
        Self { state, seconds: 0.0 }
    }

    /// Enters `state` and returns the previous state.
    pub fn enter(&mut self, state: S) -> S {
        std::mem::replace(self, Self::new(state)).state
    }

    pub fn step(&mut self, dt: f64) {
        self.seconds += dt;
    }

    pub fn time_in_state(&self) -> f64 {
        self.seconds
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timer_reports_progress_then_completion() {
        let mut timer = Timer::new(1.0);
        timer.step(0.25);
        assert_eq!((timer.progress(), timer.is_done()), (0.25, false));
        timer.step(1.0);
        assert_eq!((timer.progress(), timer.is_done()), (1.0, true));
        assert_eq!(Timer::new(0.0).progress(), 1.0);
    }

    #[test]
    fn a_one_shot_is_done_once_frames_have_shown_its_end() {
        let mut fade = Animation::once(1.0);
        fade.step(1.0);
        assert_eq!((fade.at(0.5), fade.is_done()), (0.5, false));
        fade.step(1.0);
        assert_eq!((fade.at(0.5), fade.is_done()), (1.0, true));
    }

    #[test]
    fn a_loop_runs_forwards_across_its_seam() {
        let mut spinner = Animation::looping(1.0);
        spinner.step(0.75);
        spinner.step(0.5);
        assert_eq!([0.25, 0.75].map(|alpha| spinner.at(alpha)), [0.875, 0.125]);
        assert!(!spinner.is_done());
    }

    #[test]
    fn entering_a_state_restarts_its_clock() {
        let mut machine = TimedState::new("pressed");
        machine.step(0.5);
        assert_eq!(machine.time_in_state(), 0.5);
        assert_eq!(machine.enter("dragging"), "pressed");
        assert_eq!(machine.time_in_state(), 0.0);
    }
}
