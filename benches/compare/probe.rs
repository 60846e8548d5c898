//! Watches any program from outside: by its pixels, and by what the kernel says of it.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::support::{Area, Desk, Program};

const MIDDLE: Area = [560, 340, 800, 400];
const SECOND: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(180);

/// Different pictures a second, and the longest time without a new one, in milliseconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flow {
    pub rate: f64,
    pub stall: f64,
}

pub struct Probe<'a> {
    pub desk: &'a Desk,
    pub program: &'a Program,
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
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

    /// Waits until the board's blue ink shows, the picture is still and the program is quiet. Answers
    /// when the picture first and last changed.
    pub fn settle(&self) -> (Instant, Instant) {
        let (start, mut picture, mut changes) = (Instant::now(), Vec::new(), None::<(Instant, Instant)>);
        let mut quiet_since = (start, self.cpu_seconds());
        loop {
            assert!(start.elapsed() < LONGEST_WAIT, "the picture never settled: {}", self.program.output());
            let pixels = self.desk.screen.pixels(MIDDLE);
            let blue =
                pixels.iter().step_by(37).filter(|[blue, _, red, _]| blue.saturating_sub(*red) > 12).count();
            if pixels != picture && blue > pixels.len() / 37 / 20 {
                let now = Instant::now();
                (picture, changes) = (pixels, Some((changes.map_or(now, |(first, _)| first), now)));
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

    /// Calls `step` `hz` times a second for `seconds`, while watching `area`.
    pub fn flow(&self, area: Area, hz: f64, seconds: f64, mut step: impl FnMut(u32)) -> Flow {
        let (start, mut steps, mut picture) = (Instant::now(), 0, self.desk.screen.pixels(area));
        let (mut pictures, mut last, mut stall) = (0.0, start, Duration::ZERO);
        while start.elapsed().as_secs_f64() < seconds {
            while f64::from(steps) <= start.elapsed().as_secs_f64() * hz {
                step(steps);
                steps += 1;
            }
            let pixels = self.desk.screen.pixels(area);
            stall = stall.max(last.elapsed());
            if pixels != picture {
                (picture, pictures, last) = (pixels, pictures + 1.0, Instant::now());
            }
            sleep(Duration::from_millis(1));
        }
        Flow { rate: pictures / seconds, stall: milliseconds(stall) }
    }

    /// Milliseconds from `act` until `area` has changed for the last time.
    pub fn response(&self, area: Area, act: impl FnOnce()) -> f64 {
        let (mut picture, start) = (self.desk.screen.pixels(area), Instant::now());
        act();
        let mut last = None::<Instant>;
        while last.is_none_or(|last| last.elapsed() < SECOND) {
            assert!(start.elapsed() < LONGEST_WAIT, "nothing happened");
            let pixels = self.desk.screen.pixels(area);
            if pixels != picture {
                (picture, last) = (pixels, Some(Instant::now()));
            }
            sleep(Duration::from_millis(1));
        }
        milliseconds(last.unwrap() - start)
    }

    /// Draws a level line at a pixel a millisecond, and answers how long after the pen passed each
    /// pixel the ink appeared there.
    pub fn ink_delays(&self, y: i32) -> Vec<f64> {
        const LEFT: i32 = 500;
        const LENGTH: usize = 1000;
        const RUN_UP: f64 = 60.0;
        const SAMPLE_MS: f64 = 1000.0 / 240.0;
        let (pen, strip) = (&self.desk.pen, [LEFT, y - 1, LENGTH as i32, 3]);
        let place = |travelled: f64| (f64::from(LEFT) - RUN_UP + travelled, f64::from(y));
        pen.near(true, place(0.0));
        pen.press_at(place(0.0), 0.0);
        sleep(Duration::from_millis(300));
        let blank = self.desk.screen.pixels(strip);
        pen.press_at(place(0.0), 0.8);
        pen.button(1, true);
        sleep(Duration::from_millis(100));

        let (start, mut travelled, mut delays) = (Instant::now(), 0.0, Vec::new());
        while delays.len() < LENGTH {
            assert!(start.elapsed() < LONGEST_WAIT, "the pen left no ink");
            while travelled <= milliseconds(start.elapsed()).min(LENGTH as f64 + 3.0 * RUN_UP) {
                pen.press_at(place(travelled), 0.8);
                travelled += SAMPLE_MS;
            }
            let (pixels, now) = (self.desk.screen.pixels(strip), milliseconds(start.elapsed()));
            let is_inked = |x: &usize| {
                (0..3).map(|row| row * LENGTH + x).any(|at| blank[at][1].saturating_sub(pixels[at][1]) > 40)
            };
            let reach = (delays.len()..LENGTH).rfind(is_inked).map_or(0, |x| x + 1);
            delays.extend((delays.len()..reach).map(|x| now - x as f64 - RUN_UP));
            sleep(Duration::from_micros(500));
        }
        pen.button(1, false);
        pen.near(false, place(travelled));
        delays
    }
}
