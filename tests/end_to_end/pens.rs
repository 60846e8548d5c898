//! Tests pens, touch screens and trackpads with scripted devices.

use crate::support::{Desktop, Phase, until};
use crate::{Point, line, points_of};

const BOARD: &str = "a.inkfield";

/// Draws a line from (400, 300) to (600, 300) with the mouse.
fn draw_landmark(desktop: &Desktop) {
    desktop.mouse.drag(1, &line((400.0, 300.0), (600.0, 300.0)));
    desktop.until_inked(500, 300);
}

/// Moves one finger along each path, and calls `before_lifting` while they are still down.
fn slide_fingers(desktop: &Desktop, paths: &[Vec<Point>], before_lifting: impl FnOnce()) {
    let touch_all = |phase, step: usize| {
        for (finger, path) in (1..).zip(paths) {
            desktop.touchscreen.touch(finger, phase, path[step]);
        }
    };
    touch_all(Phase::Begin, 0);
    for step in 1..paths[0].len() {
        touch_all(Phase::Update, step);
    }
    before_lifting();
    touch_all(Phase::End, paths[0].len() - 1);
}

#[test]
fn a_pressure_ramp_is_stored_with_subpixel_positions_and_widens_the_line() {
    let desktop = Desktop::new();
    let _program = desktop.open(&[BOARD]);
    desktop.pen.write(&line((300.5, 300.25), (900.5, 300.25)), |t| 0.1 + 0.9 * t);
    let points = points_of(&desktop.until_saved(BOARD, 1)[0]);
    assert_eq!((points.len(), points[0][2], points[40][2]), (41, 0.1, 1.0));
    assert!(points.is_sorted_by(|a, b| a[2] < b[2] && a[3] <= b[3]));
    assert!((points[0][0] - 300.5).abs() < 0.05 && (points[0][1] - 300.25).abs() < 0.05, "{:?}", points[0]);

    desktop.until_inked(890, 300);
    let width = |x| {
        desktop
            .screen
            .pixels([x, 294, 1, 12])
            .iter()
            .map(|pixel| f64::from(255 - pixel[1]) / 255.0)
            .sum::<f64>()
    };
    assert!(width(320) > 0.5 && width(890) > 2.0 * width(320));
}

#[test]
fn the_eraser_end_erases_without_a_change_of_tool() {
    let desktop = Desktop::new();
    let _program = desktop.open(&[BOARD]);
    draw_landmark(&desktop);
    desktop.eraser.write(&[(500.0, 200.0), (500.0, 400.0)], |_| 0.5);
    desktop.until_blank(450, 300);
    desktop.pen.write(&line((400.0, 500.0), (600.0, 500.0)), |_| 0.5);
    desktop.until_inked(500, 500);
}

#[test]
fn the_barrel_buttons_erase_and_pan_while_they_are_held() {
    let desktop = Desktop::new();
    let _program = desktop.open(&[BOARD]);
    draw_landmark(&desktop);
    desktop.pen.enter_proximity((800.0, 400.0));
    desktop.pen.move_to((800.0, 400.0));
    desktop.pen.press(3);
    desktop.pen.drag(1, &line((800.0, 400.0), (800.0, 500.0)));
    desktop.until_inked(500, 400);
    desktop.pen.release(3);

    desktop.pen.press(2);
    desktop.pen.drag(1, &line((500.0, 100.0), (500.0, 700.0)));
    desktop.pen.release(2);
    until("the line is erased", || desktop.screen.ink([410, 100, 1, 600]) == 0);
    desktop.pen.write(&line((800.0, 200.0), (900.0, 200.0)), |_| 0.5);
    desktop.until_inked(850, 200);
    desktop.until_saved(BOARD, 1);
}

#[test]
fn a_finger_draws_until_a_pen_is_seen_is_a_palm_while_it_is_near_and_then_pans() {
    let desktop = Desktop::new();
    let _program = desktop.open(&[BOARD]);
    slide_fingers(&desktop, &[line((400.0, 300.0), (600.0, 300.0))], || {});
    desktop.until_inked(500, 300);

    desktop.pen.enter_proximity((800.0, 200.0));
    slide_fingers(&desktop, &[line((700.0, 500.0), (700.0, 650.0))], || {});
    desktop.pen.write(&line((800.0, 200.0), (900.0, 200.0)), |_| 0.5);
    desktop.until_inked(850, 200);
    assert!(desktop.screen.is_inked(500, 300) && !desktop.screen.is_inked(700, 600));

    slide_fingers(&desktop, &[line((700.0, 500.0), (700.0, 650.0))], || desktop.until_inked(500, 450));
    desktop.until_saved(BOARD, 2);
}

#[test]
fn two_fingers_pinch_and_leave_no_ink() {
    let desktop = Desktop::new();
    let _program = desktop.open(&[BOARD]);
    draw_landmark(&desktop);
    let spreading = [line((450.0, 300.0), (400.0, 300.0)), line((550.0, 300.0), (600.0, 300.0))];
    slide_fingers(&desktop, &spreading, || {
        until("the line is twice as long", || (385..415).contains(&desktop.screen.ink([200, 300, 700, 1])))
    });
    desktop.until_saved(BOARD, 1);
}

#[test]
fn a_trackpad_pinches_and_scrolls_by_fractions() {
    let desktop = Desktop::new();
    let _program = desktop.open(&[BOARD]);
    draw_landmark(&desktop);
    desktop.mouse.move_to((400.0, 300.0));
    for (phase, scale) in [(Phase::Begin, 1.0), (Phase::Update, 1.4), (Phase::Update, 2.0), (Phase::End, 2.0)]
    {
        desktop.trackpad.pinch(phase, scale);
    }
    until("the line is twice as long", || {
        desktop.screen.is_inked(798, 300) && !desktop.screen.is_inked(808, 300)
    });
    // The axis is a running total, so its first report scrolls nothing.
    for _ in 0..5 {
        desktop.trackpad.scroll(0.125);
    }
    desktop.until_inked(600, 252);
}

#[test]
fn unplugging_the_pen_keeps_its_stroke_and_the_mouse_still_works() {
    let desktop = Desktop::new();
    let _program = desktop.open(&[BOARD]);
    desktop.pen.enter_proximity((400.0, 500.0));
    desktop.pen.move_with_pressure((400.0, 500.0), 0.7);
    desktop.pen.press(1);
    desktop.pen.move_with_pressure((600.0, 500.0), 0.7);
    desktop.until_inked(500, 500);
    desktop.screen.unplug("pen");
    draw_landmark(&desktop);
    desktop.until_saved(BOARD, 2);
}

#[test]
fn a_pen_plugged_in_later_has_pressure() {
    let desktop = Desktop::new();
    desktop.screen.detach("pen");
    let _program = desktop.open(&[BOARD]);
    desktop.screen.attach("pen");
    desktop.pen.write(&line((400.0, 500.0), (600.0, 500.0)), |_| 0.9);
    assert_eq!(points_of(&desktop.until_saved(BOARD, 1)[0])[20][2], 0.9);
}

#[test]
fn without_xinput_the_mouse_still_draws_and_scrolls() {
    let desktop = Desktop::new();
    let _program = desktop.open_with(desktop.home.inkfield(&[]).env("INKFIELD_POINTER", "sdl"));
    draw_landmark(&desktop);
    desktop.mouse.click(5);
    desktop.until_inked(500, 204);
}
