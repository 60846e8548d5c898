//! The library's dialog. Moving to the trash is tested in the window, which has a home folder of its own.

use std::fs;
use std::path::{Path, PathBuf};

use super::rig::Rig;
use crate::geometry::Rect;
use crate::input::{Button, Input};
use crate::model::{Figure, Ruling};
use crate::settings::Paper;
use crate::testing::{texts_in, write_board};

fn board_path(rig: &Rig, name: &str) -> PathBuf {
    rig.path(&format!("data/boards/{name}.inkfield"))
}

/// Returns a rig that shows the library in the order of the names. Each board has a box with its name in it.
fn with_boards(names: &[&str]) -> Rig {
    let mut rig = Rig::new();
    for name in names {
        write_board(&board_path(&rig, name), &[name]);
    }
    rig.keys("Ctrl+Shift+O");
    rig.until_listed();
    rig.tap("Newest first");
    rig
}

fn choose_from_menu(rig: &mut Rig, card: &str, item: &str) {
    rig.until_listed();
    let place = rig.find(card).unwrap();
    rig.move_to(place);
    rig.press(Button::Right);
    rig.release(Button::Right);
    rig.tap(item);
    rig.until_listed();
}

#[test]
fn boards_are_filtered_pinned_and_duplicated_and_each_step_is_undone() {
    let mut rig = with_boards(&["Week 10", "Week 9", "Algebra"]);
    assert_eq!(rig.cards(), ["Algebra", "Week 9", "Week 10"]);
    choose_from_menu(&mut rig, "Week 10", "Pin");
    choose_from_menu(&mut rig, "Algebra", "Duplicate");
    assert_eq!(rig.cards(), ["Week 10", "Algebra", "Algebra copy", "Week 9"]);
    assert_eq!(texts_in(&board_path(&rig, "Algebra copy")), ["Algebra"]);
    choose_from_menu(&mut rig, "Week 9", "Show in the file manager");
    assert_eq!(rig.shown_in_file_manager, Some(board_path(&rig, "Week 9")));

    rig.input(Input::Text("WEEK".into()));
    rig.keys("Delete");
    assert_eq!(rig.cards(), ["Week 10", "Week 9"]);
    choose_from_menu(&mut rig, "Week 9", "Pin");
    rig.tap("Pinned");
    assert_eq!(rig.cards(), ["Week 9", "Week 10"]);
    rig.keys("Ctrl+Z");
    assert_eq!(rig.cards(), ["Week 10"]);
}

#[test]
fn an_open_board_is_renamed_and_moved_with_its_tab_and_its_history() {
    let mut rig = with_boards(&["alpha", "beta"]);
    rig.keys("Enter");
    rig.until_loaded();
    rig.drag([300.0, 600.0], [500.0, 600.0]);
    rig.keys("Ctrl+Shift+O");
    choose_from_menu(&mut rig, "alpha", "Rename");
    for (name, cause) in [("beta", "that name is taken"), ("a/b", "cannot have '/'"), (".a", "full stop")] {
        rig.keys("Ctrl+A");
        rig.enter(name);
        assert!(rig.says(cause), "{name}");
    }
    rig.keys("Ctrl+A");
    rig.enter("gamma 1.2");
    rig.until_listed();
    rig.tap("Folders");
    rig.tap("New folder");
    rig.enter("9A");
    choose_from_menu(&mut rig, "gamma", "Move to…");
    rig.tap("9A");
    assert_eq!(rig.cards(), ["9A", "beta"]);
    rig.tap("9A");
    assert_eq!(rig.cards(), ["gamma 1.2"]);
    rig.until_loaded();
    assert_eq!((rig.file(), rig.items().len()), (&*board_path(&rig, "9A/gamma 1.2"), 2));

    rig.keys("Ctrl+Z Ctrl+Z Ctrl+Z");
    assert_eq!(rig.cards().len(), 2);
    rig.until_loaded();
    rig.keys("Escape Ctrl+Z");
    assert_eq!((rig.file(), rig.items().len()), (&*board_path(&rig, "alpha"), 1));
    assert!(!rig.path("data/boards/9A").exists());
}

#[test]
fn a_new_board_goes_in_the_folder_that_shows() {
    let mut rig = with_boards(&["9A/a"]);
    rig.tap("Folders");
    rig.keys("Enter Ctrl+N");
    rig.until_saved();
    assert_eq!(rig.file().parent(), Some(&*rig.path("data/boards/9A")));
}

#[test]
fn the_keys_reach_every_one_of_many_boards_and_few_are_laid_out() {
    let mut rig = with_boards(&["board 0"]);
    for number in 1..300 {
        fs::copy(board_path(&rig, "board 0"), board_path(&rig, &format!("board {number}"))).unwrap();
    }
    rig.until(|rig| rig.says("300 boards"));
    rig.keys("End");
    let cards = rig.cards();
    assert!(cards.len() < 40 && cards.last().unwrap() == "board 299");
    rig.keys("Up Left Enter");
    assert_eq!(rig.tab_names(), ["board 292"]);
}

#[test]
fn a_result_opens_its_board_with_the_words_in_view_and_highlighted() {
    let mut rig = Rig::new();
    let mut labels = ["filler"; 30];
    labels[25] = "Le théorème de Thalès";
    write_board(&board_path(&rig, "lesson"), &labels);
    rig.keys("Ctrl+Shift+F");
    rig.input(Input::Text("LE".into()));
    assert_eq!(rig.cards()[..2], ["lesson", "filler"]);
    rig.keys("Ctrl+A");
    rig.input(Input::Text("THALES".into()));
    assert_eq!(rig.cards(), [labels[25]]);
    rig.keys("Enter");
    rig.until_loaded();
    let [word] = rig.overlay().matches[..] else { panic!("one word should be highlighted") };
    let word = Rect::enclosing(word);
    let label = rig.items()[25].bounds;
    assert!(
        label.encloses(word) && word.min.x > label.centre().x && rig.state().camera.visible().encloses(word)
    );
    assert!(rig.view().zoom > 0.5);
    rig.keys("Escape");
    assert!(rig.overlay().matches.is_empty());
}

#[test]
fn text_that_has_just_been_typed_is_found() {
    let mut rig = Rig::new();
    rig.keys("T");
    rig.click([400.0, 400.0]);
    rig.input(Input::Text("hypotenuse".into()));
    rig.keys("Ctrl+Shift+F");
    rig.input(Input::Text("potenu".into()));
    rig.until(|rig| rig.cards() == ["hypotenuse"]);
}

#[test]
fn a_file_that_was_written_on_before_offers_that_board() {
    let pdf = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/sample.pdf");
    let mut rig = Rig::new();
    let import = |rig: &mut Rig, name| {
        rig.open(name);
        rig.until_saved();
        rig.until(|rig| !rig.tab().earlier_board.is_searching());
        rig.says("You have written on this file before")
    };
    fs::copy(&pdf, rig.path("sheet.pdf")).unwrap();
    fs::copy(&pdf, rig.path("downloaded again.pdf")).unwrap();
    write_board(&rig.path("diagram.excalidraw"), &["first"]);
    assert!(!import(&mut rig, "sheet.pdf"));
    assert!(!import(&mut rig, "sheet.pdf"), "nothing has been written on it yet");
    rig.drag([500.0, 400.0], [700.0, 400.0]);
    rig.until_saved();
    let written_on = rig.file().to_owned();
    rig.keys("Ctrl+W");
    assert!(import(&mut rig, "downloaded again.pdf"));
    let fresh = rig.file().to_owned();
    rig.tap("Open that board");
    rig.until_loaded();
    assert_eq!((rig.file(), rig.kinds().last()), (&*written_on, Some(&"stroke")));
    rig.until(|_| !fresh.exists());

    assert!(import(&mut rig, "sheet.pdf"));
    let unanswered = rig.file().to_owned();
    rig.keys("Ctrl+W");
    rig.until(|_| !unanswered.exists());

    // A file that has changed since is known by its path.
    assert!(!import(&mut rig, "diagram.excalidraw"));
    rig.drag([500.0, 600.0], [700.0, 600.0]);
    rig.until_saved();
    write_board(&rig.path("diagram.excalidraw"), &["second"]);
    assert!(import(&mut rig, "diagram.excalidraw"));
    rig.tap("Start over");
    assert!(!rig.says("You have written") && rig.texts() == ["second"]);
}

#[test]
fn a_board_starts_from_a_template_and_leaves_that_unchanged() {
    let mut rig = Rig::new();
    let start_from = |rig: &mut Rig, template| {
        rig.keys("Ctrl+K");
        rig.enter("from a template");
        rig.until_listed();
        rig.tap(template);
        rig.until_loaded();
    };
    start_from(&mut rig, "Music");
    assert!(matches!(rig.items()[0].figure(), Some(Figure::Page(page)) if page.ruling == Ruling::Staves));
    start_from(&mut rig, "Squared");
    rig.drag([300.0, 400.0], [500.0, 400.0]);
    rig.keys("Ctrl+K");
    rig.enter("save as a template");
    rig.enter("Axes");
    rig.until(|rig| rig.says("Saved the template"));
    for _ in 0..2 {
        start_from(&mut rig, "Axes");
        assert_eq!((rig.items().len(), rig.state().pattern()), (1, Paper::Squared));
        assert!(rig.tab().name().starts_with("Untitled") && rig.past_boards().len() == 1);
        rig.drag([300.0, 500.0], [500.0, 500.0]);
    }
    rig.keys("Ctrl+Shift+O");
    rig.until(|rig| rig.cards().len() == 4);
}
