//! Frame pacing: when the next frame begins, and how a frame is handed to a display that has vsync.

use std::time::Duration;

/// A frame of ink aims to be ready this long before the display needs it, since timers are not exact.
const MIN_MARGIN: Duration = Duration::from_micros(1500);
/// A shorter wait for the display was not a wait for its refresh, and says nothing about when that is.
const MIN_WAIT: Duration = Duration::from_micros(200);
/// The part of the expected work that is kept after a quicker frame. One slow frame is remembered for a while.
const WORK_DECAY: f64 = 0.98;
/// The same for a margin that had to grow. It shrinks slowly, since each try may cost a refresh.
const MARGIN_DECAY: f64 = 0.9995;

/// A display that queues the frames that it is given, and shows one at each refresh.
pub trait SwapChain {
    fn now(&self) -> Duration;
    /// Waits until the GPU has drawn the frame.
    fn finish_drawing(&mut self);
    /// Queues the frame. This waits only if the queue is full.
    fn swap(&mut self);
    /// Waits until the display has taken the frame from the queue.
    fn wait_until_shown(&mut self);
}

/// When a frame passed each stage.
#[derive(Clone, Copy, Debug)]
pub struct Swap {
    pub drawn: Duration,
    pub shown: Duration,
}

/// Shows a frame, and returns once no frame is queued. Each queued frame would delay ink by a refresh.
pub fn show(chain: &mut impl SwapChain) -> Swap {
    chain.finish_drawing();
    let drawn = chain.now();
    chain.swap();
    chain.wait_until_shown();
    Swap { drawn, shown: chain.now() }
}

/// Decides when the next frame may begin.
#[derive(Debug, Default)]
pub struct Pacer {
    due: Duration,
    /// The refresh that showed the last frame, if that frame waited for one.
    last_refresh: Option<Duration>,
    /// How long a frame is expected to take, from reading its input until it is drawn.
    work: Duration,
    /// This grows if frames miss their refresh, as they do under a compositor that needs them early.
    margin: Duration,
}

impl Pacer {
    pub fn due(&self) -> Duration {
        self.due
    }

    /// Returns whether a frame may begin. Without vsync, an urgent one need not wait for its turn.
    pub fn may_begin(&self, now: Duration, is_urgent: bool) -> bool {
        now >= self.due || (is_urgent && self.last_refresh.is_none())
    }

    /// Records a frame that did not wait for vsync.
    pub fn note_frame(&mut self, began: Duration, period: Duration) {
        self.last_refresh = None;
        self.due = match began {
            // Ink was presented early, so the scheduled frame is still due.
            _ if began < self.due => self.due,
            // A slightly late frame keeps the schedule. One that is a whole period late restarts it.
            _ if began < self.due + period => self.due + period,
            _ => began + period,
        };
    }

    /// Records a frame that was shown with vsync. While the user is inking, the next frame begins as late
    /// as it can, so that it has the newest samples. Otherwise it begins at once, and has a whole refresh.
    pub fn note_swap(&mut self, began: Duration, swap: Swap, period: Duration, is_inking: bool) {
        let work = swap.drawn.saturating_sub(began);
        let was_on_time = began < self.due + MIN_MARGIN && work <= self.work + MIN_MARGIN / 2;
        let has_missed = self.last_refresh.is_some_and(|last| swap.shown > last + period * 3 / 2);
        let growth = if is_inking && was_on_time && has_missed { 2.0 } else { MARGIN_DECAY };
        self.margin = self.margin.mul_f64(growth).min(period).max(MIN_MARGIN);
        self.work = self.work.mul_f64(WORK_DECAY).max(work).min(period);
        self.last_refresh = Some(swap.shown);
        self.due = if swap.shown < swap.drawn + MIN_WAIT {
            // Going any faster than the display would fill a queue that cannot be waited for.
            began + period
        } else if is_inking {
            swap.shown + period.saturating_sub(self.work + self.margin)
        } else {
            swap.shown
        };
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    const MS: Duration = Duration::from_millis(1);
    const FRAMES: usize = 600;
    /// The pacer has found the display's rhythm after this many frames.
    const WARM_UP: usize = 10;

    struct SimulatedDisplay {
        now: Duration,
        period: Duration,
        queue_length: usize,
        /// How long before a refresh a frame must be queued.
        compositor_time: Duration,
        /// The refreshes at which the queued frames will be shown.
        queue: VecDeque<Duration>,
    }

    impl SimulatedDisplay {
        fn new(hz: u32, queue_length: usize) -> Self {
            let period = Duration::from_secs(1) / hz;
            Self { now: MS, period, queue_length, compositor_time: Duration::ZERO, queue: VecDeque::new() }
        }

        fn wait_for_queue(&mut self, length: usize) {
            self.queue.retain(|&shown| shown > self.now);
            while self.queue.len() > length {
                self.now = self.queue.pop_front().unwrap();
            }
        }

        /// Returns the refresh that will show the frame.
        fn enqueue(&mut self) -> Duration {
            self.wait_for_queue(self.queue_length - 1);
            let refreshes = (self.now + self.compositor_time).as_nanos() / self.period.as_nanos() + 1;
            let after_queue = self.queue.back().map_or(Duration::ZERO, |&last| last + self.period);
            let shown = (self.period * refreshes as u32).max(after_queue);
            self.queue.push_back(shown);
            shown
        }
    }

    impl SwapChain for SimulatedDisplay {
        fn now(&self) -> Duration {
            self.now
        }

        fn finish_drawing(&mut self) {}

        fn swap(&mut self) {
            self.enqueue();
        }

        fn wait_until_shown(&mut self) {
            self.wait_for_queue(0);
        }
    }

    /// Returns when each frame read its input and when it was shown. Timers fire up to a millisecond late.
    fn paced(mut display: SimulatedDisplay, work: Duration, is_inking: bool) -> Vec<[Duration; 2]> {
        let mut pacer = Pacer::default();
        let mut random = fastrand::Rng::with_seed(1);
        let frame = |_| {
            if !pacer.may_begin(display.now, is_inking) {
                display.now = pacer.due() + MS.mul_f64(random.f64());
            }
            let began = display.now;
            display.now += work;
            let swap = show(&mut display);
            pacer.note_swap(began, swap, display.period, is_inking);
            [began, swap.shown]
        };
        (0..FRAMES).map(frame).collect::<Vec<_>>().split_off(WARM_UP)
    }

    /// The sample that waits longest comes just after one frame has read its input, and is in the next.
    fn longest_delay(frames: &[[Duration; 2]]) -> Duration {
        frames.windows(2).map(|pair| pair[1][1] - pair[0][0]).max().unwrap()
    }

    fn missed_refreshes(frames: &[[Duration; 2]], period: Duration) -> usize {
        frames.windows(2).filter(|pair| pair[1][1] - pair[0][1] > period).count()
    }

    #[test]
    fn ink_reaches_the_screen_within_a_refresh_and_the_frames_work_however_long_the_queue() {
        for hz in [60, 120, 144] {
            for queue_length in [2, 3] {
                for work in [MS / 2, 2 * MS, 5 * MS] {
                    let display = SimulatedDisplay::new(hz, queue_length);
                    let period = display.period;
                    let frames = paced(display, work, true);
                    let case = format!("{hz} Hz, a queue of {queue_length}, {work:?} of work");
                    assert!(frames.iter().all(|[read, shown]| *shown - *read <= period), "{case}");
                    assert!(longest_delay(&frames) <= period + work + MIN_MARGIN, "{case}");
                    assert_eq!(missed_refreshes(&frames, period), 0, "{case}");
                }
            }
        }
    }

    #[test]
    fn a_loop_that_only_swaps_delays_ink_by_the_whole_queue() {
        for queue_length in [2, 3] {
            let mut display = SimulatedDisplay::new(60, queue_length);
            let frame = |_| {
                let began = display.now;
                display.now += 2 * MS;
                [began, display.enqueue()]
            };
            let frames: Vec<_> = (0..FRAMES).map(frame).collect();
            assert!(longest_delay(&frames) > display.period * (queue_length as u32 + 1));
        }
    }

    #[test]
    fn a_compositor_that_needs_frames_early_does_not_halve_the_frame_rate() {
        for is_inking in [false, true] {
            let display = SimulatedDisplay { compositor_time: 7 * MS, ..SimulatedDisplay::new(60, 3) };
            let period = display.period;
            assert_eq!(missed_refreshes(&paced(display, 2 * MS, is_inking), period), 0);
        }
    }

    #[test]
    fn a_swap_that_does_not_wait_is_paced_to_the_display() {
        let mut pacer = Pacer::default();
        pacer.note_swap(20 * MS, Swap { drawn: 22 * MS, shown: 22 * MS }, 10 * MS, true);
        assert_eq!(pacer.due(), 30 * MS);
    }

    #[test]
    fn frames_keep_their_schedule_and_a_late_one_causes_no_burst() {
        let mut pacer = Pacer::default();
        let deadlines = [0, 11, 14, 22, 95].map(|began| {
            pacer.note_frame(began * MS, 10 * MS);
            pacer.due()
        });
        assert_eq!(deadlines, [10, 20, 20, 30, 105].map(|due| due * MS));
    }
}
