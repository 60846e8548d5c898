use crate::support::{Desk, until};
use crate::{Point, line, points_of};

const BOARD: &str = "a.inkfield";

/// A line from (400, 300) to (600, 300), drawn with the mouse.
fn draw_landmark(desk: &Desk) {
    desk.mouse.drag(1, &line((400.0, 300.0), (600.0, 300.0)));
    desk.until_inked(500, 300, true);
}

/// Ends with the fingers still, so that nothing coasts.
fn slide_fingers(desk: &Desk, paths: &[Vec<Point>], before_lifting: impl FnOnce()) {
    let all = |phase, step: usize| {
        (1..).zip(paths).for_each(|(finger, path)| desk.touchscreen.touch(finger, phase, path[step]))
    };
    all(0, 0);
    (1..paths[0].len()).for_each(|step| all(1, step));
    before_lifting();
    all(2, paths[0].len() - 1);
}

#[test]
fn a_pressure_ramp_is_stored_with_sub_pixel_places_and_widens_the_line() {
    let desk = Desk::new();
    let _program = desk.open(&[BOARD]);
    desk.pen.write(&line((300.5, 300.25), (900.5, 300.25)), |t| 0.1 + 0.9 * t);
    let points = points_of(&desk.until_saved(BOARD, 1)[0]);
    assert_eq!((points.len(), points[0][2], points[40][2]), (41, 0.1, 1.0));
    assert!(points.is_sorted_by(|a, b| a[2] < b[2] && a[3] <= b[3]));
    assert!((points[0][0] - 300.5).abs() < 0.05 && (points[0][1] - 300.25).abs() < 0.05, "{:?}", points[0]);

    desk.until_inked(890, 300, true);
    let width = |x| {
        desk.screen.pixels([x, 294, 1, 12]).iter().map(|pixel| f64::from(255 - pixel[1]) / 255.0).sum::<f64>()
    };
    assert!(width(320) > 0.5 && width(890) > 2.0 * width(320));
}

#[test]
fn the_eraser_end_erases_without_a_change_of_tool() {
    let desk = Desk::new();
    let _program = desk.open(&[BOARD]);
    draw_landmark(&desk);
    desk.eraser.write(&[(500.0, 200.0), (500.0, 400.0)], |_| 0.5);
    desk.until_inked(450, 300, false);
    desk.pen.write(&line((400.0, 500.0), (600.0, 500.0)), |_| 0.5);
    desk.until_inked(500, 500, true);
}

#[test]
fn the_barrel_buttons_erase_and_pan_while_they_are_held() {
    let desk = Desk::new();
    let _program = desk.open(&[BOARD]);
    draw_landmark(&desk);
    desk.pen.near(true, (800.0, 400.0));
    desk.pen.move_to((800.0, 400.0));
    desk.pen.button(3, true);
    desk.pen.drag(1, &line((800.0, 400.0), (800.0, 500.0)));
    desk.until_inked(500, 400, true);
    desk.pen.button(3, false);

    desk.pen.button(2, true);
    desk.pen.drag(1, &line((500.0, 100.0), (500.0, 700.0)));
    desk.pen.button(2, false);
    until("the line is erased", || desk.screen.ink([410, 100, 1, 600]) == 0);
    desk.pen.write(&line((800.0, 200.0), (900.0, 200.0)), |_| 0.5);
    desk.until_inked(850, 200, true);
    desk.until_saved(BOARD, 1);
}

#[test]
fn a_finger_draws_until_a_pen_is_seen_is_a_palm_while_it_is_near_and_then_pans() {
    let desk = Desk::new();
    let _program = desk.open(&[BOARD]);
    slide_fingers(&desk, &[line((400.0, 300.0), (600.0, 300.0))], || {});
    desk.until_inked(500, 300, true);

    desk.pen.near(true, (800.0, 200.0));
    slide_fingers(&desk, &[line((700.0, 500.0), (700.0, 650.0))], || {});
    desk.pen.write(&line((800.0, 200.0), (900.0, 200.0)), |_| 0.5);
    desk.until_inked(850, 200, true);
    assert!(desk.screen.is_inked(500, 300) && !desk.screen.is_inked(700, 600));

    slide_fingers(&desk, &[line((700.0, 500.0), (700.0, 650.0))], || desk.until_inked(500, 450, true));
    desk.until_saved(BOARD, 2);
}

#[test]
fn two_fingers_pinch_and_leave_no_ink() {
    let desk = Desk::new();
    let _program = desk.open(&[BOARD]);
    draw_landmark(&desk);
    let spreading = [line((450.0, 300.0), (400.0, 300.0)), line((550.0, 300.0), (600.0, 300.0))];
    slide_fingers(&desk, &spreading, || {
        until("the line is twice as long", || (385..415).contains(&desk.screen.ink([200, 300, 700, 1])))
    });
    desk.until_saved(BOARD, 1);
}

#[test]
fn a_trackpad_pinches_and_scrolls_by_fractions() {
    let desk = Desk::new();
    let _program = desk.open(&[BOARD]);
    draw_landmark(&desk);
    desk.mouse.move_to((400.0, 300.0));
    [(0, 1.0), (1, 1.4), (1, 2.0), (2, 2.0)]
        .into_iter()
        .for_each(|(phase, scale)| desk.trackpad.pinch(phase, scale));
    until("the line is twice as long", || desk.screen.is_inked(798, 300) && !desk.screen.is_inked(808, 300));
    // The first report of a running total only says where it stands.
    (0..5).for_each(|_| desk.trackpad.scroll(0.125));
    desk.until_inked(600, 252, true);
}

#[test]
fn unplugging_the_pen_keeps_its_stroke_and_the_mouse_goes_on() {
    let desk = Desk::new();
    let _program = desk.open(&[BOARD]);
    desk.pen.near(true, (400.0, 500.0));
    desk.pen.press_at((400.0, 500.0), 0.7);
    desk.pen.button(1, true);
    desk.pen.press_at((600.0, 500.0), 0.7);
    desk.until_inked(500, 500, true);
    desk.screen.unplug("pen");
    draw_landmark(&desk);
    desk.until_saved(BOARD, 2);
}

#[test]
fn a_pen_plugged_in_later_has_pressure() {
    let desk = Desk::new();
    desk.screen.attach("pen", false);
    let _program = desk.open(&[BOARD]);
    desk.screen.attach("pen", true);
    desk.pen.write(&line((400.0, 500.0), (600.0, 500.0)), |_| 0.9);
    assert_eq!(points_of(&desk.until_saved(BOARD, 1)[0])[20][2], 0.9);
}

#[test]
fn without_xinput_the_mouse_still_draws_and_scrolls() {
    let desk = Desk::new();
    let _program = desk.open_with(desk.home.inkfield(&[]).env("INKFIELD_POINTER", "sdl"));
    draw_landmark(&desk);
    desk.mouse.click(5);
    desk.until_inked(500, 204, true);
}
