//! Measures edits, which only Inkfield is asked to make.

use std::f64::consts::TAU;
use std::path::Path;

use crate::measure::{
    COLUMN, GESTURE_SECONDS, SAMPLE_HZ, STRIP, circle, inkfield, on_desktop, percentile, zoom_in,
};
use crate::probe::{FrameRate, Probe};
use crate::support::Area;
use crate::table::Figure::{self, Milliseconds, PerSecond};

/// A figure's name, unit, value and target.
type Row = (&'static str, fn(f64) -> Figure, f64, &'static str);

/// The part of the debug overlay that changes with every frame.
const OVERLAY: Area = [1850, 260, 50, 60];
/// The violet swatch of the style panel. The probe knows the board by its blue, and violet has enough of that.
const VIOLET: (f64, f64) = (110.0, 184.0);

/// Scrubs over a third of the replay and back, once a second.
fn scrub(probe: &Probe) -> FrameRate {
    let desktop = probe.desktop;
    probe.response_time(STRIP, || desktop.screen.keys("Ctrl+R"));
    let step = |sample: u32| {
        desktop.mouse.move_to((950.0 + 80.0 * (TAU * f64::from(sample) / SAMPLE_HZ).sin(), 1046.0))
    };
    step(0);
    desktop.mouse.press(1);
    let frame_rate = probe.frame_rate(COLUMN, SAMPLE_HZ, GESTURE_SECONDS, step);
    desktop.mouse.release(1);
    desktop.screen.keys("Escape");
    probe.settle();
    frame_rate
}

/// Edits one stroke and then a tenth of the board, replays it, and zooms in.
pub fn small_edits(board: &Path) -> Vec<Row> {
    on_desktop(&inkfield(), board, |probe, _| {
        let desktop = probe.desktop;
        let timed =
            |name, act: &dyn Fn()| -> Row { (name, Milliseconds, probe.response_time(STRIP, act), "") };
        let mut rows = Vec::new();
        probe.settle();

        probe.ink_delays(540);
        probe.settle();
        rows.push(timed("Undo a stroke across the window", &|| desktop.screen.keys("Ctrl+Z")));
        rows.push(timed("Redo it", &|| desktop.screen.keys("Ctrl+Y")));
        rows.push(timed("Erase it", &|| desktop.eraser.write(&[(600.0, 540.0); 2], |_| 0.5)));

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
            "Select a tenth by a box",
            PerSecond,
            probe.frame_rate(STRIP, SAMPLE_HZ, 1.0, widening).rate,
            "",
        ));
        desktop.mouse.move_to((1187.0, 667.0));
        desktop.mouse.release(1);
        probe.settle();
        rows.push(("Drag it", PerSecond, circle(probe, 1, (900.0, 540.0), 60.0).rate, ""));
        rows.push(timed("Delete it", &|| desktop.screen.keys("Delete")));
        rows.push(timed("Undo that", &|| desktop.screen.keys("Ctrl+Z")));
        desktop.screen.keys("Escape");
        probe.settle();
        rows.push(("Scrub a replay", PerSecond, scrub(probe).rate, ""));

        let sharpening = (0..5).map(|_| {
            desktop.screen.keys("Shift+1");
            probe.settle();
            zoom_in(desktop, 3);
            // The tiles in the window's corners are the last to be drawn.
            probe.response_time([200, 880, 1400, 24], || zoom_in(desktop, 1))
        });
        rows.push((
            "Sharp after four notches in",
            Milliseconds,
            percentile(sharpening.collect(), 50),
            "150 ms",
        ));
        rows
    })
}

/// Selects every stroke. Returns the longest frame of each edit, from the press until well after the release.
pub fn whole_board(board: &Path) -> Vec<(&'static str, f64)> {
    on_desktop(&inkfield(), board, |probe, _| {
        let desktop = probe.desktop;
        probe.settle();
        desktop.screen.keys("V Ctrl+A");
        probe.settle();
        let longest_frame = |from: (f64, f64), by: (f64, f64)| {
            desktop.mouse.move_to(from);
            desktop.screen.keys("F3");
            probe.frame_rate(OVERLAY, SAMPLE_HZ, 1.0, |_| {});
            let step = |sample: u32| match f64::from(sample) / SAMPLE_HZ {
                0.0 => desktop.mouse.press(1),
                1.0 => desktop.mouse.release(1),
                t if t < 1.0 => desktop.mouse.move_to((from.0 + by.0 * t, from.1 + by.1 * t)),
                _ => {}
            };
            let stall = probe.frame_rate(OVERLAY, SAMPLE_HZ, GESTURE_SECONDS, step).stall;
            desktop.screen.keys("F3");
            probe.settle();
            // This fails if the gesture missed, and so made no edit.
            probe.response_time([300, 500, 1300, 60], || desktop.screen.keys("Ctrl+Z"));
            probe.settle();
            stall
        };
        vec![
            ("Longest frame of a drag", longest_frame((900.0, 540.0), (60.0, 40.0))),
            ("Longest frame of a stretch", longest_frame((960.0, 977.0), (0.0, -200.0))),
            ("Longest frame of a recolouring", longest_frame(VIOLET, (0.0, 0.0))),
        ]
    })
}

/// Drags the box in the middle of the window round a circle, between its neighbours.
pub fn dragging_a_box(board: &Path) -> FrameRate {
    on_desktop(&inkfield(), board, |probe, _| {
        probe.settle();
        probe.desktop.screen.keys("V");
        circle(probe, 1, (930.0, 540.0), 30.0)
    })
}

/// Types in the middle of the window. Returns the median time from a key until its letter shows.
pub fn typing(board: &Path) -> f64 {
    on_desktop(&inkfield(), board, |probe, _| {
        let desktop = probe.desktop;
        probe.settle();
        desktop.screen.keys("T");
        desktop.mouse.drag(1, &[(700.0, 540.0)]);
        probe.settle();
        let key = |letter: char| {
            probe.response_time_within([600, 530, 600, 20], 0.2, || desktop.screen.tap(&letter.to_string()))
        };
        percentile("the quick brown fox jumps over".chars().map(key).collect(), 50)
    })
}
