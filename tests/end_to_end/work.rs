//! Short pieces of real work, done by clicking the interface.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Desk, until};
use crate::{Point, line, points_of};

const SELECT: Point = (404.0, 34.0);
const HIGHLIGHTER: Point = (593.0, 34.0);
const RED: Point = (38.0, 130.0);
const DUPLICATE: Point = (38.0, 367.0);
const ALIGN_TOP: Point = (38.0, 475.0);
const BOARD_NAME: Point = (120.0, 34.0);
const UNDO: Point = (34.0, 766.0);

#[test]
fn a_sketch_is_drawn_arranged_coloured_and_named_and_is_there_after_a_restart() {
    let desk = Desk::new();
    let mut program = desk.open(&[]);
    let tap = |(x, y): Point| desk.pen.write(&[(x, y); 2], |_| 0.5);
    desk.pen.write(
        &[line((400.0, 300.0), (450.0, 400.0)), line((450.0, 400.0), (500.0, 300.0))].concat(),
        |_| 0.5,
    );
    desk.pen.write(&line((600.0, 450.0), (600.0, 550.0)), |_| 0.5);

    tap(SELECT);
    desk.pen.write(&line((350.0, 250.0), (700.0, 600.0)), |_| 0.5);
    [ALIGN_TOP, DUPLICATE, RED].into_iter().for_each(tap);
    desk.pen.write(&line((560.0, 360.0), (860.0, 560.0)), |_| 0.5);
    tap(HIGHLIGHTER);
    desk.pen.write(&line((380.0, 430.0), (620.0, 430.0)), |_| 0.5);
    desk.pen.write(&line((380.0, 700.0), (620.0, 700.0)), |_| 0.5);
    tap(UNDO);

    tap(BOARD_NAME);
    until("the dialog shows", || desk.screen.pixels([1100, 610, 1, 1])[0][1] < 230);
    desk.screen.type_text("vi");
    desk.screen.keys("Enter");
    until("the title shows the name", || desk.screen.title() == "vi – Inkfield");
    desk.screen.keys("Ctrl+Q");
    assert!(program.wait().success());

    let items = desk.home.items("vi.inkfield");
    let summary: Vec<_> =
        items.iter().map(|item| (item["color"].as_str().unwrap(), points_of(item)[0][1].round())).collect();
    assert_eq!(
        summary,
        [("#000000", 300.0), ("#000000", 300.0), ("#e03131", 516.0), ("#e03131", 516.0), ("#ffd43b", 430.0)]
    );
    let _again = desk.open(&[]);
    desk.until_inked(600, 350, true);
    assert_eq!(desk.screen.title(), "vi – Inkfield");
}

#[test]
fn the_systems_file_dialog_is_used_where_there_is_one() {
    let desk = Desk::new();
    // A stand-in for the dialog, in which the user always chooses the same name.
    std::fs::create_dir(desk.home.path("bin")).unwrap();
    std::fs::write(desk.home.path("bin/zenity"), "#!/bin/sh\necho \"$HOME/chosen\"\n").unwrap();
    std::fs::set_permissions(desk.home.path("bin/zenity"), PermissionsExt::from_mode(0o755)).unwrap();
    let _program = desk.open(&[]);
    desk.screen.keys("Ctrl+S");
    until("the title shows the name", || desk.screen.title() == "chosen – Inkfield");
    desk.mouse.drag(1, &line((400.0, 300.0), (600.0, 300.0)));
    desk.until_saved("chosen.inkfield", 1);
}

#[test]
fn ink_is_copied_to_another_running_window_and_as_a_picture_to_other_programs() {
    let desk = Desk::new();
    let _source = desk.open(&["a.inkfield"]);
    desk.mouse.drag(1, &line((400.0, 300.0), (600.0, 300.0)));
    let clipboard = |kind: &str| {
        desk.home
            .command("/usr/bin/xclip")
            .args(["-out", "-selection", "clipboard", "-target", kind])
            .output()
            .unwrap()
            .stdout
    };
    desk.screen.keys("Ctrl+A Ctrl+Shift+C");
    until("a PNG is offered", || clipboard("image/png").starts_with(b"\x89PNG"));
    desk.screen.keys("Ctrl+C");
    until("the ink is offered", || clipboard("UTF8_STRING").starts_with(b"{\"inkfield\""));

    let _target = desk.open(&["b.inkfield"]);
    desk.mouse.move_to((800.0, 600.0));
    desk.screen.keys("Ctrl+V");
    desk.until_inked(720, 600, true);
    desk.until_saved("b.inkfield", 1);
}

#[test]
fn a_labelled_flowchart_keeps_its_arrows_attached_through_a_move_and_a_restart() {
    let desk = Desk::new();
    let mut program = desk.open(&["flow.inkfield"]);
    let boxes = [("R", (400.0, 200.0), "start"), ("D", (400.0, 400.0), "ok"), ("O", (800.0, 400.0), "done")];
    for (count, (tool, (x, y), label)) in (1..).zip(boxes) {
        desk.screen.keys(tool);
        desk.mouse.drag(1, &line((x, y), (x + 160.0, y + 100.0)));
        desk.until_saved("flow.inkfield", count);
        desk.screen.keys("Enter");
        desk.screen.type_text(label);
        desk.screen.keys("Escape");
        until("the label is saved", || desk.home.items("flow.inkfield")[count - 1]["text"] == label);
    }
    for (count, from, to) in [(4, (480.0, 250.0), (480.0, 450.0)), (5, (480.0, 450.0), (880.0, 450.0))] {
        desk.screen.keys("A");
        desk.mouse.drag(1, &line(from, to));
        desk.until_saved("flow.inkfield", count);
    }
    desk.mouse.drag(1, &line((480.0, 430.0), (880.0, 230.0)));
    desk.until_inked(700, 250, true);
    desk.screen.keys("Ctrl+Q");
    assert!(program.wait().success());

    let _again = desk.open(&["flow.inkfield"]);
    desk.until_inked(880, 350, true);
    desk.mouse.move_to((880.0, 470.0));
    desk.screen.keys("V");
    desk.mouse.drag(1, &line((880.0, 470.0), (880.0, 670.0)));
    until("the arrow follows", || {
        desk.home.items("flow.inkfield")[4]["points"][1][1]
            .as_f64()
            .is_some_and(|length| (length - 290.0).abs() < 1.0)
    });
    let items = desk.home.items("flow.inkfield");
    let label = |binding: &serde_json::Value| {
        items.iter().find(|item| item["id"] == binding["to"]).unwrap()["text"].clone()
    };
    assert_eq!(
        [3, 4].map(|arrow| [0, 1].map(|end| label(&items[arrow]["bindings"][end]))),
        [["start", "ok"], ["ok", "done"]]
    );
}
