//! Tests drawing, navigation, resizing and timing in the real window.

use std::time::Duration;

use serde_json::Value;

use crate::support::{Area, Desktop, Program, until};
use crate::{line, points_of};

/// The areas in which the debug overlay and the pause notice appear.
const OVERLAY: Area = [1010, 130, 250, 250];
const NOTICE: Area = [440, 72, 400, 36];

#[test]
fn the_mouse_draws_live_ink_and_dots_that_undo_and_redo() {
    let desktop = Desktop::new();
    let _program = desktop.open(&[]);
    desktop.mouse.move_to((300.0, 200.0));
    desktop.mouse.press(1);
    for at in line((300.0, 200.0), (500.0, 250.0)) {
        desktop.mouse.move_to(at);
    }
    desktop.until_inked(500, 250);
    let greys = desktop
        .screen
        .pixels([380, 210, 40, 30])
        .iter()
        .filter(|pixel| (40..200).contains(&pixel[1]))
        .count();
    assert!(greys > 20, "the edge is not antialiased");
    desktop.mouse.release(1);
    desktop.click(700.0, 200.0);
    desktop.until_inked(700, 200);

    desktop.screen.keys("Ctrl+Z Ctrl+Z");
    desktop.until_blank(400, 225);
    desktop.screen.keys("Ctrl+Shift+Z");
    desktop.until_inked(400, 225);
    assert!(!desktop.screen.is_inked(700, 200));
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_the_keys_fly_back() {
    let desktop = Desktop::new();
    let _program = desktop.open(&[]);
    desktop.mouse.drag(1, &line((640.0, 400.0), (740.0, 400.0)));
    desktop.mouse.move_to((640.0, 400.0));
    desktop.screen.press("Ctrl");
    for _ in 0..6 {
        desktop.mouse.click(4);
    }
    desktop.screen.release("Ctrl");
    // Six notches enlarge 2.99 times.
    desktop.until_inked(938, 400);
    assert!(
        desktop.screen.is_inked(640, 400)
            && !desktop.screen.is_inked(630, 400)
            && !desktop.screen.is_inked(950, 400)
    );
    desktop.screen.keys("Shift+1");
    desktop.until_inked(370, 400);
    desktop.screen.keys("Ctrl+0");
    until("the line is 100 pixels long again", || {
        desktop.screen.is_inked(592, 400) && !desktop.screen.is_inked(584, 400)
    });
}

#[test]
fn releasing_a_moving_drag_flings_the_board() {
    let desktop = Desktop::new();
    let _program = desktop.open(&[]);
    desktop.mouse.drag(1, &line((300.0, 200.0), (1100.0, 200.0)));
    desktop.until_inked(900, 200);
    // A busy machine can delay the release, so the drag is repeated until it starts a fling.
    until("the board coasts", || {
        desktop.mouse.move_to((700.0, 300.0));
        desktop.mouse.press(2);
        // The drag goes up and back down, so only a fling can take the line below where it began.
        for step in (0..=100).map(f64::from) {
            desktop.mouse.move_to((700.0, 250.0 + (step - 50.0).abs()));
            std::thread::sleep(Duration::from_millis(2));
        }
        desktop.mouse.release(2);
        (0..100).any(|_| {
            std::thread::sleep(Duration::from_millis(5));
            desktop.screen.ink([900, 230, 1, 500]) > 0
        })
    });
}

#[test]
fn a_pan_there_and_back_leaves_an_identical_picture() {
    let desktop = Desktop::new();
    let _program = desktop.open(&[]);
    desktop.mouse.drag(1, &line((190.0, 80.0), (1000.0, 700.0)));
    desktop.screen.keys("H");
    let board = [0, 70, 1080, 660];
    until("the style panel goes", || desktop.screen.ink([20, 80, 40, 30]) == 0);
    let before = desktop.screen.pixels(board);
    desktop.mouse.move_to((600.0, 400.0));
    desktop.mouse.press(1);
    for (x, y) in [(-60, -45), (35, -90), (90, 20), (-7, 66), (0, 0)] {
        desktop.mouse.move_to(((600 + x).into(), (400 + y).into()));
        desktop.until_inked(1000 + x, 700 + y);
    }
    until("the picture is as it was", || desktop.screen.pixels(board) == before);
}

#[test]
fn resizing_and_a_new_scale_rebuild_the_surface() {
    let desktop = Desktop::new();
    let _program = desktop.open(&[]);
    desktop.mouse.drag(1, &line((300.0, 200.0), (400.0, 200.0)));
    desktop.screen.resize(900, 600);
    until("the zoom bar moves up", || desktop.screen.ink([140, 556, 60, 20]) > 10);
    assert!(desktop.screen.is_inked(350, 200));
    desktop.screen.resize(1280, 800);
    until("the paper fills the window", || desktop.screen.ink([900, 400, 380, 200]) == 0);

    desktop.screen.set_dpi(192);
    desktop.until_inked(790, 400);
    desktop.mouse.drag(1, &line((600.0, 600.0), (700.0, 600.0)));
    until("new ink is under the pointer, twice as thick", || {
        (3..=5).contains(&desktop.screen.ink([650, 590, 1, 20]))
    });
}

#[test]
fn the_debug_keys_show_the_overlay_pause_and_step() {
    let desktop = Desktop::new();
    let program = desktop.open_with(desktop.home.inkfield(&[]).env("RUST_LOG", "inkfield=trace"));
    desktop.screen.keys("F3");
    until("the overlay shows", || desktop.screen.ink(OVERLAY) > 40_000);
    until("frames are logged", || program.output().contains(": 1 updates"));
    desktop.screen.keys("F3");
    until("the overlay goes", || desktop.screen.ink(OVERLAY) == 0);

    desktop.screen.keys("F5");
    until("the notice shows", || desktop.screen.ink(NOTICE) > 100);
    desktop.mouse.drag(1, &line((700.0, 600.0), (900.0, 600.0)));
    desktop.mouse.click(4);
    desktop.click(1000.0, 300.0);
    desktop.mouse.click(4);
    desktop.until_inked(1000, 300);
    assert!(desktop.screen.is_inked(800, 600));
    // One step covers 21% of a notch's 96 pixels.
    desktop.screen.keys("F6");
    desktop.until_inked(800, 620);
    desktop.screen.keys("F5");
    desktop.until_inked(800, 696);
    until("the notice goes", || desktop.screen.ink(NOTICE) == 0);
    desktop.screen.keys("F7");
    until("slow motion is announced", || desktop.screen.ink(NOTICE) > 100);
}

#[test]
fn a_circle_drawn_while_the_process_is_stopped_comes_out_a_circle() {
    let desktop = Desktop::new();
    let mut program = desktop.open(&["a.inkfield"]);
    let circle: Vec<_> = (0..=120)
        .map(|step| f64::from(step).to_radians() * 3.0)
        .map(|angle| (600.0 + 100.0 * angle.cos(), 300.0 + 100.0 * angle.sin()))
        .collect();
    program.stall(|| desktop.pen.write(&circle, |_| 0.5));
    let points = points_of(&desktop.until_saved("a.inkfield", 1)[0]);
    assert_eq!(points.len(), 121);
    assert!(points.iter().all(|[x, y, ..]| ((x - 600.0).hypot(y - 300.0) - 100.0).abs() < 0.2));
}

#[test]
fn a_timed_run_keeps_its_rate_and_a_stall_costs_at_most_thirty_updates() {
    let desktop = Desktop::new();
    let mut program =
        Program::start(desktop.home.inkfield(&["--run-for", "2"]).env("RUST_LOG", "inkfield=trace"));
    until("it is running", || program.output().contains("frame 5:"));
    program.signal(libc::SIGSTOP);
    // The stall is the fault under test, and not a wait for something.
    std::thread::sleep(Duration::from_millis(600));
    program.signal(libc::SIGCONT);
    assert!(program.wait().success());
    let report: Value = serde_json::from_str(program.output().lines().last().unwrap()).unwrap();
    let number = |field: &str| report[field].as_f64().unwrap();
    assert!(number("dropped_seconds") > 0.3 && number("max_updates_per_frame") == 30.0, "{report}");
    assert!(
        ((number("seconds") - number("dropped_seconds")) * 120.0 - number("updates")).abs() <= 1.0,
        "{report}"
    );
}

#[test]
fn a_recording_replays_to_the_same_board_with_no_display() {
    let mut desktop = Desktop::new();
    let mut program = desktop.open(&["a.inkfield", "--record", "log"]);
    desktop.pen.write(&line((300.0, 200.0), (500.0, 400.0)), |t| t);
    desktop.mouse.click(5);
    desktop.mouse.drag(1, &line((600.0, 200.0), (500.0, 400.0)));
    desktop.until_saved("a.inkfield", 2);
    desktop.screen.close_window();
    assert!(program.wait().success());

    let last: Value = serde_json::from_str(
        std::fs::read_to_string(desktop.home.path("log")).unwrap().lines().last().unwrap(),
    )
    .unwrap();
    desktop.home.display = None;
    desktop.home.succeed(&[
        "b.inkfield",
        "--replay",
        "log",
        "--run-for",
        &(last["us"].as_f64().unwrap() / 1e6 + 0.1).to_string(),
    ]);
    assert_eq!(desktop.home.items("b.inkfield"), desktop.home.items("a.inkfield"));
}
