//! Works the window through the real AT-SPI bus.

use crate::support::screen_reader::{CHECKED, FOCUSED, PRESSED, SENSITIVE, ScreenReader};
use crate::support::{Desktop, Program, until};

fn open(desktop: &Desktop) -> (Program, ScreenReader) {
    let reader = ScreenReader::start(&desktop.home);
    let program = desktop.open_with(
        desktop.home.inkfield(&["a.inkfield"]).env("DBUS_SESSION_BUS_ADDRESS", &reader.session.address),
    );
    (program, reader)
}

#[test]
fn a_screen_reader_drives_the_toolbar_a_menu_and_a_dialog() {
    let desktop = Desktop::new();
    let (_program, reader) = open(&desktop);
    assert_eq!(reader.named("Tools").role, "tool bar");
    assert!(reader.named("Pen").is(PRESSED) && !reader.named("Undo").is(SENSITIVE));

    reader.click("Rectangle");
    let button = reader.until("the tool is chosen", |each| each.name == "Rectangle" && each.is(PRESSED));
    assert_eq!(button.role, "toggle button");
    desktop.mouse.drag(1, &[(500.0, 300.0), (700.0, 400.0)]);
    assert_eq!(desktop.until_saved("a.inkfield", 1)[0]["kind"], "shape");
    reader.until("there is something to undo", |each| each.name == "Undo" && each.is(SENSITIVE));
    reader.click("Undo");
    desktop.until_saved("a.inkfield", 0);

    reader.click("Main menu");
    reader.click("Settings");
    reader.until("the dialog opens", |each| each.name == "Settings" && each.role == "dialog");
    assert_eq!(reader.named("Smoothing").role, "slider");
    reader.click("High contrast");
    reader.until("the switch is on", |each| {
        each.name == "High contrast" && (each.is(CHECKED) || each.is(PRESSED))
    });
}

#[test]
fn a_diagram_is_made_and_read_by_keyboard_alone() {
    let desktop = Desktop::new();
    let (_program, reader) = open(&desktop);
    let until_focused = |name: &str| reader.until(name, |each| each.name == name && each.is(FOCUSED));
    until_focused("Board");
    for label in ["client", "server"] {
        desktop.screen.keys("R Enter Enter");
        let field = reader.until("a label is being typed", |each| each.role == "entry" && each.is(FOCUSED));
        desktop.screen.type_text(label);
        until("the typing can be read", || reader.text_of(&field) == label);
        desktop.screen.keys("Escape");
        until_focused(&format!("Rectangle: {label}"));
    }
    desktop.screen.keys("[ Shift+A");
    until_focused("Rectangle: client");
    until("the hint is spoken", || {
        reader.announcements().iter().any(|text| text.starts_with("Now select the item"))
    });
    desktop.screen.keys("] Shift+A");
    reader.named("Arrow from client to server");
    assert_eq!(until_focused("Rectangle: server").description, "Comes from client.");

    desktop.screen.keys("Ctrl+F6");
    until_focused("Main menu");
    desktop.screen.keys("Ctrl+F6 Down");
    until_focused("Select");
    desktop.screen.keys("Escape F5");
    until_focused("Rectangle: server");
    until("the banner is spoken", || reader.announcements().iter().any(|text| text.contains("F5")));
}
