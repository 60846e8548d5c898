//! Frame pacing.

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

    /// Records a frame that began at `began`. If it `waited` for vsync, the next frame is delayed only
    /// enough to guard against a swap that did not block.
    pub fn note_frame(&mut self, began: Duration, period: Duration, waited: bool) {
        self.due = match began {
            _ if waited => began + period / 2,
            // Ink was presented early, so the scheduled frame is still due.
            _ if began < self.due => self.due,
            // A slightly late frame keeps the schedule. One that is a whole period late restarts it.
            _ if began < self.due + period => self.due + period,
            _ => began + period,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_keep_their_schedule_and_a_late_one_causes_no_burst() {
        let mut pacer = Pacer::default();
        let ms = Duration::from_millis;
        let deadlines = [0, 11, 14, 22, 95].map(|began| {
            let waited = false;
            pacer.note_frame(ms(began), ms(10), waited);
            pacer.due()
        });
        assert_eq!(deadlines, [10, 20, 20, 30, 105].map(ms));
    }
}
