use std::time::Duration;

/// Decides when the next frame may begin.
#[derive(Debug, Default)]
pub struct Pacer {
    due: Duration,
}

impl Pacer {
    pub fn due(&self) -> Duration {
        self.due
    }

    /// Notes a frame that began at `began`. If it `waited` for the display, the next needs only a
    /// guard against a swap that did not block after all.
    pub fn note_frame(&mut self, began: Duration, period: Duration, waited: bool) {
        self.due = match began {
            _ if waited => began + period / 2,
            // Ink went out ahead of its turn, and the turn still stands.
            _ if began < self.due => self.due,
            // A little late keeps to the beat. A whole frame late starts a new one, with no catching up.
            _ if began < self.due + period => self.due + period,
            _ => began + period,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_keep_the_beat_and_a_late_one_causes_no_burst() {
        let (mut pacer, ms) = (Pacer::default(), Duration::from_millis);
        let dues = [0, 11, 14, 22, 95].map(|began| {
            pacer.note_frame(ms(began), ms(10), false);
            pacer.due()
        });
        assert_eq!(dues, [10, 20, 20, 30, 105].map(ms));
    }
}
