//! Measures opening, ink, panning and zooming.

use std::f64::consts::TAU;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::probe::{FrameRate, Probe};
use crate::support::{Area, Desktop, INKFIELD, Program, WindowSize, until};

pub const FULL_HD: (u32, u32) = (1920, 1080);
pub const STRIP: Area = [700, 536, 512, 8];
pub const COLUMN: Area = [950, 110, 8, 860];
/// A thin strip would lie between two rows of ink at some zooms, and show no change.
const ACROSS_ROWS: Area = [1100, 300, 64, 400];
pub const SAMPLE_HZ: f64 = 240.0;
const WHEEL_HZ: f64 = 30.0;
pub const GESTURE_SECONDS: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Measurements {
    /// The seconds from launch until the picture is final.
    pub open: f64,
    pub idle_percent: f64,
    pub ink: f64,
    pub ink_p95: f64,
    pub pan: FrameRate,
    pub zoom: FrameRate,
    pub megabytes: f64,
    /// The memory in use in the middle of a zoom.
    pub busy_megabytes: f64,
}

/// Returns the program to measure. `INKFIELD` names another build, such as an earlier release.
pub fn inkfield() -> String {
    std::env::var("INKFIELD").unwrap_or(INKFIELD.into())
}

pub fn on_desktop<T>(program: &str, board: &Path, measure: impl FnOnce(&Probe, Instant) -> T) -> T {
    on_screen(program, board, FULL_HD, measure)
}

fn on_screen<T>(
    program: &str,
    board: &Path,
    (width, height): (u32, u32),
    measure: impl FnOnce(&Probe, Instant) -> T,
) -> T {
    let desktop = Desktop::start(width, height, WindowSize::Maximised);
    // The predicted tip would hide the delay that is being measured.
    desktop.home.write_settings("predict_ink = false");
    let launched = Instant::now();
    let program = Program::start(desktop.home.command(program).env("PATH", "/usr/bin").arg(board));
    measure(&Probe { desktop: &desktop, program: &program }, launched)
}

pub fn zoom_in(desktop: &Desktop, notches: u32) {
    desktop.mouse.move_to((960.0, 500.0));
    for notch in 0..notches {
        // The notches come at a human pace, because Xournal++ treats a burst differently.
        sleep(Duration::from_millis(if notch == 0 { 0 } else { 50 }));
        desktop.screen.press("Ctrl");
        desktop.screen.wheel_up();
        desktop.screen.release("Ctrl");
    }
}

/// Drags round a circle once a second, and pauses before releasing so that there is no fling.
pub fn circle(probe: &Probe, button: u32, centre: (f64, f64), radius: f64) -> FrameRate {
    let mouse = &probe.desktop.mouse;
    let step = |sample: u32| {
        let angle = TAU * f64::from(sample) / SAMPLE_HZ;
        mouse.move_to((centre.0 + radius * angle.cos(), centre.1 + radius * angle.sin()));
    };
    step(0);
    mouse.press(button);
    let frame_rate = probe.frame_rate(STRIP, SAMPLE_HZ, GESTURE_SECONDS, step);
    sleep(Duration::from_millis(300));
    mouse.release(button);
    probe.settle();
    frame_rate
}

/// Returns the seconds from launch until the first and the final picture.
pub fn opening(board: &Path) -> [f64; 2] {
    on_desktop(&inkfield(), board, opened)
}

pub fn opened(probe: &Probe, launched: Instant) -> [f64; 2] {
    <[Instant; 2]>::from(probe.settle()).map(|time| (time - launched).as_secs_f64())
}

pub fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() * percent / 100]
}

/// Returns the median and the 95th percentile of the ink delay along three lines.
fn ink_percentiles(probe: &Probe) -> [f64; 2] {
    let mut delays = Vec::new();
    for y in [440, 500, 600] {
        delays.extend(probe.ink_delays(y));
        probe.settle();
    }
    [50, 95].map(|percent| percentile(delays.clone(), percent))
}

pub fn session(program: &str, board: &Path) -> Measurements {
    on_desktop(program, board, |probe, launched| {
        let desktop = probe.desktop;
        let [_, open] = opened(probe, launched);
        let before = probe.cpu_seconds();
        sleep(Duration::from_secs(5));
        let idle_percent = (probe.cpu_seconds() - before) / 5.0 * 100.0;

        let [ink, ink_p95] = ink_percentiles(probe);

        // A program with pages cannot pan one that fits its window.
        zoom_in(desktop, 4);
        probe.settle();
        let pan = circle(probe, 2, (810.0, 500.0), 150.0);
        desktop.mouse.move_to((960.0, 500.0));
        desktop.screen.press("Ctrl");
        let zoom = probe.frame_rate(ACROSS_ROWS, WHEEL_HZ, GESTURE_SECONDS, |notch| {
            desktop.mouse.click(if notch % 16 < 8 { 4 } else { 5 })
        });
        let busy_megabytes = probe.program.megabytes();
        desktop.screen.release("Ctrl");
        probe.settle();
        let megabytes = probe.program.megabytes();
        Measurements { open, idle_percent, ink, ink_p95, pan, zoom, megabytes, busy_megabytes }
    })
}

/// Returns the median ink delay on a screen of this size.
pub fn ink_delay(board: &Path, screen: (u32, u32)) -> f64 {
    on_screen(&inkfield(), board, screen, |probe, _| {
        probe.settle();
        ink_percentiles(probe)[0]
    })
}

/// Returns the median ink delay in a window of full HD, with or without an audience window as large beside it.
pub fn ink_delay_beside(board: &Path, has_audience: bool) -> f64 {
    let desktop = Desktop::start(3840, 1080, WindowSize::AsRequested);
    desktop.home.write_settings("predict_ink = false");
    let program = Program::start(desktop.home.command(inkfield()).arg(board));
    let probe = Probe { desktop: &desktop, program: &program };
    until("the window shows", || desktop.screen.title().ends_with("– Inkfield"));
    desktop.screen.place([0, 0, 1920, 1080]);
    if has_audience {
        desktop.screen.keys("Shift+F9");
        until("the audience window shows", || desktop.screen.title().ends_with("Audience"));
        desktop.screen.place([1920, 0, 1920, 1080]);
    }
    probe.settle();
    ink_percentiles(&probe)[0]
}

/// Returns the seconds until all of a pile of strokes shows, the median ink delay just after that, and the
/// seconds until the program has finished drawing.
pub fn pile(board: &Path) -> [f64; 3] {
    let all_over: Vec<_> =
        [420, 680, 940, 1200, 1440].into_iter().flat_map(|x| [[x, 220], [x, 500], [x, 800]]).collect();
    on_desktop(&inkfield(), board, |probe, launched| {
        let shown = probe.until_inked(&all_over) - launched;
        let ink = percentile(probe.ink_delays(540), 50);
        probe.settle();
        // Settling takes at least a second of quiet.
        [shown.as_secs_f64(), ink, launched.elapsed().as_secs_f64() - 1.0]
    })
}

#[derive(Clone, Copy)]
pub struct Reading {
    pub open: f64,
    pub stall: f64,
    /// The most memory that was in use in the last third of the scrolling, and in the first.
    pub megabytes: [f64; 2],
}

/// Scrolls through a PDF at about three pages a second, to and fro if it is short.
pub fn reading(pdf: &Path, pages: u32) -> Reading {
    const SECONDS: u32 = 30;
    on_desktop(&inkfield(), pdf, |probe, launched| {
        let mut reading = Reading { open: opened(probe, launched)[1], stall: 0.0, megabytes: [0.0; 2] };
        probe.desktop.mouse.move_to((960.0, 500.0));
        for second in 0..SECONDS {
            let button = if (second / (pages / 5)).is_multiple_of(2) { 5 } else { 4 };
            let scrolling = probe.frame_rate(COLUMN, WHEEL_HZ, 1.0, |_| probe.desktop.mouse.click(button));
            reading.stall = reading.stall.max(scrolling.stall);
            if let Some(third) = [2, 0].iter().position(|&third| third == second * 3 / SECONDS) {
                reading.megabytes[third] = reading.megabytes[third].max(probe.program.megabytes());
            }
        }
        reading
    })
}
