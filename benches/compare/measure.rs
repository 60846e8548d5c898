//! What is measured: the same lesson for any program, and a few edits for Inkfield alone.

use std::f64::consts::TAU;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::probe::{Flow, Probe};
use crate::support::{Area, Desk, INKFIELD, Program};

const STRIP: Area = [700, 536, 512, 8];
const SAMPLE_HZ: f64 = 240.0;
const WHEEL_HZ: f64 = 30.0;
const GESTURE_SECONDS: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Lesson {
    /// Seconds until the picture is final.
    pub open: f64,
    pub idle_percent: f64,
    pub ink: f64,
    pub ink_p95: f64,
    pub pan: Flow,
    pub zoom: Flow,
    pub megabytes: f64,
}

fn on_desk<T>(program: &str, board: &Path, measure: impl FnOnce(&Probe, Instant) -> T) -> T {
    let desk = Desk::start(1920, 1080, true);
    let launched = Instant::now();
    let program = Program::start(desk.home.command(program).env("PATH", "/usr/bin").arg(board));
    measure(&Probe { desk: &desk, program: &program }, launched)
}

fn zoom_in(desk: &Desk, notches: u32) {
    desk.mouse.move_to((960.0, 500.0));
    for notch in 0..notches {
        // At the pace of a hand, since the peer treats a burst of notches differently.
        sleep(Duration::from_millis(if notch == 0 { 0 } else { 50 }));
        desk.screen.hold("Ctrl", true);
        desk.screen.wheel_up();
        desk.screen.hold("Ctrl", false);
    }
}

/// Drags round a circle once a second, and stops before letting go.
fn circle(probe: &Probe, button: u32, centre: (f64, f64), radius: f64) -> Flow {
    let mouse = &probe.desk.mouse;
    let step = |sample: u32| {
        let angle = TAU * f64::from(sample) / SAMPLE_HZ;
        mouse.move_to((centre.0 + radius * angle.cos(), centre.1 + radius * angle.sin()));
    };
    step(0);
    mouse.button(button, true);
    let flow = probe.flow(STRIP, SAMPLE_HZ, GESTURE_SECONDS, step);
    sleep(Duration::from_millis(300));
    mouse.button(button, false);
    probe.settle();
    flow
}

/// Seconds until the first and the final picture.
pub fn opening(board: &Path) -> [f64; 2] {
    on_desk(INKFIELD, board, opened)
}

fn opened(probe: &Probe, launched: Instant) -> [f64; 2] {
    <[Instant; 2]>::from(probe.settle()).map(|time| (time - launched).as_secs_f64())
}

pub fn lesson(program: &str, board: &Path) -> Lesson {
    on_desk(program, board, |probe, launched| {
        let (desk, [_, open]) = (probe.desk, opened(probe, launched));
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
        zoom_in(desk, 4);
        probe.settle();
        let pan = circle(probe, 2, (810.0, 500.0), 150.0);
        desk.mouse.move_to((960.0, 500.0));
        desk.screen.hold("Ctrl", true);
        let zoom = probe.flow(STRIP, WHEEL_HZ, GESTURE_SECONDS, |notch| {
            desk.mouse.click(if notch % 16 < 8 { 4 } else { 5 })
        });
        desk.screen.hold("Ctrl", false);
        probe.settle();
        Lesson { open, idle_percent, ink, ink_p95, pan, zoom, megabytes: probe.program.megabytes() }
    })
}

/// Over a third of the replay and back, once a second.
fn scrub(probe: &Probe) -> Flow {
    let (desk, column) = (probe.desk, [950, 110, 8, 860]);
    probe.response(STRIP, || desk.screen.keys("Ctrl+R"));
    let step = |sample: u32| {
        desk.mouse.move_to((950.0 + 80.0 * (TAU * f64::from(sample) / SAMPLE_HZ).sin(), 1046.0))
    };
    step(0);
    desk.mouse.button(1, true);
    let flow = probe.flow(column, SAMPLE_HZ, GESTURE_SECONDS, step);
    desk.mouse.button(1, false);
    desk.screen.keys("Escape");
    probe.settle();
    flow
}

/// Each edit's name and figure. The selection is a tenth of the board.
pub fn edits(board: &Path) -> Vec<(&'static str, String)> {
    on_desk(INKFIELD, board, |probe, _| {
        let desk = probe.desk;
        let timed = |area, act: &dyn Fn()| format!("{:.0} ms", probe.response(area, act));
        let flowing = |flow: Flow| format!("{:.0} a second (stall {:.0} ms)", flow.rate, flow.stall);
        let mut rows = Vec::new();
        probe.settle();

        probe.ink_delays(540);
        probe.settle();
        rows.push(("Undo a stroke across the window", timed(STRIP, &|| desk.screen.keys("Ctrl+Z"))));
        rows.push(("Redo it", timed(STRIP, &|| desk.screen.keys("Ctrl+Y"))));
        rows.push(("Erase it", timed(STRIP, &|| desk.eraser.write(&[(600.0, 540.0); 2], |_| 0.5))));

        // The board is 1540 by 866 pixels, and this box 487 by 274. It begins where there is no ink.
        desk.screen.keys("V");
        desk.eraser.write(&[(700.0, 393.0); 2], |_| 0.5);
        probe.settle();
        desk.mouse.move_to((700.0, 393.0));
        desk.mouse.button(1, true);
        let widening = |sample: u32| {
            desk.mouse.move_to((700.0 + 487.0 * (f64::from(sample) / SAMPLE_HZ).min(1.0), 667.0))
        };
        rows.push((
            "Select a tenth of the board by a box",
            flowing(probe.flow(STRIP, SAMPLE_HZ, 1.0, widening)),
        ));
        desk.mouse.move_to((1187.0, 667.0));
        desk.mouse.button(1, false);
        probe.settle();
        rows.push(("Drag the selection", flowing(circle(probe, 1, (900.0, 540.0), 60.0))));
        rows.push(("Delete it", timed(STRIP, &|| desk.screen.keys("Delete"))));
        rows.push(("Undo that", timed(STRIP, &|| desk.screen.keys("Ctrl+Z"))));
        desk.screen.keys("Escape");
        probe.settle();
        rows.push(("Scrub a replay to and fro", flowing(scrub(probe))));
        zoom_in(desk, 3);
        rows.push((
            "Sharp after the last of four notches in",
            timed([160, 200, 1600, 700], &|| zoom_in(desk, 1)),
        ));
        rows
    })
}
