use std::fs;
use std::path::Path;

use super::rig::Rig;
use crate::app::{App, AppError, Event};
use crate::document::SaveStatus;
use crate::input::{Button, Input};
use crate::model::Board;
use crate::model::testing::{contents, random_board};
use crate::store;

fn on_disk(path: &Path) -> Board {
    store::read(path, &Default::default()).unwrap().into_board()
}

fn draw(rig: &mut Rig, y: f64) {
    rig.drag([300.0, y], [500.0, y]);
}

fn named(name: &'static str) -> Rig {
    Rig::with(|launch| launch.file = Some(launch.folders.documents.join(name)))
}

#[test]
fn the_last_board_comes_back_with_its_view_and_its_history() {
    let mut rig = Rig::new();
    [300.0, 400.0].into_iter().for_each(|y| draw(&mut rig, y));
    rig.keys("Ctrl+Z");
    rig.wheel(1.0);
    rig.rest();
    let left = (rig.board(), rig.view(), rig.app.title());
    let mut rig = Rig::in_home(rig.close(), |launch| launch.id_seed = 2);
    assert_eq!((rig.board(), rig.view(), rig.app.title()), left);
    rig.keys("Ctrl+Y");
    assert_eq!(rig.items().len(), 2);
}

#[test]
fn a_board_drawn_on_without_moving_reopens_at_100_percent_and_not_fitted() {
    let mut rig = named("a.inkfield");
    draw(&mut rig, 300.0);
    assert_eq!(Rig::in_home(rig.close(), |_| {}).view(), Default::default());
}

#[test]
fn naming_copying_and_switching_all_work_from_the_keyboard() {
    let mut rig = Rig::new();
    [300.0, 400.0].into_iter().for_each(|y| draw(&mut rig, y));
    rig.until_saved();
    let unnamed = rig.file().to_owned();
    rig.keys("Ctrl+Z Ctrl+S");
    rig.enter("Week 1.2");
    rig.until_saved();
    assert_eq!(
        (rig.file(), &rig.app.title()[..], unnamed.exists()),
        (&*rig.path("Week 1.2.inkfield"), "Week 1.2 – Inkfield", false)
    );

    rig.keys("Ctrl+Shift+S Enter");
    rig.until(|rig| rig.find("Saved a copy").is_some());
    let copy = store::read(&rig.path("Week 1.2 copy.inkfield"), &Default::default()).unwrap();
    assert_eq!(copy.history.numbers().count(), 0);
    assert_eq!(contents(copy.into_board().scene()), rig.board());
    rig.keys("Ctrl+Shift+S");
    rig.enter("Week 1.2 copy");
    rig.keys("Enter");
    assert!(rig.find("Replace this file?").is_some());

    rig.keys("Escape Ctrl+N");
    rig.until_saved();
    let blank = rig.file().to_owned();
    assert!(rig.items().is_empty());
    rig.app.workspace.tabs.profile.take_errors(std::time::Duration::MAX);
    rig.keys("Ctrl+W Ctrl+W");
    rig.until_saved();
    let blank = [blank, rig.file().to_owned()];
    rig.keys("Ctrl+Shift+O");
    rig.until_listed();
    rig.input(Input::Text("week 1.2".into()));
    rig.tap("Newest first");
    rig.keys("Enter");
    rig.until(|rig| rig.items().len() == 1);
    rig.keys("Ctrl+Y");
    assert_eq!((rig.items().len(), blank.map(|path| path.exists())), (2, [false; 2]));
    rig.keys("Ctrl+O");
    rig.enter("Week 1.2 copy");
    rig.until(|rig| rig.app.title().starts_with("Week 1.2 copy"));
}

#[test]
fn a_bad_file_is_named_in_a_banner_and_the_open_board_stays() {
    let mut rig = Rig::new();
    draw(&mut rig, 300.0);
    fs::write(rig.path("bad.inkfield"), "Dear diary").unwrap();
    rig.send(Event::Dropped(rig.path("bad.inkfield")));
    rig.until(|rig| rig.app.workspace.window.message.is_some());
    assert!(
        rig.app
            .workspace
            .window
            .message
            .clone()
            .unwrap()
            .text
            .ends_with("bad.inkfield: it is not an Inkfield board")
    );
    assert_eq!(rig.items().len(), 1);
}

#[test]
fn an_import_is_fitted_and_gets_a_board_of_its_own() {
    let text = r#"{"inkfield": 1, "items": [{"kind": "stroke", "points": [[5000, 0], [9000, 900]]}]}"#;
    let mut rig = Rig::with(|launch| {
        fs::write(launch.file.insert(launch.folders.documents.join("notes.json")), text).unwrap()
    });
    rig.send(Event::Resized { pixels: [900.0, 600.0].into(), scale: 1.0 });
    assert!(
        rig.state().camera.visible().encloses(rig.items()[0].bounds)
            && (rig.view().zoom * 4000.0 - 520.0).abs() < 1.0
    );
    draw(&mut rig, 300.0);
    rig.until_saved();
    assert_eq!((rig.file(), on_disk(rig.file()).item_count()), (&*rig.path("data/boards/notes.inkfield"), 2));
    assert_eq!(fs::read_to_string(rig.path("notes.json")).unwrap(), text);
}

#[test]
fn ink_drawn_while_the_board_loads_stays_where_it_was_drawn() {
    let home = std::sync::Arc::new(tempfile::tempdir().unwrap());
    let (path, board) = (home.path().join("big.inkfield"), random_board(1, 50));
    store::write_whole(
        &path,
        &store::Snapshot { scene: board.scene().clone(), ..Default::default() },
        None,
        false,
    )
    .unwrap();
    let mut rig = Rig::loading(home, |launch| launch.file = Some(path));
    // A press in the very first frame keeps the loaded board waiting until the pen lifts.
    rig.hand.position = [300.0, 300.0].into();
    rig.press(Button::Left);
    rig.glide_to([500.0, 300.0]);
    assert!(rig.tab().opening.is_some());
    rig.release(Button::Left);
    rig.until(|rig| rig.tab().opening.is_none());
    let mine = rig.items().into_iter().find(|item| board.get(item.id).is_none()).unwrap();
    assert!(
        mine.geometry().discs(rig.view())[0].centre.distance([300.0, 300.0].into()) < 1e-6
            && rig.view().zoom != 1.0
    );
}

#[test]
fn a_long_stroke_is_on_disk_before_the_pen_lifts_unless_it_is_discarded() {
    let mut rig = named("a.inkfield");
    rig.begin_drag([300.0, 300.0], [500.0, 300.0]);
    for reach in [500.0, 700.0] {
        rig.glide_to([reach, 300.0]);
        rig.wait(1000);
        rig.until_saved();
        let bounds = on_disk(rig.file()).scene().bounds();
        assert!(bounds.min.x < 300.0 && bounds.max.x > reach);
    }
    rig.keys("Escape");
    rig.until_saved();
    assert_eq!(on_disk(rig.file()).item_count(), 0);
}

#[test]
fn a_panic_flushes_what_was_drawn_even_in_the_middle_of_a_stroke() {
    let mut rig = named("a.inkfield");
    draw(&mut rig, 300.0);
    rig.begin_drag([300.0, 400.0], [500.0, 400.0]);
    let path = rig.path("a.inkfield");
    let app = std::cell::RefCell::new(rig.app);
    let run = || App::run_then_shut_down::<(), AppError>(&app, || panic!("a bug"));
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
    assert!(outcome.is_err());
    assert_eq!(store::check(&path).unwrap(), 2);
}

#[test]
fn a_board_open_elsewhere_can_be_viewed_and_copied_but_not_changed() {
    let mut first = named("a.inkfield");
    draw(&mut first, 300.0);
    first.until_saved();
    let mut second = Rig::in_home(first.home.clone(), |launch| {
        (launch.file, launch.id_seed) = (Some(first.file().into()), 2)
    });
    assert!(second.find("This board is open in another window").is_some());
    draw(&mut second, 400.0);
    second.keys("Ctrl+A Delete Ctrl+Z");
    assert_eq!(
        (second.board(), second.tab().document.file.status(second.now)),
        (first.board(), SaveStatus::ViewOnly)
    );

    second.tap("Edit a copy");
    second.keys("Enter");
    second.until(|second| !second.state().view_only);
    second.keys("P");
    draw(&mut second, 500.0);
    second.until_saved();
    assert_eq!([first.file(), &first.path("a copy.inkfield")].map(|path| on_disk(path).item_count()), [1, 2]);
}

#[test]
fn a_file_lost_while_open_is_saved_again_and_its_replacement_is_left_alone() {
    let mut rig = named("a.inkfield");
    draw(&mut rig, 300.0);
    rig.until_saved();
    fs::remove_file(rig.file()).unwrap();
    draw(&mut rig, 400.0);
    rig.until(|rig| {
        rig.app.workspace.window.message.as_ref().is_some_and(|message| {
            message.text.contains("was deleted or moved") && message.text.ends_with("a.inkfield.")
        })
    });
    rig.until_saved();
    assert_eq!(on_disk(&rig.path("a.inkfield")).item_count(), 2);

    crate::disk::write(&rig.path("a.inkfield"), b"somebody else's").unwrap();
    draw(&mut rig, 500.0);
    let (replaced, kept) = (rig.path("a.inkfield"), rig.path("a (kept).inkfield"));
    let _home = rig.close();
    assert_eq!((fs::read(replaced).unwrap(), on_disk(&kept).item_count()), (b"somebody else's".into(), 3));
}

#[test]
fn with_nowhere_to_save_a_banner_shows_quitting_asks_and_elsewhere_will_do() {
    let mut rig = Rig::with(|launch| fs::write(&launch.folders.data, "not a folder").unwrap());
    draw(&mut rig, 300.0);
    rig.until(|rig| rig.find("Not saved, because").is_some());
    rig.keys("Ctrl+Q");
    assert!(!rig.app.is_finished() && rig.find("This board is not saved").is_some());
    rig.keys("Enter");
    rig.enter("elsewhere");
    rig.until_saved();
    rig.keys("Ctrl+Q");
    assert!(rig.app.is_finished() && rig.find("Not saved").is_none());
    assert_eq!(on_disk(&rig.path("elsewhere.inkfield")).item_count(), 1);
}

#[test]
fn work_that_its_file_refuses_is_rescued_on_the_way_out_and_opens_next_time() {
    let mut rig = named("a.inkfield");
    rig.until_saved();
    let saboteur = rusqlite::Connection::open(rig.file()).unwrap();
    saboteur.execute_batch("DROP TABLE log").unwrap();
    draw(&mut rig, 300.0);
    let (board, error) = (rig.board(), rig.shut_down().unwrap_err());
    assert!(error.to_string().contains("a (rescued).inkfield"), "{error}");
    assert_eq!(Rig::in_home(rig.home.clone(), |_| {}).board(), board);
}
