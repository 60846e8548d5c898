//! Several boards in one window.

use std::fs;

use super::rig::{Rig, WINDOW};
use crate::app::Event;
use crate::editor::Tool;
use crate::input::{Button, Input};
use crate::render::Viewport;
use crate::settings::Paper;
use crate::testing::{texts_in, write_board};

/// Returns a rig with a tab for each name, whose board has one box with that name in it.
fn with_tabs(names: &[&str]) -> Rig {
    let mut rig = Rig::new();
    for name in names {
        write_board(&rig.path(&format!("{name}.inkfield")), &[name]);
        rig.open(&format!("{name}.inkfield"));
    }
    rig
}

fn has_strip(rig: &mut Rig) -> bool {
    rig.app.workspace.lay_out();
    rig.app.workspace.window.ui.panels().iter().any(|panel| panel.name == "tabs")
}

#[test]
fn the_strip_shows_from_the_second_board_and_an_open_board_keeps_its_tab() {
    let mut rig = with_tabs(&["a"]);
    assert_eq!((rig.tab_names(), has_strip(&mut rig)), (vec!["a".into()], false));
    rig.keys("Ctrl+N");
    assert!(has_strip(&mut rig) && rig.items().is_empty());
    rig.open("a.inkfield");
    assert_eq!((rig.tab_names().len(), rig.texts()), (2, vec!["a".into()]));
    rig.keys("Ctrl+Tab Ctrl+W");
    assert!(!has_strip(&mut rig));
    rig.keys("Ctrl+W");
    assert!(rig.items().is_empty() && !rig.app.is_finished());
}

#[test]
fn items_are_copied_between_tabs_and_the_tool_goes_along() {
    let mut rig = with_tabs(&["a", "b"]);
    rig.keys("Ctrl+A Ctrl+C Ctrl+Tab Ctrl+V");
    assert_eq!(rig.texts(), ["a", "b"]);
    rig.keys("E Ctrl+Shift+Tab");
    assert_eq!((rig.texts(), rig.state().tools.tool), (vec!["b".into()], Tool::Eraser));
    let paths = [rig.path("a.inkfield"), rig.path("b.inkfield")];
    let _home = rig.close();
    assert_eq!(paths.map(|path| texts_in(&path).len()), [2, 1]);
}

#[test]
fn changing_tab_keeps_what_is_being_typed_or_drawn() {
    let mut rig = with_tabs(&["a", "b"]);
    rig.keys("T");
    rig.click([400.0, 600.0]);
    rig.input(Input::Text("typed".into()));
    rig.keys("Ctrl+Tab P");
    rig.begin_drag([300.0, 600.0], [500.0, 600.0]);
    rig.keys("Ctrl+Tab");
    rig.release(Button::Left);
    assert_eq!(rig.texts(), ["b", "typed"]);
    rig.keys("Ctrl+Tab");
    assert_eq!(rig.kinds(), ["shape", "stroke"]);
}

#[test]
fn tabs_are_chosen_moved_and_closed_with_the_pointer() {
    let mut rig = with_tabs(&["a", "b", "c"]);
    let [a, c] =
        ["a", "c"].map(|name| rig.find(&crate::disk::shown(&rig.path(&format!("{name}.inkfield")))).unwrap());
    rig.drag(a, c);
    assert_eq!((rig.tab_names(), rig.texts()), (["b", "c", "a"].map(String::from).into(), vec!["a".into()]));
    rig.keys("Ctrl+Shift+PageUp");
    assert_eq!(rig.tab_names(), ["b", "a", "c"]);
    rig.move_to(a);
    rig.press(Button::Middle);
    rig.release(Button::Middle);
    rig.tap("Close a");
    assert_eq!((rig.tab_names(), rig.texts()), (vec!["c".into()], vec!["c".into()]));
}

#[test]
fn the_tabs_come_back_in_order_and_load_only_when_they_are_shown() {
    let mut rig = with_tabs(&["a", "b", "c", "d"]);
    rig.keys("Ctrl+Shift+Tab Ctrl+Shift+PageUp");
    let [deleted, alone] = ["d.inkfield", "alone.inkfield"].map(|name| rig.path(name));
    let home = rig.close();
    fs::remove_file(deleted).unwrap();
    let mut rig = Rig::in_home(home, |_| {});
    assert_eq!((rig.tab_names(), rig.texts()), (["a", "c", "b"].map(String::from).into(), vec!["c".into()]));
    assert_eq!(rig.app.workspace.tabs.iter().filter(|tab| tab.opening.is_some()).count(), 2);
    rig.keys("Ctrl+Tab");
    rig.until_loaded();
    assert_eq!(rig.texts(), ["b"]);

    // A window that is opened for one file neither shows the tabs nor forgets them.
    let rig = Rig::in_home(rig.close(), |launch| launch.file = Some(alone));
    assert_eq!(rig.tab_names(), ["alone"]);
    assert_eq!(Rig::in_home(rig.close(), |_| {}).tab_names(), ["a", "c", "b", "alone"]);
}

#[test]
fn a_background_tab_gives_its_tiles_back_and_follows_a_resize() {
    let mut rig = with_tabs(&["a", "b"]);
    let before = rig.picture();
    let viewport = Viewport { view: rig.view(), settling: Some(rig.view()), size: WINDOW };
    let has_tiles =
        |rig: &Rig| !rig.app.workspace.tabs.list().get(1).view.renderer.overview(viewport).tiles.is_empty();
    assert!(has_tiles(&rig));
    rig.keys("Ctrl+Tab");
    assert!(!has_tiles(&rig));
    rig.keys("Ctrl+Tab");
    assert!(rig.picture().bytes == before.bytes);
    rig.send(Event::Resized { pixels: [900.0, 600.0].into(), scale: 1.0 });
    rig.keys("Ctrl+Tab");
    assert_eq!(rig.state().camera.viewport(), [900.0, 600.0].into());
}

#[test]
fn quitting_shows_a_background_tab_that_is_not_saved() {
    let mut rig = with_tabs(&["a"]);
    rusqlite::Connection::open(rig.file()).unwrap().execute_batch("DROP TABLE log").unwrap();
    rig.drag([300.0, 600.0], [500.0, 600.0]);
    rig.keys("Ctrl+N Ctrl+Q");
    assert!(!rig.app.is_finished() && rig.says("This board is not saved") && rig.tab().name() == "a");
    rig.tap("Discard changes");
    assert!(rig.app.is_finished());
}

#[test]
fn paper_and_background_belong_to_the_board() {
    let mut rig = Rig::new();
    rig.one_step(|rig| {
        rig.keys("Ctrl+K");
        rig.enter("squared paper");
    });
    rig.keys("Ctrl+K");
    rig.enter("paper and");
    rig.tap("Chalkboard green");
    rig.keys("Escape Ctrl+L");
    rig.tap("New layer");
    rig.tap("Lower layer");
    rig.tap("Layer 1");
    rig.tap("Delete layer");
    rig.keys("Ctrl+N");
    assert_eq!((rig.state().pattern(), rig.state().settings.paper), (Paper::Dotted, Paper::Dotted));
    rig.drag([300.0, 600.0], [500.0, 600.0]);
    rig.keys("Ctrl+,");
    rig.tap("Ruled");
    rig.keys("Escape Ctrl+N");

    let mut rig = Rig::in_home(rig.close(), |_| {});
    assert_eq!(rig.state().pattern(), Paper::Ruled);
    for pattern in [Paper::Squared, Paper::Dotted] {
        rig.keys("Ctrl+Tab");
        rig.until_loaded();
        assert_eq!(rig.state().pattern(), pattern);
        assert_eq!(rig.pixel(405, 505) == [0x1e, 0x3a, 0x2f], pattern == Paper::Squared);
    }
}

#[test]
fn a_page_is_fitted_below_the_strip_and_the_toolbar() {
    let mut rig = with_tabs(&["a", "b"]);
    rig.keys("Ctrl+Enter");
    rig.rest();
    rig.app.workspace.lay_out();
    let page = rig.view().rect_to_screen(rig.state().scene().pages()[0].bounds);
    assert!(rig.app.workspace.window.ui.panels().iter().all(|panel| !panel.rect().intersects(page)));
}
