//! Tests short, realistic tasks by clicking through the interface.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Desktop, Program, until};
use crate::{Point, line, points_of};

const SELECT: Point = (404.0, 34.0);
const HIGHLIGHTER: Point = (593.0, 34.0);
const RED: Point = (38.0, 148.0);
const DUPLICATE: Point = (38.0, 373.0);
const ALIGN_TOP: Point = (38.0, 517.0);
const BOARD_NAME: Point = (120.0, 34.0);
const UNDO: Point = (34.0, 766.0);

#[test]
fn a_sketch_is_drawn_arranged_coloured_and_named_and_is_there_after_a_restart() {
    let desktop = Desktop::new();
    let mut program = desktop.open(&[]);
    let tap = |(x, y): Point| desktop.pen.write(&[(x, y); 2], |_| 0.5);
    desktop.pen.write(
        &[line((400.0, 300.0), (450.0, 400.0)), line((450.0, 400.0), (500.0, 300.0))].concat(),
        |_| 0.5,
    );
    desktop.pen.write(&line((600.0, 450.0), (600.0, 550.0)), |_| 0.5);

    tap(SELECT);
    desktop.pen.write(&line((350.0, 250.0), (700.0, 600.0)), |_| 0.5);
    for button in [ALIGN_TOP, DUPLICATE, RED] {
        tap(button);
    }
    desktop.pen.write(&line((560.0, 360.0), (860.0, 560.0)), |_| 0.5);
    tap(HIGHLIGHTER);
    desktop.pen.write(&line((380.0, 430.0), (620.0, 430.0)), |_| 0.5);
    desktop.pen.write(&line((380.0, 700.0), (620.0, 700.0)), |_| 0.5);
    tap(UNDO);

    tap(BOARD_NAME);
    until("the dialog shows", || desktop.screen.pixels([1100, 610, 1, 1])[0][1] < 230);
    desktop.screen.type_text("vi");
    desktop.screen.keys("Enter");
    until("the title shows the name", || desktop.screen.title() == "vi – Inkfield");
    desktop.screen.keys("Ctrl+Q");
    assert!(program.wait().success());

    let items = desktop.home.items("vi.inkfield");
    let summary: Vec<_> =
        items.iter().map(|item| (item["color"].as_str().unwrap(), points_of(item)[0][1].round())).collect();
    assert_eq!(
        summary,
        [("#000000", 300.0), ("#000000", 300.0), ("#e03131", 516.0), ("#e03131", 516.0), ("#ffd43b", 430.0)]
    );
    let _again = desktop.open(&[]);
    desktop.until_inked(600, 350);
    assert_eq!(desktop.screen.title(), "vi – Inkfield");
}

#[test]
fn the_systems_file_dialog_is_used_where_there_is_one() {
    let desktop = Desktop::new();
    // This is a mock dialog, in which the user always chooses the same name.
    std::fs::create_dir(desktop.home.path("bin")).unwrap();
    std::fs::write(desktop.home.path("bin/zenity"), "#!/bin/sh\necho \"$HOME/chosen\"\n").unwrap();
    std::fs::set_permissions(desktop.home.path("bin/zenity"), PermissionsExt::from_mode(0o755)).unwrap();
    let _program = desktop.open(&[]);
    desktop.screen.keys("Ctrl+S");
    until("the title shows the name", || desktop.screen.title() == "chosen – Inkfield");
    desktop.mouse.drag(1, &line((400.0, 300.0), (600.0, 300.0)));
    desktop.until_saved("chosen.inkfield", 1);
}

#[test]
fn ink_is_copied_to_another_running_window_and_as_a_picture_to_other_programs() {
    let desktop = Desktop::new();
    let _source = desktop.open(&["a.inkfield"]);
    desktop.mouse.drag(1, &line((400.0, 300.0), (600.0, 300.0)));
    let clipboard = |kind: &str| {
        desktop
            .home
            .command("/usr/bin/xclip")
            .args(["-out", "-selection", "clipboard", "-target", kind])
            .output()
            .unwrap()
            .stdout
    };
    desktop.screen.keys("Ctrl+A Ctrl+Shift+C");
    until("a PNG is offered", || clipboard("image/png").starts_with(b"\x89PNG"));
    desktop.screen.keys("Ctrl+C");
    until("the ink is offered", || clipboard("UTF8_STRING").starts_with(b"{\"inkfield\""));
    assert_eq!(clipboard("application/x-inkfield+json"), clipboard("UTF8_STRING"));
    assert!(String::from_utf8(clipboard("image/svg+xml")).unwrap().contains("<path"));
    assert!(image::load_from_memory(&clipboard("image/png")).unwrap().width() >= 400);
    assert!(String::from_utf8(clipboard("TARGETS")).unwrap().contains("image/png"));

    let _target = desktop.open(&["b.inkfield"]);
    desktop.mouse.move_to((800.0, 600.0));
    desktop.screen.keys("Ctrl+V");
    desktop.until_inked(720, 600);
    desktop.until_saved("b.inkfield", 1);
}

#[test]
fn copied_items_that_are_too_large_for_one_message_are_sent_in_pieces() {
    let desktop = Desktop::new();
    let mut random = fastrand::Rng::with_seed(1);
    let noise = image::RgbImage::from_fn(1300, 1300, |_, _| [(); 3].map(|()| random.u8(..)).into());
    noise.save(desktop.home.path("noise.png")).unwrap();
    assert!(desktop.home.run(&["convert", "noise.png", "a.inkfield"]).status.success());
    let _program = desktop.open(&["a.inkfield"]);
    desktop.screen.keys("Ctrl+A Ctrl+C Ctrl+V");
    desktop.until_saved("a.inkfield", 2);
}

#[test]
fn an_image_that_is_sent_in_pieces_is_pasted_on_the_board_that_asked_for_it() {
    let desktop = Desktop::new();
    let mut random = fastrand::Rng::with_seed(1);
    let noise = image::RgbImage::from_fn(1300, 1300, |_, _| [(); 3].map(|()| random.u8(..)).into());
    noise.save(desktop.home.path("noise.png")).unwrap();
    let mut xclip = desktop.home.command("/usr/bin/xclip");
    let owner = Program::start(xclip.args([
        "-quiet",
        "-selection",
        "clipboard",
        "-target",
        "image/png",
        "noise.png",
    ]));
    until("xclip owns the clipboard", || owner.output().contains("Waiting"));
    let _program = desktop.open(&["a.inkfield"]);
    desktop.screen.keys("Ctrl+V Ctrl+N");
    desktop.until_saved("a.inkfield", 1);
}

#[test]
fn a_labelled_flowchart_keeps_its_arrows_attached_through_a_move_and_a_restart() {
    let desktop = Desktop::new();
    let mut program = desktop.open(&["flow.inkfield"]);
    let boxes = [("R", (400.0, 200.0), "start"), ("D", (400.0, 400.0), "ok"), ("O", (800.0, 400.0), "done")];
    for (count, (tool, (x, y), label)) in (1..).zip(boxes) {
        desktop.screen.keys(tool);
        desktop.mouse.drag(1, &line((x, y), (x + 160.0, y + 100.0)));
        desktop.until_saved("flow.inkfield", count);
        desktop.screen.keys("Enter");
        desktop.screen.type_text(label);
        desktop.screen.keys("Escape");
        until("the label is saved", || desktop.home.items("flow.inkfield")[count - 1]["text"] == label);
    }
    for (count, from, to) in [(4, (480.0, 250.0), (480.0, 450.0)), (5, (480.0, 450.0), (880.0, 450.0))] {
        desktop.screen.keys("A");
        desktop.mouse.drag(1, &line(from, to));
        desktop.until_saved("flow.inkfield", count);
    }
    desktop.mouse.drag(1, &line((480.0, 430.0), (880.0, 230.0)));
    desktop.until_inked(700, 250);
    desktop.screen.keys("Ctrl+Q");
    assert!(program.wait().success());

    let _again = desktop.open(&["flow.inkfield"]);
    desktop.until_inked(880, 350);
    desktop.mouse.move_to((880.0, 470.0));
    desktop.screen.keys("V");
    desktop.mouse.drag(1, &line((880.0, 470.0), (880.0, 670.0)));
    until("the arrow follows", || {
        desktop.home.items("flow.inkfield")[4]["points"][1][1]
            .as_f64()
            .is_some_and(|length| (length - 290.0).abs() < 1.0)
    });
    let items = desktop.home.items("flow.inkfield");
    let label = |binding: &serde_json::Value| {
        items.iter().find(|item| item["id"] == binding["to"]).unwrap()["text"].clone()
    };
    assert_eq!(
        [3, 4].map(|arrow| [0, 1].map(|end| label(&items[arrow]["bindings"][end]))),
        [["start", "ok"], ["ok", "done"]]
    );
}

#[test]
fn what_was_copied_is_handed_to_the_clipboard_manager_on_quitting() {
    use x11rb::connection::Connection;
    use x11rb::protocol::{Event, xproto::*};
    use x11rb::wrapper::ConnectionExt as _;

    let desktop = Desktop::new();
    let (manager, screen) = x11rb::connect(desktop.home.display.as_deref()).unwrap();
    let atom = |name: &str| manager.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let next_event = || {
        manager.flush().unwrap();
        let mut event = None;
        until("the program speaks to the manager", || {
            event =
                manager.poll_for_event().unwrap().filter(|event| !matches!(event, Event::MappingNotify(_)));
            event.is_some()
        });
        event.unwrap()
    };
    let window = manager.generate_id().unwrap();
    manager
        .create_window(
            0,
            window,
            manager.setup().roots[screen].root,
            0,
            0,
            1,
            1,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &Default::default(),
        )
        .unwrap();
    manager.set_selection_owner(window, atom("CLIPBOARD_MANAGER"), 0u32).unwrap().check().unwrap();

    let mut program = desktop.open(&["a.inkfield"]);
    desktop.mouse.drag(1, &line((400.0, 300.0), (600.0, 300.0)));
    desktop.screen.keys("Ctrl+A Ctrl+C Ctrl+Q");
    let Event::SelectionRequest(request) = next_event() else { panic!("it did not ask to be saved") };
    assert_eq!(request.target, atom("SAVE_TARGETS"));
    let pairs = ["UTF8_STRING", "text", "image/png", "picture"].map(atom);
    manager.change_property32(PropMode::REPLACE, window, atom("list"), atom("ATOM_PAIR"), &pairs).unwrap();
    manager.convert_selection(window, atom("CLIPBOARD"), atom("MULTIPLE"), atom("list"), 0u32).unwrap();
    assert!(matches!(next_event(), Event::SelectionNotify(_)));
    let saved = |name| {
        manager.get_property(false, window, atom(name), AtomEnum::ANY, 0, 4).unwrap().reply().unwrap().value
    };
    assert!(saved("text").starts_with(b"{\"inkfield\"") && saved("picture").starts_with(b"\x89PNG"));
    assert!(program.wait().success());
}
