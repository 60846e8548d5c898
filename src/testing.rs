//! What the unit tests of every module share.

use std::path::Path;

use proptest::test_runner::{Config, RngSeed};

use crate::formats::export::{Export, Output};
use crate::formats::{self, json};
use crate::jobs::Progress;
use crate::model::testing::labelled_boxes;

/// Configures a property test to try the same `cases` inputs on every run, and to write no files.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Writes a board of labelled boxes, in the format that `path` names.
pub fn write_board(path: &Path, labels: &[&str]) {
    let board = json::read(labelled_boxes(labels).as_bytes()).unwrap().contents.into_board();
    let export = Export { scene: board.scene().clone(), ..Export::default() };
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    export.write(Output::named_by(path).unwrap(), path, true, &Progress::default()).unwrap();
}

/// Returns the texts of a file's items, from back to front.
pub fn texts_in(path: &Path) -> Vec<String> {
    let board = formats::read(path, &Progress::default()).unwrap().contents.into_board();
    board.scene().items().into_iter().map(|item| item.text().into()).collect()
}
