//! Converts the window system's time stamps to local time, so that input that is read late keeps its timing.

use std::time::{Duration, Instant};

use super::pointer_source::Stamp;

/// The error that calibration tolerates, since the server's clock may tick only every few milliseconds.
const MAX_DRIFT: Duration = Duration::from_millis(10);

pub struct ServerClock {
    /// The stamp that arrived with the least delay, and the time at which it arrived.
    anchor: (Stamp, Instant),
}

impl ServerClock {
    pub fn new(stamp: Stamp, arrived: Instant) -> Self {
        Self { anchor: (stamp, arrived) }
    }

    /// Returns the local time of `stamp`, which must be within 24 days of the last calibration.
    pub fn instant(&self, stamp: Stamp) -> Instant {
        let (anchor_stamp, anchor_time) = self.anchor;
        let offset = stamp.wrapping_sub(anchor_stamp) as i32;
        let distance = Duration::from_millis(offset.unsigned_abs().into());
        if offset < 0 {
            anchor_time.checked_sub(distance).unwrap_or(anchor_time)
        } else {
            anchor_time + distance
        }
    }

    /// Corrects the clock if it puts `stamp` after the time by which its event had arrived. A late arrival
    /// changes nothing, because the process may have been stalled for any length of time.
    pub fn observe(&mut self, stamp: Stamp, arrived: Instant) {
        if self.instant(stamp) > arrived {
            self.anchor = (stamp, arrived);
        }
    }

    /// Corrects the clock for drift or sleep, given a stamp that the server made during a round trip.
    pub fn calibrate(&mut self, stamp: Stamp, requested: Instant, replied: Instant) {
        if !(requested..=replied + MAX_DRIFT).contains(&(self.instant(stamp) + MAX_DRIFT)) {
            self.anchor = (stamp, replied);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn events_keep_their_times_after_a_stall_of_any_length_and_across_a_wrap() {
        for stall in [1000, 61_000, 86_400_000] {
            let start = Instant::now();
            let mut clock = ServerClock::new(u32::MAX - 4, start);
            let resumed = start + MS * stall;
            clock.calibrate(stall - 5, resumed, resumed + MS);
            clock.observe(5, resumed);
            assert_eq!([5, 15].map(|stamp| clock.instant(stamp)), [start + MS * 10, start + MS * 20]);
        }
    }

    #[test]
    fn an_event_is_never_later_than_its_arrival() {
        let start = Instant::now();
        let mut clock = ServerClock::new(0, start);
        clock.observe(2000, start + MS * 1996);
        assert_eq!(clock.instant(2000), start + MS * 1996);
    }

    #[test]
    fn calibration_corrects_a_server_clock_that_stood_still() {
        let start = Instant::now();
        let mut clock = ServerClock::new(0, start);
        clock.calibrate(100, start + MS * 90_000, start + MS * 90_001);
        assert_eq!(clock.instant(90), start + MS * 89_991);
    }
}
