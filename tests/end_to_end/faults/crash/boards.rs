//! The boards that rounds start from, each with its model.

use std::fs;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use flate2::read::GzDecoder;
use rusqlite::Connection;
use serde_json::json;

use super::model::{self, Item, Model, Step};
use crate::support::Home;

/// The strokes of the prepared boards are numbered from here, above those that a round draws.
const FIRST_STROKE: u32 = 1000;
/// Writing this many strokes outlasts the first frame, after which a replay begins to draw. They lie
/// outside the window, which keeps that frame short.
const LARGE_IMPORT: Range<u32> = 200_000..250_000;
const SMALL_IMPORT: Range<u32> = 200_000..208_000;
const CROWDED_STROKES: u32 = 1500;

const VERSION_1_COLUMNS: &str = "id, layer, parent, groups, position, created, locked, placement, \
    min_x, min_y, max_x, max_y, kind, properties, blob, checksum";

pub struct Board {
    pub bytes: Vec<u8>,
    pub model: Model,
}

pub struct Boards {
    /// The imports are JSON. The smaller is for rounds that hold up the load by other means.
    pub large_import: Board,
    pub small_import: Board,
    /// A board with steps to undo and to redo, all of which must be read from its file.
    pub lesson: Board,
    /// A board with a history, and enough items that rewriting it takes a while.
    pub crowded: Board,
    pub version_1: Vec<Board>,
}

impl Boards {
    pub fn prepare() -> Self {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
        let read = |name| fs::read(fixtures.join(name)).unwrap();
        let mut released = Vec::new();
        GzDecoder::new(&*read("release-1/result.inkfield.gz")).read_to_end(&mut released).unwrap();
        let version_1 = [read("format-1.inkfield"), read("format-1-figures.inkfield"), released];
        Self {
            large_import: json_board(LARGE_IMPORT),
            small_import: json_board(SMALL_IMPORT),
            lesson: with_history(0),
            crowded: with_history(CROWDED_STROKES),
            version_1: version_1.map(version_1_board).into(),
        }
    }
}

pub fn items_of(home: &Home, board: &str) -> Vec<Item> {
    home.items(board).iter().map(model::describe).collect()
}

fn json_board(strokes: Range<u32>) -> Board {
    let items =
        strokes.clone().map(|number| json!({"kind": "stroke", "points": model::stroke_points(number)}));
    Board {
        bytes: json!({"inkfield": 1, "items": Vec::from_iter(items)}).to_string().into(),
        model: Model { items: strokes.map(model::stroke).collect(), ..Model::default() },
    }
}

/// Returns a board of `count` strokes, on which 80 more have been drawn and 20 of those undone.
fn with_history(count: u32) -> Board {
    let home = Home::new();
    let first_drawn = FIRST_STROKE + count;
    let Board { bytes, mut model } = json_board(FIRST_STROKE..first_drawn);
    fs::write(home.path("a.json"), bytes).unwrap();
    home.succeed(&["convert", "a.json", "a.inkfield"]);
    let steps = Vec::from_iter((first_drawn..first_drawn + 80).map(Step::Draw).chain([Step::Undo; 20]));
    fs::write(home.path("log"), model::input_log(&steps, 100, 1)).unwrap();
    home.succeed(&["a.inkfield", "--replay", "log", "--run-for", "0.02"]);
    for step in steps {
        model.apply(step);
    }
    Board { bytes: fs::read(home.path("a.inkfield")).unwrap(), model }
}

/// Works out a version 1 board's past and future by applying its steps to a copy, in plain SQL.
fn version_1_board(bytes: Vec<u8>) -> Board {
    let home = Home::new();
    fs::write(home.path("a.inkfield"), &bytes).unwrap();
    let connect = || Connection::open(home.path("a.inkfield")).unwrap();
    let counts = "SELECT cursor, (SELECT count(*) FROM steps) FROM board";
    let (done, total) = connect().query_row(counts, [], |row| <(u32, u32)>::try_from(row)).unwrap();
    // Side 0 of a step is how things were before it, and side 1 is how they were after it.
    let go_to = |step: u32, side: u32| {
        let sql = format!(
            "PRAGMA synchronous = OFF;
            DELETE FROM items WHERE id IN (SELECT id FROM step_items WHERE step = {step});
            INSERT INTO items ({VERSION_1_COLUMNS})
                SELECT {VERSION_1_COLUMNS} FROM step_items WHERE step = {step} AND added = {side};
            UPDATE board SET cursor = {step} + {side},
                layers = coalesce((SELECT layers -> {side} FROM steps WHERE step = {step}), layers)"
        );
        connect().execute_batch(&sql).unwrap();
        items_of(&home, "a.inkfield")
    };
    let items = items_of(&home, "a.inkfield");
    let mut redo = Vec::from_iter((done..total).map(|step| go_to(step, 1)));
    redo.reverse();
    let mut undo = Vec::from_iter((0..total).rev().map(|step| go_to(step, 0)));
    undo.reverse();
    undo.truncate(done as usize);
    // Migration logs each step, and then an undo for each step that had been undone.
    let entries = u64::from(total + (total - done));
    Board { bytes, model: Model { items, undo, redo, entries } }
}
