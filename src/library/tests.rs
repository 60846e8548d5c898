use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

use glam::DVec2;
use tempfile::TempDir;

use super::*;
use crate::jobs::Progress;
use crate::model::{Figure, Id, Item, Note};
use crate::search::Query;
use crate::testing::{texts_in, write_board};

struct Home {
    _root: TempDir,
    folders: Folders,
    library: Library,
}

impl Home {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let folders = Folders::under(&root.path().canonicalize().unwrap());
        Self { _root: root, library: Library::new(folders.clone()), folders }
    }

    /// Writes a board in the default folder, as if on this day after 1970.
    fn write(&self, name: &str, day: u64, labels: &[&str]) -> PathBuf {
        let path = self.folders.default_folder().join(name);
        write_board(&path, labels);
        let file = File::options().write(true).open(&path).unwrap();
        let zone = jiff::tz::TimeZone::system();
        let noon = jiff::civil::date(1970, 1, 1).at(12, 0, 0, 0).to_zoned_datetime(zone).unwrap().timestamp();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(noon.as_second().max(0) as u64 + day * 86_400))
            .unwrap();
        path
    }

    fn listing(&self) -> Listing {
        self.library.refresh(usize::MAX, &Progress::default()).unwrap()
    }

    fn names(&self) -> Vec<String> {
        self.listing().boards.into_iter().map(|board| board.name).collect()
    }

    fn found(&self, words: &str) -> Vec<String> {
        self.listing();
        self.library.search(&Query::new(words), None).unwrap().into_iter().map(|hit| hit.text).collect()
    }
}

#[test]
fn the_index_follows_files_that_other_programs_add_change_move_and_remove() {
    let home = Home::new();
    assert!(home.names().is_empty());
    let old = home.write("old.inkfield", 1, &["circle"]);
    let new = home.write("9A/new.inkfield.svg", 2, &["square"]);
    assert_eq!(home.names(), ["new", "old"]);
    FileOperation::SetPinned(old.clone(), true).run(&home.folders).unwrap();

    fs::rename(&old, new.with_file_name("moved.inkfield")).unwrap();
    home.write("9A/new.inkfield.svg", 3, &["triangle"]);
    let pins: Vec<_> = home.listing().boards.into_iter().map(|board| (board.name, board.is_pinned)).collect();
    assert_eq!(pins, [("new".into(), false), ("moved".into(), true)]);
    assert_eq!(
        [home.found("square").len(), home.found("triangle").len(), home.found("circle").len()],
        [0, 1, 1]
    );

    fs::remove_dir_all(new.parent().unwrap()).unwrap();
    assert!(home.names().is_empty() && home.found("circle").is_empty());
}

#[test]
fn a_search_finds_names_first_and_takes_no_character_for_an_operator() {
    let home = Home::new();
    home.write("Géométrie.inkfield", 1, &["今日は三平方の定理を学ぶ", "a \"quoted\" 100% (x*y) OR z_1"]);
    home.write("b.inkfield", 2, &["GEOMETRIE plane", "円の面積"]);
    assert_eq!(home.found("geometrie"), ["Géométrie", "GEOMETRIE plane"]);
    assert_eq!(home.found("plane geo"), ["GEOMETRIE plane"]);
    for words in ["定理", "三平方", "円", "\"quoted\"", "100%", "(x*y) OR", "z_1", "\"", "*"] {
        assert_eq!(home.found(words).len(), 1, "{words}");
    }
    for words in ["", " ", "1%0", "g_o", "plane NOT", "text:plane", "';--", "定平"] {
        assert!(home.found(words).is_empty(), "{words}");
    }
}

#[test]
fn a_damaged_board_is_marked_and_stops_nothing() {
    let home = Home::new();
    let cut = home.write("cut.inkfield", 1, &["lost"]);
    let bytes = fs::read(&cut).unwrap();
    fs::write(&cut, &bytes[..bytes.len() / 2]).unwrap();
    fs::write(cut.with_file_name("empty.inkfield"), "").unwrap();
    home.write("sound.inkfield", 2, &["found"]);
    let listing = home.listing();
    let errors: Vec<_> = listing.by_name.iter().map(|&index| listing.boards[index].error.is_some()).collect();
    assert_eq!((errors, listing.unread), (vec![true, true, false], 0));
    assert_eq!(home.found("found"), ["found"]);
}

#[test]
fn an_index_that_is_damaged_or_cannot_be_written_is_made_afresh() {
    for damage in 0..3 {
        let mut home = Home::new();
        home.write("a.inkfield", 1, &["circle"]);
        home.listing();
        home.library = Library::new(home.folders.clone());
        let index = home.folders.cache.join(index::FILE_NAME);
        let bytes = fs::read(&index).unwrap();
        match damage {
            0 => fs::write(index, "not a database at all").unwrap(),
            1 => fs::write(index, &bytes[..bytes.len() / 2]).unwrap(),
            _ => fs::remove_dir_all(&home.folders.cache)
                .and_then(|()| fs::write(&home.folders.cache, ""))
                .unwrap(),
        }
        assert_eq!(home.found("circle"), ["circle"], "{damage}");
    }
}

#[test]
fn names_sort_as_people_count() {
    let home = Home::new();
    for name in ["week 10", "Week 9", "Écrire", "2", "week 09b"] {
        home.write(&format!("{name}.inkfield"), 1, &[]);
    }
    let listing = home.listing();
    let names: Vec<_> = listing.by_name.iter().map(|&index| &listing.boards[index].name).collect();
    assert_eq!(names, ["2", "Écrire", "Week 9", "week 09b", "week 10"]);
}

#[test]
fn the_boards_that_an_older_inkfield_opened_start_the_library() {
    let home = Home::new();
    let opened = home.folders.documents.join("school/a.inkfield");
    for path in [&opened, &opened.with_file_name("9A/b.inkfield"), &opened.with_file_name(".git/c.inkfield")]
    {
        write_board(path, &[]);
    }
    crate::disk::write(
        &home.folders.state_file(),
        serde_json::json!({"recent": [opened]}).to_string().as_bytes(),
    )
    .unwrap();
    let mut names = home.names();
    names.sort();
    assert_eq!(names, ["a", "b"]);
}

#[test]
fn a_move_replaces_nothing_and_takes_along_what_a_crash_left_in_the_log() {
    let home = Home::new();
    let a = home.write("a.inkfield", 1, &["one"]);
    let b = home.write("b.inkfield", 1, &["two"]);
    let refused = FileOperation::Move { from: a.clone(), to: b.clone() }.run(&home.folders);
    assert!(matches!(refused, Err(OperationError::NameTaken)));

    // Copying an open board's two files gives what a crash would leave.
    let (contents, access) = crate::store::open(&a, &Progress::default(), |_| {}).unwrap();
    let crate::store::Access::Write(file) = access else { panic!("the board is in use") };
    let mut store = crate::store::Store::new(Some(*file), contents.saved_log, Default::default());
    store.save_draft(
        crate::model::testing::scribble(&mut fastrand::Rng::with_seed(1), glam::DVec2::ZERO, 9.0, 5),
        0,
    );
    store.flush();
    let in_use =
        FileOperation::Move { from: a.clone(), to: a.with_file_name("c.inkfield") }.run(&home.folders);
    assert_eq!(in_use.unwrap_err().to_string(), "it is open in another window");
    let crashed = a.with_file_name("crashed.inkfield");
    fs::copy(&a, &crashed).unwrap();
    fs::copy(crate::store::log_path(&a), crate::store::log_path(&crashed)).unwrap();

    let moved = a.with_file_name("moved.inkfield");
    let undo = FileOperation::Move { from: crashed.clone(), to: moved.clone() }.run(&home.folders).unwrap();
    assert_eq!(texts_in(&moved).len(), 2);
    undo.run(&home.folders).unwrap();
    assert_eq!((texts_in(&crashed).len(), texts_in(&b)), (2, vec!["two".into()]));
}

#[test]
fn a_filter_tells_the_number_of_a_lesson_from_its_date() {
    let home = Home::new();
    // The first of these days is Tuesday 13 January 1970.
    for (name, day) in [("9A/Lesson 1", 12), ("Lesson 13", 13), ("Lesson 21", 31)] {
        home.write(&format!("{name}.inkfield"), day, &[]);
    }
    let mut boards = home.listing().boards;
    boards.reverse();
    let found = |words| {
        Vec::from_iter(
            boards.iter().filter(|board| board.matches(&Query::new(words))).map(|board| &board.name[7..]),
        )
    };
    assert_eq!(
        [found("lesson 1"), found("13"), found("9a"), found("1970-01")],
        [vec!["1", "13"], vec!["13"], vec!["1"], vec!["1", "13"]]
    );
    assert_eq!(
        [found("tuesday"), found("14 jan"), found("sson feb"), found("9a wed")],
        [vec!["1"], vec!["13"], vec!["21"], vec![]]
    );
}

#[test]
fn looking_at_a_board_does_not_change_its_date() {
    let home = Home::new();
    let path = home.folders.default_folder().join("a.inkfield");
    write_board(&path, &["no history"]);
    let Ok(created) = fs::metadata(&path).unwrap().created() else {
        return eprintln!("skipped: this file system does not say when a file was made");
    };
    let before = home.listing().boards[0].modified;
    File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_modified(created + Duration::from_secs(86_400))
        .unwrap();
    assert_eq!(home.listing().boards[0].modified, before);
}

#[test]
fn a_shape_is_listed_even_if_no_file_can_have_any_of_its_name() {
    let home = Home::new();
    let shapes = ShapeFolder(home.folders.shapes());
    let note = Item::new(Id(1), DVec2::ZERO, Figure::Note(Note::default()));
    shapes.save("???", &[note.into()]).unwrap();
    let entries = shapes.entries(ThumbnailStyle { is_dark: false, scale: 1 }, &Progress::default());
    assert_eq!(entries[0].path, Some(shapes.0.join("Untitled.json")));
}
