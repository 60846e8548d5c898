//! Observes any program from outside, through its pixels and the kernel's statistics.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::support::{Area, Desktop, Program};

const MIDDLE: Area = [560, 340, 800, 400];
const SECOND: Duration = Duration::from_secs(1);
const TIMEOUT: Duration = Duration::from_secs(180);

/// The number of distinct frames per second, and the longest time without a new one in milliseconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameRate {
    pub rate: f64,
    pub stall: f64,
}

pub struct Probe<'a> {
    pub desktop: &'a Desktop,
    pub program: &'a Program,
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

fn is_blue([blue, _, red, _]: &[u8; 4]) -> bool {
    blue.saturating_sub(*red) > 12
}

/// Tells whether a pixel has been darkened by the pen. The board's own blue, which may still be arriving, takes
/// away only half as much green as red.
fn gained_ink(before: [u8; 4], after: [u8; 4]) -> bool {
    let [_, green, red, _] = std::array::from_fn(|at| i32::from(before[at]) - i32::from(after[at]));
    green > 40 && 4 * green > 3 * red
}

impl Probe<'_> {
    pub fn cpu_seconds(&self) -> f64 {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.program.id())).unwrap();
        let ticks: f64 = stat
            .rsplit(')')
            .next()
            .unwrap()
            .split_whitespace()
            .skip(11)
            .take(2)
            .map(|field| field.parse::<f64>().unwrap())
            .sum();
        // SAFETY: takes no pointers.
        ticks / unsafe { libc::sysconf(libc::_SC_CLK_TCK) } as f64
    }

    /// Waits for a second in which the program does next to nothing.
    pub fn until_idle(&self) {
        let mut before = f64::NEG_INFINITY;
        while self.cpu_seconds() - std::mem::replace(&mut before, self.cpu_seconds()) > 0.03 {
            sleep(Duration::from_secs(1));
        }
    }

    /// Waits until the board's blue ink is visible, the picture is still and the program is idle. Returns
    /// the times at which the picture first and last changed.
    pub fn settle(&self) -> (Instant, Instant) {
        let start = Instant::now();
        let mut picture = Vec::new();
        let mut changes: Option<(Instant, Instant)> = None;
        let mut quiet_since = (start, self.cpu_seconds());
        loop {
            assert!(start.elapsed() < TIMEOUT, "the picture never settled: {}", self.program.output());
            let pixels = self.desktop.screen.pixels(MIDDLE);
            let blue = pixels.iter().step_by(37).filter(|pixel| is_blue(pixel)).count();
            if pixels != picture && blue > pixels.len() / 37 / 20 {
                let now = Instant::now();
                picture = pixels;
                changes = Some((changes.map_or(now, |(first, _)| first), now));
            }
            if quiet_since.0.elapsed() > SECOND {
                let (_, before) = std::mem::replace(&mut quiet_since, (Instant::now(), self.cpu_seconds()));
                if let Some(changes) =
                    changes.filter(|(_, last)| last.elapsed() > SECOND && quiet_since.1 - before < 0.3)
                {
                    return changes;
                }
            }
            sleep(Duration::from_millis(20));
        }
    }

    /// Waits until there is blue ink near each of `points`, and returns when that was.
    pub fn until_inked(&self, points: &[[i32; 2]]) -> Instant {
        let start = Instant::now();
        let is_inked = |&[x, y]: &[i32; 2]| self.desktop.screen.pixels([x, y, 64, 64]).iter().any(is_blue);
        while !points.iter().all(is_inked) {
            assert!(start.elapsed() < TIMEOUT, "the board never showed: {}", self.program.output());
            sleep(Duration::from_millis(20));
        }
        Instant::now()
    }

    /// Calls `step` `hz` times a second for `seconds`, and returns the frame rate seen in `area`.
    pub fn frame_rate(&self, area: Area, hz: f64, seconds: f64, mut step: impl FnMut(u32)) -> FrameRate {
        let start = Instant::now();
        let mut steps = 0;
        let mut picture = self.desktop.screen.pixels(area);
        let mut pictures = 0.0;
        let mut last = start;
        let mut stall = Duration::ZERO;
        while start.elapsed().as_secs_f64() < seconds {
            while f64::from(steps) <= start.elapsed().as_secs_f64() * hz {
                step(steps);
                steps += 1;
            }
            let pixels = self.desktop.screen.pixels(area);
            stall = stall.max(last.elapsed());
            if pixels != picture {
                picture = pixels;
                pictures += 1.0;
                last = Instant::now();
            }
            sleep(Duration::from_millis(1));
        }
        FrameRate { rate: pictures / seconds, stall: milliseconds(stall) }
    }

    /// Returns the milliseconds from `act` until the last change in `area`.
    pub fn response_time(&self, area: Area, act: impl FnOnce()) -> f64 {
        self.response_time_within(area, 1.0, act)
    }

    /// Does the same, and takes a change for the last if no other follows within `quiet_seconds`.
    pub fn response_time_within(&self, area: Area, quiet_seconds: f64, act: impl FnOnce()) -> f64 {
        let mut picture = self.desktop.screen.pixels(area);
        let start = Instant::now();
        act();
        let mut last = None::<Instant>;
        while last.is_none_or(|last| last.elapsed().as_secs_f64() < quiet_seconds) {
            assert!(start.elapsed() < TIMEOUT, "nothing happened");
            let pixels = self.desktop.screen.pixels(area);
            if pixels != picture {
                picture = pixels;
                last = Some(Instant::now());
            }
            sleep(Duration::from_millis(1));
        }
        milliseconds(last.unwrap() - start)
    }

    /// Draws a horizontal line at one pixel per millisecond. Returns, for each pixel, the milliseconds from
    /// the pen passing it until its ink appeared.
    pub fn ink_delays(&self, y: i32) -> Vec<f64> {
        const LEFT: i32 = 500;
        const LENGTH: usize = 1000;
        const RUN_UP: f64 = 60.0;
        const SAMPLE_MS: f64 = 1000.0 / 240.0;
        let pen = &self.desktop.pen;
        let strip = [LEFT, y - 1, LENGTH as i32, 3];
        let position = |travelled: f64| (f64::from(LEFT) - RUN_UP + travelled, f64::from(y));
        pen.enter_proximity(position(0.0));
        pen.move_with_pressure(position(0.0), 0.0);
        sleep(Duration::from_millis(300));
        let blank = self.desktop.screen.pixels(strip);
        pen.move_with_pressure(position(0.0), 0.8);
        pen.press(1);
        sleep(Duration::from_millis(100));

        let start = Instant::now();
        let mut travelled = 0.0;
        let mut delays = Vec::new();
        while delays.len() < LENGTH {
            assert!(start.elapsed() < TIMEOUT, "the pen left no ink");
            while travelled <= milliseconds(start.elapsed()).min(LENGTH as f64 + 3.0 * RUN_UP) {
                pen.move_with_pressure(position(travelled), 0.8);
                travelled += SAMPLE_MS;
            }
            let pixels = self.desktop.screen.pixels(strip);
            let now = milliseconds(start.elapsed());
            let is_inked =
                |x: &usize| (0..3).map(|row| row * LENGTH + x).any(|at| gained_ink(blank[at], pixels[at]));
            let inked_length = (delays.len()..LENGTH).rfind(is_inked).map_or(0, |x| x + 1);
            delays.extend((delays.len()..inked_length).map(|x| now - x as f64 - RUN_UP));
            sleep(Duration::from_micros(500));
        }
        pen.release(1);
        pen.leave_proximity(position(travelled));
        delays
    }
}
