//! The history view, undo from the file, and the ways in which work could be lost.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use glam::dvec2;

use super::rig::Rig;
use crate::app::presentation;
use crate::formats::export::{Export, Output};
use crate::input::{Button, Input, Key};
use crate::jobs::Priority;
use crate::model::testing::{contents, flag_png, random_board, scribble};
use crate::model::{Id, Item, Layers, Scene};
use crate::store::{self, Snapshot};

fn named() -> Rig {
    Rig::with(|launch| launch.file = Some(launch.folders.documents.join("a.inkfield")))
}

fn reopened(rig: Rig) -> Rig {
    let path = rig.file().to_owned();
    Rig::in_home(rig.close(), |launch| {
        launch.file = Some(path);
        launch.id_seed = 2;
    })
}

fn with_scene(scene: Scene) -> Rig {
    Rig::with(|launch| {
        let path = launch.file.insert(launch.folders.documents.join("a.inkfield"));
        store::write_whole(path, &Snapshot { scene, ..Snapshot::default() }, None, false).unwrap();
    })
}

fn open_history(rig: &mut Rig) {
    rig.keys("Ctrl+H");
    rig.until(|rig| presentation::history_view(rig.tab()).is_some());
}

/// Draws two lines, erases the first and moves the second.
fn lesson() -> Rig {
    let mut rig = named();
    rig.drag([300.0, 300.0], [500.0, 300.0]);
    rig.drag([300.0, 400.0], [500.0, 400.0]);
    rig.make("E", [400.0, 280.0], [400.0, 320.0]);
    rig.make("V", [400.0, 400.0], [400.0, 500.0]);
    rig.keys("Escape");
    rig
}

/// Returns which of the lesson's three places has a line.
fn inked(rig: &mut Rig) -> [bool; 3] {
    [300, 400, 500].map(|y| rig.pixel(350, y)[0] < 128)
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::read(path).unwrap().windows(bytes.len()).any(|window| window == bytes)
}

#[test]
fn the_history_view_shows_restores_and_copies_any_earlier_moment() {
    let mut rig = reopened(lesson());
    let latest = rig.board();
    open_history(&mut rig);
    assert_eq!(inked(&mut rig), [false, false, true]);
    for expected in [[false, true, false], [true, true, false], [true, false, false], [false; 3]] {
        rig.keys("Left");
        assert_eq!(inked(&mut rig), expected);
    }
    rig.keys("Right Right");
    rig.tap("Save this version");
    rig.enter("earlier");
    rig.until(|rig| rig.find("Saved a copy").is_some());
    let copy = store::read(&rig.path("earlier.inkfield"), &Default::default()).unwrap().into_board();
    assert_eq!(rig.board(), latest);

    rig.tap("Restore");
    assert_eq!((inked(&mut rig), rig.board()), ([true, true, false], contents(copy.scene())));
    rig.keys("Ctrl+Z");
    assert_eq!(rig.board(), latest);
}

#[test]
fn a_replay_shows_erasing_and_moving() {
    let mut rig = reopened(lesson());
    rig.keys("Ctrl+R");
    rig.until(|rig| rig.tab().document.replay.is_some());
    rig.keys("Home");
    for expected in [[true, false, false], [true, true, false], [false, true, false], [false, false, true]] {
        rig.keys("Right");
        assert_eq!(inked(&mut rig), expected);
    }
}

#[test]
fn a_board_that_has_been_wiped_can_still_be_replayed() {
    let mut rig = lesson();
    rig.keys("Ctrl+A Delete Ctrl+R");
    rig.until(|rig| rig.tab().document.replay.is_some());
    rig.keys("Home Right Right");
    assert_eq!(inked(&mut rig), [true, true, false]);
    let export = Export { board: Some(rig.tab().document.snapshot()), ..Export::default() };
    export.write(Output::Gif, &rig.path("a.gif"), false, &Default::default()).unwrap();
    assert!(image::open(rig.path("a.gif")).unwrap().height() > 200);
}

#[test]
fn restoring_and_clearing_are_in_the_input_log() {
    let mut rig = Rig::recording();
    for y in [300.0, 400.0, 500.0] {
        rig.drag([300.0, y], [500.0, y]);
    }
    open_history(&mut rig);
    rig.keys("Left Enter Ctrl+K");
    rig.enter("clear history");
    rig.tap("Clear history");
    rig.keys("Ctrl+Z");
    assert_eq!(rig.items().len(), 2);
    rig.assert_replays();
}

#[test]
fn clearing_the_history_or_copying_without_it_leaves_no_trace_of_what_was_erased() {
    let mut rig = named();
    let png = flag_png(40, 30);
    rig.drag([300.0, 300.0], [500.0, 333.0]);
    rig.paste_image(png.clone());
    rig.until(|rig| rig.items().len() == 2);
    let points = rig.items()[0].points().bytes().unwrap().to_vec();
    rig.keys("Ctrl+A Delete P");
    rig.drag([300.0, 500.0], [350.0, 500.0]);
    let mut rig = reopened(rig);
    assert!(holds(rig.file(), &points) && holds(rig.file(), &png));

    rig.keys("Ctrl+Shift+S");
    rig.enter("handout");
    rig.until(|rig| rig.find("Saved a copy").is_some());
    open_history(&mut rig);
    rig.keys("Home");
    rig.tap("Clear history");
    assert!(presentation::history_view(rig.tab()).is_none());
    rig.tap("Clear history");
    rig.drag([300.0, 600.0], [350.0, 600.0]);
    rig.until(|rig| rig.find("The history has been cleared").is_some());
    for file in
        fs::read_dir(rig.path("")).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file())
    {
        assert!(!holds(&file, &points) && !holds(&file, &png), "{}", file.display());
    }
    let counts: Vec<_> = reopened(rig).past_boards().iter().map(|(items, _)| items.len()).collect();
    assert_eq!(counts, [2, 1]);
}

#[test]
fn deleting_a_huge_board_is_undone_after_a_further_edit() {
    let mut random = fastrand::Rng::with_seed(1);
    let stroke = scribble(&mut random, dvec2(0.0, 0.0), 20.0, 40);
    let copy = |index: u32| Item {
        id: Id(index.into()),
        ..stroke
            .translated(dvec2(f64::from(index % 500), f64::from(index / 500)) * 30.0)
            .at_order(index.into())
    };
    let mut rig = with_scene(Scene::new((0..200_000).map(copy).map(Arc::new), Layers::default()));
    let before = rig.board();
    rig.keys("Ctrl+A Delete P");
    rig.click([640.0, 400.0]);
    rig.until_saved();
    rig.wait(10);
    assert!(rig.tab().document.history().recent_entry(0).is_none(), "the undo should have to read the file");
    rig.keys("Ctrl+Z Ctrl+Z");
    assert!(rig.board() == before);
}

#[test]
fn a_held_arrow_key_is_one_edit() {
    let mut rig = Rig::recording();
    rig.drag([300.0, 300.0], [500.0, 300.0]);
    rig.keys("Ctrl+A");
    let revision = rig.tab().document.revision();
    rig.one_step(|rig| {
        for count in 0..50 {
            rig.input(Input::KeyDown { chord: "Down".parse().unwrap(), repeat: count > 0 });
        }
        assert!(rig.pixel(350, 350)[0] < 128 && rig.tab().document.revision() == revision);
        rig.input(Input::KeyUp(Key::Down));
    });
    assert_eq!(rig.ends(), [[[300, 350], [500, 350]]]);
    rig.assert_replays();
}

#[test]
fn a_board_with_a_damaged_row_opens_as_a_copy_and_says_what_is_missing() {
    let mut rig = lesson();
    rig.keys("P");
    rig.drag([300.0, 600.0], [500.0, 600.0]);
    let path = rig.file().to_owned();
    let home = rig.close();
    rusqlite::Connection::open(&path)
        .unwrap()
        .execute_batch("UPDATE items SET min_x = 1 WHERE min_y > 550")
        .unwrap();
    let damaged = fs::read(&path).unwrap();

    let mut rig = Rig::in_home(home, |launch| launch.file = Some(path.clone()));
    assert!(
        rig.app.workspace.window.message.clone().unwrap().text.contains("1 of its 2 items could not be read")
    );
    rig.until_saved();
    assert_eq!(
        (rig.ends(), rig.file()),
        (vec![[[300, 500], [500, 500]]], &*rig.path("data/boards/a (recovered).inkfield"))
    );
    let mut rig = reopened(rig);
    assert_eq!(rig.past_boards().iter().map(|(items, _)| items.len()).collect::<Vec<_>>(), [1, 1, 2, 1, 0]);
    assert!(fs::read(path).unwrap() == damaged);
}

#[test]
fn ink_drawn_while_a_board_loads_is_saved_at_once_and_moves_into_the_board() {
    let home = Arc::new(tempfile::tempdir().unwrap());
    let path = home.path().join("big.inkfield");
    let board = random_board(1, 50);
    store::write_whole(&path, &Snapshot { scene: board.scene().clone(), ..Snapshot::default() }, None, false)
        .unwrap();
    let mut rig = Rig::loading(home, |launch| launch.file = Some(path.clone()));
    // A board does not take over while an image is on its way to the one that stands in for it.
    let blocked = rig.app.workspace.tabs.pool().block(Priority::Interactive);
    rig.paste_image(flag_png(8, 8));
    rig.move_to([300.0, 300.0]);
    rig.press(Button::Left);
    rig.glide_to([500.0, 300.0]);
    rig.release(Button::Left);
    rig.until_saved();
    let stand_in = rig.path("data/boards/big (drawn while opening).inkfield");
    assert!(rig.tab().opening.is_some() && store::check(&stand_in).unwrap() == 1);

    drop(blocked);
    rig.until(|_| !stand_in.exists());
    assert_eq!(store::check(&path).unwrap(), board.item_count() + 2);
}

#[test]
fn the_history_outlives_a_rename_and_the_deletion_of_its_file() {
    let mut rig = reopened(lesson());
    rig.keys("Ctrl+S");
    rig.enter("b");
    rig.until(|rig| rig.app.title().starts_with('b'));
    fs::remove_file(rig.file()).unwrap();
    rig.keys("P");
    rig.drag([300.0, 600.0], [500.0, 600.0]);
    rig.until(|rig| rig.app.workspace.window.message.is_some());
    assert_eq!(reopened(rig).past_boards().len(), 6);
}

#[test]
fn a_stroke_that_waits_behind_a_large_edit_survives_a_crash() {
    let mut random = fastrand::Rng::with_seed(1);
    let strokes = (0..8000).map(|index| scribble(&mut random, dvec2(f64::from(index), 0.0), 20.0, 40));
    let mut rig = with_scene(Scene::new(strokes.map(Arc::new), Layers::default()));
    rig.until_saved();
    let path = rig.file().to_owned();
    let pending = rig.app.workspace.tabs.profile.folders.pending_ink_file(&path);
    // This holds the writer up, as the large edit itself does for a moment.
    let blocker = rusqlite::Connection::open(&path).unwrap();
    blocker.execute_batch("BEGIN IMMEDIATE").unwrap();
    rig.keys("Ctrl+A Delete P");
    rig.drag([300.0, 600.0], [500.0, 600.0]);
    let stroke = rig.items().remove(0);
    rig.until(|_| pending.exists());
    let at_crash = [&path, &pending].map(|file| fs::read(file).unwrap());
    drop(blocker);
    rig.until(|_| !pending.exists());
    let home = rig.close();

    // The file is removed soon after, so it must do no harm if the board has already caught up.
    for (board, count) in [(fs::read(&path).unwrap(), 1), (at_crash[0].clone(), 8001)] {
        fs::write(&path, board).unwrap();
        fs::write(&pending, &at_crash[1]).unwrap();
        let rig = Rig::in_home(home.clone(), |launch| launch.file = Some(path.clone()));
        assert!(rig.items().len() == count && rig.items().contains(&stroke));
        rig.close();
        assert!(!pending.exists() && store::check(&path).unwrap() == count);
    }
}
