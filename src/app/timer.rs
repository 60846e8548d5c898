//! A countdown for the class. It runs on real time, so a menu or a dialog does not hold it up.

use std::time::Duration;

use crate::ui::{TimerControl, TimerModel};

const MINUTE: Duration = Duration::from_secs(60);
const DEFAULT_MINUTES: u32 = 5;
const MAX_MINUTES: i64 = 180;

pub struct Timer {
    minutes: u32,
    /// How long it had run when it was last started or paused.
    elapsed: Duration,
    /// When it was started, while it runs.
    started: Option<Duration>,
}

impl Timer {
    pub fn new() -> Self {
        Self { minutes: DEFAULT_MINUTES, elapsed: Duration::ZERO, started: None }
    }

    pub fn control(&mut self, control: TimerControl, now: Duration) {
        match control {
            TimerControl::StartOrPause => {
                self.elapsed = self.elapsed_at(now);
                self.started = self.started.is_none().then_some(now);
            }
            TimerControl::AddMinutes(count) => {
                self.minutes = (i64::from(self.minutes) + count).clamp(0, MAX_MINUTES) as u32
            }
            TimerControl::Reset => *self = Self { minutes: self.minutes, ..Self::new() },
        }
    }

    /// Once it has run out it counts upwards, so one of no minutes is a stopwatch.
    pub fn model(&self, now: Duration) -> TimerModel {
        let [total, elapsed] = [MINUTE * self.minutes, self.elapsed_at(now)].map(|time| time.as_secs());
        let seconds = total.abs_diff(elapsed);
        let has_run_out = elapsed >= total && total > 0;
        let sign = if has_run_out && seconds > 0 { "+" } else { "" };
        TimerModel {
            text: format!("{sign}{}:{:02}", seconds / 60, seconds % 60),
            is_running: self.started.is_some(),
            has_run_out,
        }
    }

    /// Returns when it will show another second.
    pub fn deadline(&self, now: Duration) -> Option<Duration> {
        self.started.map(|_| {
            now + Duration::from_secs(1) - Duration::from_nanos(self.elapsed_at(now).subsec_nanos().into())
        })
    }

    fn elapsed_at(&self, now: Duration) -> Duration {
        self.elapsed + self.started.map_or(Duration::ZERO, |started| now.saturating_sub(started))
    }
}
