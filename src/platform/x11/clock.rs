use std::time::{Duration, Instant};

/// After this long the two clocks are matched afresh, in case one drifted or slept.
const TRUSTED: Duration = Duration::from_secs(60);

/// Turns the server's time stamps into our own, so that samples read late keep their true spacing.
#[derive(Default)]
pub struct ServerClock {
    /// The stamp that reached us with the least delay, and when it did.
    anchor: Option<(u32, Instant)>,
}

impl ServerClock {
    pub fn instant(&mut self, stamp: u32, arrived: Instant) -> Instant {
        let estimate = self.anchor.and_then(|(known, at)| {
            // The server's milliseconds wrap every 49 days.
            let since = stamp.wrapping_sub(known) as i32;
            let apart = Duration::from_millis(since.unsigned_abs().into());
            if since < 0 { at.checked_sub(apart) } else { Some(at + apart) }
        });
        match estimate {
            Some(estimate) if estimate <= arrived && arrived - estimate < TRUSTED => estimate,
            _ => self.anchor.insert((stamp, arrived)).1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_read_after_a_stall_keep_their_spacing_across_a_wrap() {
        let (mut clock, start, ms) = (ServerClock::default(), Instant::now(), Duration::from_millis);
        assert_eq!(clock.instant(u32::MAX - 4, start), start);
        assert_eq!(
            [5, 15].map(|stamp| clock.instant(stamp, start + ms(1000))),
            [start + ms(10), start + ms(20)]
        );
        assert_eq!(clock.instant(2000, start + ms(2001)), start + ms(2001));
    }
}
