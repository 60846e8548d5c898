//! Compares what a round left on the disk with the model.

use std::fs;
use std::ops::Range;

use fastrand::Rng;
use rusqlite::Connection;
use serde_json::Value;

use super::Outcome;
use super::boards::items_of;
use super::model::{self, Item, Model, Step};
use super::round::{Activity, BOARD, IMPORT, files_in, has_temporary_file, inkfield};
use crate::Point;
use crate::support::{Home, Program};

/// What a killed program left behind, and what it had been asked to do.
pub struct Remains<'a> {
    pub home: &'a Home,
    pub activity: Activity,
    pub start: &'a Model,
    pub steps: &'a [Step],
    /// How many entries the program had reported as saved.
    pub acknowledged: u64,
    pub random: &'a mut Rng,
}

/// What a version 2 file says about itself.
#[derive(Debug)]
struct Header {
    entries: Range<u64>,
    is_partial: bool,
}

impl Remains<'_> {
    /// Checks that the board is the model's after some number of entries, and no fewer than were acknowledged.
    pub fn verify_board(&mut self) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        match self.activity {
            Activity::Migrating if has_temporary_file(self.home) => {
                outcomes.push(Outcome::KilledWhileMigrating)
            }
            Activity::Compacting if has_temporary_file(self.home) => {
                outcomes.push(Outcome::KilledWhileCompacting)
            }
            _ => {}
        }
        if self.activity == Activity::Drawing && !self.home.path(BOARD).exists() {
            assert_eq!(self.acknowledged, 0, "the board is missing");
            self.open(BOARD, &[]);
        }
        self.home.succeed(&["check", BOARD]);
        let header = read_header(self.home, BOARD);
        let entries = header.as_ref().map_or(0..self.start.entries, |header| header.entries.clone());
        assert!(entries.end >= self.acknowledged, "{} were acknowledged: {header:?}", self.acknowledged);
        assert!(header.as_ref().is_none_or(|header| !header.is_partial));

        let mut model = self.start.clone();
        let mut cleared_at = Vec::new();
        let mut has_undone_from_file = false;
        for &step in self.steps {
            // A clearing that no entry follows shows only once the file has been rewritten.
            if model.entries == entries.end && !entries.is_empty() {
                break;
            }
            let mut next = model.clone();
            next.apply(step);
            if next.entries > entries.end {
                break;
            }
            if step == Step::ClearHistory {
                cleared_at.push(model.entries);
            }
            has_undone_from_file |= next.undo.len() < self.start.undo.len();
            model = next;
        }
        assert_eq!(model.entries, entries.end, "the log has the wrong length");
        assert!(entries.start == 0 || cleared_at.contains(&entries.start), "history is lost: {entries:?}");
        assert_same(&items_of(self.home, BOARD), &model.items, "after the kill");

        let steps = self.choose_steps_through(&model);
        self.open(BOARD, &steps);
        for step in steps {
            model.apply(step);
        }
        assert_same(&items_of(self.home, BOARD), &model.items, "after reopening and undoing");
        assert_eq!(read_header(self.home, BOARD).map(|header| header.entries.end), Some(model.entries));
        assert_eq!(files_in(self.home), [self.home.path(BOARD)]);

        outcomes.extend(match self.activity {
            Activity::Drawing if self.acknowledged > 0 => Some(Outcome::StrokesSaved),
            Activity::Undoing if has_undone_from_file => Some(Outcome::UndoneFromFile),
            Activity::Migrating if header.is_none() => Some(Outcome::LeftVersion1),
            Activity::Migrating => Some(Outcome::LeftVersion2),
            Activity::Compacting if entries.start > 0 => Some(Outcome::HistoryCleared),
            Activity::Compacting if !cleared_at.is_empty() => Some(Outcome::HistoryKept),
            _ => None,
        });
        outcomes
    }

    /// Checks that each board holds all of the import or none of it, and then a run of the new strokes.
    /// Between them, the boards must hold every stroke that was acknowledged.
    pub fn verify_import(&mut self) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        let mut kept = Vec::new();
        let boards = self.boards();
        for board in &boards {
            self.home.succeed(&["check", board]);
            let header = read_header(self.home, board).unwrap();
            let is_stand_in = board.contains("(drawn while opening)");
            let imported = if is_stand_in || header.is_partial { &[][..] } else { &self.start.items };
            self.assert_holds(board, imported, header.entries.clone());
            let count = header.entries.end - header.entries.start;
            let undone = self.random.u64(..=count);
            self.open(board, &vec![Step::Undo; undone as usize]);
            self.assert_holds(board, imported, header.entries.start..header.entries.end - undone);

            if count > 0 && is_stand_in {
                outcomes.extend((boards.len() == 1).then_some(Outcome::OnlyDrawnWhileOpening));
            } else if count > 0 {
                outcomes.push(if header.is_partial { Outcome::PartialImport } else { Outcome::WholeImport });
            }
            kept.push(header.entries);
        }
        let lost = (0..self.acknowledged).find(|number| !kept.iter().any(|range| range.contains(number)));
        assert_eq!(lost, None, "{} were acknowledged, and {boards:?} hold {kept:?}", self.acknowledged);
        if boards.is_empty() {
            self.open(IMPORT, &[]);
        }
        let files = files_in(self.home);
        assert_eq!(files.len(), self.boards().len(), "{files:?}");
        outcomes
    }

    #[track_caller]
    fn assert_holds(&self, board: &str, imported: &[Item], strokes: Range<u64>) {
        let items = self.home.items(board);
        let (old, new) = items.split_at(imported.len().min(items.len()));
        assert_same(&Vec::from_iter(old.iter().map(model::describe)), imported, board);
        let numbers = strokes.start as u32..strokes.end as u32;
        if self.activity == Activity::LoadingImport {
            assert_eq!(
                Vec::from_iter(new.iter().map(mouse_stroke_number)),
                Vec::from_iter(numbers),
                "{board}"
            );
        } else {
            let expected = Vec::from_iter(numbers.map(model::stroke));
            assert_same(&Vec::from_iter(new.iter().map(model::describe)), &expected, board);
        }
    }

    /// Returns steps that redo all that can be redone, and then undo either some of the history or all of it.
    fn choose_steps_through(&mut self, model: &Model) -> Vec<Step> {
        let depth = model.undo.len() + model.redo.len();
        // A step too many does nothing, unless the file has more history than it should.
        let undos = if self.random.bool() { depth + 1 } else { self.random.usize(..=depth) };
        [vec![Step::Redo; model.redo.len() + 1], vec![Step::Undo; undos]].concat()
    }

    /// Opens a file for editing, takes some steps and quits.
    fn open(&self, file: &str, steps: &[Step]) {
        fs::write(self.home.path("log"), model::input_log(steps, 0, 2)).unwrap();
        let arguments = [file, "--replay", "log", "--run-for", "0.001"];
        let mut program = Program::start(&mut inkfield(self.home, &arguments));
        assert!(program.wait().success(), "{file} does not open");
    }

    fn boards(&self) -> Vec<String> {
        let files = files_in(self.home).into_iter().map(|file| file.to_str().unwrap().to_owned());
        files.filter(|file| file.ends_with(".inkfield")).collect()
    }
}

/// Returns the path of the mouse for a stroke. Its slope gives its number, since a stroke that is drawn
/// while a board loads is moved and scaled onto that board.
pub fn mouse_stroke(number: u32) -> [Point; 2] {
    [(400.0, 250.0), (800.0, 250.0 + 4.0 * f64::from(number))]
}

fn mouse_stroke_number(item: &Value) -> u32 {
    let points = crate::points_of(item);
    let first = points[0];
    let last = points[points.len() - 1];
    (100.0 * (last[1] - first[1]) / (last[0] - first[0])).round() as u32
}

/// Returns `None` for a version 1 board. It reads a copy, since SQLite would tidy up after the crash.
fn read_header(home: &Home, board: &str) -> Option<Header> {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(home.path(board), folder.path().join("copy")).unwrap();
    let _ = fs::copy(home.path(format!("{board}-wal")), folder.path().join("copy-wal"));
    let connection = Connection::open(folder.path().join("copy")).unwrap();
    connection.pragma_update(None, "synchronous", "OFF").unwrap();
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap();
    if version == 1 {
        return None;
    }
    let query = "SELECT first_entry, next_entry, is_partial FROM board";
    let row = connection.query_row(query, [], |row| <(u32, u32, bool)>::try_from(row));
    let (first, next, is_partial) = row.unwrap();
    Some(Header { entries: first.into()..next.into(), is_partial })
}

/// Names only the first difference, since a board can have thousands of items.
#[track_caller]
fn assert_same(found: &[Item], expected: &[Item], context: &str) {
    for index in 0..found.len().max(expected.len()) {
        assert_eq!(
            found.get(index),
            expected.get(index),
            "{context}: item {index} of {}, where the model has {}",
            found.len(),
            expected.len()
        );
    }
}
