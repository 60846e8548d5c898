//! The measurements: one scripted session for any program, and a few edits for Inkfield alone.

use std::f64::consts::TAU;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::probe::{FrameRate, Probe};
use crate::support::{Area, Desktop, INKFIELD, Program, WindowSize};

const STRIP: Area = [700, 536, 512, 8];
const SAMPLE_HZ: f64 = 240.0;
const WHEEL_HZ: f64 = 30.0;
const GESTURE_SECONDS: f64 = 4.0;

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
}

fn on_desktop<T>(program: &str, board: &Path, measure: impl FnOnce(&Probe, Instant) -> T) -> T {
    let desktop = Desktop::start(1920, 1080, WindowSize::Maximised);
    let launched = Instant::now();
    let program = Program::start(desktop.home.command(program).env("PATH", "/usr/bin").arg(board));
    measure(&Probe { desktop: &desktop, program: &program }, launched)
}

fn zoom_in(desktop: &Desktop, notches: u32) {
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
fn circle(probe: &Probe, button: u32, centre: (f64, f64), radius: f64) -> FrameRate {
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
    on_desktop(INKFIELD, board, opened)
}

fn opened(probe: &Probe, launched: Instant) -> [f64; 2] {
    <[Instant; 2]>::from(probe.settle()).map(|time| (time - launched).as_secs_f64())
}

pub fn session(program: &str, board: &Path) -> Measurements {
    on_desktop(program, board, |probe, launched| {
        let desktop = probe.desktop;
        let [_, open] = opened(probe, launched);
        let before = probe.cpu_seconds();
        sleep(Duration::from_secs(5));
        let idle_percent = (probe.cpu_seconds() - before) / 5.0 * 100.0;

        let mut delays = Vec::new();
        for y in [440, 500, 600] {
            delays.extend(probe.ink_delays(y));
            probe.settle();
        }
        delays.sort_by(f64::total_cmp);
        let [ink, ink_p95] = [50, 95].map(|percent| delays[delays.len() * percent / 100]);

        // A program with pages cannot pan one that fits its window.
        zoom_in(desktop, 4);
        probe.settle();
        let pan = circle(probe, 2, (810.0, 500.0), 150.0);
        desktop.mouse.move_to((960.0, 500.0));
        desktop.screen.press("Ctrl");
        let zoom = probe.frame_rate(STRIP, WHEEL_HZ, GESTURE_SECONDS, |notch| {
            desktop.mouse.click(if notch % 16 < 8 { 4 } else { 5 })
        });
        desktop.screen.release("Ctrl");
        probe.settle();
        Measurements { open, idle_percent, ink, ink_p95, pan, zoom, megabytes: probe.program.megabytes() }
    })
}

/// Scrubs over a third of the replay and back, once a second.
fn scrub(probe: &Probe) -> FrameRate {
    let desktop = probe.desktop;
    let column = [950, 110, 8, 860];
    probe.response_time(STRIP, || desktop.screen.keys("Ctrl+R"));
    let step = |sample: u32| {
        desktop.mouse.move_to((950.0 + 80.0 * (TAU * f64::from(sample) / SAMPLE_HZ).sin(), 1046.0))
    };
    step(0);
    desktop.mouse.press(1);
    let frame_rate = probe.frame_rate(column, SAMPLE_HZ, GESTURE_SECONDS, step);
    desktop.mouse.release(1);
    desktop.screen.keys("Escape");
    probe.settle();
    frame_rate
}

/// Returns each edit's name and result. The selection is a tenth of the board.
pub fn edits(board: &Path) -> Vec<(&'static str, String)> {
    on_desktop(INKFIELD, board, |probe, _| {
        let desktop = probe.desktop;
        let timed = |area, act: &dyn Fn()| format!("{:.0} ms", probe.response_time(area, act));
        let format_rate = |frame_rate: FrameRate| {
            format!("{:.0} a second (stall {:.0} ms)", frame_rate.rate, frame_rate.stall)
        };
        let mut rows = Vec::new();
        probe.settle();

        probe.ink_delays(540);
        probe.settle();
        rows.push(("Undo a stroke across the window", timed(STRIP, &|| desktop.screen.keys("Ctrl+Z"))));
        rows.push(("Redo it", timed(STRIP, &|| desktop.screen.keys("Ctrl+Y"))));
        rows.push(("Erase it", timed(STRIP, &|| desktop.eraser.write(&[(600.0, 540.0); 2], |_| 0.5))));

        // The board is 1540 by 866 pixels, and this box 487 by 274. It begins where there is no ink.
        desktop.screen.keys("V");
        desktop.eraser.write(&[(700.0, 393.0); 2], |_| 0.5);
        probe.settle();
        desktop.mouse.move_to((700.0, 393.0));
        desktop.mouse.press(1);
        let widening = |sample: u32| {
            desktop.mouse.move_to((700.0 + 487.0 * (f64::from(sample) / SAMPLE_HZ).min(1.0), 667.0))
        };
        rows.push((
            "Select a tenth of the board by a box",
            format_rate(probe.frame_rate(STRIP, SAMPLE_HZ, 1.0, widening)),
        ));
        desktop.mouse.move_to((1187.0, 667.0));
        desktop.mouse.release(1);
        probe.settle();
        rows.push(("Drag the selection", format_rate(circle(probe, 1, (900.0, 540.0), 60.0))));
        rows.push(("Delete it", timed(STRIP, &|| desktop.screen.keys("Delete"))));
        rows.push(("Undo that", timed(STRIP, &|| desktop.screen.keys("Ctrl+Z"))));
        desktop.screen.keys("Escape");
        probe.settle();
        rows.push(("Scrub a replay to and fro", format_rate(scrub(probe))));
        zoom_in(desktop, 3);
        rows.push((
            "Sharp after the last of four notches in",
            timed([160, 200, 1600, 700], &|| zoom_in(desktop, 1)),
        ));
        rows
    })
}
