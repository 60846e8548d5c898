//! Editing a JSON board or an `.inkfield.svg` in place.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::rig::Rig;
use crate::input::{Button, Input};
use crate::jobs::Priority;
use crate::library::FileOperation;
use crate::model::testing::labelled_boxes;
use crate::testing::{texts_in, write_board};

const SVG: &str = "design.inkfield.svg";
const KEPT: &str = "design (kept).inkfield.svg";

fn editing(name: &'static str) -> Rig {
    Rig::with(|launch| {
        write_board(launch.file.insert(launch.folders.documents.join(name)), &["web", "api", "db"]);
        launch.edits_in_place = name != SVG;
    })
}

fn draw(rig: &mut Rig) {
    rig.keys("P");
    rig.drag([200.0, 700.0], [300.0, 700.0]);
}

fn with_conflict(text: &str) -> String {
    let line = text.lines().find(|line| line.contains("\"api\"")).unwrap();
    text.replace(line, &format!("<<<<<<< HEAD\n{line}\n=======\n{line}\n>>>>>>> main"))
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
    }
}

/// Closes the rig, but leaves the file and its working copy as they are now, as a kill would.
fn kill(rig: Rig, before_closing: impl FnOnce()) -> Arc<tempfile::TempDir> {
    let [file, working, saved] = [SVG, "data/working", "saved"].map(|name| rig.path(name));
    let bytes = fs::read(&file).unwrap();
    copy_folder(&working, &saved);
    before_closing();
    let home = rig.close();
    copy_folder(&saved, &working);
    fs::write(file, bytes).unwrap();
    home
}

#[test]
fn looking_changes_nothing_and_moving_a_box_changes_a_few_lines() {
    for name in [SVG, "design.json"] {
        let mut rig = editing(name);
        let path = rig.path(name);
        let before = fs::read_to_string(&path).unwrap();
        let written = fs::metadata(&path).unwrap().modified().unwrap();
        rig.wheel(1.0);
        rig.wait(2000);
        let mut rig = Rig::in_home(rig.close(), |_| {});
        assert_eq!((rig.file(), fs::metadata(&path).unwrap().modified().unwrap()), (&*path, written));

        let middle = rig.view().to_screen(rig.items()[1].bounds.centre());
        rig.keys("V");
        rig.drag(middle, middle + glam::dvec2(-200.0, 30.0));
        rig.until_saved();
        let after = fs::read_to_string(&path).unwrap();
        // These are the box in the board, the box in the picture, and the picture's size.
        let changed = after.lines().filter(|line| !before.contains(line)).count();
        assert!(
            (1..=3).contains(&changed) && after.lines().count() == before.lines().count(),
            "{name}: {changed}"
        );
        rig.keys("Ctrl+Z");
        let working = rig.path("data/working");
        let _home = rig.close();
        assert_eq!((fs::read_to_string(&path).unwrap(), fs::read_dir(working).unwrap().count()), (before, 0));
    }
}

#[test]
fn a_script_keeps_its_own_fields_its_ids_and_the_view() {
    let text = r#"{"generator": {"name": "x"}, "inkfield": 1, "view": {"origin": [5.0, 6.0], "zoom": 2.0},
        "items": [{"kind": "note", "id": "the \"db\"", "groups": ["back end"]}]}"#;
    let mut rig = Rig::with(|launch| {
        fs::write(launch.file.insert(launch.folders.documents.join("a.json")), text).unwrap();
        launch.edits_in_place = true;
    });
    rig.wheel(3.0);
    draw(&mut rig);
    rig.until_saved();
    let [before, after] = [text.into(), fs::read_to_string(rig.file()).unwrap()]
        .map(|text: String| text.parse::<serde_json::Value>().unwrap());
    assert_eq!([&after["generator"], &after["view"]], [&before["generator"], &before["view"]]);
    let [note, stroke] = [0, 1].map(|index| &after["items"][index]);
    assert_eq!([&note["id"], &note["groups"][0], &stroke["kind"]], ["the \"db\"", "back end", "stroke"]);
}

#[test]
fn a_change_on_disk_is_reloaded_in_the_same_view_but_not_under_the_pen() {
    let mut rig = editing(SVG);
    rig.wheel(1.0);
    rig.rest();
    let view = rig.view();
    write_board(rig.file(), &["web", "cache"]);
    let theirs = fs::read(rig.file()).unwrap();
    rig.until(|rig| rig.texts() == ["web", "cache"]);
    rig.wait(2000);
    rig.until_saved();
    assert_eq!((rig.view(), fs::read(rig.file()).unwrap(), rig.path(KEPT).exists()), (view, theirs, false));

    rig.begin_drag([200.0, 700.0], [300.0, 700.0]);
    write_board(rig.file(), &["queue"]);
    rig.wait(500);
    rig.glide_to([250.0, 600.0]);
    rig.wait(500);
    assert_eq!(rig.texts(), ["web", "cache"]);
    rig.release(Button::Left);
    rig.until(|rig| rig.says("your version is kept as"));
    assert_eq!((rig.texts(), texts_in(rig.file())), (vec!["queue".into()], vec!["queue".into()]));
    rig.tap("Open my version");
    rig.until_loaded();
    assert_eq!((rig.file(), rig.kinds()), (&*rig.path(KEPT), vec!["shape", "shape", "stroke"]));
}

#[test]
fn conflict_markers_are_named_and_never_overwritten() {
    for name in [SVG, "design.json"] {
        let mut rig = editing(name);
        let path = rig.path(name);
        let conflict = with_conflict(&fs::read_to_string(&path).unwrap());
        fs::write(&path, &conflict).unwrap();
        rig.until(|rig| rig.says("merge conflict markers"));
        draw(&mut rig);
        rig.keys("Ctrl+Q");
        assert!(!rig.app.is_finished() && rig.says("This board is not saved"));
        assert_eq!(fs::read_to_string(&path).unwrap(), conflict);
        assert!(
            crate::formats::read(&path, &Default::default())
                .unwrap_err()
                .to_string()
                .contains("merge conflict")
        );

        rig.keys("Escape");
        write_board(&path, &["merged"]);
        rig.until(|rig| rig.says("your version is kept as"));
        assert_eq!(texts_in(&rig.path(&name.replace("design", "design (kept)"))), ["web", "api", "db", ""]);

        fs::write(&path, &conflict).unwrap();
        let mut rig = Rig::in_home(rig.close(), |_| {});
        assert!(rig.says("merge conflict markers") && rig.items().is_empty());
        draw(&mut rig);
        let _home = rig.close();
        assert_eq!(fs::read_to_string(&path).unwrap(), conflict);
    }
}

#[test]
fn a_file_that_is_only_partly_understood_is_not_overwritten() {
    let text = labelled_boxes(&["web"]).replace("[{", r#"[{"kind": "stroke", "points": []}, {"#);
    let mut rig = Rig::with(|launch| {
        fs::write(launch.file.insert(launch.folders.documents.join("a.json")), &text).unwrap();
        launch.edits_in_place = true;
    });
    assert!(rig.says("will not overwrite"));
    draw(&mut rig);
    assert!(rig.shut_down().unwrap_err().to_string().contains("a (rescued).inkfield"));
    assert_eq!(fs::read_to_string(rig.path("a.json")).unwrap(), text);
}

#[test]
fn a_gesture_that_a_kill_kept_out_of_the_file_is_recovered() {
    for changes_meanwhile in [false, true] {
        let mut rig = editing(SVG);
        let [path, kept] = [SVG, KEPT].map(|name| rig.path(name));
        let blocked = rig.app.workspace.tabs.pool().block(Priority::Background);
        draw(&mut rig);
        rig.until(|rig| rig.tab().document.file.is_saved());
        let home = kill(rig, || drop(blocked));
        assert_eq!(texts_in(&path).len(), 3);
        if changes_meanwhile {
            write_board(&path, &["theirs"]);
        }
        let mut rig = Rig::in_home(home, |_| {});
        rig.until_saved();
        assert_eq!(texts_in(if changes_meanwhile { &kept } else { &path }).len(), 4);
        assert_eq!(
            (rig.says("your version is kept as"), rig.texts() == ["theirs"]),
            (changes_meanwhile, changes_meanwhile)
        );
    }
}

#[test]
fn a_checkout_after_a_kill_is_not_undone_by_edits_that_had_been_written() {
    let mut rig = editing(SVG);
    let path = rig.path(SVG);
    let original = fs::read(&path).unwrap();
    draw(&mut rig);
    rig.until_saved();
    let home = kill(rig, || {});
    fs::write(&path, &original).unwrap();
    let rig = Rig::in_home(home, |_| {});
    assert_eq!((rig.items().len(), rig.path(KEPT).exists()), (3, false));
    let _home = rig.close();
    assert!(fs::read(path).unwrap() == original);
}

#[test]
fn a_second_window_views_and_follows_and_a_deleted_file_comes_back_with_the_next_edit() {
    let mut first = editing(SVG);
    let mut second = Rig::in_home(first.home.clone(), |launch| launch.file = Some(first.file().into()));
    assert!(second.state().view_only);
    let rename = FileOperation::Move { from: first.file().into(), to: first.path(KEPT) };
    assert_eq!(
        rename.run(&first.app.workspace.tabs.profile.folders).unwrap_err().to_string(),
        "it is open in another window"
    );
    draw(&mut first);
    first.until_saved();
    second.until(|second| second.items().len() == 4);

    fs::remove_file(first.file()).unwrap();
    first.until(|first| first.says("has been deleted or moved"));
    first.keys("T");
    first.click([900.0, 700.0]);
    first.input(Input::Text("<b> & ]]> \u{ffff}".into()));
    first.keys("Escape");
    first.until_saved();
    assert_eq!(texts_in(first.file())[4], "<b> & ]]> \u{ffff}");
}

#[test]
fn a_name_that_does_not_exist_is_created_and_other_formats_are_refused() {
    let mut empty =
        Rig::with(|launch| fs::write(launch.file.insert(launch.folders.documents.join(SVG)), "").unwrap());
    assert!(empty.tab().document.file.is_in_place() && !empty.says("Cannot open"));
    let mut rig = Rig::with(|launch| launch.file = Some(launch.folders.documents.join(SVG)));
    draw(&mut rig);
    rig.until_saved();
    assert_eq!((texts_in(&rig.path(SVG)).len(), rig.app.title()), (1, "design – Inkfield".into()));
    for name in ["a.excalidraw", "a.svg", "a.png"] {
        let mut rig = editing(name);
        assert!(rig.says("can be edited in place") && rig.items().is_empty(), "{name}");
    }
}

#[test]
fn a_board_that_is_named_as_an_svg_goes_on_in_that_file() {
    let mut rig = Rig::new();
    draw(&mut rig);
    let view = rig.view();
    rig.keys("Ctrl+S");
    rig.enter(SVG);
    rig.until(|rig| rig.tab().document.file.is_in_place());
    rig.rest();
    assert_eq!(rig.view(), view);
    draw(&mut rig);
    rig.keys("Ctrl+S");
    assert!(rig.says("saved as you go") && !rig.app.workspace.window.ui.is_modal());
    rig.until_saved();
    assert_eq!((rig.tab_names(), texts_in(&rig.path(SVG)).len()), (vec!["design".into()], 2));
}
