//! Tests the window on a real Wayland compositor, with no X server.

use crate::support::{Compositor, Program, until};
use crate::{line, points_of};

const BOARD: &str = "a.inkfield";
/// The kernel's numbers for keys.
const ESCAPE: u32 = 1;
const MINUS: u32 = 12;
const T: u32 = 20;
const ENTER: u32 = 28;
const CTRL: u32 = 29;
const A: u32 = 30;
const SHIFT: u32 = 42;
const Z: u32 = 44;
const C: u32 = 46;
const V: u32 = 47;

fn draw_landmark(desktop: &Compositor) {
    desktop.send_at("mouse move", (400.0, 300.0), "");
    desktop.send("mouse button 1");
    for at in line((400.0, 300.0), (600.0, 300.0)) {
        desktop.send_at("mouse move", at, "");
    }
    desktop.send("mouse button 0");
    desktop.until_inked(500, 300);
}

#[test]
fn every_sample_of_a_pen_that_is_plugged_in_later_arrives_with_its_pressure() {
    let desktop = Compositor::new();
    let mut program = desktop.open(&["--record", "input.log", BOARD]);
    let path = Vec::from_iter((0..=400).map(|step| (300.5 + 1.5 * f64::from(step), 300.25)));
    desktop.write(false, &path, |t| 0.1 + 0.9 * t);
    let points = points_of(&desktop.home.until_saved(BOARD, 1)[0]);
    assert_eq!(points.len(), 401);
    assert!(points.is_sorted_by(|a, b| a[0] < b[0] && a[2] <= b[2] && a[3] <= b[3]));
    assert!((points[0][0] - 300.5).abs() < 0.05 && (points[0][1] - 300.25).abs() < 0.05, "{:?}", points[0]);

    desktop.send_at("pen near 0 1", (400.0, 500.0), "");
    desktop.press_along(&line((400.0, 500.0), (600.0, 500.0)), 60.0, |_| 0.5);
    desktop.home.until_saved(BOARD, 2);
    program.signal(libc::SIGTERM);
    assert!(program.wait().success(), "{}", program.output());
    // The log has the samples as they arrived, before any smoothing.
    let log = std::fs::read_to_string(desktop.home.path("input.log")).unwrap();
    let lines = log.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let moves = Vec::from_iter(
        lines
            .map(|line| line["cue"]["input"]["pointer"].clone())
            .filter(|pointer| pointer["phase"] == "move"),
    );
    for (step, &(x, _)) in path.iter().enumerate() {
        let pressure = 0.1 + 0.9 * step as f64 / 400.0;
        let is_near = |value: &serde_json::Value, expected: f64, tolerance| {
            value.as_f64().is_some_and(|value| (value - expected).abs() < tolerance)
        };
        assert!(moves.iter().any(|pen| is_near(&pen["position"][0], x, 0.01) && is_near(&pen["pressure"], pressure, 1e-4)), "{step}");
    }
    let lower = Vec::from_iter(
        moves.iter().filter(|pen| pen["position"][1] == 500.0 && pen["pressure"].as_f64() > Some(0.4)),
    );
    assert!(lower.len() > 2 && lower.iter().all(|pen| pen["tilt"][0] == 60.0), "{lower:?}");
}

#[test]
fn the_eraser_end_erases_and_the_barrel_buttons_erase_and_pan() {
    let desktop = Compositor::new();
    let _program = desktop.open(&[BOARD]);
    draw_landmark(&desktop);
    desktop.write(true, &line((500.0, 200.0), (500.0, 400.0)), |_| 0.5);
    until("the line is erased", || !desktop.is_inked(450, 300));

    draw_landmark(&desktop);
    desktop.send_at("pen near 0 1", (800.0, 400.0), "");
    desktop.send("pen button 1 1");
    desktop.press_along(&line((800.0, 400.0), (800.0, 500.0)), 0.0, |_| 0.5);
    desktop.until_inked(500, 400);
    desktop.send("pen button 1 0");
    desktop.send("pen button 0 1");
    desktop.press_along(&line((500.0, 100.0), (500.0, 700.0)), 0.0, |_| 0.5);
    desktop.send("pen button 0 0");
    desktop.write(false, &line((800.0, 200.0), (900.0, 200.0)), |_| 0.5);
    desktop.until_inked(850, 200);
    until(
        "only the last stroke is left",
        || matches!(&desktop.home.items(BOARD)[..], [stroke] if points_of(stroke)[0][0] > 700.0),
    );
}

#[test]
fn a_finger_draws_two_pinch_and_the_wheel_scrolls() {
    let desktop = Compositor::new();
    let _program = desktop.open(&[BOARD]);
    let slide = |paths: &[Vec<(f64, f64)>]| {
        for step in 0..paths[0].len() {
            for (finger, path) in paths.iter().enumerate() {
                desktop.send_at(
                    &format!("touch {} {finger}", if step == 0 { "down" } else { "move" }),
                    path[step],
                    "",
                );
            }
        }
    };
    slide(&[line((400.0, 300.0), (600.0, 300.0))]);
    desktop.send("touch up 0");
    desktop.until_inked(500, 300);
    desktop.send_at("mouse move", (800.0, 600.0), "");
    desktop.send("mouse wheel 1");
    desktop.until_inked(500, 204);
    slide(&[line((450.0, 204.0), (400.0, 204.0)), line((550.0, 204.0), (600.0, 204.0))]);
    desktop.until_inked(690, 204);
    desktop.home.until_saved(BOARD, 1);
}

#[test]
fn keys_and_strokes_keep_their_order_through_a_stall() {
    let desktop = Compositor::new();
    let mut program = desktop.open(&[BOARD]);
    draw_landmark(&desktop);
    desktop.write(false, &[(400.0, 350.0), (600.0, 350.0)], |_| 0.5);
    desktop.home.until_saved(BOARD, 2);
    program.stall(|| {
        desktop.write(false, &line((400.0, 400.0), (600.0, 400.0)), |_| 0.5);
        desktop.chord(&[CTRL, Z]);
        desktop.write(false, &line((400.0, 500.0), (600.0, 500.0)), |_| 0.5);
    });
    desktop.until_inked(500, 500);
    until("the stroke before the key is undone", || {
        !desktop.is_inked(500, 400) && desktop.is_inked(500, 350)
    });
}

#[test]
fn a_scaled_screen_gets_all_its_pixels_and_the_pen_stays_under_its_ink() {
    for scale in [2.0, 1.5] {
        let desktop = Compositor::start(scale, "us");
        let program = desktop.open(&[BOARD]);
        desktop.write(false, &line((400.0, 300.0), (600.0, 300.0)), |_| 0.5);
        desktop.until_inked(590, 300);
        assert!((points_of(&desktop.home.until_saved(BOARD, 1)[0])[40][0] - 600.0).abs() < 0.1);
        drop(program);
        let mut timed = desktop.command(crate::support::INKFIELD);
        assert!(
            timed.args(["--run-for", "0.5", "--screenshot", "window.png"]).output().unwrap().status.success()
        );
        assert_eq!(
            image::image_dimensions(desktop.home.path("window.png")).unwrap(),
            ((1280.0 * scale) as u32, (800.0 * scale) as u32)
        );
    }
}

#[test]
fn the_clipboard_works_both_ways() {
    let desktop = Compositor::new();
    let _program = desktop.open(&[BOARD]);
    draw_landmark(&desktop);
    desktop.chord(&[CTRL, A]);
    desktop.chord(&[CTRL, C]);
    let pasted = |format| {
        desktop
            .command("/usr/bin/wl-paste")
            .env("PATH", "/usr/bin")
            .args(["--type", format])
            .output()
            .unwrap()
            .stdout
    };
    until("a PNG is offered", || pasted("image/png").starts_with(b"\x89PNG"));
    desktop.chord(&[CTRL, V]);
    desktop.home.until_saved(BOARD, 2);

    let _owner = Program::start(
        desktop.command("/usr/bin/wl-copy").env("PATH", "/usr/bin").args(["--foreground", "Größe"]),
    );
    until("the text is offered", || pasted("text/plain").starts_with("Größe".as_bytes()));
    desktop.chord(&[CTRL, V]);
    assert_eq!(desktop.home.until_saved(BOARD, 3)[2]["text"], "Größe");
}

#[test]
fn a_dropped_image_lands_where_it_was_dropped() {
    let desktop = Compositor::new();
    image::GrayImage::new(40, 40).save(desktop.home.path("black square.png")).unwrap();
    let _program = desktop.open(&[BOARD]);
    desktop.send_at("mouse move", (400.0, 200.0), "");
    desktop.send(&format!("drag file://{}", desktop.home.path("black%20square.png").display()));
    desktop.send_at("mouse move", (800.0, 500.0), "");
    until("the window accepts the file", || desktop.try_send("drag accepted"));
    desktop.send("mouse button 0");
    assert_eq!(desktop.home.until_saved(BOARD, 1)[0]["kind"], "image");
    desktop.send_at("mouse move", (400.0, 200.0), "");
    desktop.until_inked(800, 500);
}

#[test]
fn an_input_method_composes_text() {
    let desktop = Compositor::new();
    let _program = desktop.open(&[BOARD]);
    desktop.chord(&[T]);
    desktop.chord(&[ENTER]);
    until("the window asks for text", || desktop.try_send("preedit こくばん"));
    until("the composition shows", || {
        desktop.picture([630, 380, 90, 40]).pixels().filter(|pixel| pixel[0] < 64).count() > 50
    });
    desktop.send("commit 黒板");
    desktop.chord(&[ESCAPE]);
    until("the text is saved", || {
        desktop.home.items(BOARD).first().is_some_and(|item| item["text"] == "黒板")
    });
}

#[test]
fn a_question_mark_opens_the_help_on_a_german_keyboard() {
    let desktop = Compositor::start(1.0, "de");
    let _program = desktop.open(&[BOARD]);
    desktop.chord(&[SHIFT, MINUS]);
    until("the board is dimmed", || desktop.picture([0, 400, 4, 4]).pixels().all(|pixel| pixel[0] < 230));
}

#[test]
fn without_a_compositor_it_uses_x11_and_says_why() {
    let desktop = crate::support::Desktop::new();
    let program =
        desktop.open_with(desktop.home.inkfield(&[]).env("WAYLAND_DISPLAY", desktop.home.path("missing")));
    assert!(program.output().contains("using X11 in place of Wayland: No such file"), "{}", program.output());
}
