use std::time::Duration;

use serde_json::Value;

use crate::support::{Area, Desk, Program, until};
use crate::{line, points_of};

/// Where the debug overlay's dark card and the pause notice's words appear.
const OVERLAY: Area = [1010, 130, 250, 250];
const NOTICE: Area = [440, 72, 400, 36];

#[test]
fn the_mouse_draws_live_ink_and_dots_that_undo_and_redo() {
    let desk = Desk::new();
    let _program = desk.open(&[]);
    desk.mouse.move_to((300.0, 200.0));
    desk.mouse.button(1, true);
    line((300.0, 200.0), (500.0, 250.0)).into_iter().for_each(|at| desk.mouse.move_to(at));
    desk.until_inked(500, 250, true);
    let greys =
        desk.screen.pixels([380, 210, 40, 30]).iter().filter(|pixel| (40..200).contains(&pixel[1])).count();
    assert!(greys > 20, "the edge is not antialiased");
    desk.mouse.button(1, false);
    desk.click(700.0, 200.0);
    desk.until_inked(700, 200, true);

    desk.screen.keys("Ctrl+Z Ctrl+Z");
    desk.until_inked(400, 225, false);
    desk.screen.keys("Ctrl+Shift+Z");
    desk.until_inked(400, 225, true);
    assert!(!desk.screen.is_inked(700, 200));
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_the_keys_fly_back() {
    let desk = Desk::new();
    let _program = desk.open(&[]);
    desk.mouse.drag(1, &line((640.0, 400.0), (740.0, 400.0)));
    desk.mouse.move_to((640.0, 400.0));
    desk.screen.hold("Ctrl", true);
    (0..6).for_each(|_| desk.mouse.click(4));
    desk.screen.hold("Ctrl", false);
    // Six notches enlarge 2.99 times.
    desk.until_inked(938, 400, true);
    assert!(
        desk.screen.is_inked(640, 400) && !desk.screen.is_inked(630, 400) && !desk.screen.is_inked(950, 400)
    );
    desk.screen.keys("Shift+1");
    desk.until_inked(370, 400, true);
    desk.screen.keys("Ctrl+0");
    until("the line is 100 pixels long again", || {
        desk.screen.is_inked(592, 400) && !desk.screen.is_inked(584, 400)
    });
}

#[test]
fn letting_go_of_a_moving_drag_flings_the_board_onward() {
    let desk = Desk::new();
    let _program = desk.open(&[]);
    desk.mouse.drag(1, &line((300.0, 200.0), (1100.0, 200.0)));
    desk.until_inked(900, 200, true);
    // A busy machine can stall the hand just before it lets go, so the throw is repeated until it takes.
    until("the board coasts", || {
        desk.mouse.move_to((700.0, 300.0));
        desk.mouse.button(2, true);
        // Up and back down again: only coasting can take the line below where it began.
        for step in (0..=100).map(f64::from) {
            desk.mouse.move_to((700.0, 250.0 + (step - 50.0).abs()));
            std::thread::sleep(Duration::from_millis(2));
        }
        desk.mouse.button(2, false);
        (0..100).any(|_| {
            std::thread::sleep(Duration::from_millis(5));
            desk.screen.ink([900, 230, 1, 500]) > 0
        })
    });
}

#[test]
fn a_pan_there_and_back_leaves_the_very_same_picture() {
    let desk = Desk::new();
    let _program = desk.open(&[]);
    desk.mouse.drag(1, &line((190.0, 80.0), (1000.0, 700.0)));
    desk.screen.keys("H");
    let (board, inked) = ([0, 70, 1080, 660], |x, y| desk.until_inked(x, y, true));
    until("the style panel goes", || desk.screen.ink([20, 80, 40, 30]) == 0);
    let before = desk.screen.pixels(board);
    desk.mouse.move_to((600.0, 400.0));
    desk.mouse.button(1, true);
    for (x, y) in [(-60, -45), (35, -90), (90, 20), (-7, 66), (0, 0)] {
        desk.mouse.move_to(((600 + x).into(), (400 + y).into()));
        inked(1000 + x, 700 + y);
    }
    until("the picture is as it was", || desk.screen.pixels(board) == before);
}

#[test]
fn resizing_and_a_new_scale_rebuild_the_surface() {
    let desk = Desk::new();
    let _program = desk.open(&[]);
    desk.mouse.drag(1, &line((300.0, 200.0), (400.0, 200.0)));
    desk.screen.resize(900, 600);
    until("the zoom bar moves up", || desk.screen.ink([140, 556, 60, 20]) > 10);
    assert!(desk.screen.is_inked(350, 200));
    desk.screen.resize(1280, 800);
    until("the paper fills the window", || desk.screen.ink([900, 400, 380, 200]) == 0);

    desk.screen.set_dpi(192);
    desk.until_inked(790, 400, true);
    desk.mouse.drag(1, &line((600.0, 600.0), (700.0, 600.0)));
    until("new ink is under the pointer, twice as thick", || {
        (3..=5).contains(&desk.screen.ink([650, 590, 1, 20]))
    });
}

#[test]
fn the_debug_keys_show_the_overlay_pause_and_step() {
    let desk = Desk::new();
    let program = desk.open_with(desk.home.inkfield(&[]).env("RUST_LOG", "inkfield=trace"));
    desk.screen.keys("F3");
    until("the overlay shows", || desk.screen.ink(OVERLAY) > 40_000);
    until("frames are logged", || program.output().contains(": 1 updates"));
    desk.screen.keys("F3");
    until("the overlay goes", || desk.screen.ink(OVERLAY) == 0);

    desk.screen.keys("F5");
    until("the notice shows", || desk.screen.ink(NOTICE) > 100);
    desk.mouse.drag(1, &line((700.0, 600.0), (900.0, 600.0)));
    desk.mouse.click(4);
    desk.click(1000.0, 300.0);
    desk.mouse.click(4);
    desk.until_inked(1000, 300, true);
    assert!(desk.screen.is_inked(800, 600));
    // One step covers 21% of a notch's 96 pixels.
    desk.screen.keys("F6");
    desk.until_inked(800, 620, true);
    desk.screen.keys("F5");
    desk.until_inked(800, 696, true);
    until("the notice goes", || desk.screen.ink(NOTICE) == 0);
    desk.screen.keys("F7");
    until("slow motion is announced", || desk.screen.ink(NOTICE) > 100);
}

#[test]
fn a_circle_drawn_while_the_process_is_stopped_comes_out_a_circle() {
    let desk = Desk::new();
    let mut program = desk.open(&["a.inkfield"]);
    let circle: Vec<_> = (0..=120)
        .map(|step| f64::from(step).to_radians() * 3.0)
        .map(|angle| (600.0 + 100.0 * angle.cos(), 300.0 + 100.0 * angle.sin()))
        .collect();
    program.signal(libc::SIGSTOP);
    desk.pen.write(&circle, |_| 0.5);
    program.signal(libc::SIGCONT);
    let points = points_of(&desk.until_saved("a.inkfield", 1)[0]);
    assert_eq!(points.len(), 121);
    assert!(points.iter().all(|[x, y, ..]| ((x - 600.0).hypot(y - 300.0) - 100.0).abs() < 0.2));
}

#[test]
fn a_timed_run_keeps_its_rate_and_a_stall_costs_at_most_thirty_updates() {
    let desk = Desk::new();
    let mut program =
        Program::start(desk.home.inkfield(&["--run-for", "2"]).env("RUST_LOG", "inkfield=trace"));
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
    let mut desk = Desk::new();
    let mut program = desk.open(&["a.inkfield", "--record", "log"]);
    desk.pen.write(&line((300.0, 200.0), (500.0, 400.0)), |t| t);
    desk.mouse.click(5);
    desk.mouse.drag(1, &line((600.0, 200.0), (500.0, 400.0)));
    desk.until_saved("a.inkfield", 2);
    desk.screen.close_window();
    assert!(program.wait().success());

    let last: Value =
        serde_json::from_str(std::fs::read_to_string(desk.home.path("log")).unwrap().lines().last().unwrap())
            .unwrap();
    desk.home.display = None;
    desk.home.succeed(&[
        "b.inkfield",
        "--replay",
        "log",
        "--run-for",
        &(last["us"].as_f64().unwrap() / 1e6 + 0.1).to_string(),
    ]);
    assert_eq!(desk.home.items("b.inkfield"), desk.home.items("a.inkfield"));
}
